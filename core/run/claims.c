/* Offers a file's drafts to a strategy. To claim one, the strategy edits a copy, the trial, which
 * then takes the place of that draft and perhaps of its neighbours. The replaced drafts are kept
 * unchanged, so that confirmation.c can bring them back.
 *
 * Until all files are parsed, a draft's `index` says which claim made it: 1 for the file's first
 * claim, and 0 for a draft of the classifier. */
#include "run/run.h"

/* A target that the strategy implied for this trial must not outlive it. */
static void discard_trial(worker *self) {
    if (self->trial && self->trial->target != self->trial_last->target) {
        actions_withdraw_implied_target(self->trial);
    }
    self->trial = NULL;
}

static bool is_standing(const s2x_action *draft) {
    return draft && draft->first && draft->first->action == draft;
}

/* Whether the drafts from `first` to `last` start or end with the one on offer. */
static bool may_replace(const worker *self, const s2x_action *first, const s2x_action *last) {
    return is_standing(first) && is_standing(last) && first->file == last->file &&
           (first == self->offered || last == self->offered) &&
           first->first->first_token <= last->first->first_token;
}

s2x_action *claims_begin_trial(s2x_context *context, const s2x_action *first,
                               const s2x_action *last) {
    worker *self = worker_of(context);
    s2x_action *trial = S2X_NEW(context, s2x_action, 1);
    trial->rework = &no_rework;
    if (!may_replace(self, first, last)) {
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
    if (last->rework != &no_rework) {
        trial->rework = s2x_keep_bytes(context, last->rework, sizeof *last->rework);
    }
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

/* Puts the trial in the place of its drafts. `link` is the pointer to the first of them. */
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
    if (self->has_split && status != S2X_FAILED) {
        status = S2X_DECLINED; /* the parts have taken the draft's place already */
    }
    self->has_split = false;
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
    /* The pointers to the drafts so far. A claim may replace earlier drafts too, as DROP then
     * CREATE does, and the list has no way back. */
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
