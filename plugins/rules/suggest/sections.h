/* The parts of a suggested pipeline file. Each appends lines that belong under `options:`. */
#ifndef RULES_SUGGEST_SECTIONS_H
#define RULES_SUGGEST_SECTIONS_H

#include "suggest/guesses.h"

/* `templates`, `vars` and `parameters`. */
void write_placeholders(s2x_buffer *out);

/* `project` is the default project, which rules leave out. */
void write_destinations(s2x_buffer *out, guess_list guesses, s2x_text project);

/* "1 file", "2 files". */
static inline const char *counted(s2x_context *context, uint32_t count, const char *noun) {
    return s2x_format(context, "%u %s%s", count, noun, count == 1 ? "" : "s");
}

#endif
