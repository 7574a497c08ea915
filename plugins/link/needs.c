#include "needs.h"

need_table needs_new(s2x_context *context, uint32_t limit) {
    return (need_table){.context = context,
                        .limit = limit,
                        .marks = S2X_SCRATCH(context, uint32_t, context->run->schedule_count)};
}

void needs_remove_repeats(need_table *table, const s2x_action *action, need_list *list) {
    needs_clear_marks(table);
    needs_mark(table, action);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        if (needs_mark(table, list->items[index].needed)) {
            list->items[kept++] = list->items[index];
        }
    }
    list->count = kept;
}

void needs_append(s2x_context *context, need_list *list, const s2x_reason *needs, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        S2X_PUSH(context, *list) = needs[index];
    }
}

void needs_assign(s2x_context *context, s2x_action *action, const need_list *list) {
    action->need_count = action->reason_count = list->count;
    if (!list->count) {
        return;
    }
    action->reasons = s2x_keep_bytes(context, list->items, list->count * sizeof(s2x_reason));
    action->needs = S2X_NEW(context, s2x_action *, list->count);
    for (uint32_t index = 0; index < list->count; index++) {
        action->needs[index] = list->items[index].needed;
    }
}
