/* Types, and the definitions of columns, fields and parameters. Nothing here is ever unknown
 * syntax: what is not recognized is passed over, since it can't change what a statement reads. */
#include "syntax/grammar.h"

/* BigQuery allows 15 levels of structs, and each may be in an array. Deeper types have no fields.
 */
enum { TYPE_DEPTH_LIMIT = 34 };

typedef struct type_reader {
    parser *state;
    uint32_t depth;
    bool half_closed; /* the first `>` of the `>>` at the cursor has closed a type */
} type_reader;

static void read_type(type_reader *reader, s2x_node *parent);

static bool at_definition_end(const cursor *at) {
    uint32_t code = peek(at);
    return code == ',' || code == '>' || code == SYMBOL_SHIFT_RIGHT || code == CODE_END;
}

static bool at_column_property(const cursor *at) {
    uint32_t next = peek_at(at, 1);
    switch (peek(at)) {
    case KEYWORD_NOT: /* but not in DEFAULT x IS NOT NULL */
        return next == KEYWORD_NULL && at->tokens[at->index - 1].code != KEYWORD_IS;
    case KEYWORD_OPTIONS:
        return next == '(';
    case KEYWORD_PRIMARY:
        return next == KEYWORD_KEY;
    case KEYWORD_REFERENCES:
    case KEYWORD_CONSTRAINT:
        return is_name_at(at, 1);
    case KEYWORD_DEFAULT:
    case KEYWORD_COLLATE:
        return true;
    default:
        return false;
    }
}

/* A default may hold the brackets of a type, as in DEFAULT ARRAY<INT64>[], or be a comparison. */
static s2x_token_range take_until_column_property(cursor *at, bool nested) {
    uint32_t first = at->index;
    while (!at_end(at) && !(nested && at_definition_end(at)) &&
           (at->index == first || !at_column_property(at))) {
        skip_balanced(at);
    }
    return (s2x_token_range){first, at->index};
}

/* NOT NULL  |  (DEFAULT | COLLATE) value  |  OPTIONS(...)  |  a key */
void parse_column_property(parser *state, s2x_node *parent, bool nested) {
    cursor *at = &state->at;
    if (parse_options(state, parent) || parse_constraint(state, parent)) {
        return;
    }
    s2x_node *property = node_open(state, parent, S2X_NODE_PROPERTY);
    uint32_t code = peek(at);
    if (take_pair(at, KEYWORD_NOT, KEYWORD_NULL)) {
        property->keyword = KEYWORD_NULL;
    } else if (take(at, KEYWORD_DEFAULT) || take(at, KEYWORD_COLLATE)) {
        property->keyword = (uint16_t)code;
        add_value(state, property, take_until_column_property(at, nested));
    } else {
        take_until_column_property(at, nested);
    }
    node_close(state, property);
}

/* [name] [type] {property} */
static void read_definition(type_reader *reader, s2x_node *definition, bool named) {
    parser *state = reader->state;
    cursor *at = &state->at;
    if (named) {
        node_add(state, definition, S2X_NODE_NAME, (s2x_token_range){at->index, at->index + 1});
        advance(at, 1);
    }
    if (!at_definition_end(at) && !at_column_property(at)) {
        read_type(reader, definition);
    }
    while (!at_end(at) && !(reader->depth && at_definition_end(at))) {
        parse_column_property(state, definition, reader->depth > 0);
    }
    node_close(state, definition);
}

/* STRUCT<INT64, STRING NOT NULL> has no names. */
static bool at_field_name(const cursor *at) {
    cursor next = *at;
    advance(&next, 1);
    return (peek_kind(&next) == S2X_TOKEN_WORD || peek_kind(&next) == S2X_TOKEN_QUOTED_NAME) &&
           !at_column_property(&next);
}

