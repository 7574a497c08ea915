/* Making plain, distinct words out of any text, for actions, files and variables. */
#ifndef DATAFORM_GRAPH_SPELLING_H
#define DATAFORM_GRAPH_SPELLING_H

#include <sql2sqlx/kit.h>

/* Whether `text` is a JavaScript identifier that is an ordinary key of an object. */
bool is_plain_key(s2x_text text);

/* Appends `text` with each run of other characters than A-Z, a-z, 0-9 and `_` as one `_`, and
 * without `_` at either end. If nothing is left, appends `fallback`. */
void append_word(s2x_buffer *out, s2x_text text, const char *fallback);

/* The same, and safe as a file name on any system. */
void append_file_stem(s2x_buffer *out, s2x_text text);

/* Records a word as it is, and says whether it was free. The map borrows it. */
bool reserve_word(s2x_context *context, s2x_map *taken, s2x_text word);

/* The buffer's text, with _2, _3 and so on if it is taken, and then `ending`. The result lasts for
 * the run, and the buffer is left empty. */
const char *claim_word(s2x_buffer *word, s2x_map *taken, const char *ending);

#endif
