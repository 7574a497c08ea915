#include <sql2sqlx/kit/ranges.h>

enum { RANGE_SIZE = 128 };

typedef struct ranges {
    uint32_t count;
    s2x_range_task task;
    void *data;
} ranges;

static s2x_status run_range(s2x_context *context, uint32_t index, void *data) {
    const ranges *all = data;
    uint32_t first = index * RANGE_SIZE;
    uint32_t end = all->count - first < RANGE_SIZE ? all->count : first + RANGE_SIZE;
    return all->task(context, first, end, all->data);
}

s2x_status s2x_run_ranges(s2x_context *context, uint32_t count, s2x_range_task task, void *data) {
    ranges all = {count, task, data};
    return context->host->run_tasks(context, count / RANGE_SIZE + (count % RANGE_SIZE != 0),
                                    run_range, &all);
}

typedef struct search {
    s2x_action *const *actions;
    bool (*test)(const s2x_action *action);
    bool *passed;
} search;

static s2x_status test_range(s2x_context *context, uint32_t first, uint32_t end, void *data) {
    (void)context;
    const search *all = data;
    for (uint32_t index = first; index < end; index++) {
        all->passed[index] = all->test(all->actions[index]);
    }
    return S2X_OK;
}

s2x_selection s2x_select_actions(s2x_context *context, s2x_action *const *actions, uint32_t count,
                                 bool (*test)(const s2x_action *action)) {
    search all = {actions, test, S2X_SCRATCH(context, bool, count)};
    s2x_selection selected = {0};
    if (s2x_run_ranges(context, count, test_range, &all) != S2X_OK) {
        test_range(context, 0, count, &all); /* the caller builds on the whole answer */
    }
    for (uint32_t index = 0; index < count; index++) {
        if (all.passed[index]) {
            S2X_PUSH(context, selected) = actions[index];
        }
    }
    return selected;
}
