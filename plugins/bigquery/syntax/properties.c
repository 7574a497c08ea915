/* What DDL says about an object: partitioning, options, keys and the like. BigQuery adds clauses
 * often, so one that is not recognized is a PROPERTY too, which runs up to the next clause. */
#include "syntax/grammar.h"
#include "syntax/path.h"

void add_value(parser *state, s2x_node *parent, s2x_token_range tokens) {
    if (state->shallow || range_empty(tokens)) {
        node_add(state, parent, S2X_NODE_EXPRESSION, tokens);
        return;
    }
    const s2x_node *unknown = state->unknown;
    cursor outer = parser_narrow(state, tokens);
    state->unknown = NULL;
    s2x_node *value = parse_expression(state, parent);
    if (state->unknown || !at_end(&state->at)) {
        value->children = value->last_child = NULL;
    }
    value->tokens = tokens;
    state->unknown = unknown;
    state->at = outer;
}

static s2x_node *open_property(parser *state, s2x_node *parent, uint32_t keyword) {
    s2x_node *property = node_open(state, parent, S2X_NODE_PROPERTY);
    property->keyword = (uint16_t)keyword;
    return property;
}

/* "(" [name "=" value {"," name "=" value}] ")" */
static void parse_option_list(parser *state, s2x_node *property) {
    s2x_token_range inside = {0};
    bool well_formed = take_group(&state->at, &inside);
    for (cursor list = cursor_within(&state->at, inside); !at_end(&list);) {
        uint32_t kind = peek_kind(&list);
        bool named =
            (kind == S2X_TOKEN_WORD || kind == S2X_TOKEN_QUOTED_NAME) && peek_at(&list, 1) == '=';
        s2x_token_range item = take_list_item(&list);
        if (!named || item.end < item.first + 3) {
            well_formed = false;
            continue;
        }
        s2x_node *option = node_add(state, property, S2X_NODE_OPTION, item);
        node_add(state, option, S2X_NODE_NAME, (s2x_token_range){item.first, item.first + 1});
        add_value(state, option, (s2x_token_range){item.first + 2, item.end});
    }
    property->flags |= well_formed ? 0 : S2X_NODE_MALFORMED;
}

bool parse_options(parser *state, s2x_node *parent) {
    if (peek(&state->at) != KEYWORD_OPTIONS || peek_at(&state->at, 1) != '(') {
        return false;
    }
    s2x_node *property = open_property(state, parent, KEYWORD_OPTIONS);
    advance(&state->at, 1);
    parse_option_list(state, property);
    node_close(state, property);
    return true;
}

static void parse_key_columns(parser *state, s2x_node *key) {
    s2x_token_range inside;
    if (take_group(&state->at, &inside)) {
        s2x_node *columns = node_add(state, key, S2X_NODE_COLUMNS, inside);
        for (cursor list = cursor_within(&state->at, inside); !at_end(&list);) {
            uint32_t name = take_list_item(&list).first;
            node_add(state, columns, S2X_NODE_NAME, (s2x_token_range){name, name + 1});
        }
    }
}

/* [CONSTRAINT [IF NOT EXISTS] name] (PRIMARY KEY [names] | [FOREIGN KEY names] REFERENCES path
 * names) [NOT ENFORCED] */
bool parse_constraint(parser *state, s2x_node *parent) {
    cursor *at = &state->at;
    cursor key = *at;
    if (take(&key, KEYWORD_CONSTRAINT)) {
        take_guard(&key);
        advance(&key, peek_at(&key, 1) != KEYWORD_KEY);
    }
    bool primary = take_pair(&key, KEYWORD_PRIMARY, KEYWORD_KEY);
    if (!primary && !take_pair(&key, KEYWORD_FOREIGN, KEYWORD_KEY) &&
        peek(&key) != KEYWORD_REFERENCES) {
        return false;
    }
    s2x_node *property =
        open_property(state, parent, primary ? KEYWORD_PRIMARY : KEYWORD_REFERENCES);
    *at = key;
    parse_key_columns(state, property);
    s2x_token_range path = take(at, KEYWORD_REFERENCES) ? take_path(at) : (s2x_token_range){0};
    if (!range_empty(path) && peek(at) == '(') {
        add_object(state, property, path, S2X_ROLE_REQUIRE, S2X_OBJECT_TABLE);
        skip_balanced(at);
    }
    advance(at, peek(at) == KEYWORD_NOT && is_name_at(at, 1) ? 2 : 0);
    node_close(state, property);
    return true;
}

