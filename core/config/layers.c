/* Applies pipeline files as layers: what a file extends first, and each file once. Options are set
 * last, so that a file may give those of a plugin that a later layer loads. */
#include "base/files.h"
#include "config/session.h"

#include <unistd.h>

enum { DEEPEST_EXTENDS = 32 };

typedef struct pipeline_layer {
    bool applied; /* until then, it is waiting for what it extends */
    const char *path;
} pipeline_layer;

typedef struct loader {
    s2x_context *context;
    s2x_map layers; /* by real path */
    S2X_ARRAY(const s2x_value *) options;
} loader;

s2x_status layers_check_keys(s2x_context *context, const s2x_value *map, const char *const *keys,
                             size_t count) {
    for (const s2x_value *item = map->items; item; item = item->next) {
        s2x_buffer all = {.context = context};
        size_t index = 0;
        for (; index < count && strcmp(keys[index], item->key) != 0; index++) {
            s2x_append_format(&all, "%s%s", index ? ", " : "; the keys are ", keys[index]);
        }
        if (index == count) {
            const char *hint = suggestion(context, item->key, keys, count);
            return fail_at(context, item, "unknown key '%s'%s", item->key,
                           *hint ? hint : s2x_buffer_text(&all).data);
        }
    }
    return S2X_OK;
}

/* The file that a name or a path stands for; a path is relative to the file that gives it. */
static const char *find_pipeline(s2x_context *context, const s2x_value *name) {
    const char *base = name->source ? path_folder(context, name->source) : ".";
    const char *path = path_join(context, base, name->text);
    if (strpbrk(name->text, "/.")) {
        return path;
    }
    const char *folder = path_join(context, session_of(context)->home, "pipelines");
    const char *builtin = s2x_format(context, "%s/%s.yaml", folder, name->text);
    if (access(builtin, F_OK) == 0) {
        return builtin;
    }
    name_list names = {0};
    file_list_stems(context, folder, ".yaml", &names);
    const char *hint = suggestion(context, name->text, names.items, names.count);
    s2x_buffer all = {.context = context};
    for (uint32_t index = 0; index < names.count; index++) {
        s2x_append_format(&all, "%s, ", names.items[index]);
    }
    fail_at(context, name, "there is no built-in pipeline '%s'%s", name->text,
            *hint ? hint
                  : s2x_format(context, "; give %sor a path such as ./%s",
                               s2x_buffer_text(&all).data, name->text));
    return NULL;
}

