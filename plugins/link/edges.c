/* Walks the program once and gives each action the earlier ones that it conflicts with. Every
 * edge points backwards, so the graph has no cycle, and any schedule that it allows computes what
 * the program computes. failures.h adds what it takes for that to hold when a statement fails. */
#include "failures.h"
#include "history.h"
#include "outside.h"
#include "stages.h"

#include <stdlib.h>

static const s2x_option options[] = {
    {.name = "dependency-limit",
     .type = S2X_OPTION_INTEGER,
     .fallback = "50",
     .value_name = "N",
     .group = "Names and order",
     .help = "Where an action would have more dependencies than this, let some of them wait for "
             "the others; 0 for no limit"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "SELF_REFERENCE",
     .severity = S2X_SEVERITY_WARNING,
     .title = "action reads its own table",
     .meaning = "An action cannot depend on itself, so the read gives no edge. It fails if the "
                "table does not exist yet.",
     .example = "CREATE OR REPLACE TABLE sales.t AS SELECT DISTINCT * FROM sales.t;",
     .remedy = "Make sure that the table exists before the first run, or read from another table."},
    {.name = "FUTURE_CREATOR",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table read before its owner runs",
     .meaning = "The action that owns the table runs later than this read. A reference would "
                "reverse the two, so the name stays as written and the owner waits for the reader.",
     .example = "CREATE OR REPLACE TABLE sales.before AS SELECT * FROM sales.t;\nCREATE OR REPLACE "
                "TABLE sales.t AS SELECT 1 AS n;",
     .remedy = "Nothing, if the read is meant to see the previous run's table. Otherwise swap the "
               "statements."},
    {.name = "RUNS_DESPITE_FAILURE",
     .harms_silently = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "statement that an earlier failure no longer stops",
     .meaning = "Two files need each other's tables, so a statement runs ahead of an earlier one "
                "of its file. It can't be undone by running again, or the earlier one is a check. "
                "If that one now fails, this one has already run.",
     .example = "-- a.sql\nCREATE OR REPLACE TABLE d.c AS SELECT * FROM d.b;\nALTER TABLE "
                "d.next RENAME TO a;\n-- b.sql\nCREATE OR REPLACE TABLE d.b "
                "AS SELECT * FROM d.a;",
     .remedy = "List the files in their run order with `--order`, which keeps each file whole.",
     .option = "--order FILE"},
    {.name = "HIDDEN_READ",
     .harms_silently = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "table read through a view outside the project",
     .meaning = "The catalogue shows that a view or a function reads a table that the project "
                "changes. No action defines it, so its reader may run before that change. In a "
                "trial it reads production's table.",
     .example =
         "-- the catalogue has the view sales.recent, which reads sales.t\nCREATE OR REPLACE "
         "TABLE sales.t AS SELECT 1 AS n;\nCREATE OR REPLACE TABLE sales.top AS SELECT * "
         "FROM sales.recent;",
     .remedy = "Add its definition to your SQL files, or list the export under `sources` with "
               "`from: catalog`."},
    {0},
};

typedef struct conflict_walk {
    s2x_context *context;
    use_finder finder;
    history *past;
    use_list uses;          /* of the action in hand */
    need_list needs;        /* likewise */
    need_list before_reads; /* those of its needs that come from its reads */
    s2x_map warned;         /* marks on the objects whose early reads have been reported */
    bool order_given;
} conflict_walk;

/* Many files start with the same CREATE SCHEMA IF NOT EXISTS, and only the first does anything. */
static bool repeats_dataset(const conflict_walk *state, const resource_use *used) {
    return used->role == S2X_ROLE_CREATE && used->mention->kind == S2X_OBJECT_DATASET &&
           (used->mention->statement->flags & S2X_STATEMENT_GUARDED) && state->finder.dropped &&
           !state->finder.dropped[used->resource] &&
           history_has_change(state->past, used->resource);
}

