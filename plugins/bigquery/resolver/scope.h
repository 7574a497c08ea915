/* The names that a query defines for itself, and which of them can be seen at each point.
 * Every operation takes constant time, however many CTEs or joins there are. */
#ifndef BIGQUERY_RESOLVER_SCOPE_H
#define BIGQUERY_RESOLVER_SCOPE_H

#include <sql2sqlx/kit.h>

typedef enum {
    LOCAL_RELATION, /* a CTE or a table parameter: `FROM name` is not a table */
    LOCAL_ROW,      /* a FROM item or a parameter: `FROM name.items` is not a table */
    LOCAL_MAYBE_ROW /* the last part of `p.d.name` in backticks, which may not be an alias */
} local_kind;

/* One FROM clause. It lives on the stack of the walk. */
typedef struct frame {
    struct frame *outer;
    uint32_t first_binding;
    bool hidden;   /* a subquery in FROM cannot see the items beside it */
    bool has_rows; /* an item has been seen, so there are columns to refer to */
} frame;

typedef struct {
    s2x_text name;
    const s2x_node *definition; /* of a relation */
    const frame *frame;
    uint32_t shadowed; /* the binding of this name that it hides, plus one */
    local_kind kind;
} local_name;

typedef struct local_names {
    s2x_context *context;
    frame *frame;
    S2X_ARRAY(local_name) bindings;
    /* Most queries have a handful of names, and a look at each beats hashing. Past that, these
     * map a name to a counter that holds its latest binding, plus one. */
    s2x_map relations;
    s2x_map rows;
} local_names;

void scope_open(local_names *names, frame *opened);
void scope_close(local_names *names);
void scope_bind(local_names *names, s2x_text name, local_kind kind, const s2x_node *definition);

/* The CTE or the parameter that is called `name`, or NULL. */
const s2x_node *scope_find_relation(const local_names *names, s2x_text name);
const local_name *scope_find_row(const local_names *names, s2x_text name);

/* Whether any column can be seen. */
bool scope_has_columns(const local_names *names);

#endif
