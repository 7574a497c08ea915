/* The catalogue: what is known of each table, from DDL, from the queries that build it, and from
 * exports of the warehouse. Ask the host for it, from a pass or a `confirm` that needs "objects":
 *
 *     const s2x_table *table = context->host->describe_table(context, object);
 *     for (uint32_t index = 0; index < table->columns.count; index++) ...
 *
 * A table is worked out when it is first asked for, so a run that never asks pays nothing. The
 * records last for the run and never change. Tables share them, and any thread may read them.
 *
 * Their layout is frozen: later versions add keys and flags. All of this is since 1.1. */
#ifndef SQL2SQLX_CATALOG_H
#define SQL2SQLX_CATALOG_H

#include "tree.h"

/* Property keys. */
enum {
    S2X_PROPERTY_OTHER = 0, /* a clause that has no key of its own; the value is all of it */
    S2X_PROPERTY_PARTITION_BY = 1,
    S2X_PROPERTY_CLUSTER_BY = 2,  /* one for each column */
    S2X_PROPERTY_OPTION = 3,      /* the option `name`; a description too */
    S2X_PROPERTY_PRIMARY_KEY = 4, /* one for each column of a table; on a column it has no value */
    S2X_PROPERTY_FOREIGN_KEY = 5, /* the value is all of the constraint */
    S2X_PROPERTY_DEFAULT = 6,
    S2X_PROPERTY_COLLATION = 7,
    S2X_PROPERTY_CONNECTION = 8 /* the value is all of the clause */
};

/* One thing that DDL says about a table or a column. */
typedef struct s2x_property s2x_property;
struct s2x_property {
    const s2x_property *next;
    const s2x_statement *source; /* that says it */
    s2x_text name;
    s2x_text value; /* as SQL */
    s2x_span span;  /* of the value, in the file of `source` */
    uint32_t key;
};

typedef struct s2x_field s2x_field;

typedef struct s2x_field_list {
    const s2x_field *const *items;
    uint32_t count;
} s2x_field_list;

/* Field flags. */
enum {
    /* It has no name, and stands for any number of columns that are not known, as after
     * `SELECT * FROM undefined_table`. */
    S2X_FIELD_REST = 1 << 0,
    S2X_FIELD_DECLARED = 1 << 1, /* DDL lists it; otherwise a query gives it */
    S2X_FIELD_NOT_NULL = 1 << 2,
    S2X_FIELD_SCALAR = 1 << 3 /* it is known to have no fields; an array of such values too */
};

/* A column, or a field of a struct. */
struct s2x_field {
    s2x_text name;
    /* As SQL: "NUMERIC(10, 2)". It is empty when it is not known. A query gives the type of a
     * column that it only passes on, of a CAST, of a literal, and of the functions that have just
     * one. */
    s2x_text type;
    /* The usual name of the type, in capitals and without parameters: "INT64" for INTEGER, "ARRAY".
     * It is "" when the type is not known. */
    const char *base_type;
    const s2x_field *element;       /* of an array whose type is known; or NULL */
    s2x_field_list fields;          /* of a struct, or of an array's structs */
    s2x_text description;           /* decoded */
    const s2x_property *properties; /* like the description, these do not pass through a query */
    /* The statement that gave it this name and type. `SELECT *` leaves that as it was. */
    const s2x_statement *source;
    uint32_t flags;
};

/* Table flags. */
enum {
    S2X_TABLE_COMPLETE = 1 << 0, /* `columns` has them all, in order, and none is a rest */
    S2X_TABLE_EXPORTED = 1 << 1, /* an export of the warehouse defines it, and not the input */
    /* From `describe_table`: some statement also creates it with columns that are not known. */
    S2X_TABLE_UNSURE = 1 << 2
};

/* A table or a view, or the result of a query. If nothing is known, all of it is zero. */
typedef struct s2x_table {
    s2x_field_list columns;
    s2x_text description; /* decoded */
    const s2x_property *properties;
    const s2x_statement *source; /* that creates it */
    /* From `describe_table`: the first statement that gives it other columns than it had, by an
     * ALTER or by another CREATE. With NULL, its columns do not depend on what has run. */
    const s2x_statement *conflict;
    uint32_t variety; /* as in tree.h */
    uint32_t flags;
} s2x_table;

/* What a scanner gives the host so that it can answer `parse` and the `describe_` calls of host.h,
 * whose comments hold for these. It is the `dialect` of the stage; any of them may be NULL. */
struct s2x_context;
typedef struct s2x_dialect {
    const s2x_tree *(*parse)(struct s2x_context *context, const s2x_statement *statement);
    const s2x_table *(*describe_table)(struct s2x_context *context, const s2x_object *table);
    const s2x_table *(*describe_mention)(struct s2x_context *context, const s2x_mention *mention);
    const s2x_table *(*describe_query)(struct s2x_context *context, const s2x_statement *statement);
    const s2x_field *(*describe_column)(struct s2x_context *context, const s2x_statement *statement,
                                        uint32_t offset);
} s2x_dialect;

#endif
