/* Reads a source and makes it UTF-8. A file that cannot be decoded keeps the part that could, so
 * that its failure has a position and a line to show. */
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

s2x_status decode_prepare(s2x_context *context) {
    const s2x_value *given = context->host->option(context, "encoding");
    /* Python's names, such as latin-1 and utf-16-le, are iconv's without the punctuation. */
    s2x_buffer plain = {.context = context};
    for (const char *letter = given->text; *letter; letter++) {
        if (*letter != '-' && *letter != '_') {
            s2x_append_byte(&plain, *letter);
        }
    }
    s2x_text name = s2x_buffer_text(&plain);
    if (s2x_text_is(name, "utf8") || s2x_text_is(name, "utf8sig")) {
        return S2X_OK;
    }
    const char *encoding = is_known(given->text) ? given->text : name.data;
    /* A suffix such as //IGNORE would drop text silently. */
    if (!name.size || strchr(encoding, '/') || !is_known(encoding)) {
        return s2x_reject(context, given, "unknown encoding '%s'; `iconv -l` lists the names",
                          given->text);
    }
    result_of(context)->encoding = keep_string(context, encoding);
    return S2X_OK;
}

/* Converts as much as it can, and says whether that was all. */
static bool convert(s2x_context *context, const char *encoding, s2x_text bytes, s2x_text *text) {
    enum { MOST_GROWTH = 4 };
    size_t room = MOST_GROWTH * bytes.size + MOST_GROWTH;
    char *start = actor_grow(context, S2X_LIFETIME_SCRATCH, NULL, 0, room);
    char *end = start;
    char *rest = (char *)bytes.data;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (!is_open(converter)) {
        fail(context, "cannot decode %s: %s", encoding, strerror(errno));
        return false;
    }
    bool whole = iconv(converter, &rest, &bytes.size, &end, &room) != (size_t)-1 &&
                 iconv(converter, NULL, NULL, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *text = s2x_keep(context, (s2x_text){start, (size_t)(end - start)});
    return whole;
}

static const char *describe_bad_byte(s2x_context *context, s2x_text bytes, size_t offset) {
    if (!bytes.data[offset] || s2x_text_starts_with(bytes, s2x_text_from("\xff\xfe")) ||
        s2x_text_starts_with(bytes, s2x_text_from("\xfe\xff"))) {
        return s2x_format(context, "%s; if the file is UTF-16, pass --encoding utf-16",
                          bytes.data[offset] ? "a byte order mark that is not UTF-8's"
                                             : "a NUL byte, which is not text");
    }
    return s2x_format(context,
                      "the byte 0x%02X is not UTF-8; name the file's encoding, as in "
                      "--encoding latin-1",
                      (unsigned char)bytes.data[offset]);
}

static int read_source(s2x_context *context, const source *own, s2x_text *bytes) {
    const s2x_result *result = result_of(context);
    s2x_text sql = result->request.sql;
    if (sql.data) {
        *bytes = s2x_keep(context, (s2x_text){sql.data, sql.size > LARGEST_FILE ? 0 : sql.size});
        return sql.size > LARGEST_FILE ? EFBIG : 0;
    }
    uint32_t lifetime = result->encoding ? S2X_LIFETIME_SCRATCH : S2X_LIFETIME_RUN;
    read_request wanted = {AT_FDCWD, own->location, LARGEST_FILE, lifetime,
                           !result->input_is_folder};
    return file_read(context, wanted, bytes);
}

void decode_source(s2x_context *context) {
    s2x_file *file = context->file;
    const s2x_result *result = result_of(context);
    s2x_text text = {"", 0};
    int error = read_source(context, source_of(file), &text);
    if (error) {
        s2x_fail_file(context, 0, "cannot read it: %s", file_problem(context, error, LARGEST_FILE));
        return;
    }
    source_of(file)->size = text.size;
    const char *encoding = result->request.sql.data ? NULL : result->encoding;
    bool whole = !encoding || convert(context, encoding, text, &text);
    file->text = file->original = utf8_without_mark(text);
    size_t valid = utf8_valid_size(file->original);
    if (valid < file->original.size) {
        parse_refuse_file(context, (uint32_t)valid,
                          describe_bad_byte(context, file->original, valid));
        file->original.size = valid;
        ((char *)file->original.data)[valid] = '\0';
        file->text = file->original;
    } else if (!whole) {
        s2x_fail_file(context, (uint32_t)valid, "the bytes here are not %s; check --encoding",
                      s2x_option_text(context, "encoding"));
    }
}