/* An action reads before it changes anything, but the needs of its changes are listed first. */
static void find_conflicts(conflict_walk *state, const s2x_action *action) {
    use_list *uses = &state->uses;
    state->needs.count = state->before_reads.count = 0;
    for (uint32_t index = 0; index < uses->count; index++) {
        resource_use *used = &uses->items[index];
        if (repeats_dataset(state, used)) {
            used->role = S2X_ROLE_REQUIRE;
        }
        if (!use_changes(used)) {
            history_read(state->past, action, used->resource, &state->before_reads);
        }
    }
    for (uint32_t index = 0; index < uses->count; index++) {
        if (use_changes(&uses->items[index])) {
            history_change(state->past, action, uses, index, &state->needs);
        }
    }
    needs_append(state->context, &state->needs, state->before_reads.items,
                 state->before_reads.count);
}

static void warn_of_early_read(conflict_walk *state, const s2x_action *action,
                               const s2x_mention *mention) {
    const s2x_action *owner = mention->object->owner;
    const char *name = s2x_name_string(state->context, &mention->object->name);
    s2x_place place = s2x_at(action->file, mention->span.start);
    if (owner == action && action->type != S2X_ACTION_OPERATION) {
        s2x_warn(state->context, "SELF_REFERENCE", place,
                 "the action reads %s, which it builds; that table must exist before it runs",
                 name);
    }
    /* A creator in another file is later only on a cycle, which has been reported. */
    bool reported = owner->file != action->file && !state->order_given &&
                    owner->target->role == S2X_ROLE_CREATE;
    if (owner != action && !reported) {
        s2x_warn(state->context, "FUTURE_CREATOR", place,
                 "%s is built later, at %s:%u; this reads what was there before", name,
                 owner->file->path, owner->first->line);
    }
}

static void warn_of_early_reads(conflict_walk *state, const s2x_action *action) {
    /* An incremental may read its own table in the branch for later runs. */
    bool is_incremental = action->type == S2X_ACTION_INCREMENTAL;
    s2x_forks forks = is_incremental ? s2x_find_forks(action->file) : (s2x_forks){0};
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        const s2x_action *owner = mention->object ? mention->object->owner : NULL;
        if (mention->role == S2X_ROLE_READ && owner && owner->type != S2X_ACTION_DECLARATION &&
            owner->position >= action->position &&
            (owner != action || s2x_is_in_run(&forks, mention->span.start, true)) &&
            !(mention->statement->flags & S2X_STATEMENT_DEFERRED) &&
            s2x_mark_object(state->context, &state->warned, mention->object, action)) {
            warn_of_early_read(state, action, mention);
        }
    }
}

static bool is_order_given(const s2x_run *run) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->task->rank) {
            return true;
        }
    }
    return false;
}

static s2x_status add_edges(s2x_context *context) {
    const s2x_run *run = context->run;
    predecessor_index predecessors;
    if (predecessors_find(context, &predecessors) != S2X_OK) {
        return S2X_FAILED;
    }
    conflict_walk state = {
        .context = context, .finder = uses_prepare(context), .order_given = is_order_given(run)};
    state.past = history_new(context, state.finder.resource_count);
    unsigned long limit = strtoul(s2x_option_text(context, "dependency-limit"), NULL, 10);
    need_table table = needs_new(context, limit < UINT32_MAX ? (uint32_t)limit : 0);
    failure_planner *failures = failures_new(&table, &predecessors, state.finder.resource_count);
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        s2x_action *action = run->schedule[position];
        uses_collect(&state.finder, action, &state.uses);
        find_conflicts(&state, action);
        failures_add_needs(failures, action, &state.uses, &state.needs);
        needs_remove_repeats(&table, action, &state.needs);
        needs_fit_to_limit(&table, action, &state.needs);
        needs_assign(context, action, &state.needs);
        warn_of_early_reads(&state, action);
    }
    outside_warn_of_hidden_reads(context);
    return S2X_OK;
}

const s2x_stage edges_stage = {
    .name = "link.edges",
    .summary = "Orders the actions that conflict, and those that a failure must stop",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "schedule owners",
    .provides = "edges",
    .run = add_edges,
};
