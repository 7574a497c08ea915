/* What lineage passes add to the model. The rules of model.h hold for these records too. */
#ifndef SQL2SQLX_LINEAGE_H
#define SQL2SQLX_LINEAGE_H

#include "model.h"

/* One row of a statement's block hierarchy. No text is NULL. */
typedef struct s2x_block s2x_block;
struct s2x_block {
    s2x_block *next;
    const char *parent;
    const char *table;
    const char *alias;
    const char *query_alias;
    const char *joins; /* "table|alias,table|alias" */
    const char *operation;
    uint32_t level;
};

/* Flow kinds. */
enum {
    S2X_FLOW_DIRECT = 0,   /* the source's value flows into the column */
    S2X_FLOW_INDIRECT = 1, /* it picks the value: a CASE condition, a window key */
    S2X_FLOW_FILTER = 2,   /* it picks the rows: WHERE, ON and the like */
    S2X_FLOW_UNKNOWN = 3   /* something flows in that could not be resolved */
};

/* The ways in which a filter or an indirect source was used. Since 1.1. */
enum {
    S2X_CLAUSE_FILTER = 1 << 0, /* WHERE, HAVING, QUALIFY and the like */
    S2X_CLAUSE_JOIN = 1 << 1,
    S2X_CLAUSE_GROUP_BY = 1 << 2,
    S2X_CLAUSE_SORT = 1 << 3,
    S2X_CLAUSE_WINDOW = 1 << 4,
    S2X_CLAUSE_CONDITIONAL = 1 << 5 /* the condition of a CASE or an IF */
};

/* One edge of column lineage. */
typedef struct s2x_flow s2x_flow;
struct s2x_flow {
    s2x_flow *next;
    const s2x_object *table;
    s2x_text column;                /* "*" for all of them: a filter, or columns not known */
    const s2x_object *source_table; /* may be NULL in an unknown flow */
    s2x_text source_column;         /* in an unknown flow, the name that was not resolved */
    const char *reason;             /* why an unknown flow is unknown */
    uint32_t kind;

    /* Since 1.1. */
    uint32_t clauses;      /* an unknown flow has them too, if it would be a filter or indirect */
    s2x_text field;        /* the dotted path below `column`; empty for all of the column */
    s2x_text source_field; /* likewise, below `source_column` */
};

/* Files in object storage that a statement loads, exports or makes a table of. Since 1.1. */
typedef struct s2x_storage_use s2x_storage_use;
struct s2x_storage_use {
    s2x_storage_use *next;
    s2x_text uri;
    uint32_t role; /* S2X_ROLE_READ or S2X_ROLE_WRITE */
};

struct s2x_lineage {
    s2x_block *blocks; /* on top-level statements only */
    s2x_flow *flows;
    s2x_storage_use *storage; /* Since 1.1 */
    /* If "columns" is forgone, `flows` has only the first from each table. These count the others.
     * Since 1.1. */
    uint32_t omitted_known;
    uint32_t omitted_unknown;
};

struct s2x_column {
    s2x_column *next;
    s2x_text name;
    s2x_text type; /* as DDL spells it; empty when it is not known */
};

#endif
