#include "stages.h"

static const s2x_stage *const stages[] = {&render_stage, &run_dates_stage, &first_run_stage, NULL};

S2X_PLUGIN("templates", SQL2SQLX_VERSION, stages)
