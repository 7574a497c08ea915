/* The settings that dbt has keys of its own for. It takes their values apart, and not as SQL. */
#ifndef DBT_GRAPH_SETTINGS_H
#define DBT_GRAPH_SETTINGS_H

#include <sql2sqlx/kit.h>

/* What dbt's `partition_by` holds. */
typedef struct partitioning {
    s2x_text field;
    const char *data_type; /* NULL if dbt can't express the partitioning */
    s2x_text granularity;
    s2x_text range[3]; /* for int64: the start, the end and the interval */
} partitioning;

/* DATE(column) is taken to be of a TIMESTAMP. The result is scratch. */
partitioning read_partitioning(s2x_context *context, const s2x_action *action,
                               const s2x_setting *setting);

/* The value of a table option as Jinja, if dbt has a key of that name for it; or NULL. */
const char *find_native_option(s2x_context *context, const s2x_action *action,
                               const s2x_setting *option);

#endif
