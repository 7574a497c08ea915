/* A task may have run with a default project or dataset of its own. The output has only the
 * project's, so a name that stays as written must now spell the task's. */
#ifndef LINK_DEFAULTS_H
#define LINK_DEFAULTS_H

#include <sql2sqlx/kit.h>

/* Adds the edits that do so, once the action's mentions have their bindings. */
void spell_task_defaults(s2x_context *context, s2x_action *action);

#endif
