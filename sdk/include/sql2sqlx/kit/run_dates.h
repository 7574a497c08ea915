/* The dates that a scheduler gives to each run, as SQL over two variables: `run_date`, which holds
 * SQL for a DATE, and `run_time`, which holds SQL for the TIME of that day. Since 1.1.
 *
 * A run date has a name that says all about it: a root, any steps, and perhaps a format.
 *
 *     ds_nodash                             one of Airflow's
 *     run_time                              a scheduled query's; so is run_date
 *     ds_minus_7_days                       steps add days, months or seconds
 *     logical_date_start_of_month           or go back to the start of a unit
 *     ts_bucket_600_seconds                 or of a stretch of so many seconds
 *     run_time_minus_3600_seconds_as_%Y%m   the format is that of FORMAT_DATETIME */
#ifndef SQL2SQLX_KIT_RUN_DATES_H
#define SQL2SQLX_KIT_RUN_DATES_H

#include "../host.h"

#include <stdbool.h>

typedef struct s2x_date_root {
    const char *name;
    const char *format; /* in which it is printed */
    int days;           /* after the date of the run */
    int periods;        /* of the schedule, likewise */
    bool is_text;       /* otherwise it is an object, with methods such as strftime */
    bool is_airflow;
} s2x_date_root;

/* It ends with a zeroed row. */
extern const s2x_date_root s2x_date_roots[];

/* The root of a run date's name, or NULL if it is not one. `format` may be NULL. */
const s2x_date_root *s2x_read_run_date(s2x_text name, s2x_text *format);

/* Whether run dates become SQL in this task: it asks for that, or the user gave `run-date`. */
bool s2x_task_is_dated(s2x_context *context, const s2x_sql_task *task);

typedef struct s2x_date_sql {
    s2x_phrase phrase; /* scratch; it is empty if there is no SQL for the name */
    /* What had to be assumed, such as "the schedule was daily"; or NULL. */
    const char *assumption;
} s2x_date_sql;

/* SQL of the `type` "DATE", "DATETIME", "TIMESTAMP", "STRING" or "INT64". The last two are what the
 * name prints; the others have a time of day only if that prints one.
 *
 * The value of `run_date` is the option `run-date`, or else the task's parameter `run_date`, or
 * else today. That of `run_time` is the option `run-time`, or else the time now; but for Airflow's
 * names in a task without S2X_TASK_DATED, it is the time of the schedule. */
s2x_date_sql s2x_run_date_sql(s2x_context *context, const s2x_sql_task *task, s2x_text name,
                              const char *type);

#endif
