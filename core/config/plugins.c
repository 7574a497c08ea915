/* Finds plugins, loads them, and refuses those that speak another ABI. */
#include "base/files.h"
#include "config/session.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *builtin_folder(s2x_context *context) {
    return path_join(context, session_of(context)->home, "plugins");
}

/* Where a plugin's name is looked for. Built-in plugins come first, so none can be shadowed. */
static name_list search_folders(s2x_context *context) {
    const s2x_session *session = session_of(context);
    name_list folders = {0};
    const char *builtin = builtin_folder(context);
    S2X_PUSH(context, folders) = builtin;
    for (uint32_t index = 0; index < session->plugin_folders.count; index++) {
        S2X_PUSH(context, folders) = session->plugin_folders.items[index];
    }
    return folders;
}

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static s2x_status refuse_unknown(s2x_context *context, const s2x_value *library,
                                 name_list folders) {
    s2x_buffer searched = {.context = context};
    name_list names = {0};
    for (uint32_t index = 0; index < folders.count; index++) {
        s2x_append_format(&searched, "%s%s", index ? ", " : "", folders.items[index]);
        file_list_stems(context, folders.items[index], ".so", &names);
    }
    const char *hint = suggestion(context, library->text, names.items, names.count);
    return fail_at(context, library, "there is no plugin '%s' in %s%s", library->text,
                   s2x_buffer_text(&searched).data,
                   *hint ? hint : "; give its path, or its folder with --plugin-path");
}

/* The file that `library` names, by its path or by its name. */
static const char *find_library(s2x_context *context, const s2x_value *library) {
    if (strchr(library->text, '/') || path_ends_with(library->text, ".so")) {
        const char *path = path_join(context, path_folder(context, library->source), library->text);
        if (is_file(path)) {
            return path;
        }
        fail_at(context, library, "there is no plugin file %s", path);
        return NULL;
    }
    name_list folders = search_folders(context);
    for (uint32_t index = 0; index < folders.count; index++) {
        const char *path = s2x_format(context, "%s/%s.so", folders.items[index], library->text);
        if (is_file(path)) {
            return path;
        }
    }
    refuse_unknown(context, library, folders);
    return NULL;
}

/* Asks a library that was just opened to describe itself, and adds its stages to the session. */
static s2x_status adopt(s2x_context *context, loaded_plugin *plugin, const s2x_value *origin) {
    const char *path = plugin->info.path;
    const s2x_plugin *(*describe)(void) = NULL;
    void *symbol = dlsym(plugin->handle, "s2x_plugin_describe");
    memcpy(&describe, &symbol, sizeof describe);
    const s2x_plugin *description = describe ? describe() : NULL;
    if (!description) {
        return fail_at(context, origin, "%s is not a sql2sqlx plugin: s2x_plugin_describe %s", path,
                       describe ? "returns nothing" : "is not exported");
    }
    if (description->abi_major != S2X_ABI_MAJOR || description->abi_minor > S2X_ABI_MINOR) {
        return fail_at(context, origin,
                       "the plugin %s was built for ABI %u.%u, but sql2sqlx " SQL2SQLX_VERSION
                       " speaks ABI %d.%d; rebuild the plugin, or use the release it was built for",
                       path, description->abi_major, description->abi_minor, S2X_ABI_MAJOR,
                       S2X_ABI_MINOR);
    }
    if (description->size < offsetof(s2x_plugin, stages) + sizeof(void *) || !description->name ||
        !description->stages) {
        return fail_at(context, origin, "the plugin %s gives no name or no stages", path);
    }
    plugin->info =
        (s2x_plugin_info){description->name, description->version ? description->version : "", path,
                          description->abi_major, description->abi_minor};
    const s2x_session *session = session_of(context);
    for (loaded_plugin **other = session->plugins.items; *other != plugin; other++) {
        if (!strcmp((*other)->info.name, description->name)) {
            return fail_at(context, origin, "%s and %s are both the plugin '%s'",
                           (*other)->info.path, path, description->name);
        }
    }
    return catalog_add_plugin(context, plugin, description, origin);
}

static const loaded_plugin *load_file(s2x_context *context, const char *path,
                                      const s2x_value *origin) {
    s2x_session *session = session_of(context);
    /* dlopen would search the system's folders for a path without a slash. */
    const char *real = path_real(context, path);
    real = real ? real : path;
    for (uint32_t index = 0; index < session->plugins.count; index++) {
        if (!strcmp(session->plugins.items[index]->info.path, real)) {
            return session->plugins.items[index];
        }
    }
    loaded_plugin *plugin = S2X_NEW(context, loaded_plugin, 1);
    plugin->info = (s2x_plugin_info){"", "", keep_string(context, real), 0, 0};
    plugin->builtin = !strcmp(path_folder(context, path), builtin_folder(context)) ||
                      !strcmp(path_folder(context, real), builtin_folder(context));
    LASTING_PUSH(context, session->plugins) = plugin;
    plugin->handle = dlopen(real, RTLD_NOW | RTLD_LOCAL);
    if (!plugin->handle) {
        fail_at(context, origin, "cannot load the plugin %s: %s", path, dlerror());
        return NULL;
    }
    return adopt(context, plugin, origin) ? NULL : plugin;
}

/* `abi: 1` asks for any minor version, and `abi: 1.2` for that one or a later one. */
static s2x_status check_abi(s2x_context *context, const loaded_plugin *plugin,
                            const s2x_value *abi) {
    char *end = NULL;
    unsigned long major = strtoul(abi->text, &end, 10);
    unsigned long minor = end[0] == '.' && s2x_is_digit(end[1]) ? strtoul(end + 1, &end, 10) : 0;
    if (*end || !s2x_is_digit(abi->text[0])) {
        return fail_at(context, abi, "'abi' takes a version such as 1 or 1.0");
    }
    if (major != plugin->info.abi_major || minor > plugin->info.abi_minor) {
        return fail_at(context, abi, "the pipeline asks for ABI %s, but the plugin %s speaks %u.%u",
                       abi->text, plugin->info.path, plugin->info.abi_major,
                       plugin->info.abi_minor);
    }
    return S2X_OK;
}

s2x_status plugins_load(s2x_context *context, const s2x_value *entry) {
    static const char *const keys[] = {"library", "abi"};
    const s2x_value *library = entry;
    if (entry->kind == S2X_VALUE_MAP) {
        if (layers_check_keys(context, entry, keys, S2X_COUNT(keys))) {
            return S2X_FAILED;
        }
        library = s2x_value_find(entry, "library");
    }
    if (!library || !*library->text) {
        return fail_at(context, entry, "a plugin is a name, a path or {library: NAME, abi: 1}");
    }
    const char *path = find_library(context, library);
    const loaded_plugin *plugin = path ? load_file(context, path, library) : NULL;
    if (!plugin) {
        return S2X_FAILED;
    }
    const s2x_value *abi = s2x_value_find(entry, "abi");
    return abi ? check_abi(context, plugin, abi) : S2X_OK;
}

s2x_status plugins_load_builtins(s2x_context *context) {
    const char *folder = builtin_folder(context);
    name_list names = {0};
    file_list_stems(context, folder, ".so", &names);
    for (uint32_t index = 0; index < names.count; index++) {
        if (!load_file(context, s2x_format(context, "%s/%s.so", folder, names.items[index]),
                       NULL)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

void plugins_unload(s2x_session *session) {
    for (uint32_t index = session->plugins.count; index--;) {
        if (session->plugins.items[index]->handle) {
            dlclose(session->plugins.items[index]->handle);
        }
    }
}
