#include "trial.h"

#include "name_table.h"
#include "twins.h"

typedef struct trial_facts {
    bool resolves_targets;
    twin_index twins;
    /* The objects that a trial builds in a dataset of its own, sorted by dataset and then leaf. */
    S2X_ARRAY(const s2x_object *) moved;
} trial_facts;

typedef struct trial_check {
    s2x_context *context;
    const trial_facts *facts;
    s2x_map changes_reported; /* marks */
    s2x_map reads_reported;
    s2x_trial_risk **risks; /* the end of the current action's list */
} trial_check;

static bool is_moved(const s2x_object *object) {
    return object->owner && object->owner->type != S2X_ACTION_DECLARATION;
}

/* ---- What a trial builds. */

static int compare_objects(const void *left, const void *right) {
    const s2x_object *one = *(const s2x_object *const *)left;
    const s2x_object *other = *(const s2x_object *const *)right;
    int order = compare_names(&one->name, &other->name);
    return order ? order : S2X_COMPARE(one->index, other->index);
}

static bool is_pattern(const s2x_mention *mention) {
    return mention->flags & (S2X_MENTION_WILDCARD | S2X_MENTION_METADATA);
}

static trial_facts gather_facts(s2x_context *context) {
    const s2x_run *run = context->run;
    trial_facts facts = {.twins = twins_find(context)};
    bool has_patterns = false;
    for (uint32_t index = 0; index < run->object_count; index++) {
        const s2x_object *object = run->objects[index];
        has_patterns |= object->mentions && is_pattern(object->mentions);
        if (is_moved(object)) {
            S2X_PUSH(context, facts.moved) = object;
        }
    }
    if (has_patterns) {
        S2X_SORT(facts.moved, compare_objects);
    }
    return facts;
}

/* A moved object in the dataset of `start` whose leaf starts with that of `start`, or NULL. */
static const s2x_object *find_moved_from(const trial_facts *facts, const s2x_name *start) {
    uint32_t low = 0;
    for (uint32_t high = facts->moved.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_names(&facts->moved.items[middle]->name, start) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < facts->moved.count; low++) {
        const s2x_name *name = &facts->moved.items[low]->name;
        if (!s2x_text_equal(name->dataset, start->dataset) ||
            !s2x_text_starts_with(name->leaf, start->leaf)) {
            break;
        }
        if (!name->project.size || !start->project.size ||
            s2x_text_equal(name->project, start->project)) {
            return facts->moved.items[low];
        }
    }
    return NULL;
}

static const s2x_object *find_moved_twin(const twin *other) {
    while (other && !is_moved(other->object)) {
        other = other->next;
    }
    return other ? other->object : NULL;
}

/* An object that the trial builds and that a literal read gets from production; or NULL. */
static const s2x_object *find_moved_read(const trial_facts *facts, const s2x_mention *mention) {
    const s2x_object *object = mention->object;
    if (is_pattern(mention)) {
        s2x_name start = object->name;
        start.leaf.size = mention->flags & S2X_MENTION_METADATA ? 0 : start.leaf.size - 1;
        return find_moved_from(facts, &start);
    }
    if (is_moved(object)) {
        return object;
    }
    const s2x_object *fuller = find_moved_twin(twins_fuller(&facts->twins, object));
    return fuller ? fuller : find_moved_twin(twins_shorter(&facts->twins, object));
}

/* `mention` is NULL for an effect that has no name. Without `resolve-targets` nobody expects a
 * trial to be safe, so the risk is only recorded. */
static void add_risk(trial_check *check, s2x_place place, const s2x_mention *mention,
                     const char *description) {
    s2x_context *context = check->context;
    s2x_trial_risk *risk = *check->risks = S2X_NEW(context, s2x_trial_risk, 1);
    *risk = (s2x_trial_risk){.object = mention ? mention->object : NULL,
                             .description = s2x_keep(context, s2x_text_from(description)).data,
                             .offset = place.offset,
                             .only_reads = mention && !s2x_mention_changes(mention)};
    check->risks = &risk->next;
    if (check->facts->resolves_targets) {
        context->host->warn(context, "SUFFIX_UNSAFE", place, description);
    }
}

/* ---- Names. */

static const char *explain_literal_read(const s2x_mention *mention, const s2x_object *moved) {
    if (is_pattern(mention)) {
        return mention->flags & S2X_MENTION_METADATA ? "a metadata view can't be a reference"
                                                     : "a wildcard can't be a reference";
    }
    if (moved != mention->object) {
        return "without a default project and dataset, the two are not known to be one";
    }
    return s2x_mention_is_in_value(mention) ? "its name stands inside a variable's value"
                                            : "its name can't be rewritten here";
}

