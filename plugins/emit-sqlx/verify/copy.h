/* A temporary copy of the project on disk, so that compiling leaves no trace in the real one. */
#ifndef DATAFORM_VERIFY_COPY_H
#define DATAFORM_VERIFY_COPY_H

#include <sql2sqlx/kit.h>

typedef struct project_copy {
    const char *folder;       /* holds the copy and the compiler's output; NULL until it exists */
    const char *project;      /* the copy */
    const char *output_place; /* the output folder in Dataform's words: "definitions/legacy/" */
    const char *pinned_core;  /* the version that the project asks for, or NULL */
    bool has_core;            /* an installed @dataform/core was copied in */
    const char *settings_path;
    bool has_json_settings; /* the older dataform.json */
    s2x_text settings;      /* as they were first written there */
} project_copy;

/* The installed @dataform/core in a node_modules at or above `path`, or NULL; scratch. */
const char *find_core_above(s2x_context *context, const char *path);

/* Returns NULL, or why it could not. `command_line_tool`, which may be NULL, is a second place to
 * look for @dataform/core. */
const char *copy_create(s2x_context *context, const char *command_line_tool, project_copy *copy);

/* Removes whatever was created. It does not call the host. */
void copy_remove(project_copy *copy);

#endif
