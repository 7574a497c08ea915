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
