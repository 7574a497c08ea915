/* Writes an output folder so that a failure, or a kill, leaves no file half written.
 *
 * Every file is first written whole into a stage. A new folder's stage lies beside it and becomes
 * the folder with one rename. An existing folder's stage lies inside it, holds only the files that
 * differ, under numbers, and each is renamed into place once all are there. A stage has a fixed
 * name and is locked while in use, so the next run can clear one that a killed run left. */
#include "base/files.h"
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
    if (target->found.count && !s2x_option_on(context, "overwrite")) {
        const char *first = target->found.items[0];
        return fail(context,
                    "%s already holds %s files, such as %s; add --overwrite to write there",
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
        sort_items(target->found.items, target->found.count, sizeof(char *), compare_strings);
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

/* Sets the output's state from the file at `path`, and returns zero or an errno. */
static int compare_file(s2x_context *context, int folder, const char *path, output *item,
                        s2x_text content, struct stat *old) {
    if (folder == -1 || fstatat(folder, path, old, AT_SYMLINK_NOFOLLOW)) {
        item->state = S2X_OUTPUT_NEW;
        return folder == -1 || errno == ENOENT ? 0 : errno;
    }
    s2x_text saved = {"", 0};
    read_request wanted = {folder, path, content.size, S2X_LIFETIME_SCRATCH, false};
    bool same = !file_read(context, wanted, &saved) && s2x_text_equal(saved, content);
    item->state = same ? S2X_OUTPUT_UNCHANGED : S2X_OUTPUT_CHANGED;
    return 0;
}

static s2x_status check_replaceable(s2x_context *context, const char *path, const output *item,
                                    const struct stat *old) {
    if (item->state != S2X_OUTPUT_CHANGED || S_ISREG(old->st_mode)) {
        return S2X_OK;
    }
    return fail(context, "cannot write %s: it is %s", path,
                S_ISLNK(old->st_mode) ? "a symbolic link" : "not a regular file");
}

s2x_status folder_put(s2x_context *context, destination *target, output *item, s2x_text content) {
    struct stat old = {0};
    item->hash = item->tracked ? manifest_hash(content) : 0;
    int error = compare_file(context, target->root, item->path, item, content, &old);
    if (!error && target->delivery == WRITE_TO_FOLDER && item->state != S2X_OUTPUT_UNCHANGED) {
        const char *name = item->path;
        if (target->real_path) {
            if (check_place(context, target, name) ||
                check_replaceable(context, path_join(context, target->path, name), item, &old)) {
                return S2X_FAILED;
            }
            item->size = atomic_fetch_add(&target->staged_count, 1);
            name = s2x_format(context, "%u", item->size);
        }
        error = stage_file(context, target, name, content,
                           item->state == S2X_OUTPUT_CHANGED ? &old : NULL);
    }
    return error ? cannot_write(context, target->path, item->path, error) : S2X_OK;
}

/* An output with flags was held back, since it may lie outside the folder or have to stay. */
static s2x_status put_flagged(s2x_context *context, const destination *target, output *item) {
    bool scaffold = item->flags & S2X_OUTPUT_SCAFFOLD;
    const char *folder = target->path;
    if (item->flags & S2X_OUTPUT_BESIDE) {
        folder = path_stays_inside(path_name(folder)) ? path_folder(context, folder)
                                                      : path_join(context, folder, "..");
    }
    const char *path = path_join(context, folder, item->path);
    s2x_text content = {item->content, item->size};
    struct stat old = {0};
    int error = compare_file(context, AT_FDCWD, path, item, content, &old);
    bool writes = target->delivery == WRITE_TO_FOLDER;
    if (scaffold && item->state == S2X_OUTPUT_CHANGED &&
        !(writes && s2x_option_on(context, "overwrite"))) {
        item->state = S2X_OUTPUT_UNCHANGED;
    }
    if (!error && writes && item->state != S2X_OUTPUT_UNCHANGED) {
        bool nested = target->real_path && strchr(item->path, '/');
        if (check_replaceable(context, path, item, &old) ||
            (nested && check_place(context, target, item->path))) {
            return S2X_FAILED;
        }
        error = file_make_parents(context, AT_FDCWD, path);
        error = error ? error : file_replace(context, path, content);
    }
    return error ? cannot_write(context, path, NULL, error) : S2X_OK;
}

static int move_into_place(s2x_context *context, const destination *target, const char *name,
                           const char *path) {
    if (!renameat(target->stage, name, target->root, path)) {
        return 0;
    }
    int error = errno == ENOENT ? file_make_parents(context, target->root, path) : errno;
    return error || !renameat(target->stage, name, target->root, path) ? error : errno;
}

static s2x_status move_files(s2x_context *context, destination *target) {
    if (!target->real_path) {
        if (target->stage >= 0 && rename(target->stage_path, target->path)) {
            return cannot_write(context, target->path, NULL, errno);
        }
        return S2X_OK;
    }
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        const output *item = &target->outputs.items[index];
        if (item->flags || item->state == S2X_OUTPUT_UNCHANGED) {
            continue;
        }
        char name[16];
        (void)snprintf(name, sizeof name, "%u", item->size);
        int error = move_into_place(context, target, name, item->path);
        if (error) {
            return cannot_write(context, target->path, item->path, error);
        }
    }
    return S2X_OK;
}

/* The manifest moves last: after a kill it then lists no file that was not written. */
static s2x_status commit_stage(s2x_context *context, destination *target, const manifest *old) {
    s2x_text text = manifest_text(context, target, old);
    output listing = {.state = S2X_OUTPUT_UNCHANGED};
    struct stat status;
    int error =
        text.size ? compare_file(context, target->root, MANIFEST_NAME, &listing, text, &status) : 0;
    bool changed = listing.state != S2X_OUTPUT_UNCHANGED;
    if (!error && changed) {
        error = stage_file(context, target, MANIFEST_NAME, text, NULL);
    }
    if (!error && (move_files(context, target) || manifest_prune(context, target, old))) {
        return S2X_FAILED;
    }
    if (!error && changed && target->real_path) {
        error = move_into_place(context, target, MANIFEST_NAME, MANIFEST_NAME);
    }
    return error ? cannot_write(context, target->path, MANIFEST_NAME, error) : S2X_OK;
}

s2x_status folder_commit(s2x_context *context, destination *target) {
    s2x_totals *totals = &result_of(context)->totals;
    bool writes = target->delivery == WRITE_TO_FOLDER;
    const manifest *old = manifest_review(context, target);
    if (!old || (writes && commit_stage(context, target, old))) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        output *item = &target->outputs.items[index];
        if (item->flags && put_flagged(context, target, item)) {
            return S2X_FAILED;
        }
        totals->outputs_unchanged += item->state == S2X_OUTPUT_UNCHANGED;
        totals->outputs_written += writes && item->state != S2X_OUTPUT_UNCHANGED;
    }
    output_close(target);
    return S2X_OK;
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
