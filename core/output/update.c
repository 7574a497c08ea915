/* `update`: converts again into a folder whose files people have edited.
 *
 *     the file    its source   what happens
 *     unedited    changed      it is replaced
 *     edited      unchanged    it stays
 *     edited      changed      the two changes are merged
 *
 * Where they can't be merged, the file stays and the new text is offered beside it. The manifest
 * then keeps the old base, so each later run finds the same conflict, until people delete the offer
 * to say that they have dealt with it. */
#include "output/commit.h"
#include "run/run.h"

#include <inttypes.h>

typedef struct folder_update {
    s2x_context *context;
    destination *target;
    const manifest *old;
    s2x_map found;  /* the paths that the walk of the folder found */
    s2x_map yields; /* the paths of this run's outputs */
    /* Files that are neither listed nor yielded, by their signed lines and by their names. */
    s2x_map strays;
    bool strays_listed;
    const char *moving_folder;
    uint32_t kept_count; /* of edited files, without those in conflict */
    uint32_t moved_count;
} folder_update;

/* The update of one file. */
typedef struct file_update {
    output *item;
    manifest_entry *before; /* NULL if no earlier run wrote it */
    const char *signature;
    const char *from; /* where it is on disk, or was */
    const char *to;   /* where it belongs */
    s2x_text saved;   /* what it holds; no data if it is not there */
} file_update;

static bool has(const s2x_map *paths, const char *path) {
    return s2x_map_get(paths, s2x_text_from(path));
}

/* ---- Finding the file. */

static void note_stray(folder_update *update, s2x_text key, const char *path) {
    if (key.size) {
        void **held = s2x_map_slot(update->context, &update->strays, key);
        *held = (void *)(*held ? "" : path); /* a key that two have tells nothing */
    }
}

static void list_strays(folder_update *update) {
    const name_list *found = &update->target->found;
    update->strays_listed = true;
    for (uint32_t index = 0; index < found->count; index++) {
        const char *path = found->items[index];
        if (!manifest_find(update->old, path) && !has(&update->yields, path)) {
            s2x_text saved = folder_read(update->context, update->target, path);
            const char *signature = output_emitter_of(update->context, path)->signature;
            note_stray(update, find_signed_line(saved, signature), path);
            note_stray(update, s2x_text_from(path_name(path)), path);
        }
    }
}

/* Where people moved a generated file to, or NULL. */
static const char *find_stray(folder_update *update, const file_update *file) {
    if (!update->strays_listed) {
        list_strays(update);
    }
    const s2x_text keys[] = {find_signed_line(file->before->text, file->signature),
                             find_signed_line(output_content(file->item), file->signature),
                             s2x_text_from(path_name(file->before->path))};
    for (size_t index = 0; index < S2X_COUNT(keys); index++) {
        const char *path = keys[index].size ? s2x_map_get(&update->strays, keys[index]) : NULL;
        if (!path || !*path) {
            continue;
        }
        /* A file of the same name may as well be someone's own. */
        s2x_text saved = folder_read(update->context, update->target, path);
        s2x_text line = find_signed_line(saved, file->signature);
        if (line.data || manifest_is_unedited(update->context, file->before, saved)) {
            note_stray(update, line, path);
            note_stray(update, s2x_text_from(path_name(path)), path);
            return path;
        }
    }
    return NULL;
}

static const char *waiting_place(folder_update *update, const char *path) {
    s2x_context *context = update->context;
    if (!update->moving_folder) { /* named after the manifest, so no other run's is taken for it */
        update->moving_folder =
            s2x_format(context, MOVING_FOLDER "/%016" PRIx64, manifest_hash(update->old->text));
    }
    return s2x_format(context, "%s/%016" PRIx64, update->moving_folder,
                      manifest_hash(s2x_text_from(path)));
}

static void find_file(folder_update *update, file_update *file) {
    s2x_context *context = update->context;
    manifest_entry *before = file->before;
    file->to = file->item->path;
    file->from = before ? before->path : file->to;
    if (!s2x_text_equal(s2x_text_from(file->from), s2x_text_from(file->to))) {
        file->saved = folder_read(context, update->target, waiting_place(update, file->from));
    }
    /* What lies at the path of a new file may be another, on its way elsewhere. */
    bool is_ours = before || !manifest_find(update->old, file->from);
    if (!file->saved.data && is_ours && has(&update->found, file->from)) {
        file->saved = folder_read(context, update->target, file->from);
    }
    const char *stray = before && !file->saved.data ? find_stray(update, file) : NULL;
    if (stray) {
        file->to = file->from = stray;
        file->saved = folder_read(context, update->target, stray);
    }
    if (before) {
        before->from = file->from;
        before->saved = file->saved;
    }
}

