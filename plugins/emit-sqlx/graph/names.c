/* dataform.names: gives each action its name and its file. An owner is named after its object.
 * Every other action gets a name that nothing else has, so a bare name always finds it. */
#include "graph/roster.h"
#include "graph/spelling.h"
#include "stages.h"

#include <strings.h>

#define EXTENSION ".sqlx"

static s2x_text source_folder(const s2x_file *file) {
    const char *slash = strrchr(file->path, '/');
    return (s2x_text){file->path, slash ? (size_t)(slash + 1 - file->path) : 0};
}

static s2x_text source_stem(const s2x_file *file) {
    const char *name = file->path + source_folder(file).size;
    const char *dot = strrchr(name, '.');
    return (s2x_text){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)};
}

/* orders_insert for an INSERT into orders; the file's stem where there is no one target. */
static s2x_text describe_action(s2x_buffer *out, const s2x_action *action) {
    const s2x_mention *target = action->target;
    if (!target || !target->name.leaf.size || (action->flags & S2X_ACTION_SCRIPT)) {
        return source_stem(action->file);
    }
    out->size = 0;
    s2x_append_text(out, target->name.leaf);
    s2x_append_byte(out, '_');
    for (const char *letter = action->label; letter && s2x_is_word_part(*letter); letter++) {
        s2x_append_byte(out, s2x_fold(*letter));
    }
    return s2x_buffer_text(out);
}

static void name_others(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_map taken = {0};
    s2x_map_reserve(context, &taken, run->action_count);
    for (uint32_t index = 0; index < run->action_count; index++) {
        if (run->actions[index]->name) {
            s2x_reserve_word(context, &taken, s2x_text_from(run->actions[index]->name));
        }
    }
    s2x_buffer description = {.context = context};
    s2x_buffer name = {.context = context};
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_action *action = run->actions[index];
        if (!action->name) {
            append_file_stem(&name, describe_action(&description, action));
            action->name = s2x_claim_word(&name, &taken, "");
        }
    }
}

/* Dataform silently skips a folder that starts with a dot, and a folder x.sqlx could clash with a
 * file. Quotes, backslashes and control characters don't travel between systems. */
static void append_folder(s2x_buffer *out, s2x_text folder) {
    for (size_t index = 0; index < folder.size; index++) {
        const char *at = folder.data + index;
        bool hidden = *at == '.' && (!index || at[-1] == '/');
        bool like_file = *at == '.' && !strncasecmp(at, EXTENSION "/", sizeof EXTENSION);
        bool awkward = *at == '"' || *at == '\\' || (unsigned char)*at < ' ';
        s2x_append_text(out, (s2x_text){hidden || like_file || awkward ? "_" : at, 1});
    }
}

/* The path that an action has unless another took it first, without the extension. */
static void append_wanted_path(s2x_buffer *out, const s2x_action *action, bool mirror) {
    if (!action->file) {
        s2x_append(out, "sources/");
    } else if (mirror) {
        append_folder(out, source_folder(action->file));
    }
    append_file_stem(out, s2x_text_from(action->name));
}

/* An owner's name, and the path that it wants, depend on no other action. */
static s2x_status name_owners(s2x_context *context, uint32_t first, uint32_t end, void *mirror) {
    s2x_action *const *actions = context->run->actions;
    prefetch_target_names(context->run, first, end);
    s2x_buffer path = {.context = context};
    for (uint32_t index = first; index < end; index++) {
        s2x_action *action = actions[index];
        action->name = action->output_path = NULL;
        if (s2x_action_owns(action)) {
            action->name = s2x_keep(context, action->target->name.leaf).data;
            path.size = 0;
            append_wanted_path(&path, action, *(const bool *)mirror);
            s2x_append(&path, EXTENSION);
            action->output_path = s2x_keep(context, s2x_buffer_text(&path)).data;
        }
    }
    return S2X_OK;
}

static s2x_text without_extension(const char *path) {
    return (s2x_text){path, strlen(path) - strlen(EXTENSION)};
}

static void prefetch_path(const s2x_map *taken, const s2x_run *run, uint32_t index) {
    if (index < run->action_count && run->actions[index]->output_path) {
        s2x_map_prefetch(taken, without_extension(run->actions[index]->output_path));
    }
}

static void place_actions(s2x_context *context, bool mirror) {
    enum { LOOK_AHEAD = 8 };
    s2x_map taken = {.folded = true};
    s2x_map_reserve(context, &taken, context->run->action_count);
    s2x_buffer path = {.context = context};
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        s2x_action *action = context->run->actions[index];
        if (!action->name) {
            name_others(context); /* all of them, so this happens once */
        }
        prefetch_path(&taken, context->run, index + LOOK_AHEAD);
        const char *wanted = action->output_path;
        if (!wanted || !s2x_reserve_word(context, &taken, without_extension(wanted))) {
            append_wanted_path(&path, action, mirror);
            action->output_path = s2x_claim_word(&path, &taken, EXTENSION);
        }
    }
}

static s2x_status name_actions(s2x_context *context) {
    bool mirror = s2x_option_is(context, "layout", "mirror");
    s2x_status status = s2x_run_ranges(context, context->run->action_count, name_owners, &mirror);
    if (status == S2X_OK) {
        place_actions(context, mirror);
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
