/* Going on after syntax that the parser does not know, without missing a table inside it. */
#include "syntax/grammar.h"
#include "syntax/path.h"

s2x_node *parse_missing(parser *state, s2x_node *parent) {
    s2x_node *unknown = node_open(state, parent, S2X_NODE_UNKNOWN);
    if (!state->unknown) {
        state->unknown = unknown;
    }
    return unknown;
}

bool expect(parser *state, s2x_node *parent, uint32_t code) {
    if (take(&state->at, code)) {
        return true;
    }
    parse_missing(state, parent);
    return false;
}

static bool is_closer(uint32_t code) {
    return code == ')' || code == ']' || code == '}';
}

/* In `{{ header }} CREATE TABLE d.t ...`, others must still wait for d.t. After THEN, the verb is
 * more likely one of MERGE's. */
static bool pick_out_target(parser *state, s2x_node *unknown, uint32_t previous) {
    cursor after = state->at;
    if (previous == KEYWORD_THEN || !at_new_statement(&after)) {
        return false;
    }
    statement_head head = take_head(&after);
    if (range_empty(head.target) || (head.flags & S2X_STATEMENT_TEMPORARY)) {
        return false;
    }
    add_object(state, unknown, head.target, head.role, head.object_kind);
    state->at = after;
    return true;
}

/* Any path may be a table here, so each is kept for the scanner to be careful about. */
static void pick_out(parser *state, s2x_node *unknown, uint32_t previous) {
    cursor *at = &state->at;
    uint32_t code = peek(at);
    if (pick_out_target(state, unknown, previous)) {
        return;
    }
    if (code == KEYWORD_SELECT || (code == KEYWORD_WITH && peek_at(at, 2) == KEYWORD_AS)) {
        parse_query(state, unknown);
    } else if ((code == KEYWORD_FROM && previous != KEYWORD_DISTINCT) || code == KEYWORD_JOIN) {
        advance(at, 1);
        parse_from(state, unknown);
    } else if (at_name(at)) {
        node_add(state, unknown, S2X_NODE_PATH, take_path(at));
    } else {
        advance(at, 1);
    }
}

void parse_unknown(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    s2x_node *unknown = parse_missing(state, parent);
    if (!parser_descend(state)) {
        return;
    }
    uint32_t previous = CODE_NONE;
    for (uint32_t open = 0; !at_end(at) && (open || !is_closer(peek(at)));) {
        uint32_t code = peek(at);
        open += (code == '(' || code == '[' || code == '{') - is_closer(code);
        pick_out(state, unknown, previous);
        previous = code;
    }
    parser_ascend(state);
    node_close(state, unknown);
}

void expect_close(parser *state, s2x_node *parent, uint32_t code) {
    if (!take(&state->at, code)) {
        parse_unknown(state, parent);
        advance(&state->at, 1);
    }
}
