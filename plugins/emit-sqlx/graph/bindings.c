/* dataform.bindings: decides which mentions become ref(), self() or resolve(). A ref() is also an
 * edge, so it only ever names an action that comes earlier in the schedule. */
#include "graph/rewrites.h"
#include "stages.h"

/* What the action in hand has done with one object: each field is that action, or an older one. */
typedef struct object_marks {
    const s2x_action *changed_by;
    const s2x_action *warned_for;
} object_marks;

typedef struct binder {
    s2x_context *context;
    bool resolve_targets;
    object_marks *marks; /* by object index */
    rewrite_list edits;  /* of the action in hand */
} binder;

static bool is_edited(const binder *state, s2x_span span) {
    uint32_t index = find_rewrite(&state->edits, span.start + 1);
    return index < state->edits.count && state->edits.items[index].span.start < span.end;
}

static uint32_t choose_binding(const binder *state, const s2x_action *action,
                               const s2x_mention *mention) {
    const s2x_action *owner = mention->object->owner;
    if (!owner || !is_rewritable(action, mention) || is_edited(state, mention->span)) {
        return S2X_BINDING_LITERAL;
    }
    if (owner == action && mention == action->target) {
        return S2X_BINDING_SELF;
    }
    bool declared = owner->type == S2X_ACTION_DECLARATION;
    if (state->marks[mention->object->index].changed_by != action &&
        (declared || owner->position < action->position)) {
        return S2X_BINDING_REFERENCE;
    }
    /* No suffix moves a declaration, so resolve() would gain nothing. */
    return state->resolve_targets && !declared ? S2X_BINDING_RESOLVED : S2X_BINDING_LITERAL;
}

static void warn_of_literal_write(binder *state, const s2x_action *action,
                                  const s2x_mention *mention) {
    object_marks *marks = &state->marks[mention->object->index];
    if (mention->binding != S2X_BINDING_LITERAL || !s2x_mention_changes(mention) ||
        mention->kind == S2X_OBJECT_DATASET || !is_in_output(action, mention) ||
        marks->warned_for == action) {
        return;
    }
    marks->warned_for = action;
    const s2x_action *owner = mention->object->owner;
    s2x_warn(state->context, "SUFFIX_UNSAFE", s2x_at(action->file, mention->span.start),
             "a run with a dataset suffix still changes %s itself: %s",
             s2x_name_string(state->context, &mention->name),
             owner && owner->type != S2X_ACTION_DECLARATION ? "its name can't be rewritten here"
                                                            : "no action builds it");
}

static void bind_action(binder *state, const s2x_action *action) {
    state->edits.count = 0;
    if (action->edits) {
        collect_rewrites(state->context, action, &state->edits);
    }
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (mention->object && s2x_mention_changes(mention)) {
            state->marks[mention->object->index].changed_by = action;
        }
    }
    for (s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (!mention->object) {
            continue;
        }
        mention->binding = choose_binding(state, action, mention);
        if (state->resolve_targets) {
            warn_of_literal_write(state, action, mention);
        }
    }
}

static s2x_status bind_mentions(s2x_context *context) {
    binder state = {
        .context = context,
        .resolve_targets = s2x_option_on(context, "resolve-targets"),
        .marks = S2X_SCRATCH(context, object_marks, context->run->object_count),
    };
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        bind_action(&state, context->run->actions[index]);
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "resolve-targets",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Write resolve() wherever an action's table is named without ref() or self(), so "
             "that a dataset suffix moves DML too"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "SUFFIX_UNSAFE",
     .severity = S2X_SEVERITY_WARNING,
     .title = "write that a dataset suffix doesn't move",
     .meaning = "A dataset suffix moves ref(), self() and resolve(), and nothing else. This "
                "statement changes an object by its literal name, so a development run changes "
                "the production object.",
     .example = "DELETE FROM raw.events WHERE day < '2020-01-01';",
     .remedy = "Add the statement that creates the object to the estate, put a variable in its "
               "name, or leave this action out of development runs."},
    {0},
};

const s2x_stage bindings_stage = {
    .name = "dataform.bindings",
    .summary = "Chooses the names that become ref(), self() and resolve()",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "schedule owners",
    .provides = "bindings",
    .run = bind_mentions,
};
