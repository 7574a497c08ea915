/* A baseline is an earlier JSON report. Each of its warnings accepts one warning of this run. */
#ifndef CORE_REPORT_BASELINE_H
#define CORE_REPORT_BASELINE_H

#include "run/run.h"

typedef struct baseline baseline;

/* Reads the report that the option `given` names. */
s2x_status baseline_read(s2x_context *context, const s2x_value *given, baseline **read);

/* For each of the run's warnings, whether the baseline has it; scratch. Call it once. */
const bool *baseline_match(s2x_context *context, baseline *known);

#endif
