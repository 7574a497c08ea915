/* What must change when the sorted order cannot have been the run order.
 *
 * Each resource is planned alone. Its users keep their sorted order, except the files that need it
 * before any has created it: those that write go right after the creator, and those that only read
 * go after the other writers too, but before a DROP. Only "after the creator", and the order
 * within a file, are firm. */
#include "program.h"

static bool use_needs_existing(const use *used) {
    return used->role != S2X_ROLE_CREATE && !(used->flags & USE_OPTIONAL);
}

bool program_uses_before_creating(program *whole) {
    enum { UNSEEN = 0, CREATED = 1, FIRST_FILE = 2 };
    /* Or FIRST_FILE plus the index of the first file that needed it. */
    uint32_t *states = S2X_SCRATCH(whole->context, uint32_t, whole->finder.resource_count);
    use_list uses = {0};
    for (uint32_t position = 0; position < whole->count; position++) {
        const s2x_action *action = whole->actions[position];
        uint32_t this_file = FIRST_FILE + action->file->index;
        uses_collect(&whole->finder, action, &uses);
        for (const use *used = uses.items; used && used < uses.items + uses.count; used++) {
            uint32_t *state = &states[used->resource];
            if (used->role == S2X_ROLE_CREATE && *state == UNSEEN) {
                *state = CREATED;
            } else if (used->role == S2X_ROLE_CREATE && *state != CREATED && *state != this_file) {
                return true;
            } else if (use_needs_existing(used) && *state == UNSEEN) {
                *state = this_file;
            }
        }
    }
    return false;
}

/* One use of a resource, in a list of them all. */
typedef struct touch {
    struct touch *next;
    use used;
    uint32_t position;
} touch;

/* The touches of one resource by one file. */
typedef struct {
    const touch *first;
    const touch *end;
    const touch *creation; /* its first */
    bool needs;            /* it relies on the resource before any creation of its own */
    bool changes;
    bool drops;
} visit;

typedef struct {
    program *whole;
    touch **first_touches; /* by resource */
    touch **last_touches;
    use_list *bodies; /* by resource: what any definition of that view or function reads */
    uint32_t *expanded_for;
    S2X_ARRAY(visit) visits;
    const touch *last_change;
    S2X_ARRAY(const touch *) readers; /* since that change */
    constraint_list constraints;
} planner;

static void add_touch(planner *state, use used, uint32_t position) {
    touch *added = S2X_SCRATCH(state->whole->context, touch, 1);
    *added = (touch){NULL, used, position};
    touch *last = state->last_touches[used.resource];
    *(last ? &last->next : &state->first_touches[used.resource]) = added;
    state->last_touches[used.resource] = added;
}

static void collect_bodies(planner *state) {
    program *whole = state->whole;
    use_list uses = {0};
    for (uint32_t position = 0; position < whole->count; position++) {
        uses_collect(&whole->finder, whole->actions[position], &uses);
        for (uint32_t index = 0; index < uses.count; index++) {
            if (!(uses.items[index].flags & USE_HAS_BODY)) {
                continue;
            }
            use_list *body = &state->bodies[uses.items[index].resource];
            for (uint32_t read = uses_statement_start(&uses, index); read < index; read++) {
                if ((uses.items[read].flags & (USE_IN_BODY | USE_SURVEY)) == USE_IN_BODY) {
                    S2X_PUSH(whole->context, *body) = uses.items[read];
                }
            }
        }
    }
}

/* A reader of a view waits for the writers of the tables under it. This only refines a guess at
 * the order, whose edges are complete anyway, so it may stop early and stay linear. */
enum { MOST_READS_THROUGH_VIEWS = 256 };

static void add_reads_through_views(planner *state, use_list *uses, uint32_t position) {
    uint32_t limit = uses->count + MOST_READS_THROUGH_VIEWS;
    for (uint32_t index = 0; index < uses->count; index++) {
        use used = uses->items[index];
        if (used.role != S2X_ROLE_READ || (used.flags & USE_IN_BODY) ||
            state->expanded_for[used.resource] == position + 1) {
            continue;
        }
        state->expanded_for[used.resource] = position + 1;
        const use_list *body = &state->bodies[used.resource];
        for (uint32_t read = 0; read < body->count && uses->count < limit; read++) {
            S2X_PUSH(state->whole->context, *uses) =
                (use){used.mention, body->items[read].resource, S2X_ROLE_READ, USE_UNSURE};
        }
    }
}

static void collect_touches(planner *state) {
    program *whole = state->whole;
    use_list uses = {0};
    for (uint32_t position = 0; position < whole->count; position++) {
        uses_collect(&whole->finder, whole->actions[position], &uses);
        add_reads_through_views(state, &uses, position);
        for (uint32_t index = 0; index < uses.count; index++) {
            if (!(uses.items[index].flags & USE_SURVEY)) {
                add_touch(state, uses.items[index], position);
            }
        }
    }
}

