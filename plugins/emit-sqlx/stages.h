/* The stages of the `dataform` plugin, in the order in which they run. */
#ifndef DATAFORM_STAGES_H
#define DATAFORM_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage tables_stage;
extern const s2x_stage outputs_stage;
extern const s2x_stage names_stage;
extern const s2x_stage limits_stage;
extern const s2x_stage regions_stage;
extern const s2x_stage emit_stage;
extern const s2x_stage schedules_stage;
extern const s2x_stage compare_stage;
extern const s2x_stage verify_stage;

#endif
