/* What INSERT, UPDATE, DELETE and MERGE put into the columns of their target. */
#include "lineage/analysis.h"

/* The origin that gathers all that the statement puts into `name`. */
static origin *column_of_change(workspace *work, shape *columns, s2x_text name) {
    const field *found = shape_find(work, columns, name);
    if (found) {
        return found->value;
    }
    origin *value = origin_new(work, ORIGIN_CARRIED);
    shape_add_named(work, columns, name, value);
    return value;
}

/* The columns that an insert fills, in order: those that it lists, or else the table's. */
static shape *inserted_columns(analysis *state, const node *insert, origin *target,
                               change *result) {
    workspace *work = &state->work;
    const node *list = node_child(insert, NODE_COLUMNS);
    const shape *named = list ? names_in(state, list) : shape_of(work, target, FIELD_REST_OF_TABLE);
    shape *columns = shape_new(work);
    for (uint32_t index = 0; index < named->fields.count; index++) {
        field column = named->fields.items[index];
        if (field_is_rest(&column)) {
            column.value = origin_new(work, ORIGIN_CARRIED);
            shape_add(work, result->columns, column);
        } else {
            column.value = column_of_change(work, result->columns, column.name);
        }
        shape_add(work, columns, column);
    }
    return columns;
}

/* [COLUMNS] (QUERY | ROW...). An empty ROW is MERGE's INSERT ROW, which takes all in `names`. */
static void trace_insert(analysis *state, const scope *names, const node *insert, origin *target,
                         change *result) {
    workspace *work = &state->work;
    const shape *columns = inserted_columns(state, insert, target, result);
    for (const node *part = insert->children; part; part = part->next) {
        if (part->kind == NODE_QUERY) {
            relation rows = trace_query(state, NULL, part);
            origin_add(work, result->filters, rows.filters, S2X_FLOW_FILTER);
            shape_pour(work, columns, columns_of(state, rows));
        } else if (part->kind == NODE_ROW && !part->children && names) {
            shape_pour(work, columns, names->columns);
        } else if (part->kind == NODE_ROW) {
            shape *values = shape_new(work);
            for (const node *value = part->children; value; value = value->next) {
                shape_add_named(work, values, (s2x_text){0}, trace_expression(state, names, value));
            }
            shape_pour(work, columns, values);
        }
    }
}

/* What `SET column.a[0].b = value` adds to the column: `value` in that field, and nothing in the
 * others. `path` is what follows the column, whose origin is `whole`. */
static origin *place_in_field(analysis *state, origin *whole, cursor path, origin *value,
                              uint32_t depth) {
    workspace *work = &state->work;
    while (peek(&path) == '[') {
        skip_balanced(&path);
    }
    if (!take(&path, '.') || at_end(&path)) {
        return value;
    }
    shape *fields = depth < STRUCT_DEPTH_LIMIT ? origin_fields(work, whole) : NULL;
    const field *changed = fields ? shape_find(work, fields, cursor_name(&path, path.index)) : NULL;
    if (!changed) {
        return origin_wrap(work, ORIGIN_COMPUTED, value);
    }
    advance(&path, 1);
    shape *placed = shape_emptied(work, fields);
    if (work->budget >= 0) {
        placed->fields.items[changed - fields->fields.items].value =
            place_in_field(state, changed->value, path, value, depth + 1);
    }
    return origin_struct(work, placed);
}

/* In `SET t.address.city = ...` the column is `address`, if `t` is the target's alias. */
static s2x_text take_assigned_column(cursor *place, s2x_text alias) {
    s2x_text name = cursor_name(place, place->index);
    if (peek_at(place, 1) == '.' && peek_at(place, 2) != CODE_END &&
        (s2x_text_equal_folded(name, alias) ||
         s2x_text_equal_folded(name, s2x_name_parse(alias).leaf))) {
        advance(place, 2);
        name = cursor_name(place, place->index);
    }
    advance(place, 1);
    return name;
}

static void trace_assignments(analysis *state, const scope *names, const node *parent,
                              origin *target, s2x_text alias, change *result) {
    workspace *work = &state->work;
    for (const node *part = parent->children; part; part = part->next) {
        if (part->kind != NODE_ASSIGNMENT) {
            continue;
        }
        cursor place = cursor_within(&state->at, part->children->tokens);
        s2x_text name = take_assigned_column(&place, alias);
        origin *before = origin_member(work, target, name);
        before->proven = true;
        origin *column = column_of_change(work, result->columns, name);
        origin *value = trace_expression(state, names, part->last_child);
        origin_add(work, column, place_in_field(state, before, place, value, 0), S2X_FLOW_DIRECT);
        for (const node *step = part->children->children; step; step = step->next) {
            if (step->kind == NODE_SUBSCRIPT) {
                trace_clause(state, names, step, column, S2X_FLOW_INDIRECT);
            }
        }
    }
}

static void trace_merge(analysis *state, const node *merge, scope *target, s2x_text alias,
                        change *result) {
    scope source = scope_new(state, NULL); /* it cannot see the target */
    trace_from(state, &source, node_child(merge, NODE_FROM));
    scope both = scope_of(state, NULL, (relation){target->only_row, source.filters, false}, alias);
    scope_add_columns(state, &both, source.columns);
    scope_add_ranges_of(state, &both, &source);
    origin_add(&state->work, result->filters, both.filters, S2X_FLOW_FILTER);
    trace_clause(state, &both, node_child(merge, NODE_ON), result->filters, S2X_FLOW_FILTER);
    for (const node *when = node_child(merge, NODE_WHEN); when; when = when->next) {
        const scope *names = when->flags & FLAG_LEFT    ? target
                             : when->flags & FLAG_RIGHT ? &source
                                                        : &both;
        const node *condition = node_child(when, NODE_EXPRESSION);
        if (condition) {
            origin_add(&state->work, result->filters, trace_expression(state, names, condition),
                       S2X_FLOW_FILTER);
        }
        if (when->detail == KEYWORD_INSERT) {
            trace_insert(state, names, when, target->only_row, result);
        } else {
            trace_assignments(state, names, when, target->only_row, alias, result);
        }
    }
}

change trace_change(analysis *state, const node *statement, origin *target) {
    workspace *work = &state->work;
    change result = {shape_new(work), origin_new(work, ORIGIN_COMPUTED)};
    if (statement->detail == S2X_STATEMENT_INSERT) {
        trace_insert(state, NULL, statement, target, &result);
        return result;
    }
    const node *named = node_child(statement, NODE_TARGET);
    s2x_text alias = alias_of(state, named);
    alias = alias.size ? alias : last_segment(state, named->children);
    scope names = scope_of(state, NULL, (relation){target, work->constant, false}, alias);
    if (statement->detail == S2X_STATEMENT_MERGE) {
        trace_merge(state, statement, &names, alias, &result);
        return result;
    }
    const node *from = node_child(statement, NODE_FROM);
    const node *where = node_child(statement, NODE_CLAUSE);
    if (from) {
        trace_from(state, &names, from);
    }
    if (where) {
        trace_clause(state, &names, where, names.filters, S2X_FLOW_FILTER);
    }
    trace_assignments(state, &names, statement, target, alias, &result);
    result.filters = names.filters;
    return result;
}
