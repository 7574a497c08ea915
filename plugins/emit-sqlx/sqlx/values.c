/* Names and settings as JavaScript values, each in the simplest form that holds its pieces. */
#include "sqlx/javascript.h"
#include "sqlx/page.h"

void write_variable_key(sqlx_page *page, const char *key) {
    s2x_append(&page->out, "dataform.projectConfig.vars.");
    s2x_append(&page->out, key);
}

void write_variable(sqlx_page *page, const s2x_piece *piece) {
    write_variable_key(page, s2x_variable_of_piece(&page->project->variables, piece)->key);
    s2x_note_carried(&page->carried, piece->variable);
    if (piece->part && s2x_text_has(piece->value, '`')) {
        s2x_append(&page->out, ".replace(/\\x60/g, \"\")");
    }
    if (piece->part) {
        s2x_append_format(&page->out, ".split(\".\")[%u]", piece->part - 1);
    }
}

void write_template_content(sqlx_page *page) {
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&page->value));) {
        if (piece->kind == S2X_PIECE_VARIABLE) {
            s2x_append(&page->out, "${");
            write_variable(page, piece);
            s2x_append_byte(&page->out, '}');
        } else {
            append_template_text(&page->out, piece->text);
        }
    }
}

void write_value(sqlx_page *page) {
    s2x_walk *walk = &page->value;
    if (!walk->variable_count) {
        append_string_literal(&page->out, s2x_buffer_text(&walk->text));
    } else if (walk->pieces.count == 1) {
        write_variable(page, s2x_next_piece(walk));
    } else {
        s2x_append_byte(&page->out, '`');
        write_template_content(page);
        s2x_append_byte(&page->out, '`');
    }
}

void write_text_value(sqlx_page *page, s2x_text text) {
    s2x_walk_text(&page->value, page->action->file, text);
    write_value(page);
}
