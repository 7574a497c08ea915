/* Queries: WITH, set operations and SELECT. */
#include "syntax/grammar.h"

/* "*" [EXCEPT "(" names ")"] [REPLACE "(" items ")"] */
static void parse_star_modifiers(parser *state, s2x_node *star) {
    cursor *at = &state->at;
    star->kind = S2X_NODE_STAR;
    if (peek_at(at, 1) == '(' && take(at, KEYWORD_EXCEPT)) {
        parse_name_list(state, star, S2X_NODE_COLUMNS);
    }
    if (take_pair(at, KEYWORD_REPLACE, '(')) {
        s2x_node *replacements = node_open(state, star, S2X_NODE_LIST);
        do {
            parse_item(state, replacements);
        } while (take(at, ',') && peek(at) != ')');
        node_close(state, replacements);
        expect_close(state, star, ')');
    }
}

/* A select list may end in a comma. */
static bool at_list_end(const cursor *at) {
    switch (peek(at)) {
    case KEYWORD_FROM:
    case KEYWORD_WHERE:
    case KEYWORD_GROUP:
    case KEYWORD_WINDOW:
    case ')':
    case CODE_END:
        return true;
    default:
        return at_query_tail(at);
    }
}

/* {[expression "."] star | item}, with commas */
s2x_node *parse_select_list(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    s2x_node *list = node_open(state, parent, S2X_NODE_LIST);
    do {
        s2x_node *item = node_open(state, list, S2X_NODE_ITEM);
        bool star = take(at, '*');
        if (!star) {
            parse_expression(state, item);
            star = take_pair(at, '.', '*');
        }
        if (star) {
            parse_star_modifiers(state, item);
        } else {
            parse_alias(state, item);
        }
        node_close(state, item);
        skip_direction(at); /* |> AGGREGATE SUM(x) DESC */
    } while (take(at, ',') && !at_list_end(at));
    return node_close(state, list);
}

/* [WITH privacy [OPTIONS(...)]] [ALL | DISTINCT] [AS (STRUCT | VALUE)] */
uint16_t take_select_modifiers(parser *state) {
    cursor *at = &state->at;
    uint16_t flags = 0;
    skip_hint(state);
    if (peek(at) == KEYWORD_WITH && is_name_at(at, 1)) {
        advance(at, 2);
        if (peek_at(at, 1) == '(' && take(at, KEYWORD_OPTIONS)) {
            skip_balanced(at);
        }
    }
    if (!take(at, KEYWORD_ALL) && take(at, KEYWORD_DISTINCT)) {
        flags |= S2X_NODE_DISTINCT;
    }
    if (take_pair(at, KEYWORD_AS, KEYWORD_STRUCT)) {
        flags |= S2X_NODE_AS_STRUCT;
    } else if (take_pair(at, KEYWORD_AS, KEYWORD_VALUE)) {
        flags |= S2X_NODE_AS_VALUE;
    }
    return flags;
}

/* SELECT modifiers list [FROM ...] [WHERE] [GROUP BY] [HAVING] [QUALIFY] [WINDOW] */
static void parse_select(parser *state, s2x_node *query) {
    s2x_node *select = node_open(state, query, S2X_NODE_SELECT);
    advance(&state->at, 1);
    select->flags = take_select_modifiers(state);
    parse_select_list(state, select);
    if (take(&state->at, KEYWORD_FROM)) {
        parse_from(state, select);
    }
    parse_clause(state, select, KEYWORD_WHERE);
    parse_clause(state, select, KEYWORD_GROUP);
    parse_clause(state, select, KEYWORD_HAVING);
    while (parse_clause(state, select, KEYWORD_QUALIFY) ||
           parse_clause(state, select, KEYWORD_WINDOW)) {
    }
    node_close(state, select);
}

void parse_parenthesized_query(parser *state, s2x_node *parent) {
    if (expect(state, parent, '(')) {
        expect_close(state, parse_query(state, parent), ')');
    }
}

/* `(query) AS name |> ...` means what `FROM (query) AS name |> ...` does. */
static void parse_alias_before_pipe(parser *state, s2x_node *query) {
    uint32_t name = peek(&state->at) == KEYWORD_AS;
    if (is_name_at(&state->at, name) && peek_at(&state->at, name + 1) == SYMBOL_PIPE &&
        query->last_child->kind == S2X_NODE_QUERY) {
        s2x_node *derived = node_wrap_child(state, query, S2X_NODE_DERIVED);
        derived->tokens.first--;
        parse_alias(state, derived);
        node_close(state, derived);
        node_wrap_child(state, query, S2X_NODE_FROM);
    }
}

