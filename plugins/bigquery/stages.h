/* The stages of this plugin. Each is defined in the file that does its work. */
#ifndef BIGQUERY_STAGES_H
#define BIGQUERY_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage lexer_stage;
extern const s2x_stage splitter_stage;

#endif
