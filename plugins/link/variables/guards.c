/* link.guards: the graph was built for the present values of the variables. This pass finds the
 * values for which it would be wrong, and adds the guards that make those fail the compile. */
#include "stages.h"
#include "variables/collisions.h"
#include "variables/values.h"

typedef struct guard_search {
    s2x_context *context;
    speller speller;
    spelling_list spellings; /* each that the run has, once */
    s2x_map known;           /* their keys */
    s2x_map with_dots;       /* the variables that have a guard on their dots */
    s2x_map pinned;          /* the variables that have a guard on their value */
    s2x_map tied;            /* the spellings of projects that must be the default one */
    bool ties_projects;
} guard_search;

/* Adds a copy of `key` to a set, and returns whether it is new. */
static bool is_first(guard_search *search, s2x_map *seen, s2x_text key) {
    return !s2x_map_get(seen, key) &&
           s2x_map_add(search->context, seen, s2x_keep(search->context, key));
}

/* ---- Variables that a name takes apart. */

static void pin(guard_search *search, const s2x_mention *mention, const s2x_piece *piece,
                const char *reason) {
    if (is_first(search, &search->pinned, piece->variable->name)) {
        s2x_guard_value(search->context, &mention->statement->action->guards, piece->variable->name,
                        piece->value, reason);
    }
}

/* `{{ home }}.t` with "acme.sales" takes its project and its dataset from one value, so another
 * value must have as many dots. If a value is cut anywhere else, it can't change at all. */
static void guard_piece(guard_search *search, const s2x_mention *mention, const s2x_piece *piece) {
    if (piece->kind != S2X_PIECE_VARIABLE) {
        pin(search, mention, piece, "a name takes a piece of it that no other value has");
    } else if (piece->part && is_first(search, &search->with_dots, piece->variable->name)) {
        s2x_guard_value(search->context, &mention->statement->action->guards, piece->variable->name,
                        piece->value, "a name takes its parts from it")
            ->kind = S2X_GUARD_DOTS;
    }
}

/* With `pins_all`, no variable of the name may change at all. */
static void guard_variables_of(guard_search *search, const s2x_mention *mention, bool pins_all) {
    s2x_walk *walk = &search->speller.walk;
    for (uint32_t part = 0; part < S2X_PART_COUNT; part++) {
        s2x_walk_name(walk, mention, part);
        for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
            if (piece->variable && pins_all) {
                pin(search, mention, piece, "there are too many names that it could make equal");
            } else if (piece->variable) {
                guard_piece(search, mention, piece);
            }
        }
    }
}

/* A name that stays as written follows any value, unless a guard compares it with others. */
static void guard_names_taken_apart(guard_search *search, const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        bool is_owners =
            mention->object && mention->object->owner && mention->object->owner->target == mention;
        if ((is_owners || mention->binding != S2X_BINDING_LITERAL) && may_have_variables(mention)) {
            guard_variables_of(search, mention, false);
        }
    }
}

static void guard_compared_names(guard_search *search, const s2x_action *action) {
    for (const s2x_guard *guard = action->guards; guard; guard = guard->next) {
        for (uint32_t index = 0; !guard->variable.size && index < guard->mention_count; index++) {
            if (!s2x_mention_is_in_value(guard->mentions[index])) {
                guard_variables_of(search, guard->mentions[index], false);
            }
        }
    }
}

/* ---- Spellings of one object. */

/* The mention whose name an action took in place of this one's, or NULL. A table takes in the DROP
 * ahead of it, and an incremental takes its columns from the CREATE of its table. */
static const s2x_mention *find_absorber(const s2x_mention *mention) {
    const s2x_action *action = mention->statement->action;
    const s2x_action *owner = mention->object->owner;
    if (!owner || owner->target == mention || (mention->flags & S2X_MENTION_IMPLIED) ||
        s2x_action_is_unrendered(action)) {
        return NULL;
    }
    bool defines_incremental =
        owner->type == S2X_ACTION_INCREMENTAL && mention->role == S2X_ROLE_CREATE;
    return defines_incremental || !s2x_mention_is_in_output(action, mention) ? owner->target : NULL;
}

static void guard_absorbed_name(guard_search *search, const spelling *name) {
    const s2x_mention *absorber = find_absorber(name->mention);
    spelling absorbers = {0};
    if (absorber) {
        spell(&search->speller, absorber, &absorbers);
    }
    if (absorber && find_coinciding_parts(name, &absorbers)) {
        s2x_guard_names(search->context, &absorber->statement->action->guards, S2X_GUARD_SAME_NAME,
                        (const s2x_mention *[]){absorber, name->mention}, 2,
                        "one action was made of the statements that use these names");
    }
}

/* `{{ project }}.d.t` and `d.t` are one table while `project` is the default project. One guard can
 * say so for all such names, and their references then need no condition. */
