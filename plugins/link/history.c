#include "history.h"

#include <stdlib.h>

/* A time is a position plus one, and a link is an index plus one, so that zero is "none". */

typedef struct list_entry {
    uint32_t next;
    uint32_t value;
} list_entry;

typedef struct resource {
    uint32_t changed_at;
    uint32_t readers;    /* a list of times, the latest first */
    uint32_t dependents; /* a list of links to the views whose bodies read it */
    uint32_t view;       /* a link to its current definition, if it has a body */
} resource;

typedef struct view {
    uint32_t resource;
    uint32_t body; /* a list of resources */
    uint32_t defined_at;
    /* Fresh: `pending` is up to date, and so is every view below. Otherwise neither this view nor
     * one above it has been read since `stale_at`. */
    bool fresh;
    uint32_t stale_at;
    uint32_t last_walk;
    uint32_t *pending; /* the times of the changes below it since it was defined */
    uint32_t pending_count;
} view;

history history_new(s2x_context *context, uint32_t resource_count) {
    return (history){.context = context,
                     .resources = S2X_SCRATCH(context, resource, resource_count)};
}

bool history_has_change(const history *past, uint32_t index) {
    return past->resources[index].changed_at != 0;
}

static void prepend(history *past, uint32_t *list, uint32_t value) {
    S2X_PUSH(past->context, past->entries) = (list_entry){*list, value};
    *list = past->entries.count;
}

static list_entry *entry_at(const history *past, uint32_t link) {
    return &past->entries.items[link - 1];
}

