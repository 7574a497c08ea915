/* The public functions of a session. */
#include "config/session.h"

#include "base/files.h"

#include <dlfcn.h>
#include <stdlib.h>

/* A session's context serves the kit, which needs memory and nothing else. */
static const s2x_host memory_host = {.allocate = actor_allocate, .grow = actor_grow};

const char *s2x_version(void) {
    return SQL2SQLX_VERSION;
}

const char *s2x_severity_name(uint32_t severity) {
    return severity == S2X_SEVERITY_NOTE      ? "note"
           : severity == S2X_SEVERITY_WARNING ? "warning"
                                              : "error";
}

/* Runs `work` on a session that has not failed, with memory guarded, and frees its scratch. */
static s2x_status change(s2x_session *session, s2x_status (*work)(s2x_context *, void *),
                         void *data) {
    if (s2x_session_error(session)) {
        return S2X_FAILED;
    }
    s2x_status status = actor_protect(&session->self.context, work, data);
    arena_reset(&session->self.scratch);
    return status;
}

/* Built-in plugins and pipelines lie next to this library, wherever it has been moved. */
static s2x_status find_home(s2x_context *context) {
    Dl_info library;
    const char *path =
        dladdr(&memory_host, &library) ? path_real(context, library.dli_fname) : NULL;
    if (!path) {
        return fail(context, "cannot tell where libsql2sqlx is; load it by an absolute path");
    }
    const char *home = path_join(context, path_folder(context, path), "sql2sqlx");
    session_of(context)->home = keep_string(context, home);
    return S2X_OK;
}

static void add_plugin_folder(s2x_context *context, s2x_text folder) {
    if (folder.size) {
        const char *kept = s2x_keep(context, folder).data;
        LASTING_PUSH(context, session_of(context)->plugin_folders) = kept;
    }
}

typedef struct opening {
    const char *const *names; /* of pipelines; it ends with NULL, and may be NULL */
    const s2x_layer *layers;
    size_t layer_count;
    const char *const *plugin_folders;
} opening;

static s2x_status open_session(s2x_context *context, void *data) {
    const opening *given = data;
    for (const char *const *folder = given->plugin_folders; folder && *folder; folder++) {
        add_plugin_folder(context, s2x_text_from(*folder));
    }
    for (const char *rest = s2x_trusted_variable("SQL2SQLX_PLUGIN_PATH"); rest && *rest;
         rest += *rest == ':') {
        s2x_text folder = {rest, strcspn(rest, ":")};
        add_plugin_folder(context, folder);
        rest += folder.size;
    }
    catalog_add_host(context);
    S2X_ARRAY(s2x_layer) layers = {0};
    for (const char *const *name = given->names; name && *name; name++) {
        S2X_PUSH(context, layers) = (s2x_layer){.name = *name};
    }
    for (size_t index = 0; index < given->layer_count; index++) {
        S2X_PUSH(context, layers) = given->layers[index];
    }
    if (!layers.count) {
        S2X_PUSH(context, layers) = (s2x_layer){.name = "convert"};
    }
    return find_home(context) ? S2X_FAILED : layers_load(context, layers.items, layers.count);
}

static s2x_session *create_session(opening given) {
    s2x_session *session = calloc(1, sizeof *session);
    if (session) {
        session->self.context.host = &memory_host;
        change(session, open_session, &given);
    }
    return session;
}

s2x_session *s2x_session_open(const char *const *pipelines, const char *const *plugin_folders) {
    return create_session((opening){.names = pipelines, .plugin_folders = plugin_folders});
}

s2x_session *s2x_session_open_layers(const s2x_layer *layers, size_t count,
                                     const char *const *plugin_folders) {
    return create_session((opening){NULL, layers, count, plugin_folders});
}

void s2x_session_free(s2x_session *session) {
    if (session) {
        plugins_unload(session);
        actor_release(&session->self);
        free(session);
    }
}

const char *s2x_session_error(const s2x_session *session) {
    return session ? session->self.error : OUT_OF_MEMORY;
}

static s2x_status set_option(s2x_context *context, void *data) {
    const s2x_value *flag = data;
    return options_set_from_flag(context, flag->key, flag->text);
}

s2x_status s2x_session_set(s2x_session *session, const char *name, const char *value) {
    return change(session, set_option, &(s2x_value){.key = name ? name : "", .text = value});
}

const s2x_value *s2x_session_get(const s2x_session *session, const char *name) {
    const known_option *option = session && name ? catalog_option(session, name) : NULL;
    return option ? option->value : NULL;
}

void s2x_session_forgo_model(s2x_session *session) {
    if (session) {
        session->model_forgone = true;
    }
}

void s2x_session_watch(s2x_session *session, s2x_progress progress, void *data) {
    if (session) {
        session->progress = progress;
        session->progress_data = data;
    }
}

const s2x_plugin_info *s2x_session_plugin(const s2x_session *session, size_t index) {
    return session && index < session->plugins.count ? &session->plugins.items[index]->info : NULL;
}

const s2x_stage_info *s2x_session_stage(const s2x_session *session, size_t index) {
    return session && index < session->stages.count ? &session->stages.items[index]->info : NULL;
}

const s2x_option_info *s2x_session_option(const s2x_session *session, size_t index) {
    return session && index < session->options.count ? &session->options.items[index]->info : NULL;
}

const s2x_code *s2x_session_code(const s2x_session *session, size_t index) {
    return session && index < session->codes.count ? session->codes.items[index] : NULL;
}

static s2x_status load_builtins(s2x_context *context, void *data) {
    (void)data;
    return plugins_load_builtins(context);
}

s2x_status s2x_session_load_builtins(s2x_session *session) {
    return change(session, load_builtins, NULL);
}

static s2x_status describe(s2x_context *context, void *data) {
    *(const char **)data = describe_session(context);
    return S2X_OK;
}

const char *s2x_session_describe(s2x_session *session) {
    const char *text = NULL;
    change(session, describe, &text);
    return text;
}
