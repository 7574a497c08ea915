#include "history.h"

#include <stdlib.h>

/* Steps count the actions of the schedule from 1, which leaves 0 for "never". */
typedef uint32_t step_number;

typedef struct past_read {
    struct past_read *earlier;
    step_number step;
} past_read;

typedef struct view_definition view_definition;

/* That the body of one view reads one resource. It is in a list of each of the two. */
typedef struct view_input {
    view_definition *view;
    struct resource_history *input;
    struct view_input *next_of_view;
    struct view_input *next_of_input;
} view_input;

typedef struct resource_history {
    past_read *earlier_reads;    /* than the last, which for most resources is the only one */
    view_input *views_above;     /* the definitions that read it, replaced ones too */
    view_definition *definition; /* the current one, if it is a view */
    step_number read_at;
    step_number changed_at;
} resource_history;

struct view_definition {
    resource_history *resource;
    view_input *inputs;
    step_number defined_at;
    /* The changes to what lies under the view since it was defined, in order. A reader waits for
     * these. It need not wait for older ones, because the view's own action did. */
    step_number *later_changes;
    uint32_t later_change_count;
    /* Whether that list is up to date, here and in every view below. If not, nobody has read this
     * view or one above it since `outdated_at`. */
    bool up_to_date;
    step_number outdated_at;
    uint32_t last_search; /* the latest upward search that came here */
};

/* A view on the stack of the downward search. */
typedef struct pending_view {
    view_definition *view;
    bool inputs_done;
} pending_view;

struct history {
    s2x_context *context;
    resource_history *resources;
    S2X_ARRAY(step_number) found; /* by the search in hand */
    S2X_ARRAY(pending_view) to_update;
    S2X_ARRAY(resource_history *) to_search;
    uint32_t search_count;
};

history *history_new(s2x_context *context, uint32_t resource_count) {
    history *past = S2X_SCRATCH(context, history, 1);
    past->context = context;
    past->resources = S2X_SCRATCH(context, resource_history, resource_count);
    return past;
}

bool history_has_change(const history *past, uint32_t resource) {
    return past->resources[resource].changed_at != 0;
}

static void wait_for(const history *past, step_number step, uint32_t kind,
                     const resource_history *resource, need_list *waits) {
    const s2x_run *run = past->context->run;
    const s2x_object *object = resource_object(run, (uint32_t)(resource - past->resources));
    S2X_PUSH(past->context, *waits) =
        (s2x_reason){run->schedule[step - 1], object, object ? kind : S2X_REASON_OPAQUE};
}

static int compare_steps(const void *left, const void *right) {
    step_number one = *(const step_number *)left;
    step_number other = *(const step_number *)right;
    return S2X_COMPARE(one, other);
}

static void sort_found_without_repeats(history *past) {
    if (past->found.count < 2) {
        return;
    }
    step_number *steps = past->found.items;
    qsort(steps, past->found.count, sizeof steps[0], compare_steps);
    uint32_t kept = 1;
    for (uint32_t index = 1; index < past->found.count; index++) {
        if (steps[index] != steps[kept - 1]) {
            steps[kept++] = steps[index];
        }
    }
    past->found.count = kept;
}

/* ---- A read searches downwards for changes -------------------------------------------------- */

static void keep_if_later(history *past, step_number step, const view_definition *view) {
    if (step > view->defined_at) {
        S2X_PUSH(past->context, past->found) = step;
    }
}

/* The views among its inputs are up to date already. */
static void list_later_changes(history *past, view_definition *view) {
    past->found.count = 0;
    for (const view_input *read = view->inputs; read; read = read->next_of_view) {
        const view_definition *inner = read->input->definition;
        keep_if_later(past, read->input->changed_at, view);
        for (uint32_t index = 0; inner && index < inner->later_change_count; index++) {
            keep_if_later(past, inner->later_changes[index], view);
        }
    }
    sort_found_without_repeats(past);
    view->later_change_count = past->found.count;
    if (past->found.count) {
        view->later_changes = S2X_SCRATCH(past->context, step_number, past->found.count);
        memcpy(view->later_changes, past->found.items, past->found.count * sizeof(step_number));
    }
}

/* Updates a view after the views below it. A chain may be too long for recursion. */
static void bring_up_to_date(history *past, view_definition *top) {
    S2X_PUSH(past->context, past->to_update) = (pending_view){top, false};
    while (past->to_update.count) {
        pending_view next = past->to_update.items[--past->to_update.count];
        if (next.inputs_done) {
            list_later_changes(past, next.view);
        } else if (next.view && !next.view->up_to_date) {
            next.view->up_to_date = true;
            S2X_PUSH(past->context, past->to_update) = (pending_view){next.view, true};
            for (const view_input *read = next.view->inputs; read; read = read->next_of_view) {
                S2X_PUSH(past->context, past->to_update) =
                    (pending_view){read->input->definition, false};
            }
        }
    }
}

