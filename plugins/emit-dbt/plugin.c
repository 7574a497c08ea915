/* The `dbt` plugin: fits the graph to dbt's adapter for BigQuery, and writes it as a project. */
#include "stages.h"

static const s2x_stage *const stages[] = {&forms_stage, &names_stage, &gaps_stage, &emit_stage,
                                          NULL};

S2X_PLUGIN("dbt", SQL2SQLX_VERSION, stages)
