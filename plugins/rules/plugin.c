/* The plugin's entry point. */
#include "stages.h"

static const s2x_stage *const stages[] = {
    &exclude_stage, &tasks_stage, &destinations_stage, &apply_stage, &compare_rules_stage,
    &suggest_stage, NULL};

S2X_PLUGIN("rules", SQL2SQLX_VERSION, stages)
