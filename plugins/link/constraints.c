/* Works out which actions must run before which, when sorted order can't have been the run order.
 *
 *     1_report.sql   reads d.facts      runs third
 *     2_load.sql     inserts into it    runs second
 *     3_schema.sql   creates it         runs first
 *
 * Each resource is planned alone. The files that use it keep their sorted order, except those that
 * need it before any file has created it. Of those, one that writes goes right after the creator,
 * and one that only reads goes after the other writers too, but before a DROP.
 *
 * Three kinds of constraint are firm: a file runs after the creator, after its predecessors, and in
 * its own order. The others are skipped where they would cause a cycle. */
#include "program.h"

static bool use_needs_existing(const resource_use *used) {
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
        for (const resource_use *used = uses.items; used && used < uses.items + uses.count;
             used++) {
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
typedef struct placed_use {
    struct placed_use *next;
    resource_use used;
    uint32_t position;
} placed_use;

/* The uses of one resource by one file. */
typedef struct {
    const placed_use *first;
    const placed_use *end;
    const placed_use *creation; /* its first */
    bool needs;                 /* it relies on the resource before any creation of its own */
    bool changes;
    bool drops;
} file_uses;

typedef struct {
    program *whole;
    placed_use **first_uses; /* by resource */
    placed_use **last_uses;
    use_list *bodies; /* by resource: what any definition of that view or function reads */
    uint32_t *expanded_for;
    S2X_ARRAY(file_uses) files;
    const placed_use *last_change;
    S2X_ARRAY(const placed_use *) readers; /* since that change */
    constraint_list constraints;
} constraint_planner;

static void add_placed_use(constraint_planner *state, resource_use used, uint32_t position) {
    placed_use *added = S2X_SCRATCH(state->whole->context, placed_use, 1);
    *added = (placed_use){NULL, used, position};
    placed_use *last = state->last_uses[used.resource];
    *(last ? &last->next : &state->first_uses[used.resource]) = added;
    state->last_uses[used.resource] = added;
}

static void collect_bodies(constraint_planner *state) {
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

static void add_reads_through_views(constraint_planner *state, use_list *uses, uint32_t position) {
    uint32_t limit = uses->count + MOST_READS_THROUGH_VIEWS;
    for (uint32_t index = 0; index < uses->count; index++) {
        resource_use used = uses->items[index];
        if (used.role != S2X_ROLE_READ || (used.flags & USE_IN_BODY) ||
            state->expanded_for[used.resource] == position + 1) {
            continue;
        }
        state->expanded_for[used.resource] = position + 1;
        const use_list *body = &state->bodies[used.resource];
        for (uint32_t read = 0; read < body->count && uses->count < limit; read++) {
            S2X_PUSH(state->whole->context, *uses) =
                (resource_use){used.mention, body->items[read].resource, S2X_ROLE_READ, USE_UNSURE};
        }
    }
}

static void collect_uses(constraint_planner *state) {
    program *whole = state->whole;
    use_list uses = {0};
    for (uint32_t position = 0; position < whole->count; position++) {
        uses_collect(&whole->finder, whole->actions[position], &uses);
        add_reads_through_views(state, &uses, position);
        for (uint32_t index = 0; index < uses.count; index++) {
            if (!(uses.items[index].flags & USE_SURVEY)) {
                add_placed_use(state, uses.items[index], position);
            }
        }
    }
}

static const s2x_file *file_of(const constraint_planner *state, const placed_use *each) {
    return state->whole->actions[each->position]->file;
}

static file_uses take_file_uses(const constraint_planner *state, const placed_use *first) {
    file_uses found = {.first = first, .end = first};
    for (; found.end && file_of(state, found.end) == file_of(state, first);
         found.end = found.end->next) {
        const resource_use *used = &found.end->used;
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
 * Failing that, the first that creates it at all; failing that, the number of files. */
static uint32_t find_creator(const constraint_planner *state) {
    uint32_t fallback = state->files.count;
    for (uint32_t index = 0; index < state->files.count; index++) {
        const file_uses *candidate = &state->files.items[index];
        if (candidate->creation && !candidate->needs) {
            return index;
        }
        fallback = candidate->creation && index < fallback ? index : fallback;
    }
    return fallback;
}

static void keep_in_order(constraint_planner *state, const placed_use *before,
                          const placed_use *after) {
    bool firm = file_of(state, before) == file_of(state, after);
    if (before->position != after->position) {
        S2X_PUSH(state->whole->context, state->constraints) = (constraint){
            before->position, after->position, firm, NULL, after->used.resource, false};
    }
}

/* Puts a file next among the users of the resource. */
static void place(constraint_planner *state, const file_uses *placed) {
    for (const placed_use *each = placed->first; each != placed->end; each = each->next) {
        if (state->last_change) {
            keep_in_order(state, state->last_change, each);
        }
        if (!use_changes(&each->used)) {
            S2X_PUSH(state->whole->context, state->readers) = each;
            continue;
        }
        for (uint32_t index = 0; index < state->readers.count; index++) {
            keep_in_order(state, state->readers.items[index], each);
        }
        state->readers.count = 0;
        state->last_change = each;
    }
}

static void require_creator(constraint_planner *state, const placed_use *creation,
                            const file_uses *user, bool certain) {
    for (const placed_use *each = user->first; each != user->end && each != user->creation;
         each = each->next) {
        if (use_needs_existing(&each->used)) {
            bool firm = !((each->used.flags | creation->used.flags) & USE_UNSURE);
            S2X_PUSH(state->whole->context, state->constraints) =
                (constraint){creation->position, each->position,      firm,
                             each->used.mention, each->used.resource, certain};
        }
    }
}

/* A dataset holds no rows, so it does not matter how many files say CREATE SCHEMA IF NOT EXISTS. */
static void require_creator_of_all(constraint_planner *state, uint32_t creator) {
    const file_uses *files = state->files.items;
    const placed_use *creation = files[creator].creation;
    bool only_builder = true;
    for (uint32_t index = 0; index < state->files.count; index++) {
        only_builder &= index == creator || !files[index].changes;
    }
    bool certain = only_builder || creation->used.mention->kind == S2X_OBJECT_DATASET;
    for (uint32_t index = 0; index < state->files.count; index++) {
        if (index != creator) {
            require_creator(state, creation, &files[index], certain);
        }
    }
}

typedef enum { STAYS, EARLY_WRITER, EARLY_READER } placement;

static void place_before_creator(constraint_planner *state, uint32_t creator, placement wanted) {
    for (uint32_t index = 0; index < creator; index++) {
        const file_uses *early = &state->files.items[index];
        bool moves = early->needs && early->first->position >= state->whole->pinned_count;
        if (wanted == (!moves ? STAYS : early->changes ? EARLY_WRITER : EARLY_READER)) {
            place(state, early);
        }
    }
}

static void plan_resource(constraint_planner *state, uint32_t resource) {
    state->files.count = state->readers.count = 0;
    state->last_change = NULL;
    for (const placed_use *next = state->first_uses[resource]; next;) {
        file_uses found = take_file_uses(state, next);
        S2X_PUSH(state->whole->context, state->files) = found;
        next = found.end;
    }
    const file_uses *files = state->files.items;
    uint32_t count = state->files.count;
    uint32_t creator = find_creator(state);
    uint32_t index = 0;
    if (creator < count) {
        place_before_creator(state, creator, STAYS);
        place(state, &files[creator]);
        place_before_creator(state, creator, EARLY_WRITER);
        for (index = creator + 1; index < count && !files[index].drops; index++) {
            place(state, &files[index]);
        }
        place_before_creator(state, creator, EARLY_READER);
    }
    for (; index < count; index++) {
        place(state, &files[index]);
    }
    if (creator < count) {
        require_creator_of_all(state, creator);
    }
}

/* A whole file, in its own order, runs after each of its predecessors. */
static void require_predecessors(constraint_planner *state) {
    program *whole = state->whole;
    s2x_context *context = whole->context;
    if (!whole->predecessors.by_file) {
        return;
    }
    uint32_t *last_positions = S2X_SCRATCH(context, uint32_t, context->run->file_count);
    for (uint32_t position = 0; position < whole->count; position++) {
        const s2x_file *file = whole->actions[position]->file;
        file_list earlier = predecessors_of(&whole->predecessors, file);
        bool starts_file = whole->actions[position] == file->actions;
        for (uint32_t index = 0; starts_file && index < earlier.count; index++) {
            S2X_PUSH(context, state->constraints) =
                (constraint){last_positions[earlier.items[index]->index], position, .firm = true};
        }
        if (!starts_file && predecessors_involve(&whole->predecessors, file)) {
            S2X_PUSH(context, state->constraints) =
                (constraint){position - 1, position, .firm = true};
        }
        last_positions[file->index] = position;
    }
}

constraint_list program_constraints(program *whole) {
    s2x_context *context = whole->context;
    uint32_t resource_count = whole->finder.resource_count;
    constraint_planner state = {.whole = whole,
                                .first_uses = S2X_SCRATCH(context, placed_use *, resource_count),
                                .last_uses = S2X_SCRATCH(context, placed_use *, resource_count),
                                .bodies = S2X_SCRATCH(context, use_list, resource_count),
                                .expanded_for = S2X_SCRATCH(context, uint32_t, resource_count)};
    collect_bodies(&state);
    collect_uses(&state);
    for (uint32_t resource = 0; resource < resource_count; resource++) {
        plan_resource(&state, resource);
    }
    require_predecessors(&state);
    return state.constraints;
}
