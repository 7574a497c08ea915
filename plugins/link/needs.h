/* The edges of the graph, while they are being made. */
#ifndef LINK_NEEDS_H
#define LINK_NEEDS_H

#include <sql2sqlx/kit.h>

typedef S2X_ARRAY(s2x_reason) need_list;

typedef struct need_table {
    s2x_context *context;
    uint32_t limit;  /* the most actions that one should wait for directly; 0 for any number */
    uint32_t *marks; /* by position: it is in the set in hand if this is `mark` */
    uint32_t mark;
} need_table;

need_table needs_new(s2x_context *context, uint32_t limit);

/* Takes the repeats off an action's list, and the action itself. The first reason stays. */
void needs_remove_repeats(need_table *table, const s2x_action *action, need_list *list);

void needs_append(s2x_context *context, need_list *list, const s2x_reason *needs, uint32_t count);

/* Gives an action its `needs` and `reasons`. */
void needs_assign(s2x_context *context, s2x_action *action, const need_list *list);

/* relays.c: if an action's list is over the limit, has some of its actions wait for the others. */
void needs_fit_to_limit(need_table *table, const s2x_action *action, need_list *list);

/* relays.c: shortens a list of one file's actions to `room` in the same way, as far as it can. */
void needs_shorten(need_table *table, need_list *list, uint32_t room);

/* A set of actions that costs nothing to empty. There is only one at a time. */
static inline void needs_clear_marks(need_table *table) {
    table->mark++;
}

static inline bool needs_is_marked(const need_table *table, const s2x_action *action) {
    return table->marks[action->position] == table->mark;
}

/* Returns whether the action is new to the set. */
static inline bool needs_mark(need_table *table, const s2x_action *action) {
    bool is_new = !needs_is_marked(table, action);
    table->marks[action->position] = table->mark;
    return is_new;
}

#endif
