/* Adds, demotes and lists actions. */
#include "run/run.h"

const s2x_rework no_rework = {0};

s2x_rework *actions_change_rework(s2x_context *context, s2x_action *action) {
    if (action->rework == &no_rework) {
        action->rework = S2X_NEW(context, s2x_rework, 1);
    }
    return (s2x_rework *)action->rework;
}

void actions_adopt_statements(s2x_action *action) {
    for (s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        statement->action = action;
    }
}

static void list_action(s2x_context *context, s2x_action *action) {
    s2x_result *result = result_of(context);
    s2x_run *run = &result->run;
    run->actions = lasting_room(context, run->actions, run->action_count, &result->action_capacity,
                                sizeof *run->actions);
    action->index = run->action_count;
    run->actions[run->action_count++] = action;
}

s2x_action *actions_add(s2x_context *context, s2x_statement *first, s2x_statement *last) {
    worker *self = worker_of(context);
    uint32_t kind = self->step->stage->kind;
    s2x_action *action = S2X_NEW(context, s2x_action, 1);
    action->strategy = self->step->stage->name;
    action->rework = &no_rework;
    if (!first && !last && kind == S2X_STAGE_PASS && self == &self->result->main) {
        action->type = S2X_ACTION_DECLARATION;
        list_action(context, action);
        return action;
    }
    if (!first || !last || first->outer || last->outer || kind != S2X_STAGE_CLASSIFIER) {
        step_fail(context, "add_action is for a classifier with top-level statements, or for a "
                           "pass with none");
        return action;
    }
    action->file = context->file;
    action->first = first;
    action->body = (s2x_span){first->span.start, last->span.end};
    for (action->last = last; action->last->next && action->last->next->outer;) {
        action->last = action->last->next;
    }
    actions_adopt_statements(action);
    *(self->last_draft ? &self->last_draft->next : &context->file->actions) = action;
    self->last_draft = action;
    source_of(context->file)->action_count++;
    return action;
}

void actions_withdraw_implied_target(s2x_action *action) {
    s2x_mention *target = action->target;
    if (target && (target->flags & S2X_MENTION_IMPLIED)) {
        target->role = S2X_ROLE_NONE;
        if (target->statement->target == target) {
            target->statement->target = NULL;
        }
        action->target = NULL;
    }
}

void actions_demote(s2x_context *context, s2x_action *action) {
    if (!action->first) {
        step_fail(context, "it demoted a declaration that has no statements");
        return;
    }
    const s2x_statement *main = s2x_main_statement(action);
    bool script = action->first != main || (action->flags & S2X_ACTION_SCRIPT);
    const s2x_setting *settings = action->settings;
    actions_withdraw_implied_target(action);
    /* A copy, so that the warnings about the old form can tell that it is gone. */
    action->strategy = keep_string(context, worker_of(context)->step->stage->name);
    action->type = S2X_ACTION_OPERATION;
    action->flags &= S2X_ACTION_DISABLED;
    action->flags |= script ? S2X_ACTION_SCRIPT : 0;
    action->label = script ? "SCRIPT" : main->label;
    action->settings = NULL;
    action->edits = NULL;
    action->setup = (s2x_span){0, 0};
    actions_change_rework(context, action)->clearing = (s2x_span){0, 0};
    if (!(action->file->flags & S2X_FILE_UNRENDERED)) {
        action->body = (s2x_span){action->first->span.start, main->span.end};
    }
    for (; (settings = s2x_find_setting(settings, S2X_SETTING_TAG)); settings = settings->next) {
        s2x_add_setting(context, action, settings->key, settings->form, settings->name,
                        settings->value);
    }
}

/* `starts` has, for each file, the index of its first action. */
static s2x_status list_actions_of_file(s2x_context *context, uint32_t file, void *starts) {
    const s2x_run *run = context->run;
    uint32_t index = ((const uint32_t *)starts)[file];
    for (s2x_action *action = run->files[file]->actions; action; action = action->next) {
        action->index = index;
        run->actions[index++] = action;
    }
    return S2X_OK;
}

s2x_status actions_gather(s2x_context *context) {
    s2x_result *result = result_of(context);
    s2x_run *run = &result->run;
    s2x_action *const *old = run->actions;
    uint32_t old_count = run->action_count;
    uint32_t *starts = S2X_SCRATCH(context, uint32_t, run->file_count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < run->file_count; index++) {
        starts[index] = count;
        count += source_of(run->files[index])->action_count;
    }
    run->actions = S2X_NEW(context, s2x_action *, count);
    run->action_count = 0;
    if (pool_run(context, run->file_count, list_actions_of_file, starts)) {
        return S2X_FAILED;
    }
    result->action_capacity = run->action_count = count;
    for (uint32_t index = 0; index < old_count; index++) {
        if (!old[index]->file) {
            list_action(context, old[index]);
        }
    }
    return S2X_OK;
}
