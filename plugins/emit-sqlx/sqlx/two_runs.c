#include "sqlx/two_runs.h"

static bool is_blank(const sqlx_page *page, s2x_span span) {
    return !s2x_text_trim(s2x_file_slice(page->action->file, span)).size;
}

/* It ends with a line end, which closes any comment. */
static void write_branch(sqlx_page *page, s2x_span span, const char *ending) {
    s2x_append(&page->out, ", `\n");
    write_template_source(page, trim_end(page->action->file, span));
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
            write_source(page, trim_end(page->action->file, part->later));
            /* It is written from later runs, and carries the variables of the first run too. */
            s2x_note_carried_span(&page->carried, part->first);
        } else {
            write_choice(page, part->later, part->first, "");
        }
    }
}
