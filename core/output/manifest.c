/* The manifest says which files of an output folder are ours, and what we wrote into them:
 *
 *     sql2sqlx manifest 1
 *     5f1c0e2b7a9d4c33 marts/orders.sqlx
 *
 * The hash is the 64-bit FNV-1a of the file. In a path, `%` and line ends are written as %XX. Only
 * a file that is listed, that still has its hash and that the walk of the folder found is ever
 * removed, so no manifest can name a file elsewhere. */
#include "base/files.h"
#include "run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define HEADING "sql2sqlx manifest "

enum { VERSION = 1, HASH_DIGITS = 16 };

typedef struct entry {
    const char *path;
    uint64_t hash;
    bool prunable;
} entry;

struct manifest {
    s2x_map hashes;         /* by the path as the file spells it */
    S2X_ARRAY(entry) stale; /* listed and still there, but not yielded by this run */
    bool existed;
    bool prunes;
};

uint64_t manifest_hash(s2x_text content) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t index = 0; index < content.size; index++) {
        hash = (hash ^ (unsigned char)content.data[index]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void append_path(s2x_buffer *out, const char *path) {
    for (;;) {
        size_t plain = strcspn(path, "%\r\n");
        s2x_append_text(out, (s2x_text){path, plain});
        if (!path[plain]) {
            return;
        }
        s2x_append_format(out, "%%%02X", path[plain]);
        path += plain + 1;
    }
}

static void append_entry(s2x_buffer *out, const char *path, uint64_t hash) {
    char digits[HASH_DIGITS];
    for (size_t index = HASH_DIGITS; index--; hash >>= 4) {
        digits[index] = "0123456789abcdef"[hash & 0xf];
    }
    s2x_append_text(out, (s2x_text){digits, sizeof digits});
    s2x_append_byte(out, ' ');
    append_path(out, path);
    s2x_append_byte(out, '\n');
}

/* A line that is not an entry, such as a merge conflict's marker, is passed over. */
static s2x_status read_entries(s2x_context *context, const destination *target, manifest *old) {
    s2x_text text = {"", 0};
    read_request wanted = {target->root, MANIFEST_NAME, LARGEST_FILE, S2X_LIFETIME_SCRATCH, false};
    old->existed = target->real_path && !file_read(context, wanted, &text);
    if (s2x_text_starts_with(text, s2x_text_from(HEADING)) &&
        strtoul(text.data + strlen(HEADING), NULL, 10) > VERSION) {
        return fail(context, "%s is from a later release; use that release, or delete the file",
                    path_join(context, target->path, MANIFEST_NAME));
    }
    for (const char *line = text.data; *line; line += strspn(line, "\r\n")) {
        size_t size = strcspn(line, "\r\n");
        if (strspn(line, "0123456789abcdef") == HASH_DIGITS && line[HASH_DIGITS] == ' ') {
            s2x_text path = {line + HASH_DIGITS + 1, size - HASH_DIGITS - 1};
            *s2x_map_slot(context, &old->hashes, path) = (void *)line;
        }
        line += size;
    }
    return S2X_OK;
}

static void review_leftover(s2x_context *context, const destination *target, manifest *old,
                            const char *path) {
    s2x_buffer spelled = {.context = context};
    append_path(&spelled, path);
    const char *line = s2x_map_get(&old->hashes, s2x_buffer_text(&spelled));
    s2x_text content = {"", 0};
    read_request wanted = {target->root, path, LARGEST_FILE, S2X_LIFETIME_SCRATCH, false};
    if (file_read(context, wanted, &content)) {
        return;
    }
    entry stale = {path, line ? strtoull(line, NULL, HASH_DIGITS) : 0, false};
    stale.prunable = line && stale.hash == manifest_hash(content);
    const char *signature = output_emitter_of(context, path)->signature;
    bool marked = signature && memmem(content.data, content.size, signature, strlen(signature));
    /* Without its signature, an edited file has become the user's own. */
    if (!stale.prunable && !marked && (signature || !line)) {
        return;
    }
    if (line) {
        S2X_PUSH(context, old->stale) = stale;
    }
    if (!stale.prunable) {
        s2x_warn(context, "STALE_OUTPUT_KEPT", s2x_at(NULL, 0), "%s is no longer generated, and %s",
                 path, line ? "it was edited" : "the manifest does not list it");
    } else if (!old->prunes) {
        s2x_warn(context, "STALE_OUTPUT", s2x_at(NULL, 0), "%s is no longer generated", path);
    }
}

/* The outputs of a file that failed, or that a mistyped input misses, are not stale. */
static bool is_incomplete(const s2x_run *run) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->flags & S2X_FILE_FAILED) {
            return true;
        }
    }
    return !run->file_count;
}

manifest *manifest_review(s2x_context *context, const destination *target) {
    manifest *old = S2X_SCRATCH(context, manifest, 1);
    old->prunes = target->delivery == WRITE_TO_FOLDER && s2x_option_on(context, "prune") &&
                  !is_incomplete(context->run);
    if (!output_emitter_of(context, NULL)) {
        return old;
    }
    if (read_entries(context, target, old)) {
        return NULL;
    }
    const output *item = target->outputs.items;
    const output *end = item + target->outputs.count;
    for (uint32_t index = 0; index < target->found.count; index++) {
        const char *path = target->found.items[index];
        while (item < end && strcmp(item->path, path) < 0) {
            item++;
        }
        if (item == end || strcmp(item->path, path) != 0) {
            review_leftover(context, target, old, path);
        }
    }
    return old;
}

/* Empty when there is no manifest and no need for one. */
s2x_text manifest_text(s2x_context *context, const destination *target, const manifest *old) {
    s2x_buffer out = {.context = context};
    s2x_append_format(&out, HEADING "%d\n", VERSION);
    size_t heading_size = out.size;
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        const output *item = &target->outputs.items[index];
        if (item->tracked) {
            append_entry(&out, item->path, item->hash);
        }
    }
    for (uint32_t index = 0; index < old->stale.count; index++) {
        const entry *stale = &old->stale.items[index];
        if (!old->prunes || !stale->prunable) {
            append_entry(&out, stale->path, stale->hash);
        }
    }
    return old->existed || out.size > heading_size ? s2x_buffer_text(&out) : (s2x_text){"", 0};
}

s2x_status manifest_prune(s2x_context *context, const destination *target, const manifest *old) {
    for (uint32_t index = 0; old->prunes && index < old->stale.count; index++) {
        const char *path = old->stale.items[index].path;
        if (!old->stale.items[index].prunable) {
            continue;
        }
        if (unlinkat(target->root, path, 0)) {
            return fail(context, "cannot remove %s: %s", path_join(context, target->path, path),
                        strerror(errno));
        }
        result_of(context)->totals.outputs_pruned++;
        /* The folders that this leaves empty go too. */
        do {
            path = path_folder(context, path);
        } while (strcmp(path, ".") != 0 && !unlinkat(target->root, path, AT_REMOVEDIR));
    }
    return S2X_OK;
}
