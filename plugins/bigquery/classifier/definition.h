/* CREATE TABLE ... AS and CREATE VIEW as a table or view action: a query, and settings. */
#ifndef BIGQUERY_CLASSIFIER_DEFINITION_H
#define BIGQUERY_CLASSIFIER_DEFINITION_H

#include "classifier/outputs.h"
#include "classifier/refusal.h"
#include "syntax/clauses.h"
#include "syntax/head.h"

typedef struct definition {
    cursor at;
    statement_head head;
    create_clauses clauses;
    edit_list renames; /* that push a view's column list into its query */
} definition;

/* Reads a statement of kind S2X_STATEMENT_CREATE_TABLE or S2X_STATEMENT_CREATE_VIEW. */
definition definition_read(s2x_context *context, const s2x_statement *statement);

/* Whether a table or view action can say all that it says, leaving IF NOT EXISTS aside. */
refusal definition_check(definition *create);

/* Gives a draft the type, settings and body of a definition that passed the check. */
void definition_apply(const definition *create, s2x_action *draft);

/* Warns that the action will replace what the statement would have refused to replace. */
void definition_warn_of_replacing(const definition *create, const s2x_action *draft);

#endif