static void record_read(history *past, resource_history *resource, step_number now,
                        need_list *waits) {
    if (resource->changed_at) {
        wait_for(past, resource->changed_at, S2X_REASON_READS, resource, waits);
    }
    if (resource->read_at && resource->read_at != now) {
        past_read *read = S2X_SCRATCH(past->context, past_read, 1);
        *read = (past_read){resource->earlier_reads, resource->read_at};
        resource->earlier_reads = read;
    }
    resource->read_at = now;
    view_definition *view = resource->definition;
    if (view) {
        bring_up_to_date(past, view);
        for (uint32_t index = 0; index < view->later_change_count; index++) {
            wait_for(past, view->later_changes[index], S2X_REASON_READS_BELOW, resource, waits);
        }
    }
}

void history_read(history *past, const s2x_action *action, uint32_t resource, need_list *waits) {
    record_read(past, &past->resources[resource], action->position + 1, waits);
}

/* ---- A change searches upwards for readers -------------------------------------------------- */

/* Adds the views that read a resource to the search, if anyone can have read them after `since`.
 * The change that is being made outdates them. */
static void search_views_above(history *past, resource_history *resource, step_number since,
                               step_number now) {
    for (view_input **link = &resource->views_above; *link;) {
        view_definition *view = (*link)->view;
        if (view->resource->definition != view) {
            *link = (*link)->next_of_input; /* it has been replaced */
            continue;
        }
        bool may_have_readers = view->up_to_date || view->outdated_at > since;
        if (may_have_readers && view->last_search != past->search_count) {
            view->last_search = past->search_count;
            view->outdated_at = view->up_to_date ? now : view->outdated_at;
            view->up_to_date = false;
            S2X_PUSH(past->context, past->to_search) = view->resource;
        }
        link = &(*link)->next_of_input;
    }
}

/* Whether a reader defines a view that this search came to, and a later action reads that view.
 * The later one is waited for, and itself waits for the reader. So a change under a chain of views
 * gets one edge, and not one for each view. */
static bool is_covered_by_later_reader(const history *past, step_number reader) {
    const s2x_mention *target = past->context->run->schedule[reader - 1]->target;
    if (!target || !target->object) {
        return false;
    }
    const resource_history *resource = &past->resources[target->object->index];
    const view_definition *view = resource->definition;
    return view && view->defined_at == reader && view->last_search == past->search_count &&
           resource->read_at > reader;
}

/* Readers from before the previous change are left out, since that change waited for them. */
static void wait_for_readers(history *past, resource_history *changed, step_number now,
                             need_list *waits) {
    step_number since = changed->changed_at;
    past->search_count++;
    past->found.count = 0;
    S2X_PUSH(past->context, past->to_search) = changed;
    while (past->to_search.count) {
        resource_history *resource = past->to_search.items[--past->to_search.count];
        const past_read last = {resource->earlier_reads, resource->read_at};
        for (const past_read *read = &last; read && read->step > since; read = read->earlier) {
            S2X_PUSH(past->context, past->found) = read->step;
        }
        search_views_above(past, resource, since, now);
    }
    sort_found_without_repeats(past);
    for (uint32_t index = 0; index < past->found.count; index++) {
        if (!is_covered_by_later_reader(past, past->found.items[index])) {
            wait_for(past, past->found.items[index], S2X_REASON_OVERWRITES, changed, waits);
        }
    }
}

/* Once a definition is gone, a change to its inputs can no longer find its readers. The action that
 * replaces it has waited for them, so it is recorded as a reader of those inputs in their place. */
static void remove_definition(history *past, resource_history *resource, step_number now,
                              need_list *waits) {
    for (const view_input *read = resource->definition->inputs; read; read = read->next_of_view) {
        record_read(past, read->input, now, waits);
    }
    resource->definition = NULL;
}

/* If there is a definition already, the new one may not take effect, as with IF NOT EXISTS. The
 * view then has the inputs of both. */
static void add_definition(history *past, const use_list *uses, uint32_t creation,
                           step_number now) {
    resource_history *resource = &past->resources[uses->items[creation].resource];
    view_definition *view = resource->definition;
    if (!view) {
        view = resource->definition = S2X_SCRATCH(past->context, view_definition, 1);
        *view = (view_definition){.resource = resource, .defined_at = now};
    }
    view->up_to_date = false;
    view->outdated_at = now;
    for (uint32_t index = uses_statement_start(uses, creation); index < creation; index++) {
        if (uses->items[index].flags & USE_IN_BODY) {
            resource_history *input = &past->resources[uses->items[index].resource];
            view_input *read = S2X_SCRATCH(past->context, view_input, 1);
            *read = (view_input){view, input, view->inputs, input->views_above};
            view->inputs = input->views_above = read;
        }
    }
}

void history_change(history *past, const s2x_action *action, const use_list *uses, uint32_t index,
                    need_list *waits) {
    const resource_use *used = &uses->items[index];
    resource_history *changed = &past->resources[used->resource];
    step_number now = action->position + 1;
    if (changed->read_at || changed->views_above) {
        wait_for_readers(past, changed, now, waits);
    }
    if (changed->changed_at) {
        wait_for(past, changed->changed_at, S2X_REASON_CHANGES, changed, waits);
    }
    changed->changed_at = now;
    bool surely_replaces =
        used->role == S2X_ROLE_CREATE && !(used->flags & (USE_CONDITIONAL | USE_UNSURE));
    if (changed->definition && surely_replaces) {
        remove_definition(past, changed, now, waits);
    }
    if (used->flags & USE_HAS_BODY) {
        add_definition(past, uses, index, now);
    }
}
