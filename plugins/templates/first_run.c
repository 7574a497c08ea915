/* templates.first-run: reports the files that were rendered for both runs of an incremental, and
 * did not become one. Emitters give those the SQL of later runs. */
#include "stages.h"

static s2x_status report_lost_branches(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        const s2x_action *last = file->flags & S2X_FILE_BRANCHED ? file->actions : NULL;
        while (last && last->next) {
            last = last->next;
        }
        if (last && last->type != S2X_ACTION_INCREMENTAL && !s2x_action_is_unrendered(last)) {
            warn_of_ignored_first_run(context, s2x_at_action(last));
        }
    }
    return S2X_OK;
}

void warn_of_ignored_first_run(s2x_context *context, s2x_place place) {
    s2x_warn(context, "FIRST_RUN_IGNORED", place,
             "this file builds no incremental, so %s is taken to be false",
             s2x_option_text(context, "first-run"));
}

const s2x_stage first_run_stage = {
    .name = "templates.first-run",
    .summary = "Reports first-run branches that no incremental took",
    .kind = S2X_STAGE_PASS,
    .needs = "edges",
    .run = report_lost_branches,
};
