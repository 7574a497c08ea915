#include "graph/paths.h"

#include "graph/spelling.h"

#include <strings.h>

static s2x_text source_folder(const s2x_file *file) {
    const char *slash = strrchr(file->path, '/');
    return (s2x_text){file->path, slash ? (size_t)(slash + 1 - file->path) : 0};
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

void append_action_folder(s2x_buffer *out, const s2x_action *action, naming style) {
    if (!action->file) {
        s2x_append(out, "sources/");
    } else if (style.mirror) {
        append_folder(out, source_folder(action->file));
    }
}

/* ---- Plain paths. */

/* What may tell actions of one name apart, in the order in which it is tried. */
typedef enum divider { BY_DATASET, BY_PROJECT, BY_SOURCE, BY_NOTHING } divider;

/* The actions that want one path. */
typedef struct namesakes {
    S2X_ARRAY(const s2x_action *) actions;
    divider divided;
    bool is_settled;
} namesakes;

/* The folder that a divider gives an action, with its slash; or nothing. */
static void append_division(s2x_buffer *out, s2x_walk *walk, const s2x_action *action, divider by) {
    s2x_buffer word = {.context = out->context};
    if (by == BY_SOURCE && action->file) {
        s2x_append_source_name(&word, action->file);
    } else if (by <= BY_PROJECT && action->target) {
        s2x_append_lasting_name(&word, walk, action->target,
                                by == BY_DATASET ? S2X_PART_DATASET : S2X_PART_PROJECT);
    }
    if (word.size) {
        append_file_stem(out, s2x_buffer_text(&word));
        s2x_append_byte(out, '/');
    }
}

static uint32_t count_divisions(s2x_walk *walk, const namesakes *group, divider by) {
    s2x_map folders = {.folded = true};
    for (uint32_t index = 0; index < group->actions.count; index++) {
        s2x_buffer folder = {.context = walk->context};
        append_division(&folder, walk, group->actions.items[index], by);
        *s2x_map_slot(walk->context, &folders, s2x_buffer_text(&folder)) = walk;
    }
    return folders.count;
}

static divider choose_divider(s2x_walk *walk, const namesakes *group) {
    divider best = BY_NOTHING;
    uint32_t most = 1;
    for (divider by = BY_DATASET; by < BY_NOTHING && most < group->actions.count; by++) {
        uint32_t count = count_divisions(walk, group, by);
        if (count > most) {
            best = by;
            most = count;
        }
    }
    return best;
}

static void append_plain_path(s2x_buffer *out, s2x_walk *walk, const s2x_action *action,
                              naming style, divider by) {
    append_action_folder(out, action, style);
    append_division(out, walk, action, by);
    append_file_stem(out, s2x_describe_action(walk, action, true));
}

void place_plainly(s2x_context *context, naming style) {
    const s2x_run *run = context->run;
    s2x_walk walk = {.context = context};
    s2x_map by_path = {.folded = true};
    namesakes **groups = S2X_SCRATCH(context, namesakes *, run->action_count);
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_buffer wanted = {.context = context};
        append_plain_path(&wanted, &walk, run->actions[index], style, BY_NOTHING);
        void **slot = s2x_map_slot(context, &by_path, s2x_buffer_text(&wanted));
        groups[index] = *slot = *slot ? *slot : S2X_SCRATCH(context, namesakes, 1);
        S2X_PUSH(context, groups[index]->actions) = run->actions[index];
    }
    s2x_map taken = {.folded = true};
    s2x_buffer path = {.context = context};
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_action *action = run->actions[index];
        namesakes *group = groups[index];
        if (!group->is_settled) {
            group->divided = style.mirror ? choose_divider(&walk, group) : BY_NOTHING;
            group->is_settled = true;
        }
        append_plain_path(&path, &walk, action, style, group->divided);
        action->output_path = s2x_claim_word(&path, &taken, EXTENSION);
    }
}
