/* Whether what looks like a construct is one. JSON, patterns, JavaScript and GoogleSQL itself all
 * have braces and dollar signs, so that depends on where it stands and on which syntaxes are on. */
#ifndef TEMPLATES_RELEVANCE_H
#define TEMPLATES_RELEVANCE_H

#include "options.h"
#include "placeholders/surroundings.h"

bool construct_counts(const template_options *options, const surroundings *place,
                      const s2x_construct *found);

/* Of one that counts: it may still be a string's own text, as '{0}' may, or '${price:-0}' with no
 * such variable. */
bool construct_is_doubtful(const template_options *options, const surroundings *place,
                           const s2x_construct *found);

/* Whether the word that it starts with is a variable with a value. */
bool construct_has_value(const template_options *options, const s2x_construct *found);

#endif
