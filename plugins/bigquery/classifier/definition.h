/* CREATE TABLE ... AS and CREATE VIEW as a table or view action: a query, and settings. */
#ifndef BIGQUERY_CLASSIFIER_DEFINITION_H
#define BIGQUERY_CLASSIFIER_DEFINITION_H

#include "classifier/outputs.h"
#include "classifier/refusal.h"
#include "syntax/parser.h"

typedef struct table_definition {
    cursor at;
    const s2x_statement *statement;
    const s2x_node *outline;
    /* Each is NULL where the statement has no such part. */
    const s2x_node *columns;
    const s2x_node *partition_by;
    const s2x_node *cluster_by;
    const s2x_node *connection; /* only with the option `iceberg` */
    const s2x_node *options;
    const s2x_node *query;
    /* The token that starts the first clause which is none of those, or is given twice; or 0. */
    uint32_t other;
    edit_list renames; /* that push a view's column list into its query */
} table_definition;

/* Reads a statement of kind S2X_STATEMENT_CREATE_TABLE or S2X_STATEMENT_CREATE_VIEW. */
table_definition definition_read(s2x_context *context, const s2x_statement *statement);
table_definition definition_of_outline(s2x_context *context, const s2x_statement *statement,
                                       const s2x_node *outline);

/* Whether a table or view action can say all that it says, leaving IF NOT EXISTS aside. */
refusal definition_check(table_definition *create);

/* Gives a draft the type, settings and body of a definition that passed the check. */
void definition_apply(const table_definition *create, s2x_action *draft);

/* Gives an action the setting for one table option, whose value stands in `file`. */
void definition_add_option(const s2x_file *file, const cursor *at, s2x_text name,
                           s2x_token_range value, s2x_action *action);

/* Gives an action the setting for a clause `WITH CONNECTION name`, which stands in `file`. */
void definition_add_connection(s2x_context *context, const s2x_file *file, s2x_span clause,
                               s2x_action *action);

/* Warns that the action will replace what the statement would have refused to replace. */
void definition_warn_of_replacing(const table_definition *create, const s2x_action *draft);

#endif
