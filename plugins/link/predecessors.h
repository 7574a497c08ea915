/* What tasks say about their order: a rank in a list, and the tasks that they ran `after`. */
#ifndef LINK_PREDECESSORS_H
#define LINK_PREDECESSORS_H

#include <sql2sqlx/kit.h>

typedef S2X_ARRAY(s2x_file *) file_list;

/* All of it is scratch. */
typedef struct predecessor_index {
    /* Every file: by rank and then by path, except that each comes after its predecessors. */
    s2x_file **files;
    uint32_t pinned_count; /* the first ones have a rank, or precede one that has */
    uint32_t *places;      /* by file: its index in `files` */
    /* By file; NULL if no task has a predecessor. A predecessor that has no actions is replaced by
     * its own predecessors. */
    file_list *by_file;
    bool *has_successor;
} predecessor_index;

/* Fails the run on a name that is no task's, on a cycle, and on ranks that contradict `after`. */
s2x_status predecessors_find(s2x_context *context, predecessor_index *found);

static inline file_list predecessors_of(const predecessor_index *order, const s2x_file *file) {
    return order->by_file ? order->by_file[file->index] : (file_list){0};
}

static inline bool predecessors_involve(const predecessor_index *order, const s2x_file *file) {
    return order->by_file &&
           (order->by_file[file->index].count || order->has_successor[file->index]);
}

/* Whether the user said that one file ran before the other, by their ranks or through `after`. */
bool predecessors_confirm(s2x_context *context, const predecessor_index *order,
                          const s2x_file *earlier, const s2x_file *later);

/* A file_list for each path. */
s2x_map files_by_path(s2x_context *context);

#endif
