/* Files of earlier runs that this one does not yield. Only a file that the manifest lists, that is
 * unedited and that the walk of the folder found is ever pruned, so no manifest can name a file
 * elsewhere. */
#include "output/commit.h"
#include "run/run.h"

/* The outputs of a file that failed, or that a mistyped input misses, are not stale. */
static bool is_incomplete(const s2x_run *run) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->flags & S2X_FILE_FAILED) {
            return true;
        }
    }
    return !run->file_count;
}

/* Returns whether the manifest should go on listing the file. */
static bool review_leftover(s2x_context *context, destination *target, const char *path,
                            const manifest_entry *entry, bool prunes) {
    s2x_text saved = folder_read(context, target, path);
    if (!saved.data) {
        return false;
    }
    if (manifest_is_unedited(context, entry, saved)) {
        if (prunes) {
            LASTING_PUSH(context, target->obsolete) = path;
            result_of(context)->totals.outputs_pruned++;
        } else {
            s2x_warn(context, "STALE_OUTPUT", s2x_at(NULL, 0), "%s is no longer generated", path);
        }
        return !prunes;
    }
    /* Without its signature, an edited file has become the user's own. */
    const char *signature = output_emitter_of(context, path)->signature;
    if (signature ? !find_signed_line(saved, signature).data : !entry) {
        return false;
    }
    s2x_warn(context, "STALE_OUTPUT_KEPT", s2x_at(NULL, 0), "%s is no longer generated, and %s",
             path, entry ? "it was edited" : "the manifest does not list it");
    return entry != NULL;
}

void review_leftovers(s2x_context *context, destination *target, const manifest *old,
                      entry_list *entries) {
    if (!target->real_path) {
        return;
    }
    s2x_map current = {0};
    for (uint32_t index = 0; index < entries->count; index++) {
        *s2x_map_slot(context, &current, s2x_text_from(entries->items[index]->path)) = target;
    }
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        const output *item = &target->outputs.items[index];
        if (!(item->flags & S2X_OUTPUT_BESIDE)) {
            *s2x_map_slot(context, &current, s2x_text_from(item->path)) = target;
        }
    }
    for (uint32_t index = 0; index < old->entries.count; index++) {
        const manifest_entry *entry = old->entries.items[index];
        if (entry->succeeded && entry->from) {
            *s2x_map_slot(context, &current, s2x_text_from(entry->from)) = target;
        }
        /* Another emitter's file, or a scaffold that this run was not asked for. */
        if (!output_emitter_of(context, entry->path) &&
            !s2x_map_get(&current, s2x_text_from(entry->path))) {
            S2X_PUSH(context, *entries) = entry;
        }
    }
    bool prunes = target->delivery == WRITE_TO_FOLDER && s2x_option_on(context, "prune") &&
                  !is_incomplete(context->run);
    for (uint32_t index = 0; index < target->found.count; index++) {
        const char *path = target->found.items[index];
        const manifest_entry *entry = manifest_find(old, path);
        if (!s2x_map_get(&current, s2x_text_from(path)) &&
            review_leftover(context, target, path, entry, prunes)) {
            S2X_PUSH(context, *entries) = entry;
        }
    }
}
