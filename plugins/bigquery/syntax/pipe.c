/* The operators of pipe syntax. */
#include "syntax/grammar.h"

/* name [AS] name {"," ...}, kept as assignments of the old column to the new one */
static void parse_renames(parser *state, s2x_node *pipe) {
    cursor *at = &state->at;
    do {
        uint32_t new_name = 1 + (peek_at(at, 1) == KEYWORD_AS);
        if (!at_name(at) || !is_name_at(at, new_name)) {
            parse_missing(state, pipe);
            return;
        }
        s2x_node *assignment = node_open(state, pipe, S2X_NODE_ASSIGNMENT);
        const uint32_t names[] = {at->index + new_name, at->index};
        for (size_t side = 0; side < S2X_COUNT(names); side++) {
            s2x_token_range name = {names[side], names[side] + 1};
            node_add(state, node_add(state, assignment, S2X_NODE_EXPRESSION, name), S2X_NODE_COLUMN,
                     name);
        }
        advance(at, new_name + 1);
        node_close(state, assignment);
    } while (take(at, ',') && at_name(at));
}

static void parse_dropped_columns(parser *state, s2x_node *pipe) {
    s2x_node *columns = node_open(state, pipe, S2X_NODE_COLUMNS);
    while (parse_name(state, columns) && take(&state->at, ',') && at_name(&state->at)) {
    }
    node_close(state, columns);
}

/* The operators that start with a keyword of their own, which has been taken. */
static void parse_keyword_operator(parser *state, s2x_node *pipe) {
    cursor *at = &state->at;
    switch (pipe->keyword) {
    case KEYWORD_SELECT:
    case KEYWORD_EXTEND:
    case KEYWORD_WINDOW:
        pipe->flags = take_select_modifiers(state);
        parse_select_list(state, pipe);
        parse_clause(state, pipe, KEYWORD_WINDOW);
        break;
    case KEYWORD_AGGREGATE:
        if (peek(at) == KEYWORD_GROUP) {
            node_open(state, pipe, S2X_NODE_LIST);
        } else {
            parse_select_list(state, pipe);
        }
        parse_clause(state, pipe, KEYWORD_GROUP);
        break;
    case KEYWORD_SET:
        parse_assignments(state, pipe);
        break;
    case KEYWORD_RENAME:
        parse_renames(state, pipe);
        break;
    case KEYWORD_DROP:
        parse_dropped_columns(state, pipe);
        break;
    case KEYWORD_AS:
        parse_name(state, pipe);
        break;
    case KEYWORD_CALL:
        parse_from_item(state, pipe);
        break;
    case KEYWORD_TABLESAMPLE:
        advance(at, 1);
        skip_balanced(at);
        break;
    case KEYWORD_DISTINCT:
        break;
    default:
        parse_missing(state, pipe)->tokens.first = pipe->tokens.first;
        break;
    }
}

/* What follows one "|>". */
void parse_pipe(parser *state, s2x_node *query) {
    cursor *at = &state->at;
    s2x_node *pipe = node_open(state, query, S2X_NODE_PIPE);
    uint32_t code = peek(at);
    pipe->keyword = code_is_keyword(code) ? (uint16_t)code : CODE_NONE;
    if (at_join(at)) {
        pipe->keyword = KEYWORD_JOIN;
        s2x_node *from = node_open(state, pipe, S2X_NODE_FROM);
        parse_joins(state, from);
        node_close(state, from);
    } else if (parse_set_operator(state, pipe)) {
        pipe->keyword = pipe->children->keyword;
        do {
            parse_parenthesized_query(state, pipe);
        } while (take(at, ',') && peek(at) == '(');
    } else if (code == KEYWORD_WHERE || code == KEYWORD_ORDER || code == KEYWORD_LIMIT ||
               code == KEYWORD_ASSERT) {
        parse_clause(state, pipe, code);
    } else if (code == KEYWORD_WITH) {
        parse_with(state, pipe);
    } else if (!parse_reshape(state, pipe)) {
        advance(at, 1);
        parse_keyword_operator(state, pipe);
    }
    node_close(state, pipe);
}
