/* Writing an export's values as GoogleSQL, so that whatever they hold stays text. */
#ifndef SOURCES_SQL_TEXT_H
#define SOURCES_SQL_TEXT_H

#include "exports/entry.h"

/* A string literal; scratch. */
const char *sql_string(s2x_context *context, const char *text);

/* Appends the name of a column or an argument in backticks, since it may be a reserved word. */
void sql_append_field_name(export_entry *entry, s2x_buffer *out, const s2x_value *field);

/* An item of a list of columns, which must be one word. */
const char *sql_listed_word(export_entry *entry, const s2x_value *item);

/* How the value of a field is written as an option. */
typedef enum {
    OPTION_STRING,
    OPTION_NUMBER,
    OPTION_SWITCH,
    OPTION_STRINGS,        /* ["a", "b"] */
    OPTION_PAIRS,          /* [("key", "value")] */
    OPTION_MILLIS_AS_TIME, /* from milliseconds since 1970 */
    OPTION_MILLIS_AS_DAYS, /* from a number of milliseconds, like the next */
    OPTION_MILLIS_AS_MINUTES,
    OPTION_INTERVAL
} option_form;

typedef struct option_source {
    const char *option;
    const char *block; /* the map in the resource that has the field; or NULL */
    const char *field;
    option_form form;
} option_source;

/* The value of one such option, or "" if the resource lacks its field; scratch. */
const char *sql_option_value(export_entry *entry, const s2x_value *resource,
                             const option_source *row);

/* Adds `option=value` to a list with commas, for each of the rows whose field the resource has. The
 * rows end with a zeroed one. */
void sql_add_options(export_entry *entry, s2x_buffer *list, const s2x_value *resource,
                     const option_source *rows);

/* Appends `before` and OPTIONS(list), unless the list is empty. */
void sql_append_options(s2x_buffer *out, const char *before, s2x_buffer *list);

/* What PARTITION BY needs to cut a column of `type` into days, hours, months or years; scratch. */
const char *sql_partition_expression(s2x_context *context, const char *column, const char *type,
                                     const char *unit);

/* What it needs for a `rangePartitioning`; scratch. */
const char *sql_range_partition(export_entry *entry, const s2x_value *partitioning);

#endif
