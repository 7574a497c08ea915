/* The `dataform` plugin: fits the graph to Dataform, writes it as SQLX and verifies the result. */
#include "stages.h"

static const s2x_stage *const stages[] = {
    &tables_stage, &outputs_stage,   &names_stage,   &limits_stage, &regions_stage,
    &emit_stage,   &schedules_stage, &compare_stage, &verify_stage, NULL,
};

S2X_PLUGIN("dataform", SQL2SQLX_VERSION, stages)
