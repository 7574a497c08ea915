/* The actions of ALTER. */
#include "syntax/grammar.h"

static void take_name(parser *state, s2x_node *action) {
    if (at_name(&state->at)) {
        parse_name(state, action);
    }
}

/* SET DATA TYPE type  |  SET property  |  DROP NOT NULL  |  DROP DEFAULT */
static void parse_column_change(parser *state, s2x_node *action) {
    cursor *at = &state->at;
    bool removes = take(at, KEYWORD_DROP);
    take(at, KEYWORD_SET);
    if (take(at, KEYWORD_DATA)) {
        advance(at, 1);
        add_type(state, action, cursor_rest(at));
    } else if (!at_end(at)) {
        parse_column_property(state, action, false);
        action->last_child->flags |= removes ? S2X_NODE_REMOVED : 0;
    }
}

/* After (ADD | DROP | RENAME | ALTER) COLUMN. */
static void parse_column_action(parser *state, s2x_node *action) {
    cursor *at = &state->at;
    take_guard(at);
    if (action->keyword == KEYWORD_ADD) {
        add_definition(state, action, at_name(at) ? cursor_rest(at) : (s2x_token_range){0});
        return;
    }
    take_name(state, action);
    if (action->keyword == KEYWORD_RENAME && take(at, KEYWORD_TO)) {
        take_name(state, action);
    } else if (action->keyword == KEYWORD_ALTER) {
        parse_column_change(state, action);
    }
}

static void parse_action(parser *state, s2x_node *action) {
    cursor *at = &state->at;
    action->keyword = code_is_keyword(peek(at)) ? (uint16_t)peek(at) : CODE_NONE;
    advance(at, 1);
    if (take(at, KEYWORD_COLUMN)) {
        parse_column_action(state, action);
    } else if (action->keyword == KEYWORD_RENAME && take(at, KEYWORD_TO)) {
        parse_object(state, action, S2X_ROLE_CREATE, S2X_OBJECT_TABLE);
    } else if (parse_constraint(state, action)) {
        action->last_child->flags |= action->keyword == KEYWORD_DROP ? S2X_NODE_REMOVED : 0;
    } else {
        add_properties(state, action, cursor_rest(at));
    }
}

/* action {"," action} */
void parse_alter(parser *state, s2x_node *statement) {
    cursor list = cursor_within(&state->at, take_until_new_statement(&state->at));
    while (!at_end(&list)) {
        s2x_token_range tokens = take_list_item(&list);
        cursor outer = parser_narrow(state, tokens);
        parse_action(state, node_add(state, statement, S2X_NODE_ALTERATION, tokens));
        state->at = outer;
    }
}
