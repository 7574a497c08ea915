/* Puts a run's staged outputs into their folder, in an order that loses nothing if it is cut short:
 * first the copies of what is to be replaced, then the outputs, then the removals. The manifest
 * goes last, so after a kill it lists no file that was not written, and still has each merge's
 * base. */
#include "output/commit.h"
#include "run/run.h"

static entry_list list_entries(s2x_context *context, destination *target, const manifest *old) {
    entry_list entries = {0};
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        if (target->outputs.items[index].entry) {
            S2X_PUSH(context, entries) = target->outputs.items[index].entry;
        }
    }
    review_leftovers(context, target, old, &entries);
    return entries;
}

static s2x_status put_all_flagged(s2x_context *context, destination *target, const manifest *old,
                                  bool beside_only) {
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        output *item = &target->outputs.items[index];
        bool is_due = item->flags && item->state == S2X_OUTPUT_HELD &&
                      (!beside_only || (item->flags & S2X_OUTPUT_BESIDE));
        if (is_due && put_flagged(context, target, old, item)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

static s2x_status place_files(s2x_context *context, const destination *target) {
    s2x_status status = S2X_OK;
    for (uint32_t index = 0; !status && index < target->copies.count; index++) {
        status = folder_place(context, target, target->copies.items[index]);
    }
    for (uint32_t index = 0; !status && index < target->merged.count; index++) {
        status = folder_place(context, target, target->merged.items[index]);
    }
    for (uint32_t index = 0; !status && index < target->outputs.count; index++) {
        const output *item = &target->outputs.items[index];
        if (item->staged) {
            status = folder_place(context, target, (staged_file){item->path, item->staged});
        }
    }
    for (uint32_t index = 0; !status && index < target->obsolete.count; index++) {
        status = folder_remove(context, target, target->obsolete.items[index]);
    }
    return status;
}

static s2x_status change_folder(s2x_context *context, destination *target, s2x_text listing) {
    staged_file staged = {MANIFEST_NAME, 0};
    if ((listing.data && folder_stage(context, target, MANIFEST_NAME, listing, &staged.number)) ||
        place_files(context, target) || (listing.data && folder_place(context, target, staged))) {
        return S2X_FAILED;
    }
    if (target->updates) {
        file_remove_tree(path_join(context, target->path, MOVING_FOLDER));
    }
    return S2X_OK;
}

static s2x_status join_old_files(s2x_context *context, destination *target, manifest *old) {
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        output *item = &target->outputs.items[index];
        item->entry = item->tracked ? manifest_describe(context, item) : NULL;
    }
    if (!target->real_path || !output_emitter_of(context, NULL)) {
        return S2X_OK;
    }
    if (manifest_read(context, target, old)) {
        return S2X_FAILED;
    }
    if (target->updates) {
        return update_outputs(context, target, old);
    }
    return target->delivery == WRITE_TO_FOLDER ? copy_edited_files(context, target, old) : S2X_OK;
}

static void count_outputs(s2x_context *context, const destination *target) {
    s2x_result *result = result_of(context);
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        bool unchanged = target->outputs.items[index].state == S2X_OUTPUT_UNCHANGED;
        result->totals.outputs_unchanged += unchanged;
        result->totals.outputs_written += target->delivery == WRITE_TO_FOLDER && !unchanged;
    }
}

s2x_status folder_commit(s2x_context *context, destination *target) {
    manifest old = {0};
    bool is_new = !target->real_path;
    /* A scaffold that lies inside a new folder has to wait for the folder. */
    if (join_old_files(context, target, &old) || put_all_flagged(context, target, &old, is_new)) {
        return S2X_FAILED;
    }
    entry_list entries = list_entries(context, target, &old);
    if (target->delivery == WRITE_TO_FOLDER) {
        s2x_text listing =
            entries.count || old.text.data ? manifest_format(context, entries) : (s2x_text){0};
        if (is_new ? folder_create(context, target, listing)
                   : change_folder(context, target,
                                   s2x_text_equal(listing, old.text) ? (s2x_text){0} : listing)) {
            return S2X_FAILED;
        }
    }
    if (put_all_flagged(context, target, &old, false)) {
        return S2X_FAILED;
    }
    count_outputs(context, target);
    output_close(target);
    return S2X_OK;
}
