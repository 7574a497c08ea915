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

static void append_escaped_literal(s2x_buffer *out, s2x_text text) {
    if (!fits_in_quotes(text)) {
        s2x_append_byte(out, '`');
        append_template_text(out, text);
        s2x_append_byte(out, '`');
        return;
    }
    s2x_append_byte(out, '"');
    for (size_t index = 0; index < text.size; index++) {
        if (text.data[index] == '"' || text.data[index] == '\\') {
            s2x_append_byte(out, '\\');
        }
        s2x_append_byte(out, text.data[index]);
    }
    s2x_append_byte(out, '"');
}

/* clang-format off */
static const bool may_need_escape[256] = {
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, /* the control characters */
    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
    ['"'] = 1, ['\\'] = 1};
/* clang-format on */

void append_string_literal(s2x_buffer *out, s2x_text text) {
    s2x_buffer_reserve(out, text.size + 2);
    char *literal = out->data + out->size;
    for (size_t index = 0; index < text.size; index++) {
        unsigned char byte = (unsigned char)text.data[index];
        if (may_need_escape[byte]) {
            append_escaped_literal(out, text);
            return;
        }
        literal[index + 1] = (char)byte;
    }
    literal[0] = literal[text.size + 1] = '"';
    out->size += text.size + 2;
}
