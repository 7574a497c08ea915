/* Matches the objects of the input with those of an export of the warehouse. An export names the
 * project, and the input often does not. */
#include "catalog/plan.h"

typedef struct exported_object {
    struct exported_object *next; /* with the same dataset and leaf, in another project */
    s2x_text project;
    object_history history;
} exported_object;

static s2x_text key_of(s2x_context *context, uint32_t kind, const s2x_name *name) {
    return s2x_text_from(s2x_format(context, "%u %.*s.%.*s", kind,
                                    S2X_TEXT_ARGUMENTS(name->dataset),
                                    S2X_TEXT_ARGUMENTS(name->leaf)));
}

/* Of the objects with one dataset and leaf, the one in `project`. If there is only one, a missing
 * project on either side matches too. */
static exported_object *find_in_project(exported_object *first, s2x_text project) {
    exported_object *found = first;
    while (found && !s2x_text_equal(found->project, project)) {
        found = found->next;
    }
    bool only = first && !first->next && (!project.size || !first->project.size);
    return only ? first : found;
}

object_history *exports_history(s2x_context *context, export_index *exports,
                                const s2x_mention *mention) {
    void **slot =
        s2x_map_slot(context, &exports->by_name, key_of(context, mention->kind, &mention->name));
    exported_object *found = find_in_project(*slot, mention->name.project);
    if (!found) {
        found = S2X_NEW(context, exported_object, 1);
        found->next = *slot;
        *slot = found;
    }
    found->project = found->project.size ? found->project : mention->name.project;
    return &found->history;
}

object_version *exports_find(s2x_context *context, const export_index *exports,
                             const s2x_object *object) {
    if (!exports->by_name.count) {
        return NULL;
    }
    const exported_object *found = find_in_project(
        s2x_map_get(&exports->by_name, key_of(context, object->kind, &object->name)),
        object->name.project);
    return found ? found->history.last : NULL;
}
