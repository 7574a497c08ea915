/* The structure of one statement: the one walk of a query that the scanner, the strategies and
 * lineage all share.
 *
 * The tree says what is nested in what, and where names are used and defined. It has no operator
 * precedence and no literals, which none of them needs; long chains of operators, joins and set
 * operations are flat lists, so only brackets add depth. The parser accepts any tokens: what it
 * does not know goes under NODE_UNKNOWN, and it goes on. */
#ifndef BIGQUERY_SYNTAX_TREE_H
#define BIGQUERY_SYNTAX_TREE_H

#include "syntax/cursor.h"

/* Each comment lists the children, in order. */
typedef enum {
    /* Statements. NODE_STATEMENT has the statement's kind as its `detail`. */
    NODE_STATEMENT,  /* [TARGET], then by kind:
                      *   query, EXPORT    QUERY
                      *   CREATE           [COLUMNS | PARAMETERS] OBJECT... [QUERY | EXPRESSION]
                      *   CREATE MODEL     [LIST after TRANSFORM] QUERY...
                      *   INSERT           [COLUMNS] (QUERY | ROW...)
                      *   UPDATE           ASSIGNMENT... [FROM] [CLAUSE]
                      *   DELETE           [CLAUSE]
                      *   MERGE            FROM (one item), ON, WHEN...
                      *   DECLARE, SET     NAME... [EXPRESSION]
                      *   CALL             CALL
                      *   FOR condition    NAME, EXPRESSION
                      *   others           EXPRESSION... OBJECT...
                      * and last an UNKNOWN, or a STATEMENT that lacks the `;` before it. */
    NODE_TARGET,     /* PATH [NAME]; `flags` is the role and `detail` the object kind */
    NODE_OBJECT,     /* likewise, for any other object that DDL or an argument names */
    NODE_COLUMNS,    /* NAME...; in DDL, a NAME's tokens go on to the end of its definition */
    NODE_PARAMETERS, /* NAME..., likewise */
    NODE_ROW,        /* EXPRESSION...; none for MERGE's INSERT ROW */
    NODE_ASSIGNMENT, /* EXPRESSION (the column), EXPRESSION */
    NODE_WHEN,       /* [EXPRESSION] (ASSIGNMENT... | [COLUMNS] ROW); `detail` is the verb's code,
                      * FLAG_LEFT: it sees the target only; FLAG_RIGHT: the source only */

    /* Queries. A term is a SELECT, a FROM or a QUERY that stood in parentheses. */
    NODE_QUERY,        /* [WITH] term {SET_OPERATOR term} CLAUSE... PIPE... */
    NODE_WITH,         /* CTE...; FLAG_RECURSIVE */
    NODE_CTE,          /* NAME, QUERY */
    NODE_SET_OPERATOR, /* [COLUMNS]; `detail` is the keyword; FLAG_BY_NAME, FLAG_LEFT, FLAG_RIGHT */
    NODE_SELECT,       /* LIST [FROM] CLAUSE...; FLAG_DISTINCT, FLAG_AS_STRUCT, FLAG_AS_VALUE */
    NODE_LIST,         /* (ITEM | STAR)... */
    NODE_ITEM,         /* EXPRESSION [NAME] */
    NODE_STAR,         /* [EXPRESSION before `.*`] [COLUMNS after EXCEPT] [LIST after REPLACE] */
    NODE_CLAUSE,       /* `detail` is its first keyword. GROUP BY has ITEM..., WINDOW has WINDOW...,
                        * any other EXPRESSION... */
    NODE_PIPE,         /* `detail` is the operator's first keyword:
                        *   SELECT, EXTEND, WINDOW, AGGREGATE   LIST [CLAUSE]
                        *   SET, RENAME    ASSIGNMENT...      DROP    COLUMNS
                        *   WHERE, ORDER, LIMIT, ASSERT   CLAUSE      AS      NAME
                        *   JOIN           FROM, which starts with its JOIN
                        *   UNION, INTERSECT, EXCEPT      SET_OPERATOR QUERY...
                        *   CALL           TABLE_CALL         WITH    WITH
                        *   PIVOT, UNPIVOT, MATCH_RECOGNIZE   that node;  others have none */

    /* FROM clauses. A JOIN comes before its right item; ON, USING, PIVOT, UNPIVOT, MATCH and a
     * CLAUSE (FOR SYSTEM_TIME) come after the item that they apply to. */
    NODE_FROM,       /* all of those, and items; a FROM in a FROM stood in parentheses */
    NODE_JOIN,       /* FLAG_LEFT, FLAG_RIGHT (both for FULL); `detail` is ',' or KEYWORD_JOIN */
    NODE_TABLE,      /* PATH [NAME] [OFFSET]: a table, a CTE or a path into an array */
    NODE_DERIVED,    /* QUERY [NAME] */
    NODE_UNNEST,     /* EXPRESSION... [NAME] [OFFSET] */
    NODE_TABLE_CALL, /* CALL [NAME] */
    NODE_OFFSET,     /* [NAME] */
    NODE_ON,         /* EXPRESSION */
    NODE_USING,      /* NAME... */
    NODE_PIVOT,      /* LIST (aggregates), EXPRESSION (after FOR), LIST (after IN) [NAME] */
    NODE_UNPIVOT,    /* COLUMNS (values), COLUMNS (the name column), LIST of COLUMNS, [NAME] */
    NODE_MATCH,      /* (CLAUSE | LIST after MEASURES)... [NAME] */

    /* Expressions. A date part, as in DATE_TRUNC(day, MONTH), and CURRENT_DATE without
     * parentheses are COLUMN nodes: only the function can tell. */
    NODE_EXPRESSION, /* its operands that are not constants, each followed by its FIELD, SUBSCRIPT
                      * and chained CALL nodes; FLAG_CONDITION after CASE and WHEN */
    NODE_COLUMN,     /* tokens: name {"." name} */
    NODE_FIELD,      /* tokens: name */
    NODE_SUBSCRIPT,  /* EXPRESSION */
    NODE_CALL,       /* PATH (EXPRESSION | OBJECT | LAMBDA | CLAUSE)... [WINDOW]; CAST, EXTRACT,
                      * IF and IN UNNEST too */
    NODE_WINDOW,     /* [NAME (a definition)] [COLUMN (the window it builds on)] CLAUSE... */
    NODE_SUBQUERY,   /* QUERY; FLAG_ARRAY, FLAG_EXISTS */
    NODE_CASE,       /* EXPRESSION... */
    NODE_STRUCT,     /* [COLUMNS (the fields of its type)] ITEM...; a tuple too */
    NODE_ARRAY,      /* EXPRESSION... */
    NODE_LET,        /* ITEM... EXPRESSION: WITH(a AS 1, a + 1); each ITEM is NAME, EXPRESSION */
    NODE_LAMBDA,     /* NAME... EXPRESSION */

    NODE_PATH,   /* tokens for path.h */
    NODE_NAME,   /* its first token is the name */
    NODE_UNKNOWN /* the QUERY, FROM, OBJECT and PATH nodes picked out of it; it may be anywhere */
} node_kind;

