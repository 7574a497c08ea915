/* Finds, for each action, the first later one that could tell whether it has run. A pass that wants
 * to leave out a statement such as the TRUNCATE here needs that:
 *
 *     TRUNCATE TABLE d.t;
 *     CREATE OR REPLACE TABLE d.seen AS SELECT COUNT(*) AS n FROM d.view_of_t;    -- its follower
 *     INSERT INTO d.t ...;
 *
 * This is the walk that gives the edges, so it sees through views, wildcards and procedures. */
#include "history.h"
#include "stages.h"

static void follow(s2x_context *context, s2x_action *action, need_list *waits) {
    for (uint32_t index = 0; index < waits->count; index++) {
        s2x_action *earlier = waits->items[index].needed;
        if (earlier != action && !earlier->rework->follower) {
            context->host->change_rework(context, earlier)->follower = action;
        }
    }
    waits->count = 0;
}

/* Now that its changes are recorded, an action that reads what it changes would wait for itself. */
static bool reads_own_change(history *past, const s2x_action *action, const use_list *uses,
                             need_list *waits) {
    for (uint32_t index = 0; index < uses->count; index++) {
        if (uses->items[index].role == S2X_ROLE_READ) {
            history_read(past, action, uses->items[index].resource, waits);
        }
    }
    bool found = false;
    for (; waits->count; waits->count--) {
        found |= waits->items[waits->count - 1].needed == action;
    }
    return found;
}

static bool is_wanted(s2x_context *context) {
    const s2x_run *run = context->run;
    bool wanted = s2x_option_on(context, "absorb-ddl");
    for (uint32_t position = 0; !wanted && position < run->schedule_count; position++) {
        wanted = run->schedule[position]->flags & S2X_ACTION_TENTATIVE;
    }
    return wanted;
}

static s2x_status find_followers(s2x_context *context) {
    const s2x_run *run = context->run;
    if (!is_wanted(context)) {
        return S2X_OK;
    }
    use_finder finder = uses_prepare(context);
    history *past = history_new(context, finder.resource_count);
    use_list uses = {0};
    need_list waits = {0};
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        s2x_action *action = run->schedule[position];
        uses_collect(&finder, action, &uses);
        for (uint32_t index = 0; index < uses.count; index++) {
            resource_use *used = &uses.items[index];
            /* To create a dataset tells nothing about the tables in it. */
            if (used->role == S2X_ROLE_CREATE && used->mention->kind == S2X_OBJECT_DATASET) {
                used->role = S2X_ROLE_REQUIRE;
            }
            if (!use_changes(used)) {
                history_read(past, action, used->resource, &waits);
            }
        }
        for (uint32_t index = 0; index < uses.count; index++) {
            if (use_changes(&uses.items[index])) {
                history_change(past, action, &uses, index, &waits);
            }
        }
        follow(context, action, &waits);
        bool builds = action->type == S2X_ACTION_TABLE || action->type == S2X_ACTION_INCREMENTAL;
        if (builds && reads_own_change(past, action, &uses, &waits)) {
            action->flags |= S2X_ACTION_READS_TARGET;
        }
    }
    return S2X_OK;
}

const s2x_stage followers_stage = {
    .name = "link.followers",
    .summary = "Finds, for each action, the first later one that could tell whether it has run",
    .kind = S2X_STAGE_PASS,
    .needs = "schedule",
    .provides = "followers",
    .run = find_followers,
};
