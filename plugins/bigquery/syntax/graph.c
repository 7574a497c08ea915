/* Property graphs, and their queries. GQL is a language of its own, and all that matters here is
 * what it names: graphs, functions, and the tables of SQL subqueries. */
#include "syntax/grammar.h"
#include "syntax/path.h"

/* (NODE | EDGE) TABLES "(" path ... {"," path ...} ")" */
static bool parse_element_tables(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    if (peek_at(at, 1) != KEYWORD_TABLES || peek_at(at, 2) != '(') {
        return false;
    }
    s2x_node *tables = node_open(state, statement, S2X_NODE_PROPERTY);
    tables->keyword = KEYWORD_TABLES;
    advance(at, 3);
    do {
        s2x_node *table = parse_object(state, tables, S2X_ROLE_READ, S2X_OBJECT_TABLE);
        if (take(at, KEYWORD_AS)) {
            parse_name(state, table);
        }
        while (!at_end(at) && peek(at) != ',' && peek(at) != ')') {
            skip_balanced(at);
        }
    } while (take(at, ',') && peek(at) != ')');
    expect_close(state, tables, ')');
    node_close(state, tables);
    return true;
}

void parse_create_graph(parser *state, s2x_node *statement) {
    while (parse_element_tables(state, statement) || parse_options(state, statement)) {
    }
}

/* A dotted name before `(` is a function: a pattern's `(` follows a keyword, an arrow or a comma.
 */
static void pick_out_call(parser *state, s2x_node *graph) {
    cursor *at = &state->at;
    s2x_token_range name = take_dotted_names(at);
    bool dotted = name.end > name.first + 1 || s2x_text_has(cursor_text(at, name), '.');
    if (dotted && peek(at) == '(') {
        node_add(state, node_add(state, graph, S2X_NODE_CALL, name), S2X_NODE_PATH, name);
    }
}

/* path statements, up to a bracket that it did not open */
void parse_graph_query(parser *state, s2x_node *query) {
    cursor *at = &state->at;
    s2x_node *graph = node_open(state, query, S2X_NODE_GRAPH);
    parse_object(state, graph, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    for (uint32_t open = 0;
         !at_end(at) && (open || (peek(at) != ')' && peek(at) != SYMBOL_PIPE));) {
        uint32_t code = peek(at);
        uint32_t previous = at->tokens[at->index - 1].code;
        if (previous == '{' && is_name_at(at, 1) && take(at, KEYWORD_GRAPH)) {
            parse_object(state, graph, S2X_ROLE_READ, S2X_OBJECT_TABLE);
        } else if (previous == '(' && at_query_keyword(at)) {
            s2x_node *subquery = node_open(state, graph, S2X_NODE_SUBQUERY);
            parse_query(state, subquery);
            node_close(state, subquery);
        } else if (at_name(at)) {
            pick_out_call(state, graph);
        } else {
            open += (code == '(') - (code == ')');
            advance(at, 1);
        }
    }
    node_close(state, graph);
}
