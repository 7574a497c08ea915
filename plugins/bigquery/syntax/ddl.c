/* Definitions, from the end of the target on. Most of DDL is types and constants, so it is
 * searched for the few places that name an object or hold a query. */
#include "syntax/clauses.h"
#include "syntax/grammar.h"
#include "syntax/path.h"

/* REFERENCES path, in a column list or an ALTER TABLE */
static void find_foreign_keys(parser *state, node *statement, token_range range) {
    for (cursor at = cursor_within(&state->at, range); !at_end(&at);) {
        bool found = take(&at, KEYWORD_REFERENCES);
        token_range path = found ? take_path(&at) : (token_range){0};
        if (!range_empty(path) && peek(&at) == '(') {
            add_object(state, statement, path, S2X_ROLE_REQUIRE, S2X_OBJECT_TABLE);
        }
        advance(&at, !found);
    }
}

static void add_definitions(parser *state, node *statement, node_kind kind, token_range range) {
    node *list = node_add(state, statement, kind, range);
    token_range definition;
    for (cursor at = cursor_within(&state->at, range); take_column(&at, &definition);) {
        node_add(state, list, NODE_NAME, definition);
    }
}

void parse_create_table(parser *state, node *statement) {
    create_clauses clauses = take_create_clauses(&state->at);
    if (!range_empty(clauses.columns)) {
        add_definitions(state, statement, NODE_COLUMNS, clauses.columns);
        find_foreign_keys(state, statement, clauses.columns);
    }
    if (!range_empty(clauses.source)) {
        add_object(state, statement, clauses.source, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    }
    if (!range_empty(clauses.query)) {
        state->at.index = clauses.query.first;
        parse_query(state, statement);
    }
}

/* Steps to just after the AS that starts a body. A procedure's body starts with BEGIN instead. */
static bool find_body(cursor *at) {
    while (!at_end(at) && peek(at) != KEYWORD_BEGIN && peek(at) != KEYWORD_CREATE) {
        if (take(at, KEYWORD_AS)) {
            return true;
        }
        skip_balanced(at);
    }
    return false;
}

/* OPTIONS may also follow a body, and LANGUAGE a body that is a string. */
static void skip_trailing_options(cursor *at) {
    if (peek_at(at, 1) == '(' && take(at, KEYWORD_OPTIONS)) {
        skip_balanced(at);
    }
}

/* "(" parameters ")" ... [AS (query | expression | string)] [OPTIONS(...)] */
void parse_create_routine(parser *state, node *statement) {
    cursor *at = &state->at;
    token_range parameters;
    if (take_group(at, &parameters)) {
        add_definitions(state, statement, NODE_PARAMETERS, parameters);
    }
    if (!find_body(at)) {
        at->index = peek(at) == KEYWORD_BEGIN ? at->end : at->index;
        return;
    }
    if (at_query_keyword(at)) {
        parse_query(state, statement);
        return;
    }
    /* `AS (SELECT 1) UNION ALL (SELECT 2)` is a query, and `AS ((SELECT 1) + 1)` is not. */
    cursor after = *at;
    skip_balanced(&after);
    if (at_query_tail(&after)) {
        parse_query(state, statement);
    } else {
        parse_expression(state, statement);
    }
    skip_trailing_options(at);
}

/* [TRANSFORM "(" items ")"] ... [AS query  |  AS "(" name AS "(" query ")" {"," ...} ")"] */
void parse_create_model(parser *state, node *statement) {
    cursor *at = &state->at;
    if (peek_at(at, 1) == '(' && s2x_text_is(cursor_token_text(at, at->index), "TRANSFORM")) {
        advance(at, 2);
        parse_select_list(state, statement);
        expect_close(state, statement, ')');
    }
    if (!find_body(at)) {
        return;
    }
    if (at_query(at) || !expect(state, statement, '(')) {
        parse_query(state, statement);
        return;
    }
    do {
        advance(at, 2);
        parse_parenthesized_query(state, statement);
    } while (take(at, ','));
    expect_close(state, statement, ')');
}

/* EXPORT DATA ... AS query  |  EXPORT MODEL path ...  |  EXPORT TABLE METADATA FROM path ... */
void parse_export(parser *state, node *statement) {
    cursor *at = &state->at;
    if (take(at, KEYWORD_MODEL)) {
        parse_object(state, statement, S2X_ROLE_READ, S2X_OBJECT_MODEL);
    } else if (peek(at) == KEYWORD_TABLE && peek_at(at, 2) == KEYWORD_FROM) {
        advance(at, 3);
        parse_object(state, statement, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    }
    if (find_body(at)) {
        parse_query(state, statement);
    }
}

/* The rest of an ALTER, a DROP, a LOAD, an index, a policy or a grant. */
void parse_ddl_rest(parser *state, node *statement) {
    cursor *at = &state->at;
    uint32_t first = at->index;
    while (!at_end(at) && !at_new_statement(at)) {
        if (take_pair(at, KEYWORD_RENAME, KEYWORD_TO)) {
            parse_object(state, statement, S2X_ROLE_CREATE, S2X_OBJECT_TABLE);
        } else if (peek_at(at, 1) == '(' && take(at, KEYWORD_USING)) { /* FILTER USING (...) */
            parse_expression(state, statement);
        } else {
            skip_balanced(at);
        }
    }
    find_foreign_keys(state, statement, (token_range){first, at->index});
}
