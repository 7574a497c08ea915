/* The syntax tree of one statement, which the host's `parse` gives to any stage.
 *
 *     const s2x_tree *tree = context->host->parse(context, statement);
 *     for (const s2x_node *child = tree->root->children; child; child = child->next) ...
 *
 * The tree says what is nested in what, where names are defined and used, and what each path means.
 * It has no operator precedence and no nodes for constants: read those from the tokens. Chains of
 * operators, joins and set operations are flat lists, so only brackets add depth. Depth is limited,
 * so a walk may recurse. The parser accepts any tokens: what it does not know goes under an UNKNOWN
 * node, and it goes on.
 *
 * Later versions may add kinds of nodes, and children to any node, so find children by their kind.
 * The layout of both records is frozen. All of this is since 1.1. */
#ifndef SQL2SQLX_TREE_H
#define SQL2SQLX_TREE_H

#include "model.h"

/* The token indexes from `first` up to, but without, `end`. */
typedef struct s2x_token_range {
    uint32_t first;
    uint32_t end;
} s2x_token_range;

/* Node kinds. Each comment lists the children, in order. */
enum {
    /* A statement. `detail` is its kind, and `flags` are those that its first words give it, as in
     * model.h. The children are [TARGET], and then by kind:
     *   a query                  QUERY
     *   CREATE TABLE, VIEW       [COLUMNS] PROPERTY... [QUERY]
     *   CREATE of a routine      [PARAMETERS] PROPERTY... [QUERY | EXPRESSION] PROPERTY...
     *   CREATE MODEL             [LIST after TRANSFORM] PROPERTY... QUERY...
     *   ALTER                    ALTERATION...
     *   CREATE PROPERTY GRAPH    PROPERTY...
     *   LOAD DATA                [COLUMNS] PROPERTY...
     *   EXPORT                   [OBJECT] PROPERTY... [QUERY]
     *   INSERT                   [COLUMNS] (QUERY | ROW...)
     *   UPDATE                   ASSIGNMENT... [FROM] [CLAUSE]
     *   DELETE                   [CLAUSE]
     *   MERGE                    FROM (one item), ON, WHEN...
     *   DECLARE, SET             NAME... [TYPE] [EXPRESSION]
     *   CALL                     CALL
     *   FOR's condition          NAME, EXPRESSION
     *   other DDL                PROPERTY...
     *   other script statements  EXPRESSION...
     * Last may come an UNKNOWN, or a STATEMENT that lacks the `;` before it. A block and a
     * procedure's body have no nodes: what they hold are statements of their own. */
    S2X_NODE_STATEMENT = 0,
    S2X_NODE_TARGET = 1,     /* PATH [NAME]; it has a `role`, and `detail` is its object kind */
    S2X_NODE_OBJECT = 2,     /* likewise, for any other object that DDL or an argument names */
    S2X_NODE_ROW = 3,        /* EXPRESSION...; none for MERGE's INSERT ROW */
    S2X_NODE_ASSIGNMENT = 4, /* EXPRESSION (the column), EXPRESSION */
    S2X_NODE_WHEN = 5, /* [EXPRESSION] (ASSIGNMENT... | [COLUMNS] ROW); `keyword` is the verb */

    /* Definitions. */
    S2X_NODE_COLUMNS = 6,    /* NAME...; in DDL, (DEFINITION | PROPERTY for a constraint)... */
    S2X_NODE_PARAMETERS = 7, /* DEFINITION... */
    S2X_NODE_DEFINITION = 8, /* [NAME] [TYPE] PROPERTY...: a column, a field or a parameter */
    S2X_NODE_TYPE = 9, /* DEFINITION...: the fields of a STRUCT or TABLE, or an ARRAY's element */
    /* One thing that DDL says about an object or a column. By `keyword`:
     *   PARTITION, CLUSTER, DEFAULT, COLLATE, USING (a policy's filter)    EXPRESSION...
     *   OPTIONS, FILES (after FROM)    OPTION...         NULL (NOT NULL)   nothing
     *   LIKE, CLONE, COPY, REPLICA     OBJECT            RETURNS           TYPE
     *   PRIMARY                        [COLUMNS]         CONNECTION        nothing
     *   REFERENCES (a foreign key)     [COLUMNS] OBJECT  COLUMNS (WITH PARTITION)  [COLUMNS]
     *   TABLES (of a graph)            OBJECT...
     * Any other has no keyword and no children. */
    S2X_NODE_PROPERTY = 10,
    S2X_NODE_OPTION = 11, /* NAME, EXPRESSION */
    /* One action of ALTER. By `keyword`:
     *   ADD     DEFINITION | PROPERTY         DROP    NAME (a column) | PROPERTY
     *   RENAME  NAME NAME (a column) | OBJECT SET     PROPERTY...
     *   ALTER   NAME (a column), then TYPE | PROPERTY */
    S2X_NODE_ALTERATION = 12,

