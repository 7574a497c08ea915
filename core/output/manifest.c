/* The manifest says which files of an output folder are ours, and what we wrote into them:
 *
 *     sql2sqlx manifest 1
 *     5f1c0e2b7a9d4c33 marts/orders.sqlx
 *
 *     text 1d0c7b5e9a3f2468 77aa01c2d3e4f506 0b1c2d3e4f506172 marts/orders.sqlx
 *     |config {
 *     |  type: "table",
 *
 * First comes the 64-bit FNV-1a hash of each file. Then comes its text, which is the base of a
 * later merge, under a heading with its action's marks. A heading that starts with "offered" has
 * the text that a conflict left beside the file. All is in one file, so that one rename replaces it
 * all.
 *
 * In paths and texts, `%`, line ends and NUL are written as %XX. A line that is none of the above,
 * such as a marker of a conflict in git, is passed over; release 0.1 so passes over the texts. */
#include "output/manifest.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdlib.h>

#define HEADING "sql2sqlx manifest "
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

enum { VERSION = 1, HASH_DIGITS = 16, HEXADECIMAL = 16 };

static uint64_t add_to_hash(uint64_t hash, s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        hash = (hash ^ (unsigned char)text.data[index]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

uint64_t manifest_hash(s2x_text content) {
    return add_to_hash(EMPTY_HASH, content);
}

s2x_text without_editor_marks(s2x_context *context, s2x_text saved) {
    saved = utf8_without_mark(saved);
    if (!s2x_text_has(saved, '\r')) {
        return saved;
    }
    s2x_buffer plain = {.context = context};
    for (size_t index = 0; index < saved.size; index++) {
        if (saved.data[index] != '\r' || index + 1 == saved.size || saved.data[index + 1] != '\n') {
            s2x_append_byte(&plain, saved.data[index]);
        }
    }
    return s2x_buffer_text(&plain);
}

bool manifest_is_unedited(s2x_context *context, const manifest_entry *entry, s2x_text saved) {
    return entry && (entry->hash == manifest_hash(saved) ||
                     entry->hash == manifest_hash(without_editor_marks(context, saved)));
}

static uint64_t add_name_to_hash(uint64_t hash, const s2x_name *name) {
    const s2x_text parts[] = {name->project, name->dataset, name->leaf};
    for (size_t index = 0; index < S2X_COUNT(parts); index++) {
        hash = add_to_hash(add_to_hash(hash, parts[index]), s2x_text_from("."));
    }
    return hash;
}

static action_marks marks_of(s2x_context *context, const s2x_action *action) {
    action_marks marks = {0};
    if (s2x_action_owns(action)) {
        marks.output = add_name_to_hash(EMPTY_HASH, &action->target->object->name);
    }
    if (!action->file) {
        return marks;
    }
    s2x_text body = s2x_text_trim(s2x_file_slice(action->file, action->body));
    marks.body = body.size ? manifest_hash(without_editor_marks(context, body)) : 0;
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (s2x_mention_changes(mention)) {
            uint64_t before =
                marks.effects ? marks.effects : manifest_hash(s2x_text_from(action->label));
            marks.effects = add_name_to_hash(before, &mention->name);
        }
    }
    return marks;
}

manifest_entry *manifest_describe(s2x_context *context, const output *item) {
    manifest_entry *entry = S2X_SCRATCH(context, manifest_entry, 1);
    entry->path =
        item->flags & S2X_OUTPUT_BESIDE ? path_join(context, "..", item->path) : item->path;
    entry->text = output_content(item);
    entry->hash = manifest_hash(entry->text);
    entry->marks = item->action ? marks_of(context, item->action) : (action_marks){0};
    return entry;
}

/* ---- Writing. */

/* A NUL must follow the text. `line_end` is what an LF is written as. */
static void append_escaped(s2x_buffer *out, s2x_text text, const char *line_end) {
    for (size_t start = 0;; start++) {
        size_t plain = strcspn(text.data + start, "%\r\n");
        s2x_append_text(out, (s2x_text){text.data + start, plain});
        start += plain;
        if (start == text.size) {
            return;
        }
        if (text.data[start] == '\n') {
            s2x_append(out, line_end);
        } else {
            s2x_append_format(out, "%%%02X", text.data[start]);
        }
    }
}

static void append_hash(s2x_buffer *out, uint64_t hash) {
    char digits[HASH_DIGITS];
    for (size_t index = HASH_DIGITS; index--; hash >>= 4) {
        digits[index] = "0123456789abcdef"[hash & 0xf];
    }
    s2x_append_text(out, (s2x_text){digits, sizeof digits});
    s2x_append_byte(out, ' ');
}

static void append_text_of(s2x_buffer *out, const manifest_entry *entry, const char *heading,
                           s2x_text text) {
    if (!text.data) {
        return;
    }
    s2x_append(out, heading);
    append_hash(out, entry->marks.output);
    append_hash(out, entry->marks.body);
    append_hash(out, entry->marks.effects);
    append_escaped(out, s2x_text_from(entry->path), "%0A");
    s2x_append(out, "\n|");
    append_escaped(out, text, "\n|");
    s2x_append_byte(out, '\n');
}

static int compare_entries(const void *left, const void *right) {
    return compare_strings(*(const void *const *)left, *(const void *const *)right);
}

s2x_text manifest_format(s2x_context *context, entry_list entries) {
    S2X_SORT(entries, compare_entries);
    s2x_buffer out = {.context = context};
    s2x_append_format(&out, HEADING "%d\n", VERSION);
    for (uint32_t index = 0; index < entries.count; index++) {
        append_hash(&out, entries.items[index]->hash);
        append_escaped(&out, s2x_text_from(entries.items[index]->path), "%0A");
        s2x_append_byte(&out, '\n');
    }
    for (uint32_t index = 0; index < entries.count; index++) {
        const manifest_entry *entry = entries.items[index];
        append_text_of(&out, entry, "\ntext ", entry->text);
        append_text_of(&out, entry, "\noffered ", entry->offered);
    }
    return s2x_buffer_text(&out);
}

/* ---- Reading. Each function moves `at` past what it has read. */

static void skip_line(const char **at) {
    *at += strcspn(*at, "\r\n");
    *at += strspn(*at, "\r\n");
}

static bool read_word(const char **at, const char *word) {
    bool found = !strncmp(*at, word, strlen(word));
    *at += found ? strlen(word) : 0;
    return found;
}

static bool read_hash(const char **at, uint64_t *hash) {
    if (strspn(*at, "0123456789abcdef") != HASH_DIGITS || (*at)[HASH_DIGITS] != ' ') {
        return false;
    }
    *hash = strtoull(*at, NULL, HEXADECIMAL);
    *at += HASH_DIGITS + 1;
    return true;
}

static void read_rest_of_line(const char **at, s2x_buffer *out) {
    for (;;) {
        size_t plain = strcspn(*at, "%\r\n");
        s2x_append_text(out, (s2x_text){*at, plain});
        *at += plain;
        if (!read_word(at, "%")) {
            skip_line(at);
            return;
        }
        if (strspn(*at, "0123456789ABCDEF") >= 2) {
            char digits[] = {(*at)[0], (*at)[1], '\0'};
            s2x_append_byte(out, (char)strtoul(digits, NULL, HEXADECIMAL));
            *at += 2;
        }
    }
}

static s2x_text read_path(s2x_context *context, const char **at) {
    s2x_buffer path = {.context = context};
    read_rest_of_line(at, &path);
    return s2x_buffer_text(&path);
}

static void read_entry(s2x_context *context, const char **at, uint64_t hash, manifest *old) {
    s2x_text path = read_path(context, at);
    void **slot = s2x_map_slot(context, &old->by_path, path);
    if (!*slot) {
        *slot = S2X_SCRATCH(context, manifest_entry, 1);
        S2X_PUSH(context, old->entries) = *slot;
    }
    *(manifest_entry *)*slot = (manifest_entry){.path = path.data, .hash = hash};
}

/* A text that does not have its entry's hash, as after a bad merge in git, is no base. */
static void read_text_of_entry(s2x_context *context, const char **at, bool is_offered,
                               const manifest *old) {
    action_marks marks = {0};
    if (!read_hash(at, &marks.output) || !read_hash(at, &marks.body) ||
        !read_hash(at, &marks.effects)) {
        return;
    }
    manifest_entry *entry = s2x_map_get(&old->by_path, read_path(context, at));
    s2x_buffer lines = {.context = context};
    for (bool first = true; read_word(at, "|"); first = false) {
        s2x_append(&lines, first ? "" : "\n");
        read_rest_of_line(at, &lines);
    }
    s2x_text text = s2x_buffer_text(&lines);
    if (entry && is_offered) {
        entry->marks = marks;
        entry->offered = text;
    } else if (entry && entry->hash == manifest_hash(text)) {
        entry->marks = marks;
        entry->text = text;
    }
}

static void read_lines(s2x_context *context, const char *at, manifest *old) {
    for (uint64_t hash = 0; *at;) {
        if (read_hash(&at, &hash)) {
            read_entry(context, &at, hash, old);
        } else if (read_word(&at, "text ")) {
            read_text_of_entry(context, &at, false, old);
        } else if (read_word(&at, "offered ")) {
            read_text_of_entry(context, &at, true, old);
        } else {
            skip_line(&at);
        }
    }
}

s2x_status manifest_read(s2x_context *context, const destination *target, manifest *old) {
    const char *path = path_join(context, target->path, MANIFEST_NAME);
    read_request wanted = {target->root, MANIFEST_NAME, UINT32_MAX, S2X_LIFETIME_SCRATCH, false};
    int error = target->real_path ? file_read(context, wanted, &old->text) : ENOENT;
    if (error) {
        return error == ENOENT ? S2X_OK
                               : fail(context, "cannot read %s: %s", path,
                                      file_problem(context, error, wanted.limit));
    }
    const char *at = utf8_without_mark(old->text).data;
    if (read_word(&at, HEADING) && strtoul(at, NULL, 10) > VERSION) {
        return fail(context, "%s is from a later release; use that release, or delete the file",
                    path);
    }
    read_lines(context, at, old);
    return S2X_OK;
}

const char *const *manifest_list_paths(s2x_context *context, uint32_t *count) {
    const char *folder = context->run->output_folder;
    manifest all = {0};
    if (folder && !file_read_text(context, path_join(context, folder, MANIFEST_NAME), UINT32_MAX,
                                  &all.text)) {
        read_lines(context, all.text.data, &all);
    }
    const char **paths = S2X_SCRATCH(context, const char *, all.entries.count);
    for (*count = 0; *count < all.entries.count; ++*count) {
        paths[*count] = all.entries.items[*count]->path;
    }
    return paths;
}
