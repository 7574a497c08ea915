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
    const char *content; /* NULL if it is discarded, or is on disk and needed no more */
    uint32_t size;
    uint32_t staged; /* in an existing folder's stage, the number of its file, from 1 */
    const struct manifest_entry *entry; /* what the manifest is to say of it; or NULL */
    uint8_t flags;
    uint8_t state;
    bool tracked; /* its emitter has an extension, so the manifest lists it */
} output;

typedef S2X_ARRAY(output) output_list;

/* A file of the stage that is no output, such as a copy, and where it goes. */
typedef struct staged_file {
    const char *path;
    uint32_t number;
} staged_file;

typedef enum { DISCARD, HOLD, COMPARE_WITH_FOLDER, WRITE_TO_FOLDER } delivery;

/* Zeroed, it discards. */
typedef struct destination {
    delivery delivery;
    bool sole;           /* one emitter has taken the run over */
    bool lists_discards; /* it keeps a record even of what it discards */
    bool keeps_texts;    /* of all outputs, for the review page */
    output_list outputs; /* after the commit: all of them, sorted by path */
    /* By action index, the file that an emitter wrote for it. */
    const char *_Atomic *action_paths;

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

    /* What a commit to an existing folder does besides placing the outputs. */
    bool updates;                  /* it keeps and merges edits */
    S2X_ARRAY(staged_file) copies; /* are placed before the outputs */
    S2X_ARRAY(staged_file) merged; /* are placed with them */
    name_list obsolete;            /* are removed after them */
    uint32_t conflicts;
} destination;

/* output.c */
s2x_status output_prepare(s2x_context *context);
void output_begin(s2x_context *context); /* once the actions are settled */
s2x_status output_write(s2x_context *context, const char *path, s2x_text content,
                        const s2x_action *action, uint32_t flags);
s2x_status output_commit(s2x_context *context);
s2x_status output_publish(s2x_context *context, void *data);
s2x_status output_hold(s2x_context *context, void *data);
s2x_status output_write_held(s2x_context *context, void *data);
void output_close(destination *target);

/* The running emitter whose extension `path` has, or NULL. */
const s2x_stage *output_emitter_of(s2x_context *context, const char *path);

/* Whether a file that the input holds is an output of an earlier run. */
bool output_is_generated(s2x_context *context, const char *path);

/* The path of the file that an emitter wrote for an action, or NULL if none did. */
const char *output_path_of(const s2x_result *result, const s2x_action *action);

static inline s2x_text output_content(const output *item) {
    return (s2x_text){item->content, item->size};
}

/* folder.c */
s2x_status folder_open(s2x_context *context, destination *target, const char *path);
s2x_status folder_put(s2x_context *context, destination *target, output *item, s2x_text content);
s2x_status folder_commit(s2x_context *context, destination *target);

#endif
