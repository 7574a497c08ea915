/* What this plugin's strategies share. Like anyone else's, they reach the host through the public
 * ABI alone. */
#ifndef BIGQUERY_STRATEGIES_STRATEGY_H
#define BIGQUERY_STRATEGIES_STRATEGY_H

#include "classifier/outputs.h"

typedef struct strategy_options {
    bool pre_operations;
    bool drop_create;
    bool protect;
    s2x_map changes; /* by object: what strategy_find_changes has found */
} strategy_options;

/* The `start` of a strategy that runs when `option` has `value`; with NULL, always. */
s2x_status strategy_start(s2x_context *context, const char *option, const char *value);

/* Whether a draft is a live operation whose main statement is understood and has a plain target. */
bool strategy_understands(const s2x_action *draft);

/* The same, with nothing before that statement or, if pre-operations are on, only setup. */
bool strategy_may_rebuild(const s2x_context *context, const s2x_action *draft);

/* The first statements that change a table. */
typedef struct table_changes {
    const s2x_mention *definitions[2]; /* each creates or drops it */
    const s2x_mention *write;
} table_changes;

/* For a `confirm`. Each table is searched once, however many statements ask about it. */
const table_changes *strategy_find_changes(s2x_context *context, const s2x_object *table);

/* drop_create.c: whether `drop` is DROP ... IF EXISTS of just what `create` then builds anew. */
bool drop_prepares(s2x_context *context, const s2x_statement *drop, const s2x_statement *create);

/* Makes a trial a tentative incremental of the table that its main statement writes. The pass
 * bigquery.tables completes it, or takes it back with the code `fallback`, which may be NULL. */
void strategy_propose(s2x_context *context, s2x_action *trial, const char *fallback);

/* Makes these setup statements the ones that an action borrows. */
void strategy_lend(s2x_context *context, s2x_action *borrower, const s2x_statement **statements,
                   uint32_t count);

/* Whether two names are spelled alike. */
bool names_are_equal(const s2x_name *left, const s2x_name *right);

/* insert.c */
typedef struct insert_plan {
    output_name_list columns; /* that it writes */
    bool positional;          /* it has no column list, so those are the query's own names */
    edit_list renames;
    const char *reason; /* why the query cannot be given those names, or NULL */
} insert_plan;

/* The statement has a query. */
insert_plan plan_insert(cursor at);

/* scripts.c: why the statements of a script can't run apart, or NULL. */
const char *script_find_obstacle(s2x_context *context, const s2x_action *script);

/* merge_shape.c */
typedef struct merge_shape {
    token_list keys;          /* the tokens that name them */
    output_name_list columns; /* all that the statement writes */
    uint32_t failed;          /* the number of the obligation that does not hold, or 0 */
    const char *reason;       /* how it does not */
} merge_shape;

merge_shape read_merge_shape(cursor statement);

/* With no flags, the MERGE's only WHEN MATCHED; with S2X_NODE_SOURCE_ONLY, its only WHEN NOT
 * MATCHED. NULL if it has several, or if that one has a condition or does not do `verb`. */
const s2x_node *merge_find_when(const s2x_node *merge, uint16_t flags, uint32_t verb);

#endif
