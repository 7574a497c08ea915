/* The edges that matter only when something fails. A file stopped at its first error, but a graph
 * goes on with all that does not wait for the failed action:
 *
 *     INSERT INTO facts SELECT * FROM raw WHERE day > (SELECT day FROM mark);
 *     UPDATE progress SET done = TRUE WHERE TRUE;   -- shares no table with the INSERT
 *
 * So there are three more rules. An action that running again would not undo waits for all that
 * comes before it in its file. All that follows a check waits for the check. And a task waits for
 * all the actions of the tasks that it ran `after`. Each rule adds only the edges that the others
 * don't imply. */
#ifndef LINK_FAILURES_H
#define LINK_FAILURES_H

#include "needs.h"
#include "predecessors.h"
#include "uses.h"

typedef struct failure_planner failure_planner;

failure_planner *failures_new(need_table *table, const predecessor_index *predecessors,
                              uint32_t resource_count);

/* Call it for each action in the order of the schedule. `needs` holds those that its uses give it,
 * with any repeats, and gets the others. */
void failures_add_needs(failure_planner *planner, s2x_action *action, const use_list *uses,
                        need_list *needs);

#endif