/* ---- Changing the folder. */

/* Whether a file can go without a loss: it is as it was generated, or its text has moved on. */
static bool is_dispensable(const folder_update *update, const char *path, s2x_text saved) {
    const manifest_entry *entry = manifest_find(update->old, path);
    return saved.data && entry &&
           (manifest_is_unedited(update->context, entry, saved) ||
            (entry->saved.data && s2x_text_equal(entry->saved, saved)));
}

static s2x_status stage(folder_update *update, const char *path, s2x_text content, bool early) {
    staged_file file = {path, 0};
    if (folder_stage(update->context, update->target, path, content, &file.number)) {
        return S2X_FAILED;
    }
    if (early) {
        LASTING_PUSH(update->context, update->target->copies) = file;
    } else {
        LASTING_PUSH(update->context, update->target->merged) = file;
    }
    return S2X_OK;
}

static s2x_status leave_old_place(folder_update *update, const file_update *file) {
    s2x_context *context = update->context;
    update->moved_count++;
    s2x_warn(context, "UPDATE_MOVED", s2x_at(NULL, 0), "%s is now %s", file->from, file->to);
    if (stage(update, waiting_place(update, file->from), file->saved, true)) {
        return S2X_FAILED;
    }
    if (has(&update->yields, file->from) || !has(&update->found, file->from)) {
        return S2X_OK;
    }
    LASTING_PUSH(context, update->target->obsolete) = file->from;
    s2x_text saved = folder_read(context, update->target, file->from);
    return is_dispensable(update, file->from, saved)
               ? S2X_OK
               : copy_keep(context, update->target, file->from, saved);
}

/* Makes `content` the file's live text. */
static s2x_status put_live(folder_update *update, const file_update *file, s2x_text content) {
    s2x_context *context = update->context;
    bool moves = strcmp(file->from, file->to) != 0;
    if (moves && file->saved.data && leave_old_place(update, file)) {
        return S2X_FAILED;
    }
    bool in_place = !moves && file->saved.data;
    s2x_text present = in_place ? file->saved : folder_read(context, update->target, file->to);
    if (present.data && (s2x_text_equal(present, content) ||
                         s2x_text_equal(without_editor_marks(context, present), content))) {
        return S2X_OK;
    }
    bool exists = folder_has(update->target, file->to);
    file->item->state = exists ? S2X_OUTPUT_CHANGED : S2X_OUTPUT_NEW;
    if (stage(update, file->to, content, false)) {
        return S2X_FAILED;
    }
    return !exists || in_place || is_dispensable(update, file->to, present)
               ? S2X_OK
               : copy_keep(context, update->target, file->to, present);
}

static const char *offer_path(s2x_context *context, const char *path) {
    return s2x_format(context, "%s" OFFER_SUFFIX, path);
}

/* Keeps a copy of what lies where an offer is to be written or removed, unless it is our own. */
static s2x_status save_offer(folder_update *update, const file_update *file, const char *path) {
    s2x_context *context = update->context;
    s2x_text present = folder_read(context, update->target, path);
    if (!present.data) {
        return S2X_OK;
    }
    s2x_text plain = without_editor_marks(context, present);
    bool is_ours = s2x_text_equal(plain, output_content(file->item)) ||
                   (file->before && s2x_text_equal(plain, file->before->offered));
    return is_ours ? S2X_OK : copy_keep(context, update->target, path, present);
}

static s2x_status withdraw_offer(folder_update *update, const file_update *file) {
    const char *path = offer_path(update->context, file->from);
    if (!file->before || !file->before->offered.data || !has(&update->found, file->from) ||
        !folder_has(update->target, path)) {
        return S2X_OK;
    }
    LASTING_PUSH(update->context, update->target->obsolete) = path;
    return save_offer(update, file, path);
}

void update_report_conflict(s2x_context *context, destination *target, const char *path,
                            const char *why) {
    target->conflicts++;
    s2x_warn(context, "UPDATE_CONFLICT", s2x_at(NULL, 0),
             "%s stays as it is, because %s; the new text is in %s" OFFER_SUFFIX, path, why, path);
}

static s2x_status offer_new_text(folder_update *update, const file_update *file, s2x_text base,
                                 const char *why) {
    s2x_context *context = update->context;
    manifest_entry *entry = S2X_SCRATCH(context, manifest_entry, 1);
    *entry = *file->item->entry;
    entry->offered = entry->text;
    entry->text = base;
    entry->hash = base.data ? manifest_hash(base) : file->before ? file->before->hash : 0;
    file->item->entry = entry;
    update_report_conflict(context, update->target, file->to, why);
    const char *path = offer_path(context, file->to);
    if ((strcmp(file->from, file->to) != 0 && withdraw_offer(update, file)) ||
        save_offer(update, file, path) || stage(update, path, entry->offered, true)) {
        return S2X_FAILED;
    }
    return file->saved.data ? put_live(update, file, file->saved) : S2X_OK;
}

