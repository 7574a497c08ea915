/* What follows the config block: the provenance line, the comments that have no place in the SQL
 * that is left, pre_operations, and the body. No comment of the action's extent is lost. */
#include "sqlx/hazards.h"
#include "sqlx/page.h"
#include "sqlx/two_runs.h"

static void write_provenance(sqlx_page *page) {
    page->spare.size = 0;
    s2x_append_provenance(&page->spare, page->action);
    write_comment(page, s2x_buffer_text(&page->spare));
    s2x_append_byte(&page->out, '\n');
}

/* The comments of a span whose SQL became config, one a line. */
static void write_comments_of(sqlx_page *page, const s2x_file *file, s2x_span span) {
    if (span.start >= span.end) {
        return;
    }
    for (uint32_t index = s2x_find_comment(file, span.start);
         index < file->comment_count && file->comments[index].start < span.end; index++) {
        write_comment(page, s2x_file_slice(file, file->comments[index]));
        s2x_append_byte(&page->out, '\n');
    }
}

/* Those inside the action's clearing stay there. */
static void write_moved_comments(sqlx_page *page, s2x_span span) {
    const s2x_action *action = page->action;
    if (!s2x_span_empty(action->rework->clearing) &&
        s2x_span_holds(span, action->rework->clearing)) {
        write_comments_of(page, action->file,
                          (s2x_span){span.start, action->rework->clearing.start});
        span.start = action->rework->clearing.end;
    }
    write_comments_of(page, action->file, span);
}

/* The comments inside a statement that is borrowed go wherever it does. */
static void write_absorbed(sqlx_page *page) {
    for (const s2x_action *other = page->action->rework->absorbed; other; other = other->next) {
        const s2x_statement *statement = other->first;
        s2x_span rest = s2x_action_extent(other);
        bool lends = other->flags & S2X_ACTION_LENDS;
        if (page->project->annotate && !lends) {
            s2x_buffer *line = &page->spare;
            line->size = 0;
            s2x_append(line, "-- replaces: ");
            s2x_append_source_line(line, other);
            s2x_append_format(line, " (%s)", other->label ? other->label : "STATEMENT");
            write_comment(page, s2x_buffer_text(line));
            s2x_append_byte(&page->out, '\n');
        }
        if (lends) {
            write_comments_of(page, other->file, (s2x_span){rest.start, statement->span.start});
            rest.start = statement->span.end;
        }
        write_comments_of(page, other->file, rest);
    }
}

/* Dataform refuses a query that ends in `;`, even in a comment and before Unicode spaces. */
static bool is_unsafe_ending(s2x_text sql) {
    while (sql.size && (s2x_is_space(sql.data[sql.size - 1]) ||
                        (unsigned char)sql.data[sql.size - 1] >= 0x80)) {
        sql.size--;
    }
    return sql.size && (sql.data[sql.size - 1] == ';' || last_line_has_dashes(sql));
}

/* Where the last comment or variable of a span ends. Without either, that is its start. */
static uint32_t end_of_content(const s2x_file *file, s2x_span span, bool *has_content) {
    uint32_t end = span.end;
    while (end > span.start && s2x_is_space(file->text.data[end - 1])) {
        end--;
    }
    *has_content = end > span.start;
    for (uint32_t index = s2x_find_substitution(file, end);
         index < file->substitution_count && file->substitutions[index].span.end <= span.end;
         index++) {
        const s2x_substitution *next = &file->substitutions[index];
        if (s2x_is_variable(next) && next->span.start >= span.start) {
            *has_content = true; /* WHERE x {{ more }}, when `more` is empty */
            end = next->span.end;
        }
    }
    return end;
}

s2x_span trim_end(const s2x_file *file, s2x_span span) {
    bool has_content = false;
    return (s2x_span){span.start, end_of_content(file, span, &has_content)};
}

/* The first terminator of a tail, which otherwise has only comments and white space; or the byte
 * after the tail. It is `;`, unless a splitter of the user's ends statements at a word. */
static s2x_span find_terminator(const s2x_file *file, s2x_span tail) {
    const char *text = file->text.data;
    uint32_t start = tail.start;
    while (start < tail.end && text[start] != ';' && !s2x_is_word_part(text[start])) {
        uint32_t comment =
            s2x_is_space(text[start]) ? file->comment_count : s2x_find_comment(file, start);
        bool starts_comment =
            comment < file->comment_count && file->comments[comment].start == start;
        start = starts_comment ? file->comments[comment].end : start + 1;
    }
    uint32_t end = start + 1;
    while (end < tail.end && s2x_is_word_part(text[start]) && s2x_is_word_part(text[end])) {
        end++;
    }
    return (s2x_span){start, end};
}

/* Writes `sql`, and then the comments that follow its last statement, without the terminators.
 * Returns whether that would be unsafe as the end of a query. */
