#include "catalog/plan.h"

typedef S2X_ARRAY(unit *) unit_list;

typedef struct planner {
    s2x_context *context;
    unit_list units;
    object_history *histories;
    export_index exports;
} planner;

static bool names_temporary(const s2x_statement *statement) {
    const s2x_mention *mention = statement->mentions;
    while (mention && !(mention->flags & S2X_MENTION_TEMPORARY)) {
        mention = mention->next;
    }
    return mention != NULL;
}

static bool shares_state(const s2x_statement *first) {
    for (const s2x_statement *statement = first; statement; statement = statement->next) {
        bool runs_other_sql =
            statement->kind == S2X_STATEMENT_CALL || statement->kind == S2X_STATEMENT_EXECUTE;
        if ((statement->flags & S2X_STATEMENT_SETUP) || runs_other_sql ||
            names_temporary(statement)) {
            return true;
        }
    }
    return false;
}

static object_history *history_of(planner *state, const unit *owner, const s2x_mention *mention) {
    if (!owner->exported) {
        return mention->object ? &state->histories[mention->object->index] : NULL;
    }
    return mention->flags & S2X_MENTION_TEMPORARY
               ? NULL
               : exports_history(state->context, &state->exports, mention);
}

static void add_version(planner *state, unit *owner, object_use *use) {
    const s2x_mention *mention = use->mention;
    const s2x_statement *statement = mention->statement;
    object_history *history = use->history;
    bool exists = final_version(history) && !history->dropped;
    bool loads = statement->kind == S2X_STATEMENT_LOAD && mention == statement->target;
    history->dropped |= mention->role == S2X_ROLE_DROP;
    history->disputed |= loads && exists; /* a load may add columns */
    if (mention->role != S2X_ROLE_CREATE && mention->role != S2X_ROLE_ALTER &&
        !(loads && !exists)) {
        return;
    }
    use->stated = S2X_NEW(state->context, object_version, 1);
    use->stated->maker = owner;
    history->disputed |= history->defining_file && history->defining_file != owner->file;
    history->defining_file = owner->file;
    use->before = use->before ? use->before : history->exported;
    if (exists && statement->kind != S2X_STATEMENT_ALTER &&
        (statement->flags & S2X_STATEMENT_GUARDED)) {
        return;
    }
    history->scattered |= history->last && history->last->maker->file != owner->file;
    history->last = use->after = use->stated;
    history->first = history->first ? history->first : use->after;
    history->dropped = false;
}

/* A statement reads what was there before it, so its own versions count only after it. */
static void tie_uses(planner *state, unit *owner, const s2x_statement *statement) {
    object_use *first = &owner->uses[owner->use_count];
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        object_history *history = history_of(state, owner, mention);
        owner->uses[owner->use_count++] = (object_use){
            .mention = mention, .history = history, .before = history ? history->last : NULL};
    }
    for (object_use *next = first; next < &owner->uses[owner->use_count]; next++) {
        if (next->history) {
            add_version(state, owner, next);
        }
    }
}

/* From `first` to the end of the file if it is a script, or else of that top-level statement. */
static unit *add_unit(planner *state, const s2x_file *file, s2x_statement *first, bool script) {
    unit *added = S2X_NEW(state->context, unit, 1);
    *added = (unit){.file = file,
                    .first = first,
                    .last = first,
                    .index = state->units.count,
                    .exported = file->exported != NULL};
    uint32_t mention_count = 0;
    for (s2x_statement *next = first; next && (script || next == first || next->outer);
         next = next->next) {
        added->last = next;
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            mention_count++;
        }
    }
    added->uses = S2X_NEW(state->context, object_use, mention_count + 1);
    for (const s2x_statement *next = first; next && next != added->last->next; next = next->next) {
        tie_uses(state, added, next);
    }
    S2X_PUSH(state->context, state->units) = added;
    return added;
}

static void add_exports(planner *state) {
    const s2x_run *run = state->context->run;
    for (uint32_t index = 0; index < run->file_count; index++) {
        for (s2x_statement *next = run->files[index]->exported; next;) {
            next = add_unit(state, run->files[index], next, false)->last->next;
        }
    }
    for (uint32_t index = 0; index < run->object_count; index++) {
        state->histories[index].exported =
            exports_find(state->context, &state->exports, run->objects[index]);
    }
}