static void tie_to_default_project(guard_search *search, s2x_mention *mention) {
    const s2x_mention *owners = mention->object->owner->target;
    bool has_project = s2x_mention_name(mention).project.size;
    if (mention->coinciding_parts != 1U << S2X_PART_PROJECT ||
        (has_project && s2x_mention_name(owners).project.size)) {
        return;
    }
    spelling project = {0};
    spell(&search->speller, has_project ? mention : owners, &project);
    project.parts[S2X_PART_DATASET].count = project.parts[S2X_PART_LEAF].count = 0;
    if (is_first(search, &search->tied, spelling_key(&search->speller, &project))) {
        s2x_guard_names(search->context, &mention->statement->action->guards, S2X_GUARD_SAME_NAME,
                        (const s2x_mention *[]){mention, owners}, 2,
                        "references take it for the default project");
    }
    mention->coinciding_parts = 0;
}

static const s2x_action *find_sole_action(const s2x_object *object) {
    const s2x_action *sole = object->mentions ? object->mentions->statement->action : NULL;
    for (const s2x_mention *mention = object->mentions; mention && sole;
         mention = mention->next_of_object) {
        sole = mention->statement->action == sole ? sole : NULL;
    }
    return sole;
}

static void collect_spellings(guard_search *search, const s2x_object *object) {
    const s2x_action *sole_action = find_sole_action(object);
    spelling name = {0};
    for (s2x_mention *mention = object->mentions; mention; mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_NONE || (mention->flags & S2X_MENTION_GUESSED)) {
            continue;
        }
        if (search->ties_projects && mention->coinciding_parts) {
            tie_to_default_project(search, mention);
        }
        spell(&search->speller, mention, &name);
        guard_absorbed_name(search, &name);
        if (!(mention->flags & S2X_MENTION_METADATA) &&
            is_first(search, &search->known, spelling_key(&search->speller, &name))) {
            name.sole_action = sole_action;
            name.number = search->spellings.count;
            S2X_PUSH(search->context, search->spellings) = name;
            name = (spelling){0};
        }
    }
}

static bool names_may_have_variables(const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (may_have_variables(mention)) {
            return true;
        }
    }
    return false;
}

static void guard_names(s2x_context *context) {
    const s2x_run *run = context->run;
    guard_search search = {.context = context,
                           .speller = speller_create(context),
                           .ties_projects = s2x_option_on(context, "guard-default-project")};
    for (uint32_t index = 0; index < run->object_count; index++) {
        collect_spellings(&search, run->objects[index]);
    }
    if (!guard_collisions(context, &search.spellings)) {
        for (uint32_t index = 0; index < search.spellings.count; index++) {
            guard_variables_of(&search, search.spellings.items[index].mention, true);
        }
    }
    for (uint32_t index = 0; index < run->action_count; index++) {
        guard_compared_names(&search, run->actions[index]);
        guard_names_taken_apart(&search, run->actions[index]);
    }
}

/* ---- Where guards stand. */

static void move_guards(s2x_guard **from, s2x_action *action) {
    while (*from && action) {
        s2x_guard *guard = *from;
        *from = guard->next;
        guard->next = action->guards;
        action->guards = guard;
    }
}

static s2x_action *find_first_that_runs(s2x_action *action) {
    while (action && action->type == S2X_ACTION_DECLARATION) {
        action = action->next;
    }
    return action;
}

static bool is_guarded_declaration(const s2x_action *action) {
    return action->type == S2X_ACTION_DECLARATION && action->guards;
}

/* Any action's guard stops the whole compile. So those of a declaration, which has no code, and of
 * a file that gives no action with the present values, go to the first action that runs. */
static void settle_guards(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_action *first = NULL;
    for (uint32_t index = 0; index < run->file_count; index++) {
        s2x_action *own = find_first_that_runs(run->files[index]->actions);
        first = first ? first : own;
        move_guards(&run->files[index]->guards, own);
    }
    s2x_selection declarations =
        s2x_select_actions(context, run->actions, run->action_count, is_guarded_declaration);
    for (uint32_t index = 0; index < declarations.count; index++) {
        move_guards(&declarations.items[index]->guards, first);
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (!(run->files[index]->flags & S2X_FILE_FAILED)) {
            move_guards(&run->files[index]->guards, first);
        }
    }
}

static s2x_status add_guards(s2x_context *context) {
    const s2x_run *run = context->run;
    if (s2x_select_actions(context, run->actions, run->action_count, names_may_have_variables)
            .count) {
        guard_names(context);
    }
    guard_values(context);
    settle_guards(context);
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "guard-default-project",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "References and tags",
     .help = "Where a variable stands for the default project, require that it stays so, in place "
             "of a condition at each reference"},
    {0},
};

const s2x_stage guards_stage = {
    .name = "link.guards",
    .summary = "Makes the compile fail for values of variables that the graph does not fit",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .needs = "objects",
    .provides = "guards",
    .run = add_guards,
};
