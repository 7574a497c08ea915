/* What statements do to temporary tables. */
#include "lineage/analysis.h"

static void store(analysis *state, s2x_text name, shape *columns, origin *filters) {
    if (state->work.budget >= 0) {
        script_store_table(&state->script, name, relation_of(state, columns, filters));
    }
}

void create_temporary(analysis *state, s2x_text name, change made) {
    bool guarded = state->statement->flags & S2X_STATEMENT_GUARDED;
    slot_contents earlier = guarded ? script_table(&state->script, name) : (slot_contents){0};
    if (!earlier.rows.row) {
        store(state, name, made.columns, made.filters);
    } else if (earlier.maybe_absent) {
        relation created = relation_of(state, made.columns, made.filters);
        script_store_table(&state->script, name,
                           relation_either(&state->work, earlier.rows, created));
    }
}

/* `columns` have carried origins that nothing has read yet. */
static void add_to_column(origin_store *work, shape *columns, shape_field added) {
    const shape_field *known = shape_find(work, columns, added.name);
    if (!known && field_is_rest(&added) && columns->rests.count) {
        known = &columns->fields.items[columns->rests.items[0]];
    }
    if (known) {
        origin_add(work, known->value, added.value, S2X_FLOW_DIRECT);
        return;
    }
    origin *earlier = added.name.size ? shape_lookup(work, columns, added.name) : NULL;
    added.value = origin_wrap(work, ORIGIN_CARRIED, added.value);
    origin_add(work, added.value, earlier ? earlier : work->constant, S2X_FLOW_DIRECT);
    added.kind = earlier ? FIELD_FLOATING : added.kind;
    shape_add(work, columns, added);
}

void change_temporary(analysis *state, s2x_text name, change made) {
    origin_store *work = &state->work;
    relation table = script_table(&state->script, name).rows;
    if (!table.row) {
        table = (relation){origin_unknown(work, name, "nothing is known about this table"),
                           work->constant, false};
    }
    shape *columns = shape_carry(work, columns_of(state, table));
    for (uint32_t index = 0; index < made.columns->fields.count; index++) {
        add_to_column(work, columns, made.columns->fields.items[index]);
    }
    origin *filters = origin_wrap(work, ORIGIN_COMPUTED, table.filters);
    origin_add(work, filters, made.filters, S2X_FLOW_FILTER);
    store(state, name, columns, filters);
}

void empty_temporary(analysis *state, s2x_text name) {
    origin_store *work = &state->work;
    relation table = script_table(&state->script, name).rows;
    if (!table.row) {
        return;
    }
    const shape *before = columns_of(state, table);
    shape *columns = shape_of_empty(work, fields_of_shape(work, before));
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        columns->fields.items[index].kind = before->fields.items[index].kind;
    }
    store(state, name, columns, work->constant);
}

static shape *shape_of_one(origin_store *work, s2x_text name, origin *value) {
    shape *made = shape_new(work);
    shape_add_named(work, made, name, value);
    return made;
}

static shape *with_action(analysis *state, shape *columns, const s2x_node *action) {
    origin_store *work = &state->work;
    const s2x_node *first = action->children;
    s2x_text name = name_of(state, first);
    const shape_field *known = shape_find(work, columns, name);
    shape *named = shape_of_one(work, name, work->constant);
    if (action->keyword == KEYWORD_DROP) {
        return shape_edit(work, columns, named, NULL);
    }
    bool renames = action->keyword == KEYWORD_RENAME && first->next;
    origin *value = shape_lookup(work, columns, name);
    if (renames && !known && value) {
        return shape_edit(work, columns, named,
                          shape_of_one(work, name_of(state, first->next), value));
    }
    shape *changed = shape_edit(work, columns, NULL, NULL);
    if (renames && known && work->budget >= 0) {
        changed->fields.items[known - columns->fields.items].name = name_of(state, first->next);
    } else if (first->kind == S2X_NODE_DEFINITION && !known) {
        const s2x_field *added = field_of_definition(&state->reader, first);
        shape_add_all(work, changed, shape_of_empty(work, (s2x_field_list){&added, 1}));
    }
    return changed;
}

void alter_temporary(analysis *state, s2x_text name) {
    relation table = script_table(&state->script, name).rows;
    if (!table.row) {
        return;
    }
    shape *columns = columns_of(state, table);
    for (const s2x_node *action = state->tree->children; action; action = action->next) {
        if (alteration_changes_columns(action)) {
            columns = with_action(state, columns, action);
        }
    }
    store(state, name, columns, table.filters);
}
