/* Checking and measuring UTF-8. Here a NUL is not valid, since texts end with one. */
#ifndef CORE_BASE_UTF8_H
#define CORE_BASE_UTF8_H

#include <sql2sqlx/kit.h>

/* The size of the longest valid start of `text`. */
size_t utf8_valid_size(s2x_text text);

/* A lasting copy of `string` in which U+FFFD stands for each byte that is not valid. */
const char *utf8_keep_repaired(s2x_context *context, const char *string);

s2x_text utf8_without_mark(s2x_text text);

/* LF, CRLF and a lone CR each end a line. `text[size]` must be readable in both calls. */
uint32_t utf8_count_lines(const char *text, size_t size);
s2x_position utf8_advance(s2x_position position, const char *text, size_t size);

#endif
