/* The origins of expressions and of select lists. */
#include "lineage/analysis.h"

static bool is_function_without_parentheses(s2x_text word) {
    return word.size > 8 && word.data[7] == '_' &&
           (s2x_text_is(word, "CURRENT_DATE") || s2x_text_is(word, "CURRENT_TIME") ||
            s2x_text_is(word, "CURRENT_DATETIME") || s2x_text_is(word, "CURRENT_TIMESTAMP"));
}

/* name {"." name} */
static origin *trace_column(analysis *state, const scope *names, const node *column) {
    s2x_text name = name_of(state, column);
    if (is_function_without_parentheses(cursor_token_text(&state->at, column->tokens.first)) &&
        !scope_knows(state, names, name)) {
        return state->work.constant;
    }
    bool qualifies = state->at.tokens[column->tokens.first + 1].code == '.';
    origin *value =
        qualifies ? scope_resolve_qualifier(state, names, name) : scope_resolve(state, names, name);
    for (uint32_t index = column->tokens.first + 2; index < column->tokens.end; index += 2) {
        value = origin_member(&state->work, value, cursor_name(&state->at, index));
        value->proven = true;
    }
    return value;
}

static origin *trace_subquery(analysis *state, const scope *names, const node *subquery) {
    workspace *work = &state->work;
    relation result = trace_query(state, names, subquery->children);
    origin *value = origin_new(work, ORIGIN_CARRIED);
    if (!(subquery->flags & FLAG_EXISTS)) {
        const shape *columns = result.value_table ? NULL : columns_of(state, result);
        bool single = columns && columns->fields.count == 1 && !columns->rests.count;
        origin_add(work, value, single ? columns->fields.items[0].value : result.row,
                   S2X_FLOW_DIRECT);
    }
    origin_add(work, value, result.filters, S2X_FLOW_FILTER);
    return value;
}

/* CASE and arrays: the value is one of the parts that are not conditions. */
static origin *trace_alternatives(analysis *state, const scope *names, const node *parent) {
    origin *value = origin_new(&state->work, ORIGIN_CARRIED);
    const outline *typed = outline_of_array_type(state, parent);
    if (typed) {
        origin_add(&state->work, value,
                   origin_struct(&state->work, shape_of_empty(&state->work, typed)),
                   S2X_FLOW_DIRECT);
    }
    for (const node *part = parent->children; part; part = part->next) {
        origin_add(&state->work, value, trace_expression(state, names, part),
                   part->flags & FLAG_CONDITION ? S2X_FLOW_INDIRECT : S2X_FLOW_DIRECT);
    }
    /* [1, 2] holds scalars, but [] and [NULL] take any type. */
    uint16_t last = state->at.tokens[parent->tokens.end - 2].kind;
    value->scalar |=
        parent->kind == NODE_ARRAY && (last == S2X_TOKEN_NUMBER || last == S2X_TOKEN_STRING);
    return value;
}

static shape *with_typed_names(analysis *state, shape *fields, const node *typed) {
    const node *name = typed ? typed->children : NULL;
    for (uint32_t index = 0; name && index < fields->fields.count; index++, name = name->next) {
        fields->fields.items[index].name = name_of(state, name);
    }
    return fields;
}

static origin *trace_struct(analysis *state, const scope *names, const node *value) {
    shape *fields = trace_items(state, names, value);
    return origin_struct(&state->work,
                         with_typed_names(state, fields, node_child(value, NODE_COLUMNS)));
}

/* WITH(name AS expression, ..., expression) */
static origin *trace_let(analysis *state, const scope *names, const node *let) {
    scope inner = {.outer = names};
    for (const node *item = let->children; item->kind == NODE_ITEM; item = item->next) {
        scope_add_range(state, &inner, name_of(state, item->children),
                        trace_expression(state, &inner, item->last_child));
    }
    return trace_expression(state, &inner, let->last_child);
}

