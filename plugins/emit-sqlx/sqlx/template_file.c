/* Copies a template that could not be rendered, for a person to read and port. It is not SQL, so
 * the hazards of sql.c would wrap every brace. This follows Dataform's own lexer instead, and
 * changes only the few bytes that it would act on: ${a} becomes ${'$'}{a}. */
#include "sqlx/page.h"

typedef struct template_copier {
    sqlx_page *page;
    s2x_text text;
    s2x_text quote;    /* that closes the string in which Dataform's lexer is; empty in code */
    bool has_input;    /* the line has had `input "`, which may open a block */
    bool never_closes; /* no block comment ends in the rest of the text */
} template_copier;

static bool starts_with(const char *at, const char *prefix) {
    return !strncmp(at, prefix, strlen(prefix));
}

static bool follows(const template_copier *copier, const char *at, const char *ending) {
    size_t size = strlen(ending);
    return (size_t)(at - copier->text.data) >= size && starts_with(at - size, ending);
}

static bool opens_block(const template_copier *copier, const char *brace) {
    return follows(copier, brace, "js ") || follows(copier, brace, "config ") ||
           follows(copier, brace, "_operations ") || follows(copier, brace, "incremental_where ") ||
           (copier->has_input && follows(copier, brace, "\" "));
}

/* Zero if no comment starts at `at`. */
static size_t measure_comment(template_copier *copier, const char *at) {
    size_t rest = copier->text.size - (size_t)(at - copier->text.data);
    if (starts_with(at, "--")) {
        size_t size = strcspn(at, "\r\n");
        return size < rest ? size : rest;
    }
    if (!starts_with(at, "/*") || copier->never_closes) {
        return 0;
    }
    const char *close = memmem(at + 2, rest - 2, "*/", 2);
    copier->never_closes = !close;
    return close ? (size_t)(close + 2 - at) : 0;
}

/* How many bytes go together: an escape, or the quotes that open or close a string. */
static size_t pass_quotes(template_copier *copier, const char *at) {
    s2x_text quote = copier->quote;
    if (!quote.size && (*at == '\'' || *at == '"')) {
        copier->quote = (s2x_text){at, at[1] == *at && at[2] == *at ? 3 : 1};
        return copier->quote.size;
    }
    if (quote.size && *at == '\\' && (at[1] == '\\' || (quote.size == 1 && at[1] == *quote.data))) {
        return 2;
    }
    if (quote.size && !strncmp(at, quote.data, quote.size)) {
        copier->quote.size = 0;
        return quote.size;
    }
    return 1;
}

/* Returns how many bytes it has dealt with. */
static size_t copy_next(template_copier *copier, const char *at) {
    s2x_buffer *out = &copier->page->out;
    bool in_code = !copier->quote.size;
    size_t size = in_code ? measure_comment(copier, at) : 0;
    copier->has_input = starts_with(at, "input \"") || (copier->has_input && *at != '\n');
    if (size) {
        write_comment(copier->page, (s2x_text){at, size});
        return size;
    }
    if (starts_with(at, "${") || (*at == '{' && in_code && opens_block(copier, at))) {
        s2x_append_format(out, "${'%c'}", *at);
        return 1;
    }
    if (*at == '\r') {
        s2x_append(out, at[1] == '\n' ? "" : "\n");
        return 1;
    }
    size = pass_quotes(copier, at);
    s2x_append_text(out, (s2x_text){at, size});
    return size;
}

void write_template_file(sqlx_page *page) {
    template_copier copier = {page, .text = s2x_text_trim(page->action->file->original)};
    for (size_t offset = 0; offset < copier.text.size;) {
        offset += copy_next(&copier, copier.text.data + offset);
    }
}
