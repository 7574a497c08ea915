/* Making plain, distinct words out of any text, for actions, files and variables. Since 1.1. */
#ifndef SQL2SQLX_KIT_WORDS_H
#define SQL2SQLX_KIT_WORDS_H

#include "map.h"
#include "pieces.h"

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

/* Whether YAML would read this word as something other than text, if it had no quotes. */
bool s2x_is_yaml_keyword(s2x_text word);

/* copy.sql gives `copy`, and its task for the table `orders` gives `copy_orders`. */
void s2x_append_source_name(s2x_buffer *out, const s2x_file *file);

/* What an action is called, before that is cleaned and made unique: `orders` for the owner of that
 * table, `orders_insert` for an INSERT into it, and otherwise its source name. With `lasting` it
 * holds no variable's value. It starts a walk of its own; scratch. */
s2x_text s2x_describe_action(s2x_walk *walk, const s2x_action *action, bool lasting);

/* "orders.sql:3", safe to stand in a line comment. */
void s2x_append_source_line(s2x_buffer *out, const s2x_action *action);

/* Text that every provenance comment holds, for the `signature` of an emitter. */
#define S2X_PROVENANCE_SIGNATURE " converted by sql2sqlx v"

/* -- source: orders.sql:3 (CREATE TABLE converted by sql2sqlx v1.0.0) */
void s2x_append_provenance(s2x_buffer *out, const s2x_action *action);

#endif
