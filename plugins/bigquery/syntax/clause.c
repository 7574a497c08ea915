/* The clauses that queries, windows, aggregates and pipe operators have in common. */
#include "syntax/grammar.h"

/* [ASC | DESC] [NULLS (FIRST | LAST)] */
void skip_direction(cursor *at) {
    if (!take(at, KEYWORD_ASC)) {
        take(at, KEYWORD_DESC);
    }
    if (peek(at) == KEYWORD_NULLS) {
        advance(at, 2);
    }
}

static void parse_sort_keys(parser *state, s2x_node *clause) {
    do {
        parse_expression(state, clause);
        skip_direction(&state->at);
    } while (take(&state->at, ',') && peek(&state->at) != SYMBOL_PIPE && !at_end(&state->at));
}

/* ALL  |  key {"," key}, where a key is "(" ")", GROUPING SETS "(" keys ")" or an item */
static void parse_grouping_keys(parser *state, s2x_node *clause) {
    cursor *at = &state->at;
    if (take(at, KEYWORD_ALL)) {
        return;
    }
    uint32_t open_sets = 0;
    do {
        while (take_pair(at, KEYWORD_GROUPING, KEYWORD_SETS) && expect(state, clause, '(')) {
            open_sets++;
        }
        if (!take_pair(at, '(', ')')) {
            parse_item(state, clause);
            skip_direction(at);
        }
        while (open_sets && take(at, ')')) {
            open_sets--;
        }
    } while (take(at, ',') && peek(at) != SYMBOL_PIPE && !at_end(at));
}

/* name AS window {"," ...} */
static void parse_named_windows(parser *state, s2x_node *clause) {
    do {
        s2x_node *window = node_open(state, clause, S2X_NODE_WINDOW);
        parse_name(state, window);
        expect(state, window, KEYWORD_AS);
        parse_window(state, window);
    } while (take(&state->at, ','));
}

void parse_next_clause(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    uint32_t keyword = peek(at);
    s2x_node *clause = node_open(state, parent, S2X_NODE_CLAUSE);
    clause->keyword = (uint16_t)keyword;
    advance(at, 1);
    skip_hint(state);
    switch (keyword) {
    case KEYWORD_GROUP:
        take_pair(at, KEYWORD_AND, KEYWORD_ORDER);
        expect(state, clause, KEYWORD_BY);
        parse_grouping_keys(state, clause);
        break;
    case KEYWORD_ORDER:
    case KEYWORD_PARTITION:
        expect(state, clause, KEYWORD_BY);
        parse_sort_keys(state, clause);
        break;
    case KEYWORD_WINDOW:
        parse_named_windows(state, clause);
        break;
    case KEYWORD_LIMIT:
        parse_expression(state, clause);
        if (take(at, KEYWORD_OFFSET)) {
            parse_expression(state, clause);
        }
        break;
    case KEYWORD_ASSERT:
        parse_expressions(state, clause);
        break;
    default:
        parse_expression(state, clause);
        break;
    }
    node_close(state, clause);
}
