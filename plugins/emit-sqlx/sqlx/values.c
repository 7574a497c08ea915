/* Names and settings as JavaScript values. A value is cut into pieces of text and variables, and
 * then written in the simplest form that holds them. */
#include "sqlx/hazards.h"
#include "sqlx/javascript.h"
#include "sqlx/page.h"

void write_variable(sqlx_page *page, const project_variable *variable) {
    s2x_append(&page->out, "dataform.projectConfig.vars.");
    s2x_append(&page->out, variable->key);
}

void mark_carried(sqlx_page *page, uint32_t substitution) {
    if (substitution - page->first_substitution < page->carried.count) {
        page->carried.items[substitution - page->first_substitution] = true;
    }
}

/* Finds `text` in a file that has variables. */
static bool find_span(const sqlx_page *page, const s2x_file *file, s2x_text text, s2x_span *span) {
    if (!has_variables(&page->project->variables, file)) {
        return false;
    }
    uintptr_t offset = (uintptr_t)text.data - (uintptr_t)file->text.data;
    *span = (s2x_span){(uint32_t)offset, (uint32_t)(offset + text.size)};
    return offset <= file->text.size;
}

/* Which dotted part of a variable's value `inner` is, from 1 and backticks apart; or 0. */
static uint32_t find_segment(const s2x_file *file, s2x_span value, s2x_span inner) {
    const char *text = file->text.data;
    if (inner.start >= inner.end || s2x_text_has(s2x_file_slice(file, inner), '.') ||
        s2x_text_has(s2x_file_slice(file, inner), '`')) {
        return 0;
    }
    inner.start -= inner.start > value.start && text[inner.start - 1] == '`';
    inner.end += inner.end < value.end && text[inner.end] == '`';
    if ((inner.start > value.start && text[inner.start - 1] != '.') ||
        (inner.end < value.end && text[inner.end] != '.')) {
        return 0;
    }
    uint32_t segment = 1;
    for (uint32_t offset = value.start; offset < inner.start; offset++) {
        segment += text[offset] == '.';
    }
    return segment;
}

static void add_text(sqlx_page *page, s2x_text text) {
    if (text.size) {
        S2X_PUSH(page->context, page->pieces) = (value_piece){.text = text};
    }
}

/* A variable that reaches past the text is there as one of its dotted parts, or only as its value.
 * The page reports the second case, since nothing marks the variable as carried. */
static void add_pieces(sqlx_page *page, const s2x_file *file, s2x_text text) {
    s2x_span rest;
    if (!find_span(page, file, text, &rest)) {
        add_text(page, text);
        return;
    }
    for (uint32_t index = s2x_find_substitution(file, rest.start);
         index < file->substitution_count && file->substitutions[index].span.start <= rest.end;
         index++) {
        const project_variable *variable = variable_at(&page->project->variables, file, index);
        s2x_span value = file->substitutions[index].span;
        s2x_span inner = {value.start > rest.start ? value.start : rest.start,
                          value.end < rest.end ? value.end : rest.end};
        bool whole = s2x_span_holds(rest, value);
        uint32_t segment = variable && !whole ? find_segment(file, value, inner) : 0;
        if (!variable || (!whole && !segment)) {
            continue;
        }
        add_text(page, s2x_file_slice(file, (s2x_span){rest.start, inner.start}));
        S2X_PUSH(page->context, page->pieces) = (value_piece){{0}, variable, segment};
        rest.start = inner.end;
        if (file == page->action->file) {
            mark_carried(page, index);
        }
    }
    add_text(page, s2x_file_slice(file, rest));
}

static void write_variable_piece(sqlx_page *page, const value_piece *piece) {
    write_variable(page, piece->variable);
    if (piece->segment && s2x_text_has(piece->variable->value, '`')) {
        s2x_append(&page->out, ".replace(/\\x60/g, \"\")");
    }
    if (piece->segment) {
        s2x_append_format(&page->out, ".split(\".\")[%u]", piece->segment - 1);
    }
}

static bool has_variable_piece(const sqlx_page *page) {
    for (uint32_t index = 0; index < page->pieces.count; index++) {
        if (page->pieces.items[index].variable) {
            return true;
        }
    }
    return false;
}

static void write_template(sqlx_page *page) {
    s2x_append_byte(&page->out, '`');
    for (uint32_t index = 0; index < page->pieces.count; index++) {
        const value_piece *piece = &page->pieces.items[index];
        if (piece->variable) {
            s2x_append(&page->out, "${");
            write_variable_piece(page, piece);
            s2x_append_byte(&page->out, '}');
        } else {
            append_template_text(&page->out, piece->text);
        }
    }
    s2x_append_byte(&page->out, '`');
}

static void write_pieces(sqlx_page *page) {
    if (!has_variable_piece(page)) {
        page->spare.size = 0;
        for (uint32_t index = 0; index < page->pieces.count; index++) {
            s2x_append_text(&page->spare, page->pieces.items[index].text);
        }
        append_string_literal(&page->out, s2x_buffer_text(&page->spare));
    } else if (page->pieces.count == 1) {
        write_variable_piece(page, &page->pieces.items[0]);
    } else {
        write_template(page);
    }
}

bool carries_variable(const sqlx_page *page, const s2x_file *file, s2x_text text) {
    s2x_span span;
    if (!find_span(page, file, text, &span)) {
        return false;
    }
    for (uint32_t index = s2x_find_substitution(file, span.start);
         index < file->substitution_count && file->substitutions[index].span.start <= span.end;
         index++) {
        s2x_span value = file->substitutions[index].span;
        if (is_variable(&file->substitutions[index]) &&
            (s2x_span_empty(value) || (value.start < span.end && span.start < value.end))) {
            return true;
        }
    }
    return false;
}

void write_text_value(sqlx_page *page, const s2x_file *file, s2x_text text) {
    if (!has_variables(&page->project->variables, file)) {
        append_string_literal(&page->out, text);
        return;
    }
    page->pieces.count = 0;
    add_pieces(page, file, text);
    write_pieces(page);
}

/* Dataform pastes these values onto one line of DDL, where a comment would swallow the rest. */
void write_sql_value(sqlx_page *page, s2x_text sql) {
    const s2x_file *file = page->action->file;
    if (!may_hold_comment(sql)) {
        write_text_value(page, file, sql);
        return;
    }
    page->spare.size = 0;
    s2x_append_text(&page->spare, sql);
    s2x_tokens tokens = page->context->host->lex(page->context, s2x_buffer_text(&page->spare),
                                                 (s2x_span){0, (uint32_t)sql.size}, false);
    page->pieces.count = 0;
    uint32_t start = tokens.items[0].start;
    for (uint32_t index = 0; index < tokens.count; index++) {
        s2x_span gap = {tokens.items[index].end, tokens.items[index + 1].start};
        bool last = index + 1 == tokens.count;
        if (last || may_hold_comment(s2x_text_slice(sql, gap))) {
            add_pieces(page, file, s2x_text_slice(sql, (s2x_span){start, gap.start}));
            add_text(page, s2x_text_from(last ? "" : " "));
            start = gap.end;
        }
    }
    write_pieces(page);
}
