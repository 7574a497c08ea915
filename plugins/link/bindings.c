/* link.bindings: decides which mentions an output spells through their object's owner. A reference
 * is also an edge, so it only ever names an action that comes earlier in the schedule. */
#include "defaults.h"
#include "stages.h"
#include "trial.h"
#include "variables/spellings.h"

#include <stdlib.h>

typedef struct binder {
    s2x_context *context;
    bool resolve_targets;
    s2x_map changed; /* marks on the objects that an action changes and another one owns */
    speller speller;
    spelling own; /* of the mention in hand */
    spelling owners;
    S2X_ARRAY(s2x_span) edits; /* of the action in hand, in source order */
} binder;

static int compare_spans(const void *left_item, const void *right_item) {
    const s2x_span *left = left_item;
    const s2x_span *right = right_item;
    if (left->start != right->start) {
        return left->start < right->start ? -1 : 1;
    }
    return S2X_COMPARE(left->end, right->end);
}

static void collect_edits(binder *state, const s2x_action *action) {
    state->edits.count = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        S2X_PUSH(state->context, state->edits) = edit->span;
    }
    S2X_SORT(state->edits, compare_spans);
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
    /* No suffix moves a declaration, so resolving its name would gain nothing. */
    return state->resolve_targets && !declared ? S2X_BINDING_RESOLVED : S2X_BINDING_LITERAL;
}

static uint32_t compare_with_owner(binder *state, const s2x_mention *mention) {
    const s2x_mention *owners = mention->object->owner->target;
    if (mention == owners || (!may_have_variables(mention) && !may_have_variables(owners))) {
        return 0;
    }
    spell(&state->speller, mention, &state->own);
    spell(&state->speller, owners, &state->owners);
    return find_coinciding_parts(&state->own, &state->owners);
}

static void bind_action(binder *state, s2x_action *action) {
    collect_edits(state, action);
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        const s2x_action *owner = mention->object ? mention->object->owner : NULL;
        if (owner && owner != action && s2x_mention_changes(mention)) {
            s2x_mark_object(state->context, &state->changed, mention->object, action);
        }
    }
    for (s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (!mention->object) {
            continue;
        }
        mention->binding = choose_binding(state, action, mention);
        if (mention->binding != S2X_BINDING_LITERAL) {
            mention->coinciding_parts = compare_with_owner(state, mention);
        }
    }
    spell_task_defaults(state->context, action);
}

static s2x_status bind_actions(s2x_context *context, uint32_t first, uint32_t end,
                               void *resolve_targets) {
    binder state = {.context = context,
                    .resolve_targets = *(const bool *)resolve_targets,
                    .speller = speller_create(context)};
    for (uint32_t index = first; index < end; index++) {
        bind_action(&state, context->run->actions[index]);
    }
    return S2X_OK;
}

static s2x_status bind_mentions(s2x_context *context) {
    bool resolve_targets = s2x_option_on(context, "resolve-targets");
    s2x_status status =
        s2x_run_ranges(context, context->run->action_count, bind_actions, &resolve_targets);
    return status == S2X_OK ? check_trial(context, resolve_targets) : status;
}

static const s2x_option options[] = {
    {.name = "resolve-targets",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "References and tags",
     .help = "Also rewrite the name of an action's table where that adds no edge, as in DML, so "
             "that a dataset suffix moves it too"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "SUFFIX_UNSAFE",
     .harms_silently = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "statement that a dataset suffix doesn't move",
     .meaning = "A trial run has a dataset suffix, which moves the tables that actions build and "
                "the references to them, and nothing else. So in a trial this statement still "
                "changes something in production, such as a table, a dataset or exported files, "
                "or it reads from production what the trial has built elsewhere.",
     .example = "DELETE FROM raw.events WHERE day < '2020-01-01';",
     .remedy = "Add the statement that creates the object to your SQL files, put a variable in its "
               "name or its URI, or leave this action out of trial runs."},
    {.name = "DEFAULT_NOT_APPLIED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "name without its task's default",
     .meaning =
         "This SQL ran with a default project or dataset of its own, which the output has to "
         "spell. That is not safe here, because the name stands in a string or may be a "
         "column. If it is a table, it now means another one.",
     .example = "-- in a task whose default project is acme-eu\n"
                "SELECT (SELECT COUNT(*) FROM payload.items) FROM raw.events;",
     .remedy = "If it is a table, write its full name in the SQL. If it is a column, there is "
               "nothing to do."},
    {0},
};

const s2x_stage bindings_stage = {
    .name = "link.bindings",
    .former_name = "dataform.bindings",
    .brings = "templates.run-dates templates.first-run",
    .summary = "Chooses the names that become references",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "schedule owners",
    .provides = "bindings",
    .run = bind_mentions,
};
