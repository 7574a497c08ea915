/* Walks the program once and gives each action the earlier ones that it conflicts with. Every
 * edge points backwards, so the graph has no cycle, and any schedule that it allows computes what
 * the program computes. */
#include "history.h"
#include "stages.h"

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
    {0},
};

typedef struct {
    s2x_context *context;
    use_finder finder;
    history past;
    use_list uses;
    position_list before_reads;
    position_list before_changes;
    uint32_t *needed_by; /* by position: the last action that listed it, plus one */
    uint32_t *warned_in; /* by object: likewise */
    bool order_given;
} walker;

/* Many files start with the same CREATE SCHEMA IF NOT EXISTS, and only the first does anything. */
static bool repeats_dataset(const walker *state, const use *used) {
    return used->role == S2X_ROLE_CREATE && used->mention->kind == S2X_OBJECT_DATASET &&
           (used->mention->statement->flags & S2X_STATEMENT_GUARDED) && state->finder.dropped &&
           !state->finder.dropped[used->resource] &&
           history_has_change(&state->past, used->resource);
}

static void record_uses(walker *state, uint32_t position) {
    use_list *uses = &state->uses;
    for (uint32_t index = 0; index < uses->count; index++) {
        use *used = &uses->items[index];
        if (repeats_dataset(state, used)) {
            used->role = S2X_ROLE_REQUIRE;
        }
        if (!use_changes(used)) {
            history_read(&state->past, used->resource, position, &state->before_reads);
        }
    }
    for (uint32_t index = 0; index < uses->count; index++) {
        if (use_changes(&uses->items[index])) {
            history_change(&state->past, uses, index, position, &state->before_changes);
        }
    }
}

static void set_needs(walker *state, s2x_action *action) {
    position_list *all = &state->before_changes;
    for (uint32_t index = 0; index < state->before_reads.count; index++) {
        S2X_PUSH(state->context, *all) = state->before_reads.items[index];
    }
    uint32_t count = 0;
    state->needed_by[action->position] = action->position + 1;
    for (uint32_t index = 0; index < all->count; index++) {
        uint32_t needed = all->items[index];
        if (state->needed_by[needed] != action->position + 1) {
            state->needed_by[needed] = action->position + 1;
            all->items[count++] = needed;
        }
    }
    action->need_count = count;
    action->needs = count ? S2X_NEW(state->context, s2x_action *, count) : NULL;
    for (uint32_t index = 0; index < count; index++) {
        action->needs[index] = state->context->run->schedule[all->items[index]];
    }
    all->count = state->before_reads.count = 0;
}

static void warn_of_early_read(walker *state, const s2x_action *action,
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

static void warn_of_early_reads(walker *state, const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        const s2x_action *owner = mention->object ? mention->object->owner : NULL;
        if (mention->role == S2X_ROLE_READ && owner && owner->type != S2X_ACTION_DECLARATION &&
            owner->position >= action->position &&
            !(mention->statement->flags & S2X_STATEMENT_DEFERRED) &&
            state->warned_in[mention->object->index] != action->position + 1) {
            state->warned_in[mention->object->index] = action->position + 1;
            warn_of_early_read(state, action, mention);
        }
    }
}

static s2x_status add_edges(s2x_context *context) {
    const s2x_run *run = context->run;
    walker state = {.context = context,
                    .finder = uses_prepare(context),
                    .needed_by = S2X_SCRATCH(context, uint32_t, run->schedule_count),
                    .warned_in = S2X_SCRATCH(context, uint32_t, run->object_count),
                    .order_given = s2x_option_text(context, "order") != NULL};
    state.past = history_new(context, state.finder.resource_count);
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        s2x_action *action = run->schedule[position];
        uses_collect(&state.finder, action, &state.uses);
        record_uses(&state, position);
        set_needs(&state, action);
        warn_of_early_reads(&state, action);
    }
    return S2X_OK;
}

const s2x_stage edges_stage = {
    .name = "link.edges",
    .summary = "Orders every two actions that touch the same thing, if either changes it",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "schedule owners",
    .provides = "edges",
    .run = add_edges,
};
