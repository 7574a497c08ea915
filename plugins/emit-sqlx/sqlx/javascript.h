/* JavaScript literals that both Node and Dataform's own, simpler lexer read back as they were. */
#ifndef DATAFORM_SQLX_JAVASCRIPT_H
#define DATAFORM_SQLX_JAVASCRIPT_H

#include <sql2sqlx/kit.h>

/* What goes between the backticks of a template literal. */
void append_template_text(s2x_buffer *out, s2x_text text);

bool fits_in_quotes(s2x_text text);

/* A quoted string where that is safe, and else a template literal. */
void append_string_literal(s2x_buffer *out, s2x_text text);

#endif
