/* link.timetables: gives the actions of each schedule a tag, by which a target runs them.
 *
 * A run of one tag leaves out all other actions, and the edges through them. So an action gets a
 * direct edge to each action of its own schedule that it waited for only through others. */
#include "cron.h"
#include "stages.h"

#include <sql2sqlx/kit/references.h>
#include <sql2sqlx/kit/words.h>

enum { LONGEST_TAG = 56, MOST_UPSTREAM = 50 };

/* ---- Tags. */

static const char *choose_tag(s2x_context *context, const s2x_sql_task *task, const char *zone,
                              s2x_map *taken) {
    s2x_buffer words = {.context = context};
    s2x_append(&words, "schedule ");
    if (task->cron) {
        cron_append_name(&words, task->cron);
    } else {
        s2x_append(&words, task->schedule);
    }
    s2x_append_format(&words, " %s", strcmp(zone, "UTC") ? zone : "");
    s2x_buffer tag = {.context = context};
    s2x_append_word(&tag, s2x_buffer_text(&words), "");
    tag.size = tag.size < LONGEST_TAG ? tag.size : LONGEST_TAG;
    for (size_t index = 0; index < tag.size; index++) {
        tag.data[index] = s2x_fold(tag.data[index]);
    }
    return s2x_claim_word(&tag, taken, "");
}

/* Returns whether any task has a schedule. */
static bool tag_actions(s2x_context *context) {
    s2x_map tags = {0}; /* by schedule and time zone */
    s2x_map taken = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        s2x_sql_task *task = file->task;
        if (!task->schedule || !*task->schedule || !file->actions) {
            continue;
        }
        const char *cron = cron_read(context, task->schedule);
        const char *zone = task->time_zone ? task->time_zone : "UTC";
        task->cron = cron ? s2x_keep(context, s2x_text_from(cron)).data : NULL;
        const char *key = s2x_format(context, "%s\n%s", cron ? cron : task->schedule, zone);
        void **tag = s2x_map_slot(context, &tags, s2x_text_from(key));
        task->schedule_tag = *tag = *tag ? *tag : (void *)choose_tag(context, task, zone, &taken);
        if (!cron && !(task->flags & S2X_TASK_PAUSED)) {
            s2x_warn(context, "SCHEDULE_NOT_CRON", s2x_at_action(file->actions),
                     "cron cannot say the schedule '%s', so nothing starts the tag %s",
                     task->schedule, task->schedule_tag);
        }
        for (s2x_action *action = file->actions; action; action = action->next) {
            if (action->type != S2X_ACTION_DECLARATION) {
                s2x_add_setting(context, action, S2X_SETTING_TAG, S2X_FORM_TEXT, (s2x_text){0},
                                s2x_text_from(task->schedule_tag));
            }
        }
    }
    return tags.count;
}

/* ---- Edges. */

typedef struct ancestor {
    s2x_action *action;
    bool is_nearest; /* no scheduled action is between the two */
} ancestor;

/* The scheduled actions that whatever waits for an action thereby waits for. */
typedef struct upstream {
    S2X_ARRAY(ancestor) all;
    bool is_cut_short;
} upstream;

typedef struct edge_walk {
    s2x_context *context;
    upstream *upstreams; /* by position */
    uint32_t *seen_by;   /* by position: that of the last action to list it, plus one */
    upstream found;
    s2x_action_list direct;
} edge_walk;

/* Tasks of one schedule share one string. */
static const char *tag_of(const s2x_action *action) {
    return action->flags & S2X_ACTION_DISABLED ? NULL : action->file->task->schedule_tag;
}

static void find_ancestors(edge_walk *walk, const s2x_action *action) {
    s2x_collect_referenced(walk->context, action, &walk->direct);
    for (uint32_t index = 0; index < action->need_count; index++) {
        S2X_PUSH(walk->context, walk->direct) = action->needs[index];
    }
    walk->found.all.count = 0;
    walk->found.is_cut_short = false;
    /* The nearest come first, so that they are the ones to be kept. */
    for (int is_nearest = 1; is_nearest >= 0; is_nearest--) {
        for (uint32_t index = 0; index < walk->direct.count; index++) {
            const s2x_action *needed = walk->direct.items[index];
            const upstream *above =
                needed->file ? &walk->upstreams[needed->position] : &(upstream){0};
            walk->found.is_cut_short |= above->is_cut_short;
            for (uint32_t number = 0; number < above->all.count; number++) {
                ancestor each = above->all.items[number];
                uint32_t *seen_by = &walk->seen_by[each.action->position];
                if (each.is_nearest == is_nearest && *seen_by != action->position + 1) {
                    *seen_by = action->position + 1;
                    S2X_PUSH(walk->context, walk->found.all) = each;
                }
            }
        }
    }
}

