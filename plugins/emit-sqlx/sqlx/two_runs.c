#include "sqlx/two_runs.h"

#include "sqlx/javascript.h"

static bool is_blank(const sqlx_page *page, s2x_span span) {
    return !s2x_text_trim(s2x_file_slice(page->action->file, span)).size;
}

/* Tags that stood on lines of their own leave white space, which is dropped up to any variable. */
static s2x_span trim_end(const sqlx_page *page, s2x_span span) {
    const s2x_file *file = page->action->file;
    uint32_t end = span.end;
    while (end > span.start && s2x_is_space(file->text.data[end - 1])) {
        end--;
    }
    for (uint32_t index = s2x_find_substitution(file, end);
         index < file->substitution_count && file->substitutions[index].span.end <= span.end;
         index++) {
        end = s2x_is_variable(&file->substitutions[index]) ? file->substitutions[index].span.end
                                                           : end;
    }
    return (s2x_span){span.start, end};
}

/* An alias may have backticks, which would end the literal. */
static void write_alias_in_literal(sqlx_page *page, const s2x_piece *alias) {
    size_t start = page->out.size;
    write_alias(page, alias->mention);
    if (!memmem(page->out.data + start, page->out.size - start, "${", 2)) {
        page->out.size = start;
        append_template_text(&page->out, alias->text);
    }
}

/* Inside a JavaScript literal, Dataform's lexer misreads no token. */
static void write_in_literal(sqlx_page *page, s2x_span span) {
    s2x_walk_sql(&page->sql, page->action, span);
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&page->sql));) {
        if (piece->kind == S2X_PIECE_VARIABLE) {
            s2x_append(&page->out, "${");
            write_variable(page, piece);
            s2x_append_byte(&page->out, '}');
        } else if (piece->kind == S2X_PIECE_REFERENCE) {
            write_binding(page, piece->mention);
        } else if (piece->kind == S2X_PIECE_ALIAS) {
            write_alias_in_literal(page, piece);
        } else {
            append_template_text(&page->out, piece->text);
        }
    }
}

/* It ends with a line end, which closes any comment. */
static void write_branch(sqlx_page *page, s2x_span span, const char *ending) {
    s2x_append(&page->out, ", `\n");
    write_in_literal(page, trim_end(page, span));
    s2x_append_format(&page->out, "\n%s`", ending);
}

static void write_choice(sqlx_page *page, s2x_span later, s2x_span first, const char *ending) {
    s2x_append(&page->out,
               is_blank(page, later) ? "${when(!incremental()" : "${when(incremental()");
    if (!is_blank(page, later)) {
        write_branch(page, later, ending);
    }
    if (!is_blank(page, first)) {
        write_branch(page, first, ending);
    }
    s2x_append(&page->out, ")}");
}

void write_setups_of_runs(sqlx_page *page, s2x_fork setup) {
    write_choice(page, setup.later, setup.first, ";");
}

void write_queries_of_runs(sqlx_page *page, s2x_fork query) {
    s2x_run_parts parts = s2x_compare_runs(page->context, page->action, query);
    for (uint32_t index = 0; index < parts.count; index++) {
        const s2x_run_part *part = &parts.items[index];
        s2x_append(&page->out, index ? "\n" : "");
        if (part->is_shared) {
            write_source(page, trim_end(page, part->later));
            /* It is written from later runs, and carries the variables of the first run too. */
            s2x_note_carried_span(&page->carried, part->first);
        } else {
            write_choice(page, part->later, part->first, "");
        }
    }
}
