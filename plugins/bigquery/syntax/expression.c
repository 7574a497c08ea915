/* Expressions, as operands with operators between them. Precedence would not change which names
 * an expression uses or where it ends, so there is none. */
#include "syntax/grammar.h"

/* item: expression [alias] */
s2x_node *parse_item(parser *state, s2x_node *parent) {
    s2x_node *item = node_open(state, parent, S2X_NODE_ITEM);
    parse_expression(state, item);
    parse_alias(state, item);
    return node_close(state, item);
}

void parse_expressions(parser *state, s2x_node *parent) {
    do {
        parse_expression(state, parent);
    } while (take(&state->at, ','));
}

/* name {"." name} */
s2x_token_range take_dotted_names(cursor *at) {
    cursor names = *at;
    advance(&names, 1);
    while (peek(&names) == '.' && is_name_at(&names, 1)) {
        names.index += 2;
    }
    s2x_token_range taken = {at->index, names.index};
    at->index = names.index;
    return taken;
}

static inline bool take_constant(cursor *at) {
    switch (peek_kind(at)) {
    case S2X_TOKEN_STRING:
        while (peek_kind(at) == S2X_TOKEN_STRING) { /* 'a' 'b' is one literal */
            at->index++;
        }
        return true;
    case S2X_TOKEN_NUMBER:
    case S2X_TOKEN_PARAMETER:
    case S2X_TOKEN_SYSTEM_VARIABLE:
        at->index++;
        return true;
    default:
        break;
    }
    if (peek(at) == KEYWORD_RANGE && peek_at(at, 1) == '<') { /* RANGE<DATE> '[...)' */
        advance(at, 5);
        return true;
    }
    return take(at, KEYWORD_NULL) || take(at, KEYWORD_TRUE) || take(at, KEYWORD_FALSE) ||
           take(at, KEYWORD_DEFAULT);
}

/* A column, a call, or a literal with its type: DATE '2024-01-01'. */
static inline void parse_named_operand(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    if (peek_kind(at) == S2X_TOKEN_WORD && peek_kind_at(at, 1) == S2X_TOKEN_STRING) {
        advance(at, 1);
        take_constant(at);
        return;
    }
    s2x_token_range names = take_dotted_names(at);
    if (peek(at) == '(') {
        parse_call(state, expression, names);
    } else {
        node_add(state, expression, S2X_NODE_COLUMN, names);
    }
}

/* Only what follows its first term shows that `((SELECT 1) UNION ALL (SELECT 2))` is a query. */
static bool turn_into_subquery(parser *state, s2x_node *group, s2x_node *inner) {
    s2x_node *operand = inner->children;
    if (!s2x_node_sole_operand(inner) || operand->kind != S2X_NODE_SUBQUERY || operand->flags ||
        !(at_query_tail(&state->at) || peek(&state->at) == ')')) {
        return false;
    }
    group->kind = S2X_NODE_SUBQUERY;
    inner->kind = S2X_NODE_QUERY;
    inner->children = inner->last_child = operand->children;
    parse_query_tail(state, inner);
    node_close(state, inner);
    return true;
}

/* The first field of a tuple was parsed before the comma showed what it is. */
static void turn_into_tuple(parser *state, s2x_node *group, s2x_node *first) {
    group->kind = S2X_NODE_STRUCT;
    group->children = group->last_child = NULL;
    s2x_node *item = node_add(state, group, S2X_NODE_ITEM, first->tokens);
    item->children = item->last_child = first;
    while (take(&state->at, ',')) {
        parse_item(state, group);
    }
}

/* "(" query ")"  |  "(" expression ")"  |  "(" expression "," expression ... ")" */
static s2x_node *parse_group(parser *state, s2x_node *expression) {
    s2x_node *group = node_open(state, expression, S2X_NODE_EXPRESSION);
    advance(&state->at, 1);
    if (at_query_keyword(&state->at)) {
        group->kind = S2X_NODE_SUBQUERY;
        parse_query(state, group);
    } else {
        s2x_node *inner = parse_expression(state, group);
        if (peek(&state->at) == ',') {
            turn_into_tuple(state, group, inner);
        } else if (!turn_into_subquery(state, group, inner)) {
            group->children = inner->children;
            group->last_child = inner->last_child;
        }
    }
    expect_close(state, group, ')');
    return node_close(state, group);
}

/* (ARRAY | EXISTS) "(" query ")" */
static void parse_marked_subquery(parser *state, s2x_node *expression, uint16_t flag) {
    s2x_node *subquery = node_open(state, expression, S2X_NODE_SUBQUERY);
    subquery->flags = flag;
    advance(&state->at, 1);
    skip_hint(state);
    parse_parenthesized_query(state, subquery);
    node_close(state, subquery);
}

