/* Comparing, slicing and hashing text. "Folded" ignores the case of ASCII letters, as SQL does. */
#ifndef SQL2SQLX_KIT_TEXT_H
#define SQL2SQLX_KIT_TEXT_H

#include "../base.h"

#include <stdbool.h>
#include <string.h>

#define S2X_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The two arguments that "%.*s" takes. */
#define S2X_TEXT_ARGUMENTS(text) (int)(text).size, ((text).data ? (text).data : "")

static inline s2x_text s2x_text_from(const char *string) {
    return (s2x_text){string, string ? strlen(string) : 0};
}

static inline s2x_text s2x_text_slice(s2x_text text, s2x_span span) {
    return (s2x_text){text.data + span.start, span.end - span.start};
}

static inline s2x_text s2x_token_text(s2x_text text, const s2x_token *token) {
    return (s2x_text){text.data + token->start, token->end - token->start};
}

static inline bool s2x_text_equal(s2x_text left, s2x_text right) {
    return left.size == right.size && (!left.size || !memcmp(left.data, right.data, left.size));
}

static inline bool s2x_text_starts_with(s2x_text text, s2x_text prefix) {
    return text.size >= prefix.size && s2x_text_equal((s2x_text){text.data, prefix.size}, prefix);
}

static inline bool s2x_text_ends_with(s2x_text text, s2x_text suffix) {
    return text.size >= suffix.size &&
           (!suffix.size || !memcmp(text.data + text.size - suffix.size, suffix.data, suffix.size));
}

static inline bool s2x_text_has(s2x_text text, char byte) {
    return text.size && memchr(text.data, byte, text.size);
}

static inline char s2x_fold(char byte) {
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

static inline bool s2x_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool s2x_is_word_start(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_';
}

static inline bool s2x_is_word_part(char byte) {
    return s2x_is_word_start(byte) || s2x_is_digit(byte);
}

static inline bool s2x_is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* Whether a byte of UTF-8 belongs to a character that an earlier byte starts. */
static inline bool s2x_is_continuation(char byte) {
    return (byte & 0xc0) == 0x80;
}

bool s2x_text_equal_folded(s2x_text left, s2x_text right);

/* Whether `text` is `word`, folded. */
static inline bool s2x_text_is(s2x_text text, const char *word) {
    s2x_text other = s2x_text_from(word);
    return text.size == other.size && s2x_text_equal_folded(text, other);
}

/* A list that ends with NULL: s2x_text_is_one_of(word, S2X_WORDS("FROM", "JOIN")). */
#define S2X_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Whether `text` is in such a list, folded. */
bool s2x_text_is_one_of(s2x_text text, const char *const *words);

/* The same where case matters. */
bool s2x_string_is_one_of(const char *string, const char *const *words);

/* Orders by bytes, like strcmp. */
int s2x_text_compare(s2x_text left, s2x_text right);

s2x_text s2x_text_trim(s2x_text text);

/* Texts that are equal, folded or not, hash alike. Chain parts through `seed`. */
uint64_t s2x_text_hash(s2x_text text, uint64_t seed);

/* The candidate that `word` most likely misspells, or NULL when none is close. */
const char *s2x_text_nearest(s2x_text word, const char *const *candidates, size_t count);

#endif
