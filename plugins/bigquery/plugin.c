/* All that sql2sqlx knows about GoogleSQL. */
#include "stages.h"

static const s2x_stage *const stages[] = {
    &lexer_stage,
    &splitter_stage,
    NULL,
};

S2X_PLUGIN("bigquery", SQL2SQLX_VERSION, stages)
