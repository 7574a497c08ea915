/* What is known of BigQuery's own functions and literals. */
#ifndef BIGQUERY_CATALOG_BUILTINS_H
#define BIGQUERY_CATALOG_BUILTINS_H

#include "syntax/cursor.h"

/* Whether a function with a name of one word, such as SUM, makes one value of many rows. */
bool builtin_is_aggregate(s2x_text name);

/* The type that a function gives, or NULL if there is any doubt. `argument` is the type of its
 * first argument, or NULL. The DATE of `DATE '2025-01-31'` counts as a function. */
const s2x_field *builtin_result_type(s2x_text name, const s2x_field *argument);

/* The type of the number, string, TRUE or FALSE at the cursor; NULL for any other token. */
const s2x_field *builtin_literal_type(const cursor *at);

#endif
