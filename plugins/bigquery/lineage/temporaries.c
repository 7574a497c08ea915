/* What statements do to temporary tables. */
#include "lineage/analysis.h"

static void store(analysis *state, s2x_text name, shape *columns, origin *filters) {
    if (state->work.budget >= 0) {
        session_store_table(&state->script, name, relation_of(state, columns, filters));
    }
}

void create_temporary(analysis *state, s2x_text name, change made) {
    bool guarded = state->statement->flags & S2X_STATEMENT_GUARDED;
    contents earlier = guarded ? session_table(&state->script, name) : (contents){0};
    if (!earlier.rows.row) {
        store(state, name, made.columns, made.filters);
    } else if (earlier.maybe_absent) {
        relation created = relation_of(state, made.columns, made.filters);
        session_store_table(&state->script, name,
                            relation_either(&state->work, earlier.rows, created));
    }
}

/* `columns` have carried origins that nothing has read yet. */
static void add_to_column(workspace *work, shape *columns, field added) {
    const field *known = shape_find(work, columns, added.name);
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
    workspace *work = &state->work;
    relation table = session_table(&state->script, name).rows;
    if (!table.row) {
        table = (relation){origin_unknown(work, name, "nothing is known about this table"),
                           work->constant, false};
    }
    shape *columns = shape_wrap(work, columns_of(state, table), ORIGIN_CARRIED);
    for (uint32_t index = 0; index < made.columns->fields.count; index++) {
        add_to_column(work, columns, made.columns->fields.items[index]);
    }
    origin *filters = origin_wrap(work, ORIGIN_COMPUTED, table.filters);
    origin_add(work, filters, made.filters, S2X_FLOW_FILTER);
    store(state, name, columns, filters);
}

void empty_temporary(analysis *state, s2x_text name) {
    workspace *work = &state->work;
    relation table = session_table(&state->script, name).rows;
    if (!table.row) {
        return;
    }
    const shape *before = columns_of(state, table);
    shape *columns = shape_of_empty(work, outline_of_shape(work, before));
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        columns->fields.items[index].kind = before->fields.items[index].kind;
    }
    store(state, name, columns, work->constant);
}

static shape *shape_of_one(workspace *work, s2x_text name, origin *value) {
    shape *made = shape_new(work);
    shape_add_named(work, made, name, value);
    return made;
}

static shape *with_action(workspace *work, shape *columns, const column_action *action) {
    const field *known = shape_find(work, columns, action->name);
    shape *named = shape_of_one(work, action->name, work->constant);
    if (action->verb == KEYWORD_DROP) {
        return shape_edit(work, columns, named, NULL);
    }
    origin *value = shape_lookup(work, columns, action->name);
    if (action->verb == KEYWORD_RENAME && !known && value) {
        return shape_edit(work, columns, named, shape_of_one(work, action->new_name, value));
    }
    shape *changed = shape_edit(work, columns, NULL, NULL);
    if (action->verb == KEYWORD_RENAME && known && work->budget >= 0) {
        changed->fields.items[known - columns->fields.items].name = action->new_name;
    } else if (action->verb == KEYWORD_ADD && !known) {
        shape_add_all(work, changed, shape_of_empty(work, action->added));
    }
    return changed;
}

void alter_temporary(analysis *state, s2x_text name, const node *target) {
    relation table = session_table(&state->script, name).rows;
    if (!table.row) {
        return;
    }
    shape *columns = columns_of(state, table);
    column_action action;
    for (cursor actions = after_target(state, target); take_column_action(&actions, &action);) {
        columns = with_action(&state->work, columns, &action);
    }
    store(state, name, columns, table.filters);
}
