#include "base/files.h"

#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_STEP = 1 << 16 };

/* Reads to the end. Memory comes straight from the arena: a jump would leak the descriptor. */
static int read_all(arena *pool, int descriptor, size_t expected, size_t limit, s2x_text *bytes) {
    size_t capacity = expected + 1;
    size_t size = 0;
    char *data = arena_allocate(pool, capacity);
    for (bool growable = false; data;) {
        ssize_t got = read(descriptor, data + size, capacity - size);
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        if (got == 0) {
            data[size] = '\0';
            *bytes = (s2x_text){data, size};
            return 0;
        }
        size += got > 0 ? (size_t)got : 0;
        if (size > limit) {
            return EFBIG;
        }
        if (size == capacity) {
            capacity = (size > limit / 2 ? limit : 2 * size) + STREAM_STEP;
            char *grown = arena_grow(pool, growable ? data : NULL, size, capacity);
            data = grown && !growable ? memcpy(grown, data, size) : grown;
            growable = true;
        }
    }
    return ENOMEM;
}

static int read_descriptor(actor *self, int descriptor, read_request request, s2x_text *bytes) {
    struct stat status;
    if (fstat(descriptor, &status)) {
        return errno;
    }
    if (!S_ISREG(status.st_mode) && !request.streams) {
        return ESPIPE;
    }
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > request.limit) {
        return EFBIG;
    }
    arena *pool = request.lifetime == S2X_LIFETIME_RUN ? &self->lasting : &self->scratch;
    return read_all(pool, descriptor, expected, request.limit, bytes);
}

int file_read(s2x_context *context, read_request request, s2x_text *bytes) {
    if (!request.path) {
        return read_descriptor(actor_of(context), STDIN_FILENO, request, bytes);
    }
    /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
    int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | (request.streams ? 0 : O_NONBLOCK);
    int descriptor = openat(request.folder, request.path, flags);
    if (descriptor < 0) {
        return errno;
    }
    int error = read_descriptor(actor_of(context), descriptor, request, bytes);
    close(descriptor);
    return error;
}

const char *file_problem(s2x_context *context, int error, size_t limit) {
    if (error == EFBIG) {
        return s2x_format(context, "it is larger than the limit of %zu MiB", limit >> 20);
    }
    if (error == ENOMEM) {
        return OUT_OF_MEMORY;
    }
    return error == ESPIPE ? "it is not a regular file" : strerror(error);
}

const char *file_read_text(s2x_context *context, const char *path, size_t limit, s2x_text *text) {
    s2x_text bytes = {"", 0};
    read_request request = {AT_FDCWD, path, limit, S2X_LIFETIME_SCRATCH, true};
    int error = file_read(context, request, &bytes);
    if (error) {
        return file_problem(context, error, limit);
    }
    *text = utf8_without_mark(bytes);
    size_t valid = utf8_valid_size(*text);
    if (valid == text->size) {
        return NULL;
    }
    s2x_position position = utf8_advance((s2x_position){1, 1}, text->data, valid);
    bool is_utf16 = s2x_text_starts_with(bytes, s2x_text_from("\xff\xfe"));
    return s2x_format(context, "it is not UTF-8 text at line %u, column %u%s; save it as UTF-8",
                      position.line, position.column,
                      is_utf16 ? ", but UTF-16, as Windows PowerShell's > writes" : "");
}

