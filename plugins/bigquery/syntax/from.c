/* FROM clauses: items, and the joins between them. */
#include "syntax/grammar.h"
#include "syntax/path.h"

/* `FROM t PIVOT(...)` has no alias, although PIVOT is not reserved. */
static bool at_reshape(const cursor *at) {
    uint32_t next = peek_at(at, 1);
    switch (peek(at)) {
    case KEYWORD_UNPIVOT:
        return next == '(' || next == KEYWORD_INCLUDE || next == KEYWORD_EXCLUDE;
    case KEYWORD_PIVOT:
    case KEYWORD_MATCH_RECOGNIZE:
        return next == '(';
    default:
        return false;
    }
}

/* [alias] [WITH OFFSET [alias]] */
static void parse_item_aliases(parser *state, s2x_node *item) {
    cursor *at = &state->at;
    skip_hint(state);
    if (!at_reshape(at)) {
        parse_alias(state, item);
    }
    if (take_pair(at, KEYWORD_WITH, KEYWORD_OFFSET)) {
        s2x_node *offset = node_open(state, item, S2X_NODE_OFFSET);
        parse_alias(state, offset);
        node_close(state, offset);
    }
    node_close(state, item);
}

/* Only what follows its first item shows whether `((SELECT 1) ...)` is a query or a join. */
static bool turn_into_derived(parser *state, s2x_node *group) {
    s2x_node *inner = group->children;
    if (!inner || inner->next || inner->kind != S2X_NODE_DERIVED) {
        return false;
    }
    bool aliased = s2x_node_child(inner, S2X_NODE_NAME) != NULL;
    if (aliased ? peek(&state->at) != SYMBOL_PIPE
                : !at_query_tail(&state->at) && peek(&state->at) != ')') {
        return false;
    }
    if (aliased) {
        node_wrap_child(state, group, S2X_NODE_FROM);
        node_wrap_child(state, group, S2X_NODE_QUERY);
    }
    group->kind = S2X_NODE_DERIVED;
    inner->kind = S2X_NODE_QUERY;
    parse_query_tail(state, inner);
    node_close(state, inner);
    return true;
}

/* "(" query ")" [alias]  |  "(" joins ")" */
static void parse_group(parser *state, s2x_node *from) {
    s2x_node *group = node_open(state, from, S2X_NODE_FROM);
    advance(&state->at, 1);
    if (at_query_keyword(&state->at)) {
        group->kind = S2X_NODE_DERIVED;
        parse_query(state, group);
    } else if (parser_descend(state)) {
        parse_from_item(state, group);
        if (!turn_into_derived(state, group)) {
            parse_joins(state, group);
        }
        parser_ascend(state);
    }
    expect_close(state, group, ')');
    if (group->kind == S2X_NODE_DERIVED) {
        parse_item_aliases(state, group);
    }
    node_close(state, group);
}

/* UNNEST "(" expression {"," [name "=>"] expression} ")" */
static void parse_unnest(parser *state, s2x_node *from) {
    cursor *at = &state->at;
    s2x_node *unnest = node_open(state, from, S2X_NODE_UNNEST);
    advance(at, 1);
    if (expect(state, unnest, '(')) {
        do {
            advance(at, peek_at(at, 1) == SYMBOL_NAMED ? 2 : 0);
            parse_expression(state, unnest);
        } while (take(at, ','));
        expect_close(state, unnest, ')');
    }
    parse_item_aliases(state, unnest);
}

/* GRAPH_TABLE "(" path statements ")" */
static void parse_graph_table(parser *state, s2x_node *from) {
    s2x_node *item = node_open(state, from, S2X_NODE_DERIVED);
    advance(&state->at, 2);
    s2x_node *query = node_open(state, item, S2X_NODE_QUERY);
    parse_graph_query(state, query);
    expect_close(state, node_close(state, query), ')');
    parse_item_aliases(state, item);
}

/* A path into an array may go on with subscripts and fields: `FROM t, t.rows[0].cells`. */
static void turn_into_unnest(parser *state, s2x_node *item) {
    item->kind = S2X_NODE_UNNEST;
    state->at.index = item->tokens.first;
    parse_expression(state, item);
}

/* path  |  path "(" arguments ")" */
static void parse_named_item(parser *state, s2x_node *from) {
    cursor *at = &state->at;
    s2x_node *item = node_open(state, from, S2X_NODE_TABLE);
    s2x_token_range path = take_path(at);
    if (range_empty(path)) {
        item->kind = S2X_NODE_UNKNOWN;
        parse_missing(state, item);
        return;
    }
    if (peek(at) == '(') {
        item->kind = S2X_NODE_TABLE_CALL;
        parse_call(state, item, path);
    } else if (peek(at) == '[') {
        turn_into_unnest(state, item);
    } else {
        node_add(state, item, S2X_NODE_PATH, path);
    }
    parse_item_aliases(state, item);
}

