/* Runs many small jobs on the run's threads, a range of them to a task. */
#ifndef SQL2SQLX_KIT_RANGES_H
#define SQL2SQLX_KIT_RANGES_H

#include "../host.h"

/* Runs on a worker thread, for the indexes from `first` up to `end`. Its scratch memory lasts for
 * the range. The ranges are the same on any number of threads. */
typedef s2x_status (*s2x_range_task)(s2x_context *context, uint32_t first, uint32_t end,
                                     void *data);

/* Like the host's run_tasks. */
s2x_status s2x_run_ranges(s2x_context *context, uint32_t count, s2x_range_task task, void *data);

#endif
