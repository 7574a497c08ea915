/* Making plain, distinct words out of any text, for actions, files and variables. Since 1.1. */
#ifndef SQL2SQLX_KIT_WORDS_H
#define SQL2SQLX_KIT_WORDS_H

#include "buffer.h"
#include "map.h"

/* Whether `text` is a JavaScript identifier that is an ordinary key of an object. */
bool s2x_is_plain_key(s2x_text text);

/* Appends `text` with each run of other characters than A-Z, a-z, 0-9 and `_` as one `_`, and
 * without `_` at either end. If nothing is left, appends `fallback`. */
void s2x_append_word(s2x_buffer *out, s2x_text text, const char *fallback);

/* Records a word as it is, and says whether it was free. The map borrows it. */
bool s2x_reserve_word(s2x_context *context, s2x_map *taken, s2x_text word);

/* The buffer's text, with _2, _3 and so on if it is taken, and then `ending`. The result lasts for
 * the run, and the buffer is left empty. */
const char *s2x_claim_word(s2x_buffer *word, s2x_map *taken, const char *ending);

#endif
