/* Text, strings and variables as Jinja. */
#include "project/page.h"

void write_code(dbt_page *page, const char *jinja) {
    s2x_append(&page->out, jinja);
}

/* Only `{{`, `{%` and `{#` mean anything to Jinja, so it is enough to print their first brace from
 * an expression. A brace at the end may come to stand before a tag. Jinja turns CR into LF. */
void write_text(dbt_page *page, s2x_text text) {
    size_t copied = 0;
    for (size_t index = 0; index < text.size; index++) {
        bool opens_tag = text.data[index] == '{' &&
                         (index + 1 == text.size || strchr("{%#\r", text.data[index + 1]));
        if (opens_tag || text.data[index] == '\r') {
            s2x_append_text(&page->out, (s2x_text){text.data + copied, index - copied});
            write_code(page, opens_tag ? "{{ '{' }}" : "{{ '\\r' }}");
            copied = index + 1;
        }
    }
    if (copied < text.size) {
        s2x_append_text(&page->out, (s2x_text){text.data + copied, text.size - copied});
    }
}

void write_string(dbt_page *page, s2x_text text) {
    write_code(page, "\"");
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.data[index];
        if (byte == '"' || byte == '\\' || byte == '\n') {
            s2x_append_format(&page->out, "\\%c", byte == '\n' ? 'n' : byte);
        } else if ((unsigned char)byte < ' ') {
            s2x_append_format(&page->out, "\\x%02x", (unsigned)byte);
        } else {
            s2x_append_byte(&page->out, byte);
        }
    }
    write_code(page, "\"");
}

void write_variable_key(dbt_page *page, const char *key) {
    s2x_append_format(&page->out, "(var(\"%s\") | string)", key);
}

static void write_variable(dbt_page *page, const s2x_piece *piece, bool as_string) {
    const char *key = s2x_variable_of_piece(&page->project->variables, piece)->key;
    s2x_note_carried(&page->carried, piece->variable);
    if (as_string || piece->part) {
        write_variable_key(page, key);
    } else {
        s2x_append_format(&page->out, "var(\"%s\")", key);
    }
    if (piece->part) {
        write_code(page, s2x_text_has(piece->value, '`') ? ".replace(\"`\", \"\")" : "");
        s2x_append_format(&page->out, ".split(\".\")[%u]", piece->part - 1);
    }
}

void write_piece(dbt_page *page, const s2x_piece *piece) {
    if (piece->kind == S2X_PIECE_VARIABLE) {
        write_code(page, "{{ ");
        write_variable(page, piece, false);
        write_code(page, " }}");
    } else {
        write_text(page, piece->text);
    }
}

void write_template(dbt_page *page) {
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&page->value));) {
        write_piece(page, piece);
    }
}

void write_expression(dbt_page *page) {
    s2x_walk *walk = &page->value;
    if (!walk->variable_count) {
        write_string(page, s2x_buffer_text(&walk->text));
        return;
    }
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
        write_code(page, piece == walk->pieces.items ? "" : " ~ ");
        if (piece->kind == S2X_PIECE_VARIABLE) {
            write_variable(page, piece, walk->pieces.count == 1);
        } else {
            write_string(page, piece->text);
        }
    }
}

s2x_text take_written(dbt_page *page, size_t start) {
    s2x_buffer copy = {.context = page->context};
    s2x_text all = s2x_buffer_text(&page->out);
    s2x_append_text(&copy, (s2x_text){all.data + start, all.size - start});
    page->out.size = start;
    return s2x_buffer_text(&copy);
}
