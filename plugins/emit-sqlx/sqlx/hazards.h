/* The tokens that Dataform's lexer would misread. It knows no `#` comments, no quoted names and no
 * escaped quotes in triple-quoted strings, and it makes the text a JavaScript template literal. */
#ifndef DATAFORM_SQLX_HAZARDS_H
#define DATAFORM_SQLX_HAZARDS_H

#include <sql2sqlx/kit.h>

/* False when no token of this valid SQL can be hazardous, which saves lexing it. */
bool may_hold_hazard(const char *sql);

bool is_hazardous(uint16_t kind, s2x_text token);

/* Dataform's CLI breaks SQL whose last line holds `--`, even in a string. */
bool last_line_has_dashes(s2x_text sql);

#endif
