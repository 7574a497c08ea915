/* Drops the files that are only parts of others. A preprocessor adds each file that a template
 * includes or imports as a document, and such a file did not run by itself unless a task says so.
 */
#include "run/run.h"

void fragments_note(s2x_context *context, const s2x_document *included) {
    LASTING_PUSH(context, source_of(context->file)->included) = included;
}

static bool is_known_to_run(const s2x_sql_task *task) {
    return (task->flags & S2X_TASK_RAN_ALONE) || task->rank;
}

/* Maps the path of each document that a file includes to the first such file. With `skipped`, the
 * files whose paths it holds are left out. */
static s2x_map find_includers(s2x_context *context, const s2x_map *skipped) {
    s2x_map includers = {0};
    for (uint32_t number = context->run->file_count; number--;) {
        s2x_file *file = context->run->files[number];
        const source *own = source_of(file);
        if (!own->included.count || (skipped && !is_known_to_run(file->task) &&
                                     s2x_map_get(skipped, s2x_text_from(file->path)))) {
            continue;
        }
        for (uint32_t index = 0; index < own->included.count; index++) {
            const char *path = own->included.items[index]->path;
            if (strcmp(path, file->path) != 0) {
                *s2x_map_slot(context, &includers, s2x_text_from(path)) = file;
            }
        }
    }
    return includers;
}

s2x_status fragments_drop(s2x_context *context) {
    s2x_map by_any_file = find_includers(context, NULL);
    if (!by_any_file.count) {
        return S2X_OK;
    }
    /* Two files that only include each other both stay, or their SQL would be lost. */
    s2x_map includers = find_includers(context, &by_any_file);
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        s2x_file *file = context->run->files[index];
        const s2x_file *includer = s2x_map_get(&includers, s2x_text_from(file->path));
        if (includer && !is_known_to_run(file->task)) {
            file->task->flags |= S2X_TASK_WITHDRAWN;
            s2x_warn(context, "FRAGMENT", s2x_at(includer, 0),
                     "%s is included or imported here, so it gives no action of its own",
                     file->path);
        }
    }
    return tasks_list(context);
}
