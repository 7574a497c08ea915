/* Adds the tasks that source stages find, and lists those that the filters let through. */
#include "base/utf8.h"
#include "run/run.h"

static source *new_source(s2x_context *context, const char *path) {
    source *made = S2X_NEW(context, source, 1);
    made->file.path = made->original.public.path = path;
    made->file.task = &made->task;
    made->task.file = &made->file;
    return made;
}

static s2x_sql_task *add_source(s2x_context *context, const char *path) {
    s2x_result *result = result_of(context);
    source *added = new_source(context, path);
    if (worker_of(context) != &result->main || result->sources_are_read) {
        step_fail(context, "only a source stage may add tasks, on the main thread");
        return &added->task;
    }
    added->number = result->sources.count;
    LASTING_PUSH(context, result->sources) = added;
    return &added->task;
}

static const char *with_prefix(s2x_context *context, const char *path) {
    const char *prefix = context->input ? context->input->prefix : "";
    return *prefix ? s2x_format(context, "%s%s", prefix, path) : path;
}

s2x_sql_task *tasks_add(s2x_context *context, const char *path) {
    s2x_sql_task *task =
        add_source(context, utf8_keep_repaired(context, with_prefix(context, path)));
    task->input = context->input;
    return task;
}

s2x_sql_task *tasks_copy(s2x_context *context, const s2x_sql_task *task) {
    s2x_sql_task *copy = add_source(context, task->file->path);
    s2x_file *file = copy->file;
    *copy = *task;
    copy->file = file;
    copy->settings = NULL;
    copy->after = NULL;
    for (const s2x_setting *setting = task->settings; setting; setting = setting->next) {
        s2x_setting *added = records_add_task_setting(context, copy);
        *added = *setting;
        added->next = NULL;
    }
    for (const s2x_predecessor *earlier = task->after; earlier; earlier = earlier->next) {
        s2x_predecessor *added = records_add_predecessor(context, copy);
        *added = *earlier;
        added->next = NULL;
    }
    source_of(file)->is_filtered = source_of(task->file)->is_filtered;
    /* A pipe can be read only once. */
    if (task->flags & S2X_TASK_STREAM) {
        decode_task(context, (s2x_sql_task *)task);
        copy->location = NULL;
        copy->text = task->file->original;
        copy->failure = source_of(task->file)->failure;
    }
    return copy;
}

/* A filter that refuses the file keeps it, as a failure. */
static bool run_filters(s2x_context *context, s2x_file *file) {
    const s2x_result *result = result_of(context);
    const step *caller = worker_of(context)->step;
    s2x_context saved = *context;
    context->file = file;
    s2x_status status = S2X_OK;
    for (uint32_t index = 0; index < result->step_count && status == S2X_OK; index++) {
        const step *filter = &result->steps[index];
        if (filter->stage->kind == S2X_STAGE_FILTER && filter->active) {
            status = step_run(context, filter);
        }
    }
    step_enter(context, caller);
    *context = saved;
    return status != S2X_DECLINED;
}

static bool path_passes(s2x_context *context, const char *path) {
    source *stand_in = new_source(context, keep_string(context, path));
    stand_in->is_dropped = true;
    return run_filters(context, &stand_in->file);
}

uint32_t tasks_passes_filters(s2x_context *context, const char *path) {
    return path_passes(context, with_prefix(context, path));
}

static bool is_wanted(s2x_context *context, source *own) {
    if (own->is_dropped || (own->task.flags & S2X_TASK_WITHDRAWN)) {
        return false;
    }
    if (own->is_filtered) {
        return true;
    }
    own->is_filtered = true;
    /* A folder is left out if the filters would leave out what is in it. */
    bool passes = own->task.flags & S2X_TASK_FOLDER
                      ? path_passes(context, s2x_format(context, "%s/", own->file.path))
                      : run_filters(context, &own->file);
    arena_reset(&actor_of(context)->scratch);
    return passes;
}

/* Two names that are not UTF-8 may have been repaired to one path. */
static int compare_sources(const void *left, const void *right) {
    const source *one = *(source *const *)left;
    const source *other = *(source *const *)right;
    int order = strcmp(one->file.path, other->file.path);
    if (!order && one->task.location && other->task.location) {
        order = strcmp(one->task.location, other->task.location);
    }
    return order ? order : S2X_COMPARE(one->number, other->number);
}

s2x_status tasks_list(s2x_context *context) {
    s2x_result *result = result_of(context);
    s2x_run *run = &result->run;
    source **all = result->sources.items;
    S2X_SORT(result->sources, compare_sources);
    run->files = S2X_NEW(context, s2x_file *, result->sources.count);
    run->file_count = 0;
    for (uint32_t index = 0; index < result->sources.count && !actor_of(context)->error; index++) {
        all[index]->is_dropped = !is_wanted(context, all[index]);
        if (!all[index]->is_dropped) {
            all[index]->file.index = run->file_count;
            run->files[run->file_count++] = &all[index]->file;
        }
    }
    return actor_of(context)->error ? S2X_FAILED : S2X_OK;
}
