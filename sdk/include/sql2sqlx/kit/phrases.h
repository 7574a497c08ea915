/* Making phrases: texts that know which of their bytes are the values of variables. */
#ifndef SQL2SQLX_KIT_PHRASES_H
#define SQL2SQLX_KIT_PHRASES_H

#include "buffer.h"
#include "memory.h"

/* s2x_phrase_builder out = {.text = {.context = context}}. Append plain text to `out.text`. */
typedef struct s2x_phrase_builder {
    s2x_buffer text;
    S2X_ARRAY(s2x_substitution) variables;
} s2x_phrase_builder;

/* `variable` gives all but the spans. */
void s2x_append_variable(s2x_phrase_builder *out, const s2x_substitution *variable, s2x_text value);
void s2x_append_phrase(s2x_phrase_builder *out, s2x_phrase phrase);

/* The project variable `name`, with its value under `vars` or else a stand-in. */
void s2x_append_project_variable(s2x_phrase_builder *out, s2x_text name);

/* What was appended. It lasts for the run, and a NUL follows its text. */
s2x_phrase s2x_finish_phrase(s2x_phrase_builder *out);

/* Fills in each {{ name }} of a short text, such as a table's name in a pipeline file. A name in
 * the map `constants` gives plain text. Any other is a project variable, with its value under
 * `vars` or else a stand-in. False if a pair of braces holds anything but a name. */
bool s2x_fill_phrase(s2x_context *context, s2x_text text, const s2x_value *constants,
                     s2x_phrase *filled);

/* Fills in only the constants, and leaves all else as it is. The result lasts for the run. */
s2x_text s2x_fill_constants(s2x_context *context, s2x_text text, const s2x_value *constants);

#endif
