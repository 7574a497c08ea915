/* The stages of the `dbt` plugin, in the order in which they run, and what each action becomes. */
#ifndef DBT_STAGES_H
#define DBT_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage forms_stage;
extern const s2x_stage names_stage;
extern const s2x_stage gaps_stage;
extern const s2x_stage emit_stage;

#define SOURCES_FILE "models/sources.yml"

typedef enum dbt_resource { DBT_MODEL, DBT_TEST, DBT_SOURCE, DBT_MACRO } dbt_resource;

static inline dbt_resource resource_of(const s2x_action *action) {
    if (action->type == S2X_ACTION_DECLARATION) {
        return DBT_SOURCE;
    }
    if (action->type == S2X_ACTION_OPERATION || s2x_action_is_unrendered(action)) {
        return DBT_MACRO;
    }
    return action->type == S2X_ACTION_ASSERTION ? DBT_TEST : DBT_MODEL;
}

/* Whether ref() can name an action. dbt refuses a ref() to a model that is disabled. */
static inline bool is_enabled_model(const s2x_action *action) {
    return resource_of(action) == DBT_MODEL && !(action->flags & S2X_ACTION_DISABLED);
}

/* Replaces the list with all that an action waits for, each once. */
void collect_awaited(s2x_context *context, const s2x_action *action, s2x_action_list *list);

#endif
