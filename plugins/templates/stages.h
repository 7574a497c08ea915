/* The stages of the templates plugin. */
#ifndef TEMPLATES_STAGES_H
#define TEMPLATES_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage render_stage;
extern const s2x_stage run_dates_stage;
extern const s2x_stage first_run_stage;
extern const s2x_code template_codes[];

void warn_of_ignored_first_run(s2x_context *context, s2x_place place);

#endif
