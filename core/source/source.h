/* Where a run's SQL comes from: inputs, tasks, their text, and the way back from any byte of the
 * preprocessed text to the place where someone wrote it. */
#ifndef CORE_SOURCE_SOURCE_H
#define CORE_SOURCE_SOURCE_H

#include "base/actor.h"

#include <stdatomic.h>

/* A text that positions are counted in: a file's `original`, or one that a stage added. */
typedef struct document {
    s2x_document public;        /* first, so that it leads here */
    s2x_position *_Atomic grid; /* positions.c */
} document;

/* A byte of a document. */
typedef struct spot {
    const s2x_document *document;
    uint32_t offset;
} spot;

typedef S2X_ARRAY(s2x_origin) origin_list;

/* inputs.c: lists what the user asked to read, and then has the source stages fill `run.files`. */
s2x_status inputs_prepare(s2x_context *context);
s2x_status inputs_read(s2x_context *context);

/* tasks.c: the functions of s2x_host that add tasks. */
s2x_sql_task *tasks_add(s2x_context *context, const char *path);
s2x_sql_task *tasks_copy(s2x_context *context, const s2x_sql_task *task);
uint32_t tasks_passes_filters(s2x_context *context, const char *path);
/* Makes `run.files` the tasks that are not withdrawn or filtered out, in corpus order. */
s2x_status tasks_list(s2x_context *context);

/* walk.c */
s2x_status walk_folder(s2x_context *context, const char *folder, s2x_folder_visitor visit,
                       void *data);

/* decode.c: decode_task gives the task's file its text, or refuses it. */
s2x_status decode_prepare(s2x_context *context);
s2x_status decode_task(s2x_context *context, s2x_sql_task *task);

/* data.c, with json.c and csv.c for the formats. */
const s2x_value *data_read(s2x_context *context, const char *location, uint32_t format);
const s2x_value *data_parse_json(s2x_context *context, s2x_text text, const char **problem);
/* Zeroed but for its place, which runs from `start` to `end`. */
s2x_value *data_new_value(s2x_context *context, const s2x_document *in, size_t start, size_t end);
/* Fails the run, and returns NULL. */
const s2x_value *data_refuse(s2x_context *context, const s2x_document *in, size_t offset,
                             const char *message);
/* Why a text is not JSON, and where. */
typedef struct json_fault {
    const char *message;
    size_t offset;
} json_fault;
const s2x_value *json_read_values(s2x_context *context, const s2x_document *in, json_fault *fault);
const s2x_value *csv_read_rows(s2x_context *context, const s2x_document *in);

/* preprocess.c: what happens to `context->file->text` before it is lexed. */
typedef struct step step;
s2x_status preprocess_run(s2x_context *context, const step *preprocessor);
s2x_status preprocess_enclose(s2x_context *context);

/* fragments.c: `context->file` includes a document; and then, such files are no tasks. */
void fragments_note(s2x_context *context, const s2x_document *included);
s2x_status fragments_drop(s2x_context *context);

/* rewrite.c */
s2x_status rewrite_file(s2x_context *context, const s2x_rewriting *rewriting);

/* origins.c: source maps. Those that these functions return are scratch, have no gap and no empty
 * stretch, and copy as many bytes as they take. */

/* The map that a rewriting gives or implies, from its text to the text `before`. */
origin_list origins_of_rewriting(s2x_context *context, s2x_text before,
                                 const s2x_rewriting *rewriting);
/* `later` leads to the text that `earlier` starts from. */
origin_list origins_compose(s2x_context *context, origin_list later, const s2x_origin *earlier,
                            uint32_t earlier_count);
/* The index of the last origin that starts at or before `offset`, or else zero. */
uint32_t origins_find(const s2x_origin *origins, uint32_t count, uint32_t offset);
/* Where `offset` came from. With no origins, it stays as it is. */
spot origins_follow(const s2x_origin *origins, uint32_t count, uint32_t offset);

/* positions.c. An offset is in the file's `text`. */
const s2x_document *position_add_document(s2x_context *context, const char *path, s2x_text text);
s2x_position position_in_document(s2x_context *context, spot place);
uint32_t position_original_offset(const s2x_file *file, uint32_t offset);
spot position_spot(const s2x_file *file, uint32_t offset);
s2x_position position_locate(s2x_context *context, const s2x_file *file, uint32_t offset);
s2x_location position_trace(s2x_context *context, const s2x_file *file, uint32_t offset);

#endif
