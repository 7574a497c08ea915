#include "formats/quoting.h"

static void append_escaped(s2x_buffer *out, s2x_text text, char quote) {
    for (size_t index = 0; index < text.size; index++) {
        unsigned char byte = (unsigned char)text.data[index];
        unsigned char next = index + 1 < text.size ? (unsigned char)text.data[index + 1] : 0;
        if (byte == '\n') {
            s2x_append(out, "\\n");
        } else if (byte < ' ' || byte == 0x7f) {
            s2x_append_format(out, "\\u%04x", byte);
        } else if (byte == 0xc2 && next >= 0x80 && next < 0xa0) { /* U+0080 to U+009F */
            s2x_append_format(out, "\\u%04x", next);
            index++;
        } else {
            if (quote && (byte == '\\' || text.data[index] == quote)) {
                s2x_append_byte(out, '\\');
            }
            s2x_append_byte(out, text.data[index]);
        }
    }
}

void append_visible(s2x_buffer *out, s2x_text text) {
    append_escaped(out, text, '\0');
}

void append_quoted(s2x_buffer *out, s2x_text text, char quote) {
    s2x_append_byte(out, quote);
    append_escaped(out, text, quote);
    s2x_append_byte(out, quote);
}

json_t *json_text(s2x_context *context, s2x_text text) {
    json_t *string = json_stringn(text.size ? text.data : "", text.size);
    if (string) {
        return string;
    }
    char *ascii = S2X_SCRATCH(context, char, text.size + 1);
    for (size_t index = 0; index < text.size; index++) {
        ascii[index] = (char)(text.data[index] & 0x80 ? '?' : text.data[index]);
    }
    return json_stringn(ascii, text.size);
}

json_t *json_columns(s2x_context *context, const s2x_column *column) {
    json_t *columns = json_array();
    for (; column; column = column->next) {
        json_t *type = column->type.size ? json_text(context, column->type) : NULL;
        json_array_append_new(
            columns, json_pack("{so so*}", "name", json_text(context, column->name), "type", type));
    }
    return columns;
}

static int append_piece(const char *piece, size_t size, void *out) {
    s2x_append_text(out, (s2x_text){piece, size});
    return 0;
}

void append_json(s2x_buffer *out, json_t *value) {
    int failed = json_dump_callback(value, append_piece, out, JSON_ENCODE_ANY);
    json_decref(value);
    if (failed) {
        /* jansson fails only for want of memory. The host ends the run over that. */
        s2x_buffer_reserve(out, SIZE_MAX / 4);
    }
}

static bool needs_no_escape(s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        unsigned char byte = (unsigned char)text.data[index];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') {
            return false;
        }
    }
    return true;
}

void append_json_text(s2x_buffer *out, s2x_text text) {
    if (!needs_no_escape(text)) {
        append_json(out, json_text(out->context, text));
        return;
    }
    s2x_append_byte(out, '"');
    s2x_append_text(out, text);
    s2x_append_byte(out, '"');
}

void begin_json_row(s2x_buffer *out) {
    s2x_append(out, out->data[out->size - 1] == '[' ? "\n  " : ",\n  ");
}
