/* FROM clauses: what each item is, and how joins put their columns together. */
#include "lineage/analysis.h"
#include "syntax/path.h"

const object_use *find_use(const analysis *state, const s2x_node *path) {
    return s2x_map_get(&state->uses, path_key(&state->at, path));
}

/* The key is the pointer at `key`, which must stay there. */
static void **row_slot(analysis *state, const void *key) {
    return slot_of(state, &state->rows, (s2x_text){key, sizeof(void *)});
}

origin *row_of_object(analysis *state, const s2x_object *const *table) {
    void **slot = row_slot(state, table);
    *slot = *slot ? *slot : origin_of_table(&state->work, *table, (s2x_field_list){0});
    return *slot;
}

origin *row_of_use(analysis *state, const object_use *table) {
    origin_store *work = &state->work;
    const object_version *version = known_version(state->plan, table->before);
    bool sure = !version->unsure && !table->history->disputed;
    work->unsure |= !sure && version->table.columns.count;
    void **slot = row_slot(state, table->before ? (const void *)&table->before : &table->history);
    if (!*slot) {
        origin *rest = origin_new(work, ORIGIN_TABLE);
        rest->table = table->mention->object;
        rest->name = all_columns();
        rest->closed = sure && (version->table.flags & S2X_TABLE_COMPLETE);
        *slot = origin_of_rest(work, rest, version->table.columns);
    }
    return *slot;
}

void forget_row(analysis *state, object_version *const *changed) {
    *row_slot(state, changed) = NULL;
}

s2x_text last_segment(const analysis *state, const s2x_node *path) {
    cursor rest = cursor_within(&state->at, path->tokens);
    s2x_token_range last = take_segment(&rest);
    while (!at_end(&rest)) {
        last = take_segment(&rest);
    }
    return segment_name(&state->at, last);
}

static relation elements_of(analysis *state, origin *array) {
    const s2x_field *element = array->typed ? array->typed->element : NULL;
    return (relation){origin_with_type(state, array, element), state->work.constant, true};
}

static relation trace_array_path(analysis *state, const scope *names, const s2x_node *path) {
    cursor rest = cursor_within(&state->at, path->tokens);
    origin *array = scope_resolve_qualifier(state, names, segment_name(&rest, take_segment(&rest)));
    while (!at_end(&rest)) {
        array = origin_member(&state->work, array, segment_name(&rest, take_segment(&rest)));
        array->proven = true;
    }
    note_column(state, path, array);
    return elements_of(state, array);
}

static relation unknown_table(analysis *state, const s2x_node *path) {
    return (relation){origin_unknown(&state->work, cursor_text(&state->at, path->tokens),
                                     "nothing is known about this table"),
                      state->work.constant, false};
}

relation trace_path(analysis *state, const scope *names, const s2x_node *path) {
    if (path->detail == S2X_PATH_LOCAL) {
        if (path->referent->kind == S2X_NODE_CTE) {
            return trace_cte(state, path->referent);
        }
        const relation *parameter = s2x_map_get(&state->table_parameters, name_of(state, path));
        return parameter ? *parameter : unknown_table(state, path);
    }
    const object_use *table = find_use(state, path);
    if (path->detail == S2X_PATH_ARRAY ||
        (path->detail == S2X_PATH_DOUBTFUL &&
         (!table || scope_knows(state, names, name_of(state, path))))) {
        if (table) {
            ((object_use *)table)->is_array = true;
        }
        return trace_array_path(state, names, path);
    }
    if (table && table->history) {
        return (relation){row_of_use(state, table), state->work.constant, false};
    }
    s2x_text name = s2x_name_parse(last_segment(state, path)).leaf;
    relation temporary = script_table(&state->script, name).rows;
    if (!temporary.row && state->routine && (state->statement->flags & S2X_STATEMENT_DEFERRED)) {
        return borrow_table(state, name);
    }
    return temporary.row ? temporary : unknown_table(state, path);
}