enum {
    FLAG_LEFT = 1 << 0,  /* of a join or set operation: what is only on the left is kept */
    FLAG_RIGHT = 1 << 1, /* likewise */
    FLAG_BY_NAME = 1 << 2,
    FLAG_RECURSIVE = 1 << 3,
    FLAG_DISTINCT = 1 << 4,
    FLAG_AS_STRUCT = 1 << 5,
    FLAG_AS_VALUE = 1 << 6,
    FLAG_CONDITION = 1 << 7,
    FLAG_ARRAY = 1 << 8,
    FLAG_EXISTS = 1 << 9
};

typedef struct node node;
struct node {
    node *next;
    node *children;
    node *last_child;
    token_range tokens;
    uint16_t kind;
    uint16_t flags;
    uint16_t detail;
};

/* No tree is much deeper than a few times this, so a walk of one may recurse. */
enum { NESTING_LIMIT = 1000 };

/* Zeroed, it is ready. Its nodes are scratch, and each parse reuses those of the one before. */
typedef struct parser {
    cursor at;
    const node *unknown; /* the first NODE_UNKNOWN, or NULL */
    bool too_deep;       /* past NESTING_LIMIT: the tree stops at `at.tokens[deepest_token]` */
    uint32_t deepest_token;
    uint32_t depth;
    struct node_chunk *chunks;
    struct node_chunk *chunk;
    uint32_t chunk_used;
} parser;

/* A statement. Of a block or a procedure it parses only the head: the rest are statements. */
const node *parse_statement(parser *state, cursor tokens);

/* A query, or NULL if the tokens are not wholly understood as one. */
const node *parse_whole_query(parser *state, cursor tokens);

/* The first child of a kind, or NULL. */
static inline const node *node_child(const node *parent, node_kind kind) {
    const node *child = parent->children;
    while (child && child->kind != kind) {
        child = child->next;
    }
    return child;
}

/* The operand that is all of an expression, or NULL. */
static inline const node *node_sole_operand(const node *expression) {
    const node *operand = expression->children;
    bool whole = operand && operand->tokens.first == expression->tokens.first &&
                 operand->tokens.end == expression->tokens.end;
    return whole ? operand : NULL;
}

/* The name of a select item: its alias, or the last name of a path. Empty if it has none. */
s2x_text node_item_name(const cursor *at, const node *item);

#endif
