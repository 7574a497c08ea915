/* FROM clauses: what each item is, and how joins put their columns together. */
#include "lineage/analysis.h"
#include "syntax/path.h"

const use *find_use(const analysis *state, const node *path) {
    return s2x_map_get(&state->uses, path_key(&state->at, path));
}

/* The key is the pointer at `key`, which must stay there. */
static void **row_slot(analysis *state, const void *key) {
    return slot_of(state, &state->rows, (s2x_text){key, sizeof(void *)});
}

origin *row_of_object(analysis *state, const s2x_object *const *table) {
    void **slot = row_slot(state, table);
    *slot = *slot ? *slot : origin_of_table(&state->work, *table, NULL);
    return *slot;
}

origin *row_of_use(analysis *state, const use *table) {
    const outline *columns = known_columns(state->plan, table->before);
    void **slot =
        row_slot(state, table->before ? (const void *)&table->before : &table->mention->object);
    *slot = *slot ? *slot : origin_of_table(&state->work, table->mention->object, columns);
    return *slot;
}

void forget_row(analysis *state, definition *const *changed) {
    *row_slot(state, changed) = NULL;
}

s2x_text last_segment(const analysis *state, const node *path) {
    cursor rest = cursor_within(&state->at, path->tokens);
    token_range last = take_segment(&rest);
    while (!at_end(&rest)) {
        last = take_segment(&rest);
    }
    return segment_name(&state->at, last);
}

static relation elements_of(analysis *state, origin *array) {
    return (relation){array, state->work.constant, true};
}

static relation trace_array_path(analysis *state, const scope *names, const node *path) {
    cursor rest = cursor_within(&state->at, path->tokens);
    origin *array = scope_resolve_qualifier(state, names, segment_name(&rest, take_segment(&rest)));
    while (!at_end(&rest)) {
        array = origin_member(&state->work, array, segment_name(&rest, take_segment(&rest)));
        array->proven = true;
    }
    return elements_of(state, array);
}

relation trace_path(analysis *state, const scope *names, const node *path) {
    s2x_text first = name_of(state, path);
    bool single = path->tokens.end == path->tokens.first + 1;
    relation found = {.filters = state->work.constant};
    if (single && find_cte(state, first, &found)) {
        return found;
    }
    const use *table = find_use(state, path);
    bool doubtful = table && (table->mention->flags & S2X_MENTION_DOUBTFUL);
    if (table && table->mention->object && !(doubtful && scope_knows(state, names, first))) {
        found.row = row_of_use(state, table);
        return found;
    }
    if (table ? !doubtful : single) {
        s2x_text name = s2x_name_parse(last_segment(state, path)).leaf;
        relation temporary = session_table(&state->script, name).rows;
        if (temporary.row) {
            return temporary;
        }
    }
    if (!single && (!table || doubtful)) {
        return trace_array_path(state, names, path);
    }
    found.row = origin_unknown(&state->work, cursor_text(&state->at, path->tokens),
                               "nothing is known about this table");
    return found;
}

/* Several arrays are zipped into a struct. */
static relation trace_unnest(analysis *state, const scope *names, const node *unnest) {
    const node *array = unnest->children;
    if (!array->next || array->next->kind != NODE_EXPRESSION) {
        return elements_of(state, trace_expression(state, names, array));
    }
    origin *zipped = origin_new(&state->work, ORIGIN_COMPUTED);
    for (; array && array->kind == NODE_EXPRESSION; array = array->next) {
        origin_add(&state->work, zipped, trace_expression(state, names, array), S2X_FLOW_DIRECT);
    }
    return elements_of(state, zipped);
}

/* `left` has the items before this one, which an array or a LATERAL subquery may use. */
static relation trace_source(analysis *state, const scope *left, const node *item) {
    switch (item->kind) {
    case NODE_TABLE:
        return trace_path(state, left, item->children);
    case NODE_UNNEST:
        return trace_unnest(state, left, item);
    case NODE_TABLE_CALL:
        return trace_table_call(state, left, item->children, NULL);
    default: {
        bool lateral = state->at.tokens[item->tokens.first - 1].code == KEYWORD_LATERAL;
        return trace_query(state, lateral ? left : left->outer, item->children);
    }
    }
}

static void add_offset(analysis *state, scope *own, const node *offset, origin *array) {
    origin *position = origin_new(&state->work, ORIGIN_COMPUTED);
    origin_add(&state->work, position, array, S2X_FLOW_INDIRECT);
    position->scalar = true;
    shape *column = shape_new(&state->work);
    s2x_text alias = alias_of(state, offset);
    shape_add_named(&state->work, column, alias.size ? alias : s2x_text_from("offset"), position);
    scope_add_columns(state, own, column);
}