static void warn_of_crossing(edge_walk *walk, const s2x_action *action) {
    for (uint32_t index = 0; index < walk->found.all.count; index++) {
        const ancestor *each = &walk->found.all.items[index];
        if (each->is_nearest && tag_of(each->action) != tag_of(action)) {
            s2x_warn(walk->context, "SCHEDULES_CROSSED", s2x_at_action(action),
                     "this runs on the schedule '%s', and depends on %s, which runs on the "
                     "schedule '%s'",
                     action->file->task->schedule, each->action->file->path,
                     each->action->file->task->schedule);
            return;
        }
    }
    if (walk->found.is_cut_short) {
        s2x_warn(
            walk->context, "SCHEDULES_CROSSED", s2x_at_action(action),
            "through actions with no schedule, this depends on more than %d that have one, and "
            "its run does not wait for them all",
            MOST_UPSTREAM);
    }
}

static void add_direct_edges(edge_walk *walk, s2x_action *action) {
    for (uint32_t index = 0; index < walk->direct.count; index++) {
        if (walk->direct.items[index]->file) {
            walk->seen_by[walk->direct.items[index]->position] = 0;
        }
    }
    for (uint32_t index = 0; index < walk->found.all.count; index++) {
        s2x_action *earlier = walk->found.all.items[index].action;
        if (tag_of(earlier) == tag_of(action) && walk->seen_by[earlier->position]) {
            s2x_add_reason(walk->context, action, (s2x_reason){earlier, NULL, S2X_REASON_SAME_RUN});
        }
    }
}

static void record_upstream(edge_walk *walk, s2x_action *action) {
    const char *tag = tag_of(action);
    upstream *own = &walk->upstreams[action->position];
    own->is_cut_short = !tag && walk->found.is_cut_short;
    if (tag) {
        S2X_PUSH(walk->context, own->all) = (ancestor){action, true};
    }
    for (uint32_t index = 0; index < walk->found.all.count; index++) {
        ancestor each = walk->found.all.items[index];
        each.is_nearest &= !tag;
        if (own->all.count == MOST_UPSTREAM) {
            own->is_cut_short |= each.is_nearest;
        } else if (tag_of(each.action) != tag) {
            S2X_PUSH(walk->context, own->all) = each;
        }
    }
}

static s2x_status make_timetables(s2x_context *context) {
    const s2x_run *run = context->run;
    if (!tag_actions(context)) {
        return S2X_OK;
    }
    edge_walk walk = {context, .upstreams = S2X_SCRATCH(context, upstream, run->schedule_count),
                      .seen_by = S2X_SCRATCH(context, uint32_t, run->schedule_count)};
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        s2x_action *action = run->schedule[position];
        find_ancestors(&walk, action);
        if (tag_of(action)) {
            warn_of_crossing(&walk, action);
            add_direct_edges(&walk, action);
        }
        record_upstream(&walk, action);
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "SCHEDULE_NOT_CRON",
     .severity = S2X_SEVERITY_WARNING,
     .title = "schedule that cron cannot express",
     .meaning = "Cron has no \"first Monday\", no interval that does not divide a day, and no "
                "events. The task's actions have a tag, but nothing runs that tag.",
     .example = "1st monday of month 09:00",
     .remedy = "Give the task the nearest cron as its `schedule` under `tasks`, or start the tag "
               "from another scheduler."},
    {.name = "SCHEDULES_CROSSED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "edge between two schedules",
     .meaning = "This action depends on one with another schedule. Each schedule is a run of its "
                "own, and a run does not wait for another, so only the clock orders the two.",
     .example = "tasks:\n  - {path: load.sql, schedule: 0 5 * * *}\n  - {path: report.sql, "
                "schedule: 0 6 * * *}",
     .remedy = "If the later time was only meant to leave room for the earlier run, give both one "
               "`schedule` under `tasks`. The edge then orders them."},
    {0},
};

const s2x_stage timetables_stage = {
    .name = "link.timetables",
    .summary = "Tags the actions of each schedule, and reports the edges between schedules",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "edges",
    .provides = "timetables",
    .run = make_timetables,
};
