#include <errno.h>
#include <iconv.h>
#include <sql2sqlx/kit.h>

static bool is_open(iconv_t converter) {
    return (intptr_t)converter != -1;
}

static bool is_known(const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    return is_open(converter) && iconv_close(converter) == 0;
}

s2x_status s2x_find_encoding(s2x_context *context, const s2x_value *given, const char **encoding) {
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

static bool convert(s2x_context *context, const char *encoding, s2x_text bytes, s2x_text *text) {
    enum { MOST_GROWTH = 4 };
    size_t room = MOST_GROWTH * bytes.size + MOST_GROWTH;
    char *start = context->host->grow(context, S2X_LIFETIME_SCRATCH, NULL, 0, room + 1);
    *start = '\0';
    char *end = start;
    char *rest = (char *)bytes.data;
    *text = (s2x_text){start, 0};
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (!is_open(converter)) {
        s2x_fail(context, "cannot decode %s: %s", encoding, strerror(errno));
        return false;
    }
    bool whole = iconv(converter, &rest, &bytes.size, &end, &room) != (size_t)-1 &&
                 iconv(converter, NULL, NULL, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *end = '\0';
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

bool s2x_decode(s2x_context *context, const char *encoding, s2x_text bytes, s2x_text *text) {
    bool whole = convert(context, encoding, bytes, text);
    *text = restore_ascii(context, encoding, *text, '\\');
    *text = restore_ascii(context, encoding, *text, '~');
    return whole;
}

const char *s2x_decode_whole(s2x_context *context, const char *encoding, s2x_text bytes,
                             s2x_text *text) {
    const s2x_text mark = s2x_text_from("\xef\xbb\xbf");
    bool whole = s2x_decode(context, encoding, bytes, text);
    if (s2x_text_starts_with(*text, mark)) {
        *text = (s2x_text){text->data + mark.size, text->size - mark.size};
    }
    if (whole && !s2x_text_has(*text, '\0')) {
        return NULL;
    }
    uint32_t line = 1;
    for (const char *at = text->data; (at = strchr(at, '\n')); at++) {
        line++;
    }
    return s2x_format(context, "it is not %s text at line %u; check its encoding", encoding, line);
}
