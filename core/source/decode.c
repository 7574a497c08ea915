/* Reads a task's SQL and makes it UTF-8. A file that cannot be decoded keeps the part that could,
 * so that its failure has a position and a line to show. */
#include "base/files.h"
#include "base/utf8.h"
#include "run/run.h"

#include <errno.h>
#include <fcntl.h>

s2x_status decode_prepare(s2x_context *context) {
    return s2x_find_encoding(context, context->host->option(context, "encoding"),
                             &result_of(context)->encoding);
}

/* How to name the encoding of this file, and of no other. */
static const char *advise_encoding(s2x_context *context, const char *example) {
    return s2x_format(context,
                      "give its encoding in a pipeline file, as in tasks: [{path: '%s', encoding: "
                      "%s}], or that of all files with --encoding %s",
                      context->file->path, example, example);
}

static const char *describe_bad_byte(s2x_context *context, s2x_text bytes, size_t offset) {
    if (!bytes.data[offset] || s2x_text_starts_with(bytes, s2x_text_from("\xff\xfe")) ||
        s2x_text_starts_with(bytes, s2x_text_from("\xfe\xff"))) {
        return s2x_format(context, "%s; if the file is UTF-16, %s",
                          bytes.data[offset] ? "a byte order mark that is not UTF-8's"
                                             : "a NUL byte, which is not text",
                          advise_encoding(context, "utf-16"));
    }
    return s2x_format(context, "the byte 0x%02X is not UTF-8; %s",
                      (unsigned char)bytes.data[offset], advise_encoding(context, "latin-1"));
}

static int read_bytes(s2x_context *context, const s2x_sql_task *task, uint32_t lifetime,
                      s2x_text *bytes) {
    if (!task->location) {
        bool fits = task->text.size <= LARGEST_FILE;
        *bytes = s2x_keep(context, fits ? task->text : (s2x_text){0});
        return fits ? 0 : EFBIG;
    }
    bool streams = task->flags & S2X_TASK_STREAM;
    const char *path = streams && !strcmp(task->location, "-") ? NULL : task->location;
    return file_read(context, (read_request){AT_FDCWD, path, LARGEST_FILE, lifetime, streams},
                     bytes);
}

static void read_and_decode(s2x_context *context, const s2x_sql_task *task) {
    const char *encoding = task->location ? result_of(context)->encoding : NULL;
    if (task->location && task->encoding && s2x_find_encoding(context, task->encoding, &encoding)) {
        return;
    }
    s2x_text text = {"", 0};
    int error =
        read_bytes(context, task, encoding ? S2X_LIFETIME_SCRATCH : S2X_LIFETIME_RUN, &text);
    if (error) {
        s2x_fail_file(context, 0, "cannot read it: %s", file_problem(context, error, LARGEST_FILE));
        return;
    }
    s2x_file *file = task->file;
    source_of(file)->size = text.size;
    bool whole = !encoding || s2x_decode(context, encoding, text, &text);
    if (encoding) {
        text = s2x_keep(context, text);
    }
    text = utf8_without_mark(text);
    size_t valid = utf8_valid_size(text);
    const char *problem = NULL;
    if (valid < text.size) {
        problem = describe_bad_byte(context, text, valid);
        ((char *)text.data)[valid] = '\0';
    } else if (!whole) {
        const char *given =
            task->encoding ? task->encoding->text : s2x_option_text(context, "encoding");
        problem = s2x_format(context, "the bytes here are not %s; check %s", given,
                             task->encoding ? "the task's encoding" : "--encoding");
    }
    file->text = file->original = (s2x_text){text.data, valid};
    source_of(file)->original.public.text = file->original;
    if (problem) {
        parse_refuse_file(context, (uint32_t)valid, problem);
    }
}

s2x_status decode_task(s2x_context *context, s2x_sql_task *task) {
    source *own = source_of(task->file);
    s2x_file *current = context->file;
    context->file = task->file;
    if (task->failure) {
        parse_refuse_file(context, 0, task->failure);
    } else if (!own->failure && !task->file->original.data) {
        read_and_decode(context, task);
    }
    context->file = current;
    return own->failure || actor_of(context)->error ? S2X_FAILED : S2X_OK;
}
