/* The origins of expressions and of select lists. */
#include "lineage/analysis.h"

static bool is_function_without_parentheses(s2x_text word) {
    return word.size > 8 && word.data[7] == '_' &&
           (s2x_text_is(word, "CURRENT_DATE") || s2x_text_is(word, "CURRENT_TIME") ||
            s2x_text_is(word, "CURRENT_DATETIME") || s2x_text_is(word, "CURRENT_TIMESTAMP"));
}

/* name {"." name} */
static origin *trace_column(analysis *state, const scope *names, const s2x_node *column) {
    s2x_text name = name_of(state, column);
    if (is_function_without_parentheses(cursor_token_text(&state->at, column->tokens.first)) &&
        !scope_knows(state, names, name)) {
        origin *constant = trace_constant(state, column);
        return state->goal.noise ? trace_noise(state, name, NULL, constant) : constant;
    }
    bool qualifies = state->at.tokens[column->tokens.first + 1].code == '.';
    origin *value =
        qualifies ? scope_resolve_qualifier(state, names, name) : scope_resolve(state, names, name);
    check_name(state, column->tokens.first, value);
    for (uint32_t index = column->tokens.first + 2; index < column->tokens.end; index += 2) {
        value = origin_member(&state->work, value, cursor_name(&state->at, index));
        value->proven = true;
        check_name(state, index, value);
    }
    note_column(state, column, value);
    return value;
}

static origin *trace_subquery(analysis *state, const scope *names, const s2x_node *subquery) {
    origin_store *work = &state->work;
    relation result = trace_query(state, names, subquery->children);
    origin *value = origin_new(work, ORIGIN_CARRIED);
    if (!(subquery->flags & S2X_NODE_AFTER_EXISTS)) {
        const shape *columns = result.value_table ? NULL : columns_of(state, result);
        bool single = columns && columns->fields.count == 1 && !columns->rests.count;
        origin_add(work, value, single ? columns->fields.items[0].value : result.row,
                   S2X_FLOW_DIRECT);
    }
    origin_add(work, value, result.filters, S2X_FLOW_FILTER);
    return value;
}

/* CASE and arrays: the value is one of the parts that are not conditions. */
static origin *trace_alternatives(analysis *state, const scope *names, const s2x_node *parent) {
    origin *value = origin_new(&state->work, ORIGIN_CARRIED);
    const s2x_node *type = s2x_node_child(parent, S2X_NODE_TYPE);
    value->typed = type ? type_of_node(state, type) : NULL;
    if (value->typed && value->typed->fields.count) {
        origin_add(&state->work, value,
                   origin_struct(&state->work, shape_of_empty(&state->work, value->typed->fields)),
                   S2X_FLOW_DIRECT);
    }
    for (const s2x_node *part = type ? type->next : parent->children; part; part = part->next) {
        bool picks = part->flags & S2X_NODE_CONDITION;
        origin_add_clause(&state->work, value, trace_expression(state, names, part),
                          picks ? S2X_FLOW_INDIRECT : S2X_FLOW_DIRECT,
                          picks ? S2X_CLAUSE_CONDITIONAL : 0);
    }
    /* [1, 2] holds scalars, but [] and [NULL] take any type. */
    uint16_t last = state->at.tokens[parent->tokens.end - 2].kind;
    value->scalar |=
        parent->kind == S2X_NODE_ARRAY && (last == S2X_TOKEN_NUMBER || last == S2X_TOKEN_STRING);
    return value;
}

static shape *with_typed_names(analysis *state, shape *fields, const s2x_node *type) {
    const s2x_node *declared = type ? type->children : NULL;
    for (uint32_t index = 0; declared && index < fields->fields.count;
         index++, declared = declared->next) {
        shape_field *member = &fields->fields.items[index];
        const s2x_node *member_type = s2x_node_child(declared, S2X_NODE_TYPE);
        s2x_text name = alias_of(state, declared);
        member->name = name.size ? name : member->name;
        if (state->facts && member_type) {
            member->value =
                origin_with_type(state, member->value, type_of_node(state, member_type));
        }
    }
    return fields;
}

static origin *trace_struct(analysis *state, const scope *names, const s2x_node *value) {
    shape *fields = trace_items(state, names, value);
    return origin_struct(&state->work,
                         with_typed_names(state, fields, s2x_node_child(value, S2X_NODE_TYPE)));
}

/* WITH(name AS expression, ..., expression) */
static origin *trace_let(analysis *state, const scope *names, const s2x_node *let) {
    scope inner = {.outer = names};
    for (const s2x_node *item = let->children; item->kind == S2X_NODE_ITEM; item = item->next) {
        scope_add_range(state, &inner, name_of(state, item->children),
                        trace_expression(state, &inner, item->last_child));
    }
    return trace_expression(state, &inner, let->last_child);
}

static origin *trace_operand(analysis *state, const scope *names, const s2x_node *operand) {
    switch (operand->kind) {
    case S2X_NODE_COLUMN:
        return trace_column(state, names, operand);
    case S2X_NODE_CALL:
        return trace_call(state, names, operand);
    case S2X_NODE_SUBQUERY:
        return trace_subquery(state, names, operand);
    case S2X_NODE_CASE:
    case S2X_NODE_ARRAY:
        return trace_alternatives(state, names, operand);
    case S2X_NODE_STRUCT:
        return trace_struct(state, names, operand);
    case S2X_NODE_LET:
        return trace_let(state, names, operand);
    default:
        return trace_expression(state, names, operand);
    }
}

