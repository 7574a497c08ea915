/* What all importers do: read an export or a folder of them, and add tasks under fit paths. */
#ifndef SOURCES_EXPORT_H
#define SOURCES_EXPORT_H

#include <sql2sqlx/kit.h>

typedef S2X_ARRAY(const s2x_value *) value_list;

/* Adds the values at the top of each file to `values`, and for a list there, its items. It ends the
 * run if a file is malformed, or if it holds something and nothing of `format`. */
s2x_status export_read(s2x_context *context, const char *location, const char *format,
                       value_list *values);

/* `name` as one part of a path: "Top pages (EU)" gives Top_pages_EU; scratch. */
const char *export_path_part(s2x_context *context, const char *name);

/* Adds a task whose SQL is no template, at `stem`.sql, or else at `stem`_2.sql and so on. `taken`
 * holds the stems so far. */
s2x_sql_task *export_add_task(s2x_context *context, s2x_map *taken, const char *stem);

#endif
