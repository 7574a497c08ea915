#include "predecessors.h"

#include <stdlib.h>

s2x_map files_by_path(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_map by_path = {0};
    for (uint32_t index = 0; index < run->file_count; index++) {
        void **slot = s2x_map_slot(context, &by_path, s2x_text_from(run->files[index]->path));
        file_list *files = *slot = *slot ? *slot : S2X_SCRATCH(context, file_list, 1);
        S2X_PUSH(context, *files) = run->files[index];
    }
    return by_path;
}

/* ---- From names to files -------------------------------------------------------------------- */

/* One entry of a task's `after`, for one file that it names. */
typedef struct named_predecessor {
    s2x_file *file;
    const s2x_value *origin;
} named_predecessor;

typedef enum sort_state { UNVISITED, OPEN, PLACED } sort_state;

typedef struct task_node {
    S2X_ARRAY(named_predecessor) named;
    uint32_t next; /* the first of those that the sort has not visited */
    sort_state state;
    const s2x_file *latest_ranked; /* of itself and all that precede it */
    const s2x_file *listed_for;    /* the last file whose list of predecessors got this one */
} task_node;

typedef struct task_sorter {
    s2x_context *context;
    predecessor_index *order;
    uint32_t placed_count;
    task_node *nodes; /* by file */
    file_list open;   /* each names the next as a predecessor */
} task_sorter;

static s2x_status refuse(s2x_context *context, const s2x_value *origin, const char *message) {
    return origin ? s2x_reject(context, origin, "%s", message) : s2x_fail(context, "%s", message);
}

static s2x_status refuse_unknown(s2x_context *context, const s2x_file *file,
                                 const s2x_predecessor *after) {
    const s2x_run *run = context->run;
    const char **paths = S2X_SCRATCH(context, const char *, run->file_count);
    for (uint32_t index = 0; index < run->file_count; index++) {
        paths[index] = run->files[index]->path;
    }
    const char *nearest = s2x_text_nearest(s2x_text_from(after->path), paths, run->file_count);
    return refuse(context, after->origin,
                  s2x_format(context, "%s runs after %s, which is not among the input files%s",
                             file->path, after->path,
                             nearest ? s2x_format(context, "; did you mean '%s'?", nearest)
                                     : "; paths are relative to the input folder"));
}

/* With several inputs, a path is first looked for in the task's own. */
static const file_list *look_up(s2x_context *context, const s2x_map *by_path, const s2x_file *file,
                                const char *path) {
    const char *prefix = file->task->input ? file->task->input->prefix : NULL;
    path += strncmp(path, "./", 2) ? 0 : 2;
    const file_list *near =
        prefix ? s2x_map_get(by_path, s2x_text_from(s2x_format(context, "%s%s", prefix, path)))
               : NULL;
    return near ? near : s2x_map_get(by_path, s2x_text_from(path));
}

static bool is_in_run(const s2x_run *run, const s2x_file *file) {
    return file->index < run->file_count && run->files[file->index] == file;
}

/* A task that a filter has dropped passes its own predecessors on. */
static s2x_status name_predecessors(task_sorter *sorter, const s2x_map *by_path, s2x_file *file) {
    s2x_context *context = sorter->context;
    task_node *node = &sorter->nodes[file->index];
    S2X_ARRAY(const s2x_sql_task *) pending = {0};
    s2x_map dropped = {0};
    S2X_PUSH(context, pending) = file->task;
    for (uint32_t next = 0; next < pending.count; next++) {
        for (const s2x_predecessor *after = pending.items[next]->after; after;
             after = after->next) {
            if (after->task && is_in_run(context->run, after->task->file)) {
                S2X_PUSH(context, node->named) =
                    (named_predecessor){after->task->file, after->origin};
            } else if (after->task) {
                if (s2x_map_add(context, &dropped, S2X_KEY(after->task))) {
                    S2X_PUSH(context, pending) = after->task;
                }
            } else {
                const file_list *files = look_up(context, by_path, file, after->path);
                if (!files) {
                    return refuse_unknown(context, file, after);
                }
                for (uint32_t index = 0; index < files->count; index++) {
                    S2X_PUSH(context, node->named) =
                        (named_predecessor){files->items[index], after->origin};
                }
            }
        }
    }
    return S2X_OK;
}

/* ---- Sorting -------------------------------------------------------------------------------- */

static s2x_status refuse_cycle(const task_sorter *sorter, named_predecessor closing) {
    s2x_buffer message = {.context = sorter->context};
    uint32_t first = sorter->open.count - 1;
    while (sorter->open.items[first] != closing.file) {
        first--;
    }
    s2x_append(&message, "these tasks wait for each other, so none can start: ");
    for (uint32_t index = first; index < sorter->open.count; index++) {
        s2x_append_format(&message, "%s after ", sorter->open.items[index]->path);
    }
    s2x_append(&message, closing.file->path);
    return refuse(sorter->context, closing.origin, s2x_buffer_text(&message).data);
}

static void list_predecessor(task_sorter *sorter, const s2x_file *file, s2x_file *earlier) {
    task_node *node = &sorter->nodes[earlier->index];
    if (node->listed_for != file) {
        node->listed_for = file;
        sorter->order->has_successor[earlier->index] = true;
        S2X_PUSH(sorter->context, sorter->order->by_file[file->index]) = earlier;
    }
}

static bool runs_something(const s2x_file *file) {
    const s2x_action *action = file->actions;
    while (action && action->type == S2X_ACTION_DECLARATION) {
        action = action->next;
    }
    return action != NULL;
}

