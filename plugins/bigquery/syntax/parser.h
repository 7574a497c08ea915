/* Parses one statement into the tree of the SDK's tree.h. The classifier, the scanner, the
 * strategies, the catalogue and lineage all read statements through it. */
#ifndef BIGQUERY_SYNTAX_PARSER_H
#define BIGQUERY_SYNTAX_PARSER_H

#include "syntax/cursor.h"

/* No tree is much deeper than a few times this, so a walk of one may recurse. */
enum { NESTING_LIMIT = 1000 };

/* Zeroed, it is ready. Its nodes are scratch. */
typedef struct parser {
    cursor at;
    const s2x_node *unknown; /* the first UNKNOWN node, or NULL */
    const char *label;       /* the statement's kind in words, as in model.h */
    bool too_deep;           /* past NESTING_LIMIT: the tree stops at `at.tokens[deepest_token]` */
    bool shallow;            /* see `parse_outline` */
    uint32_t deepest_token;
    uint32_t depth;
    struct node_chunk *chunks;
    struct node_chunk *chunk;
    s2x_node *next_node;
    s2x_node *chunk_end;
} parser;

/* A statement. Of a block or a procedure it parses only the head: the rest are statements. It
 * reuses the nodes of the parser's earlier trees. */
s2x_node *parse_statement(parser *state, cursor tokens);

/* The same, from the statement's query on, which starts at the offset `query_start`. */
s2x_node *parse_statement_from_query(parser *state, cursor tokens, uint32_t query_start);

/* The top of a statement's tree, at little cost. A QUERY or an EXPRESSION has its tokens and no
 * children, and a statement that can hold no query of its own ends with its TARGET. The
 * root's tokens end where the parser stopped. Earlier outlines stay as they are. */
const s2x_node *parse_outline(parser *state, cursor tokens);

/* A query, or NULL if the tokens are not wholly understood as one. */
const s2x_node *parse_whole_query(parser *state, cursor tokens);

/* The statement of `tokens`, which may cover more of its file. */
static inline cursor cursor_at_statement(const cursor *tokens, const s2x_statement *statement) {
    s2x_tokens all = {(s2x_token *)tokens->tokens, tokens->end};
    return cursor_within(tokens, (s2x_token_range){s2x_find_token(all, statement->span.start),
                                                   s2x_find_token(all, statement->span.end)});
}

/* The first PROPERTY child with `keyword`, or NULL. */
const s2x_node *node_property(const s2x_node *parent, uint32_t keyword);

/* The OBJECT after LIKE, CLONE, COPY or REPLICA OF in a CREATE, or NULL. */
const s2x_node *node_copied_table(const s2x_node *statement);

/* The name of a select item: its alias, or the last name of a path. Empty if it has none. */
s2x_text node_item_name(const cursor *at, const s2x_node *item);

#endif
