/* Dataform's lexer knows two escapes in a quoted string, \\ and \", and one in a template literal,
 * \\. So no other escape may leave a backtick or `${` in sight. */
#include "sqlx/javascript.h"

static bool is_control(char byte) {
    return (unsigned char)byte < ' ' && byte != '\t';
}

bool fits_in_quotes(s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        if (is_control(text.data[index])) {
            return false;
        }
    }
    return true;
}

void append_template_text(s2x_buffer *out, s2x_text text) {
    size_t copied = 0;
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.data[index];
        /* A brace at the start may follow a dollar sign that was appended before. */
        bool after_dollar =
            index ? text.data[index - 1] == '$' : out->size && out->data[out->size - 1] == '$';
        if (byte != '\\' && byte != '`' && !(byte == '{' && after_dollar) &&
            !(is_control(byte) && byte != '\n')) {
            continue;
        }
        s2x_append_text(out, (s2x_text){text.data + copied, index - copied});
        copied = index + 1;
        if (byte == '\\' || byte == '\r') {
            s2x_append(out, byte == '\\' ? "\\\\" : "\\r");
        } else {
            s2x_append_format(out, "\\x%02x", (unsigned)byte);
        }
    }
    if (copied < text.size) {
        s2x_append_text(out, (s2x_text){text.data + copied, text.size - copied});
    }
}

void append_string_literal(s2x_buffer *out, s2x_text text) {
    s2x_buffer_reserve(out, 2 * text.size + 2);
    char *next = out->data + out->size;
    *next++ = '"';
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.data[index];
        if (is_control(byte)) {
            s2x_append_byte(out, '`');
            append_template_text(out, text);
            s2x_append_byte(out, '`');
            return;
        }
        if (byte == '"' || byte == '\\') {
            *next++ = '\\';
        }
        *next++ = byte;
    }
    *next++ = '"';
    out->size = (size_t)(next - out->data);
}
