#include "verify/copy.h"

#include "sqlx/workflow.h"
#include "verify/files.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>

#define DEFINITIONS "definitions"
#define CORE_PACKAGE "node_modules/@dataform/core"
#define LEGACY_SETTINGS "dataform.json"

/* Where the project is on disk. */
typedef struct project_layout {
    const char *root; /* where its settings are, if it has any */
    const char *definitions;
    const char *output_place;
} project_layout;

/* The output folder is a project's `definitions`, lies somewhere below that, or stands alone. */
static project_layout find_layout(s2x_context *context, const char *output) {
    for (size_t end = strlen(output); end--;) {
        const char *rest = output + end + 1;
        if (output[end] != '/' || strncmp(rest, DEFINITIONS, strlen(DEFINITIONS)) != 0 ||
            !strchr("/", rest[strlen(DEFINITIONS)])) {
            continue;
        }
        const char *root = s2x_format(context, "%.*s", (int)end, output);
        if (path_exists(join_path(context, root, WORKFLOW_FILE)) ||
            path_exists(join_path(context, root, LEGACY_SETTINGS))) {
            return (project_layout){root, join_path(context, root, DEFINITIONS),
                                    s2x_format(context, "%s/", rest)};
        }
    }
    const char *root = output;
    if (output_is_definitions(context->run)) { /* as a link to a folder of another name, say */
        const char *settings = workflow_path(context);
        root =
            s2x_format(context, "%.*s.", (int)(strlen(settings) - strlen(WORKFLOW_FILE)), settings);
    }
    return (project_layout){root, output, DEFINITIONS "/"};
}

/* The nearest folder at or above `path` that exists, without links; or NULL. */
static char *find_existing(s2x_context *context, const char *path) {
    char *rest = (char *)s2x_format(context, "%s%s", path[0] == '/' ? "/" : "./", path);
    char *folder = NULL;
    for (char *slash = NULL; !(folder = real_path(context, rest)); *slash = '\0') {
        slash = strrchr(rest + 1, '/');
        if (!slash) {
            break;
        }
    }
    return folder;
}

const char *find_core_above(s2x_context *context, const char *path) {
    char *folder = find_existing(context, path);
    for (char *slash = NULL; folder; *slash = '\0') {
        const char *core = join_path(context, folder, CORE_PACKAGE);
        if (path_exists(join_path(context, core, "bundle.js"))) {
            return core;
        }
        slash = strrchr(folder, '/');
        if (!slash) {
            break;
        }
    }
    return NULL;
}

/* Whether the project's package.json asks for more than Dataform itself. */
static bool needs_other_packages(const char *manifest_path) {
    json_t *manifest = json_load_file(manifest_path, 0, NULL);
    const char *name = NULL;
    json_t *version = NULL;
    bool needs = false;
    json_object_foreach(json_object_get(manifest, "dependencies"), name, version) {
        needs |= strncmp(name, "@dataform/", strlen("@dataform/")) != 0;
    }
    json_decref(manifest);
    return needs;
}

static bool copy_part(s2x_context *context, const char *from, const char *to, const char *name) {
    return copy_tree(context, join_path(context, from, name), join_path(context, to, name));
}

static bool make_folder(s2x_context *context, const char *parent, const char *name) {
    return mkdir(join_path(context, parent, name), S_IRWXU) == 0 || errno == EEXIST;
}

static bool install_core(s2x_context *context, const char *root, const char *core,
                         const char *project) {
    if (needs_other_packages(join_path(context, root, "package.json")) &&
        !copy_part(context, root, project, "node_modules")) {
        return false;
    }
    const char *installed = join_path(context, project, CORE_PACKAGE);
    return save_text(join_path(context, project, "package.json"), s2x_text_from("{}\n")) &&
           make_folder(context, project, "node_modules") &&
           make_folder(context, project, "node_modules/@dataform") &&
           (path_exists(installed) || copy_tree(context, core, installed));
}

/* With `dataformCoreVersion` the compiler installs that core from the network, and refuses one that
 * is there already. So the key is taken out when a core is at hand, and added when none is. */
static s2x_text adjust_core_version(s2x_context *context, s2x_text settings, project_copy *copy) {
    workflow_facts facts = read_workflow(context, settings);
    copy->pinned_core = facts.core_version.data;
    s2x_buffer adjusted = {.context = context};
    s2x_append_text(&adjusted, settings);
    if (copy->has_core && copy->pinned_core) {
        adjusted.size = facts.core_version_line.start;
        s2x_append_text(&adjusted, s2x_text_slice(settings, (s2x_span){facts.core_version_line.end,
                                                                       (uint32_t)settings.size}));
    } else if (!copy->has_core && !copy->pinned_core) {
        s2x_append(&adjusted, "\ndataformCoreVersion: " CORE_VERSION "\n");
    }
    return s2x_buffer_text(&adjusted);
}

static bool copy_settings(s2x_context *context, const char *root, project_copy *copy) {
    bool is_legacy = !path_exists(join_path(context, root, WORKFLOW_FILE)) &&
                     path_exists(join_path(context, root, LEGACY_SETTINGS));
    const char *name = is_legacy ? LEGACY_SETTINGS : WORKFLOW_FILE;
    const char *path = join_path(context, root, name);
    if (!path_exists(path)) {
        s2x_variables variables = s2x_collect_variables(context);
        copy->settings = render_workflow(context, &variables);
    } else if (context->host->read_text(context, path, &copy->settings)) {
        errno = errno ? errno : EILSEQ;
        return false;
    }
    if (!is_legacy) {
        copy->settings = adjust_core_version(context, copy->settings, copy);
    }
    copy->has_json_settings = is_legacy;
    copy->settings_path = join_path(context, copy->project, name);
    return save_text(copy->settings_path, copy->settings);
}

static bool copy_project(s2x_context *context, const char *command_line_tool, project_copy *copy) {
    const char *output = real_path(context, context->run->output_folder);
    if (!output) {
        return false;
    }
    project_layout layout = find_layout(context, output);
    copy->output_place = layout.output_place;
    const char *core = find_core_above(context, layout.root);
    if (!core && command_line_tool) {
        core = find_core_above(context, command_line_tool);
    }
    copy->has_core = core != NULL;
    return mkdir(copy->project, S_IRWXU) == 0 &&
           copy_tree(context, layout.definitions, join_path(context, copy->project, DEFINITIONS)) &&
           copy_part(context, layout.root, copy->project, "includes") &&
           copy_settings(context, layout.root, copy) &&
           (!core || install_core(context, layout.root, core, copy->project));
}

const char *copy_create(s2x_context *context, const char *command_line_tool, project_copy *copy) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    /* Hidden, so that it is never copied into itself. */
    s2x_text pattern = s2x_text_from(join_path(context, parent, ".sql2sqlx-verify-XXXXXX"));
    copy->folder = mkdtemp(s2x_keep_bytes(context, pattern.data, pattern.size + 1));
    if (!copy->folder) {
        return s2x_format(context, "can't make a temporary folder in %s: %s", parent,
                          strerror(errno));
    }
    copy->project = join_path(context, copy->folder, "project");
    if (!copy_project(context, command_line_tool, copy)) {
        return s2x_format(context, "can't copy the project at %s to compile it: %s",
                          context->run->output_folder, strerror(errno));
    }
    return NULL;
}

void copy_remove(project_copy *copy) {
    if (copy->folder) {
        remove_tree(copy->folder);
        copy->folder = NULL;
    }
}
