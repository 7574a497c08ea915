/* A temporary copy of the project on disk, so that compiling leaves no trace in the real one. */
#ifndef DATAFORM_VERIFY_WORKSPACE_H
#define DATAFORM_VERIFY_WORKSPACE_H

#include <sql2sqlx/kit.h>

typedef struct workspace {
    const char *folder;       /* holds the copy and the compiler's output; NULL until it exists */
    const char *project;      /* the copy */
    const char *output_place; /* the output folder in Dataform's words: "definitions/legacy/" */
    const char *pinned_core;  /* the version that the project asks for, or NULL */
} workspace;

/* Returns NULL, or why it could not. `compiler` shows where to look for @dataform/core. */
const char *workspace_create(s2x_context *context, const char *compiler, workspace *space);

/* Removes whatever was created. It does not call the host. */
void workspace_remove(workspace *space);

#endif
