/* link.tags: the tags that come from options. They go ahead of those that rules and tasks gave. */
#include "stages.h"

typedef struct tagging {
    const s2x_value *common;
    bool by_folder;
} tagging;

static void add_tag(s2x_context *context, s2x_action *action, s2x_text tag) {
    if (tag.size) {
        s2x_add_setting(context, action, S2X_SETTING_TAG, S2X_FORM_TEXT, (s2x_text){0}, tag);
    }
}

/* marts/finance/daily.sql gives `marts` and `marts/finance`, so that a run can select either. */
static void add_folder_tags(s2x_context *context, s2x_action *action) {
    const char *path = action->file->path;
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        add_tag(context, action, (s2x_text){path, (size_t)(slash - path)});
    }
}

static s2x_status tag_actions(s2x_context *context, uint32_t first, uint32_t end, void *data) {
    const tagging *wanted = data;
    for (uint32_t index = first; index < end; index++) {
        s2x_action *action = context->run->actions[index];
        if (!action->file) {
            continue;
        }
        const s2x_setting *earlier = action->settings;
        action->settings = NULL;
        for (const s2x_value *tag = wanted->common; tag; tag = tag->next) {
            add_tag(context, action, s2x_text_from(tag->text));
        }
        if (wanted->by_folder && action->type != S2X_ACTION_DECLARATION) {
            add_folder_tags(context, action);
        }
        for (; earlier; earlier = earlier->next) {
            s2x_copy_setting(context, action, earlier);
        }
    }
    return S2X_OK;
}

static s2x_status add_tags(s2x_context *context) {
    tagging wanted = {s2x_option_items(context, "tags"), s2x_option_on(context, "tag-folders")};
    if (!wanted.common && !wanted.by_folder) {
        return S2X_OK;
    }
    return s2x_run_ranges(context, context->run->action_count, tag_actions, &wanted);
}

static const s2x_option options[] = {
    {.name = "tags",
     .type = S2X_OPTION_LIST,
     .flags = S2X_OPTION_COMMAS,
     .value_name = "TAG[,TAG...]",
     .group = "References and tags",
     .help = "Tags for every action"},
    {.name = "tag-folders",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "References and tags",
     .help = "Tag each action with the folders that its SQL file is in"},
    {0},
};

const s2x_stage tags_stage = {
    .name = "link.tags",
    .summary = "Gives actions the tags that options ask for",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .run = add_tags,
};
