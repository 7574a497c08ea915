/* What the parser's files share. Each function parses one rule at the cursor and adds its node to
 * `parent`; tree.h says what those nodes hold. */
#ifndef BIGQUERY_SYNTAX_GRAMMAR_H
#define BIGQUERY_SYNTAX_GRAMMAR_H

#include "syntax/tree.h"

enum { CHUNK_NODES = 256 };

typedef struct node_chunk {
    struct node_chunk *next;
    node nodes[CHUNK_NODES];
} node_chunk;

/* tree.c */
node *parser_begin(parser *state, cursor tokens, node_kind root_kind);
void parser_next_chunk(parser *state);

/* Starts a node at the cursor. */
static inline node *node_open(parser *state, node *parent, node_kind kind) {
    if (state->chunk_used == CHUNK_NODES) {
        parser_next_chunk(state);
    }
    node *child = &state->chunk->nodes[state->chunk_used++];
    *child = (node){.tokens = {state->at.index, state->at.index}, .kind = (uint16_t)kind};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->children) = child;
        parent->last_child = child;
    }
    return child;
}

/* Ends a node at the cursor. */
static inline node *node_close(const parser *state, node *opened) {
    opened->tokens.end = state->at.index;
    return opened;
}

static inline node *node_add(parser *state, node *parent, node_kind kind, token_range tokens) {
    node *child = node_open(state, parent, kind);
    child->tokens = tokens;
    return child;
}

/* Every rule that can reach itself goes through these two. Past the limit, parsing ends. */
bool parser_descend(parser *state);

static inline void parser_ascend(parser *state) {
    state->depth--;
}

/* recovery.c */

/* Notes that the grammar wanted something else here, and takes nothing. */
node *parse_missing(parser *state, node *parent);
/* Takes `code`, or notes that it is missing. */
bool expect(parser *state, node *parent, uint32_t code);
/* Takes the closing bracket `code`, and anything unknown before it. */
void expect_close(parser *state, node *parent, uint32_t code);
/* Takes all up to a closing bracket that it did not open, as unknown. */
void parse_unknown(parser *state, node *parent);

/* names.c */
bool parse_name(parser *state, node *parent);
bool parse_alias(parser *state, node *parent);
bool parse_path(parser *state, node *parent);
node *parse_name_list(parser *state, node *parent, node_kind kind);
node *parse_object(parser *state, node *parent, uint32_t role, uint32_t object_kind);
node *add_object(parser *state, node *parent, token_range path, uint32_t role,
                 uint32_t object_kind);
void skip_hint(parser *state);

/* expression.c */
node *parse_expression(parser *state, node *parent);
void parse_expressions(parser *state, node *parent);
node *parse_item(parser *state, node *parent);
void parse_assignments(parser *state, node *parent);

/* call.c */
node *parse_call(parser *state, node *parent, token_range name);
void parse_window(parser *state, node *window);

/* query.c */
node *parse_query(parser *state, node *parent);
bool at_query_tail(const cursor *at);
void parse_query_tail(parser *state, node *query);
void parse_parenthesized_query(parser *state, node *parent);
void parse_with(parser *state, node *parent);
bool parse_set_operator(parser *state, node *parent);
uint16_t take_select_modifiers(parser *state);
node *parse_select_list(parser *state, node *parent);

/* clause.c */
bool parse_clause(parser *state, node *parent, uint32_t keyword);
void skip_direction(cursor *at);

/* from.c */
node *parse_from(parser *state, node *parent);
bool at_join(const cursor *at);
void parse_joins(parser *state, node *from);
void parse_from_item(parser *state, node *from);

/* reshape.c */
bool parse_reshape(parser *state, node *parent);

/* pipe.c */
void parse_pipe(parser *state, node *query);

/* dml.c and ddl.c: each starts after the statement's target. */
void parse_insert(parser *state, node *statement);
void parse_update(parser *state, node *statement, node *target);
void parse_delete(parser *state, node *statement, node *target);
void parse_merge(parser *state, node *statement, node *target);
void parse_create_table(parser *state, node *statement);
void parse_create_routine(parser *state, node *statement);
void parse_create_model(parser *state, node *statement);
void parse_export(parser *state, node *statement);
void parse_ddl_rest(parser *state, node *statement);

/* statement.c */
bool at_new_statement(const cursor *at);

#endif
