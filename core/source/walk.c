/* Walks an input folder for a source stage. */
#include "base/files.h"
#include "run/run.h"

#include <errno.h>
#include <sys/stat.h>

typedef struct folder_walk {
    const char *real_folder;
    s2x_folder_visitor visit;
    void *data;
} folder_walk;

static bool links_to_folder(const FTSENT *entry) {
    struct stat target;
    return entry->fts_info == FTS_SL && !stat(entry->fts_path, &target) && S_ISDIR(target.st_mode);
}

static s2x_status visit_entry(s2x_context *context, const FTSENT *entry, const char *path,
                              void *data) {
    const folder_walk *walk = data;
    s2x_folder_entry found = {.path = path, .location = entry->fts_path, .problem = ""};
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        found.kind = S2X_ENTRY_UNREADABLE;
        found.problem = strerror(entry->fts_errno);
    } else if (links_to_folder(entry)) {
        const char *real = path_real(context, entry->fts_path);
        if (!real || path_is_within(real, walk->real_folder) ||
            path_is_within(walk->real_folder, real)) {
            return S2X_OK; /* what it leads to is read under its own name */
        }
        found.kind = S2X_ENTRY_OUTSIDE_LINK;
    } else if (output_is_generated(context, entry->fts_path)) {
        return S2X_OK;
    }
    return walk->visit(context, &found, walk->data);
}

s2x_status walk_folder(s2x_context *context, const char *folder, s2x_folder_visitor visit,
                       void *data) {
    folder_walk walk = {path_real(context, folder), visit, data};
    return walk.real_folder ? file_walk(context, folder, visit_entry, &walk)
                            : fail(context, "cannot read %s: %s", folder, strerror(errno));
}
