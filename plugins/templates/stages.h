/* The stages of the templates plugin. */
#ifndef TEMPLATES_STAGES_H
#define TEMPLATES_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage render_stage;
extern const s2x_stage run_dates_stage;
extern const s2x_code template_codes[];

#endif