/* Several arrays are zipped into a struct. */
static relation trace_unnest(analysis *state, const scope *names, const s2x_node *unnest) {
    const s2x_node *array = unnest->children;
    if (!array->next || array->next->kind != S2X_NODE_EXPRESSION) {
        return elements_of(state, trace_expression(state, names, array));
    }
    origin *zipped = origin_new(&state->work, ORIGIN_COMPUTED);
    for (; array && array->kind == S2X_NODE_EXPRESSION; array = array->next) {
        origin_add(&state->work, zipped, trace_expression(state, names, array), S2X_FLOW_DIRECT);
    }
    return elements_of(state, zipped);
}

/* `left` has the items before this one, which an array or a LATERAL subquery may use. */
static relation trace_source(analysis *state, const scope *left, const s2x_node *item) {
    switch (item->kind) {
    case S2X_NODE_TABLE:
        return trace_path(state, left, item->children);
    case S2X_NODE_UNNEST:
        return trace_unnest(state, left, item);
    case S2X_NODE_TABLE_CALL:
        return trace_table_call(state, left, item->children, NULL);
    default: {
        bool lateral = item->flags & S2X_NODE_LATERAL;
        return trace_query(state, lateral ? left : left->outer, item->children);
    }
    }
}

static void add_offset(analysis *state, scope *own, const s2x_node *offset, origin *array) {
    origin *position = origin_new(&state->work, ORIGIN_COMPUTED);
    origin_add(&state->work, position, array, S2X_FLOW_INDIRECT);
    position->scalar = true;
    shape *column = shape_new(&state->work);
    s2x_text alias = alias_of(state, offset);
    shape_add_named(&state->work, column, alias.size ? alias : s2x_text_from("offset"), position);
    scope_add_columns(state, own, column);
}

static scope trace_item(analysis *state, const scope *left, const s2x_node *item) {
    scope own = scope_new(state, left->outer);
    if (item->kind == S2X_NODE_FROM) {
        own.outer = left->columns ? left : left->outer;
        trace_from(state, &own, item);
        return own;
    }
    relation source = trace_source(state, left, item);
    s2x_text alias = alias_of(state, item);
    if (!alias.size && item->kind == S2X_NODE_TABLE) {
        alias = last_segment(state, item->children);
    }
    scope_add_relation(state, &own, source, alias);
    const s2x_node *offset = s2x_node_child(item, S2X_NODE_OFFSET);
    if (offset) {
        add_offset(state, &own, offset, source.row);
    }
    return own;
}

static origin *using_column(analysis *state, const scope *side, s2x_text name) {
    origin *found = side->columns ? shape_lookup(&state->work, side->columns, name) : NULL;
    if (!found && side->only_row) {
        found = origin_member(&state->work, side->only_row, name);
    }
    if (!found) {
        return origin_unknown(&state->work, name, "one side of the join lacks this column");
    }
    found->proven = true;
    return found;
}

/* The USING columns come first and once. INNER and LEFT joins take their values from the left,
 * RIGHT from the right, and FULL from either. */
static void join_using(analysis *state, scope *left, const scope *right, const s2x_node *using,
                       uint16_t sides) {
    origin_store *work = &state->work;
    shape *keys = shape_new(work);
    for (const s2x_node *key = using->children; key; key = key->next) {
        s2x_text name = name_of(state, key);
        origin *values[] = {using_column(state, left, name), using_column(state, right, name)};
        origin *value = values[sides == S2X_NODE_KEEPS_RIGHT];
        if (sides == (S2X_NODE_KEEPS_LEFT | S2X_NODE_KEEPS_RIGHT)) {
            value = origin_wrap(work, ORIGIN_CARRIED, value);
            origin_add(work, value, values[1], S2X_FLOW_DIRECT);
        }
        shape_add_named(work, keys, name, value);
        for (size_t side = 0; side < S2X_COUNT(values); side++) {
            origin_add_clause(work, left->filters, values[side], S2X_FLOW_FILTER, S2X_CLAUSE_JOIN);
            check_name(state, key->tokens.first, values[side]);
        }
    }
    shape *left_rest = shape_edit(work, left->columns, keys, NULL);
    scope_set_columns(left, keys);
    scope_add_columns(state, left, left_rest);
    scope_add_columns(state, left, shape_edit(work, right->columns, keys, NULL));
}

