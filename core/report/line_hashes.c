/* GitHub tells whether an alert is new by a hash of the first 100 UTF-16 units from the start of
 * its line, without spaces and tabs. Its upload action works the same value out, and complains of
 * any other. */
#include "base/utf8.h"
#include "report/regions.h"

#include <inttypes.h>

enum { HASHED_UNITS = 100, HASH_BASE = 37, END_OF_FILE = 0xffff };

typedef struct line_hash {
    uint64_t value;
    uint32_t occurrence; /* among the lines of the file with this value, from 1 */
} line_hash;

typedef S2X_ARRAY(line_hash) line_hash_list;

typedef struct hasher {
    uint64_t value;
    uint32_t count;
} hasher;

static void hash_unit(hasher *hash, uint32_t unit) {
    if (hash->count < HASHED_UNITS) {
        hash->value = hash->value * HASH_BASE + unit;
        hash->count++;
    }
}

/* Hashes the character at `offset`, and returns where the next one starts. */
static size_t hash_character(hasher *hash, s2x_text text, size_t offset) {
    uint32_t code = (unsigned char)text.data[offset++];
    code &= code < 0x80 ? 0x7f : code < 0xe0 ? 0x1f : code < 0xf0 ? 0x0f : 0x07;
    for (; offset < text.size && s2x_is_continuation(text.data[offset]); offset++) {
        code = code << 6 | ((unsigned char)text.data[offset] & 0x3f);
    }
    if (code == '\r') {
        hash_unit(hash, '\n');
        offset += offset < text.size && text.data[offset] == '\n';
    } else if (code > 0xffff) {
        hash_unit(hash, 0xd800 + ((code - 0x10000) >> 10));
        hash_unit(hash, 0xdc00 + (code & 0x3ff));
    } else if (code != ' ' && code != '\t') {
        hash_unit(hash, code);
    }
    return offset;
}

static uint64_t hash_from(s2x_text text, size_t offset) {
    hasher hash = {0};
    while (offset < text.size && hash.count < HASHED_UNITS) {
        offset = hash_character(&hash, text, offset);
    }
    hash_unit(&hash, END_OF_FILE);
    while (hash.count < HASHED_UNITS) {
        hash_unit(&hash, 0);
    }
    return hash.value;
}

static line_hash_list *hash_lines(s2x_context *context, s2x_text text) {
    line_hash_list *lines = S2X_SCRATCH(context, line_hash_list, 1);
    for (size_t offset = 0; offset <= text.size; offset++) {
        if (!offset || utf8_count_lines(text.data + offset - 1, 1)) {
            S2X_PUSH(context, *lines) = (line_hash){hash_from(text, offset), 1};
        }
    }
    s2x_map earlier = {0};
    for (uint32_t index = 0; index < lines->count; index++) {
        line_hash *line = &lines->items[index];
        void **last = s2x_map_slot(context, &earlier, S2X_KEY(line->value));
        line->occurrence += *last ? ((const line_hash *)*last)->occurrence : 0;
        *last = line;
    }
    return lines;
}

const char *region_line_hash(region_cache *cache, const s2x_document *in, uint32_t line) {
    if (!in->text.data || !line) {
        return NULL;
    }
    void **held = s2x_map_slot(cache->context, &cache->line_hashes, s2x_text_from(in->path));
    const line_hash_list *lines = *held = *held ? *held : hash_lines(cache->context, in->text);
    return line > lines->count
               ? NULL
               : s2x_format(cache->context, "%" PRIx64 ":%u", lines->items[line - 1].value,
                            lines->items[line - 1].occurrence);
}
