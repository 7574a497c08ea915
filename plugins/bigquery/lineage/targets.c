/* What becomes of a change: flows into a persistent table, or the new state of a temporary one. */
#include "lineage/analysis.h"

static void add_change(analysis *state, const s2x_object *table, change made) {
    origin_store *work = &state->work;
    origin *rest = origin_new(work, ORIGIN_COMPUTED);
    for (uint32_t index = 0; index < made.columns->fields.count; index++) {
        const shape_field *column = &made.columns->fields.items[index];
        if (field_is_rest(column)) {
            origin_add_doubt(work, rest, column->value, "the fields of the source are not known");
        } else {
            add_flows(work, (flow_target){state->statement, table, column->name}, column->value);
        }
    }
    origin_add(work, rest, made.filters, S2X_FLOW_FILTER);
    add_flows(work, (flow_target){state->statement, table, all_columns()}, rest);
}

void store_change(analysis *state, const object_use *target, change made, bool creates) {
    const s2x_mention *mention = target->mention;
    if (state->work.budget < 0 || state->too_deep) {
        return;
    }
    if (!target->history && creates) {
        create_temporary(state, mention->name.leaf, made);
    } else if (!target->history) {
        change_temporary(state, mention->name.leaf, made);
    } else if (adds_flows(state)) {
        add_change(state, mention->object, made);
    }
}
