/* All that sql2sqlx knows about GoogleSQL. */
#include "stages.h"

static const s2x_stage *const stages[] = {

    &legacy_sql_stage,
    &lexer_stage,
    &splitter_stage,
    &classifier_stage,
    &scanner_stage,
    &if_not_exists_stage,
    &plain_create_stage,
    &insert_stage,
    &merge_stage,
    &pre_operations_stage,
    &drop_create_stage,
    &procedures_stage,
    &scripts_stage,
    &checks_stage,
    &typed_create_stage,
    &loads_stage,
    &upserts_stage,
    &bare_calls_stage,
    &partitions_stage,
    &tables_stage,
    &absorb_stage,
    &progress_stage,
    &exports_stage,
    &unrepeatable_stage,
    &shared_tables_stage,
    &check_columns_stage,
    &blocks_stage,
    &columns_stage,
    NULL,
};

S2X_PLUGIN("bigquery", SQL2SQLX_VERSION, stages)
