/* A session is everything that is known before the input is: plugins, stages and options. */
#ifndef CORE_CONFIG_SESSION_H
#define CORE_CONFIG_SESSION_H

#include "base/actor.h"

#include <sql2sqlx/sql2sqlx.h>

typedef struct loaded_plugin {
    s2x_plugin_info info; /* first, so that a pointer to it is one to the plugin */
    void *handle;
    bool builtin;
} loaded_plugin;

typedef struct known_stage {
    s2x_stage_info info;
    s2x_stage stage; /* a copy of today's size, whichever ABI the plugin speaks */
    bool was_named;  /* a pipeline file has used or removed it */
} known_stage;

typedef struct known_option {
    s2x_option_info info;
    const s2x_value *value;
    bool given;           /* the value is not the default */
    s2x_value *last_flag; /* the last item that a flag gave a list */
} known_option;

/* A stage's place in the pipeline. */
typedef struct slot slot;
struct slot {
    known_stage *known;
    const slot *replaced;
    const s2x_value *origin; /* where a pipeline file put it there */
    uint32_t ready;          /* how many slots must have run to provide its needs */
};

struct s2x_session {
    actor self;
    const char *home; /* the folder of the built-in plugins and pipelines */
    S2X_ARRAY(const char *) plugin_folders;
    S2X_ARRAY(loaded_plugin *) plugins;
    S2X_ARRAY(known_stage *) stages;
    S2X_ARRAY(known_option *) options;
    S2X_ARRAY(const s2x_code *) codes;
    s2x_map codes_by_name;
    s2x_map options_by_name; /* and by flag */
    S2X_ARRAY(slot) slots;   /* once the session is open, in the order in which they run */
    s2x_progress progress;
    void *progress_data;
    bool model_forgone;
};

/* For the functions of this folder, which all run on the session's own actor. */
static inline s2x_session *session_of(s2x_context *context) {
    return (s2x_session *)context;
}

/* rows.c: what the host itself declares. Each list ends with a zeroed row. */
extern const s2x_option host_options[];
extern const s2x_code host_codes[];

/* document.c: a pipeline's YAML as values. `origin` is where it was named, or NULL. */
s2x_status document_read(s2x_context *context, s2x_layer layer, const s2x_value *origin,
                         const s2x_value **root);

/* scalars.c: S2X_SCALAR_BOOLEAN for "false", and so on. */
uint32_t scalar_type(const char *text);

/* plugins.c: `entry` is an item of `plugins`. */
s2x_status plugins_load(s2x_context *context, const s2x_value *entry);
s2x_status plugins_load_builtins(s2x_context *context);
void plugins_unload(s2x_session *session);

/* catalog.c: the rows that the host and plugins declare. */
s2x_status catalog_add_plugin(s2x_context *context, const loaded_plugin *plugin,
                              const s2x_plugin *description, const s2x_value *origin);
void catalog_add_host(s2x_context *context);
known_option *catalog_option(const s2x_session *session, const char *name);
const s2x_code *catalog_code(const s2x_session *session, const char *name);

/* layers.c: loads pipeline files and what they extend. */
s2x_status layers_load(s2x_context *context, const s2x_layer *layers, size_t count);

/* Fails on a key of `map` that is not one of `keys`. */
s2x_status layers_check_keys(s2x_context *context, const s2x_value *map, const char *const *keys,
                             size_t count);

/* stages.c: how pipeline files edit the list of stages. `item` is an item of `stages`. */
s2x_status stages_edit(s2x_context *context, const s2x_value *item);
/* Takes out the stages that one pipeline file put in. */
void stages_withdraw(s2x_session *session, const char *pipeline_path);
/* Adds the built-in stages that a pipeline file of an earlier release could not know of. */
s2x_status stages_complete(s2x_context *context);
void stages_move(s2x_session *session, uint32_t from, uint32_t to);

/* placing.c: puts the stages in the order in which they run, and checks that they can. */
s2x_status placing_settle(s2x_context *context, const char *pipeline);
bool names_include(const char *list, s2x_text name);
bool stage_provides(const s2x_stage *stage, s2x_text name);
/* Takes the next name from a list that spaces separate. It is empty at the end. */
s2x_text stage_next_name(const char **list);

/* options.c: `item` is an item of `options`. */
s2x_status options_set_from_file(s2x_context *context, const s2x_value *item);
s2x_status options_set_from_flag(s2x_context *context, const char *name, const char *text);
const s2x_value *options_default(s2x_context *context, const s2x_option *row);

/* describe.c: the session as one pipeline file. */
const char *describe_session(s2x_context *context);

#endif
