/* The parts of a suggested pipeline file. Each appends lines that belong under `options:`. */
#ifndef RULES_SUGGEST_SECTIONS_H
#define RULES_SUGGEST_SECTIONS_H

#include "suggest/guesses.h"

/* `templates`, `vars` and `parameters`. */
void write_placeholders(s2x_buffer *out);

/* `project` is the default project, which rules leave out. */
void write_destinations(s2x_buffer *out, guess_list guesses, s2x_text project);

#endif
