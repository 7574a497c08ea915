/* Outputs with flags: those that lie beside the output folder, and scaffolds, which are starting
 * points that people edit. They may lie on another device than the stage, so each is written alone.
 */
#include "output/commit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static s2x_status replace_with_copy(s2x_context *context, const destination *target,
                                    const output *item, const char *path, s2x_text saved) {
    const char *copy = copy_path_for(context, AT_FDCWD, path, saved);
    if (folder_replace(context, target, item, copy, saved) ||
        folder_replace(context, target, item, path, output_content(item))) {
        return S2X_FAILED;
    }
    if (target->delivery == WRITE_TO_FOLDER) {
        copy_report(context, path, copy);
    }
    return S2X_OK;
}

/* As with any file, deleting the offer of a conflict says that it has been dealt with. */
static s2x_text find_base(const manifest_entry *before, const char *offer_path) {
    if (!before) {
        return (s2x_text){0};
    }
    return before->offered.data && access(offer_path, F_OK) ? before->offered : before->text;
}

static s2x_status offer_flagged(s2x_context *context, destination *target, output *item,
                                const char *path, s2x_text base) {
    if (item->entry) {
        manifest_entry *entry = S2X_SCRATCH(context, manifest_entry, 1);
        *entry = (manifest_entry){item->entry->path, manifest_hash(base), .text = base,
                                  .offered = output_content(item)};
        item->entry = entry;
    }
    update_report_conflict(context, target, path, "its edits can't be merged with the new text");
    return folder_replace(context, target, item, s2x_format(context, "%s" OFFER_SUFFIX, path),
                          output_content(item));
}

static s2x_status update_flagged(s2x_context *context, destination *target, output *item,
                                 const manifest_entry *before, s2x_text saved) {
    const char *path = folder_flagged_path(context, target, item);
    file_versions versions = {find_base(before, s2x_format(context, "%s" OFFER_SUFFIX, path)),
                              without_editor_marks(context, saved), output_content(item)};
    bool is_yaml = path_ends_with(path, ".yaml") || path_ends_with(path, ".yml");
    s2x_text merged = is_yaml ? merge_settings(context, path, versions) : (s2x_text){0};
    if (!merged.data && versions.base.data &&
        merge_lines(context, versions, NULL, &merged) == S2X_FAILED) {
        return S2X_FAILED;
    }
    if (merged.data && !s2x_text_equal(merged, versions.edited)) {
        return folder_replace(context, target, item, path, merged);
    }
    item->state = S2X_OUTPUT_UNCHANGED;
    if (!merged.data && !versions.base.data && (item->flags & S2X_OUTPUT_SCAFFOLD)) {
        item->entry = NULL; /* no run wrote it, and a starting point is needed no more */
        return S2X_OK;
    }
    return merged.data ? S2X_OK : offer_flagged(context, target, item, path, versions.base);
}

s2x_status put_flagged(s2x_context *context, destination *target, const manifest *old,
                       output *item) {
    const char *path = folder_flagged_path(context, target, item);
    const manifest_entry *before = item->entry ? manifest_find(old, item->entry->path) : NULL;
    s2x_text fresh = output_content(item);
    struct stat status;
    if (lstat(path, &status)) {
        item->state = S2X_OUTPUT_NEW;
        return folder_replace(context, target, item, path, fresh);
    }
    s2x_text saved = {0};
    int error = file_read(
        context, (read_request){AT_FDCWD, path, LARGEST_FILE, S2X_LIFETIME_SCRATCH, false}, &saved);
    bool is_scaffold = item->flags & S2X_OUTPUT_SCAFFOLD;
    bool overwrites = target->delivery == WRITE_TO_FOLDER && s2x_option_on(context, "overwrite");
    item->state = S2X_OUTPUT_UNCHANGED;
    if (!error && s2x_text_equal(saved, fresh)) {
        return S2X_OK;
    }
    if (is_scaffold && !overwrites && !target->updates) {
        item->entry = before;
        return S2X_OK;
    }
    item->state = S2X_OUTPUT_CHANGED;
    if (!(is_scaffold || item->tracked) || error == ESPIPE ||
        (!error && manifest_is_unedited(context, before, saved))) {
        return folder_replace(context, target, item, path, fresh);
    }
    if (error) {
        return fail(context, "cannot read %s: %s", path,
                    file_problem(context, error, LARGEST_FILE));
    }
    return target->updates ? update_flagged(context, target, item, before, saved)
                           : replace_with_copy(context, target, item, path, saved);
}
