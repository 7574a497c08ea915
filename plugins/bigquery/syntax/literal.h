/* The values of string literals and quoted names. */
#ifndef BIGQUERY_SYNTAX_LITERAL_H
#define BIGQUERY_SYNTAX_LITERAL_H

#include <sql2sqlx/kit.h>

/* The size of the escape sequence whose backslash is at `at`, or 0 if it is not a valid one. */
size_t literal_escape_size(const char *at);

/* A word as it is, or a quoted name without its quotes and escapes. It lasts for the run, and is
 * a slice of `spelling` wherever that is possible. */
s2x_text literal_name(s2x_context *context, s2x_text spelling);

/* The value of a string literal, likewise. False for one whose value may not be plain text: bytes,
 * or a string that escapes a NUL or a byte above 127. */
bool literal_string(s2x_context *context, s2x_text spelling, s2x_text *value);

#endif
