/* Reporting a difference at both of its places: in the source, and in the .sqlx file. */
#include "verify/audit.h"
#include "verify/files.h"

enum { LONGEST_EXCERPT = 60, SEARCHED_LINES = 20 };

typedef struct sqlx_file {
    const char *path;
    S2X_ARRAY(s2x_text) lines;
} sqlx_file;

/* The file is read once, however many differences it has. */
static const sqlx_file *read_sqlx(graph_audit *audit, const compiled_action *compiled) {
    s2x_context *context = audit->context;
    s2x_text path = member_text(compiled->json, "fileName");
    void **slot = s2x_map_slot(context, &audit->files_read, path);
    if (*slot) {
        return *slot;
    }
    sqlx_file *file = S2X_SCRATCH(context, sqlx_file, 1);
    *slot = file;
    file->path = path.data;
    s2x_text text = {0};
    if (context->host->read_text(context, join_path(context, audit->copy->project, path.data),
                                 &text)) {
        return file;
    }
    for (size_t start = 0; start <= text.size;) {
        const char *end = memchr(text.data + start, '\n', text.size - start);
        size_t size = end ? (size_t)(end - text.data) - start : text.size - start;
        S2X_PUSH(context, file->lines) = (s2x_text){text.data + start, size};
        start += size + 1;
    }
    return file;
}

static bool line_holds(const sqlx_file *file, int64_t line, s2x_text wanted) {
    if (line < 1 || line > file->lines.count) {
        return false;
    }
    s2x_text text = file->lines.items[line - 1];
    return memmem(text.data, text.size, wanted.data, wanted.size);
}

/* The first line that holds `wanted`, or else the first of the file. */
static int64_t find_line(const sqlx_file *file, const char *wanted) {
    for (int64_t line = 1; line <= file->lines.count; line++) {
        if (line_holds(file, line, s2x_text_from(wanted))) {
            return line;
        }
    }
    return 1;
}

static int64_t count_line_ends(s2x_text text, s2x_span span) {
    int64_t count = 0;
    for (uint32_t offset = span.start; offset < span.end; offset++) {
        count += text.data[offset] == '\n';
    }
    return count;
}

static const char *format_place(const graph_audit *audit, const sqlx_file *file, int64_t line) {
    return s2x_format(audit->context, "%s:%lld", file->path, (long long)(line < 1 ? 1 : line));
}

/* The compiler keeps no positions, but it keeps line ends. A body runs to the end of its file, so
 * it is measured from there. Where an edit has upset the count, the token is looked for nearby. */
const char *locate_sql(graph_audit *audit, const compiled_action *compiled, compiled_place place) {
    const sqlx_file *file = read_sqlx(audit, compiled);
    s2x_span before = {0, place.token.start};
    s2x_span after = {place.token.start, (uint32_t)place.sql.size};
    int64_t line = place.in_setup
                       ? find_line(file, "pre_operations {") + count_line_ends(place.sql, before)
                       : file->lines.count - count_line_ends(place.sql, after);
    s2x_text token = s2x_text_slice(place.sql, place.token);
    bool computed = line_holds(file, line, s2x_text_from("${"));
    for (int64_t distance = 0; !computed && distance <= SEARCHED_LINES; distance++) {
        if (line_holds(file, line - distance, token)) {
            return format_place(audit, file, line - distance);
        }
        if (line_holds(file, line + distance, token)) {
            return format_place(audit, file, line + distance);
        }
    }
    return format_place(audit, file, line);
}

const char *locate_key(graph_audit *audit, const compiled_action *compiled, const char *key) {
    const sqlx_file *file = read_sqlx(audit, compiled);
    return format_place(audit, file, find_line(file, s2x_format(audit->context, "%s:", key)));
}

s2x_place source_place(const s2x_action *action) {
    if (action->file || !action->target) {
        return s2x_at_action(action);
    }
    return s2x_at(action->target->statement->action->file, action->target->span.start);
}

const char *excerpt(s2x_context *context, s2x_text text) {
    size_t size = 0;
    while (size < text.size && (unsigned char)text.data[size] >= ' ' &&
           (size < LONGEST_EXCERPT || s2x_is_continuation(text.data[size]))) {
        size++;
    }
    const char *quote = size && strchr("'\"`", text.data[0]) ? "" : "\"";
    return s2x_format(context, "%s%.*s%s%s", quote, (int)size, text.data ? text.data : "",
                      size < text.size ? "..." : "", quote);
}

void report_difference(graph_audit *audit, const char *code, s2x_place source, const char *where,
                       const char *format, ...) {
    s2x_buffer message = {.context = audit->context};
    s2x_append_format(&message, "%s: ", where);
    if (audit->probe) {
        s2x_append(&message, audit->probe->has_suffix ? "with a dataset suffix, "
                                                      : "with other values of the variables, ");
    }
    va_list arguments;
    va_start(arguments, format);
    s2x_append_format_list(&message, format, arguments);
    va_end(arguments);
    audit->context->host->warn(audit->context, code, source, s2x_buffer_text(&message).data);
    audit->totals.differences++;
}
