/* The stages of this plugin, in the order in which they run. */
#ifndef LINK_STAGES_H
#define LINK_STAGES_H

#include <sql2sqlx/kit.h>

extern const s2x_stage order_stage;
extern const s2x_stage identity_stage;
extern const s2x_stage schedule_stage;
extern const s2x_stage followers_stage;
extern const s2x_stage owners_stage;
extern const s2x_stage edges_stage;
extern const s2x_stage declarations_stage;
extern const s2x_stage bindings_stage;
extern const s2x_stage guards_stage;
extern const s2x_stage tags_stage;
extern const s2x_stage timetables_stage;

#endif
