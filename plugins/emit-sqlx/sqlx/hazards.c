#include "sqlx/hazards.h"

static bool holds_pair(s2x_text text, char first, char second) {
    for (const char *found; text.size > 1 && (found = memchr(text.data, first, text.size - 1));) {
        if (found[1] == second) {
            return true;
        }
        text = (s2x_text){found + 1, text.size - (size_t)(found + 1 - text.data)};
    }
    return false;
}

bool last_line_has_dashes(s2x_text sql) {
    const char *line_end = s2x_text_find_last(sql, '\n');
    const char *line = line_end ? line_end + 1 : sql.data;
    return holds_pair((s2x_text){line, sql.size - (size_t)(line - sql.data)}, '-', '-');
}

static bool holds_any(s2x_text text, const char *bytes) {
    for (; *bytes; bytes++) {
        if (s2x_text_has(text, *bytes)) {
            return true;
        }
    }
    return false;
}

/* Dashes are few, so this is quicker than strstr. */
static bool holds_three_dashes(const char *sql) {
    for (const char *dash = strchr(sql, '-'); dash; dash = strchr(dash + 1, '-')) {
        if (dash[1] == '-' && dash[2] == '-') {
            return true;
        }
    }
    return false;
}

/* Every hazard has one of these bytes, or three dashes. 0xe2 starts U+2028 and U+2029. */
bool may_hold_hazard(const char *sql) {
    return strpbrk(sql, "\\{}#`\r\xe2") || holds_three_dashes(sql);
}

/* Dataform reads a `#` comment or a quoted name as code, where these open or close something. */
static bool upsets_code(s2x_text token) {
    return holds_any(token, "'\"{}") || holds_pair(token, '-', '-') || holds_pair(token, '/', '*');
}

/* `---` and white space ends a statement. Any non-ASCII character may be a space to JavaScript. */
static bool looks_like_separator(s2x_text comment) {
    if (!s2x_text_starts_with(comment, s2x_text_from("---"))) {
        return false;
    }
    for (size_t index = 3; index < comment.size; index++) {
        if (!s2x_is_space(comment.data[index]) && (unsigned char)comment.data[index] < 0x80) {
            return false;
        }
    }
    return true;
}

static bool holds_unicode_line_end(s2x_text text) {
    return s2x_text_has(text, '\xe2') && (memmem(text.data, text.size, "\xe2\x80\xa8", 3) ||
                                          memmem(text.data, text.size, "\xe2\x80\xa9", 3));
}

static bool is_hazardous_comment(s2x_text comment) {
    switch (comment.data[0]) {
    case '#':
        return upsets_code(comment);
    case '-':
        return s2x_text_has(comment, '\\') || holds_unicode_line_end(comment) ||
               looks_like_separator(comment);
    default:
        return s2x_text_has(comment, '\\');
    }
}

/* JavaScript would turn a carriage return into a line feed, and so change the string's value. */
static bool is_hazardous_string(s2x_text string) {
    size_t start = 0;
    while (start < string.size && s2x_is_word_part(string.data[start])) {
        start++;
    }
    bool triple = string.size - start >= 6 && string.data[start + 1] == string.data[start];
    return holds_pair(string, '$', '{') || s2x_text_has(string, '\r') ||
           (triple && (holds_pair(string, '\\', '\'') || holds_pair(string, '\\', '"')));
}

bool is_hazardous(uint16_t kind, s2x_text token) {
    switch (kind) {
    case S2X_TOKEN_WORD:
    case S2X_TOKEN_NUMBER:
        return false;
    case S2X_TOKEN_SYMBOL:
        return holds_any(token, "{}");
    case S2X_TOKEN_COMMENT:
        return is_hazardous_comment(token);
    case S2X_TOKEN_STRING:
        return is_hazardous_string(token);
    default: /* quoted names, also after @, and invalid tokens */
        return upsets_code(token);
    }
}
