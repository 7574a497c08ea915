/* Placeholders in syntaxes that only the option `placeholders` can fill in: [NAME], <NAME> and
 * %(name)s. */
#ifndef RULES_SUGGEST_OWN_SYNTAXES_H
#define RULES_SUGGEST_OWN_SYNTAXES_H

#include "suggest/tally.h"

/* Appends the option `placeholders` if the files need it, and adds the names to `variables`. */
void write_own_syntaxes(s2x_buffer *out, tally *variables);

#endif
