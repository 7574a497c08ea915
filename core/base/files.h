/* Reading, writing and walking files. A function that returns an int returns zero or an errno. */
#ifndef CORE_BASE_FILES_H
#define CORE_BASE_FILES_H

#include "base/actor.h"

#include <fts.h>

/* What the host's own files in an output folder are named after. */
#define OWN_FILE_PREFIX ".sql2sqlx-"

enum { LARGEST_FILE = 256 << 20 };

typedef struct read_request {
    int folder;       /* what a relative path starts from */
    const char *path; /* NULL for standard input */
    size_t limit;     /* past it, the error is EFBIG */
    uint32_t lifetime;
    bool streams; /* a pipe or a device is read to its end; otherwise the error is ESPIPE */
} read_request;

/* A NUL follows the bytes. */
int file_read(s2x_context *context, read_request request, s2x_text *bytes);

/* Reads a UTF-8 file that the user named into scratch memory. Returns NULL, or why it could not. */
const char *file_read_text(s2x_context *context, const char *path, size_t limit, s2x_text *text);

/* Why file_read failed, for people. */
const char *file_problem(s2x_context *context, int error, size_t limit);

/* Writes everything and closes the descriptor. */
int file_fill(int descriptor, s2x_text content);

/* Gives `path` all of the content or leaves it as it was. */
int file_replace(s2x_context *context, const char *path, s2x_text content);

/* Makes the folders that lead to `path`. */
int file_make_parents(s2x_context *context, int folder, const char *path);

void file_remove_tree(const char *path);

/* Calls `visit` for everything under `root` that is not a readable folder, with its relative path.
 * It follows no link but `root`, and passes over the host's own files. Any status but S2X_OK ends
 * the walk and is returned. */
typedef s2x_status (*file_visitor)(s2x_context *context, const FTSENT *entry, const char *path,
                                   void *data);
s2x_status file_walk(s2x_context *context, const char *root, file_visitor visit, void *data);

/* Adds the names in `folder` that end with `suffix`, without it, and sorts the list. */
void file_list_stems(s2x_context *context, const char *folder, const char *suffix,
                     name_list *names);

/* These return scratch memory or a part of their argument. */
const char *path_join(s2x_context *context, const char *folder, const char *path);
const char *path_folder(s2x_context *context, const char *path);
const char *path_real(s2x_context *context, const char *path); /* NULL if there is no such file */
const char *path_name(const char *path);

bool path_ends_with(const char *path, const char *suffix);

/* Whether one real path is another, or lies under it. */
bool path_is_within(const char *path, const char *folder);

/* Whether a path is relative and has no part that is empty, `.` or `..`. */
bool path_stays_inside(const char *path);

#endif
