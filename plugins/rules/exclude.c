/* rules.exclude: leaves out the files whose paths match a pattern. */
#include "stages.h"
#include <sql2sqlx/kit.h>

typedef struct excluded_path {
    const struct excluded_path *next;
    s2x_pattern path;
} excluded_path;

static s2x_status load_exclusions(s2x_context *context) {
    for (const s2x_value *item = s2x_option_items(context, "exclude"); item; item = item->next) {
        excluded_path *added = S2X_NEW(context, excluded_path, 1);
        if (s2x_pattern_load(context, item, &added->path) != S2X_OK) {
            return S2X_FAILED;
        }
        added->next = context->state;
        context->state = added;
    }
    return context->state ? S2X_OK : S2X_DECLINED;
}

static s2x_status filter_file(s2x_context *context) {
    s2x_matcher search = s2x_matcher_create(context);
    for (const excluded_path *rule = context->state; rule; rule = rule->next) {
        s2x_status found =
            s2x_matcher_search(&search, &rule->path, s2x_text_from(context->file->path));
        if (found != S2X_DECLINED) {
            return found == S2X_OK ? S2X_DECLINED : found;
        }
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "exclude",
     .type = S2X_OPTION_LIST,
     .value_name = "PATTERN",
     .group = "Input",
     .help = "Leave out files whose relative path holds this PCRE2 pattern"},
    {0},
};

const s2x_stage exclude_stage = {
    .name = "rules.exclude",
    .summary = "Leaves out files by their paths",
    .kind = S2X_STAGE_FILTER,
    .options = options,
    .start = load_exclusions,
    .run = filter_file,
};