static scope trace_item(analysis *state, const scope *left, const node *item) {
    scope own = scope_new(state, left->outer);
    if (item->kind == NODE_FROM) {
        own.outer = left->columns ? left : left->outer;
        trace_from(state, &own, item);
        return own;
    }
    relation source = trace_source(state, left, item);
    s2x_text alias = alias_of(state, item);
    if (!alias.size && item->kind == NODE_TABLE) {
        alias = last_segment(state, item->children);
    }
    scope_add_relation(state, &own, source, alias);
    const node *offset = node_child(item, NODE_OFFSET);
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
static void join_using(analysis *state, scope *left, const scope *right, const node *using,
                       uint16_t sides) {
    workspace *work = &state->work;
    shape *keys = shape_new(work);
    for (const node *key = using->children; key; key = key->next) {
        s2x_text name = name_of(state, key);
        origin *values[] = {using_column(state, left, name), using_column(state, right, name)};
        origin *value = values[sides == FLAG_RIGHT];
        if (sides == (FLAG_LEFT | FLAG_RIGHT)) {
            value = origin_wrap(work, ORIGIN_CARRIED, value);
            origin_add(work, value, values[1], S2X_FLOW_DIRECT);
        }
        shape_add_named(work, keys, name, value);
        origin_add(work, left->filters, values[0], S2X_FLOW_FILTER);
        origin_add(work, left->filters, values[1], S2X_FLOW_FILTER);
    }
    shape *left_rest = shape_edit(work, left->columns, keys, NULL);
    scope_set_columns(left, keys);
    scope_add_columns(state, left, left_rest);
    scope_add_columns(state, left, shape_edit(work, right->columns, keys, NULL));
}

static void join(analysis *state, scope *left, const scope *right, const node *using,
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

static bool is_item_suffix(const node *part) {
    return part && (part->kind == NODE_PIVOT || part->kind == NODE_UNPIVOT ||
                    part->kind == NODE_MATCH || part->kind == NODE_CLAUSE);
}

/* Traces the item at `part` with its suffixes, and steps `part` past them. */
static scope trace_operand(analysis *state, const scope *left, const node **part) {
    scope own = trace_item(state, left, *part);
    for (*part = (*part)->next; is_item_suffix(*part); *part = (*part)->next) {
        if ((*part)->kind != NODE_CLAUSE) {
            own = scope_of(state, left->outer, trace_reshape(state, &own, *part),
                           alias_of(state, *part));
        }
    }
    return own;
}

static bool is_condition(const node *part) {
    return part->kind == NODE_ON || part->kind == NODE_USING;
}

static s2x_text join_key(const node *operation) {
    return (s2x_text){(const char *)&operation->tokens.first, sizeof operation->tokens.first};
}

/* Conditions pair with joins as brackets do. In `a JOIN b JOIN c ON x USING (y)` the USING is the
 * first join's, whose right side is thus `b JOIN c`. Maps each such join to its condition. */
static s2x_map find_late_conditions(analysis *state, const node *from) {
    s2x_map conditions = {0};
    S2X_ARRAY(const node *) open = {0};
    const node *latest = NULL;
    for (const node *part = from->children; part; part = part->next) {
        if (part->kind == NODE_JOIN) {
            uint32_t word = state->at.tokens[part->tokens.first].code;
            latest = part;
            if (word == ',') {
                open.count = 0;
            } else if (word != KEYWORD_CROSS && word != KEYWORD_NATURAL) {
                S2X_PUSH(state->work.context, open) = part;
            }
        } else if (is_condition(part) && open.count && open.items[--open.count] != latest) {
            *slot_of(state, &conditions, join_key(open.items[open.count])) = (void *)part;
        }
    }
    return conditions;
}

/* Joins the items from `part` up to `end` to `names`. */
static void trace_joins(analysis *state, scope *names, const node *part, const node *end,
                        const s2x_map *late_conditions) {
    const node *operation = NULL;
    state->depth++;
    while (part != end) {
        if (part->kind == NODE_JOIN || is_condition(part)) {
            operation = part->kind == NODE_JOIN ? part : operation;
            if (part->kind == NODE_ON) {
                trace_clause(state, names, part, names->filters, S2X_FLOW_FILTER);
            }
            part = part->next;
            continue;
        }
        const node *late = operation ? s2x_map_get(late_conditions, join_key(operation)) : NULL;
        scope right;
        if (late && state->depth < NESTING_LIMIT) {
            right = scope_new(state, names);
            trace_joins(state, &right, part, late, late_conditions);
            part = late;
        } else {
            state->too_deep |= late != NULL;
            right = trace_operand(state, names, &part);
        }
        join(state, names, &right, part != end && part->kind == NODE_USING ? part : NULL,
             operation ? operation->flags : 0);
    }
    state->depth--;
}

void trace_from(analysis *state, scope *names, const node *from) {
    s2x_map late_conditions = find_late_conditions(state, from);
    trace_joins(state, names, from->children, NULL, &late_conditions);
}
