/* Where SQL, and what is known of its runs, comes from. */
#include "stages.h"

static const s2x_stage *const stages[] = {&files_stage,
                                          &scheduled_queries_stage,
                                          &terraform_stage,
                                          &catalog_stage,
                                          &airflow_stage,
                                          &airflow_values_stage,
                                          &warehouse_stage,
                                          &facts_stage,
                                          NULL};

S2X_PLUGIN("sources", SQL2SQLX_VERSION, stages)
