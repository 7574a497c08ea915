/* No text of the user's is lost: before a file goes that no run could generate again, it is copied.
 * The copy lies beside it under another extension, so whatever runs the folder passes over it. */
#include "output/commit.h"
#include "run/run.h"

#include <fcntl.h>
#include <sys/stat.h>

const char *copy_path_for(s2x_context *context, int folder, const char *path, s2x_text saved) {
    for (uint32_t number = 1;; number++) {
        const char *copy = number == 1 ? s2x_format(context, "%s" COPY_SUFFIX, path)
                                       : s2x_format(context, "%s" COPY_SUFFIX "%u", path, number);
        struct stat status;
        if (fstatat(folder, copy, &status, AT_SYMLINK_NOFOLLOW)) {
            return copy;
        }
        s2x_text held = {0};
        read_request wanted = {folder, copy, saved.size, S2X_LIFETIME_SCRATCH, false};
        if (S_ISREG(status.st_mode) && !file_read(context, wanted, &held) &&
            s2x_text_equal(held, saved)) {
            return copy;
        }
    }
}

void copy_report(s2x_context *context, const char *path, const char *copy_path) {
    s2x_warn(context, "OUTPUT_BACKED_UP", s2x_at(NULL, 0),
             "%s held text that can't be generated again, which is now in %s", path, copy_path);
}

s2x_status copy_keep(s2x_context *context, destination *target, const char *path, s2x_text saved) {
    if (!saved.data) {
        return fail(context, "cannot replace %s: it can't be read, so no copy of it can be kept",
                    path_join(context, target->path, path));
    }
    staged_file copy = {copy_path_for(context, target->root, path, saved), 0};
    if (folder_stage(context, target, copy.path, saved, &copy.number)) {
        return S2X_FAILED;
    }
    LASTING_PUSH(context, target->copies) = copy;
    if (target->delivery == WRITE_TO_FOLDER) {
        copy_report(context, path, copy.path);
    }
    return S2X_OK;
}

s2x_status copy_edited_files(s2x_context *context, destination *target, const manifest *old) {
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        const output *item = &target->outputs.items[index];
        if (!item->tracked || item->flags || item->state != S2X_OUTPUT_CHANGED) {
            continue;
        }
        s2x_text saved = folder_read(context, target, item->path);
        bool is_generated =
            saved.data &&
            (manifest_is_unedited(context, manifest_find(old, item->path), saved) ||
             s2x_text_equal(without_editor_marks(context, saved), output_content(item)));
        if (!is_generated && copy_keep(context, target, item->path, saved)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}
