/* Which settings each type of action can have in Dataform. */
#ifndef DATAFORM_GRAPH_SETTINGS_H
#define DATAFORM_GRAPH_SETTINGS_H

#include <sql2sqlx/kit.h>

/* Whether Dataform takes settings with this key in the action's config. */
bool setting_fits(const s2x_action *action, uint32_t key);

/* A setting's key in words. */
const char *setting_title(uint32_t key);

#endif
