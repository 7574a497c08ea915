/* Tells what a scalar without quotes is in YAML 1.2's core schema. libyaml leaves that to us. */
#include "config/session.h"

#define DIGITS "0123456789"

/* Whether `text` is one of some words, each of which has a space on both sides. */
static bool is_among(const char *text, const char *words) {
    size_t size = strlen(text);
    for (const char *word = words; size && (word = strstr(word, text)); word++) {
        if (word[-1] == ' ' && word[size] == ' ' && !strchr(text, ' ')) {
            return true;
        }
    }
    return false;
}

static bool is_made_of(const char *text, const char *letters) {
    return *text && !text[strspn(text, letters)];
}

/* [0-9]* ["." [0-9]*] [("e" | "E") ["+" | "-"] [0-9]+], with a digit before the exponent */
static bool is_decimal(const char *text) {
    size_t whole = strspn(text, DIGITS);
    bool has_point = text[whole] == '.';
    size_t fraction = strspn(text + whole + has_point, DIGITS);
    const char *rest = text + whole + has_point + fraction;
    if (s2x_fold(*rest) == 'e') {
        return whole + fraction &&
               is_made_of(rest + 1 + (rest[1] == '+' || rest[1] == '-'), DIGITS);
    }
    return whole + fraction && !*rest;
}

uint32_t scalar_type(const char *text) {
    const char *unsigned_part = text + (*text == '+' || *text == '-');
    if (!*text || is_among(text, " ~ null Null NULL ")) {
        return S2X_SCALAR_NULL;
    }
    if (is_among(text, " true True TRUE false False FALSE ")) {
        return S2X_SCALAR_BOOLEAN;
    }
    if (is_made_of(unsigned_part, DIGITS) ||
        (!strncmp(text, "0o", 2) && is_made_of(text + 2, "01234567")) ||
        (!strncmp(text, "0x", 2) && is_made_of(text + 2, DIGITS "abcdefABCDEF"))) {
        return S2X_SCALAR_INTEGER;
    }
    return is_decimal(unsigned_part) || is_among(unsigned_part, " .inf .Inf .INF ") ||
                   is_among(text, " .nan .NaN .NAN ")
               ? S2X_SCALAR_FLOAT
               : S2X_SCALAR_TEXT;
}
