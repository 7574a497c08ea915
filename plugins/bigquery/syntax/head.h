/* The opening words of a statement: what kind it is, and what it creates or changes. This is a
 * part of the parser, and all other code reads the tree. */
#ifndef BIGQUERY_SYNTAX_HEAD_H
#define BIGQUERY_SYNTAX_HEAD_H

#include "syntax/cursor.h"

typedef struct statement_head {
    uint16_t kind;
    uint16_t flags;         /* of a statement */
    const char *label;      /* NULL where the first word says it all */
    s2x_token_range target; /* empty if it has none, or if it could not be read */
    uint8_t role;           /* of the target; S2X_ROLE_NONE if this kind has none */
    uint8_t object_kind;
    uint8_t variety;
} statement_head;

/* IF [NOT] EXISTS */
bool take_guard(cursor *at);

/* Reads up to the end of the target, or else past the words that gave the kind. */
statement_head take_head(cursor *at);

#endif
