/* Reading options. */
#ifndef SQL2SQLX_KIT_OPTIONS_H
#define SQL2SQLX_KIT_OPTIONS_H

#include "../host.h"

#include <stdbool.h>

/* The text of an option, or NULL when it has no value. */
const char *s2x_option_text(s2x_context *context, const char *name);

bool s2x_option_is(s2x_context *context, const char *name, const char *text);

static inline bool s2x_option_on(s2x_context *context, const char *name) {
    return s2x_option_is(context, name, "true");
}

/* The first item of a list or map option, or NULL. */
const s2x_value *s2x_option_items(s2x_context *context, const char *name);

/* The item of a map that has `key`, or NULL. */
const s2x_value *s2x_value_find(const s2x_value *map, const char *key);

/* The path that a scalar names. In a pipeline file it is relative to that file; scratch. */
const char *s2x_value_path(s2x_context *context, const s2x_value *path);

/* A copy of `value`, which shares its items, at the end of `parent` or with NULL alone. */
s2x_value *s2x_copy_value(s2x_context *context, s2x_value *parent, const s2x_value *value);

#endif
