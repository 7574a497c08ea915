/* Remembers who has read and changed each resource, while the program is walked from its start,
 * and tells each action whom it must wait for.
 *
 * For a table that is simple. A reader waits for the last action that changed it. An action that
 * changes it waits for that action too, and for everyone who has read the table since.
 *
 * Views are the hard part, and here a function counts as a view:
 *
 *     CREATE VIEW v AS SELECT * FROM t;
 *     INSERT INTO t ...;                  -- waits for v, which read t
 *     CREATE TABLE r AS SELECT * FROM v;  -- waits for the INSERT, although it never names t
 *     TRUNCATE TABLE t;                   -- waits for r
 *
 * To record each read of v as a read of all that lies under v would take quadratic time on a chain
 * of views. So a read is recorded only for the view that it names. A change to t then searches
 * upwards for readers, and a read of v searches downwards for changes. Both searches skip the views
 * where nothing has happened since the last search. */
#ifndef LINK_HISTORY_H
#define LINK_HISTORY_H

#include "needs.h"
#include "uses.h"

typedef struct history history;

history *history_new(s2x_context *context, uint32_t resource_count);

bool history_has_change(const history *past, uint32_t resource);

/* Each records one use by `action`, and adds the actions that it must wait for to `waits`. Those
 * may repeat, and may include the action itself. A change is given as one of a list of uses, since
 * the creation of a view comes with the reads of its body. */
void history_read(history *past, const s2x_action *action, uint32_t resource, need_list *waits);
void history_change(history *past, const s2x_action *action, const use_list *uses, uint32_t index,
                    need_list *waits);

#endif
