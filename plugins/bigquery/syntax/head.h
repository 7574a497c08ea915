/* The opening words of a statement: what kind it is, and what it creates or changes. */
#ifndef BIGQUERY_SYNTAX_HEAD_H
#define BIGQUERY_SYNTAX_HEAD_H

#include "syntax/cursor.h"

/* What sort of table or view a CREATE or a DROP names. */
typedef enum {
    VARIETY_OTHER,
    VARIETY_TABLE,
    VARIETY_EXTERNAL_TABLE,
    VARIETY_SNAPSHOT_TABLE,
    VARIETY_VIEW,
    VARIETY_MATERIALIZED_VIEW
} table_variety;

typedef struct statement_head {
    uint16_t kind;
    uint16_t flags;     /* of a statement */
    const char *label;  /* NULL where the first word says it all */
    token_range target; /* empty if it has none, or if it could not be read */
    uint8_t role;       /* of the target; S2X_ROLE_NONE if this kind has none */
    uint8_t object_kind;
    table_variety variety;
} statement_head;

/* Reads up to the end of the target, or else past the words that gave the kind. */
statement_head take_head(cursor *at);

#endif
