/* GoogleSQL's tokens. */
#ifndef BIGQUERY_SYNTAX_LEXER_H
#define BIGQUERY_SYNTAX_LEXER_H

#include "syntax/keywords.h"

/* Gives codes to tokens that came from another plugin's lexer. Ours have them, and end in CODE_END.
 */
void lexer_add_codes(s2x_context *context, s2x_text text, s2x_tokens tokens);

/* The first byte that is no letter, digit or underscore. */
const char *skip_word(const char *at);

#endif
