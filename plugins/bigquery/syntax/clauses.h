/* What follows the name in CREATE TABLE and CREATE VIEW. */
#ifndef BIGQUERY_SYNTAX_CLAUSES_H
#define BIGQUERY_SYNTAX_CLAUSES_H

#include "syntax/cursor.h"

/* A range is empty where the clause is absent. Lists are without their parentheses. */
typedef struct create_clauses {
    token_range columns;
    token_range partition_by;
    token_range cluster_by;
    token_range options;
    token_range source; /* the table after LIKE, CLONE, COPY or REPLICA OF */
    token_range query;  /* all that follows AS */
    /* The first clause that is none of the above or is given twice; LIKE and its kin count. */
    token_range other;
} create_clauses;

/* Reads from the end of the name to the end of the statement. */
create_clauses take_create_clauses(cursor *at);

/* Takes `name = value` from a list of options. False if the next item is anything else. */
bool take_option(cursor *list, uint32_t *name, token_range *value);

/* Takes the next column from a column list, past any constraint. False at the end. */
bool take_column(cursor *list, token_range *column);

#endif