static const s2x_file *file_of(const planner *state, const touch *touched) {
    return state->whole->actions[touched->position]->file;
}

static visit read_visit(const planner *state, const touch *first) {
    visit found = {.first = first, .end = first};
    for (; found.end && file_of(state, found.end) == file_of(state, first);
         found.end = found.end->next) {
        const use *used = &found.end->used;
        found.needs |= !found.creation && use_needs_existing(used);
        found.changes |= use_changes(used);
        found.drops |= (used->flags & USE_REMOVES) != 0;
        if (!found.creation && used->role == S2X_ROLE_CREATE) {
            found.creation = found.end;
        }
    }
    return found;
}

/* The first file that creates it from nothing: `CREATE OR REPLACE t AS SELECT * FROM t` does not.
 * Failing that, the first that creates it at all; failing that, the number of visits. */
static uint32_t find_creator(const planner *state) {
    uint32_t fallback = state->visits.count;
    for (uint32_t index = 0; index < state->visits.count; index++) {
        const visit *candidate = &state->visits.items[index];
        if (candidate->creation && !candidate->needs) {
            return index;
        }
        fallback = candidate->creation && index < fallback ? index : fallback;
    }
    return fallback;
}

static void keep_in_order(planner *state, const touch *before, const touch *after) {
    bool firm = file_of(state, before) == file_of(state, after);
    if (before->position != after->position) {
        S2X_PUSH(state->whole->context, state->constraints) =
            (constraint){before->position, after->position, firm, NULL, after->used.resource};
    }
}

/* Puts a file next among the users of the resource. */
static void place(planner *state, const visit *placed) {
    for (const touch *touched = placed->first; touched != placed->end; touched = touched->next) {
        if (state->last_change) {
            keep_in_order(state, state->last_change, touched);
        }
        if (!use_changes(&touched->used)) {
            S2X_PUSH(state->whole->context, state->readers) = touched;
            continue;
        }
        for (uint32_t index = 0; index < state->readers.count; index++) {
            keep_in_order(state, state->readers.items[index], touched);
        }
        state->readers.count = 0;
        state->last_change = touched;
    }
}

static void require_creator(planner *state, const touch *creation, const visit *user) {
    for (const touch *touched = user->first; touched != user->end && touched != user->creation;
         touched = touched->next) {
        if (use_needs_existing(&touched->used)) {
            bool firm = !((touched->used.flags | creation->used.flags) & USE_UNSURE);
            S2X_PUSH(state->whole->context, state->constraints) =
                (constraint){creation->position, touched->position, firm, touched->used.mention,
                             touched->used.resource};
        }
    }
}

typedef enum { STAYS, EARLY_WRITER, EARLY_READER } placement;

static void place_before_creator(planner *state, uint32_t creator, placement wanted) {
    for (uint32_t index = 0; index < creator; index++) {
        const visit *early = &state->visits.items[index];
        bool moves = early->needs && early->first->position >= state->whole->pinned_count;
        if (wanted == (!moves ? STAYS : early->changes ? EARLY_WRITER : EARLY_READER)) {
            place(state, early);
        }
    }
}

static void plan_resource(planner *state, uint32_t resource) {
    state->visits.count = state->readers.count = 0;
    state->last_change = NULL;
    for (const touch *next = state->first_touches[resource]; next;) {
        visit found = read_visit(state, next);
        S2X_PUSH(state->whole->context, state->visits) = found;
        next = found.end;
    }
    const visit *visits = state->visits.items;
    uint32_t count = state->visits.count;
    uint32_t creator = find_creator(state);
    uint32_t index = 0;
    if (creator < count) {
        place_before_creator(state, creator, STAYS);
        place(state, &visits[creator]);
        place_before_creator(state, creator, EARLY_WRITER);
        for (index = creator + 1; index < count && !visits[index].drops; index++) {
            place(state, &visits[index]);
        }
        place_before_creator(state, creator, EARLY_READER);
    }
    for (; index < count; index++) {
        place(state, &visits[index]);
    }
    for (index = 0; index < count && creator < count; index++) {
        if (index != creator) {
            require_creator(state, visits[creator].creation, &visits[index]);
        }
    }
}

constraint_list program_constraints(program *whole) {
    s2x_context *context = whole->context;
    uint32_t resource_count = whole->finder.resource_count;
    planner state = {.whole = whole,
                     .first_touches = S2X_SCRATCH(context, touch *, resource_count),
                     .last_touches = S2X_SCRATCH(context, touch *, resource_count),
                     .bodies = S2X_SCRATCH(context, use_list, resource_count),
                     .expanded_for = S2X_SCRATCH(context, uint32_t, resource_count)};
    collect_bodies(&state);
    collect_touches(&state);
    for (uint32_t resource = 0; resource < resource_count; resource++) {
        plan_resource(&state, resource);
    }
    return state.constraints;
}
