#include "failures.h"

/* What is known of a file whose actions are being walked. */
typedef struct file_progress {
    /* Its actions so far that no later one of them waits for, and some that have since been
     * covered. To wait for these is to wait for them all. */
    struct loose_end *loose_ends;
    s2x_action *last_check;
    const s2x_action *furthest; /* of its actions so far, the last in the file */
    const s2x_action *furthest_irreversible;
    bool has_warned;
    need_list *final_ends; /* the loose ends once the file is over, if a successor asked */
} file_progress;

typedef struct loose_end {
    struct loose_end *earlier;
    uint32_t passed_check; /* the number of the latest check of its file that it waits for, or is */
    bool covered;          /* a later action of the file waits for it */
} loose_end;

struct failure_planner {
    need_table *table;
    s2x_context *context;
    const predecessor_index *predecessors;
    file_progress *files;
    loose_end *ends;   /* by position */
    uint32_t *read_by; /* by resource: the number of the file that read it last */
    bool *checks;      /* by resource: a view or a function that calls ERROR() */
};

failure_planner *failures_new(need_table *table, const predecessor_index *predecessors,
                              uint32_t resource_count) {
    s2x_context *context = table->context;
    failure_planner *planner = S2X_SCRATCH(context, failure_planner, 1);
    *planner =
        (failure_planner){.table = table,
                          .context = context,
                          .predecessors = predecessors,
                          .files = S2X_SCRATCH(context, file_progress, context->run->file_count),
                          .ends = S2X_SCRATCH(context, loose_end, context->run->schedule_count),
                          .read_by = S2X_SCRATCH(context, uint32_t, resource_count),
                          .checks = S2X_SCRATCH(context, bool, resource_count)};
    return planner;
}

/* Numbers count from 1, which leaves 0 for "none". They take half the room of pointers. */
static uint32_t file_number(const s2x_action *action) {
    return action->file->index + 1;
}

static uint32_t check_number(const s2x_action *check) {
    return check ? check->position + 1 : 0;
}

/* ---- What kind of action it is -------------------------------------------------------------- */

static bool has_irreversible_statement(const s2x_action *action) {
    const uint64_t kinds = S2X_KIND(S2X_STATEMENT_INSERT) | S2X_KIND(S2X_STATEMENT_MERGE) |
                           S2X_KIND(S2X_STATEMENT_UPDATE) | S2X_KIND(S2X_STATEMENT_DELETE) |
                           S2X_KIND(S2X_STATEMENT_TRUNCATE) | S2X_KIND(S2X_STATEMENT_LOAD) |
                           S2X_KIND(S2X_STATEMENT_DROP) | S2X_KIND(S2X_STATEMENT_ALTER) |
                           S2X_KIND(S2X_STATEMENT_EXPORT) | S2X_KIND(S2X_STATEMENT_CALL) |
                           S2X_KIND(S2X_STATEMENT_EXECUTE);
    for (const s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        if ((kinds & S2X_KIND(statement->kind)) && !(statement->flags & S2X_STATEMENT_DEFERRED)) {
            return true;
        }
    }
    return false;
}

/* What the file read is gone once the table is rebuilt, so a second run reads something else. */
static bool rebuilds_what_its_file_read(failure_planner *planner, const s2x_action *action,
                                        const use_list *uses, const need_list *needs) {
    bool creates = false;
    bool was_read = false;
    for (uint32_t index = 0; index < uses->count; index++) {
        const resource_use *used = &uses->items[index];
        if (used->role == S2X_ROLE_READ) {
            planner->read_by[used->resource] = file_number(action);
        } else if (used->role == S2X_ROLE_CREATE && used->mention->kind == S2X_OBJECT_TABLE) {
            creates = true;
            was_read |= planner->read_by[used->resource] == file_number(action);
        }
    }
    /* A read through a view is known only to the history, which has made it a need. */
    for (uint32_t index = 0; index < needs->count; index++) {
        const s2x_reason *need = &needs->items[index];
        was_read |= need->kind == S2X_REASON_OVERWRITES && need->needed->file == action->file &&
                    need->object->kind == S2X_OBJECT_TABLE;
    }
    return creates && was_read;
}

/* `DROP TABLE t; CREATE TABLE t AS ...` is a plain rebuild once it has become one table action. */
static bool is_irreversible(failure_planner *planner, const s2x_action *action,
                            const use_list *uses, const need_list *needs) {
    return rebuilds_what_its_file_read(planner, action, uses, needs) ||
           action->type == S2X_ACTION_INCREMENTAL ||
           (action->type == S2X_ACTION_OPERATION && has_irreversible_statement(action));
}