/* Calls `apply` for each item of a list, or for a lone text as if it were a list of one. */
static s2x_status for_each(s2x_context *context, const s2x_value *list,
                           s2x_status (*apply)(s2x_context *, const s2x_value *)) {
    if (list && list->kind == S2X_VALUE_MAP) {
        return fail_at(context, list, "'%s' takes a list; start each item with '- '", list->key);
    }
    if (list && *list->text) {
        return apply(context, list);
    }
    for (const s2x_value *item = list ? list->items : NULL; item; item = item->next) {
        if (apply(context, item)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

static s2x_status add_plugin_folder(s2x_context *context, const s2x_value *folder) {
    const char *path = path_join(context, path_folder(context, folder->source), folder->text);
    path = keep_string(context, path);
    LASTING_PUSH(context, session_of(context)->plugin_folders) = path;
    return S2X_OK;
}

static s2x_status load_layer(loader *state, const s2x_value *name, uint32_t depth);

static s2x_status load_parents(loader *state, const s2x_value *root, uint32_t depth) {
    const s2x_value *extends = s2x_value_find(root, "extends");
    if (!extends) {
        /* With no plugin at all, a file can only mean to adjust the default pipeline. */
        bool alone = !session_of(state->context)->plugins.count && !s2x_value_find(root, "plugins");
        return alone ? load_layer(state, &(s2x_value){.text = "convert"}, depth + 1) : S2X_OK;
    }
    if (extends->kind != S2X_VALUE_LIST) {
        return load_layer(state, extends, depth + 1);
    }
    for (const s2x_value *item = extends->items; item; item = item->next) {
        if (load_layer(state, item, depth + 1)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

static s2x_status check_root(s2x_context *context, const s2x_value *root) {
    static const char *const keys[] = {"extends", "instead-of", "plugins", "stages", "options"};
    if (root->kind == S2X_VALUE_LIST || *root->text) {
        return fail_at(context, root,
                       "a pipeline file is a map with the keys extends, plugins, stages and "
                       "options; a space must follow each ':'");
    }
    for (const s2x_value *item = root->items; item; item = item->next) {
        if (catalog_option(session_of(context), item->key)) {
            return fail_at(context, item, "unknown key '%s'; an option goes under 'options'",
                           item->key);
        }
    }
    const s2x_value *options = s2x_value_find(root, "options");
    if (options && (options->kind == S2X_VALUE_LIST || *options->text)) {
        return fail_at(context, options, "'options' takes a map, with a line 'name: value' each");
    }
    return layers_check_keys(context, root, keys, S2X_COUNT(keys));
}

static s2x_status apply_layer(loader *state, const s2x_value *root) {
    s2x_context *context = state->context;
    const s2x_value *options = s2x_value_find(root, "options");
    if (options) {
        S2X_PUSH(context, state->options) = options;
    }
    const s2x_value *folders = options ? s2x_value_find(options, "plugin-path") : NULL;
    return for_each(context, folders, add_plugin_folder) ||
                   for_each(context, s2x_value_find(root, "plugins"), plugins_load) ||
                   for_each(context, s2x_value_find(root, "stages"), stages_edit)
               ? S2X_FAILED
               : S2X_OK;
}

/* What is known of the pipeline file at `path`; it has no `path` yet if it is new. */
static pipeline_layer *layer_at(loader *state, const char *path) {
    const char *real = path_real(state->context, path);
    void **held = s2x_map_slot(state->context, &state->layers, s2x_text_from(real ? real : path));
    *held = *held ? *held : S2X_SCRATCH(state->context, pipeline_layer, 1);
    return *held;
}

/* `lineage` stands in for `convert`: with `--pipeline mine.yaml --pipeline lineage`, in either
 * order, the stages that `convert` lists do not run, although mine.yaml extends it. */
static s2x_status displace_layers(loader *state, const s2x_value *names) {
    bool is_list = names && names->kind == S2X_VALUE_LIST;
    for (const s2x_value *name = is_list ? names->items : names; name;
         name = is_list ? name->next : NULL) {
        const char *path = find_pipeline(state->context, name);
        if (!path) {
            return S2X_FAILED;
        }
        pipeline_layer *displaced = layer_at(state, path);
        if (displaced->path) {
            stages_withdraw(session_of(state->context), displaced->path);
        }
        *displaced = (pipeline_layer){.applied = true, .path = path};
    }
    return S2X_OK;
}

static s2x_status read_layer(loader *state, s2x_layer given, const s2x_value *origin,
                             uint32_t depth) {
    const s2x_value *root = NULL;
    return document_read(state->context, given, origin, &root) ||
                   displace_layers(state, s2x_value_find(root, "instead-of")) ||
                   load_parents(state, root, depth) || check_root(state->context, root)
               ? S2X_FAILED
               : apply_layer(state, root);
}

static s2x_status load_layer(loader *state, const s2x_value *name, uint32_t depth) {
    s2x_context *context = state->context;
    if (!*name->text) {
        return fail_at(context, name, "a pipeline is given by its name or its path");
    }
    if (depth > DEEPEST_EXTENDS) {
        return fail_at(context, name, "pipelines extend one another deeper than the limit of %d",
                       DEEPEST_EXTENDS);
    }
    const char *path = find_pipeline(context, name);
    if (!path) {
        return S2X_FAILED;
    }
    pipeline_layer *own = layer_at(state, path);
    if (own->path) {
        return own->applied
                   ? S2X_OK
                   : fail_at(context, name, "'extends' forms a loop: %s extends itself", path);
    }
    own->path = path;
    s2x_status status = read_layer(state, (s2x_layer){.name = path}, name, depth);
    own->applied = true;
    return status;
}

s2x_status layers_load(s2x_context *context, const s2x_layer *layers, size_t count) {
    loader state = {.context = context};
    const char *name = NULL;
    for (size_t index = 0; index < count; index++) {
        const char *text = layers[index].text;
        name = layers[index].name ? layers[index].name : text ? "pipeline" : "";
        if (text ? read_layer(&state, (s2x_layer){name, text}, NULL, 0)
                 : load_layer(&state, &(s2x_value){.text = name}, 0)) {
            return S2X_FAILED;
        }
    }
    if (stages_complete(context) || placing_settle(context, name)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < state.options.count; index++) {
        for (const s2x_value *item = state.options.items[index]->items; item; item = item->next) {
            if (options_set_from_file(context, item)) {
                return S2X_FAILED;
            }
        }
    }
    return S2X_OK;
}