/* FOR SYSTEM_TIME AS OF expression  |  TABLESAMPLE method (...)  |  WITH (nolock)  |  reshape */
static bool parse_item_suffix(parser *state, s2x_node *from) {
    cursor *at = &state->at;
    if (peek(at) == KEYWORD_FOR && (peek_at(at, 2) == KEYWORD_AS || peek_at(at, 3) == KEYWORD_AS)) {
        s2x_node *clause = node_open(state, from, S2X_NODE_CLAUSE);
        clause->keyword = KEYWORD_FOR;
        advance(at, peek_at(at, 2) == KEYWORD_AS ? 4 : 5);
        parse_expression(state, clause);
        node_close(state, clause);
    } else if (peek(at) == KEYWORD_TABLESAMPLE) {
        advance(at, 2);
        skip_balanced(at);
    } else if (peek(at) == KEYWORD_WITH && peek_at(at, 1) == '(') {
        advance(at, 1); /* T-SQL's table hints, so that lineage can read such files too */
        skip_balanced(at);
    } else {
        return at_reshape(at) && parse_reshape(state, from);
    }
    return true;
}

void parse_from_item(parser *state, s2x_node *from) {
    bool lateral = take(&state->at, KEYWORD_LATERAL);
    if (peek(&state->at) == '(') {
        parse_group(state, from);
        from->last_child->flags |= lateral ? S2X_NODE_LATERAL : 0;
    } else if (peek(&state->at) == KEYWORD_GRAPH_TABLE && peek_at(&state->at, 1) == '(') {
        parse_graph_table(state, from);
    } else if (peek(&state->at) == KEYWORD_UNNEST) {
        parse_unnest(state, from);
    } else {
        parse_named_item(state, from);
    }
    while (parse_item_suffix(state, from)) {
    }
}

/* [NATURAL] [INNER | CROSS | (LEFT | RIGHT | FULL) [OUTER]] [HASH | LOOKUP] JOIN: its size */
static uint32_t measure_join(const cursor *at) {
    uint32_t ahead = peek(at) == KEYWORD_NATURAL;
    uint32_t code = peek_at(at, ahead);
    ahead += code == KEYWORD_INNER || code == KEYWORD_CROSS || code == KEYWORD_LEFT ||
             code == KEYWORD_RIGHT || code == KEYWORD_FULL;
    ahead += peek_at(at, ahead) == KEYWORD_OUTER;
    ahead += peek_at(at, ahead) == KEYWORD_HASH || peek_at(at, ahead) == KEYWORD_LOOKUP;
    return peek_at(at, ahead) == KEYWORD_JOIN ? ahead + 1 : 0;
}

bool at_join(const cursor *at) {
    return measure_join(at) > 0;
}

static void parse_join(parser *state, s2x_node *from) {
    cursor *at = &state->at;
    s2x_node *join = node_open(state, from, S2X_NODE_JOIN);
    uint32_t side = peek_at(at, peek(at) == KEYWORD_NATURAL);
    join->flags = side == ',' ? S2X_NODE_COMMA : side == KEYWORD_CROSS ? S2X_NODE_CROSS : 0;
    join->flags |= peek(at) == KEYWORD_NATURAL ? S2X_NODE_BY_NAME : 0;
    join->flags |= side == KEYWORD_LEFT || side == KEYWORD_FULL ? S2X_NODE_KEEPS_LEFT : 0;
    join->flags |= side == KEYWORD_RIGHT || side == KEYWORD_FULL ? S2X_NODE_KEEPS_RIGHT : 0;
    advance(at, side == ',' ? 1 : measure_join(at));
    skip_hint(state);
    node_close(state, join);
    parse_from_item(state, from);
}

/* {join item | ON expression | USING names}. Conditions may come late: a JOIN b JOIN c ON .. ON */
void parse_joins(parser *state, s2x_node *from) {
    cursor *at = &state->at;
    for (;;) {
        if (peek(at) == ',' || at_join(at)) {
            parse_join(state, from);
        } else if (take(at, KEYWORD_ON)) {
            s2x_node *condition = node_open(state, from, S2X_NODE_ON);
            parse_expression(state, condition);
            node_close(state, condition);
        } else if (take(at, KEYWORD_USING)) {
            parse_name_list(state, from, S2X_NODE_USING);
        } else {
            return;
        }
    }
}

/* What follows the keyword FROM. */
s2x_node *parse_from(parser *state, s2x_node *parent) {
    s2x_node *from = node_open(state, parent, S2X_NODE_FROM);
    parse_from_item(state, from);
    parse_joins(state, from);
    return node_close(state, from);
}