static bool write_statements(sqlx_page *page, s2x_span sql, const s2x_statement *last) {
    const s2x_file *file = page->action->file;
    s2x_span tail = {last->span.end, last->extent.end};
    bool has_content = false;
    bool line_may_be_comment = false;
    if (sql.end == tail.start) {
        s2x_span terminator = find_terminator(file, tail);
        sql.end = end_of_content(file, (s2x_span){tail.start, terminator.start}, &has_content);
        line_may_be_comment = has_content;
        tail.start = terminator.end;
    }
    write_script(page, sql);
    while (tail.start <= tail.end) {
        s2x_span terminator = find_terminator(file, tail);
        uint32_t end = end_of_content(file, (s2x_span){tail.start, terminator.start}, &has_content);
        if (has_content) {
            sql = (s2x_span){tail.start, end};
            bool starts_line = strchr("\r\n", file->text.data[sql.start]);
            s2x_append(&page->out, line_may_be_comment && !starts_line ? "\n" : "");
            write_source(page, sql);
            line_may_be_comment = true;
        }
        tail.start = terminator.end;
    }
    return is_unsafe_ending(s2x_file_slice(file, sql));
}

/* Returns where the setup ends, with its comments. */
static uint32_t write_setup(sqlx_page *page) {
    const s2x_action *action = page->action;
    const s2x_statement *last = action->first;
    for (const s2x_statement *statement = last->next;
         statement && statement->span.start < action->setup.end; statement = statement->next) {
        if (!statement->outer) {
            last = statement;
        }
    }
    s2x_fork runs = s2x_find_forks(action->file).setup;
    if (action->type == S2X_ACTION_INCREMENTAL && !s2x_span_empty(runs.whole)) {
        write_setups_of_runs(page, runs);
    } else {
        write_statements(page, action->setup, last);
        /* The CLI adds a `;` unless the text ends in one, and would put it inside a comment. */
        s2x_append(&page->out, "\n;");
    }
    s2x_append(&page->out, "\n");
    return last->extent.end;
}

/* Returns where the comments that are not written yet start. */
static uint32_t write_pre_operations(sqlx_page *page) {
    const s2x_action *action = page->action;
    uint32_t header_start = action->first->extent.start;
    bool has_setup = !s2x_span_empty(action->setup);
    if (action->type == S2X_ACTION_OPERATION ||
        !(has_setup || action->rework->borrowed_count || has_clearing(action))) {
        write_borrowed(page);
        return header_start;
    }
    if (has_setup) {
        write_moved_comments(page, (s2x_span){header_start, action->setup.start});
    }
    s2x_append(&page->out, "pre_operations {\n");
    write_borrowed(page);
    header_start = has_setup ? write_setup(page) : header_start;
    if (has_clearing(action)) {
        write_clearing(page);
    }
    s2x_append(&page->out, "}\n\n");
    return header_start;
}

/* Returns whether the ending is unsafe for a query. */
static bool write_rendered(sqlx_page *page) {
    const s2x_action *action = page->action;
    const s2x_statement *last = s2x_main_statement(action);
    write_absorbed(page);
    uint32_t header_start = write_pre_operations(page);
    write_moved_comments(page, (s2x_span){header_start, action->body.start});
    write_moved_comments(page, (s2x_span){action->body.end, last->span.end});
    s2x_fork runs = s2x_find_forks(action->file).query;
    if (action->type == S2X_ACTION_INCREMENTAL && !s2x_span_empty(runs.whole)) {
        write_queries_of_runs(page, runs);
        return is_unsafe_ending(s2x_file_slice(action->file, runs.later)) ||
               is_unsafe_ending(s2x_file_slice(action->file, runs.first));
    }
    return write_statements(page, action->body, last);
}

static void write_declaration_comments(sqlx_page *page) {
    const s2x_action *action = page->action;
    size_t config_end = page->out.size;
    s2x_append_byte(&page->out, '\n');
    if (action->first) {
        write_moved_comments(page, s2x_action_extent(action));
    }
    if (page->out.size == config_end + 1) {
        page->out.size = config_end;
    }
}

void write_body(sqlx_page *page) {
    const s2x_action *action = page->action;
    if (action->type == S2X_ACTION_DECLARATION) {
        write_declaration_comments(page);
        return;
    }
    s2x_append_byte(&page->out, '\n');
    write_guards(page);
    if (page->project->annotate) {
        write_provenance(page);
    }
    bool unsafe = false;
    if (s2x_action_is_unrendered(action)) {
        write_template_file(page);
        unsafe = is_unsafe_ending(action->file->original);
    } else {
        unsafe = write_rendered(page);
    }
    if (action->type != S2X_ACTION_OPERATION &&
        (unsafe || is_unsafe_ending(s2x_buffer_text(&page->out)))) {
        s2x_append(&page->out, "\n/**/");
    }
    s2x_append_byte(&page->out, '\n');
}
