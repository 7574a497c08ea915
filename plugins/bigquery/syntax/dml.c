/* INSERT, UPDATE, DELETE and MERGE, from the end of the target on. */
#include "syntax/grammar.h"

/* "(" expressions ")" */
static void parse_row(parser *state, node *parent) {
    node *row = node_open(state, parent, NODE_ROW);
    if (expect(state, row, '(')) {
        parse_expressions(state, row);
        expect_close(state, row, ')');
    }
    node_close(state, row);
}

/* The parentheses in `INSERT t (SELECT 1)` hold no columns. */
static void parse_inserted_columns(parser *state, node *parent) {
    if (peek(&state->at) == '(' && !at_query(&state->at)) {
        parse_name_list(state, parent, NODE_COLUMNS);
    }
}

/* [columns] (VALUES row {"," row} | query) */
void parse_insert(parser *state, node *statement) {
    parse_inserted_columns(state, statement);
    if (!take(&state->at, KEYWORD_VALUES)) {
        parse_query(state, statement);
        return;
    }
    do {
        parse_row(state, statement);
    } while (take(&state->at, ','));
}

/* [alias] SET assignments [FROM ...] [WHERE ...] */
void parse_update(parser *state, node *statement, node *target) {
    parse_alias(state, target);
    if (!expect(state, statement, KEYWORD_SET)) {
        return;
    }
    parse_assignments(state, statement);
    if (take(&state->at, KEYWORD_FROM)) {
        parse_from(state, statement);
    }
    parse_clause(state, statement, KEYWORD_WHERE);
}

/* [alias] [WHERE ...] */
void parse_delete(parser *state, node *statement, node *target) {
    parse_alias(state, target);
    parse_clause(state, statement, KEYWORD_WHERE);
}

/* UPDATE SET assignments  |  DELETE  |  INSERT [columns] (VALUES row | ROW) */
static void parse_merge_action(parser *state, node *when) {
    cursor *at = &state->at;
    when->detail = (uint16_t)peek(at);
    if (take_pair(at, KEYWORD_UPDATE, KEYWORD_SET)) {
        parse_assignments(state, when);
    } else if (take(at, KEYWORD_INSERT)) {
        parse_inserted_columns(state, when);
        if (take(at, KEYWORD_ROW)) {
            node_open(state, when, NODE_ROW);
        } else if (expect(state, when, KEYWORD_VALUES)) {
            parse_row(state, when);
        }
    } else {
        expect(state, when, KEYWORD_DELETE);
    }
}

/* WHEN [NOT] MATCHED [BY (TARGET | SOURCE)] [AND expression] THEN action */
static void parse_when(parser *state, node *statement) {
    cursor *at = &state->at;
    node *when = node_open(state, statement, NODE_WHEN);
    advance(at, 1);
    when->flags = take(at, KEYWORD_NOT) ? FLAG_RIGHT : 0;
    expect(state, when, KEYWORD_MATCHED);
    if (take(at, KEYWORD_BY) && !at_end(at)) {
        when->flags =
            s2x_text_is(cursor_token_text(at, at->index), "SOURCE") ? FLAG_LEFT : FLAG_RIGHT;
        advance(at, 1);
    }
    if (take(at, KEYWORD_AND)) {
        parse_expression(state, when)->flags |= FLAG_CONDITION;
    }
    if (expect(state, when, KEYWORD_THEN)) {
        parse_merge_action(state, when);
    }
    node_close(state, when);
}

/* [alias] USING item ON expression when {when} */
void parse_merge(parser *state, node *statement, node *target) {
    parse_alias(state, target);
    if (!expect(state, statement, KEYWORD_USING)) {
        return;
    }
    node *source = node_open(state, statement, NODE_FROM);
    parse_from_item(state, source);
    node_close(state, source);
    if (expect(state, statement, KEYWORD_ON)) {
        node *condition = node_open(state, statement, NODE_ON);
        parse_expression(state, condition);
        node_close(state, condition);
    }
    while (peek(&state->at) == KEYWORD_WHEN) {
        parse_when(state, statement);
    }
}
