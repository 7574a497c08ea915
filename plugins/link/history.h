/* Who has read and changed each resource so far, as the program is walked from its start.
 *
 * A read of a view is a read of all that lies under it, but expanding each read would be quadratic
 * on a chain of views. So readers stay with the view that they named. A change walks up to find
 * them, and a read walks down to find the changes that the view's own action does not imply. Each
 * walk stops where the other kind has not been since. Functions are views too, here. */
#ifndef LINK_HISTORY_H
#define LINK_HISTORY_H

#include "uses.h"

typedef S2X_ARRAY(uint32_t) position_list;

typedef struct history {
    s2x_context *context;
    struct resource *resources;
    S2X_ARRAY(struct list_entry) entries; /* of all the lists that resources hold */
    S2X_ARRAY(struct view) views;
    S2X_ARRAY(uint32_t) stack;
    position_list found;
    uint32_t walk;
} history;

history history_new(s2x_context *context, uint32_t resource_count);

bool history_has_change(const history *past, uint32_t resource);

/* Each records what the action at `position` does, and adds to `waits` the positions of the
 * actions that it must wait for. Those may repeat, and may include its own. */
void history_read(history *past, uint32_t index, uint32_t position, position_list *waits);
void history_change(history *past, const use_list *uses, uint32_t index, uint32_t position,
                    position_list *waits);

#endif