/* term: select  |  FROM ...  |  GRAPH ...  |  "(" query ")" */
static void parse_term(parser *state, s2x_node *query) {
    if (peek(&state->at) == KEYWORD_SELECT) {
        parse_select(state, query);
    } else if (take(&state->at, KEYWORD_FROM)) {
        parse_from(state, query);
    } else if (take(&state->at, KEYWORD_GRAPH)) {
        parse_graph_query(state, query);
    } else {
        parse_parenthesized_query(state, query);
        parse_alias_before_pipe(state, query);
    }
}

/* WITH [RECURSIVE] name AS "(" query ")" {"," ...} */
void parse_with(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    s2x_node *with = node_open(state, parent, S2X_NODE_WITH);
    advance(at, 1);
    with->flags = take(at, KEYWORD_RECURSIVE) ? S2X_NODE_RECURSIVE : 0;
    do {
        s2x_node *cte = node_open(state, with, S2X_NODE_CTE);
        if (parse_name(state, cte) && expect(state, cte, KEYWORD_AS)) {
            parse_parenthesized_query(state, cte);
        }
        node_close(state, cte);
    } while (take(at, ',') && at_name(at));
    node_close(state, with);
}

/* [INNER | (LEFT | FULL) [OUTER] | OUTER] (UNION | INTERSECT | EXCEPT): the keyword's distance,
 * plus one; 0 if no set operator is next. */
static uint32_t find_set_operator(const cursor *at) {
    uint32_t code = peek(at);
    uint32_t ahead = code == KEYWORD_INNER || code == KEYWORD_LEFT || code == KEYWORD_FULL;
    ahead += peek_at(at, ahead) == KEYWORD_OUTER;
    code = peek_at(at, ahead);
    return code == KEYWORD_UNION || code == KEYWORD_INTERSECT || code == KEYWORD_EXCEPT ? ahead + 1
                                                                                        : 0;
}

/* ... (ALL | DISTINCT) [BY NAME [ON names] | [STRICT] CORRESPONDING [BY names]] */
bool parse_set_operator(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    uint32_t size = find_set_operator(at);
    if (!size) {
        return false;
    }
    s2x_node *operation = node_open(state, parent, S2X_NODE_SET_OPERATOR);
    operation->keyword = (uint16_t)peek_at(at, size - 1);
    if (size > 1 && peek(at) != KEYWORD_INNER) {
        operation->flags = peek(at) == KEYWORD_LEFT ? S2X_NODE_KEEPS_LEFT
                                                    : S2X_NODE_KEEPS_LEFT | S2X_NODE_KEEPS_RIGHT;
    }
    advance(at, size);
    skip_hint(state);
    if (!take(at, KEYWORD_ALL) && take(at, KEYWORD_DISTINCT)) {
        operation->flags |= S2X_NODE_DISTINCT;
    }
    take(at, KEYWORD_STRICT);
    if (take_pair(at, KEYWORD_BY, KEYWORD_NAME) || take(at, KEYWORD_CORRESPONDING)) {
        operation->flags |= S2X_NODE_BY_NAME;
        if (take(at, KEYWORD_ON) || take(at, KEYWORD_BY)) {
            parse_name_list(state, operation, S2X_NODE_COLUMNS);
        }
    }
    node_close(state, operation);
    return true;
}

/* Whether what is next can only continue a query after its first term. */
bool at_query_tail(const cursor *at) {
    uint32_t code = peek(at);
    return code == KEYWORD_ORDER || code == KEYWORD_LIMIT || code == SYMBOL_PIPE ||
           find_set_operator(at);
}

/* {set_operator term} [ORDER BY] [LIMIT] {"|>" operator} */
void parse_query_tail(parser *state, s2x_node *query) {
    while (parse_set_operator(state, query)) {
        parse_term(state, query);
    }
    parse_clause(state, query, KEYWORD_ORDER);
    parse_clause(state, query, KEYWORD_LIMIT);
    while (take(&state->at, SYMBOL_PIPE)) {
        parse_pipe(state, query);
    }
}

/* query: [with] term tail */
s2x_node *parse_query(parser *state, s2x_node *parent) {
    s2x_node *query = node_open(state, parent, S2X_NODE_QUERY);
    if (state->shallow) {
        state->at.index = state->at.end;
        return node_close(state, query);
    }
    if (!parser_descend(state)) {
        return query;
    }
    if (peek(&state->at) == KEYWORD_WITH) {
        parse_with(state, query);
    }
    parse_term(state, query);
    parse_query_tail(state, query);
    parser_ascend(state);
    return node_close(state, query);
}

const s2x_node *parse_whole_query(parser *state, cursor tokens) {
    const s2x_node *query = parse_query(state, parser_begin(state, tokens, false));
    return at_end(&state->at) && !state->unknown && !state->too_deep ? query : NULL;
}
