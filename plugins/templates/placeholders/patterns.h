/* The option `placeholders`: syntaxes of the user's own, such as [NAME] and %(name)s. */
#ifndef TEMPLATES_PATTERNS_H
#define TEMPLATES_PATTERNS_H

#include "options.h"
#include "placeholders/marks.h"

typedef struct placeholder_pattern placeholder_pattern;

/* `patterns` stays NULL if there are none. */
s2x_status patterns_load(s2x_context *context, const placeholder_pattern **patterns);

/* Adds the matches in the file's text to `marks`. Where two overlap, the earlier stays. */
s2x_status patterns_mark(s2x_context *context, const template_options *options, mark_list *marks);

#endif
