/* What the parser's files share. Each function parses one rule at the cursor and adds its node to
 * `parent`; tree.h says what those nodes hold. */
#ifndef BIGQUERY_SYNTAX_GRAMMAR_H
#define BIGQUERY_SYNTAX_GRAMMAR_H

#include "syntax/head.h"
#include "syntax/parser.h"

/* parser.c */
s2x_node *parser_begin(parser *state, cursor tokens, bool shallow);
void parser_next_chunk(parser *state);

/* Starts a node at the cursor. */
static inline s2x_node *node_open(parser *state, s2x_node *parent, uint8_t kind) {
    if (state->next_node == state->chunk_end) {
        parser_next_chunk(state);
    }
    s2x_node *child = state->next_node++;
    *child = (s2x_node){.tokens = {state->at.index, state->at.index}, .kind = kind};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->children) = child;
        parent->last_child = child;
    }
    return child;
}

/* Ends a node at the cursor. */
static inline s2x_node *node_close(const parser *state, s2x_node *opened) {
    opened->tokens.end = state->at.index;
    return opened;
}

static inline s2x_node *node_add(parser *state, s2x_node *parent, uint8_t kind,
                                 s2x_token_range tokens) {
    s2x_node *child = node_open(state, parent, kind);
    child->tokens = tokens;
    return child;
}

/* Puts a new node of `kind` between `parent` and its last child. */
s2x_node *node_wrap_child(parser *state, s2x_node *parent, uint8_t kind);

/* Limits the parser to `tokens`. Returns its cursor, for the caller to put back. */
static inline cursor parser_narrow(parser *state, s2x_token_range tokens) {
    cursor outer = state->at;
    state->at = cursor_within(&outer, tokens);
    return outer;
}

/* Every rule that can reach itself goes through these two. Past the limit, parsing ends. */
bool parser_descend(parser *state);

static inline void parser_ascend(parser *state) {
    state->depth--;
}

/* recovery.c */

/* Notes that the grammar wanted something else here, and takes nothing. */
s2x_node *parse_missing(parser *state, s2x_node *parent);
/* Takes `code`, or notes that it is missing. */
bool expect(parser *state, s2x_node *parent, uint32_t code);
/* Takes the closing bracket `code`, and anything unknown before it. */
void expect_close(parser *state, s2x_node *parent, uint32_t code);
/* Takes all up to a closing bracket that it did not open, as unknown. */
void parse_unknown(parser *state, s2x_node *parent);

/* names.c */
bool parse_name(parser *state, s2x_node *parent);
bool parse_alias(parser *state, s2x_node *parent);
s2x_node *parse_name_list(parser *state, s2x_node *parent, uint8_t kind);
s2x_node *parse_object(parser *state, s2x_node *parent, uint32_t role, uint32_t object_kind);
s2x_node *add_object(parser *state, s2x_node *parent, s2x_token_range path, uint32_t role,
                     uint32_t object_kind);
void skip_hint(parser *state);

/* expression.c */
s2x_token_range take_dotted_names(cursor *at);
s2x_node *parse_expression(parser *state, s2x_node *parent);
void parse_expressions(parser *state, s2x_node *parent);
s2x_node *parse_item(parser *state, s2x_node *parent);
void parse_assignments(parser *state, s2x_node *parent);

/* call.c */
s2x_node *parse_call(parser *state, s2x_node *parent, s2x_token_range name);
void parse_chained_call(parser *state, s2x_node *expression, s2x_token_range name);
void parse_window(parser *state, s2x_node *window);

/* query.c */
s2x_node *parse_query(parser *state, s2x_node *parent);
bool at_query_tail(const cursor *at);
void parse_query_tail(parser *state, s2x_node *query);
void parse_parenthesized_query(parser *state, s2x_node *parent);
void parse_with(parser *state, s2x_node *parent);
bool parse_set_operator(parser *state, s2x_node *parent);
uint16_t take_select_modifiers(parser *state);
s2x_node *parse_select_list(parser *state, s2x_node *parent);

/* clause.c */
void parse_next_clause(parser *state, s2x_node *parent);
void skip_direction(cursor *at);

/* Parses the clause that starts with `keyword`, if that is next. */
static inline bool parse_clause(parser *state, s2x_node *parent, uint32_t keyword) {
    bool found = peek(&state->at) == keyword;
    if (found) {
        parse_next_clause(state, parent);
    }
    return found;
}

/* from.c */
s2x_node *parse_from(parser *state, s2x_node *parent);
bool at_join(const cursor *at);
void parse_joins(parser *state, s2x_node *from);
void parse_from_item(parser *state, s2x_node *from);

/* reshape.c */
bool parse_reshape(parser *state, s2x_node *parent);

/* pipe.c */
void parse_pipe(parser *state, s2x_node *query);

/* graph.c */
void parse_graph_query(parser *state, s2x_node *query);
void parse_create_graph(parser *state, s2x_node *statement);

/* types.c. Here and below, a function called add_ parses the tokens that it is given, and leaves
 * the cursor where it is. */
void add_type(parser *state, s2x_node *parent, s2x_token_range tokens);
void add_definition(parser *state, s2x_node *parent, s2x_token_range tokens);
void parse_definitions(parser *state, s2x_node *parent, uint8_t kind);
void parse_column_property(parser *state, s2x_node *parent, bool nested);

/* properties.c */

/* An EXPRESSION, which has no children if it is not understood. */
void add_value(parser *state, s2x_node *parent, s2x_token_range tokens);
void add_properties(parser *state, s2x_node *parent, s2x_token_range tokens);
void parse_property(parser *state, s2x_node *parent);
bool parse_options(parser *state, s2x_node *parent);
bool parse_constraint(parser *state, s2x_node *parent);
bool parse_copied_table(parser *state, s2x_node *statement);

/* dml.c, ddl.c and alter.c: each starts after the statement's target. */
void parse_insert(parser *state, s2x_node *statement);
void parse_update(parser *state, s2x_node *statement, s2x_node *target);
void parse_delete(parser *state, s2x_node *statement, s2x_node *target);
void parse_merge(parser *state, s2x_node *statement, s2x_node *target);
void parse_create_table(parser *state, s2x_node *statement);
void parse_create_routine(parser *state, s2x_node *statement);
void parse_create_model(parser *state, s2x_node *statement);
void parse_export(parser *state, s2x_node *statement);
void parse_load(parser *state, s2x_node *statement);
void parse_alter(parser *state, s2x_node *statement);
void parse_ddl_rest(parser *state, s2x_node *statement);

/* statement.c */
bool at_new_statement(const cursor *at);
s2x_token_range take_until_new_statement(cursor *at);

#endif