static void check_read(trial_check *check, const s2x_action *action, const s2x_mention *mention) {
    s2x_context *context = check->context;
    const s2x_object *moved = find_moved_read(check->facts, mention);
    if (moved && s2x_mark_object(context, &check->reads_reported, mention->object, action)) {
        add_risk(
            check, s2x_at(action->file, mention->span.start), mention,
            s2x_format(context,
                       "a run with a dataset suffix builds its own %s, and still reads %s from "
                       "production: %s",
                       s2x_name_string(context, &moved->name),
                       s2x_name_string(context, &mention->name),
                       explain_literal_read(mention, moved)));
    }
}

static void check_change(trial_check *check, const s2x_action *action, const s2x_mention *mention) {
    s2x_context *context = check->context;
    if (!s2x_mark_object(context, &check->changes_reported, mention->object, action)) {
        return;
    }
    const char *reason = !is_moved(mention->object)        ? "no action builds it"
                         : !check->facts->resolves_targets ? "--resolve-targets is off"
                                                           : "its name can't be rewritten here";
    add_risk(check, s2x_at(action->file, mention->span.start), mention,
             s2x_format(context, "a run with a dataset suffix still changes %s itself: %s",
                        s2x_name_string(context, &mention->name),
                        mention->kind == S2X_OBJECT_DATASET
                            ? "a statement about a dataset is not moved"
                            : reason));
}

/* An implied mention stands for a name in an edit, unless it is the action's own output. */
static bool is_literal_in_output(const s2x_action *action, const s2x_mention *mention) {
    if (!mention->object || mention->role == S2X_ROLE_NONE ||
        mention->binding != S2X_BINDING_LITERAL) {
        return false;
    }
    if (mention->flags & S2X_MENTION_IMPLIED) {
        return action->edits && mention != action->target;
    }
    return s2x_mention_is_in_output(action, mention);
}

/* ---- Statements whose effects have no name that could move. */

static bool calls_unknown_procedure(const s2x_statement *statement) {
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->kind == S2X_OBJECT_ROUTINE && mention->role != S2X_ROLE_NONE &&
            mention->object && !(mention->object->flags & S2X_OBJECT_CREATED)) {
            return true;
        }
    }
    return false;
}

static const char *describe_effect(const s2x_statement *statement) {
    const s2x_action *action = statement->action;
    if ((statement->flags & S2X_STATEMENT_STORES_OUTSIDE) ||
        (statement == action->last && s2x_find_setting(action->settings, S2X_SETTING_CONNECTION))) {
        return "keeps its table's files in the same place as in production";
    }
    switch (statement->kind) {
    case S2X_STATEMENT_EXPORT:
        return "writes to the same place as in production";
    case S2X_STATEMENT_EXECUTE:
        return "runs SQL whose names are not moved";
    case S2X_STATEMENT_CALL:
        return calls_unknown_procedure(statement)
                   ? "calls a procedure that the input does not define, and so does not move"
                   : NULL;
    case S2X_STATEMENT_OTHER:
        return statement->mentions ? NULL : "changes something that belongs to no dataset";
    case S2X_STATEMENT_UNKNOWN:
        return "is not understood, so its names are not moved";
    default:
        return NULL;
    }
}

static void check_action(trial_check *check, const s2x_action *action) {
    uint64_t reported = 0; /* kinds of statements */
    for (const s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        const char *effect = describe_effect(statement);
        if (effect && !(reported & S2X_KIND(statement->kind))) {
            reported |= S2X_KIND(statement->kind);
            add_risk(check, s2x_at(action->file, statement->span.start), NULL,
                     s2x_format(check->context, "in a run with a dataset suffix, this %s %s",
                                statement->label ? statement->label : "statement", effect));
        }
    }
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (is_literal_in_output(action, mention)) {
            (s2x_mention_changes(mention) ? check_change : check_read)(check, action, mention);
        }
    }
}

static s2x_status check_actions(s2x_context *context, uint32_t first, uint32_t end, void *facts) {
    trial_check check = {.context = context, .facts = facts};
    for (uint32_t index = first; index < end; index++) {
        s2x_action *action = context->run->actions[index];
        check.risks = &action->trial_risks;
        if (action->type != S2X_ACTION_DECLARATION && !s2x_action_is_unrendered(action)) {
            check_action(&check, action);
        }
    }
    return S2X_OK;
}

s2x_status check_trial(s2x_context *context, bool resolves_targets) {
    if (!resolves_targets && !s2x_option_is(context, "report-format", "html")) {
        return S2X_OK;
    }
    context->run->trial_checked = true;
    trial_facts facts = gather_facts(context);
    facts.resolves_targets = resolves_targets;
    return s2x_run_ranges(context, context->run->action_count, check_actions, &facts);
}