    /* Queries. A term is a SELECT, a FROM, a GRAPH, or a QUERY that stood in parentheses. */
    S2X_NODE_QUERY = 13,        /* [WITH] term {SET_OPERATOR term} CLAUSE... PIPE... */
    S2X_NODE_WITH = 14,         /* CTE... */
    S2X_NODE_CTE = 15,          /* NAME, QUERY */
    S2X_NODE_SET_OPERATOR = 16, /* [COLUMNS]; `keyword` is UNION, INTERSECT or EXCEPT */
    S2X_NODE_SELECT = 17,       /* LIST [FROM] CLAUSE... */
    S2X_NODE_LIST = 18,         /* (ITEM | STAR)... */
    S2X_NODE_ITEM = 19,         /* EXPRESSION [NAME] */
    S2X_NODE_STAR = 20, /* [EXPRESSION before `.*`] [COLUMNS after EXCEPT] [LIST after REPLACE] */
    /* `keyword` is its first. GROUP BY has ITEM..., WINDOW has WINDOW..., others EXPRESSION... */
    S2X_NODE_CLAUSE = 21,
    /* A pipe operator. By `keyword`:
     *   SELECT, EXTEND, WINDOW, AGGREGATE   LIST [CLAUSE]
     *   SET, RENAME                   ASSIGNMENT...     DROP    COLUMNS
     *   WHERE, ORDER, LIMIT, ASSERT   CLAUSE            AS      NAME
     *   JOIN                          FROM, which starts with its JOIN
     *   UNION, INTERSECT, EXCEPT      SET_OPERATOR QUERY...
     *   CALL                          TABLE_CALL        WITH    WITH
     *   PIVOT, UNPIVOT, MATCH_RECOGNIZE   that node;  others have none */
    S2X_NODE_PIPE = 22,
    /* A query of a property graph: OBJECT (OBJECT | CALL | SUBQUERY)... Of its GQL, only the
     * graphs, the names of dotted calls and the SQL subqueries have nodes. */
    S2X_NODE_GRAPH = 23,

    /* FROM clauses. A JOIN comes before its right item. ON, USING, PIVOT, UNPIVOT, MATCH and a
     * CLAUSE (FOR SYSTEM_TIME) come after the item that they apply to. */
    S2X_NODE_FROM = 24,       /* all of those, and items; a FROM in a FROM stood in parentheses */
    S2X_NODE_JOIN = 25,       /* a comma too */
    S2X_NODE_TABLE = 26,      /* PATH [NAME] [OFFSET]: a table, a CTE or a path into an array */
    S2X_NODE_DERIVED = 27,    /* QUERY [NAME]; GRAPH_TABLE(...) too */
    S2X_NODE_UNNEST = 28,     /* EXPRESSION... [NAME] [OFFSET] */
    S2X_NODE_TABLE_CALL = 29, /* CALL [NAME] */
    S2X_NODE_OFFSET = 30,     /* [NAME] */
    S2X_NODE_ON = 31,         /* EXPRESSION */
    S2X_NODE_USING = 32,      /* NAME... */
    S2X_NODE_PIVOT = 33,   /* LIST (aggregates), EXPRESSION (after FOR), LIST (after IN) [NAME] */
    S2X_NODE_UNPIVOT = 34, /* COLUMNS (values), COLUMNS (the name column), LIST of COLUMNS [NAME] */
    S2X_NODE_MATCH = 35,   /* (CLAUSE | LIST after MEASURES)... [NAME] */

    /* Expressions. A date part, as in DATE_TRUNC(day, MONTH), and CURRENT_DATE without parentheses
     * are COLUMN nodes: only the function can tell. */
    S2X_NODE_EXPRESSION = 36, /* its operands that are not constants, each followed by its FIELD,
                               * SUBSCRIPT and chained CALL nodes */
    S2X_NODE_COLUMN = 37,     /* tokens: name {"." name} */
    S2X_NODE_FIELD = 38,      /* tokens: name */
    S2X_NODE_SUBSCRIPT = 39,  /* EXPRESSION */
    S2X_NODE_CALL = 40,       /* PATH (EXPRESSION | OBJECT | TABLE_CALL | LAMBDA | CLAUSE | TYPE)...
                               * [WINDOW]; CAST, EXTRACT, IF and IN UNNEST too */
    S2X_NODE_WINDOW = 41,   /* [NAME (a definition)] [COLUMN (the window it builds on)] CLAUSE... */
    S2X_NODE_SUBQUERY = 42, /* QUERY */
    S2X_NODE_CASE = 43,     /* EXPRESSION... */
    S2X_NODE_STRUCT = 44,   /* [TYPE] ITEM...; a tuple too */
    S2X_NODE_ARRAY = 45,    /* [TYPE] EXPRESSION... */
    S2X_NODE_LET = 46, /* ITEM... EXPRESSION: WITH(a AS 1, a + 1); each ITEM is NAME, EXPRESSION */
    S2X_NODE_LAMBDA = 47, /* NAME... EXPRESSION */

