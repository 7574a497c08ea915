/* Writing users' text so that it stays text. */
#ifndef LINEAGE_QUOTING_H
#define LINEAGE_QUOTING_H

#include <sql2sqlx/kit.h>

#include <jansson.h>

/* On one line and harmless to a terminal: control characters become escapes such as \n. */
void append_visible(s2x_buffer *out, s2x_text text);

/* Between two `quote`s, with backslash escapes that Python and Cypher both read. */
void append_quoted(s2x_buffer *out, s2x_text text, char quote);

/* A JSON string. Text that is not UTF-8, as a file name may be, has `?` for its high bytes. */
json_t *json_text(s2x_context *context, s2x_text text);

/* The known columns of a table: each has a name, and a type if DDL gives one. */
json_t *json_columns(s2x_context *context, const s2x_column *column);

/* Appends `value` on one line, and releases it. */
void append_json(s2x_buffer *out, json_t *value);

/* The same as append_json of json_text, and quicker for a plain name. */
void append_json_text(s2x_buffer *out, s2x_text text);

/* Starts the next item of an array that is written an item a line, after its `[`. */
void begin_json_row(s2x_buffer *out);

#endif