/* ---- Deciding. */

/* What the edits were made to; no data if that is not known. */
static s2x_text find_base(const folder_update *update, const file_update *file) {
    s2x_context *context = update->context;
    const manifest_entry *before = file->before;
    if (!before) {
        return (s2x_text){0};
    }
    if (before->offered.data && !folder_has(update->target, offer_path(context, file->from))) {
        return before->offered;
    }
    if (before->text.data) {
        return before->text;
    }
    /* Release 0.1 stored only a hash, which still shows that the source has not changed. */
    s2x_text fresh = output_content(file->item);
    s2x_text signed_then = with_signed_line_of(context, fresh, file->saved, file->signature);
    if (before->hash == manifest_hash(signed_then)) {
        return signed_then;
    }
    return before->hash == manifest_hash(fresh) ? fresh : (s2x_text){0};
}

static s2x_status update_deleted_file(folder_update *update, const file_update *file) {
    s2x_context *context = update->context;
    s2x_text fresh = output_content(file->item);
    s2x_text base = find_base(update, file);
    if (!base.data ||
        !s2x_text_equal(with_signed_line_of(context, base, fresh, file->signature), fresh)) {
        return offer_new_text(update, file, base, "it was deleted and its source has changed");
    }
    s2x_warn(context, "UPDATE_LEFT_DELETED", s2x_at(NULL, 0),
             "%s was deleted by hand, and is not written again", file->to);
    return S2X_OK;
}

static s2x_status update_file(folder_update *update, const file_update *file) {
    s2x_context *context = update->context;
    s2x_text fresh = output_content(file->item);
    if (file->before && !file->saved.data && !folder_has(update->target, file->to)) {
        return update_deleted_file(update, file);
    }
    s2x_text edited = file->saved.data ? without_editor_marks(context, file->saved) : fresh;
    s2x_text base = find_base(update, file);
    s2x_text live = fresh;
    bool settled = file->before && base.data && base.data == file->before->offered.data;
    bool unedited = !settled && manifest_is_unedited(context, file->before, edited);
    if (!unedited && !s2x_text_equal(edited, fresh) && !s2x_text_equal(file->saved, fresh)) {
        if (!base.data) {
            return offer_new_text(update, file, base,
                                  file->before ? "it and its source have both changed, and the "
                                                 "text that they started from is not stored"
                                               : "no earlier run wrote it");
        }
        s2x_status status =
            merge_lines(context, (file_versions){base, edited, fresh}, file->signature, &live);
        if (status) {
            return status == S2X_FAILED
                       ? status
                       : offer_new_text(update, file, base,
                                        "it was edited where its source has changed too");
        }
        update->kept_count++;
        s2x_warn(context, "UPDATE_KEPT_EDITS", s2x_at(NULL, 0), "%s keeps its edits%s", file->to,
                 s2x_text_equal(base, fresh) ? "" : ", merged with what changed in its source");
    }
    return withdraw_offer(update, file) ? S2X_FAILED : put_live(update, file, live);
}

s2x_status update_outputs(s2x_context *context, destination *target, const manifest *old) {
    folder_update update = {.context = context, .target = target, .old = old};
    const output_list *outputs = &target->outputs;
    for (uint32_t index = 0; index < target->found.count; index++) {
        *s2x_map_slot(context, &update.found, s2x_text_from(target->found.items[index])) = target;
    }
    for (uint32_t index = 0; index < outputs->count; index++) {
        *s2x_map_slot(context, &update.yields, s2x_text_from(outputs->items[index].path)) = target;
    }
    manifest_entry **pairs = pair_outputs(context, target, old);
    S2X_ARRAY(file_update) files = {0};
    for (uint32_t index = 0; index < outputs->count; index++) {
        output *item = &outputs->items[index];
        if (item->tracked && !item->flags) {
            const s2x_stage *emitter = output_emitter_of(context, item->path);
            file_update file = {item, pairs[index],
                                .signature = emitter ? emitter->signature : NULL};
            find_file(&update, &file);
            S2X_PUSH(context, files) = file;
        }
    }
    for (uint32_t index = 0; index < files.count; index++) {
        files.items[index].item->state = S2X_OUTPUT_UNCHANGED;
        if (update_file(&update, &files.items[index])) {
            return S2X_FAILED;
        }
    }
    const s2x_host *host = context->host;
    host->add_figure(context, "edited_files", "files whose edits were kept", update.kept_count);
    host->add_figure(context, "moved_files", "files that followed their source",
                     update.moved_count);
    return S2X_OK;
}
