/* Variables and temporary tables, as branches assign them and blocks end them. */
#include "lineage/script.h"

struct slot_outcome {
    script_slot *target;
    slot_contents value;
    uint32_t branch_count; /* of those that assigned it */
    uint32_t last_branch;
};

static void summarize(origin_store *work, relation rows) {
    const shape *columns = rows.value_table ? NULL : origin_fields(work, rows.row);
    for (uint32_t index = 0; columns && index < columns->fields.count; index++) {
        origin_summarize(work, columns->fields.items[index].value);
    }
    origin_summarize(work, rows.value_table ? rows.row : rows.filters);
}

static void overwrite(script_state *script, script_slot *target, slot_contents value) {
    S2X_PUSH(script->work->context, script->overwritten) = (slot_value){target, target->held};
    target->held = value;
}

static void assign(script_state *script, s2x_map *names, s2x_text name, relation rows) {
    s2x_context *context = script->work->context;
    void **slot = s2x_map_slot(context, names, name);
    *slot = *slot ? *slot : S2X_SCRATCH(context, script_slot, 1);
    ((script_slot *)*slot)->name = name;
    if (rows.row) {
        summarize(script->work, rows);
    }
    slot_contents value = {rows, script->unseen_writes, false};
    overwrite(script, *slot, value);
    S2X_PUSH(context, script->history) = (slot_value){*slot, value};
}

void script_set(script_state *script, s2x_text name, origin *value) {
    origin *held = origin_wrap(script->work, ORIGIN_CARRIED, value);
    assign(script, &script->variables, name, (relation){held, script->work->constant, true});
}

void script_declare(script_state *script, s2x_text name, origin *value) {
    s2x_context *context = script->work->context;
    void **slot = s2x_map_slot(context, &script->variables, name);
    script_slot *declared = S2X_SCRATCH(context, script_slot, 1);
    S2X_PUSH(context, script->declarations) = (declaration){name, declared, *slot};
    *slot = declared;
    script_set(script, name, value);
}

origin *script_variable(const script_state *script, s2x_text name) {
    const script_slot *variable = s2x_map_get(&script->variables, name);
    return variable ? variable->held.rows.row : NULL;
}

void script_store_table(script_state *script, s2x_text name, relation rows) {
    assign(script, &script->tables, name, rows);
}

slot_contents script_table(script_state *script, s2x_text name) {
    static const char reason[] = "dynamic SQL or a procedure may have written the temporary table";
    const script_slot *table = s2x_map_get(&script->tables, name);
    slot_contents held = table ? table->held : (slot_contents){0};
    if (held.rows.row && held.unseen_writes < script->unseen_writes) {
        held.rows = relation_in_doubt(script->work, held.rows,
                                      origin_unknown(script->work, all_columns(), reason), reason);
    }
    return held;
}

checkpoint script_checkpoint(const script_state *script) {
    return (checkpoint){script->declarations.count, script->overwritten.count,
                        script->history.count};
}

void script_end_variables(script_state *script, checkpoint start) {
    while (script->declarations.count > start.declarations) {
        declaration last = script->declarations.items[--script->declarations.count];
        last.declared->ended = true;
        *s2x_map_slot(script->work->context, &script->variables, last.name) = last.hidden;
    }
}

static slot_contents either(origin_store *work, slot_contents one, slot_contents other) {
    if (!one.rows.row || !other.rows.row) {
        slot_contents present = one.rows.row ? one : other;
        present.maybe_absent = true;
        return present;
    }
    one.rows = relation_either(work, one.rows, other.rows);
    summarize(work, one.rows);
    one.maybe_absent |= other.maybe_absent;
    one.unseen_writes =
        one.unseen_writes < other.unseen_writes ? one.unseen_writes : other.unseen_writes;
    return one;
}

static slot_outcome *outcome_of(s2x_context *context, block_outcomes *block, script_slot *target) {
    slot_outcome *found = s2x_map_get(&block->by_slot, S2X_KEY(target));
    if (!found) {
        found = S2X_SCRATCH(context, slot_outcome, 1);
        found->target = target;
        *s2x_map_slot(context, &block->by_slot, S2X_KEY(found->target)) = found;
        S2X_PUSH(context, block->changed) = found;
    }
    return found;
}

void script_end_branch(script_state *script, block_outcomes *block) {
    script_end_variables(script, block->start);
    block->branch_count++;
    for (uint32_t index = block->start.overwritten; index < script->overwritten.count; index++) {
        script_slot *target = script->overwritten.items[index].target;
        slot_outcome *result =
            target->ended ? NULL : outcome_of(script->work->context, block, target);
        if (result && result->last_branch != block->branch_count) {
            result->last_branch = block->branch_count;
            result->value = result->branch_count++
                                ? either(script->work, result->value, target->held)
                                : target->held;
        }
    }
    while (script->overwritten.count > block->start.overwritten) {
        slot_value last = script->overwritten.items[--script->overwritten.count];
        last.target->held = last.value;
    }
}

relation script_outcome_table(const block_outcomes *block, uint32_t index, s2x_text *name) {
    const slot_outcome *result = block->changed.items[index];
    *name = result->target->name;
    return result->value.rows.value_table ? (relation){0} : result->value.rows;
}

void script_merge(script_state *script, const block_outcomes *block) {
    for (uint32_t index = 0; index < block->changed.count; index++) {
        const slot_outcome *result = block->changed.items[index];
        overwrite(script, result->target,
                  result->branch_count == block->branch_count
                      ? result->value
                      : either(script->work, result->target->held, result->value));
    }
}

void script_admit(script_state *script, const block_outcomes *block) {
    for (uint32_t index = 0; index < block->changed.count && index < MOST_PASSED_TABLES; index++) {
        const slot_outcome *result = block->changed.items[index];
        overwrite(script, result->target,
                  either(script->work, result->target->held, result->value));
    }
}

void script_admit_history(script_state *script, checkpoint start) {
    for (uint32_t index = start.history; index < script->history.count; index++) {
        slot_value past = script->history.items[index];
        if (!past.target->ended) {
            overwrite(script, past.target, either(script->work, past.target->held, past.value));
        }
    }
}

static uint64_t weight_of(origin_store *work, relation rows) {
    return rows.row ? origin_weight(work, rows.row) + origin_weight(work, rows.filters) : 0;
}

bool script_has_grown(script_state *script, checkpoint start) {
    for (uint32_t index = start.overwritten; index < script->overwritten.count; index++) {
        slot_value old = script->overwritten.items[index];
        if (weight_of(script->work, old.target->held.rows) >
            weight_of(script->work, old.value.rows)) {
            return true;
        }
    }
    return false;
}
