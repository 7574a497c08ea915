/* Offers drafts to strategies, and undoes the claims that are not confirmed. A claim never changes
 * the drafts that it replaces, so undoing it only has to link them in again.
 *
 * While a file's own stages run, a draft's `index` is the number of its claim, counting from 1. */
#include "run/run.h"

static void discard_trial(worker *self) {
    if (self->trial && self->trial->target != self->trial_last->target) {
        actions_withdraw_implied_target(self->trial);
    }
    self->trial = NULL;
}

s2x_action *claims_begin_trial(s2x_context *context, const s2x_action *first,
                               const s2x_action *last) {
    worker *self = worker_of(context);
    s2x_action *trial = S2X_NEW(context, s2x_action, 1);
    if (!first || !last || (first != self->offered && last != self->offered) ||
        first->file != last->file || !first->first || first->first->action != first ||
        last->first->action != last || first->first->first_token > last->first->first_token) {
        step_fail(context, "begin_trial is for `claim`, with standing drafts that start or end at "
                           "the offered one");
        return trial;
    }
    discard_trial(self);
    *trial = *last;
    trial->next = NULL;
    trial->first = first->first;
    trial->strategy = self->step->stage->name;
    trial->settings = NULL;
    trial->edits = NULL;
    for (const s2x_setting *setting = last->settings; setting; setting = setting->next) {
        s2x_copy_setting(context, trial, setting);
    }
    for (const s2x_edit *edit = last->edits; edit; edit = edit->next) {
        s2x_copy_edit(context, trial, edit);
    }
    self->trial = trial;
    self->trial_first = first;
    self->trial_last = last;
    return trial;
}

/* Puts the trial in the place of the drafts that `link` leads to. */
static void accept_trial(s2x_context *context, s2x_action **link) {
    worker *self = worker_of(context);
    source *own = source_of(context->file);
    claim *made = S2X_NEW(context, claim, 1);
    *made = (claim){.action = self->trial, .strategy = self->step, .draft_count = 1};
    for (const s2x_action *draft = *link; draft != self->trial_last; draft = draft->next) {
        made->draft_count++;
    }
    made->drafts = S2X_NEW(context, s2x_action *, made->draft_count);
    made->earlier = S2X_NEW(context, claim *, made->draft_count);
    s2x_action *draft = *link;
    for (uint32_t index = 0; index < made->draft_count; index++, draft = draft->next) {
        made->drafts[index] = draft;
        if (draft->index) {
            made->earlier[index] = own->claims.items[draft->index - 1];
            made->earlier[index]->replaced_by = made;
        }
    }
    LASTING_PUSH(context, own->claims) = made;
    own->action_count -= made->draft_count - 1;
    made->action->index = own->claims.count;
    made->action->next = draft;
    *link = made->action;
    actions_adopt_statements(made->action);
    self->trial = NULL;
}

static s2x_status offer_draft(s2x_context *context, s2x_action *draft) {
    worker *self = worker_of(context);
    self->offered = draft;
    s2x_status status = step_judge(context, self->step->stage->claim(context, draft));
    self->offered = NULL;
    if (status == S2X_OK) {
        status = self->trial ? integrity_check_action(context, self->trial)
                             : step_fail(context, "it claimed a draft without calling begin_trial");
    }
    if (status != S2X_OK) {
        discard_trial(self);
    }
    self->edited = false;
    return status;
}

s2x_status claims_offer(s2x_context *context, const step *strategy) {
    worker *self = worker_of(context);
    /* The links that lead to the drafts so far, since a claim may reach back over them. */
    S2X_ARRAY(s2x_action **) links = {0};
    for (s2x_action **link = &context->file->actions; *link; link = &(*link)->next) {
        S2X_PUSH(context, links) = link;
        uint16_t kind = s2x_main_statement(*link)->kind;
        if (kind >= 64 || !(strategy->stage->statement_kinds & S2X_KIND(kind))) {
            continue;
        }
        s2x_status status = offer_draft(context, *link);
        if (status == S2X_FAILED) {
            return status;
        }
        if (status == S2X_OK) {
            while (*link != self->trial_first) {
                link = links.items[--links.count - 1];
            }
            accept_trial(context, link);
        }
    }
    return S2X_OK;
}

/* Brings back the drafts of a claim that no other claim replaces. The claims among them were
 * confirmed on an action that is now gone, so they must be confirmed again. */
static void undo_claim(claim *undone) {
    bool inherited = false;
    for (uint32_t index = 0; index < undone->draft_count; index++) {
        inherited |= undone->drafts[index]->target == undone->action->target;
        actions_adopt_statements(undone->drafts[index]);
        if (undone->earlier[index]) {
            undone->earlier[index]->replaced_by = NULL;
            undone->earlier[index]->confirmed = false;
        }
    }
    if (!inherited) {
        actions_withdraw_implied_target(undone->action);
    }
    undone->undone = true;
}

static claim *standing_claim(claim *made) {
    while (made->replaced_by) {
        made = made->replaced_by;
    }
    return made;
}

/* A claim that others have built on is confirmed on the action that stands, and falls with them. */
static s2x_status confirm_claim(s2x_context *context, claim *made) {
    s2x_action *action = standing_claim(made)->action;
    made->confirmed = true;
    step_enter(context, made->strategy);
    s2x_status status = step_judge(context, made->strategy->stage->confirm(context, action));
    if (status == S2X_OK) {
        status = integrity_check_action(context, action);
    }
    while (status == S2X_DECLINED && !made->undone) {
        undo_claim(standing_claim(made));
    }
    arena_reset(&actor_of(context)->scratch);
    return status;
}

static void relink_drafts(source *own) {
    s2x_action **link = &own->file.actions;
    own->action_count = 0;
    for (const s2x_statement *next = own->file.statements; next; next = next->action->last->next) {
        *link = next->action;
        link = &next->action->next;
        own->action_count++;
    }
    *link = NULL;
}

/* Returns S2X_DECLINED if it undid a claim. */
static s2x_status confirm_strategy(s2x_context *context, const step *strategy) {
    const s2x_run *run = context->run;
    s2x_status outcome = S2X_OK;
    for (uint32_t file = 0; file < run->file_count; file++) {
        source *own = source_of(run->files[file]);
        bool undid = false;
        for (uint32_t index = 0; index < own->claims.count; index++) {
            claim *made = own->claims.items[index];
            if (made->strategy != strategy || made->confirmed || made->undone) {
                continue;
            }
            if (confirm_claim(context, made) == S2X_FAILED) {
                return S2X_FAILED;
            }
            undid |= made->undone;
        }
        if (undid) {
            relink_drafts(own);
            outcome = S2X_DECLINED;
        }
    }
    return outcome;
}

s2x_status claims_confirm(s2x_context *context, uint32_t steps_done) {
    const s2x_result *result = result_of(context);
    /* Later strategies go first, since their claims may rest on those of earlier ones. */
    for (uint32_t index = result->step_count; index--;) {
        const step *strategy = &result->steps[index];
        if (!strategy->active || !strategy->stage->confirm || strategy->ready > steps_done) {
            continue;
        }
        s2x_status status = confirm_strategy(context, strategy);
        if (status == S2X_FAILED) {
            return status;
        }
        if (status == S2X_DECLINED) {
            actions_gather(context);
            index = result->step_count;
        }
    }
    return S2X_OK;
}
