/* Placeholders that are found before a text is read: those that a user's pattern matches, and the
 * variables that an engine printed. */
#ifndef TEMPLATES_MARKS_H
#define TEMPLATES_MARKS_H

#include "options.h"

typedef struct placeholder_mark {
    s2x_span span;
    s2x_text text; /* the variable's name, or what an escape stands for */
    s2x_syntax language;
    bool is_escape;
} placeholder_mark;

/* In the order of the text. */
typedef S2X_ARRAY(placeholder_mark) mark_list;

#endif