int file_fill(int descriptor, s2x_text content) {
    int error = 0;
    for (size_t done = 0; done < content.size && !error;) {
        ssize_t written = write(descriptor, content.data + done, content.size - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    return close(descriptor) && !error ? errno : error;
}

/* The draft is named after the process and the context, which no other thread shares. */
int file_replace(s2x_context *context, const char *path, s2x_text content) {
    const char *draft = s2x_format(context, "%s/" OWN_FILE_PREFIX "draft-%ld-%p",
                                   path_folder(context, path), (long)getpid(), (void *)context);
    struct stat old;
    bool existed = stat(path, &old) == 0;
    (void)unlink(draft);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    if (existed) {
        (void)fchmod(descriptor, old.st_mode & ACCESSPERMS);
    }
    int error = file_fill(descriptor, content);
    if (!error && rename(draft, path)) {
        error = errno;
    }
    if (error) {
        (void)unlink(draft);
    }
    return error;
}

int file_make_parents(s2x_context *context, int folder, const char *path) {
    char *partial = S2X_SCRATCH(context, char, strlen(path) + 1);
    for (size_t index = 0; path[index]; index++) {
        if (index && path[index] == '/' && mkdirat(folder, partial, 0777) && errno != EEXIST) {
            return errno;
        }
        partial[index] = path[index];
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void file_remove_tree(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

typedef struct tree_walk {
    FTS *tree;
    const char *root;
    file_visitor visit;
    void *data;
} tree_walk;

static s2x_status walk_tree(s2x_context *context, void *data) {
    const tree_walk *state = data;
    s2x_status status = S2X_OK;
    for (FTSENT *entry; status == S2X_OK && (entry = fts_read(state->tree));) {
        bool readable = entry->fts_info == FTS_D || entry->fts_info == FTS_DP;
        if (entry->fts_level == FTS_ROOTLEVEL) {
            if (!readable) {
                return fail(context, "cannot read %s: %s", state->root,
                            strerror(entry->fts_errno ? entry->fts_errno : ENOTDIR));
            }
        } else if (!strncmp(entry->fts_name, OWN_FILE_PREFIX, strlen(OWN_FILE_PREFIX))) {
            fts_set(state->tree, entry, FTS_SKIP);
        } else if (!readable) {
            const char *path = entry->fts_path + strlen(state->root);
            status = state->visit(context, entry, path + (*path == '/'), state->data);
        }
    }
    /* fts_read clears errno when it comes to the end. */
    if (status == S2X_OK && errno) {
        return fail(context, "cannot read %s: %s", state->root, strerror(errno));
    }
    return status;
}

s2x_status file_walk(s2x_context *context, const char *root, file_visitor visit, void *data) {
    char *roots[] = {(char *)root, NULL};
    tree_walk state = {fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL), root,
                       visit, data};
    if (!state.tree) {
        return fail(context, "cannot read %s: %s", root, strerror(errno));
    }
    s2x_status status = actor_protect(context, walk_tree, &state);
    fts_close(state.tree);
    return status;
}

typedef struct folder_listing {
    const char *suffix;
    name_list *names;
} folder_listing;

static s2x_status list_stem(s2x_context *context, const FTSENT *entry, const char *path,
                            void *data) {
    const folder_listing *list = data;
    if (entry->fts_level == 1 && path_ends_with(path, list->suffix)) {
        int size = (int)(strlen(path) - strlen(list->suffix));
        const char *stem = s2x_format(context, "%.*s", size, path);
        S2X_PUSH(context, *list->names) = stem;
    }
    return S2X_OK;
}

void file_list_stems(s2x_context *context, const char *folder, const char *suffix,
                     name_list *names) {
    if (access(folder, R_OK | X_OK) == 0) {
        file_walk(context, folder, list_stem, &(folder_listing){suffix, names});
    }
    S2X_SORT(*names, compare_strings);
}

const char *path_join(s2x_context *context, const char *folder, const char *path) {
    if (path[0] == '/' || !strcmp(folder, ".")) {
        return path;
    }
    return s2x_format(context, "%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", path);
}

const char *path_folder(s2x_context *context, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return ".";
    }
    return slash == path ? "/" : s2x_format(context, "%.*s", (int)(slash - path), path);
}

const char *path_real(s2x_context *context, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? s2x_format(context, "%s", real) : NULL;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_ends_with(const char *path, const char *suffix) {
    size_t size = strlen(path);
    return size >= strlen(suffix) && !strcmp(path + size - strlen(suffix), suffix);
}

bool path_is_within(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return !strncmp(path, folder, size) && (size == 1 || !path[size] || path[size] == '/');
}

bool path_stays_inside(const char *path) {
    for (;;) {
        size_t size = strcspn(path, "/");
        if (size <= 2 && !strncmp(path, "..", size)) {
            return false;
        }
        if (!path[size]) {
            return true;
        }
        path += size + 1;
    }
}
