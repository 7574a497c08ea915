/* Names, aliases and paths, as the rest of the grammar uses them. */
#include "syntax/grammar.h"
#include "syntax/path.h"

bool parse_name(parser *state, s2x_node *parent) {
    if (!at_name(&state->at)) {
        parse_missing(state, parent);
        return false;
    }
    s2x_node *name = node_open(state, parent, S2X_NODE_NAME);
    advance(&state->at, 1);
    node_close(state, name);
    return true;
}

/* alias: [AS] name */
bool parse_alias(parser *state, s2x_node *parent) {
    return (take(&state->at, KEYWORD_AS) || at_name(&state->at)) && parse_name(state, parent);
}

/* "(" name {"," name} ")"  |  name */
s2x_node *parse_name_list(parser *state, s2x_node *parent, uint8_t kind) {
    s2x_node *list = node_open(state, parent, kind);
    if (!take(&state->at, '(')) {
        parse_name(state, list);
        return node_close(state, list);
    }
    while (parse_name(state, list) && take(&state->at, ',') && peek(&state->at) != ')') {
    }
    expect_close(state, list, ')');
    return node_close(state, list);
}

s2x_node *add_object(parser *state, s2x_node *parent, s2x_token_range path, uint32_t role,
                     uint32_t object_kind) {
    if (range_empty(path)) {
        return parse_missing(state, parent);
    }
    s2x_node *object = node_add(state, parent, S2X_NODE_OBJECT, path);
    object->role = (uint8_t)role;
    object->detail = (uint8_t)object_kind;
    node_add(state, object, S2X_NODE_PATH, path);
    return object;
}

s2x_node *parse_object(parser *state, s2x_node *parent, uint32_t role, uint32_t object_kind) {
    return add_object(state, parent, take_path(&state->at), role, object_kind);
}

/* hint: "@" "{" ... "}" */
void skip_hint(parser *state) {
    if (peek(&state->at) == '@' && peek_at(&state->at, 1) == '{') {
        advance(&state->at, 1);
        skip_balanced(&state->at);
    }
}
