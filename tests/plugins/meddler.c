/* A pass that changes what the last action computes, in the way that `meddler-do` names. */
#include <sql2sqlx/kit.h>

static s2x_status meddle(s2x_context *context) {
    s2x_action *action = context->run->actions[context->run->action_count - 1];
    if (s2x_option_is(context, "meddler-do", "limit")) {
        s2x_add_edit(context, action, (s2x_span){action->body.end, action->body.end},
                     s2x_text_from(" LIMIT 0"));
    } else if (s2x_option_is(context, "meddler-do", "narrow")) {
        action->body.end -= (uint32_t)strlen(" WHERE x > 0");
    } else {
        action->target->next->name.leaf = s2x_text_from("b");
    }
    return S2X_OK;
}

static const s2x_option options[] = {{.name = "meddler-do", .type = S2X_OPTION_TEXT}, {0}};
static const s2x_stage stage = {.name = "meddler.pass",
                                .kind = S2X_STAGE_PASS,
                                .options = options,
                                .run = meddle,
                                .precedes = "objects"};
static const s2x_stage *const stages[] = {&stage, NULL};
S2X_PLUGIN("meddler", "1.0.0", stages)
