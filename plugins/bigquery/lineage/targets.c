/* What becomes of a change: flows into a persistent table, or the new state of a temporary one. */
#include "lineage/analysis.h"

static void add_change(analysis *state, const s2x_object *table, change made) {
    workspace *work = &state->work;
    origin *rest = origin_new(work, ORIGIN_COMPUTED);
    for (uint32_t index = 0; index < made.columns->fields.count; index++) {
        const field *column = &made.columns->fields.items[index];
        if (field_is_rest(column)) {
            origin_add_doubt(work, rest, column->value, "the fields of the source are not known");
        } else {
            add_flows(work, state->statement, table, column->name, column->value);
        }
    }
    origin_add(work, rest, made.filters, S2X_FLOW_FILTER);
    add_flows(work, state->statement, table, all_columns(), rest);
}

static void set_temporary(analysis *state, s2x_text name, shape *columns, origin *filters) {
    for (uint32_t index = 0; index < columns->fields.count; index++) {
        origin_summarize(&state->work, columns->fields.items[index].value);
    }
    origin_summarize(&state->work, filters);
    relation *table = S2X_SCRATCH(state->work.context, relation, 1);
    *table = relation_of(state, columns, filters);
    *slot_of(state, &state->temporary_tables, name) = table;
}

/* The table gets new origins, since what read it earlier must not see the change. */
static void change_temporary(analysis *state, s2x_text name, relation table, change made) {
    workspace *work = &state->work;
    shape *columns = shape_wrap(work, columns_of(state, table), ORIGIN_CARRIED);
    for (uint32_t index = 0; index < made.columns->fields.count; index++) {
        field column = made.columns->fields.items[index];
        const field *known = shape_find(work, columns, column.name);
        if (known) {
            origin_add(work, known->value, column.value, S2X_FLOW_DIRECT);
        } else if (field_is_rest(&column) && columns->rests.count) {
            origin_add(work, columns->fields.items[columns->rests.items[0]].value, column.value,
                       S2X_FLOW_DIRECT);
        } else {
            origin *earlier = column.name.size ? shape_lookup(work, columns, column.name) : NULL;
            column.value = origin_wrap(work, ORIGIN_CARRIED, column.value);
            origin_add(work, column.value, earlier ? earlier : work->constant, S2X_FLOW_DIRECT);
            column.kind = earlier ? FIELD_FLOATING : column.kind;
            shape_add(work, columns, column);
        }
    }
    origin *filters = origin_wrap(work, ORIGIN_COMPUTED, table.filters);
    origin_add(work, filters, made.filters, S2X_FLOW_FILTER);
    set_temporary(state, name, columns, filters);
}

void store_change(analysis *state, const use *target, change made, bool creates) {
    if (state->work.budget < 0 || state->too_deep) {
        return;
    }
    if (target->mention->object) {
        add_change(state, target->mention->object, made);
        return;
    }
    s2x_text name = target->mention->name.leaf;
    const relation *earlier = s2x_map_get(&state->temporary_tables, name);
    if (earlier && (!creates || state->conditional)) {
        change_temporary(state, name, *earlier, made);
    } else {
        set_temporary(state, name, made.columns, made.filters);
    }
}
