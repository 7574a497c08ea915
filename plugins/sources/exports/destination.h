/* Gives a task the destination of a query job, as a scheduler had it. */
#ifndef SOURCES_DESTINATION_H
#define SOURCES_DESTINATION_H

#include "exports/entry.h"

/* A job names only a column and a unit such as DAY. The PARTITION BY that says the same depends on
 * the column's type, which is known later, so a task keeps the two in custom settings. */
#define SETTING_PARTITION_COLUMN "sources.partition-column"
#define SETTING_PARTITION_UNIT "sources.partition-unit"

/* A name in which {run_date}, {run_time-1h|"%Y%m%d"} and {{name}} are variables. */
s2x_phrase destination_phrase(export_entry *entry, const s2x_value *place, const char *name);

/* `table` is such a name, perhaps with a `$` and a partition. `mode` is a write disposition. */
void destination_set(export_entry *entry, s2x_sql_task *task, const s2x_value *place,
                     const char *table, const char *mode);

/* Each of these does nothing for "". */
void destination_partition_by(export_entry *entry, s2x_sql_task *task, const char *column,
                              const char *unit);
void destination_encrypt(export_entry *entry, s2x_sql_task *task, const char *key);

/* Makes it a task that loads a table from elsewhere, or with "" the tables of a dataset. */
void destination_set_loaded(s2x_context *context, s2x_sql_task *task, const char *project,
                            const char *dataset, const char *table);

#endif
