/* What becomes of the bare query that a file ends in, and of the rest that its task says. */
#ifndef RULES_DESTINATIONS_H
#define RULES_DESTINATIONS_H

#include <sql2sqlx/kit.h>

static inline bool has_destination(const s2x_sql_task *task) {
    return task->result > S2X_RESULT_DISCARD;
}

static inline bool creates_in_sql(const s2x_mention *mention) {
    return mention->role == S2X_ROLE_CREATE && !(mention->flags & S2X_MENTION_IMPLIED);
}

/* table, dataset.table or project.dataset.table, with nothing that would need escaping. */
bool is_table_name(s2x_text dotted);

/* The first statement of the draft's file that keeps its last from being a table's query. */
const s2x_statement *find_obstacle_in_file(const s2x_action *draft);

/* The last top-level statement of a file if that is a query, else NULL. */
const s2x_statement *final_query(const s2x_file *file);

/* Says that the last query of a file does not go where its task says, and why. */
void warn_of_refused_destination(s2x_context *context, const s2x_file *file, const char *reason);

/* `rule` is an entry of `destinations` or `tasks`. */
void report_unused_destination(s2x_context *context, const s2x_value *rule);

/* Reports the rules that gave a destination only to files that do not end in a query. */
void report_destinations_without_query(s2x_context *context);

/* task_settings.c */
void apply_task_settings(s2x_context *context, const s2x_file *file);

#endif