    S2X_NODE_PATH = 48,   /* a dotted name; `detail` says what it means */
    S2X_NODE_NAME = 49,   /* one token */
    S2X_NODE_UNKNOWN = 50 /* the QUERY, FROM, OBJECT and PATH nodes picked out of it */
};

/* Node flags, by the kinds that have them. */
enum {
    /* JOIN and SET_OPERATOR. FULL has both of the first two. */
    S2X_NODE_KEEPS_LEFT = 1 << 0, /* what is only on the left is kept */
    S2X_NODE_KEEPS_RIGHT = 1 << 1,
    S2X_NODE_BY_NAME = 1 << 2, /* BY NAME or CORRESPONDING; a NATURAL join */
    S2X_NODE_CROSS = 1 << 3,
    S2X_NODE_COMMA = 1 << 4,
    /* SELECT, PIPE and SET_OPERATOR. */
    S2X_NODE_DISTINCT = 1 << 5,
    S2X_NODE_AS_STRUCT = 1 << 6,
    S2X_NODE_AS_VALUE = 1 << 7,
    /* WHEN: NOT MATCHED BY SOURCE, and NOT MATCHED [BY TARGET]. */
    S2X_NODE_TARGET_ONLY = 1 << 0,
    S2X_NODE_SOURCE_ONLY = 1 << 1,
    /* WITH. */
    S2X_NODE_RECURSIVE = 1 << 0,
    /* DERIVED. */
    S2X_NODE_LATERAL = 1 << 0,
    /* EXPRESSION: it follows CASE or WHEN. */
    S2X_NODE_CONDITION = 1 << 0,
    /* SUBQUERY. */
    S2X_NODE_AFTER_ARRAY = 1 << 0,
    S2X_NODE_AFTER_EXISTS = 1 << 1,
    /* CALL: its first argument stands before it, as in (name).UPPER(). */
    S2X_NODE_CHAINED = 1 << 0,
    /* DEFINITION: an OUT or INOUT parameter. */
    S2X_NODE_GIVES_BACK = 1 << 0,
    /* TYPE: it ends in the middle of its last token, as the STRUCT of ARRAY<STRUCT<a INT64>>. */
    S2X_NODE_ENDS_IN_TOKEN = 1 << 0,
    /* PROPERTY. */
    S2X_NODE_REMOVED = 1 << 0,  /* it follows DROP, as in ALTER COLUMN a DROP NOT NULL */
    S2X_NODE_MALFORMED = 1 << 1 /* its children do not cover all that it says */
};

/* What a PATH means. */
enum {
    S2X_PATH_OTHER = 0,   /* a function with a bare name, or what is not understood */
    S2X_PATH_OBJECT = 1,  /* a table, routine, model or dataset; it may be a temporary one */
    S2X_PATH_LOCAL = 2,   /* the CTE or the table parameter that is its `referent` */
    S2X_PATH_ARRAY = 3,   /* an array in a row that is in scope, as in FROM t, t.items */
    S2X_PATH_DOUBTFUL = 4 /* a table or an array: only the columns in scope can tell */
};

/* What sort of table a statement names. */
enum {
    S2X_VARIETY_OTHER = 0,
    S2X_VARIETY_TABLE = 1,
    S2X_VARIETY_EXTERNAL_TABLE = 2,
    S2X_VARIETY_SNAPSHOT_TABLE = 3,
    S2X_VARIETY_VIEW = 4,
    S2X_VARIETY_MATERIALIZED_VIEW = 5,
    S2X_VARIETY_TABLE_FUNCTION = 6,
    S2X_VARIETY_GRAPH = 7
};

typedef struct s2x_node s2x_node;
struct s2x_node {
    s2x_node *next;
    s2x_node *children;
    s2x_node *last_child;
    const s2x_node *referent;
    s2x_token_range tokens;
    uint16_t flags;
    uint16_t keyword; /* an index in the tree's `keywords`; the numbers vary between versions */
    uint8_t kind;
    uint8_t detail;
    uint8_t role;    /* of a TARGET or an OBJECT, as of a mention */
    uint8_t variety; /* of a STATEMENT */
};

/* It is scratch, with all its nodes. */
typedef struct s2x_tree {
    const s2x_file *file;
    const s2x_token *tokens; /* those that nodes refer to, without comments */
    const s2x_node *root;    /* a STATEMENT */
    const s2x_node *unknown; /* the first UNKNOWN, or NULL if all is understood */
    /* In capitals; NULL for a node without a keyword. */
    const char *const *keywords;
} s2x_tree;

#endif
