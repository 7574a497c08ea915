/* The names that a query defines for itself, and which of them can be seen at each point.
 * Every operation takes constant time, however many CTEs or joins there are. */
#ifndef BIGQUERY_SCANNER_SCOPE_H
#define BIGQUERY_SCANNER_SCOPE_H

#include <sql2sqlx/kit.h>

typedef enum {
    BINDING_RELATION, /* a CTE or a table parameter: `FROM name` is not a table */
    BINDING_ROW,      /* a FROM item or a parameter: `FROM name.items` is not a table */
    BINDING_MAYBE_ROW /* the last part of `p.d.name` in backticks, which may not be an alias */
} binding_kind;

/* One FROM clause. It lives on the stack of the walk. */
typedef struct frame {
    struct frame *outer;
    uint32_t first_binding;
    bool hidden;   /* a subquery in FROM cannot see the items beside it */
    bool has_rows; /* an item has been seen, so there are columns to refer to */
} frame;

typedef struct {
    s2x_text name;
    const frame *frame;
    uint32_t shadowed; /* the binding of this name that it hides, plus one */
    binding_kind kind;
} binding;

typedef struct scope {
    s2x_context *context;
    frame *frame;
    S2X_ARRAY(binding) bindings;
    /* Most queries have a handful of names, and a look at each beats hashing. Past that, these
     * map a name to a counter that holds its latest binding, plus one. */
    s2x_map relations;
    s2x_map rows;
} scope;

void scope_open(scope *names, frame *opened);
void scope_close(scope *names);
void scope_bind(scope *names, s2x_text name, binding_kind kind);

bool scope_has_relation(const scope *names, s2x_text name);
const binding *scope_find_row(const scope *names, s2x_text name);

/* Whether any column can be seen. */
bool scope_has_columns(const scope *names);

#endif
