/* Changes which statements make up which action, other than by a claim: splits a draft, takes a
 * claim back once the schedule is known, and lets one action absorb another.
 *
 * A pass goes on walking `run->schedule` while it does the last two. So the lists are left as they
 * are until it returns, and regroup_finish then makes them anew. */
#include "run/run.h"

s2x_action *regroup_split(s2x_context *context, const s2x_action *draft) {
    worker *self = worker_of(context);
    s2x_action *first = self->offered;
    if (!draft || draft != first || draft->index || draft->type != S2X_ACTION_OPERATION) {
        step_fail(context, "split is for `claim`, with the offered draft, if that is an operation "
                           "that no strategy has claimed");
        return (s2x_action *)draft;
    }
    const s2x_action whole = *draft;
    s2x_action *part = first;
    for (s2x_statement *statement = whole.first;; statement = part->last->next, part = part->next) {
        /* A copy of the name, so that the warnings about the whole can tell that it is gone. */
        *part = (s2x_action){.file = whole.file,
                             .first = statement,
                             .last = statement,
                             .strategy = keep_string(context, self->step->stage->name),
                             .flags = whole.flags & S2X_ACTION_DISABLED,
                             .label = statement->label,
                             .body = statement->span,
                             .rework = &no_rework};
        while (part->last->next && part->last->next->outer) {
            part->last = part->last->next;
        }
        actions_adopt_statements(part);
        if (part->last == whole.last) {
            break;
        }
        part->next = S2X_NEW(context, s2x_action, 1);
        source_of(whole.file)->action_count++;
    }
    part->next = whole.next;
    self->has_split = true;
    return first;
}

static bool may_regroup(s2x_context *context, const s2x_action *action) {
    const worker *self = worker_of(context);
    return self == &self->result->main && self->step->stage->kind == S2X_STAGE_PASS && action &&
           action->first && action->first->action == action && !action->rework->absorbed_by &&
           !action->need_count;
}

/* Since the claim, rules have tagged or disabled the action, and its task has described it. */
static void inherit(s2x_context *context, s2x_action *draft, const s2x_action *action,
                    const char *reason) {
    draft->position = action->position;
    draft->index = action->index;
    s2x_rework *rework = actions_change_rework(context, draft);
    rework->follower = (s2x_action *)action; /* it stands for the drafts beside this one */
    rework->obstacle = reason;
    draft->flags |= action->flags & S2X_ACTION_DISABLED;
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        bool is_the_tasks = draft->last == action->last &&
                            s2x_find_setting(action->file->task->settings, setting->key);
        if (setting->key == S2X_SETTING_TAG || is_the_tasks) {
            s2x_copy_setting(context, draft, setting);
        }
    }
}

void regroup_retract(s2x_context *context, s2x_action *action, const char *reason) {
    if (!may_regroup(context, action) || !(action->flags & S2X_ACTION_TENTATIVE) ||
        !claims_retract(context, action)) {
        step_fail(context, "retract is for a pass before \"owners\", with a tentative claim");
        return;
    }
    reason = keep_string(context, reason ? reason : "");
    for (const s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        if (statement == statement->action->first) {
            inherit(context, statement->action, action, reason);
        }
    }
    result_of(context)->is_regrouped = true;
}

void regroup_absorb(s2x_context *context, s2x_action *action, s2x_action *into) {
    if (!may_regroup(context, action) || !may_regroup(context, into) || action == into ||
        action->rework->absorbed || s2x_action_owns(action)) {
        step_fail(context, "absorb is for a pass before \"edges\", with two standing actions of "
                           "which the first owns nothing");
        return;
    }
    actions_change_rework(context, action)->absorbed_by = into;
    for (s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        mention->role = S2X_ROLE_NONE;
    }
    result_of(context)->is_regrouped = true;
}

void regroup_relink(source *own) {
    s2x_action **link = &own->file.actions;
    own->action_count = 0;
    for (const s2x_statement *next = own->file.statements; next; next = next->action->last->next) {
        if (!next->action->rework->absorbed_by) {
            *link = next->action;
            link = &next->action->next;
            own->action_count++;
        }
    }
    *link = NULL;
}

/* Backwards, so that each list of absorbed actions is in the order in which they ran. */
static void list_absorbed(s2x_context *context) {
    const s2x_run *run = context->run;
    for (uint32_t position = run->schedule_count; position--;) {
        s2x_action *action = run->schedule[position];
        s2x_action *into = action->rework->absorbed_by;
        if (into) {
            action->next = into->rework->absorbed;
            actions_change_rework(context, into)->absorbed = action;
        }
    }
}

static void reschedule(s2x_context *context) {
    s2x_run *run = context->run;
    s2x_action *const *old = run->schedule;
    uint32_t old_count = run->schedule_count;
    run->schedule = S2X_NEW(context, s2x_action *, run->action_count + 1);
    run->schedule_count = 0;
    for (uint32_t position = 0; position < old_count; position++) {
        for (const s2x_statement *next = old[position]->first;
             !old[position]->rework->absorbed_by && next != old[position]->last->next;
             next = next->action->last->next) {
            next->action->position = run->schedule_count;
            run->schedule[run->schedule_count++] = next->action;
        }
    }
    for (uint32_t position = 0; position < old_count; position++) {
        const s2x_action *into = old[position]->rework->absorbed_by;
        if (into) {
            old[position]->position = into->position;
            old[position]->index = into->index;
        }
    }
}

s2x_status regroup_finish(s2x_context *context) {
    s2x_result *result = result_of(context);
    if (!result->is_regrouped) {
        return S2X_OK;
    }
    result->is_regrouped = false;
    for (uint32_t index = 0; index < result->run.file_count; index++) {
        regroup_relink(source_of(result->run.files[index]));
    }
    list_absorbed(context);
    if (actions_gather(context)) {
        return S2X_FAILED;
    }
    reschedule(context);
    return S2X_OK;
}