static bool at_property(const cursor *at) {
    switch (peek(at)) {
    case KEYWORD_AS:
    case KEYWORD_PARTITION:
    case KEYWORD_WITH:
    case KEYWORD_DEFAULT:
    case KEYWORD_CREATE:
    case KEYWORD_SELECT:
    case CODE_END:
        return true;
    case KEYWORD_CLUSTER:
        return peek_at(at, 1) == KEYWORD_BY;
    case KEYWORD_FROM:
        return peek_at(at, 1) == KEYWORD_FILES;
    case KEYWORD_OPTIONS:
    case KEYWORD_USING:
        return peek_at(at, 1) == '(';
    default:
        return false;
    }
}

static s2x_token_range take_until_property(cursor *at) {
    uint32_t first = at->index;
    while (!at_property(at)) {
        skip_balanced(at);
    }
    return (s2x_token_range){first, at->index};
}

/* (LIKE | CLONE | COPY | AS REPLICA OF) path [FOR SYSTEM_TIME AS OF ...] */
bool parse_copied_table(parser *state, s2x_node *statement) {
    cursor *at = &state->at;
    bool replica = peek(at) == KEYWORD_AS && peek_at(at, 1) == KEYWORD_REPLICA;
    uint32_t keyword = peek_at(at, replica);
    if (!replica && keyword != KEYWORD_LIKE && keyword != KEYWORD_CLONE &&
        keyword != KEYWORD_COPY) {
        return false;
    }
    s2x_node *property = open_property(state, statement, keyword);
    advance(at, replica ? 3 : 1);
    s2x_token_range path = take_path(at);
    if (!range_empty(path)) {
        add_object(state, property, path, S2X_ROLE_READ, S2X_OBJECT_TABLE);
    }
    if (peek(at) == KEYWORD_FOR && peek_at(at, 2) == KEYWORD_AS) { /* this AS starts no query */
        advance(at, 4);
        take_until_property(at);
    }
    node_close(state, property);
    return true;
}

/* PARTITION BY expression  |  CLUSTER BY expressions */
static void parse_layout(parser *state, s2x_node *property) {
    s2x_token_range value = take_until_property(&state->at);
    if (property->keyword == KEYWORD_PARTITION && !range_empty(value)) {
        add_value(state, property, value);
        return;
    }
    for (cursor list = cursor_within(&state->at, value); !at_end(&list);) {
        add_value(state, property, take_list_item(&list));
    }
}

static void parse_property_rest(parser *state, s2x_node *property) {
    cursor *at = &state->at;
    if (take_pair(at, KEYWORD_PARTITION, KEYWORD_BY) ||
        take_pair(at, KEYWORD_CLUSTER, KEYWORD_BY)) {
        parse_layout(state, property);
    } else if (take_pair(at, KEYWORD_DEFAULT, KEYWORD_COLLATE)) {
        property->keyword = KEYWORD_COLLATE;
        add_value(state, property, take_until_property(at));
    } else if (take_pair(at, KEYWORD_FROM, KEYWORD_FILES)) {
        property->keyword = KEYWORD_FILES;
        parse_option_list(state, property);
    } else if (take_pair(at, KEYWORD_WITH, KEYWORD_PARTITION)) {
        property->keyword = KEYWORD_COLUMNS;
        advance(at, 1);
        parse_definitions(state, property, S2X_NODE_COLUMNS);
    } else if (take_pair(at, KEYWORD_WITH, KEYWORD_CONNECTION)) {
        property->keyword = KEYWORD_CONNECTION;
        take(at, KEYWORD_DEFAULT);
        take_until_property(at);
    } else if (take(at, KEYWORD_RETURNS)) {
        add_type(state, property, take_until_property(at));
    } else if (peek_at(at, 1) == '(' && take(at, KEYWORD_USING)) { /* FILTER USING (...) */
        parse_expression(state, property);
    } else {
        property->keyword = CODE_NONE;
        skip_balanced(at);
        take_until_property(at);
    }
}

/* It takes one token at least. */
void parse_property(parser *state, s2x_node *parent) {
    if (!parse_options(state, parent)) {
        s2x_node *property = open_property(state, parent, peek(&state->at));
        parse_property_rest(state, property);
        node_close(state, property);
    }
}

void add_properties(parser *state, s2x_node *parent, s2x_token_range tokens) {
    cursor outer = parser_narrow(state, tokens);
    while (!at_end(&state->at)) {
        parse_property(state, parent);
    }
    state->at = outer;
}
