/* Folders as slices of paths. A folder starts where its path does, and ends with a slash. */
#ifndef RULES_SUGGEST_PATHS_H
#define RULES_SUGGEST_PATHS_H

#include <sql2sqlx/kit.h>

/* The longest folder within the first `size` bytes of `path`. */
static inline s2x_text folder_within(s2x_text path, size_t size) {
    while (size && path.data[size - 1] != '/') {
        size--;
    }
    return (s2x_text){path.data, size};
}

/* The shortest folder beyond the first `size` bytes of `path`; empty when there is none. */
static inline s2x_text folder_beyond(s2x_text path, size_t size) {
    const char *slash = memchr(path.data + size, '/', path.size - size);
    return (s2x_text){path.data, slash ? (size_t)(slash + 1 - path.data) : 0};
}

static inline s2x_text common_folder(s2x_text one, s2x_text other) {
    size_t size = 0;
    while (size < one.size && size < other.size && one.data[size] == other.data[size]) {
        size++;
    }
    return folder_within(one, size);
}

#endif
