/* Looking up the values of template variables. Since 1.1. */
#ifndef SQL2SQLX_KIT_VALUES_H
#define SQL2SQLX_KIT_VALUES_H

#include "map.h"

/* People type names as their files spell them, so @day and .day both mean `day`. */
s2x_text s2x_value_name(const s2x_value *item);

/* Adds the items of a map such as `vars` to an index of s2x_value by name. Those of inner maps get
 * dotted names, so {params: {day: 1}} and {params.day: 1} give the same. The last of a name wins.
 * `map` may be NULL. */
void s2x_index_values(s2x_context *context, s2x_map *index, const s2x_value *map);

#endif
