/* Writes an output folder so that a failure, or a kill, leaves no file half written.
 *
 * Every file is first written whole into a stage. A new folder's stage lies beside it and becomes
 * the folder with one rename. An existing folder's stage lies inside it, holds only the files that
 * differ, under numbers, and each is renamed into place once all are there. A stage has a fixed
 * name and is locked while in use, so the next run can clear one that a killed run left. */
#include "output/commit.h"
#include "run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

static s2x_status cannot_write(s2x_context *context, const char *folder, const char *path,
                               int error) {
    return fail(context, "cannot write %s: %s", path ? path_join(context, folder, path) : folder,
                error == EWOULDBLOCK ? "another run is writing there" : strerror(error));
}

static s2x_status note_found(s2x_context *context, const FTSENT *entry, const char *path,
                             void *data) {
    destination *target = data;
    if (entry->fts_info != FTS_DNR && output_emitter_of(context, path)) {
        const char *kept = keep_string(context, path);
        LASTING_PUSH(context, target->found) = kept;
    }
    return S2X_OK;
}

/* Opens and locks the stage. Returns its descriptor, or -1 with errno set. */
static int lock_stage(const destination *target) {
    int stage = open(target->stage_path, FOLDER_FLAGS | O_NOFOLLOW);
    if (stage >= 0 && flock(stage, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
        close(stage);
        errno = EWOULDBLOCK;
        return -1;
    }
    return stage;
}

static s2x_status prepare_to_write(s2x_context *context, destination *target) {
    if (target->found.count && !target->updates && !s2x_option_on(context, "overwrite")) {
        const char *first = target->found.items[0];
        return fail(context,
                    "%s already holds %s files, such as %s; add --overwrite to write there, "
                    "or --update to keep what people have edited",
                    target->path, output_emitter_of(context, first)->extension, first);
    }
    const char *stage =
        target->real_path ? path_join(context, target->path, OWN_FILE_PREFIX "stage")
                          : s2x_format(context, "%s/" OWN_FILE_PREFIX "stage-%.200s",
                                       path_folder(context, target->path), path_name(target->path));
    target->stage_path = keep_string(context, stage);
    int abandoned = lock_stage(target);
    if (abandoned >= 0) {
        file_remove_tree(target->stage_path);
        close(abandoned);
    } else if (errno == EWOULDBLOCK) {
        return cannot_write(context, target->path, NULL, errno);
    }
    return S2X_OK;
}

s2x_status folder_open(s2x_context *context, destination *target, const char *path) {
    s2x_text trimmed = s2x_text_from(path);
    while (trimmed.size > 1 && (path[trimmed.size - 1] == '/' ||
                                (path[trimmed.size - 1] == '.' && path[trimmed.size - 2] == '/'))) {
        trimmed.size--;
    }
    target->path = s2x_keep(context, trimmed).data;
    target->updates = s2x_option_on(context, "update");
    target->stage = -1;
    target->stage_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    target->root = open(target->path, FOLDER_FLAGS);
    target->open = true;
    worker_of(context)->checked_folder = NULL;
    if (target->root < 0 && (errno != ENOENT || !trimmed.size)) {
        return cannot_write(context, target->path, NULL, errno);
    }
    if (target->root >= 0) {
        target->real_path = keep_string(context, path_real(context, target->path));
        if (output_emitter_of(context, NULL) &&
            file_walk(context, target->path, note_found, target)) {
            return S2X_FAILED;
        }
        S2X_SORT(target->found, compare_strings);
    }
    return target->delivery == WRITE_TO_FOLDER ? prepare_to_write(context, target) : S2X_OK;
}

/* The first write makes the stage, so a run with no output makes no folder. */
static int ensure_stage(s2x_context *context, destination *target) {
    if (target->stage >= 0) {
        return 0;
    }
    int error = file_make_parents(context, AT_FDCWD, target->stage_path);
    pthread_mutex_lock(&target->stage_lock);
    if (!error && target->stage < 0) {
        if (mkdir(target->stage_path, 0777)) {
            error = errno == EEXIST ? EWOULDBLOCK : errno;
        } else {
            int stage = lock_stage(target);
            error = stage < 0 ? errno : 0;
            target->stage = stage;
        }
    }
    pthread_mutex_unlock(&target->stage_lock);
    return error;
}

/* `old` is the file that this one will replace, or NULL. */
static int stage_file(s2x_context *context, destination *target, const char *name, s2x_text content,
                      const struct stat *old) {
    enum { FLAGS = O_WRONLY | O_CREAT | O_CLOEXEC };
    int error = ensure_stage(context, target);
    if (error) {
        return error;
    }
    int descriptor = openat(target->stage, name, FLAGS, 0666);
    if (descriptor < 0 && errno == ENOENT) {
        error = file_make_parents(context, target->stage, name);
        descriptor = error ? -1 : openat(target->stage, name, FLAGS, 0666);
    }
    if (descriptor < 0) {
        return error ? error : errno;
    }
    if (old) {
        (void)fchmod(descriptor, old->st_mode & ACCESSPERMS);
    }
    return file_fill(descriptor, content);
}

/* Refuses a file that a link would take out of the folder, or that could not be renamed in. */
static s2x_status check_place(s2x_context *context, const destination *target, const char *path) {
    worker *self = worker_of(context);
    const char *inner = path_folder(context, path);
    if (self->checked_folder && !strcmp(self->checked_folder, inner)) {
        return S2X_OK;
    }
    const char *nearest = path_join(context, target->real_path, inner);
    struct stat status;
    while (lstat(nearest, &status) && errno == ENOENT) {
        nearest = path_folder(context, nearest);
    }
    const char *real = path_real(context, nearest);
    if (real && !path_is_within(real, target->real_path)) {
        return fail(context, "cannot write %s: a symbolic link leads out of the output folder",
                    path_join(context, target->path, path));
    }
    if (!real || access(real, W_OK | X_OK)) {
        return cannot_write(context, target->path, path, errno);
    }
    self->checked_folder = keep_string(context, inner);
    return S2X_OK;
}

s2x_text folder_read(s2x_context *context, const destination *target, const char *path) {
    s2x_text saved = {0};
    read_request wanted = {target->root, path, LARGEST_FILE, S2X_LIFETIME_SCRATCH, false};
    return file_read(context, wanted, &saved) ? (s2x_text){0} : saved;
}

bool folder_has(const destination *target, const char *path) {
    struct stat status;
    return !fstatat(target->root, path, &status, AT_SYMLINK_NOFOLLOW);
}

static s2x_status check_replaceable(s2x_context *context, const char *path,
                                    const struct stat *old) {
    return S_ISREG(old->st_mode)
               ? S2X_OK
               : fail(context, "cannot write %s: it is %s", path,
                      S_ISLNK(old->st_mode) ? "a symbolic link" : "not a regular file");
}

s2x_status folder_stage(s2x_context *context, destination *target, const char *path,
                        s2x_text content, uint32_t *number) {
    if (target->delivery != WRITE_TO_FOLDER) {
        return S2X_OK;
    }
    struct stat old;
    bool exists = !fstatat(target->root, path, &old, AT_SYMLINK_NOFOLLOW);
    if (!exists && errno != ENOENT) {
        return cannot_write(context, target->path, path, errno);
    }
    if (check_place(context, target, path) ||
        (exists && check_replaceable(context, path_join(context, target->path, path), &old))) {
        return S2X_FAILED;
    }
    *number = atomic_fetch_add(&target->staged_count, 1) + 1;
    int error = stage_file(context, target, s2x_format(context, "%u", *number), content,
                           exists ? &old : NULL);
    return error ? cannot_write(context, target->path, path, error) : S2X_OK;
}

s2x_status folder_put(s2x_context *context, destination *target, output *item, s2x_text content) {
    item->state = S2X_OUTPUT_NEW;
    if (!target->real_path) {
        int error = target->delivery == WRITE_TO_FOLDER
                        ? stage_file(context, target, item->path, content, NULL)
                        : 0;
        return error ? cannot_write(context, target->path, item->path, error) : S2X_OK;
    }
    if (target->updates && item->tracked) {
        return S2X_OK; /* update.c decides, once it has all the outputs */
    }
    if (folder_has(target, item->path)) {
        s2x_text saved = {0};
        read_request wanted = {target->root, item->path, content.size, S2X_LIFETIME_SCRATCH, false};
        bool same = !file_read(context, wanted, &saved) && s2x_text_equal(saved, content);
        item->state = same ? S2X_OUTPUT_UNCHANGED : S2X_OUTPUT_CHANGED;
    }
    return item->state == S2X_OUTPUT_UNCHANGED
               ? S2X_OK
               : folder_stage(context, target, item->path, content, &item->staged);
}

s2x_status folder_place(s2x_context *context, const destination *target, staged_file file) {
    char name[16];
    (void)snprintf(name, sizeof name, "%u", file.number);
    if (!renameat(target->stage, name, target->root, file.path)) {
        return S2X_OK;
    }
    int error = errno == ENOENT ? file_make_parents(context, target->root, file.path) : errno;
    if (!error && renameat(target->stage, name, target->root, file.path)) {
        error = errno;
    }
    return error ? cannot_write(context, target->path, file.path, error) : S2X_OK;
}

s2x_status folder_create(s2x_context *context, destination *target, s2x_text manifest_text) {
    int error =
        manifest_text.data ? stage_file(context, target, MANIFEST_NAME, manifest_text, NULL) : 0;
    if (error) {
        return cannot_write(context, target->path, MANIFEST_NAME, error);
    }
    return target->stage >= 0 && rename(target->stage_path, target->path)
               ? cannot_write(context, target->path, NULL, errno)
               : S2X_OK;
}

s2x_status folder_remove(s2x_context *context, const destination *target, const char *path) {
    if (unlinkat(target->root, path, 0)) {
        return fail(context, "cannot remove %s: %s", path_join(context, target->path, path),
                    strerror(errno));
    }
    do {
        path = path_folder(context, path);
    } while (strcmp(path, ".") != 0 && !unlinkat(target->root, path, AT_REMOVEDIR));
    return S2X_OK;
}

const char *folder_flagged_path(s2x_context *context, const destination *target,
                                const output *item) {
    const char *folder = target->path;
    if (item->flags & S2X_OUTPUT_BESIDE) {
        folder = path_stays_inside(path_name(folder)) ? path_folder(context, folder)
                                                      : path_join(context, folder, "..");
    }
    return path_join(context, folder, item->path);
}

s2x_status folder_replace(s2x_context *context, const destination *target, const output *item,
                          const char *path, s2x_text content) {
    if (target->delivery != WRITE_TO_FOLDER) {
        return S2X_OK;
    }
    struct stat old;
    bool nested = target->real_path && strchr(item->path, '/');
    if ((!lstat(path, &old) && check_replaceable(context, path, &old)) ||
        (nested && check_place(context, target, item->path))) {
        return S2X_FAILED;
    }
    int error = file_make_parents(context, AT_FDCWD, path);
    error = error ? error : file_replace(context, path, content);
    return error ? cannot_write(context, path, NULL, error) : S2X_OK;
}

void output_close(destination *target) {
    if (!target->open) {
        return;
    }
    target->open = false;
    if (target->stage >= 0) {
        file_remove_tree(target->stage_path);
        close(target->stage);
    }
    if (target->root >= 0) {
        close(target->root);
    }
}