/* definition {"," definition} ">" */
static void read_type_parameters(type_reader *reader, s2x_node *type) {
    parser *state = reader->state;
    cursor *at = &state->at;
    reader->depth++;
    for (bool more = !at_definition_end(at); more; more = take(at, ',') && !at_definition_end(at)) {
        bool named = type->keyword != KEYWORD_ARRAY && at_field_name(at);
        read_definition(reader, node_open(state, type, S2X_NODE_DEFINITION), named);
    }
    reader->depth--;
    if (peek(at) == SYMBOL_SHIFT_RIGHT && !reader->half_closed && reader->depth) {
        reader->half_closed = true;
        type->flags = S2X_NODE_ENDS_IN_TOKEN;
    } else if (take(at, SYMBOL_SHIFT_RIGHT) || take(at, '>')) {
        reader->half_closed = false;
    }
}

/* ANY TYPE  |  name {"." name} ["<" definitions ">"] ["(" sizes ")"] */
static void read_type(type_reader *reader, s2x_node *parent) {
    cursor *at = &reader->state->at;
    s2x_node *type = node_open(reader->state, parent, S2X_NODE_TYPE);
    take(at, KEYWORD_ANY);
    type->keyword = code_is_keyword(peek(at)) ? (uint16_t)peek(at) : CODE_NONE;
    do {
        advance(at, 1);
    } while (take(at, '.'));
    if (reader->depth < TYPE_DEPTH_LIMIT && take(at, '<')) {
        read_type_parameters(reader, type);
    } else {
        skip_type_parameters(at);
    }
    if (peek(at) == '(') {
        skip_balanced(at);
    }
    node_close(reader->state, type);
    type->tokens.end += type->flags & S2X_NODE_ENDS_IN_TOKEN;
}

void add_type(parser *state, s2x_node *parent, s2x_token_range tokens) {
    if (!range_empty(tokens)) {
        cursor outer = parser_narrow(state, tokens);
        read_type(&(type_reader){.state = state}, parent);
        state->at = outer;
    }
}

/* [IN | OUT | INOUT], which a parameter may also be called: `out INT64`. */
static void take_parameter_mode(cursor *at, s2x_node *definition) {
    s2x_text word = cursor_token_text(at, at->index);
    bool gives_back = s2x_text_is(word, "OUT") || s2x_text_is(word, "INOUT");
    if ((gives_back || peek(at) == KEYWORD_IN) && peek_kind_at(at, 2) == S2X_TOKEN_WORD &&
        peek_at(at, 1) != KEYWORD_ANY) {
        definition->flags = gives_back ? S2X_NODE_GIVES_BACK : 0;
        advance(at, 1);
    }
}

/* PRIMARY KEY ...  |  [CONSTRAINT name] FOREIGN KEY ... A column may be called `constraint`. */
static bool at_table_constraint(const cursor *at) {
    return peek_at(at, 1) == KEYWORD_KEY ||
           (peek(at) == KEYWORD_CONSTRAINT && peek_at(at, 3) == KEYWORD_KEY);
}

void add_definition(parser *state, s2x_node *parent, s2x_token_range tokens) {
    cursor outer = parser_narrow(state, tokens);
    if (at_table_constraint(&state->at)) {
        if (!parse_constraint(state, parent)) {
            node_add(state, parent, S2X_NODE_PROPERTY, tokens);
        }
    } else if (!range_empty(tokens)) {
        s2x_node *definition = node_open(state, parent, S2X_NODE_DEFINITION);
        if (parent->kind == S2X_NODE_PARAMETERS) {
            take_parameter_mode(&state->at, definition);
        }
        read_definition(&(type_reader){.state = state}, definition, true);
    }
    state->at = outer;
}

/* "(" definition {"," definition} ")". An empty list gets no node. */
void parse_definitions(parser *state, s2x_node *parent, uint8_t kind) {
    s2x_token_range inside;
    if (take_group(&state->at, &inside) && !range_empty(inside)) {
        s2x_node *list = node_add(state, parent, kind, inside);
        for (cursor at = cursor_within(&state->at, inside); !at_end(&at);) {
            add_definition(state, list, take_list_item(&at));
        }
    }
}
