/* Checks and names cron schedules. */
#ifndef LINK_CRON_H
#define LINK_CRON_H

#include <sql2sqlx/kit.h>

/* The schedule as five fields of standard cron, with one space between them; or NULL. Scratch. */
const char *cron_read(s2x_context *context, const char *schedule);

/* Appends words for what `cron_read` gave: daily_0630, hourly_15, or cron_0_6_1_x_x. */
void cron_append_name(s2x_buffer *out, const char *cron);

#endif