static void join(analysis *state, scope *left, const scope *right, const s2x_node *using,
                 uint16_t sides) {
    bool first = !left->columns;
    if (using && !first) {
        join_using(state, left, right, using, sides);
    } else {
        scope_add_columns(state, left, right->columns);
    }
    scope_add_ranges_of(state, left, right);
    origin_add(&state->work, left->filters, right->filters, S2X_FLOW_FILTER);
    left->only_row = first ? right->only_row : NULL;
    left->only_value = right->only_value;
}

static bool is_item_suffix(const s2x_node *part) {
    return part && (part->kind == S2X_NODE_PIVOT || part->kind == S2X_NODE_UNPIVOT ||
                    part->kind == S2X_NODE_MATCH || part->kind == S2X_NODE_CLAUSE);
}

/* Traces the item at `part` with its suffixes, and steps `part` past them. */
static scope trace_operand(analysis *state, const scope *left, const s2x_node **part) {
    scope own = trace_item(state, left, *part);
    for (*part = (*part)->next; is_item_suffix(*part); *part = (*part)->next) {
        if ((*part)->kind != S2X_NODE_CLAUSE) {
            own = scope_of(state, left->outer, trace_reshape(state, &own, *part),
                           alias_of(state, *part));
        }
    }
    return own;
}

static bool is_condition(const s2x_node *part) {
    return part->kind == S2X_NODE_ON || part->kind == S2X_NODE_USING;
}

static s2x_text join_key(const s2x_node *operation) {
    return S2X_KEY(operation->tokens.first);
}

/* Conditions pair with joins as brackets do. In `a JOIN b JOIN c ON x USING (y)` the USING is the
 * first join's, whose right side is thus `b JOIN c`. Maps each such join to its condition. */
static s2x_map find_late_conditions(analysis *state, const s2x_node *from) {
    s2x_map conditions = {0};
    S2X_ARRAY(const s2x_node *) open = {0};
    const s2x_node *latest = NULL;
    for (const s2x_node *part = from->children; part; part = part->next) {
        if (part->kind == S2X_NODE_JOIN) {
            latest = part;
            if (part->flags & S2X_NODE_COMMA) {
                open.count = 0;
            } else if (!(part->flags & (S2X_NODE_CROSS | S2X_NODE_BY_NAME))) {
                S2X_PUSH(state->work.context, open) = part;
            }
        } else if (is_condition(part) && open.count && open.items[--open.count] != latest) {
            *slot_of(state, &conditions, join_key(open.items[open.count])) = (void *)part;
        }
    }
    return conditions;
}

/* Joins the items from `part` up to `end` to `names`. */
static void trace_joins(analysis *state, scope *names, const s2x_node *part, const s2x_node *end,
                        const s2x_map *late_conditions) {
    const s2x_node *operation = NULL;
    state->depth++;
    while (part != end) {
        if (part->kind == S2X_NODE_JOIN || is_condition(part)) {
            operation = part->kind == S2X_NODE_JOIN ? part : operation;
            if (part->kind == S2X_NODE_ON) {
                trace_clause(state, names, part, names->filters, S2X_FLOW_FILTER);
            }
            part = part->next;
            continue;
        }
        const s2x_node *late = operation ? s2x_map_get(late_conditions, join_key(operation)) : NULL;
        scope right;
        if (late && state->depth < NESTING_LIMIT) {
            right = scope_new(state, names);
            trace_joins(state, &right, part, late, late_conditions);
            part = late;
        } else {
            state->too_deep |= late != NULL;
            right = trace_operand(state, names, &part);
        }
        join(state, names, &right, part != end && part->kind == S2X_NODE_USING ? part : NULL,
             operation ? operation->flags & (S2X_NODE_KEEPS_LEFT | S2X_NODE_KEEPS_RIGHT) : 0);
    }
    state->depth--;
}

void trace_from(analysis *state, scope *names, const s2x_node *from) {
    s2x_map late_conditions = find_late_conditions(state, from);
    trace_joins(state, names, from->children, NULL, &late_conditions);
}
