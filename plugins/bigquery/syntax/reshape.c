/* The operators that reshape a FROM item: PIVOT, UNPIVOT and MATCH_RECOGNIZE. */
#include "syntax/grammar.h"

static void parse_items(parser *state, s2x_node *parent) {
    s2x_node *list = node_open(state, parent, S2X_NODE_LIST);
    do {
        parse_item(state, list);
    } while (take(&state->at, ','));
    node_close(state, list);
}

/* items FOR expression IN "(" items ")" */
static void parse_pivot(parser *state, s2x_node *pivot) {
    cursor *at = &state->at;
    parse_items(state, pivot);
    if (!expect(state, pivot, KEYWORD_FOR)) {
        return;
    }
    /* The expression must stop at the IN, which it would take for an operator. */
    cursor ahead = *at;
    while (!at_end(&ahead) && peek(&ahead) != KEYWORD_IN && peek(&ahead) != ')') {
        skip_balanced(&ahead);
    }
    at->end = ahead.index;
    parse_expression(state, pivot);
    at->end = ahead.end;
    if (expect(state, pivot, KEYWORD_IN) && expect(state, pivot, '(')) {
        parse_items(state, pivot);
        expect_close(state, pivot, ')');
    }
}

/* names FOR name IN "(" names [[AS] constant] {"," ...} ")" */
static void parse_unpivot(parser *state, s2x_node *unpivot) {
    cursor *at = &state->at;
    parse_name_list(state, unpivot, S2X_NODE_COLUMNS);
    expect(state, unpivot, KEYWORD_FOR);
    parse_name_list(state, unpivot, S2X_NODE_COLUMNS);
    if (!expect(state, unpivot, KEYWORD_IN) || !expect(state, unpivot, '(')) {
        return;
    }
    s2x_node *sets = node_open(state, unpivot, S2X_NODE_LIST);
    do {
        s2x_node *set = parse_name_list(state, sets, S2X_NODE_COLUMNS);
        while (take(at, '.')) { /* a field of a column */
            advance(at, 1);
            node_close(state, set);
        }
        take(at, KEYWORD_AS);
        advance(at, peek_kind(at) == S2X_TOKEN_STRING || peek_kind(at) == S2X_TOKEN_NUMBER);
    } while (take(at, ','));
    node_close(state, sets);
    expect_close(state, unpivot, ')');
}

/* [PARTITION BY] [ORDER BY] MEASURES items ... PATTERN (...) DEFINE name AS expression, ... */
static void parse_match(parser *state, s2x_node *match) {
    cursor *at = &state->at;
    parse_clause(state, match, KEYWORD_PARTITION);
    parse_clause(state, match, KEYWORD_ORDER);
    if (take(at, KEYWORD_MEASURES)) {
        parse_items(state, match);
    }
    while (!at_end(at) && peek(at) != KEYWORD_DEFINE && peek(at) != ')') {
        skip_balanced(at);
    }
    s2x_node *definitions = node_open(state, match, S2X_NODE_CLAUSE);
    definitions->keyword = KEYWORD_DEFINE;
    for (bool more = take(at, KEYWORD_DEFINE); more; more = take(at, ',')) {
        advance(at, 2);
        parse_expression(state, definitions);
    }
    node_close(state, definitions);
    if (take(at, KEYWORD_OPTIONS)) {
        skip_balanced(at);
    }
}

/* Parses one of the three, with its alias, if one is next. */
bool parse_reshape(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    uint32_t code = peek(at);
    if (code != KEYWORD_PIVOT && code != KEYWORD_UNPIVOT && code != KEYWORD_MATCH_RECOGNIZE) {
        return false;
    }
    s2x_node *reshape = node_open(state, parent, S2X_NODE_MATCH);
    advance(at, peek_at(at, 2) == KEYWORD_NULLS ? 3 : 1);
    if (expect(state, reshape, '(')) {
        if (code == KEYWORD_PIVOT) {
            reshape->kind = S2X_NODE_PIVOT;
            parse_pivot(state, reshape);
        } else if (code == KEYWORD_UNPIVOT) {
            reshape->kind = S2X_NODE_UNPIVOT;
            parse_unpivot(state, reshape);
        } else {
            parse_match(state, reshape);
        }
        expect_close(state, reshape, ')');
        if (peek_at(at, 1) != '(') { /* or it is the next of a chain: PIVOT(...) UNPIVOT(...) */
            parse_alias(state, reshape);
        }
    }
    node_close(state, reshape);
    return true;
}
