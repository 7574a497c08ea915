/* Decides which mentions name the same thing. Names match exactly, once the defaults apply,
 * except in a dataset that is known to ignore case. */
#include "cases.h"
#include "name_table.h"
#include "stages.h"

static const s2x_option options[] = {
    {.name = "default-project",
     .type = S2X_OPTION_TEXT,
     .value_name = "ID",
     .group = "Names and order",
     .help = "The project of names that give none"},
    {.name = "default-dataset",
     .type = S2X_OPTION_TEXT,
     .value_name = "ID",
     .group = "Names and order",
     .help = "The dataset of names that give none"},
    {0},
};

typedef struct {
    s2x_context *context;
    s2x_name defaults;
    case_rules cases;
    s2x_map by_leaf;      /* the first object with each leaf, which is most often the only one */
    name_table namesakes; /* all that share a leaf; there is no table until two do */
    S2X_ARRAY(s2x_mention **) last_links; /* by object: the end of its list of mentions */
} linker;

static size_t count_mentions(const s2x_run *run) {
    size_t count = 0;
    for (uint32_t index = 0; index < run->action_count; index++) {
        for (const s2x_mention *mention = NULL;
             (mention = s2x_next_mention(run->actions[index], mention));) {
            count++;
        }
    }
    return count;
}

static s2x_text first_given(s2x_text one, s2x_text other) {
    return one.size ? one : other;
}

/* A task's own defaults come before those of the options. A name with no dataset gets no project,
 * since nothing says where it is. */
static s2x_name full_name(const s2x_mention *mention, const s2x_name *defaults) {
    const s2x_sql_task *task = mention->statement->action->file->task;
    s2x_name name = mention->name;
    name.dataset =
        first_given(name.dataset, first_given(task->default_dataset.text, defaults->dataset));
    if (name.dataset.size) {
        name.project =
            first_given(name.project, first_given(task->default_project.text, defaults->project));
    }
    return name;
}

static s2x_object *add_object(linker *state, uint32_t kind, const s2x_name *name, uint16_t flags) {
    s2x_object *object = state->context->host->add_object(state->context);
    object->kind = (uint16_t)kind;
    object->name = *name;
    object->flags = flags;
    S2X_PUSH(state->context, state->last_links) = &object->mentions;
    return object;
}

static s2x_object *find_namesake(linker *state, s2x_object *first, uint32_t kind,
                                 const s2x_name *name) {
    if (!state->namesakes.objects) {
        state->namesakes = name_table_new(state->context, count_mentions(state->context->run));
    }
    if (first->flags & S2X_OBJECT_UNIQUE_LEAF) {
        first->flags &= (uint16_t)~S2X_OBJECT_UNIQUE_LEAF;
        *name_table_slot(&state->namesakes, first->kind, &first->name) = first;
    }
    s2x_object **slot = name_table_slot(&state->namesakes, kind, name);
    return *slot = *slot ? *slot : add_object(state, kind, name, 0);
}

static s2x_object *find_object(linker *state, uint32_t kind, const s2x_name *name) {
    void **first = s2x_map_slot(state->context, &state->by_leaf, name->leaf);
    if (!*first) {
        return *first = add_object(state, kind, name, S2X_OBJECT_UNIQUE_LEAF);
    }
    return object_has_name(*first, kind, name) ? *first : find_namesake(state, *first, kind, name);
}

static void link_mention(linker *state, s2x_mention *mention) {
    s2x_name name = full_name(mention, &state->defaults);
    if (state->cases.datasets.count) {
        s2x_name written = name;
        name = case_rules_respell(state->context, &state->cases, mention->kind, name);
        bool respelled = !s2x_text_equal(name.leaf, written.leaf) ||
                         !s2x_text_equal(name.dataset, written.dataset);
        mention->flags |= respelled && mention->role != S2X_ROLE_CREATE ? S2X_MENTION_FIXED : 0;
    }
    s2x_object *object = mention->object = find_object(state, mention->kind, &name);
    *state->last_links.items[object->index] = mention;
    state->last_links.items[object->index] = &mention->next_of_object;
    object->flags |= (s2x_mention_changes(mention) ? S2X_OBJECT_CHANGED : 0) |
                     (mention->role == S2X_ROLE_CREATE ? S2X_OBJECT_CREATED : 0);
}

static void find_case_insensitive_datasets(linker *state, const s2x_statement *statement) {
    for (; statement; statement = statement->next) {
        if (statement->target && (statement->target->flags & S2X_MENTION_IGNORES_CASE)) {
            case_rules_add_dataset(state->context, &state->cases,
                                   full_name(statement->target, &state->defaults));
        }
    }
}

/* The statements that create tables get the first say in how they are spelled. */
static void choose_spellings(linker *state) {
    const s2x_run *run = state->context->run;
    for (uint32_t index = 0; index < run->file_count; index++) {
        find_case_insensitive_datasets(state, run->files[index]->statements);
        find_case_insensitive_datasets(state, run->files[index]->exported);
    }
    for (uint32_t index = 0; index < run->action_count && state->cases.datasets.count; index++) {
        for (const s2x_mention *mention = NULL;
             (mention = s2x_next_mention(run->actions[index], mention));) {
            if (mention->role == S2X_ROLE_CREATE) {
                case_rules_respell(state->context, &state->cases, mention->kind,
                                   full_name(mention, &state->defaults));
            }
        }
    }
}

static s2x_status link_identities(s2x_context *context) {
    const s2x_run *run = context->run;
    linker state = {
        .context = context,
        .defaults = {.project = s2x_text_from(s2x_option_text(context, "default-project")),
                     .dataset = s2x_text_from(s2x_option_text(context, "default-dataset"))},
    };
    choose_spellings(&state);
    s2x_map_reserve(context, &state.by_leaf, run->action_count);
    for (uint32_t index = 0; index < run->action_count; index++) {
        for (s2x_mention *mention = NULL;
             (mention = s2x_next_mention(run->actions[index], mention));) {
            if (mention->role != S2X_ROLE_NONE && !(mention->flags & S2X_MENTION_TEMPORARY)) {
                link_mention(&state, mention);
            }
        }
    }
    return S2X_OK;
}

const s2x_stage identity_stage = {
    .name = "link.identity",
    .summary = "Decides which names are the same table, routine, model or dataset",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .provides = "objects",
    .run = link_identities,
};
