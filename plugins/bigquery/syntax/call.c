/* Calls of functions, table functions and procedures, with all that an argument list may hold. */
#include "syntax/grammar.h"
#include "syntax/path.h"

/* Window frames hold only constants, so there is nothing to find in one. */
static void skip_to_close(cursor *at) {
    while (!at_end(at) && peek(at) != ')') {
        skip_balanced(at);
    }
}

static void parse_window_reference(parser *state, s2x_node *window) {
    s2x_node *name = node_open(state, window, S2X_NODE_COLUMN);
    advance(&state->at, 1);
    node_close(state, name);
}

/* name  |  "(" [name] [PARTITION BY ...] [ORDER BY ...] [frame] ")" */
void parse_window(parser *state, s2x_node *window) {
    cursor *at = &state->at;
    if (at_name(at)) {
        parse_window_reference(state, window);
    } else if (expect(state, window, '(')) {
        if (at_name(at)) {
            parse_window_reference(state, window);
        }
        parse_clause(state, window, KEYWORD_PARTITION);
        parse_clause(state, window, KEYWORD_ORDER);
        if (peek(at) == KEYWORD_ROWS || peek(at) == KEYWORD_RANGE) {
            skip_to_close(at);
        }
        expect_close(state, window, ')');
    }
    node_close(state, window);
}

/* name "->"  |  "(" name {"," name} ")" "->" */
static bool at_lambda(const cursor *at) {
    if (peek(at) != '(') {
        return peek_at(at, 1) == SYMBOL_LAMBDA;
    }
    uint32_t ahead = 1;
    while (is_name_at(at, ahead) && peek_at(at, ahead + 1) == ',') {
        ahead += 2;
    }
    return peek_at(at, ahead + 1) == ')' && peek_at(at, ahead + 2) == SYMBOL_LAMBDA;
}

static void parse_lambda(parser *state, s2x_node *call) {
    s2x_node *lambda = parse_name_list(state, call, S2X_NODE_LAMBDA);
    expect(state, lambda, SYMBOL_LAMBDA);
    parse_expression(state, lambda);
    node_close(state, lambda);
}

/* A query may be an argument without parentheses of its own: ML.PREDICT(MODEL m, SELECT 1). */
static void parse_query_argument(parser *state, s2x_node *call) {
    s2x_node *expression = node_open(state, call, S2X_NODE_EXPRESSION);
    s2x_node *subquery = node_open(state, expression, S2X_NODE_SUBQUERY);
    parse_query(state, subquery);
    node_close(state, subquery);
    node_close(state, expression);
}

/* path  |  path "(" arguments ")", as in d.outer(TABLE d.inner(1)) */
static void parse_object_argument(parser *state, s2x_node *call, uint32_t kind) {
    s2x_token_range path = take_path(&state->at);
    if (peek(&state->at) != '(' || range_empty(path)) {
        add_object(state, call, path, S2X_ROLE_READ, kind);
    } else if (parser_descend(state)) {
        s2x_node *inner = node_add(state, call, S2X_NODE_TABLE_CALL, path);
        parse_call(state, inner, path);
        node_close(state, inner);
        parser_ascend(state);
    }
}

/* argument: [name "=>"] (TABLE path | MODEL path | CONNECTION path | lambda | "*" | expression) */
static void parse_argument(parser *state, s2x_node *call) {
    cursor *at = &state->at;
    if (peek_at(at, 1) == SYMBOL_NAMED) {
        advance(at, 2);
    }
    uint32_t code = peek(at);
    if ((code == KEYWORD_TABLE || code == KEYWORD_MODEL) && is_name_at(at, 1)) {
        advance(at, 1);
        parse_object_argument(state, call,
                              code == KEYWORD_TABLE ? S2X_OBJECT_TABLE : S2X_OBJECT_MODEL);
    } else if (code == KEYWORD_CONNECTION && is_name_at(at, 1)) {
        while (!at_end(at) && peek(at) != ',' && peek(at) != ')') {
            advance(at, 1);
        }
    } else if (at_lambda(at)) {
        parse_lambda(state, call);
    } else if (at_query_keyword(at)) {
        parse_query_argument(state, call);
    } else if (!take(at, '*')) {
        parse_expression(state, call);
    }
}

/* AS type [FORMAT expression] */
static void parse_cast_type(parser *state, s2x_node *call) {
    cursor *at = &state->at;
    uint32_t first = at->index;
    do {
        advance(at, 1);
    } while (take(at, '.'));
    skip_type_parameters(at);
    if (peek(at) == '(') {
        skip_balanced(at);
    }
    add_type(state, call, (s2x_token_range){first, at->index});
    if (take(at, KEYWORD_FORMAT)) {
        parse_expression(state, call);
    }
}

/* What may follow an argument in a cast or an aggregate. */
static bool parse_modifier(parser *state, s2x_node *call) {
    cursor *at = &state->at;
    uint32_t code = peek(at);
    switch (code) {
    case KEYWORD_AS:
        advance(at, 1);
        parse_cast_type(state, call);
        return true;
    case KEYWORD_AT: /* AT TIME ZONE */
        advance(at, 3);
        parse_expression(state, call);
        return true;
    case KEYWORD_IGNORE:
    case KEYWORD_RESPECT:
        advance(at, 2);
        return true;
    case KEYWORD_HAVING: /* HAVING MAX x */
        if (peek_kind_at(at, 1) == S2X_TOKEN_WORD &&
            (s2x_text_is(cursor_token_text(at, at->index + 1), "MAX") ||
             s2x_text_is(cursor_token_text(at, at->index + 1), "MIN"))) {
            s2x_node *clause = node_open(state, call, S2X_NODE_CLAUSE);
            clause->keyword = KEYWORD_HAVING;
            advance(at, 2);
            parse_expression(state, clause);
            node_close(state, clause);
            return true;
        }
        return parse_clause(state, call, code);
    case KEYWORD_WHERE:
    case KEYWORD_GROUP:
    case KEYWORD_ORDER:
    case KEYWORD_LIMIT:
        return parse_clause(state, call, code);
    default:
        return false;
    }
}

/* The FROM in EXTRACT(WEEK(MONDAY) FROM day) starts no clause, and the part is no column. */
static void skip_extracted_part(cursor *at) {
    while (!at_end(at) && peek(at) != ')' && !take(at, KEYWORD_FROM)) {
        skip_balanced(at);
    }
}

/* call: name "(" [DISTINCT] [argument {modifier} {"," ...}] ")" [OVER window] */
s2x_node *parse_call(parser *state, s2x_node *parent, s2x_token_range name) {
    cursor *at = &state->at;
    s2x_node *call = node_add(state, parent, S2X_NODE_CALL, name);
    node_add(state, call, S2X_NODE_PATH, name);
    advance(at, 1);
    if (at->tokens[name.first].code == KEYWORD_EXTRACT) {
        skip_extracted_part(at);
    }
    take(at, KEYWORD_DISTINCT);
    while (parse_modifier(state, call)) { /* (x).ARRAY_AGG(ORDER BY y) has no argument before it */
    }
    for (bool more = peek(at) != ')'; more; more = take(at, ',') && peek(at) != ')') {
        parse_argument(state, call);
        while (parse_modifier(state, call)) {
        }
    }
    expect_close(state, call, ')');
    if (take(at, KEYWORD_OVER)) {
        parse_window(state, node_open(state, call, S2X_NODE_WINDOW));
    }
    return node_close(state, call);
}

void parse_chained_call(parser *state, s2x_node *expression, s2x_token_range name) {
    parse_call(state, expression, name)->flags = S2X_NODE_CHAINED;
}
