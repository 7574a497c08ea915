/* Asks each strategy, once all files are linked, whether its claims still hold, and undoes those
 * that don't. For example, an INSERT is claimed as an incremental while only its own file is known.
 * If another file then shows that the table has more columns, the INSERT is an operation again. */
#include "run/run.h"

/* Brings back the drafts that a claim replaced. Some of those may be claims themselves. They were
 * confirmed on the action that is now gone, so they must be confirmed again. */
static void undo_claim(claim *undone) {
    bool has_older_target = false;
    for (uint32_t index = 0; index < undone->draft_count; index++) {
        has_older_target |= undone->drafts[index]->target == undone->action->target;
        actions_adopt_statements(undone->drafts[index]);
        if (undone->earlier[index]) {
            undone->earlier[index]->replaced_by = NULL;
            undone->earlier[index]->confirmed = false;
        }
    }
    if (!has_older_target) {
        actions_withdraw_implied_target(undone->action);
    }
    undone->undone = true;
}

/* The claim that replaced `made`, or that replaced that one, and so on; or `made` itself. */
static claim *latest_claim(claim *made) {
    while (made->replaced_by) {
        made = made->replaced_by;
    }
    return made;
}

/* A later strategy may have claimed the result of this claim. The strategy is then shown that later
 * action, and if it declines, the later claims are undone along with its own. */
static s2x_status confirm_claim(s2x_context *context, claim *made) {
    s2x_action *action = latest_claim(made)->action;
    made->confirmed = true;
    step_enter(context, made->strategy);
    s2x_status status = step_judge(context, made->strategy->stage->confirm(context, action));
    if (status == S2X_OK) {
        status = integrity_check_action(context, action);
    }
    while (status == S2X_DECLINED && !made->undone) {
        undo_claim(latest_claim(made));
    }
    arena_reset(&actor_of(context)->scratch);
    return status;
}

static void undo_tentative(claim *made) {
    undo_claim(made);
    for (uint32_t index = 0; index < made->draft_count; index++) {
        if (made->earlier[index] && (made->drafts[index]->flags & S2X_ACTION_TENTATIVE)) {
            undo_tentative(made->earlier[index]);
        }
    }
}

bool claims_retract(s2x_context *context, const s2x_action *action) {
    s2x_map *claims = &result_of(context)->claims_by_action;
    const source *own = source_of(action->file);
    s2x_text key = S2X_KEY(action);
    bool is_listed = s2x_map_get(claims, key);
    claims->lifetime = S2X_LIFETIME_RUN;
    for (uint32_t index = 0; !is_listed && index < own->claims.count; index++) {
        claim *made = own->claims.items[index];
        *s2x_map_slot(context, claims, S2X_KEY(made->action)) = made;
    }
    claim *found = s2x_map_get(claims, key);
    if (found) {
        undo_tentative(found);
    }
    return found;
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
            regroup_relink(own);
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
        if (status == S2X_FAILED || (status == S2X_DECLINED && actions_gather(context))) {
            return S2X_FAILED;
        }
        if (status == S2X_DECLINED) {
            index = result->step_count; /* the drafts that came back need confirming */
        }
    }
    return S2X_OK;
}
