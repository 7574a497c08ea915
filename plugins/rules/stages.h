/* The stages of this plugin: what users declare in a pipeline file in place of writing C. */
#ifndef RULES_STAGES_H
#define RULES_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage exclude_stage;
extern const s2x_stage tasks_stage;
extern const s2x_stage destinations_stage;
extern const s2x_stage apply_stage;
extern const s2x_stage compare_rules_stage;
extern const s2x_stage suggest_stage;

#endif
