/* dataform.names: gives each action its name and its file. An owner is named after its object.
 * Every other action gets a name that nothing else has, so a bare name always finds it. */
#include "graph/paths.h"
#include "graph/roster.h"
#include "graph/spelling.h"
#include "stages.h"

static void name_others(s2x_context *context, naming style) {
    const s2x_run *run = context->run;
    s2x_map taken = {0};
    s2x_map_reserve(context, &taken, run->action_count);
    for (uint32_t index = 0; index < run->action_count; index++) {
        if (run->actions[index]->name) {
            s2x_reserve_word(context, &taken, s2x_text_from(run->actions[index]->name));
        }
    }
    s2x_walk walk = {.context = context};
    s2x_buffer name = {.context = context};
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_action *action = run->actions[index];
        if (!action->name) {
            append_file_stem(&name, s2x_describe_action(&walk, action, style.plain));
            action->name = s2x_claim_word(&name, &taken, "");
        }
    }
}

/* The path that an action has unless another took it first, without the extension. */
static void append_wanted_path(s2x_buffer *out, const s2x_action *action, naming style) {
    append_action_folder(out, action, style);
    append_file_stem(out, s2x_text_from(action->name));
}

/* An owner's name, and the path that it wants, depend on no other action. */
static s2x_status name_owners(s2x_context *context, uint32_t first, uint32_t end, void *style) {
    s2x_action *const *actions = context->run->actions;
    s2x_buffer path = {.context = context};
    for (uint32_t index = first; index < end; index++) {
        s2x_action *action = actions[index];
        action->name = action->output_path = NULL;
        if (s2x_action_owns(action)) {
            action->name = s2x_keep(context, action->target->name.leaf).data;
            path.size = 0;
            append_wanted_path(&path, action, *(const naming *)style);
            s2x_append(&path, EXTENSION);
            action->output_path = s2x_keep(context, s2x_buffer_text(&path)).data;
        }
    }
    return S2X_OK;
}

static s2x_text without_extension(const char *path) {
    return (s2x_text){path, strlen(path) - strlen(EXTENSION)};
}

static void place_actions(s2x_context *context, naming style) {
    s2x_map taken = {.folded = true};
    s2x_map_reserve(context, &taken, context->run->action_count);
    s2x_buffer path = {.context = context};
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        s2x_action *action = context->run->actions[index];
        if (!action->name) {
            name_others(context, style); /* all of them, so this happens once */
        }
        const char *wanted = action->output_path;
        if (!wanted || !s2x_reserve_word(context, &taken, without_extension(wanted))) {
            append_wanted_path(&path, action, style);
            action->output_path = s2x_claim_word(&path, &taken, EXTENSION);
        }
    }
}

static s2x_status name_actions(s2x_context *context) {
    naming style = {s2x_option_is(context, "layout", "mirror"),
                    s2x_option_on(context, "plain-file-names")};
    s2x_status status = s2x_run_ranges(context, context->run->action_count, name_owners, &style);
    if (status == S2X_OK && style.plain) {
        name_others(context, style);
        place_plainly(context, style);
    } else if (status == S2X_OK) {
        place_actions(context, style);
    }
    return status;
}

static const s2x_option options[] = {
    {.name = "layout",
     .type = S2X_OPTION_TEXT,
     .fallback = "mirror",
     .choices = "mirror|flat",
     .value_name = "LAYOUT",
     .group = "Dataform",
     .help = "Keep the input's folders, or put all files in one"},
    {.name = "plain-file-names",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Keep the values of variables out of file names, and tell namesakes apart by folder"},
    {0},
};

const s2x_stage names_stage = {
    .name = "dataform.names",
    .summary = "Names each action and its file",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .needs = "owners",
    .provides = "names",
    .run = name_actions,
};
