/* Template variables in the names that a pipeline file gives. The preprocessor puts a stand-in,
 * UNSET_name, for a variable without a value. A rule that spells the variable gets the same one, so
 * it agrees with the SQL before the value is known and after. */
#ifndef RULES_VARIABLES_H
#define RULES_VARIABLES_H

#include "form.h"

bool has_stand_in(s2x_text name);

/* One use of each of the input's variables, by its stand-in; scratch. */
s2x_map index_stand_ins(s2x_context *context);

/* `name` with {{ name }} for each stand-in; scratch. */
s2x_text restore_placeholders(s2x_context *context, const s2x_map *stand_ins, s2x_text name);

#endif
