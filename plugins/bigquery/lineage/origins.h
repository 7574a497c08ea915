/* Where values come from, and the shapes of rows and structs. This part knows no syntax.
 *
 * An origin is a node of a graph whose leaves are columns of tables. Nodes are shared and never
 * copied, so a value costs the same however many CTEs it passes through. An array has the origin
 * of its elements.
 *
 * A shape is a list of columns or fields. `SELECT a, * FROM undefined_table` has the column `a` and
 * then a "rest", which stands for any number of columns that are not known.
 *
 * All of it is scratch. */
#ifndef BIGQUERY_LINEAGE_ORIGINS_H
#define BIGQUERY_LINEAGE_ORIGINS_H

#include "catalog/fields.h"

/* BigQuery allows no more levels of structs. */
#define STRUCT_DEPTH_LIMIT 15

typedef enum {
    ORIGIN_COLUMN,   /* `name` of `table`, or the field `path` in it */
    ORIGIN_TABLE,    /* the columns of `table` that are not known */
    ORIGIN_UNKNOWN,  /* `name` could not be resolved */
    ORIGIN_CHOICE,   /* `name` is one of the inputs, and the SQL does not say which */
    ORIGIN_PENDING,  /* see `origin_if_proven` */
    ORIGIN_COMPUTED, /* made from its inputs */
    ORIGIN_CARRIED,  /* one of its direct inputs as it is, with its fields: COALESCE, UNION */
    ORIGIN_STRUCT    /* made of `fields` */
} origin_form;

typedef struct origin origin;
typedef struct shape shape;

/* A column that the parameter of a routine flows into. It lasts for the run. */
typedef struct sink sink;
struct sink {
    const sink *next;
    const s2x_object *table;
    s2x_text column;
    /* For a parameter that is a table: which part of it flows, and how. Without a `source_column`,
     * it is whatever picks the rows of that table. */
    s2x_text source_column;
    s2x_text source_field;
    uint8_t kind;
    uint8_t clauses;
};

/* An edge of the graph: one origin that another is made from. */
typedef struct input input;
struct input {
    input *next;
    origin *from;
    const char *reason; /* of an unknown one */
    uint8_t kind;       /* of flow */
    uint8_t clauses;    /* as in a flow */
};

typedef S2X_ARRAY(input) input_list;

struct origin {
    input *inputs; /* the newest first */
    input *leaves; /* see `origin_summarize` */
    const s2x_object *table;
    s2x_text name;
    s2x_text path;
    const origin *whole_column; /* that a field is part of */
    const char *reason;         /* of ORIGIN_UNKNOWN */
    const shape *sought_among;  /* see `origin_missing` */
    const origin *sought_in;    /* the table or the struct that lacks it; or NULL */
    const sink **sinks;         /* of a routine's parameter, or a part of one: where it flows */
    shape *fields;              /* use `origin_fields`, which fills it */
    const s2x_field *defined;   /* the column or field of the catalogue that it is; or NULL */
    const s2x_field *typed;     /* one that has its type; or NULL */
    origin *rest;    /* of a table's row: the source of any column that its definition lacks */
    s2x_map members; /* the fields that were asked for without being known */
    uint32_t visit;
    uint8_t visited[4]; /* by kind of flow; see leaves.c */
    uint8_t form;
    uint8_t depth;   /* the number of names in `path` */
    bool structured; /* its fields are known */
    bool scalar;
    bool closed; /* of a table or a column: it has no columns or fields but the known ones */
    bool summarized;
    bool tangled; /* it has too many leaves to be summarized */
    bool proven;  /* a name such as `t.a` could mean nothing else, so this column exists */
};

/* What a field of a shape stands for. */
typedef enum {
    FIELD_NAMED,
    FIELD_FLOATING,        /* named, but its position among unknown columns is not known */
    FIELD_REST_OF_TABLE,   /* from here on: any number of columns that are not known */
    FIELD_REST_OF_ELEMENT, /* the fields, if any, of what an UNNEST gives */
    FIELD_REST_OF_ALIAS    /* the same, where the UNNEST has an alias */
} field_kind;

typedef struct excluded_names excluded_names;

typedef struct shape_field {
    s2x_text name;
    origin *value;
    const excluded_names *without; /* names that a rest is known not to hold */
    field_kind kind;
} shape_field;

/* Columns or fields, in order. Only its maker adds to one. */
struct shape {
    S2X_ARRAY(shape_field) fields;
    S2X_ARRAY(uint32_t) rests; /* indexes */
    s2x_map names;             /* of the first `indexed` fields, once there are many */
    uint32_t indexed;
};

/* What a query gives. */
typedef struct relation {
    origin *row;     /* a struct of its columns; in a value table, the value */
    origin *filters; /* what picks its rows, as filter inputs */
    bool value_table;
} relation;

/* See `budget_spend`. */
#define BASE_BUDGET 2000000

typedef struct origin_store {
    s2x_context *context;
    origin *constant;               /* has no source; shared, so nothing is added to it */
    int64_t budget;                 /* of fields to copy or search; see `budget_spend` */
    int64_t credit;                 /* what all the statements of the unit may still spend */
    s2x_map unknowns;               /* by name, so that a loop does not repeat them */
    const s2x_statement *statement; /* that is being analysed */
    uint32_t depth;
    uint32_t visit;
    input_list pending;        /* of a walk to the leaves */
    input_list leaves;         /* that the last one found */
    s2x_map tables_with_flows; /* with `tables_only`: the last statement that has one from each */
    bool tables_only;          /* no output shows columns, so most flows are left out */
    bool unsure; /* some list of columns so far may be wrong, so no name is reported as missing */
} origin_store;