static view *view_of(const history *past, uint32_t index) {
    uint32_t link = past->resources[index].view;
    return link ? &past->views.items[link - 1] : NULL;
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

static void sort_found(history *past) {
    if (past->found.count > 1) {
        qsort(past->found.items, past->found.count, sizeof(uint32_t), compare_numbers);
    }
}

static void find_if_after(history *past, uint32_t time, uint32_t floor) {
    if (time > floor) {
        S2X_PUSH(past->context, past->found) = time;
    }
}

/* The view's own action waited for every change before it, so only later ones are pending. */
static void gather_pending(history *past, view *gathering) {
    past->found.count = 0;
    for (uint32_t link = gathering->body; link; link = entry_at(past, link)->next) {
        uint32_t below = entry_at(past, link)->value;
        const view *inner = view_of(past, below);
        find_if_after(past, past->resources[below].changed_at, gathering->defined_at);
        for (uint32_t index = 0; inner && index < inner->pending_count; index++) {
            find_if_after(past, inner->pending[index], gathering->defined_at);
        }
    }
    sort_found(past);
    gathering->pending_count = 0;
    gathering->pending =
        past->found.count ? S2X_SCRATCH(past->context, uint32_t, past->found.count) : NULL;
    for (uint32_t index = 0; index < past->found.count; index++) {
        if (!index || past->found.items[index] != past->found.items[index - 1]) {
            gathering->pending[gathering->pending_count++] = past->found.items[index];
        }
    }
}

/* Depth first. A view is on the stack twice: to be opened, and under that to be gathered. */
static void refresh(history *past, uint32_t top) {
    const uint32_t GATHER = UINT32_C(1) << 31;
    S2X_PUSH(past->context, past->stack) = top;
    while (past->stack.count) {
        uint32_t item = past->stack.items[--past->stack.count];
        view *current = view_of(past, item & ~GATHER);
        if (current && (item & GATHER)) {
            gather_pending(past, current);
        } else if (current && !current->fresh) {
            current->fresh = true;
            S2X_PUSH(past->context, past->stack) = item | GATHER;
            for (uint32_t link = current->body; link; link = entry_at(past, link)->next) {
                S2X_PUSH(past->context, past->stack) = entry_at(past, link)->value;
            }
        }
    }
}

void history_read(history *past, uint32_t index, uint32_t position, position_list *waits) {
    resource *read = &past->resources[index];
    if (read->changed_at) {
        S2X_PUSH(past->context, *waits) = read->changed_at - 1;
    }
    if (!read->readers || entry_at(past, read->readers)->value != position + 1) {
        prepend(past, &read->readers, position + 1);
    }
    const view *through = view_of(past, index);
    if (through) {
        refresh(past, index);
        for (uint32_t pending = 0; pending < through->pending_count; pending++) {
            S2X_PUSH(past->context, *waits) = through->pending[pending] - 1;
        }
    }
}

/* Puts the views above a resource on the stack, if they may have been read since `floor`. */
static void climb(history *past, uint32_t index, uint32_t floor, uint32_t now) {
    for (uint32_t *link = &past->resources[index].dependents; *link;) {
        list_entry *entry = entry_at(past, *link);
        view *above = &past->views.items[entry->value - 1];
        if (past->resources[above->resource].view != entry->value) {
            *link = entry->next; /* that definition has been replaced */
            continue;
        }
        if (above->last_walk != past->walk && (above->fresh || above->stale_at > floor)) {
            above->last_walk = past->walk;
            above->stale_at = above->fresh ? now : above->stale_at;
            above->fresh = false;
            S2X_PUSH(past->context, past->stack) = above->resource;
        }
        link = &entry->next;
    }
}

/* On a chain of views, each one's action is a reader that the next one's already waits for. */
static bool is_implied(const history *past, uint32_t time) {
    const s2x_action *action = past->context->run->schedule[time - 1];
    const s2x_object *object = action->target ? action->target->object : NULL;
    const view *defined = object ? view_of(past, object->index) : NULL;
    if (!defined || defined->defined_at != time || defined->last_walk != past->walk) {
        return false;
    }
    uint32_t latest = past->resources[object->index].readers;
    return latest && entry_at(past, latest)->value > time;
}

static void wait_for_readers(history *past, uint32_t changed, uint32_t now, position_list *waits) {
    uint32_t floor = past->resources[changed].changed_at;
    past->walk++;
    past->found.count = 0;
    S2X_PUSH(past->context, past->stack) = changed;
    while (past->stack.count) {
        uint32_t index = past->stack.items[--past->stack.count];
        for (uint32_t link = past->resources[index].readers;
             link && entry_at(past, link)->value > floor; link = entry_at(past, link)->next) {
            S2X_PUSH(past->context, past->found) = entry_at(past, link)->value;
        }
        climb(past, index, floor, now);
    }
    sort_found(past);
    for (uint32_t index = 0; index < past->found.count; index++) {
        if (!is_implied(past, past->found.items[index])) {
            S2X_PUSH(past->context, *waits) = past->found.items[index] - 1;
        }
    }
}

/* Once a definition is gone, no change below it can find its readers. The action that replaces it
 * has waited for them, and stands in for them as a reader of the old body. */
static void retire_view(history *past, uint32_t index, uint32_t position, position_list *waits) {
    for (uint32_t link = view_of(past, index)->body; link; link = entry_at(past, link)->next) {
        history_read(past, entry_at(past, link)->value, position, waits);
    }
    past->resources[index].view = 0;
}

/* A definition that may not take effect adds to the one before it. */
static void define_view(history *past, const use_list *uses, uint32_t index, uint32_t now) {
    resource *defined = &past->resources[uses->items[index].resource];
    if (!defined->view) {
        S2X_PUSH(past->context, past->views) =
            (view){.resource = uses->items[index].resource, .defined_at = now};
        defined->view = past->views.count;
    }
    view *definition = &past->views.items[defined->view - 1];
    definition->fresh = false;
    definition->stale_at = now;
    for (uint32_t read = uses_statement_start(uses, index); read < index; read++) {
        if (uses->items[read].flags & USE_IN_BODY) {
            uint32_t below = uses->items[read].resource;
            prepend(past, &definition->body, below);
            prepend(past, &past->resources[below].dependents, defined->view);
        }
    }
}

void history_change(history *past, const use_list *uses, uint32_t index, uint32_t position,
                    position_list *waits) {
    const use *used = &uses->items[index];
    resource *changed = &past->resources[used->resource];
    uint32_t now = position + 1;
    if (changed->readers || changed->dependents) {
        wait_for_readers(past, used->resource, now, waits);
    }
    if (changed->changed_at) {
        S2X_PUSH(past->context, *waits) = changed->changed_at - 1;
    }
    changed->changed_at = now;
    bool replaces =
        used->role == S2X_ROLE_CREATE && !(used->flags & (USE_CONDITIONAL | USE_UNSURE));
    if (changed->view && replaces) {
        retire_view(past, used->resource, position, waits);
    }
    if (used->flags & USE_HAS_BODY) {
        define_view(past, uses, index, now);
    }
}
