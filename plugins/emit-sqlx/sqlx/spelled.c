/* A name as its own mention spells it, with its own variables, as a JavaScript expression. */
#include "sqlx/page.h"

const char *default_part(uint32_t part) {
    return part == S2X_PART_PROJECT ? "dataform.projectConfig.defaultDatabase"
                                    : "dataform.projectConfig.defaultSchema";
}

void write_spelled_part(sqlx_page *page, const s2x_mention *mention, uint32_t part) {
    s2x_walk_name(&page->value, mention, part);
    if (page->value.text.size) {
        write_value(page);
    } else {
        s2x_append(&page->out, default_part(part));
    }
}

/* The name of a dataset ends in its dot, so that it starts the names of all its tables. */
static void write_parts(sqlx_page *page, const s2x_mention *mention, bool with_project) {
    for (uint32_t part = with_project ? S2X_PART_PROJECT : S2X_PART_DATASET; part < S2X_PART_COUNT;
         part++) {
        s2x_walk_name(&page->value, mention, part);
        write_template_content(page);
        if (!page->value.text.size && part != S2X_PART_LEAF) {
            s2x_append_format(&page->out, "${%s}", default_part(part));
        }
        s2x_append(&page->out, part == S2X_PART_LEAF ? "" : ".");
    }
}

void write_spelled_name(sqlx_page *page, const s2x_mention *mention, bool with_project) {
    s2x_append_byte(&page->out, '`');
    write_parts(page, mention, with_project);
    s2x_append_byte(&page->out, '`');
}

/* Not a path that lacks a dataset or a default of its task, or whose comments and whose variables
 * outside its backticks are already on the page. */
static bool can_stay_as_written(sqlx_page *page, const s2x_mention *mention) {
    const s2x_file *file = page->action->file;
    s2x_text path = s2x_file_slice(file, mention->span);
    uint32_t comment = s2x_find_comment(file, mention->span.start);
    s2x_walk_text(&page->value, file, path);
    const s2x_piece *first = page->value.pieces.items;
    const s2x_piece *last = first + page->value.pieces.count - 1;
    return mention->name.dataset.size &&
           s2x_mention_name(mention).project.size == mention->name.project.size &&
           (comment == file->comment_count || file->comments[comment].start >= mention->span.end) &&
           (!s2x_text_has(path, '`') || (first->text.size && last->text.size));
}

void write_spelled_path(sqlx_page *page, const s2x_mention *mention) {
    if (can_stay_as_written(page, mention)) {
        write_text_value(page, s2x_file_slice(page->action->file, mention->span));
        return;
    }
    s2x_append(&page->out, "`\\x60");
    write_parts(page, mention, s2x_mention_name(mention).project.size);
    s2x_append(&page->out, "\\x60`");
}
