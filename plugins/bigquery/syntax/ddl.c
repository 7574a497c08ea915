/* Definitions, loads and exports, from the end of the target on. */
#include "syntax/grammar.h"

/* [columns] {property} [AS query] */
void parse_create_table(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    parse_definitions(state, statement, S2X_NODE_COLUMNS);
    while (!at_end(at) && peek(at) != KEYWORD_CREATE && peek(at) != KEYWORD_SELECT) {
        if (parse_copied_table(state, statement)) {
            continue;
        }
        if (peek_at(at, 1) != CODE_END && take(at, KEYWORD_AS)) {
            parse_query(state, statement);
            return;
        }
        parse_property(state, statement);
    }
}

/* {property} [AS]. True if a body follows. That of a procedure starts with BEGIN instead. */
static bool parse_until_body(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    uint32_t first = at->index;
    while (!at_end(at) && peek(at) != KEYWORD_BEGIN && peek(at) != KEYWORD_CREATE &&
           peek(at) != KEYWORD_AS) {
        skip_balanced(at);
    }
    add_properties(state, statement, (s2x_token_range){first, at->index});
    return take(at, KEYWORD_AS);
}

/* "(" parameters ")" ... [AS (query | expression | string)] [OPTIONS(...)] */
void parse_create_routine(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    parse_definitions(state, statement, S2X_NODE_PARAMETERS);
    if (!parse_until_body(state, statement)) {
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
    parse_options(state, statement);
}

/* [TRANSFORM "(" items ")"] ... [AS query  |  AS "(" name AS "(" query ")" {"," ...} ")"] */
void parse_create_model(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    if (take_pair(at, KEYWORD_TRANSFORM, '(')) {
        parse_select_list(state, statement);
        expect_close(state, statement, ')');
    }
    if (!parse_until_body(state, statement)) {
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
void parse_export(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    if (take(at, KEYWORD_MODEL)) {
        parse_object(state, statement, S2X_ROLE_READ, S2X_OBJECT_MODEL);
    } else if (peek(at) == KEYWORD_TABLE && peek_at(at, 2) == KEYWORD_FROM) {
        advance(at, 3);
        parse_object(state, statement, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    }
    if (parse_until_body(state, statement)) {
        parse_query(state, statement);
    }
}

/* [[OVERWRITE] PARTITIONS "(" ... ")"] [columns] {property} */
void parse_load(parser *state, s2x_node *statement) {
    take(&state->at, KEYWORD_OVERWRITE);
    if (take(&state->at, KEYWORD_PARTITIONS)) {
        skip_balanced(&state->at);
    }
    parse_definitions(state, statement, S2X_NODE_COLUMNS);
    parse_ddl_rest(state, statement);
}

/* The rest of a DROP, a dataset, an index, a policy or a grant. */
void parse_ddl_rest(parser *state, s2x_node *statement) {
    add_properties(state, statement, take_until_new_statement(&state->at));
}
