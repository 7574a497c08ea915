/* Keeps the number of an action's edges within a limit. When a TRUNCATE must wait for the sixty
 * rebuilds before it, one of those waits for ten others and so relays them.
 *
 * A relay only ever waits for actions that come before it in its own file. The file ran them in
 * that order, and stopped if one failed, so the new edges take away nothing but parallelism. */
#include "needs.h"

/* Marks the owners of what an action names. Outputs refer to those, which is an edge whether or not
 * it is a need. Returns their number, with that of the names which may yet get a declaration. */
static uint32_t mark_owners(need_table *table, const s2x_action *action) {
    uint32_t count = 0;
    s2x_map external = {0};
    needs_clear_marks(table);
    for (s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        const s2x_object *object = mention->object;
        if (!object || object->owner == action) {
            continue;
        }
        if (object->owner && object->owner->file) {
            count += needs_mark(table, object->owner);
        } else if (object->owner || !(object->flags & S2X_OBJECT_CREATED)) {
            s2x_map_add(table->context, &external, S2X_KEY(object->index));
        }
    }
    return count + external.count;
}

static uint32_t count_edges(need_table *table, const s2x_action *action, const need_list *list) {
    uint32_t count = mark_owners(table, action);
    for (uint32_t index = 0; index < list->count; index++) {
        count += !needs_is_marked(table, list->items[index].needed);
    }
    return count;
}

/* By file, and within a file from the last to the first. */
static int compare_needs(const void *left, const void *right) {
    const s2x_action *one = ((const s2x_reason *)left)->needed;
    const s2x_action *other = ((const s2x_reason *)right)->needed;
    if (one->file != other->file) {
        return one->file->index < other->file->index ? -1 : 1;
    }
    return (one->position < other->position) - (one->position > other->position);
}

static bool can_relay(const s2x_action *relay, const s2x_action *other) {
    return relay->file == other->file && other->first->span.start < relay->first->span.start;
}

/* The sorted list is a queue of relays. The first takes over as many as it has room for, those take
 * over the next ones, and so on. That makes a wide tree, and not a chain. Returns the needs that
 * were taken over, which are at most `excess`. */
static need_list hand_over(need_table *table, const need_list *sorted, uint32_t excess) {
    need_list relayed = {0};
    need_list own = {0};
    uint32_t next = 0;
    for (uint32_t index = 0; index < sorted->count && relayed.count < excess; index++) {
        s2x_action *relay = sorted->items[index].needed;
        next = next > index ? next : index + 1;
        if (next == sorted->count || !can_relay(relay, sorted->items[next].needed)) {
            continue;
        }
        own.count = 0;
        needs_append(table->context, &own, relay->reasons, relay->reason_count);
        for (uint32_t edges = count_edges(table, relay, &own);
             edges < table->limit && relayed.count < excess && next < sorted->count &&
             can_relay(relay, sorted->items[next].needed);
             edges++, next++) {
            s2x_reason need = {.needed = sorted->items[next].needed, .kind = S2X_REASON_RELAY};
            S2X_PUSH(table->context, own) = need;
            S2X_PUSH(table->context, relayed) = need;
        }
        needs_remove_repeats(table, relay, &own);
        needs_assign(table->context, relay, &own);
    }
    return relayed;
}

static void remove_marked(const need_table *table, need_list *list) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        if (!needs_is_marked(table, list->items[index].needed)) {
            list->items[kept++] = list->items[index];
        }
    }
    list->count = kept;
}

void needs_shorten(need_table *table, need_list *list, uint32_t room) {
    if (!table->limit || list->count <= room) {
        return;
    }
    need_list sorted = {0};
    needs_append(table->context, &sorted, list->items, list->count);
    S2X_SORT(sorted, compare_needs);
    need_list relayed = hand_over(table, &sorted, list->count - room);
    needs_clear_marks(table);
    for (uint32_t index = 0; index < relayed.count; index++) {
        needs_mark(table, relayed.items[index].needed);
    }
    remove_marked(table, list);
}

/* Takes off the list what another of its actions waits for anyway, which costs no parallelism. */
static void remove_implied(need_table *table, need_list *list) {
    needs_clear_marks(table);
    for (uint32_t index = 0; index < list->count; index++) {
        const s2x_action *needed = list->items[index].needed;
        for (uint32_t inner = 0; inner < needed->need_count && inner < table->limit; inner++) {
            needs_mark(table, needed->needs[inner]);
        }
    }
    remove_marked(table, list);
}

static uint32_t count_mentions(const s2x_action *action) {
    uint32_t count = 0;
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        count++;
    }
    return count;
}

void needs_fit_to_limit(need_table *table, const s2x_action *action, need_list *list) {
    if (!table->limit || list->count + count_mentions(action) <= table->limit ||
        count_edges(table, action, list) <= table->limit) {
        return;
    }
    /* An owner stays an edge whatever is done here, so only the others are worth moving. */
    uint32_t owners = mark_owners(table, action);
    need_list movable = {0};
    uint32_t kept = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        if (needs_is_marked(table, list->items[index].needed)) {
            list->items[kept++] = list->items[index];
        } else {
            S2X_PUSH(table->context, movable) = list->items[index];
        }
    }
    list->count = kept;
    remove_implied(table, &movable);
    needs_shorten(table, &movable, owners < table->limit ? table->limit - owners : 0);
    needs_append(table->context, list, movable.items, movable.count);
}
