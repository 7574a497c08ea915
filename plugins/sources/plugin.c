/* Where SQL, and what is known of its runs, comes from. */
#include "stages.h"

static const s2x_stage *const stages[] = {&files_stage, NULL};

S2X_PLUGIN("sources", SQL2SQLX_VERSION, stages)
