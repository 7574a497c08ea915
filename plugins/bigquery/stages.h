/* The stages of this plugin. Each is defined in the file that does its work. */
#ifndef BIGQUERY_STAGES_H
#define BIGQUERY_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage legacy_sql_stage;
extern const s2x_stage lexer_stage;
extern const s2x_stage splitter_stage;
extern const s2x_stage classifier_stage;
extern const s2x_stage scanner_stage;
extern const s2x_stage if_not_exists_stage;
extern const s2x_stage plain_create_stage;
extern const s2x_stage insert_stage;
extern const s2x_stage merge_stage;
extern const s2x_stage pre_operations_stage;
extern const s2x_stage drop_create_stage;
extern const s2x_stage procedures_stage;
extern const s2x_stage scripts_stage;
extern const s2x_stage checks_stage;
extern const s2x_stage typed_create_stage;
extern const s2x_stage loads_stage;
extern const s2x_stage upserts_stage;
extern const s2x_stage bare_calls_stage;
extern const s2x_stage partitions_stage;
extern const s2x_stage tables_stage;
extern const s2x_stage absorb_stage;
extern const s2x_stage progress_stage;
extern const s2x_stage exports_stage;
extern const s2x_stage unrepeatable_stage;
extern const s2x_stage shared_tables_stage;
extern const s2x_stage check_columns_stage;
extern const s2x_stage blocks_stage;
extern const s2x_stage columns_stage;

#endif
