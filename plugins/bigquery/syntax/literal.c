#include "syntax/literal.h"

static int digit_value(char byte) {
    char folded = s2x_fold(byte);
    if (folded >= 'a' && folded <= 'f') {
        return folded - 'a' + 10;
    }
    return s2x_is_digit(byte) ? byte - '0' : -1;
}

/* The number that `count` digits spell, or -1. */
static int64_t read_digits(const char *at, size_t count, int base) {
    int64_t number = 0;
    for (size_t index = 0; index < count; index++) {
        int digit = digit_value(at[index]);
        if (digit < 0 || digit >= base) {
            return -1;
        }
        number = number * base + digit;
    }
    return number;
}

typedef struct {
    size_t size;
    int64_t value; /* negative when the escape is not valid */
    bool is_byte;  /* as opposed to a code point */
} escape;

static escape read_escape(const char *at) {
    static const char letters[] = "abfnrtv\\?\"'`";
    static const char values[] = "\a\b\f\n\r\t\v\\?\"'`";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        return (escape){2, values[letter - letters], false};
    }
    if (s2x_fold(at[1]) == 'x') {
        return (escape){4, read_digits(at + 2, 2, 16), true};
    }
    if (s2x_fold(at[1]) == 'u') {
        size_t digits = at[1] == 'u' ? 4 : 8;
        int64_t point = read_digits(at + 2, digits, 16);
        bool valid = point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
        return (escape){2 + digits, valid ? point : -1, false};
    }
    return (escape){4, at[1] <= '3' ? read_digits(at + 1, 3, 8) : -1, true};
}

size_t literal_escape_size(const char *at) {
    escape found = read_escape(at);
    return found.value < 0 ? 0 : found.size;
}

static void append_code_point(s2x_buffer *out, uint32_t point) {
    static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (point > 0x7f) + (point > 0x7ff) + (point > 0xffff);
    s2x_append_byte(out, (char)(leads[trailing] | point >> (6 * trailing)));
    while (trailing--) {
        s2x_append_byte(out, (char)(0x80 | ((point >> (6 * trailing)) & 0x3f)));
    }
}

/* BigQuery reads any line end inside a literal as a line feed. */
static bool decode(s2x_context *context, s2x_text content, bool raw, s2x_text *value) {
    *value = content;
    if ((raw || !s2x_text_has(content, '\\')) && !s2x_text_has(content, '\r')) {
        return true;
    }
    s2x_buffer out = {.context = context};
    for (const char *at = content.data; at < content.data + content.size;) {
        if (*at == '\r') {
            s2x_append_byte(&out, '\n');
            at += at[1] == '\n' ? 2 : 1;
        } else if (*at == '\\' && !raw) {
            escape found = read_escape(at);
            if (found.value <= 0 || (found.is_byte && found.value > 0x7f)) {
                return false;
            }
            append_code_point(&out, (uint32_t)found.value);
            at += found.size;
        } else {
            s2x_append_byte(&out, *at++);
        }
    }
    *value = s2x_keep(context, s2x_buffer_text(&out));
    return true;
}

s2x_text literal_name(s2x_context *context, s2x_text spelling) {
    if (spelling.size >= 2 && spelling.data[0] == '`') {
        decode(context, (s2x_text){spelling.data + 1, spelling.size - 2}, false, &spelling);
    }
    return spelling;
}

bool literal_string(s2x_context *context, s2x_text spelling, s2x_text *value) {
    bool raw = s2x_fold(spelling.data[0]) == 'r';
    const char *open = spelling.data + raw;
    if (*open != '\'' && *open != '"') {
        return false;
    }
    size_t size = spelling.size - raw;
    size_t quotes = size >= 6 && open[1] == *open && open[2] == *open ? 3 : 1;
    return decode(context, (s2x_text){open + quotes, size - 2 * quotes}, raw, value);
}
