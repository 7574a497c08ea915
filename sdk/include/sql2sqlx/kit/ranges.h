/* Runs many small jobs on the run's threads, a range of them to a task. */
#ifndef SQL2SQLX_KIT_RANGES_H
#define SQL2SQLX_KIT_RANGES_H

#include "../host.h"
#include "memory.h"

#include <stdbool.h>

/* Runs on a worker thread, for the indexes from `first` up to `end`. Its scratch memory lasts for
 * the range. The ranges are the same on any number of threads. */
typedef s2x_status (*s2x_range_task)(s2x_context *context, uint32_t first, uint32_t end,
                                     void *data);

/* Like the host's run_tasks. */
s2x_status s2x_run_ranges(s2x_context *context, uint32_t count, s2x_range_task task, void *data);

typedef S2X_ARRAY(s2x_action *) s2x_selection;

/* Those of `actions`, such as `run->schedule`, that pass a test, in their order; scratch. Most
 * passes have work for few actions, and this looks for those on all threads. It is for the main
 * thread. If the run is interrupted, the answer is still whole, and the stage fails when it
 * returns.
 * Since 1.1. */
s2x_selection s2x_select_actions(s2x_context *context, s2x_action *const *actions, uint32_t count,
                                 bool (*test)(const s2x_action *action));

#endif
