/* An object is filed under its leaf alone until a namesake arrives; then both move one depth down.
 * So an object costs three look-ups at most, and the usual one, with a leaf of its own, none. */
#include "graph/roster.h"

name_roster roster_create(s2x_context *context) {
    uint32_t count = context->run->object_count;
    return (name_roster){.context = context, .depths = S2X_SCRATCH(context, uint8_t, count)};
}

name_roster roster_of_owners(s2x_context *context) {
    name_roster roster = roster_create(context);
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        if (context->run->objects[index]->owner) {
            roster_add(&roster, context->run->objects[index]);
        }
    }
    return roster;
}

static s2x_text dataset_in_dataform(const s2x_object *object) {
    const s2x_action *owner = object->owner;
    if (owner && owner->type == S2X_ACTION_ASSERTION && !owner->target->name.dataset.size) {
        return s2x_text_from(ASSERTION_DATASET);
    }
    return object->name.dataset.size ? object->name.dataset : s2x_text_from(FALLBACK_DATASET);
}

static void **find_slot(name_roster *roster, const s2x_object *object, uint8_t depth) {
    s2x_text key = object->name.leaf;
    if (depth > DEPTH_LEAF) {
        s2x_name name = {.dataset = dataset_in_dataform(object), .leaf = key};
        if (depth == DEPTH_PROJECT) {
            name.project = object->name.project;
        }
        key = s2x_text_from(s2x_name_string(roster->context, &name));
    }
    return s2x_map_slot(roster->context, &roster->holders[depth - 1], key);
}

const s2x_object *roster_add(name_roster *roster, s2x_object *object) {
    if (object->flags & S2X_OBJECT_UNIQUE_LEAF) {
        roster->depths[object->index] = DEPTH_LEAF;
        return NULL;
    }
    for (uint8_t depth = DEPTH_LEAF;; depth++) {
        void **slot = find_slot(roster, object, depth);
        s2x_object *holder = *slot;
        if (!holder) {
            *slot = object;
            roster->depths[object->index] = depth;
            return NULL;
        }
        /* With no default project given, d.t may turn out to be p.d.t. */
        bool project_unknown = !object->name.project.size || !holder->name.project.size;
        if (depth == DEPTH_PROJECT || (depth == DEPTH_DATASET && project_unknown)) {
            return holder;
        }
        if (roster->depths[holder->index] == depth) {
            roster->depths[holder->index] = depth + 1;
            *find_slot(roster, holder, depth + 1) = holder;
        }
    }
}

const char *roster_describe_clash(s2x_context *context, const s2x_object *object,
                                  const s2x_object *holder) {
    const char *name = s2x_name_string(context, &holder->name);
    if (object->kind != holder->kind) {
        return s2x_format(context,
                          "Dataform can't tell it from %s, which is another kind of object", name);
    }
    bool same_project = s2x_text_equal(object->name.project, holder->name.project);
    return s2x_format(context, "it may be the same as %s, which %s would settle", name,
                      same_project ? "--default-dataset" : "--default-project");
}

enum { HOLDS_UNESCAPED = 1 << 0, HOLDS_DOT = 1 << 1 };

static unsigned inspect_part(s2x_text part) {
    static const uint8_t faults[256] = {
        ['`'] = HOLDS_UNESCAPED, ['\\'] = HOLDS_UNESCAPED, ['.'] = HOLDS_DOT};
    unsigned found = 0;
    for (size_t index = 0; index < part.size; index++) {
        found |= faults[(unsigned char)part.data[index]];
    }
    return found;
}

const char *find_name_fault(const s2x_name *name, bool project_may_hold_dot) {
    unsigned in_project = inspect_part(name->project);
    unsigned in_rest = inspect_part(name->dataset) | inspect_part(name->leaf);
    if ((in_project | in_rest) & HOLDS_UNESCAPED) {
        return "Dataform does not escape a backtick or a backslash in a name";
    }
    if (in_rest & HOLDS_DOT) {
        return "Dataform refuses a dot inside a part of a name";
    }
    if (!project_may_hold_dot && (in_project & HOLDS_DOT)) {
        return "Dataform takes a project with a dot only as --default-project";
    }
    return NULL;
}
