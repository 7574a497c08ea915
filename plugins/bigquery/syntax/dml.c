/* INSERT, UPDATE, DELETE and MERGE, from the end of the target on. */
#include "syntax/grammar.h"

/* "(" expressions ")" */
static void parse_row(parser *state, s2x_node *parent) {
    s2x_node *row = node_open(state, parent, S2X_NODE_ROW);
    if (expect(state, row, '(')) {
        parse_expressions(state, row);
        expect_close(state, row, ')');
    }
    node_close(state, row);
}

/* The parentheses in `INSERT t (SELECT 1)` hold no columns. */
static void parse_inserted_columns(parser *state, s2x_node *parent) {
    if (peek(&state->at) == '(' && !at_query(&state->at)) {
        parse_name_list(state, parent, S2X_NODE_COLUMNS);
    }
}

/* [columns] (VALUES row {"," row} | query) */
void parse_insert(parser *state, s2x_node *statement) {
    parse_inserted_columns(state, statement);
    if (state->shallow && !at_query(&state->at)) {
        return;
    }
    if (!take(&state->at, KEYWORD_VALUES)) {
        parse_query(state, statement);
        return;
    }
    do {
        parse_row(state, statement);
    } while (take(&state->at, ','));
}

/* [alias] SET assignments [FROM ...] [WHERE ...] */
void parse_update(parser *state, s2x_node *statement, s2x_node *target) {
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
void parse_delete(parser *state, s2x_node *statement, s2x_node *target) {
    parse_alias(state, target);
    parse_clause(state, statement, KEYWORD_WHERE);
}

/* UPDATE SET assignments  |  DELETE  |  INSERT [columns] (VALUES row | ROW) */
static void parse_merge_action(parser *state, s2x_node *when) {
    cursor *at = &state->at;
    when->keyword = code_is_keyword(peek(at)) ? (uint16_t)peek(at) : CODE_NONE;
    if (take_pair(at, KEYWORD_UPDATE, KEYWORD_SET)) {
        parse_assignments(state, when);
    } else if (take(at, KEYWORD_INSERT)) {
        parse_inserted_columns(state, when);
        if (take(at, KEYWORD_ROW)) {
            node_open(state, when, S2X_NODE_ROW);
        } else if (expect(state, when, KEYWORD_VALUES)) {
            parse_row(state, when);
        }
    } else {
        expect(state, when, KEYWORD_DELETE);
    }
}

/* WHEN [NOT] MATCHED [BY (TARGET | SOURCE)] [AND expression] THEN action */
static void parse_when(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    s2x_node *when = node_open(state, statement, S2X_NODE_WHEN);
    advance(at, 1);
    when->flags = take(at, KEYWORD_NOT) ? S2X_NODE_SOURCE_ONLY : 0;
    expect(state, when, KEYWORD_MATCHED);
    if (take(at, KEYWORD_BY) && !at_end(at)) {
        when->flags = s2x_text_is(cursor_token_text(at, at->index), "SOURCE")
                          ? S2X_NODE_TARGET_ONLY
                          : S2X_NODE_SOURCE_ONLY;
        advance(at, 1);
    }
    if (take(at, KEYWORD_AND)) {
        parse_expression(state, when)->flags |= S2X_NODE_CONDITION;
    }
    if (expect(state, when, KEYWORD_THEN)) {
        parse_merge_action(state, when);
    }
    node_close(state, when);
}

/* The source of a MERGE in an outline, if that is a query. */
static void add_source_query(parser *state, s2x_node *source) {
    s2x_token_range query;
    if (at_query(&state->at) && take_group(&state->at, &query)) {
        node_add(state, node_add(state, source, S2X_NODE_DERIVED, query), S2X_NODE_QUERY, query);
    }
}

/* [alias] USING item ON expression when {when} */
void parse_merge(parser *state, s2x_node *statement, s2x_node *target) {
    parse_alias(state, target);
    if (!expect(state, statement, KEYWORD_USING)) {
        return;
    }
    s2x_node *source = node_open(state, statement, S2X_NODE_FROM);
    if (state->shallow) {
        add_source_query(state, source);
        return;
    }
    parse_from_item(state, source);
    node_close(state, source);
    if (expect(state, statement, KEYWORD_ON)) {
        s2x_node *condition = node_open(state, statement, S2X_NODE_ON);
        parse_expression(state, condition);
        node_close(state, condition);
    }
    while (peek(&state->at) == KEYWORD_WHEN) {
        parse_when(state, statement);
    }
}