/* To define a view or a function that calls ERROR() checks nothing yet. To use it does. */
static bool is_check(failure_planner *planner, const s2x_action *action, const use_list *uses) {
    bool checks = action->type == S2X_ACTION_ASSERTION;
    for (const s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        checks |= (statement->flags & S2X_STATEMENT_CHECKS) &&
                  !(statement->flags & S2X_STATEMENT_DEFERRED) && !statement_has_body(statement);
    }
    bool body_checks = false;
    for (uint32_t index = 0; index < uses->count; index++) {
        const resource_use *used = &uses->items[index];
        body_checks &= !(used->flags & USE_STARTS_STATEMENT);
        if (used->role == S2X_ROLE_READ && planner->checks[used->resource]) {
            *(used->flags & USE_IN_BODY ? &body_checks : &checks) = true;
        } else if (used->flags & USE_HAS_BODY) {
            planner->checks[used->resource] =
                body_checks || (used->mention->statement->flags & S2X_STATEMENT_CHECKS);
        }
    }
    return checks;
}

/* ---- The three rules ------------------------------------------------------------------------ */

/* Empties the file's loose ends into a list, in the order of the schedule. */
static void take_loose_ends(failure_planner *planner, file_progress *file, uint32_t reason,
                            need_list *needs) {
    uint32_t first = needs->count;
    for (loose_end *end = file->loose_ends; end; end = end->earlier) {
        if (!end->covered) {
            s2x_action *action = planner->context->run->schedule[end - planner->ends];
            S2X_PUSH(planner->context, *needs) = (s2x_reason){action, NULL, reason};
        }
    }
    file->loose_ends = NULL;
    for (uint32_t low = first, high = needs->count; low + 1 < high; low++, high--) {
        s2x_reason swapped = needs->items[low];
        needs->items[low] = needs->items[high - 1];
        needs->items[high - 1] = swapped;
    }
}

/* Notes the actions of its own file that an action waits for, and returns whether there is one. */
static bool cover_needs(failure_planner *planner, const s2x_action *action,
                        const need_list *needs) {
    bool found = false;
    for (uint32_t index = 0; index < needs->count; index++) {
        const s2x_action *needed = needs->items[index].needed;
        if (needed->file == action->file && needed != action) {
            planner->ends[needed->position].covered = found = true;
        }
    }
    return found;
}

static bool waits_for_check(const failure_planner *planner, const s2x_action *check,
                            const need_list *needs) {
    for (uint32_t index = 0; index < needs->count; index++) {
        if (planner->ends[needs->items[index].needed->position].passed_check ==
            check_number(check)) {
            return true;
        }
    }
    return false;
}

/* The list is shortened once here, and not again for each action that waits for it. */
static void wait_for_predecessors(failure_planner *planner, const s2x_action *action,
                                  need_list *needs) {
    file_list earlier = predecessors_of(planner->predecessors, action->file);
    for (uint32_t index = 0; index < earlier.count; index++) {
        file_progress *file = &planner->files[earlier.items[index]->index];
        if (!file->final_ends) {
            file->final_ends = S2X_SCRATCH(planner->context, need_list, 1);
            take_loose_ends(planner, file, S2X_REASON_AFTER, file->final_ends);
            needs_shorten(planner->table, file->final_ends, planner->table->limit);
        }
        needs_append(planner->context, needs, file->final_ends->items, file->final_ends->count);
    }
}

static bool is_later_in_file(const s2x_action *one, const s2x_action *other) {
    return one && one->first->span.start > other->first->span.start;
}

/* Files that need each other's tables are sorted by statement, which can turn one inside out. */
static void warn_if_overtaken(failure_planner *planner, const s2x_action *action, bool irreversible,
                              bool checks) {
    file_progress *file = &planner->files[action->file->index];
    const s2x_action *overtaker = checks ? file->furthest : file->furthest_irreversible;
    if (is_later_in_file(overtaker, action) && !file->has_warned) {
        file->has_warned = true;
        s2x_warn(planner->context, "RUNS_DESPITE_FAILURE", s2x_at_action(overtaker),
                 "this runs ahead of %s:%u, so a failure there no longer stops it",
                 action->file->path, action->first->line);
    }
    if (!is_later_in_file(file->furthest, action)) {
        file->furthest = action;
    }
    if (irreversible && !is_later_in_file(file->furthest_irreversible, action)) {
        file->furthest_irreversible = action;
    }
}

void failures_add_needs(failure_planner *planner, s2x_action *action, const use_list *uses,
                        need_list *needs) {
    if (action->type == S2X_ACTION_DECLARATION) {
        return;
    }
    file_progress *file = &planner->files[action->file->index];
    loose_end *own = &planner->ends[action->position];
    bool irreversible = is_irreversible(planner, action, uses, needs);
    if (irreversible) {
        cover_needs(planner, action, needs);
        take_loose_ends(planner, file, S2X_REASON_IRREVERSIBLE, needs);
    }
    if (file->last_check && !waits_for_check(planner, file->last_check, needs)) {
        S2X_PUSH(planner->context, *needs) = (s2x_reason){file->last_check, NULL, S2X_REASON_CHECK};
    }
    if (!cover_needs(planner, action, needs)) {
        wait_for_predecessors(planner, action, needs);
    }
    bool checks = is_check(planner, action, uses);
    file->last_check = checks ? action : file->last_check;
    own->passed_check = check_number(file->last_check);
    own->earlier = file->loose_ends;
    file->loose_ends = own;
    warn_if_overtaken(planner, action, irreversible, checks);
}
