/* The few things that verification does to files. A failure returns false and sets errno. */
#ifndef DATAFORM_VERIFY_FILES_H
#define DATAFORM_VERIFY_FILES_H

#include <sql2sqlx/kit.h>

/* folder/name, in scratch memory. */
const char *join_path(s2x_context *context, const char *folder, const char *name);

/* The path without links, in scratch memory; or NULL. */
char *real_path(s2x_context *context, const char *path);

bool path_exists(const char *path);

bool save_text(const char *path, s2x_text text);

/* Copies a folder's regular files through any links, and leaves out hidden ones, as Dataform
 * does. A missing source is an empty one. */
bool copy_tree(s2x_context *context, const char *source, const char *destination);

void remove_tree(const char *path);

#endif
