/* Where outputs go: nowhere, into the result, into a folder, or to be compared with one. */
#ifndef CORE_OUTPUT_OUTPUT_H
#define CORE_OUTPUT_OUTPUT_H

#include "base/actor.h"

#include <pthread.h>
#include <sql2sqlx/sql2sqlx.h>
#include <stdatomic.h>

typedef struct output {
    const char *path; /* first, for compare_strings */
    const s2x_action *action;
    union {
        const char *content; /* while it is held */
        uint64_t hash;       /* once it is staged or compared */
    };
    uint32_t size; /* of the content; in an existing folder's stage, the number of its file */
    uint8_t flags;
    uint8_t state;
    bool tracked; /* its emitter has an extension, so the manifest lists it */
} output;

typedef S2X_ARRAY(output) output_list;

typedef enum { DISCARD, HOLD, COMPARE_WITH_FOLDER, WRITE_TO_FOLDER } delivery;

/* Zeroed, it discards. */
typedef struct destination {
    delivery delivery;
    bool sole;           /* one emitter has taken the run over */
    bool lists_discards; /* it keeps a record even of what it discards */
    output_list outputs; /* after the commit: all of them, sorted by path */

    /* folder.c */
    bool open;
    const char *path;
    const char *real_path; /* NULL until the folder exists */
    int root;
    name_list found; /* the files that have an emitter's extension, sorted */
    const char *stage_path;
    pthread_mutex_t stage_lock;
    _Atomic int stage;
    _Atomic uint32_t staged_count;
} destination;

/* output.c */
s2x_status output_prepare(s2x_context *context);
s2x_status output_write(s2x_context *context, const char *path, s2x_text content,
                        const s2x_action *action, uint32_t flags);
s2x_status output_commit(s2x_context *context);
s2x_status output_publish(s2x_context *context, void *data);
s2x_status output_write_held(s2x_context *context, void *data);
void output_close(destination *target);

/* The running emitter whose extension `path` has, or NULL. */
const s2x_stage *output_emitter_of(s2x_context *context, const char *path);

/* Whether a file that the input holds is an output of an earlier run. */
bool output_is_generated(s2x_context *context, const char *path);

/* folder.c */
s2x_status folder_open(s2x_context *context, destination *target, const char *path);
s2x_status folder_put(s2x_context *context, destination *target, output *item, s2x_text content);
s2x_status folder_commit(s2x_context *context, destination *target);

/* manifest.c: reports or prunes what earlier runs left, and gives the new manifest's text. */
#define MANIFEST_NAME OWN_FILE_PREFIX "manifest"
uint64_t manifest_hash(s2x_text content);
typedef struct manifest manifest;
manifest *manifest_review(s2x_context *context, const destination *target);
s2x_text manifest_text(s2x_context *context, const destination *target, const manifest *old);
s2x_status manifest_prune(s2x_context *context, const destination *target, const manifest *old);

#endif
