/* Finds which earlier file each output is the new version of. Mostly that is the file of the same
 * path. But a source may have been renamed, and a new INSERT ahead of an old one turns the old
 * orders_insert into orders_insert_2. So the surest likeness is tried first, and a likeness counts
 * only where exactly one earlier file and one output have it. */
#include "output/commit.h"

typedef enum likeness {
    SAME_OUTPUT,
    SAME_PATH_AND_BODY,
    SAME_BODY,
    SAME_PATH,
    SAME_EFFECTS,
    SAME_FILE_NAME, /* for entries that have no marks, such as those of release 0.1 */
    LIKENESS_COUNT
} likeness;

/* The files that share one key. */
typedef struct look_alikes {
    manifest_entry *entry;
    uint32_t entry_count;
    uint32_t output_count;
} look_alikes;

/* Zero if the file has none. */
static uint64_t key_of(const manifest_entry *file, likeness kind) {
    switch (kind) {
    case SAME_OUTPUT:
        return file->marks.output;
    case SAME_PATH_AND_BODY:
        return file->marks.body ? file->marks.body ^ manifest_hash(s2x_text_from(file->path)) : 0;
    case SAME_BODY:
        return file->marks.body;
    case SAME_PATH:
        return manifest_hash(s2x_text_from(file->path));
    case SAME_EFFECTS:
        return file->marks.effects;
    default:
        return manifest_hash(s2x_text_from(path_name(file->path)));
    }
}

/* NULL if the file has no such key. */
static look_alikes *group_of(s2x_context *context, s2x_map *groups, const manifest_entry *file,
                             likeness kind) {
    uint64_t *key = S2X_SCRATCH(context, uint64_t, 1);
    *key = key_of(file, kind);
    if (!*key) {
        return NULL;
    }
    void **slot = s2x_map_slot(context, groups, (s2x_text){(const char *)key, sizeof *key});
    *slot = *slot ? *slot : S2X_SCRATCH(context, look_alikes, 1);
    return *slot;
}

static void pair_by(s2x_context *context, const destination *target, const manifest *old,
                    likeness kind, manifest_entry **pairs) {
    s2x_map groups = {0};
    for (uint32_t index = 0; index < old->entries.count; index++) {
        manifest_entry *entry = old->entries.items[index];
        bool is_free = !entry->succeeded && output_emitter_of(context, entry->path) &&
                       !(kind == SAME_FILE_NAME && (entry->marks.output || entry->marks.body));
        look_alikes *group = is_free ? group_of(context, &groups, entry, kind) : NULL;
        if (group) {
            group->entry = entry;
            group->entry_count++;
        }
    }
    look_alikes **found = S2X_SCRATCH(context, look_alikes *, target->outputs.count);
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        const output *item = &target->outputs.items[index];
        if (item->entry && !item->flags && !pairs[index] &&
            (found[index] = group_of(context, &groups, item->entry, kind))) {
            found[index]->output_count++;
        }
    }
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        if (found[index] && found[index]->entry_count == 1 && found[index]->output_count == 1) {
            pairs[index] = found[index]->entry;
            pairs[index]->succeeded = true;
        }
    }
}

manifest_entry **pair_outputs(s2x_context *context, const destination *target,
                              const manifest *old) {
    manifest_entry **pairs = S2X_SCRATCH(context, manifest_entry *, target->outputs.count);
    for (likeness kind = 0; kind < LIKENESS_COUNT; kind++) {
        pair_by(context, target, old, kind, pairs);
    }
    return pairs;
}