/* All its predecessors have their places. */
static s2x_status place_file(task_sorter *sorter, s2x_file *file) {
    task_node *node = &sorter->nodes[file->index];
    uint32_t rank = file->task->rank;
    for (uint32_t index = 0; index < node->named.count; index++) {
        named_predecessor earlier = node->named.items[index];
        const s2x_file *ranked = sorter->nodes[earlier.file->index].latest_ranked;
        if (ranked && rank && ranked->task->rank > rank) {
            return refuse(sorter->context, earlier.origin,
                          s2x_format(sorter->context,
                                     "%s runs after %s, but the order lists it before that file",
                                     file->path, ranked->path));
        }
        if (ranked &&
            (!node->latest_ranked || node->latest_ranked->task->rank < ranked->task->rank)) {
            node->latest_ranked = ranked;
        }
        if (runs_something(earlier.file)) {
            list_predecessor(sorter, file, earlier.file);
            continue;
        }
        file_list further = sorter->order->by_file[earlier.file->index];
        for (uint32_t inner = 0; inner < further.count; inner++) {
            list_predecessor(sorter, file, further.items[inner]);
        }
    }
    node->latest_ranked = rank ? file : node->latest_ranked;
    node->state = PLACED;
    sorter->order->files[sorter->placed_count++] = file;
    return S2X_OK;
}

/* Depth first, with a stack of its own, since a chain of tasks may be long. */
static s2x_status place_after_predecessors(task_sorter *sorter, s2x_file *last) {
    if (sorter->nodes[last->index].state == UNVISITED) {
        S2X_PUSH(sorter->context, sorter->open) = last;
    }
    while (sorter->open.count) {
        s2x_file *file = sorter->open.items[sorter->open.count - 1];
        task_node *node = &sorter->nodes[file->index];
        node->state = OPEN;
        if (node->next == node->named.count) {
            sorter->open.count--;
            if (place_file(sorter, file) != S2X_OK) {
                return S2X_FAILED;
            }
            continue;
        }
        named_predecessor earlier = node->named.items[node->next++];
        sort_state state = sorter->nodes[earlier.file->index].state;
        if (state == OPEN) {
            return refuse_cycle(sorter, earlier);
        }
        if (state == UNVISITED) {
            S2X_PUSH(sorter->context, sorter->open) = earlier.file;
        }
    }
    return S2X_OK;
}

static s2x_status sort_by_predecessors(s2x_context *context, predecessor_index *order) {
    uint32_t count = context->run->file_count;
    s2x_file *const *by_rank = order->files;
    order->files = S2X_SCRATCH(context, s2x_file *, count);
    order->by_file = S2X_SCRATCH(context, file_list, count);
    order->has_successor = S2X_SCRATCH(context, bool, count);
    task_sorter sorter = {context, order, .nodes = S2X_SCRATCH(context, task_node, count)};
    s2x_map by_path = files_by_path(context);
    s2x_status status = S2X_OK;
    for (uint32_t index = 0; status == S2X_OK && index < count; index++) {
        status = name_predecessors(&sorter, &by_path, by_rank[index]);
    }
    for (uint32_t index = 0; status == S2X_OK && index < count; index++) {
        status = place_after_predecessors(&sorter, by_rank[index]);
    }
    return status;
}

/* No rank is zero, which wraps round to the largest number. */
static int compare_ranks(const void *left, const void *right) {
    const s2x_file *one = *(s2x_file *const *)left;
    const s2x_file *other = *(s2x_file *const *)right;
    if (one->task->rank != other->task->rank) {
        return one->task->rank - 1 < other->task->rank - 1 ? -1 : 1;
    }
    return S2X_COMPARE(one->index, other->index);
}

s2x_status predecessors_find(s2x_context *context, predecessor_index *found) {
    const s2x_run *run = context->run;
    *found = (predecessor_index){.files = S2X_SCRATCH(context, s2x_file *, run->file_count),
                                 .places = S2X_SCRATCH(context, uint32_t, run->file_count)};
    bool has_ranks = false;
    bool has_predecessors = false;
    for (uint32_t index = 0; index < run->file_count; index++) {
        found->files[index] = run->files[index];
        has_ranks |= run->files[index]->task->rank != 0;
        has_predecessors |= run->files[index]->task->after != NULL;
    }
    if (has_ranks) {
        qsort(found->files, run->file_count, sizeof found->files[0], compare_ranks);
    }
    if (has_predecessors && sort_by_predecessors(context, found) != S2X_OK) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        found->places[found->files[index]->index] = index;
        found->pinned_count = found->files[index]->task->rank ? index + 1 : found->pinned_count;
    }
    return S2X_OK;
}

/* The answer only decides whether to warn, so a search may give up and stay quick. */
enum { MOST_TASKS_SEARCHED = 1024 };

bool predecessors_confirm(s2x_context *context, const predecessor_index *order,
                          const s2x_file *earlier, const s2x_file *later) {
    if (earlier->task->rank && later->task->rank) {
        return true;
    }
    if (!order->by_file || !order->has_successor[earlier->index]) {
        return false;
    }
    file_list pending = {0};
    s2x_map seen = {0};
    for (const s2x_file *file = later; seen.count < MOST_TASKS_SEARCHED;
         file = pending.items[--pending.count]) {
        file_list direct = order->by_file[file->index];
        for (uint32_t index = 0; index < direct.count; index++) {
            s2x_file *other = direct.items[index];
            if (other == earlier) {
                return true;
            }
            if (order->places[other->index] > order->places[earlier->index] &&
                s2x_map_add(context, &seen, S2X_KEY(other->index))) {
                S2X_PUSH(context, pending) = other;
            }
        }
        if (!pending.count) {
            break;
        }
    }
    return false;
}
