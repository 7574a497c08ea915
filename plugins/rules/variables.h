/* Template variables in the names that a pipeline file gives. The preprocessor puts a stand-in,
 * UNSET_name, for a variable without a value. A rule that spells the variable gets the same one, so
 * it agrees with the SQL before the value is known and after. */
#ifndef RULES_VARIABLES_H
#define RULES_VARIABLES_H

#include "form.h"

bool has_stand_in(s2x_text name);

/* The text of `table` with a value or a stand-in for each {{ name }}; it lasts for the run. With
 * `quoted`, a PCRE2 substitution takes those literally. */
const char *fill_placeholders(form *sheet, const s2x_value *table, bool quoted);

/* One use of each of the estate's variables, by its stand-in; scratch. */
s2x_map index_stand_ins(s2x_context *context);

/* `name` with {{ name }} for each stand-in; scratch. */
s2x_text restore_placeholders(s2x_context *context, const s2x_map *stand_ins, s2x_text name);

#endif