/* A few lines of `SELECT *, *` can describe more columns than fit in memory. Once the budget is
 * spent, shapes stop growing and the statement's result is thrown away. */
static inline bool budget_spend(origin_store *work, uint32_t cost) {
    work->budget -= cost;
    work->credit -= cost;
    return work->budget >= 0;
}

/* Starts a budget. Each write to a temporary table copies its columns, and all the copies last as
 * long as the script, so a limit for each statement would not be enough. */
static inline void budget_allow(origin_store *work, int64_t most) {
    work->budget = most < work->credit ? most : work->credit;
}

/* In a flow: the rows of a table, or its columns that are not known. */
static inline s2x_text all_columns(void) {
    return s2x_text_from("*");
}

/* ---- origins.c ---- */

origin *origin_new(origin_store *work, origin_form form);
origin *origin_unknown(origin_store *work, s2x_text name, const char *reason);
/* An unknown origin for a name that none of `among` has, though all of those are known. */
origin *origin_missing(origin_store *work, s2x_text name, const char *reason, const shape *among);
origin *origin_struct(origin_store *work, shape *fields);

void origin_add(origin_store *work, origin *whole, origin *part, uint32_t kind);
void origin_add_clause(origin_store *work, origin *whole, origin *part, uint32_t kind,
                       uint32_t clauses);
void origin_add_doubt(origin_store *work, origin *whole, origin *part, const char *reason);

/* A new origin of `form` with one direct input. */
origin *origin_wrap(origin_store *work, origin_form form, origin *part);

/* `then` if the column `witness` turns out to exist, and else `otherwise`. The proof may come
 * later in the statement, as in `SELECT day, s.day FROM s`. */
origin *origin_if_proven(origin_store *work, origin *witness, origin *then, origin *otherwise);

/* The known fields of a value, or NULL. */
shape *origin_fields(origin_store *work, origin *value);

/* `value.name` */
origin *origin_member(origin_store *work, origin *value, s2x_text name);

/* `value.a.b` for the path "a.b". */
origin *origin_path(origin_store *work, origin *value, s2x_text path);

/* "a.b" and "c" give "a.b.c". It lasts for the run. */
s2x_text path_join(origin_store *work, s2x_text path, s2x_text name);

/* Makes `value` the column or field that the catalogue describes. */
void origin_define(origin *value, const s2x_field *defined);

/* The row of a table that has `columns`. With none, they are not known. */
origin *origin_of_table(origin_store *work, const s2x_object *table, s2x_field_list columns);

/* The same, where `rest` is the ORIGIN_TABLE that stands for the table. */
origin *origin_of_rest(origin_store *work, origin *rest, s2x_field_list columns);

/* A shape as columns of the catalogue, for later statements. They last for the run. */
s2x_field_list fields_of_shape(origin_store *work, const shape *columns);

/* ---- shapes.c ---- */

static inline bool field_is_rest(const shape_field *candidate) {
    return candidate->kind >= FIELD_REST_OF_TABLE;
}

shape *shape_new(origin_store *work);
void shape_add(origin_store *work, shape *into, shape_field added);
void shape_add_named(origin_store *work, shape *into, s2x_text name, origin *value);
void shape_add_all(origin_store *work, shape *into, const shape *added);

/* The columns of `value.*`. If they are not known, one field of `rest_kind`. */
shape *shape_of(origin_store *work, origin *value, field_kind rest_kind);

/* Columns with nothing in them yet, as carried origins. */
shape *shape_of_empty(origin_store *work, s2x_field_list declared);

/* The first field that is called `name`, or NULL. */
const shape_field *shape_find(origin_store *work, shape *among, s2x_text name);

/* Whether a rest could hold a column called `name`. */
bool field_may_hold(origin_store *work, const shape_field *rest, s2x_text name);

/* The value of `name`, from a field or from the rests that could hold it; or NULL. */
origin *shape_lookup(origin_store *work, shape *among, s2x_text name);

/* A copy without the names in `dropped`, and with the values of `replaced`. Either may be NULL. */
shape *shape_edit(origin_store *work, shape *source, shape *dropped, shape *replaced);

/* For each field of `target`, adds the column of `source` in the same position to its value,
 * which is a carried origin. Where unknown columns hide the position, it adds a doubt. */
void shape_pour(origin_store *work, const shape *target, shape *source);

/* A copy whose values are new origins of `form`, each around the old one. */
shape *shape_wrap(origin_store *work, const shape *source, origin_form form);

/* The same with carried origins, which keep the types. */
shape *shape_carry(origin_store *work, const shape *source);

/* The same names and positions, as carried origins with nothing in them yet. */
shape *shape_emptied(origin_store *work, const shape *columns);

/* ---- leaves.c ---- */

/* The first `most` leaves of `value`, each with the way in which it flows. The next walk reuses the
 * list. */
input_list origin_leaves(origin_store *work, origin *value, uint32_t most);

/* If `value` has few leaves, later walks go straight to them. Nothing may be added to it after
 * this. It keeps a script that writes and reads one temporary table many times linear. */
void origin_summarize(origin_store *work, origin *value);

bool origin_has_sources(origin_store *work, origin *value);

/* A measure that grows whenever `value`, or one of its fields, gains a source. */
uint64_t origin_weight(origin_store *work, origin *value);

/* ---- flows.c ---- */

/* The sources of `value` as flows with no target, which last for the run. */
const s2x_flow *origin_sources(origin_store *work, origin *value);

/* A column that a statement writes. */
typedef struct flow_target {
    s2x_statement *statement;
    const s2x_object *table;
    s2x_text column;
} flow_target;

/* Adds a flow for each source of `value`. A struct gets flows for each of its fields. */
void add_flows(origin_store *work, flow_target target, origin *value);

#endif
