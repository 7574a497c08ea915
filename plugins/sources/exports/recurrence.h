/* Turns the schedule of a transfer, such as "every mon,fri 06:30", into cron. */
#ifndef SOURCES_RECURRENCE_H
#define SOURCES_RECURRENCE_H

#include <sql2sqlx/kit.h>

typedef struct cron_schedule {
    const char *cron; /* NULL if cron cannot say it; scratch */
    /* "every 6 hours" counts from some first run. With none given, midnight was taken. */
    bool start_is_assumed;
} cron_schedule;

/* `one_run` is the time of any one run, as in 2025-01-31T06:30:00Z, or "". */
cron_schedule recurrence_to_cron(s2x_context *context, const char *schedule, const char *one_run);

#endif
