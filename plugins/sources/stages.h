/* The stages of this plugin. Each is defined in the file that does its work. */
#ifndef SOURCES_STAGES_H
#define SOURCES_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage files_stage;

#endif
