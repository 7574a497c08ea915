/* Decides what each path in a statement means: a table, a CTE, a table parameter, or an array in a
 * row. It writes the answer into the PATH nodes, where the catalogue, lineage and other plugins
 * read it, and lists the objects that the statement names, for the scanner. */
#ifndef BIGQUERY_RESOLVER_RESOLVER_H
#define BIGQUERY_RESOLVER_RESOLVER_H

#include "resolver/scope.h"
#include "syntax/parser.h"

/* One place where a statement names an object, or may. */
typedef struct object_reference {
    const s2x_node *node; /* the TABLE, TARGET, OBJECT or CALL; or a PATH in unknown syntax */
    s2x_token_range path; /* a string, if a built-in procedure takes the name as one */
    uint16_t flags;       /* of a mention */
    uint8_t role;
    uint8_t kind;
    bool unaliased; /* it is a FROM item, or the like, whose last name is its alias */
} object_reference;

/* Zeroed, it is ready. */
typedef struct resolver {
    const cursor *at;
    local_names locals;
    S2X_ARRAY(object_reference) references; /* of the last statement; FROM's come first */
} resolver;

void resolve_statement(resolver *state, const cursor *at, const s2x_node *statement);

/* builtins.c */

/* Whether built-in functions have this in front of their names, as ML.PREDICT has. */
bool is_builtin_namespace(s2x_text name);

/* If the call is one like BQ.REFRESH_MATERIALIZED_VIEW('d.v'), whose first argument is a string
 * that names a table: what it does to that table. Otherwise S2X_ROLE_NONE. */
uint32_t role_of_table_in_string(const cursor *at, const s2x_node *call);

#endif
