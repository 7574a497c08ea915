#include "twins.h"

#include "name_table.h"

static const twin *prepend(s2x_context *context, const twin *list, const s2x_object *object) {
    twin *added = S2X_SCRATCH(context, twin, 1);
    *added = (twin){list, object};
    return added;
}

static void pair(s2x_context *context, twin_index *twins, const s2x_object *shorter,
                 const s2x_object *fuller) {
    if (!twins->fuller) {
        twins->fuller = S2X_SCRATCH(context, const twin *, context->run->object_count);
        twins->shorter = S2X_SCRATCH(context, const twin *, context->run->object_count);
    }
    twins->fuller[shorter->index] = prepend(context, twins->fuller[shorter->index], fuller);
    twins->shorter[fuller->index] = prepend(context, twins->shorter[fuller->index], shorter);
}

static void pair_across_projects(s2x_context *context, const name_table *short_names,
                                 twin_index *twins) {
    const s2x_run *run = context->run;
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *fuller = run->objects[index];
        s2x_name name = {.dataset = fuller->name.dataset, .leaf = fuller->name.leaf};
        const s2x_object *shorter =
            fuller->name.project.size ? name_table_find(short_names, fuller->kind, &name) : NULL;
        if (shorter && ((shorter->flags | fuller->flags) & S2X_OBJECT_CHANGED)) {
            pair(context, twins, shorter, fuller);
        }
    }
}

/* A bare name that the input creates is taken at its word. */
static void pair_across_datasets(s2x_context *context, const name_table *short_names,
                                 twin_index *twins) {
    const s2x_run *run = context->run;
    const s2x_object **matches = S2X_SCRATCH(context, const s2x_object *, run->object_count);
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *fuller = run->objects[index];
        s2x_name name = {.leaf = fuller->name.leaf};
        bool eligible = fuller->name.dataset.size && (fuller->flags & S2X_OBJECT_CHANGED);
        const s2x_object *bare =
            eligible ? name_table_find(short_names, fuller->kind, &name) : NULL;
        if (bare && !(bare->flags & S2X_OBJECT_CREATED)) {
            matches[bare->index] = matches[bare->index] ? bare : fuller; /* itself: several */
        }
    }
    for (uint32_t index = 0; index < run->object_count; index++) {
        if (matches[index] && matches[index] != run->objects[index]) {
            pair(context, twins, run->objects[index], matches[index]);
        }
    }
}

twin_index twins_find(s2x_context *context) {
    const s2x_run *run = context->run;
    twin_index twins = {0};
    uint32_t without_project = 0;
    uint32_t without_dataset = 0;
    for (uint32_t index = 0; index < run->object_count; index++) {
        without_project += !run->objects[index]->name.project.size;
        without_dataset += !run->objects[index]->name.dataset.size;
    }
    bool mixed_projects = without_project && without_project < run->object_count;
    bool mixed_datasets = without_dataset && without_dataset < run->object_count;
    if (!mixed_projects && !mixed_datasets) {
        return twins;
    }
    name_table short_names = name_table_new(context, without_project);
    for (uint32_t index = 0; index < run->object_count; index++) {
        s2x_object *object = run->objects[index];
        if (!object->name.project.size) {
            *name_table_slot(&short_names, object->kind, &object->name) = object;
        }
    }
    pair_across_projects(context, &short_names, &twins);
    pair_across_datasets(context, &short_names, &twins);
    return twins;
}