/* (ARRAY | STRUCT) ["<" ... ">"] */
static void parse_constructor_type(parser *state, s2x_node *value) {
    uint32_t first = state->at.index;
    advance(&state->at, 1);
    skip_type_parameters(&state->at);
    if (state->at.index > first + 1) {
        add_type(state, value, (s2x_token_range){first, state->at.index});
    }
}

/* [ARRAY [type]] "[" expressions "]" */
static void parse_array(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    s2x_node *array = node_open(state, expression, S2X_NODE_ARRAY);
    if (peek(at) == KEYWORD_ARRAY) {
        parse_constructor_type(state, array);
    }
    if (expect(state, array, '[')) {
        if (peek(at) != ']') {
            parse_expressions(state, array);
        }
        expect_close(state, array, ']');
    }
    node_close(state, array);
}

/* STRUCT [type] "(" [item {"," item}] ")" */
static void parse_struct(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    s2x_node *value = node_open(state, expression, S2X_NODE_STRUCT);
    parse_constructor_type(state, value);
    if (expect(state, value, '(')) {
        for (bool more = peek(at) != ')'; more; more = take(at, ',')) {
            parse_item(state, value);
        }
        expect_close(state, value, ')');
    }
    node_close(state, value);
}

/* CASE [expression] {WHEN expression THEN expression} [ELSE expression] END */
static void parse_case(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    s2x_node *choice = node_open(state, expression, S2X_NODE_CASE);
    advance(at, 1);
    if (peek(at) != KEYWORD_WHEN) {
        parse_expression(state, choice)->flags |= S2X_NODE_CONDITION;
    }
    while (take(at, KEYWORD_WHEN)) {
        parse_expression(state, choice)->flags |= S2X_NODE_CONDITION;
        expect(state, choice, KEYWORD_THEN);
        parse_expression(state, choice);
    }
    if (take(at, KEYWORD_ELSE)) {
        parse_expression(state, choice);
    }
    expect(state, choice, KEYWORD_END);
    node_close(state, choice);
}

/* WITH "(" {name AS expression ","} expression ")" */
static void parse_let(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    s2x_node *let = node_open(state, expression, S2X_NODE_LET);
    advance(at, 2);
    while (at_name(at) && peek_at(at, 1) == KEYWORD_AS) {
        s2x_node *item = node_open(state, let, S2X_NODE_ITEM);
        parse_name(state, item);
        advance(at, 1);
        parse_expression(state, item);
        node_close(state, item);
        expect(state, let, ',');
    }
    parse_expression(state, let);
    expect_close(state, let, ')');
    node_close(state, let);
}

/* INTERVAL expression part [TO part] */
static void parse_interval(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    advance(at, 1);
    parse_expression(state, expression);
    if (peek_kind(at) == S2X_TOKEN_WORD) {
        advance(at, peek_at(at, 1) == KEYWORD_TO ? 3 : 1);
    }
}

/* The reserved words that are functions too. */
static bool at_reserved_function(const cursor *at) {
    switch (peek(at)) {
    case KEYWORD_CAST:
    case KEYWORD_COLLATE:
    case KEYWORD_CUBE:
    case KEYWORD_EXTRACT:
    case KEYWORD_GROUPING:
    case KEYWORD_IF:
    case KEYWORD_LEFT:
    case KEYWORD_RANGE:
    case KEYWORD_RIGHT:
    case KEYWORD_ROLLUP:
    case KEYWORD_UNNEST:
        return peek_at(at, 1) == '(';
    default:
        return false;
    }
}

static void parse_compound_operand(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    uint32_t code = peek(at);
    if (code == '(') {
        parse_group(state, expression);
    } else if (code == KEYWORD_EXISTS || (code == KEYWORD_ARRAY && peek_at(at, 1) == '(')) {
        parse_marked_subquery(state, expression,
                              code == KEYWORD_EXISTS ? S2X_NODE_AFTER_EXISTS
                                                     : S2X_NODE_AFTER_ARRAY);
    } else if (code == KEYWORD_ARRAY || code == '[') {
        parse_array(state, expression);
    } else if (code == KEYWORD_STRUCT) {
        parse_struct(state, expression);
    } else if (code == KEYWORD_CASE) {
        parse_case(state, expression);
    } else if (code == KEYWORD_INTERVAL) {
        parse_interval(state, expression);
    } else if (code == KEYWORD_WITH && peek_at(at, 1) == '(') {
        parse_let(state, expression);
    } else {
        parse_missing(state, expression);
    }
}

static inline void parse_operand(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    if (at_name(at) || at_reserved_function(at)) {
        parse_named_operand(state, expression);
    } else if (!take_constant(at)) {
        parse_compound_operand(state, expression);
    }
}

