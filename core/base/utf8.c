/* The loops over whole files have fixed strides and no branches, so the compiler vectorizes them.
 */
#include "base/utf8.h"

enum { STRIDE = 128 };

/* Whether the stride holds only the bytes 1 to 127. */
static bool stride_is_ascii(const unsigned char *bytes) {
    unsigned char seen = 0;
    for (size_t index = 0; index < STRIDE; index++) {
        seen |= (unsigned char)(bytes[index] | (bytes[index] - 1));
    }
    return seen < 0x80;
}

/* The size of the character at `bytes`, or zero if it is not one by RFC 3629. */
static size_t character_size(const unsigned char *bytes, size_t available) {
    unsigned char lead = bytes[0];
    if (lead < 0x80) {
        return lead != 0;
    }
    size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned char lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned char highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || size > available || bytes[1] < lowest || bytes[1] > highest) {
        return 0;
    }
    for (size_t index = 2; index < size; index++) {
        if (!s2x_is_continuation((char)bytes[index])) {
            return 0;
        }
    }
    return size;
}

size_t utf8_valid_size(s2x_text text) {
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t offset = 0;
    while (offset < text.size) {
        size_t stop = text.size - offset < STRIDE ? text.size : offset + STRIDE;
        if (stop - offset == STRIDE && stride_is_ascii(bytes + offset)) {
            offset = stop;
        }
        while (offset < stop) {
            size_t size = character_size(bytes + offset, text.size - offset);
            if (!size) {
                return offset;
            }
            offset += size;
        }
    }
    return offset;
}

const char *utf8_keep_repaired(s2x_context *context, const char *string) {
    s2x_text rest = s2x_text_from(string);
    s2x_buffer repaired = {.context = context};
    for (size_t valid; (valid = utf8_valid_size(rest)) < rest.size;) {
        s2x_append_text(&repaired, (s2x_text){rest.data, valid});
        s2x_append(&repaired, "\xef\xbf\xbd");
        rest = (s2x_text){rest.data + valid + 1, rest.size - valid - 1};
    }
    if (repaired.size) {
        s2x_append_text(&repaired, rest);
        rest = s2x_buffer_text(&repaired);
    }
    return s2x_keep(context, rest).data;
}

s2x_text utf8_without_mark(s2x_text text) {
    s2x_text mark = s2x_text_from("\xef\xbb\xbf");
    return s2x_text_starts_with(text, mark)
               ? (s2x_text){text.data + mark.size, text.size - mark.size}
               : text;
}

static unsigned char ends_line(const char *text) {
    return (unsigned char)((text[0] == '\n') | ((text[0] == '\r') & (text[1] != '\n')));
}

/* `size` is under 256, so that a count fits in a byte and sixteen can be kept at once. */
static unsigned char count_in_step(const char *text, size_t size, bool has_returns) {
    unsigned char found = 0;
    for (size_t index = 0; index < size; index++) {
        found += has_returns ? ends_line(text + index) : text[index] == '\n';
    }
    return found;
}

uint32_t utf8_count_lines(const char *text, size_t size) {
    bool has_returns = s2x_text_has((s2x_text){text, size}, '\r');
    uint32_t lines = 0;
    while (size) {
        size_t step = size < UINT8_MAX - 15 ? size : UINT8_MAX - 15;
        lines += count_in_step(text, step, has_returns);
        text += step;
        size -= step;
    }
    return lines;
}

s2x_position utf8_advance(s2x_position position, const char *text, size_t size) {
    uint32_t lines = utf8_count_lines(text, size);
    uint32_t characters = 0;
    for (; size && !ends_line(text + size - 1); size--) {
        characters += !s2x_is_continuation(text[size - 1]);
    }
    return (s2x_position){position.line + lines, (lines ? 1 : position.column) + characters};
}
