/* Fails the run when a pass changes what an earlier one has already built on, such as a name that
 * is already a reference. A pass that says what it `precedes` has been moved to where that cannot
 * happen. Any other may stand anywhere, and is stopped only if its change would really be lost. */
#include "run/run.h"

typedef struct mention_before {
    const s2x_mention *mention;
    uint8_t role;
} mention_before;

typedef struct action_before {
    uint32_t first_mention; /* in `mentions` */
    uint32_t edit_count;
    uint32_t need_count;
    uint16_t type;
    bool owns;
} action_before;

struct graph_before {
    const step *pass;
    S2X_ARRAY(action_before) actions;
    S2X_ARRAY(mention_before) mentions; /* and one more, with no mention */
    s2x_map by_name; /* all objects, by "leaf" and by "dataset.leaf"; filled when first needed */
};

/* The earlier pass that established `fact`, or NULL. */
static const step *find_provider(s2x_context *context, const step *pass, const char *fact) {
    for (const step *each = result_of(context)->steps; each < pass; each++) {
        if (stage_provides(each->stage, s2x_text_from(fact))) {
            return each;
        }
    }
    return NULL;
}

static uint32_t count_edits(const s2x_action *action) {
    uint32_t count = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        count++;
    }
    return count;
}

graph_before *late_changes_watch(s2x_context *context, const step *pass) {
    if (pass->stage->kind != S2X_STAGE_PASS || ((const loaded_plugin *)pass->plugin)->builtin ||
        !find_provider(context, pass, "objects")) {
        return NULL;
    }
    graph_before *before = S2X_SCRATCH(context, graph_before, 1);
    before->pass = pass;
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        const s2x_action *action = context->run->actions[index];
        S2X_PUSH(context, before->actions) =
            (action_before){before->mentions.count, count_edits(action), action->need_count,
                            action->type, s2x_action_owns(action)};
        for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
            S2X_PUSH(context, before->mentions) = (mention_before){mention, mention->role};
        }
    }
    S2X_PUSH(context, before->mentions) = (mention_before){0};
    return before;
}

/* A change is late if a pass that provides `settled` has run. It belongs ahead of `first`. */
static s2x_status refuse(s2x_context *context, const graph_before *before, s2x_place place,
                         const char *change, const char *settled, const char *first) {
    const step *builder = find_provider(context, before->pass, settled);
    const step *earliest = find_provider(context, before->pass, first);
    if (!builder) {
        return S2X_OK;
    }
    s2x_location at = position_trace(context, place.file, place.offset);
    return step_fail(context,
                     s2x_format(context,
                                "it %s at %s:%u:%u, after %s had built on that; write {use: %s, "
                                "before: %s}, or give the stage `precedes = \"%s\"`",
                                change, at.path, at.position.line, at.position.column,
                                builder->stage->name, before->pass->stage->name,
                                (earliest ? earliest : builder)->stage->name, first));
}

static void note_object(s2x_context *context, graph_before *before, s2x_name name,
                        s2x_object *object) {
    s2x_text key = s2x_text_from(s2x_name_string(context, &name));
    void **held = s2x_map_slot(context, &before->by_name, key);
    *held = !*held || (object->flags & S2X_OBJECT_CHANGED) ? object : *held;
}

/* An object that `name` could mean, and if there are several, one that is changed. */
static const s2x_object *find_namesake(s2x_context *context, graph_before *before, s2x_name name) {
    uint32_t count = before->by_name.count ? 0 : context->run->object_count;
    for (uint32_t index = 0; index < count; index++) {
        s2x_object *object = context->run->objects[index];
        note_object(context, before, (s2x_name){.leaf = object->name.leaf}, object);
        note_object(context, before, (s2x_name){{0}, object->name.dataset, object->name.leaf},
                    object);
    }
    name.project = (s2x_text){0};
    return s2x_map_get(&before->by_name, s2x_text_from(s2x_name_string(context, &name)));
}

/* A new use of a table that nothing here changes needs no edge, and so loses none. */
static s2x_status check_new_use(s2x_context *context, graph_before *before,
                                const s2x_mention *mention, bool has_new_needs) {
    const s2x_object *object =
        mention->object ? mention->object : find_namesake(context, before, mention->name);
    if (!object || has_new_needs || (mention->flags & S2X_MENTION_TEMPORARY) ||
        !(s2x_mention_changes(mention) || (object->flags & S2X_OBJECT_CHANGED))) {
        return S2X_OK;
    }
    const char *change =
        s2x_format(context, "added a use of %s", s2x_name_string(context, &mention->name));
    s2x_place place = s2x_at(mention->statement->action->file, mention->span.start);
    return refuse(context, before, place, change, mention->object ? "edges" : "objects", "objects");
}

static s2x_status check_new_edits(s2x_context *context, const graph_before *before,
                                  const s2x_edit *edit, const s2x_mention *mention) {
    for (; edit && mention->binding != S2X_BINDING_LITERAL; edit = edit->next) {
        if (edit->span.start < mention->span.end && mention->span.start < edit->span.end) {
            const char *change =
                s2x_format(context, "edited the name %s", s2x_name_string(context, &mention->name));
            s2x_place place = s2x_at(mention->statement->action->file, mention->span.start);
            return refuse(context, before, place, change, "bindings", "objects");
        }
    }
    return S2X_OK;
}

/* A table that owns no name would be built under its file's name. */
static s2x_status check_form(s2x_context *context, const graph_before *before,
                             const s2x_action *action, const action_before *was) {
    bool must_own = was->owns || (action->type != was->type && action->target &&
                                  action->type != S2X_ACTION_OPERATION);
    return must_own && !s2x_action_owns(action)
               ? refuse(context, before, s2x_at_action(action), "changed what an action builds",
                        "owners", "owners")
               : S2X_OK;
}

static s2x_status check_action(s2x_context *context, graph_before *before, const s2x_action *action,
                               const action_before *was) {
    const s2x_edit *new_edits = action->edits;
    for (uint32_t index = 0; new_edits && index < was->edit_count; index++) {
        new_edits = new_edits->next;
    }
    const mention_before *next = &before->mentions.items[was->first_mention];
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        uint8_t role = next->mention == mention ? next++->role : S2X_ROLE_NONE;
        bool is_new_use = role == S2X_ROLE_NONE
                              ? mention->role != S2X_ROLE_NONE
                              : role < S2X_ROLE_WRITE && s2x_mention_changes(mention);
        if (check_new_edits(context, before, new_edits, mention) ||
            (is_new_use &&
             check_new_use(context, before, mention, action->need_count > was->need_count))) {
            return S2X_FAILED;
        }
    }
    return check_form(context, before, action, was);
}

s2x_status late_changes_check(s2x_context *context, graph_before *before) {
    for (uint32_t index = 0; before && index < before->actions.count; index++) {
        const s2x_action *action = context->run->actions[index];
        if (action->file && check_action(context, before, action, &before->actions.items[index])) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}