static bool is_suffix(const s2x_node *part) {
    return part && (part->kind == S2X_NODE_FIELD || part->kind == S2X_NODE_SUBSCRIPT);
}

/* Traces an operand with its fields and subscripts, and steps `part` past them. */
static origin *trace_chain(analysis *state, const scope *names, const s2x_node **part) {
    origin_store *work = &state->work;
    origin *value = work->constant;
    if (!is_suffix(*part)) {
        state->depth++;
        value = trace_operand(state, names, *part);
        state->depth--;
        *part = (*part)->next;
    }
    for (; is_suffix(*part); *part = (*part)->next) {
        if ((*part)->kind == S2X_NODE_FIELD) {
            value = origin_member(work, value, name_of(state, *part));
        } else {
            value = origin_wrap(work, ORIGIN_CARRIED, value);
            state->depth++;
            trace_clause(state, names, *part, value, S2X_FLOW_INDIRECT);
            state->depth--;
        }
    }
    return value;
}

bool has_no_operator(const analysis *state, const s2x_node *expression) {
    uint32_t before = expression->children->tokens.first - expression->tokens.first;
    uint32_t after = expression->tokens.end - expression->last_child->tokens.end;
    return before == after &&
           (!before || (before == 1 && state->at.tokens[expression->tokens.first].code == '('));
}

origin *trace_expression(analysis *state, const scope *names, const s2x_node *expression) {
    origin_store *work = &state->work;
    const s2x_node *part = expression->children;
    if (!part) {
        return trace_constant(state, expression);
    }
    origin *value = trace_chain(state, names, &part);
    if (!part && has_no_operator(state, expression)) {
        return value;
    }
    if (!part && !value->structured) {
        return origin_with_type(state, value, NULL);
    }
    /* Of the operators, only `||` on arrays takes and gives structs. */
    bool joins_arrays =
        part && s2x_text_is(cursor_token_text(&state->at, part->tokens.first - 1), "||");
    value = origin_wrap(work, joins_arrays ? ORIGIN_CARRIED : ORIGIN_COMPUTED, value);
    while (part) {
        origin_add(work, value, trace_chain(state, names, &part), S2X_FLOW_DIRECT);
    }
    return value;
}

static uint32_t clause_bit_of(const s2x_node *clause) {
    if (clause->kind != S2X_NODE_CLAUSE) {
        return clause->kind == S2X_NODE_ON ? S2X_CLAUSE_JOIN : 0;
    }
    switch (clause->keyword) {
    case KEYWORD_GROUP:
    case KEYWORD_PARTITION:
        return S2X_CLAUSE_GROUP_BY;
    case KEYWORD_ORDER:
        return S2X_CLAUSE_SORT;
    default:
        return S2X_CLAUSE_FILTER;
    }
}

void trace_clause(analysis *state, const scope *names, const s2x_node *clause, origin *whole,
                  uint32_t kind) {
    for (const s2x_node *part = clause->children; part; part = part->next) {
        const s2x_node *expression = part->kind == S2X_NODE_ITEM ? part->children : part;
        origin_add_clause(&state->work, whole, trace_expression(state, names, expression), kind,
                          clause_bit_of(clause));
    }
}

static origin *find_window(analysis *state, const scope *names, s2x_text name) {
    for (; names; names = names->outer) {
        const shape_field *found =
            names->windows ? shape_find(&state->work, names->windows, name) : NULL;
        if (found) {
            return found->value;
        }
    }
    return origin_unknown(&state->work, name, "no window has this name");
}

origin *trace_window(analysis *state, const scope *names, const s2x_node *window) {
    origin *keys = origin_new(&state->work, ORIGIN_COMPUTED);
    for (const s2x_node *part = window->children; part; part = part->next) {
        if (part->kind == S2X_NODE_COLUMN) {
            origin_add(&state->work, keys, find_window(state, names, name_of(state, part)),
                       S2X_FLOW_INDIRECT);
        } else if (part->kind == S2X_NODE_CLAUSE) {
            trace_clause(state, names, part, keys, S2X_FLOW_INDIRECT);
        }
    }
    return keys;
}

/* [expression "."] "*" [EXCEPT names] [REPLACE items] */
static shape *trace_star(analysis *state, const scope *names, const s2x_node *star) {
    origin_store *work = &state->work;
    const s2x_node *qualifier = s2x_node_child(star, S2X_NODE_EXPRESSION);
    const s2x_node *dropped = s2x_node_child(star, S2X_NODE_COLUMNS);
    const s2x_node *replaced = s2x_node_child(star, S2X_NODE_LIST);
    shape *columns = names->columns ? names->columns : shape_new(work);
    if (qualifier) {
        columns = shape_of(work, trace_expression(state, names, qualifier), FIELD_REST_OF_TABLE);
    }
    if (!dropped && !replaced) {
        return columns;
    }
    return shape_edit(work, columns, dropped ? names_in(state, dropped) : NULL,
                      replaced ? trace_items(state, names, replaced) : NULL);
}

shape *trace_items(analysis *state, const scope *names, const s2x_node *list) {
    const s2x_node *item = list->children;
    if (item && item->kind == S2X_NODE_STAR && !item->next) {
        return trace_star(state, names, item);
    }
    shape *columns = shape_new(&state->work);
    for (; item; item = item->next) {
        if (item->kind == S2X_NODE_STAR) {
            shape_add_all(&state->work, columns, trace_star(state, names, item));
        } else if (item->kind == S2X_NODE_ITEM) {
            shape_add_named(&state->work, columns, node_item_name(&state->at, item),
                            trace_expression(state, names, item->children));
        }
    }
    return columns;
}