static origin *trace_operand(analysis *state, const scope *names, const node *operand) {
    switch (operand->kind) {
    case NODE_COLUMN:
        return trace_column(state, names, operand);
    case NODE_CALL:
        return trace_call(state, names, operand);
    case NODE_SUBQUERY:
        return trace_subquery(state, names, operand);
    case NODE_CASE:
    case NODE_ARRAY:
        return trace_alternatives(state, names, operand);
    case NODE_STRUCT:
        return trace_struct(state, names, operand);
    case NODE_LET:
        return trace_let(state, names, operand);
    default:
        return trace_expression(state, names, operand);
    }
}

static bool is_suffix(const node *part) {
    return part && (part->kind == NODE_FIELD || part->kind == NODE_SUBSCRIPT);
}

/* Traces an operand with its fields and subscripts, and steps `part` past them. */
static origin *trace_chain(analysis *state, const scope *names, const node **part) {
    workspace *work = &state->work;
    origin *value = work->constant;
    if (!is_suffix(*part)) {
        state->depth++;
        value = trace_operand(state, names, *part);
        state->depth--;
        *part = (*part)->next;
    }
    for (; is_suffix(*part); *part = (*part)->next) {
        if ((*part)->kind == NODE_FIELD) {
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

/* Whether only parentheses lie between the ends of an expression and those of its operands. */
static bool has_no_operator(const analysis *state, const node *expression) {
    uint32_t before = expression->children->tokens.first - expression->tokens.first;
    uint32_t after = expression->tokens.end - expression->last_child->tokens.end;
    return before == after &&
           (!before || (before == 1 && state->at.tokens[expression->tokens.first].code == '('));
}

origin *trace_expression(analysis *state, const scope *names, const node *expression) {
    workspace *work = &state->work;
    const node *part = expression->children;
    if (!part) {
        return work->constant;
    }
    origin *value = trace_chain(state, names, &part);
    if (!part && (!value->structured || has_no_operator(state, expression))) {
        return value;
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

void trace_clause(analysis *state, const scope *names, const node *clause, origin *whole,
                  uint32_t kind) {
    for (const node *part = clause->children; part; part = part->next) {
        const node *expression = part->kind == NODE_ITEM ? part->children : part;
        origin_add(&state->work, whole, trace_expression(state, names, expression), kind);
    }
}

static origin *find_window(analysis *state, const scope *names, s2x_text name) {
    for (; names; names = names->outer) {
        const field *found = names->windows ? shape_find(&state->work, names->windows, name) : NULL;
        if (found) {
            return found->value;
        }
    }
    return origin_unknown(&state->work, name, "no window has this name");
}

origin *trace_window(analysis *state, const scope *names, const node *window) {
    origin *keys = origin_new(&state->work, ORIGIN_COMPUTED);
    for (const node *part = window->children; part; part = part->next) {
        if (part->kind == NODE_COLUMN) {
            origin_add(&state->work, keys, find_window(state, names, name_of(state, part)),
                       S2X_FLOW_INDIRECT);
        } else if (part->kind == NODE_CLAUSE) {
            trace_clause(state, names, part, keys, S2X_FLOW_INDIRECT);
        }
    }
    return keys;
}

/* [expression "."] "*" [EXCEPT names] [REPLACE items] */
static shape *trace_star(analysis *state, const scope *names, const node *star) {
    workspace *work = &state->work;
    const node *qualifier = node_child(star, NODE_EXPRESSION);
    const node *dropped = node_child(star, NODE_COLUMNS);
    const node *replaced = node_child(star, NODE_LIST);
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

shape *trace_items(analysis *state, const scope *names, const node *list) {
    const node *item = list->children;
    if (item && item->kind == NODE_STAR && !item->next) {
        return trace_star(state, names, item);
    }
    shape *columns = shape_new(&state->work);
    for (; item; item = item->next) {
        if (item->kind == NODE_STAR) {
            shape_add_all(&state->work, columns, trace_star(state, names, item));
        } else if (item->kind == NODE_ITEM) {
            shape_add_named(&state->work, columns, node_item_name(&state->at, item),
                            trace_expression(state, names, item->children));
        }
    }
    return columns;
}
