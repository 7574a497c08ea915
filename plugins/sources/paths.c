#include "paths.h"

void path_list_add(s2x_context *context, path_list *list, const char *path) {
    const char *copy = s2x_format(context, "%s", path);
    S2X_PUSH(context, *list) = copy;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void path_list_sort(path_list *list) {
    S2X_SORT(*list, compare_paths);
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_is_hidden(const char *path) {
    return path[0] == '.' || strstr(path, "/.");
}

bool path_has_extension(const char *path, const char *extension) {
    return s2x_text_is(s2x_text_from(strrchr(path, '.')), extension);
}
