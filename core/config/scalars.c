/* Tells what a scalar without quotes is in YAML 1.2's core schema. libyaml leaves that to us. */
#include "config/session.h"

#define DIGITS "0123456789"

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
    if (!*text || s2x_string_is_one_of(text, S2X_WORDS("~", "null", "Null", "NULL"))) {
        return S2X_SCALAR_NULL;
    }
    if (s2x_string_is_one_of(text, S2X_WORDS("true", "True", "TRUE", "false", "False", "FALSE"))) {
        return S2X_SCALAR_BOOLEAN;
    }
    if (is_made_of(unsigned_part, DIGITS) ||
        (!strncmp(text, "0o", 2) && is_made_of(text + 2, "01234567")) ||
        (!strncmp(text, "0x", 2) && is_made_of(text + 2, DIGITS "abcdefABCDEF"))) {
        return S2X_SCALAR_INTEGER;
    }
    return is_decimal(unsigned_part) ||
                   s2x_string_is_one_of(unsigned_part, S2X_WORDS(".inf", ".Inf", ".INF")) ||
                   s2x_string_is_one_of(text, S2X_WORDS(".nan", ".NaN", ".NAN"))
               ? S2X_SCALAR_FLOAT
               : S2X_SCALAR_TEXT;
}
