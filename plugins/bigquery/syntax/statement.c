/* A whole statement: its head, the body that its kind has, and whatever is left over. */
#include "syntax/grammar.h"
#include "syntax/path.h"

/* name {"," name} [type] [DEFAULT expression] */
static void parse_declare(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    while (parse_name(state, statement) && take(at, ',')) {
    }
    uint32_t type = at->index;
    while (!at_end(at) && peek(at) != KEYWORD_DEFAULT && !at_new_statement(at)) {
        skip_balanced(at);
    }
    add_type(state, statement, (s2x_token_range){type, at->index});
    if (take(at, KEYWORD_DEFAULT)) {
        parse_expression(state, statement);
    }
}

/* (name | "(" names ")" | system variable) "=" expression */
static void parse_set(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    bool several = take(at, '(');
    while (at_name(at) && parse_name(state, statement) && several && take(at, ',')) {
    }
    while (!at_end(at) && !take(at, '=')) {
        advance(at, 1);
    }
    parse_expression(state, statement);
}

/* IMMEDIATE expression [INTO names] [USING items] */
static void parse_execute(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    expect(state, statement, KEYWORD_IMMEDIATE);
    parse_expression(state, statement);
    for (bool more = take(at, KEYWORD_INTO); more; more = take(at, ',')) {
        advance(at, 1);
    }
    for (bool more = take(at, KEYWORD_USING); more; more = take(at, ',')) {
        parse_item(state, statement);
    }
}

static void parse_procedure_call(parser *state, s2x_node *statement) {
    s2x_token_range name = take_path(&state->at);
    if (range_empty(name) || peek(&state->at) != '(') {
        parse_missing(state, statement);
        return;
    }
    parse_call(state, statement, name);
}

/* The splitter ends a condition before its THEN or DO. FOR's is `name IN (query)`. */
static void parse_condition(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    if (at->tokens[statement->tokens.first].code == KEYWORD_FOR) {
        parse_name(state, statement);
        expect(state, statement, KEYWORD_IN);
    }
    if (!at_end(at)) {
        parse_expression(state, statement);
    }
}

/* RAISE [USING MESSAGE "=" expression]  |  BREAK [label]  |  COMMIT [TRANSACTION] ... */
static void parse_jump(parser *state, s2x_node *statement) {
    if (peek(&state->at) == KEYWORD_USING) {
        advance(&state->at, 3);
        parse_expression(state, statement);
    } else if (at_name(&state->at) && !at_new_statement(&state->at)) {
        advance(&state->at, 1);
    }
}

static void parse_script_statement(parser *state, s2x_node *statement) {
    switch (statement->detail) {
    case S2X_STATEMENT_DECLARE:
        parse_declare(state, statement);
        break;
    case S2X_STATEMENT_SET:
        parse_set(state, statement);
        break;
    case S2X_STATEMENT_EXECUTE:
        parse_execute(state, statement);
        break;
    case S2X_STATEMENT_CALL:
        parse_procedure_call(state, statement);
        break;
    case S2X_STATEMENT_ASSERT:
        parse_expression(state, statement);
        advance(&state->at, peek(&state->at) == KEYWORD_AS ? 2 : 0);
        break;
    case S2X_STATEMENT_CONDITION:
        parse_condition(state, statement);
        break;
    case S2X_STATEMENT_JUMP:
    case S2X_STATEMENT_TRANSACTION:
        parse_jump(state, statement);
        break;
    case S2X_STATEMENT_BLOCK:
        state->at.index = state->at.end;
        break;
    default:
        parse_ddl_rest(state, statement);
        break;
    }
}

static void parse_body(parser *state, s2x_node *statement, s2x_node *target) {
    switch (statement->detail) {
    case S2X_STATEMENT_UNKNOWN:
        state->at.index = statement->tokens.first;
        parse_unknown(state, statement);
        break;
    case S2X_STATEMENT_QUERY:
        parse_query(state, statement);
        break;
    case S2X_STATEMENT_CREATE_TABLE:
    case S2X_STATEMENT_CREATE_VIEW:
        parse_create_table(state, statement);
        break;
    case S2X_STATEMENT_CREATE_FUNCTION:
    case S2X_STATEMENT_CREATE_PROCEDURE:
        parse_create_routine(state, statement);
        break;
    case S2X_STATEMENT_CREATE_MODEL:
        parse_create_model(state, statement);
        break;
    case S2X_STATEMENT_CREATE_GRAPH:
        parse_create_graph(state, statement);
        break;
    case S2X_STATEMENT_ALTER:
        parse_alter(state, statement);
        break;
    case S2X_STATEMENT_LOAD:
        parse_load(state, statement);
        break;
    case S2X_STATEMENT_EXPORT:
        parse_export(state, statement);
        break;
    case S2X_STATEMENT_INSERT:
        parse_insert(state, statement);
        break;
    case S2X_STATEMENT_UPDATE:
        parse_update(state, statement, target);
        break;
    case S2X_STATEMENT_DELETE:
        parse_delete(state, statement, target);
        break;
    case S2X_STATEMENT_MERGE:
        parse_merge(state, statement, target);
        break;
    default:
        parse_script_statement(state, statement);
        break;
    }
}

