/* Turns what the helper says about one of Airflow's jobs into a task. */
#ifndef SOURCES_AIRFLOW_JOBS_H
#define SOURCES_AIRFLOW_JOBS_H

#include <sql2sqlx/kit.h>

/* `taken` is for export_add_task. */
s2x_sql_task *add_job(s2x_context *context, s2x_map *taken, const s2x_value *job);

#endif
