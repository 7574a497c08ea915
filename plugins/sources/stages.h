/* The stages of this plugin. Each is defined in the file that does its work. */
#ifndef SOURCES_STAGES_H
#define SOURCES_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage files_stage;
extern const s2x_stage scheduled_queries_stage;
extern const s2x_stage terraform_stage;
extern const s2x_stage catalog_stage;
extern const s2x_stage airflow_stage;
extern const s2x_stage airflow_values_stage;
extern const s2x_stage warehouse_stage;
extern const s2x_stage facts_stage;

#endif