/* Returns the target, or else a node that can take an alias in its place. */
static s2x_node *parse_head(parser *state, s2x_node *statement) {
    statement_head head = take_head(&state->at);
    statement->detail = (uint8_t)head.kind;
    statement->flags = head.flags;
    statement->variety = head.variety;
    state->label = head.label;
    if (head.role == S2X_ROLE_NONE) {
        return statement;
    }
    s2x_node *target = add_object(state, statement, head.target, head.role, head.object_kind);
    if (target->kind == S2X_NODE_OBJECT) {
        target->kind = S2X_NODE_TARGET;
    }
    return target;
}

static void parse_head_and_body(parser *state, s2x_node *statement) {
    parse_body(state, statement, parse_head(state, statement));
    node_close(state, statement);
}

/* Whether the next words can only be the start of a statement. */
bool at_new_statement(const cursor *at) {
    uint32_t next = peek_at(at, 1);
    switch (peek(at)) {
    case KEYWORD_CREATE:
    case KEYWORD_MERGE:
    case KEYWORD_SELECT:
        return true;
    case KEYWORD_WITH:
        return peek_at(at, 2) == KEYWORD_AS || next == KEYWORD_RECURSIVE;
    case KEYWORD_INSERT:
    case KEYWORD_UPDATE:
    case KEYWORD_DELETE:
    case KEYWORD_DECLARE:
    case KEYWORD_CALL:
        return next == KEYWORD_INTO || next == KEYWORD_FROM || is_name_at(at, 1);
    case KEYWORD_ALTER:
    case KEYWORD_DROP:
    case KEYWORD_TRUNCATE:
        return next == KEYWORD_TABLE || next == KEYWORD_VIEW || next == KEYWORD_MATERIALIZED ||
               next == KEYWORD_SCHEMA || next == KEYWORD_FUNCTION || next == KEYWORD_PROCEDURE;
    case KEYWORD_LOAD:
    case KEYWORD_EXPORT:
        return next == KEYWORD_DATA;
    default:
        return false;
    }
}

s2x_token_range take_until_new_statement(cursor *at) {
    uint32_t first = at->index;
    while (!at_end(at) && !at_new_statement(at)) {
        skip_balanced(at);
    }
    return (s2x_token_range){first, at->index};
}

/* In `... FROM t DROP TABLE u`, the DROP has been taken for an alias by now. */
static bool find_next_statement(cursor *at, const s2x_node *statement) {
    cursor behind = *at;
    behind.index--;
    if (at->index > statement->tokens.first + 1 && at_name(&behind) && at_new_statement(&behind)) {
        *at = behind;
        return true;
    }
    return at->index > statement->tokens.first && at_new_statement(at);
}

/* What is left after a statement: more of them, with no semicolon between, or unknown syntax. */
static s2x_node *parse_leftovers(parser *state, s2x_node *root) {
    s2x_node *current = root;
    while (!at_end(&state->at)) {
        if (!state->unknown && find_next_statement(&state->at, current)) {
            current = node_open(state, root, S2X_NODE_STATEMENT);
            parse_head_and_body(state, current);
        } else {
            parse_unknown(state, root);
            advance(&state->at, 1); /* a bracket that closes nothing */
        }
    }
    return node_close(state, root);
}

s2x_node *parse_statement(parser *state, cursor tokens) {
    s2x_node *root = parser_begin(state, tokens, false);
    parse_head_and_body(state, root);
    return parse_leftovers(state, root);
}

s2x_node *parse_statement_from_query(parser *state, cursor tokens, uint32_t query_start) {
    s2x_node *root = parser_begin(state, tokens, false);
    s2x_tokens own = {(s2x_token *)tokens.tokens + tokens.index, tokens.end - tokens.index};
    state->at.index += s2x_find_token(own, query_start);
    parse_query(state, root);
    return parse_leftovers(state, root);
}

const s2x_node *parse_outline(parser *state, cursor tokens) {
    const uint64_t holding_queries = S2X_KIND(S2X_STATEMENT_QUERY) |
                                     S2X_KIND(S2X_STATEMENT_CREATE_TABLE) |
                                     S2X_KIND(S2X_STATEMENT_CREATE_VIEW) |
                                     S2X_KIND(S2X_STATEMENT_INSERT) | S2X_KIND(S2X_STATEMENT_MERGE);
    s2x_node *root = parser_begin(state, tokens, true);
    s2x_node *target = parse_head(state, root);
    if (holding_queries & S2X_KIND(root->detail)) {
        parse_body(state, root, target);
    }
    return node_close(state, root);
}
