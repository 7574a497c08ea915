/* Linker passes that know no dialect and no output target. */
#include "stages.h"

static const s2x_stage *const stages[] = {&order_stage,        &identity_stage,   &schedule_stage,
                                          &followers_stage,    &owners_stage,     &edges_stage,
                                          &declarations_stage, &bindings_stage,   &guards_stage,
                                          &tags_stage,         &timetables_stage, NULL};

S2X_PLUGIN("link", SQL2SQLX_VERSION, stages)
