#include "verify/files.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *join_path(s2x_context *context, const char *folder, const char *name) {
    return s2x_format(context, "%s/%s", folder, name);
}

char *real_path(s2x_context *context, const char *path) {
    return realpath(path, S2X_SCRATCH(context, char, PATH_MAX));
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool save_text(const char *path, s2x_text text) {
    FILE *file = fopen(path, "we");
    if (!file) {
        return false;
    }
    bool written = fwrite(text.data, 1, text.size, file) == text.size;
    return fclose(file) == 0 && written;
}

static bool copy_file(const char *source, const char *destination) {
    FILE *from = fopen(source, "re");
    FILE *to = from ? fopen(destination, "wxe") : NULL;
    bool copied = to != NULL;
    while (copied && !feof(from)) {
        char bytes[BUFSIZ];
        size_t size = fread(bytes, 1, sizeof bytes, from);
        copied = !ferror(from) && fwrite(bytes, 1, size, to) == size;
    }
    int reason = errno;
    if (from) {
        (void)fclose(from);
    }
    errno = reason;
    return to && fclose(to) == 0 && copied;
}

static bool copy_entry(const FTSENT *entry, const char *source, const char *destination) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s%s", destination, entry->fts_path + strlen(source)) >=
        PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    switch (entry->fts_info) {
    case FTS_D:
        return mkdir(path, S_IRWXU) == 0;
    case FTS_F:
        return copy_file(entry->fts_path, path);
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        errno = entry->fts_errno;
        return false;
    default: /* a loop, a broken link, a pipe, or a folder on the way out */
        return true;
    }
}

bool copy_tree(s2x_context *context, const char *source, const char *destination) {
    char *roots[] = {real_path(context, source), NULL};
    if (!roots[0]) {
        return errno == ENOENT;
    }
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!walk) {
        return false;
    }
    bool copied = true;
    for (FTSENT *entry = NULL; copied && (entry = fts_read(walk));) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else {
            copied = copy_entry(entry, roots[0], destination);
        }
    }
    int reason = errno;
    fts_close(walk);
    errno = reason;
    return copied;
}

void remove_tree(const char *path) {
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) {
        return;
    }
    for (const FTSENT *entry = NULL; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D) { /* a folder comes again after its contents */
            (void)remove(entry->fts_path);
        }
    }
    fts_close(walk);
}
