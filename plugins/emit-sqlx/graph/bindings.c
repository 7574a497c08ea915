/* dataform.bindings: decides which mentions become ref(), self() or resolve(). A ref() is also an
 * edge, so it only ever names an action that comes earlier in the schedule. */
#include "stages.h"

#include <stdlib.h>

typedef struct binder {
    s2x_context *context;
    bool resolve_targets;
    s2x_map changed; /* marks */
    s2x_map warned_of;
    S2X_ARRAY(s2x_span) edits; /* of the action in hand, in source order */
} binder;

static int compare_spans(const void *left_item, const void *right_item) {
    const s2x_span *left = left_item;
    const s2x_span *right = right_item;
    if (left->start != right->start) {
        return left->start < right->start ? -1 : 1;
    }
    return (left->end > right->end) - (left->end < right->end);
}

static void collect_edits(binder *state, const s2x_action *action) {
    state->edits.count = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        S2X_PUSH(state->context, state->edits) = edit->span;
    }
    if (state->edits.count) {
        qsort(state->edits.items, state->edits.count, sizeof(s2x_span), compare_spans);
    }
}

/* Zero for an edit that overlaps the name, or inserts inside it. */
static int compare_name_with_edit(const void *name_item, const void *edit_item) {
    const s2x_span *name = name_item;
    const s2x_span *edit = edit_item;
    return (edit->end <= name->start) - (name->end <= edit->start);
}

static bool is_edited(const binder *state, s2x_span name) {
    return state->edits.count && bsearch(&name, state->edits.items, state->edits.count, sizeof name,
                                         compare_name_with_edit);
}

static uint32_t choose_binding(const binder *state, const s2x_action *action,
                               const s2x_mention *mention) {
    const s2x_action *owner = mention->object->owner;
    if (!owner || !s2x_mention_is_rewritable(action, mention) || is_edited(state, mention->span)) {
        return S2X_BINDING_LITERAL;
    }
    if (owner == action && mention == action->target) {
        return S2X_BINDING_SELF;
    }
    bool declared = owner->type == S2X_ACTION_DECLARATION;
    if ((declared || owner->position < action->position) &&
        s2x_marked_by(&state->changed, mention->object) != action) {
        return S2X_BINDING_REFERENCE;
    }
    /* No suffix moves a declaration, so resolve() would gain nothing. */
    return state->resolve_targets && !declared ? S2X_BINDING_RESOLVED : S2X_BINDING_LITERAL;
}

static void warn_of_literal_write(binder *state, const s2x_action *action,
                                  const s2x_mention *mention) {
    if (mention->binding != S2X_BINDING_LITERAL || !s2x_mention_changes(mention) ||
        mention->kind == S2X_OBJECT_DATASET || !s2x_mention_is_in_output(action, mention) ||
        !s2x_mark_object(state->context, &state->warned_of, mention->object, action)) {
        return;
    }
    const s2x_action *owner = mention->object->owner;
    s2x_warn(state->context, "SUFFIX_UNSAFE", s2x_at(action->file, mention->span.start),
             "a run with a dataset suffix still changes %s itself: %s",
             s2x_name_string(state->context, &mention->name),
             owner && owner->type != S2X_ACTION_DECLARATION ? "its name can't be rewritten here"
                                                            : "no action builds it");
}

static void bind_action(binder *state, const s2x_action *action) {
    collect_edits(state, action);
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (mention->object && s2x_mention_changes(mention)) {
            s2x_mark_object(state->context, &state->changed, mention->object, action);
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

static s2x_status bind_actions(s2x_context *context, uint32_t first, uint32_t end,
                               void *resolve_targets) {
    binder state = {.context = context, .resolve_targets = *(const bool *)resolve_targets};
    s2x_map_reserve(context, &state.changed, end - first);
    for (uint32_t index = first; index < end; index++) {
        bind_action(&state, context->run->actions[index]);
    }
    return S2X_OK;
}

static s2x_status bind_mentions(s2x_context *context) {
    bool resolve_targets = s2x_option_on(context, "resolve-targets");
    return s2x_run_ranges(context, context->run->action_count, bind_actions, &resolve_targets);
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
