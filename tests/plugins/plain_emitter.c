/* An emitter with an extension of its own, which writes a file for the first action only. */
#include <sql2sqlx/kit.h>

static s2x_status emit(s2x_context *context) {
    const s2x_action *action = context->run->actions[0];
    return context->host->write(context, s2x_format(context, "%s.txt", action->name),
                                s2x_file_slice(action->file, action->body), action, 0);
}

static const s2x_stage stage = {.name = "plain.emit",
                                .kind = S2X_STAGE_EMITTER,
                                .needs = "names",
                                .run = emit,
                                .extension = ".txt"};
static const s2x_stage *const stages[] = {&stage, NULL};
S2X_PLUGIN("plain", "1.0.0", stages)
