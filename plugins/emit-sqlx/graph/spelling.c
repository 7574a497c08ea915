#include "graph/spelling.h"

#include <sha2.h>

enum { LONGEST_STEM = 120, HASH_DIGITS = 12 };

static bool is_windows_device(s2x_text stem) {
    s2x_text head = {stem.data, 3};
    if (stem.size == 4 && stem.data[3] >= '1' && stem.data[3] <= '9') {
        return s2x_text_is(head, "com") || s2x_text_is(head, "lpt");
    }
    return stem.size == 3 && (s2x_text_is(head, "con") || s2x_text_is(head, "prn") ||
                              s2x_text_is(head, "aux") || s2x_text_is(head, "nul"));
}

void append_file_stem(s2x_buffer *out, s2x_text text) {
    size_t start = out->size;
    s2x_append_word(out, text, "action");
    s2x_text stem = {out->data + start, out->size - start};
    if (is_windows_device(stem)) {
        s2x_append_byte(out, '_');
        memmove(out->data + start + 1, out->data + start, stem.size);
        out->data[start] = '_';
    } else if (stem.size > LONGEST_STEM) {
        char digest[SHA256_DIGEST_STRING_LENGTH];
        SHA256Data((const uint8_t *)stem.data, stem.size, digest);
        out->size = start + LONGEST_STEM - HASH_DIGITS - 1;
        s2x_append_byte(out, '_');
        s2x_append_text(out, (s2x_text){digest, HASH_DIGITS});
    }
}
