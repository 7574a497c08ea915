/* Lists of paths, and what a path says about its file. */
#ifndef SOURCES_PATHS_H
#define SOURCES_PATHS_H

#include <sql2sqlx/kit.h>

typedef S2X_ARRAY(const char *) path_list;

/* Adds a copy; scratch. */
void path_list_add(s2x_context *context, path_list *list, const char *path);
void path_list_sort(path_list *list);

const char *path_last_part(const char *path);

/* Whether its name, or that of a folder above it, starts with a dot. */
bool path_is_hidden(const char *path);

/* `extension` has its dot, and matches in any case. */
bool path_has_extension(const char *path, const char *extension);

#endif