/* "." name  |  "." call  |  "[" expression "]"  |  IS [NOT] value  |  COLLATE string */
static bool parse_suffix(parser *state, s2x_node *expression) {
    cursor *at = &state->at;
    if (peek(at) == '.' && is_name_at(at, 1)) {
        s2x_token_range name = {at->index + 1, at->index + 2};
        advance(at, 2);
        if (peek(at) == '(') {
            parse_chained_call(state, expression, name);
        } else {
            node_add(state, expression, S2X_NODE_FIELD, name);
        }
    } else if (take_pair(at, '.', '(')) { /* (name).(SAFE.LEFT)(2) */
        s2x_token_range name = take_dotted_names(at);
        if (expect(state, expression, ')') && peek(at) == '(') {
            parse_chained_call(state, expression, name);
        }
    } else if (peek(at) == '[') {
        s2x_node *subscript = node_open(state, expression, S2X_NODE_SUBSCRIPT);
        advance(at, 1);
        parse_expression(state, subscript);
        expect_close(state, subscript, ']');
        node_close(state, subscript);
    } else if (peek(at) == KEYWORD_IS) {
        uint32_t value = 1 + (peek_at(at, 1) == KEYWORD_NOT);
        if (peek_at(at, value) == KEYWORD_DISTINCT) {
            return false;
        }
        advance(at, value + 1);
    } else if (peek(at) == KEYWORD_COLLATE && peek_at(at, 1) != '(') {
        advance(at, 2);
    } else {
        return false;
    }
    return true;
}

static bool take_operator(parser *state) {
    cursor *at = &state->at;
    switch (peek(at)) {
    case '+':
    case '-':
    case '*':
    case '/':
    case '&':
    case '|':
    case '^':
    case '=':
    case '<':
    case '>':
    case SYMBOL_OPERATOR:
    case SYMBOL_SHIFT_RIGHT:
    case KEYWORD_AND:
    case KEYWORD_OR:
    case KEYWORD_BETWEEN:
    case KEYWORD_LIKE:
    case KEYWORD_IN:
        advance(at, 1);
        break;
    case KEYWORD_NOT: /* NOT IN, NOT LIKE, NOT BETWEEN */
        advance(at, 2);
        break;
    case KEYWORD_IS: /* IS [NOT] DISTINCT FROM, whose FROM starts no clause */
        advance(at, peek_at(at, 1) == KEYWORD_NOT ? 4 : 3);
        break;
    default:
        return false;
    }
    skip_hint(state);
    if (peek(at) == KEYWORD_ANY || peek(at) == KEYWORD_SOME || peek(at) == KEYWORD_ALL) {
        advance(at, 1);
    }
    return true;
}

static void skip_prefixes(cursor *at) {
    for (uint32_t code = peek(at); code == KEYWORD_NOT || code == '-' || code == '+' || code == '~';
         code = peek(at)) {
        at->index++;
    }
}

/* What follows most operands. Asking for it first spares them the search for a suffix and for an
 * operator. */
static bool at_expression_end(const cursor *at) {
    static const bool ends[CODE_COUNT] = {
        [','] = true,           [')'] = true,           [CODE_END] = true,
        [KEYWORD_AS] = true,    [KEYWORD_FROM] = true,  [KEYWORD_WHEN] = true,
        [KEYWORD_THEN] = true,  [KEYWORD_ELSE] = true,  [KEYWORD_END] = true,
        [KEYWORD_GROUP] = true, [KEYWORD_ORDER] = true, [KEYWORD_WHERE] = true};
    return ends[peek(at)];
}

/* expression: {prefix} operand {suffix} [operator expression] */
s2x_node *parse_expression(parser *state, s2x_node *parent) {
    s2x_node *expression = node_open(state, parent, S2X_NODE_EXPRESSION);
    if (!parser_descend(state)) {
        return expression;
    }
    do {
        skip_prefixes(&state->at);
        parse_operand(state, expression);
        if (at_expression_end(&state->at)) {
            break;
        }
        while (parse_suffix(state, expression)) {
        }
    } while (take_operator(state));
    parser_ascend(state);
    return node_close(state, expression);
}

/* column {suffix} "=" expression {"," ...} */
void parse_assignments(parser *state, s2x_node *parent) {
    do {
        s2x_node *assignment = node_open(state, parent, S2X_NODE_ASSIGNMENT);
        s2x_node *column = node_open(state, assignment, S2X_NODE_EXPRESSION);
        parse_operand(state, column);
        while (parse_suffix(state, column)) {
        }
        node_close(state, column);
        expect(state, assignment, '=');
        parse_expression(state, assignment);
        node_close(state, assignment);
    } while (take(&state->at, ','));
}
