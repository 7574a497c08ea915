#include "lineage/plan.h"

typedef struct object_state {
    definition *first;
    bool dropped;
} object_state;

typedef struct planner {
    s2x_context *context;
    S2X_ARRAY(unit *) units; /* in the order of the schedule */
    object_state *objects;
    definition **current;
} planner;

static bool shares_state(const s2x_file *file) {
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        if ((statement->flags & S2X_STATEMENT_SETUP) ||
            (statement->target && (statement->target->flags & S2X_MENTION_TEMPORARY))) {
            return true;
        }
    }
    return false;
}

static bool defines(const planner *state, const s2x_mention *mention) {
    const s2x_statement *statement = mention->statement;
    uint32_t index = mention->object->index;
    bool exists = state->current[index] && !state->objects[index].dropped;
    if (mention->role == S2X_ROLE_CREATE) {
        return statement->kind == S2X_STATEMENT_ALTER || !exists ||
               !(statement->flags & S2X_STATEMENT_GUARDED);
    }
    return mention->role == S2X_ROLE_ALTER ||
           (statement->kind == S2X_STATEMENT_LOAD && mention == statement->target && !exists);
}

/* A statement reads what was there before it, so its own definitions count only after it. */
static void tie_uses(planner *state, unit *owner, const s2x_statement *statement) {
    use *first = &owner->uses[owner->use_count];
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        owner->uses[owner->use_count++] =
            (use){mention, mention->object ? state->current[mention->object->index] : NULL, NULL};
    }
    for (use *next = first; next < &owner->uses[owner->use_count]; next++) {
        const s2x_object *object = next->mention->object;
        if (!object) {
            continue;
        }
        object_state *known = &state->objects[object->index];
        if (defines(state, next->mention)) {
            next->after = S2X_SCRATCH(state->context, definition, 1);
            next->after->maker = owner;
            state->current[object->index] = next->after;
            known->first = known->first ? known->first : next->after;
            known->dropped = false;
        }
        known->dropped |= next->mention->role == S2X_ROLE_DROP;
    }
}

/* From `first` to the end of the file if it is a script, or else of that top-level statement. */
static unit *add_unit(planner *state, const s2x_file *file, s2x_statement *first, bool script) {
    unit *added = S2X_SCRATCH(state->context, unit, 1);
    *added = (unit){.file = file, .first = first, .last = first};
    uint32_t mention_count = 0;
    for (s2x_statement *next = first; next && (script || next == first || next->outer);
         next = next->next) {
        added->last = next;
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            mention_count++;
        }
    }
    added->uses = S2X_SCRATCH(state->context, use, mention_count + 1);
    for (const s2x_statement *next = first; next && next != added->last->next; next = next->next) {
        tie_uses(state, added, next);
    }
    S2X_PUSH(state->context, state->units) = added;
    return added;
}

static void add_units(planner *state) {
    const s2x_run *run = state->context->run;
    bool *is_script = S2X_SCRATCH(state->context, bool, run->file_count);
    bool *added = S2X_SCRATCH(state->context, bool, run->file_count);
    for (uint32_t index = 0; index < run->file_count; index++) {
        is_script[index] = shares_state(run->files[index]);
    }
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        const s2x_action *action = run->schedule[position];
        const s2x_file *file = action->file;
        if (!is_script[file->index]) {
            for (s2x_statement *next = action->first; next && next != action->last->next;) {
                next = add_unit(state, file, next, false)->last->next;
            }
        } else if (!added[file->index]) {
            add_unit(state, file, file->statements, true);
            added[file->index] = true;
        }
    }
}

/* A CREATE in a block may not run, and the definition before it then stays. */
static bool needs_definition(const use *next) {
    uint8_t role = next->mention->role;
    return role == S2X_ROLE_READ || role == S2X_ROLE_WRITE ||
           (next->after && next->mention->statement->outer) ||
           next->mention->statement->kind == S2X_STATEMENT_ALTER;
}

/* What is used before any statement has defined it takes the first definition. */
static void tie_early_uses(const planner *state, unit *owner) {
    for (use *next = owner->uses; next < &owner->uses[owner->use_count]; next++) {
        if (!next->before && !next->after && next->mention->object) {
            next->before = state->objects[next->mention->object->index].first;
        }
    }
}

/* A depth-first walk with its own stack. A unit that is still on it closes a cycle, and that one
 * dependency is left out. Returns the highest round. */
static uint32_t assign_rounds(planner *state) {
    S2X_ARRAY(unit *) stack = {0};
    uint32_t highest = 0;
    for (uint32_t index = 0; index < state->units.count; index++) {
        if (!state->units.items[index]->round) {
            S2X_PUSH(state->context, stack) = state->units.items[index];
            state->units.items[index]->round = 1;
        }
        while (stack.count) {
            unit *top = stack.items[stack.count - 1];
            if (top->next_use == top->use_count) {
                top->next_use++; /* marks it finished */
                highest = top->round > highest ? top->round : highest;
                stack.count--;
                continue;
            }
            const use *next = &top->uses[top->next_use];
            unit *maker = next->before && needs_definition(next) ? next->before->maker : top;
            if (!maker->round) {
                maker->round = 1;
                S2X_PUSH(state->context, stack) = maker;
                continue;
            }
            if (maker->next_use > maker->use_count && maker->round >= top->round) {
                top->round = maker->round + 1;
            }
            top->next_use++;
        }
    }
    return highest;
}

plan plan_make(s2x_context *context) {
    uint32_t object_count = context->run->object_count;
    planner state = {.context = context,
                     .objects = S2X_SCRATCH(context, object_state, object_count),
                     .current = S2X_SCRATCH(context, definition *, object_count)};
    add_units(&state);
    for (uint32_t index = 0; index < state.units.count; index++) {
        tie_early_uses(&state, state.units.items[index]);
    }
    uint32_t rounds = assign_rounds(&state);
    /* A counting sort. */
    uint32_t *starts = S2X_SCRATCH(context, uint32_t, rounds + 2);
    for (uint32_t index = 0; index < state.units.count; index++) {
        starts[state.units.items[index]->round + 1]++;
    }
    for (uint32_t round = 1; round <= rounds; round++) {
        starts[round + 1] += starts[round];
    }
    plan made = {S2X_SCRATCH(context, unit *, state.units.count), state.units.count, state.current};
    for (uint32_t index = 0; index < state.units.count; index++) {
        made.units[starts[state.units.items[index]->round]++] = state.units.items[index];
    }
    return made;
}
