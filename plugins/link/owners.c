/* Chooses, for each object, the one action whose output it is. */
#include "stages.h"
#include "twins.h"

static const s2x_code codes[] = {
    {.name = "DUPLICATE_TARGET",
     .severity = S2X_SEVERITY_WARNING,
     .title = "second action for one table",
     .meaning = "Only one action can own a table. The first in run order does, and this one "
                "becomes an operation that runs its SQL as written, in its turn.",
     .example = "CREATE OR REPLACE TABLE sales.t AS SELECT 1 AS n;\nCREATE OR REPLACE TABLE "
                "sales.t AS SELECT 2 AS n;",
     .remedy = "Keep one of the two, or give them different names."},
    {0},
};

/* `sales.t` and `acme.sales.t` would be one output twice if the default project is `acme`. */
static const s2x_action *find_rival(const twin_index *twins, const s2x_object *object) {
    if (object->owner) {
        return object->owner;
    }
    const twin *lists[] = {twins_fuller(twins, object), twins_shorter(twins, object)};
    for (size_t index = 0; index < S2X_COUNT(lists); index++) {
        for (const twin *other = lists[index]; other; other = other->next) {
            if (other->object->owner) {
                return other->object->owner;
            }
        }
    }
    return NULL;
}

static void demote_duplicate(s2x_context *context, s2x_action *action, const s2x_action *rival) {
    const s2x_object *object = action->target->object;
    bool same = rival->target->object == object;
    s2x_warn(context, "DUPLICATE_TARGET", s2x_at_action(action),
             "%s:%u stays an operation because %s:%u already builds %s%s", action->file->path,
             action->first->line, rival->file->path, rival->first->line,
             s2x_name_string(context, &rival->target->object->name),
             same ? "" : ", which may be the same table");
    context->host->demote(context, action);
}

typedef enum { RANK_DECLARATION, RANK_TYPED, RANK_OPERATION, RANK_NONE } rank;

static rank rank_of(const s2x_action *action) {
    if (!action->target || !action->target->object || action->target->role == S2X_ROLE_NONE) {
        return RANK_NONE;
    }
    if (action->type == S2X_ACTION_OPERATION) {
        return action->flags & S2X_ACTION_MAY_OWN ? RANK_OPERATION : RANK_NONE;
    }
    return action->type == S2X_ACTION_DECLARATION ? RANK_DECLARATION : RANK_TYPED;
}

static s2x_status rank_actions(s2x_context *context, uint32_t first, uint32_t end, void *data) {
    uint8_t *ranks = data;
    for (uint32_t position = first; position < end; position++) {
        ranks[position] = (uint8_t)rank_of(context->run->schedule[position]);
    }
    return S2X_OK;
}

static s2x_status choose_owners(s2x_context *context) {
    const s2x_run *run = context->run;
    twin_index twins = twins_find(context);
    uint8_t *ranks = S2X_SCRATCH(context, uint8_t, run->schedule_count);
    if (s2x_run_ranges(context, run->schedule_count, rank_actions, ranks) != S2X_OK) {
        return S2X_FAILED;
    }
    for (rank round = RANK_DECLARATION; round < RANK_NONE; round++) {
        for (uint32_t position = 0; position < run->schedule_count; position++) {
            if (ranks[position] != round) {
                continue;
            }
            s2x_action *action = run->schedule[position];
            const s2x_action *rival = find_rival(&twins, action->target->object);
            if (!rival) {
                action->target->object->owner = action;
            } else if (round != RANK_OPERATION) {
                demote_duplicate(context, action, rival);
            }
        }
    }
    return S2X_OK;
}

const s2x_stage owners_stage = {
    .name = "link.owners",
    .summary = "Chooses the one action that owns each table, and demotes its duplicates",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "schedule",
    .provides = "owners",
    .run = choose_owners,
};