static void add_actions(planner *state, s2x_action *const *actions, uint32_t count) {
    const s2x_run *run = state->context->run;
    bool *is_script = S2X_SCRATCH(state->context, bool, run->file_count);
    bool *added = S2X_SCRATCH(state->context, bool, run->file_count);
    for (uint32_t index = 0; index < run->file_count; index++) {
        is_script[index] = shares_state(run->files[index]->statements);
    }
    for (uint32_t index = 0; index < count && actions[index]->file; index++) {
        const s2x_action *action = actions[index];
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

/* Whether the statement can be analysed only after the one that made its `before`. That holds even
 * for a CREATE in a block, since it may not run and the version before it then stays. */
static bool needs_version(const object_use *next) {
    uint8_t role = next->mention->role;
    return role == S2X_ROLE_READ || role == S2X_ROLE_WRITE ||
           (next->after && next->mention->statement->outer) ||
           next->mention->statement->kind == S2X_STATEMENT_ALTER;
}

/* A table that is read before any statement has defined it gets its first version. Without a
 * schedule, a read in another file gets the last version, provided that all versions are in one
 * file. */
static void tie_other_uses(unit *owner, bool scheduled) {
    for (object_use *next = owner->uses; next->mention; next++) {
        const object_history *history = next->history;
        if (!history || next->after) {
            continue;
        }
        if (!next->before) {
            next->before = history->first ? history->first : history->exported;
        }
        if (!scheduled && history->last && next->before->maker->file != owner->file) {
            next->before = history->scattered ? NULL : history->last;
        }
    }
}

/* A depth-first walk with its own stack. A unit that is still on it closes a cycle, and that one
 * dependency is left out. */
static void assign_rounds(planner *state) {
    unit_list stack = {0};
    for (uint32_t index = 0; index < state->units.count; index++) {
        if (!state->units.items[index]->round) {
            S2X_PUSH(state->context, stack) = state->units.items[index];
            state->units.items[index]->round = 1;
        }
        while (stack.count) {
            unit *top = stack.items[stack.count - 1];
            if (top->next_use == top->use_count) {
                top->next_use++; /* marks it finished */
                stack.count--;
                continue;
            }
            const object_use *next = &top->uses[top->next_use];
            unit *maker = next->before && needs_version(next) ? next->before->maker : top;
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
}

analysis_plan plan_make(s2x_context *context) {
    const s2x_run *run = context->run;
    planner state = {.context = context,
                     .histories = S2X_NEW(context, object_history, run->object_count + 1)};
    bool scheduled = run->schedule != NULL;
    add_exports(&state);
    add_actions(&state, scheduled ? run->schedule : run->actions,
                scheduled ? run->schedule_count : run->action_count);
    unit **units = S2X_NEW(context, unit *, state.units.count + 1);
    for (uint32_t index = 0; index < state.units.count; index++) {
        units[index] = state.units.items[index];
        tie_other_uses(units[index], scheduled);
    }
    assign_rounds(&state);
    return (analysis_plan){units, state.units.count, state.histories, run->object_count};
}

/* ---- Following the plan --------------------------------------------------------------------- */

typedef struct round_job {
    unit **units;
    unit_analyser analyse;
    void *data;
} round_job;

static s2x_status analyse_task(s2x_context *context, uint32_t index, void *data) {
    const round_job *job = data;
    job->analyse(context, job->units[index], job->data);
    return S2X_OK;
}

static void add_due(s2x_context *context, unit_list *due, unit *next) {
    if (!next->analysed) {
        next->analysed = true;
        S2X_PUSH(context, *due) = next;
    }
}

static int compare_units(const void *left, const void *right) {
    const unit *one = *(unit *const *)left;
    const unit *other = *(unit *const *)right;
    int order = S2X_COMPARE(one->round, other->round);
    return order ? order : S2X_COMPARE(one->index, other->index);
}

s2x_status plan_analyse(s2x_context *context, unit *const *wanted, uint32_t count,
                        unit_analyser analyse, void *data) {
    unit_list due = {0};
    for (uint32_t index = 0; index < count; index++) {
        add_due(context, &due, wanted[index]);
    }
    for (uint32_t index = 0; index < due.count; index++) {
        const unit *reader = due.items[index];
        for (const object_use *next = reader->uses; next->mention; next++) {
            if (next->before && next->before->maker->round < reader->round) {
                add_due(context, &due, next->before->maker);
            }
        }
    }
    S2X_SORT(due, compare_units);
    s2x_status status = S2X_OK;
    for (uint32_t start = 0, end = 0; start < due.count && status == S2X_OK; start = end) {
        while (end < due.count && due.items[end]->round == due.items[start]->round) {
            end++;
        }
        round_job job = {&due.items[start], analyse, data};
        status = context->host->run_tasks(context, end - start, analyse_task, &job);
    }
    return status;
}
