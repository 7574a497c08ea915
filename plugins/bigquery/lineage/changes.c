/* What INSERT, UPDATE, DELETE and MERGE put into the columns of their target. */
#include "lineage/analysis.h"

/* The origin that gathers all that the statement puts into `name`. */
static origin *column_of_change(origin_store *work, shape *columns, s2x_text name) {
    const shape_field *found = shape_find(work, columns, name);
    if (found) {
        return found->value;
    }
    origin *value = origin_new(work, ORIGIN_CARRIED);
    shape_add_named(work, columns, name, value);
    return value;
}

/* The columns that an insert fills, in order: those that it lists, or else the table's. */
static shape *inserted_columns(analysis *state, const s2x_node *insert, origin *target,
                               change *result) {
    origin_store *work = &state->work;
    const s2x_node *list = s2x_node_child(insert, S2X_NODE_COLUMNS);
    const shape *named = list ? names_in(state, list) : shape_of(work, target, FIELD_REST_OF_TABLE);
    for (const s2x_node *name = list && state->goal.checks && target->rest ? list->children : NULL;
         name; name = name->next) {
        check_name(state, name->tokens.first, origin_member(work, target, name_of(state, name)));
    }
    shape *columns = shape_new(work);
    for (uint32_t index = 0; index < named->fields.count; index++) {
        shape_field column = named->fields.items[index];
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
static void trace_insert(analysis *state, const scope *names, const s2x_node *insert,
                         origin *target, change *result) {
    origin_store *work = &state->work;
    const shape *columns = inserted_columns(state, insert, target, result);
    for (const s2x_node *part = insert->children; part; part = part->next) {
        if (part->kind == S2X_NODE_QUERY) {
            relation rows = trace_query(state, NULL, part);
            note_query(state, columns_of(state, rows));
            origin_add(work, result->filters, rows.filters, S2X_FLOW_FILTER);
            shape_pour(work, columns, columns_of(state, rows));
        } else if (part->kind == S2X_NODE_ROW && !part->children && names) {
            shape_pour(work, columns, names->columns);
        } else if (part->kind == S2X_NODE_ROW) {
            shape *values = shape_new(work);
            for (const s2x_node *value = part->children; value; value = value->next) {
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
    origin_store *work = &state->work;
    while (peek(&path) == '[') {
        skip_balanced(&path);
    }
    if (!take(&path, '.') || at_end(&path)) {
        return value;
    }
    shape *fields = depth < STRUCT_DEPTH_LIMIT ? origin_fields(work, whole) : NULL;
    const shape_field *changed =
        fields ? shape_find(work, fields, cursor_name(&path, path.index)) : NULL;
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

static void trace_assignments(analysis *state, const scope *names, const s2x_node *parent,
                              origin *target, s2x_text alias, change *result) {
    origin_store *work = &state->work;
    for (const s2x_node *part = parent->children; part; part = part->next) {
        if (part->kind != S2X_NODE_ASSIGNMENT) {
            continue;
        }
        cursor place = cursor_within(&state->at, part->children->tokens);
        s2x_text name = take_assigned_column(&place, alias);
        origin *before = origin_member(work, target, name);
        before->proven = true;
        check_name(state, place.index - 1, before);
        origin *column = column_of_change(work, result->columns, name);
        origin *value = trace_expression(state, names, part->last_child);
        origin_add(work, column, place_in_field(state, before, place, value, 0), S2X_FLOW_DIRECT);
        for (const s2x_node *step = part->children->children; step; step = step->next) {
            if (step->kind == S2X_NODE_SUBSCRIPT) {
                trace_clause(state, names, step, column, S2X_FLOW_INDIRECT);
            }
        }
    }
}

static void trace_merge(analysis *state, const s2x_node *merge, scope *target, s2x_text alias,
                        change *result) {
    scope source = scope_new(state, NULL); /* it cannot see the target */
    trace_from(state, &source, s2x_node_child(merge, S2X_NODE_FROM));
    note_query(state, source.columns);
    scope both = scope_of(state, NULL, (relation){target->only_row, source.filters, false}, alias);
    scope_add_columns(state, &both, source.columns);
    scope_add_ranges_of(state, &both, &source);
    origin_add(&state->work, result->filters, both.filters, S2X_FLOW_FILTER);
    trace_clause(state, &both, s2x_node_child(merge, S2X_NODE_ON), result->filters,
                 S2X_FLOW_FILTER);
    for (const s2x_node *when = s2x_node_child(merge, S2X_NODE_WHEN); when; when = when->next) {
        const scope *names = when->flags & S2X_NODE_TARGET_ONLY   ? target
                             : when->flags & S2X_NODE_SOURCE_ONLY ? &source
                                                                  : &both;
        const s2x_node *condition = s2x_node_child(when, S2X_NODE_EXPRESSION);
        if (condition) {
            origin_add(&state->work, result->filters, trace_expression(state, names, condition),
                       S2X_FLOW_FILTER);
        }
        if (when->keyword == KEYWORD_INSERT) {
            trace_insert(state, names, when, target->only_row, result);
        } else {
            trace_assignments(state, names, when, target->only_row, alias, result);
        }
    }
}

change trace_change(analysis *state, const s2x_node *statement, origin *target) {
    origin_store *work = &state->work;
    change result = {shape_new(work), origin_new(work, ORIGIN_COMPUTED)};
    if (statement->detail == S2X_STATEMENT_INSERT) {
        trace_insert(state, NULL, statement, target, &result);
        return result;
    }
    const s2x_node *named = s2x_node_child(statement, S2X_NODE_TARGET);
    s2x_text alias = alias_of(state, named);
    alias = alias.size ? alias : last_segment(state, named->children);
    scope names = scope_of(state, NULL, (relation){target, work->constant, false}, alias);
    if (statement->detail == S2X_STATEMENT_MERGE) {
        trace_merge(state, statement, &names, alias, &result);
        return result;
    }
    const s2x_node *from = s2x_node_child(statement, S2X_NODE_FROM);
    const s2x_node *where = s2x_node_child(statement, S2X_NODE_CLAUSE);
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
