/* Reads a task's SQL and makes it UTF-8. A file that cannot be decoded keeps the part that could,
 * so that its failure has a position and a line to show. */
#include "base/files.h"
#include "base/utf8.h"
#include "run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>

static bool is_open(iconv_t converter) {
    return (intptr_t)converter != -1;
}

static bool is_known(const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    return is_open(converter) && iconv_close(converter) == 0;
}

/* Sets `encoding` to iconv's name for what the user gave, or to NULL for UTF-8. */
static s2x_status find_encoding(s2x_context *context, const s2x_value *given,
                                const char **encoding) {
    /* Python's names, such as latin-1 and utf-16-le, are iconv's without the punctuation. */
    s2x_buffer plain = {.context = context};
    for (const char *letter = given->text; *letter; letter++) {
        if (*letter != '-' && *letter != '_') {
            s2x_append_byte(&plain, *letter);
        }
    }
    s2x_text name = s2x_buffer_text(&plain);
    if (s2x_text_is(name, "utf8") || s2x_text_is(name, "utf8sig")) {
        *encoding = NULL;
        return S2X_OK;
    }
    *encoding = is_known(given->text) ? given->text : s2x_keep(context, name).data;
    /* A suffix such as //IGNORE would drop text silently. */
    if (!name.size || strchr(*encoding, '/') || !is_known(*encoding)) {
        return s2x_reject(context, given, "unknown encoding '%s'; `iconv -l` lists the names",
                          given->text);
    }
    return S2X_OK;
}

s2x_status decode_prepare(s2x_context *context) {
    return find_encoding(context, context->host->option(context, "encoding"),
                         &result_of(context)->encoding);
}

/* Converts as much as it can into scratch memory, and says whether that was all. */
static bool convert(s2x_context *context, const char *encoding, s2x_text bytes, s2x_text *text) {
    enum { MOST_GROWTH = 4 };
    size_t room = MOST_GROWTH * bytes.size + MOST_GROWTH;
    char *start = actor_grow(context, S2X_LIFETIME_SCRATCH, NULL, 0, room);
    char *end = start;
    char *rest = (char *)bytes.data;
    *text = (s2x_text){start, 0};
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (!is_open(converter)) {
        fail(context, "cannot decode %s: %s", encoding, strerror(errno));
        return false;
    }
    bool whole = iconv(converter, &rest, &bytes.size, &end, &room) != (size_t)-1 &&
                 iconv(converter, NULL, NULL, &end, &room) != (size_t)-1;
    iconv_close(converter);
    text->size = (size_t)(end - start);
    return whole;
}

/* iconv's Shift JIS reads the byte of `\` as a yen sign and that of `~` as an overline. Whatever
 * ran the SQL did not, and r'\d' must stay r'\d'. */
static s2x_text restore_ascii(s2x_context *context, const char *encoding, s2x_text text,
                              char symbol) {
    s2x_text probe;
    if (!convert(context, encoding, (s2x_text){(char[]){'a', symbol}, 2}, &probe) ||
        probe.size < 3 || probe.data[0] != 'a') {
        return text;
    }
    s2x_text misread = {probe.data + 1, probe.size - 1};
    s2x_buffer restored = {.context = context};
    for (const char *found; (found = memmem(text.data, text.size, misread.data, misread.size));) {
        size_t before = (size_t)(found - text.data);
        s2x_append_text(&restored, (s2x_text){text.data, before});
        s2x_append_byte(&restored, symbol);
        text = (s2x_text){found + misread.size, text.size - before - misread.size};
    }
    s2x_append_text(&restored, text);
    return s2x_buffer_text(&restored);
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
    if (task->location && task->encoding && find_encoding(context, task->encoding, &encoding)) {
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
    bool whole = !encoding || convert(context, encoding, text, &text);
    if (encoding) {
        text = restore_ascii(context, encoding, text, '\\');
        text = s2x_keep(context, restore_ascii(context, encoding, text, '~'));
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
