/* dataform.declarations: declares the tables that the estate reads and does not create. */
#include "graph/roster.h"
#include "stages.h"

typedef struct declarer {
    s2x_context *context;
    bool prepared; /* most runs declare nothing, and never pay for the next two */
    name_roster roster;
    s2x_map datasets; /* those that some certain mention names */
} declarer;

enum { NOT_A_PLAIN_TABLE = S2X_MENTION_WILDCARD | S2X_MENTION_METADATA };

static bool is_external(const s2x_object *object) {
    return !object->owner && object->kind == S2X_OBJECT_TABLE && object->name.dataset.size &&
           !(object->flags & (S2X_OBJECT_CREATED | S2X_OBJECT_NEVER_DECLARE)) &&
           /* Decorators, as in d.t$20240101 and d.t@-3600000. */
           !s2x_text_has(object->name.leaf, '$') && !s2x_text_has(object->name.leaf, '@');
}

/* A script that fills a table stands as its producer, even if the table was made elsewhere. */
static bool is_written_by_script(const s2x_object *object) {
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_WRITE &&
            (mention->statement->action->flags & S2X_ACTION_SCRIPT)) {
            return true;
        }
    }
    return false;
}

/* The read whose spelling the declaration takes: the first that could become a ref(). */
static s2x_mention *find_read(const s2x_object *object) {
    for (s2x_mention *mention = object->mentions; mention; mention = mention->next_of_object) {
        if (!s2x_mention_changes(mention) && !(mention->flags & NOT_A_PLAIN_TABLE) &&
            s2x_mention_is_rewritable(mention->statement->action, mention)) {
            return mention;
        }
    }
    return NULL;
}

static bool has_certain_mention(const s2x_object *object) {
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (mention->role != S2X_ROLE_NONE && !(mention->flags & S2X_MENTION_DOUBTFUL)) {
            return true;
        }
    }
    return false;
}

static void prepare(declarer *state) {
    s2x_context *context = state->context;
    state->prepared = true;
    state->roster = roster_of_owners(context);
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        s2x_object *object = context->run->objects[index];
        if (has_certain_mention(object)) {
            *s2x_map_slot(context, &state->datasets, object->name.dataset) = object;
        }
    }
}

/* Gives an object its place in Dataform's namespace, or says why it can't have one. */
static const char *enrol(declarer *state, s2x_object *object) {
    if (!state->prepared) {
        prepare(state);
    }
    if (!s2x_map_get(&state->datasets, object->name.dataset)) {
        return "it may be a path into a column, and nothing else uses such a dataset";
    }
    const char *fault = find_name_fault(&object->name, true);
    const s2x_object *holder = fault ? NULL : roster_add(&state->roster, object);
    return holder ? roster_describe_clash(state->context, object, holder) : fault;
}

static void declare(declarer *state, s2x_object *object, s2x_mention *read) {
    s2x_context *context = state->context;
    const char *obstacle = enrol(state, object);
    if (obstacle) {
        s2x_warn(context, "DECLARATION_SKIPPED",
                 s2x_at(read->statement->action->file, read->span.start), "%s is not declared: %s",
                 s2x_name_string(context, &read->name), obstacle);
        return;
    }
    s2x_action *action = context->host->add_action(context, NULL, NULL);
    action->type = S2X_ACTION_DECLARATION;
    action->label = "DECLARATION";
    action->target = read;
    object->owner = action;
}

static s2x_status declare_externals(s2x_context *context) {
    bool declare_all = s2x_option_on(context, "declare-external");
    declarer state = {.context = context};
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        s2x_object *object = context->run->objects[index];
        bool wanted =
            (object->flags & S2X_OBJECT_DECLARE) || (declare_all && !is_written_by_script(object));
        s2x_mention *read = wanted && is_external(object) ? find_read(object) : NULL;
        if (read) {
            declare(&state, object, read);
        }
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "declare-external",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Declare the tables that are read and never created, so that reads become ref()"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "DECLARATION_SKIPPED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "external table that is not declared",
     .meaning = "A declaration was asked for, but the path may not be a table at all, or Dataform "
                "could not hold its name. The path stays as written, so the SQL does what it did.",
     .example = "SELECT (SELECT COUNT(*) FROM payload.items) FROM raw.events;",
     .remedy = "If it is a table, write its project too, or give the default that the message "
               "names. If it is a column, there is nothing to do."},
    {0},
};

const s2x_stage declarations_stage = {
    .name = "dataform.declarations",
    .summary = "Declares external tables",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "owners",
    .run = declare_externals,
};
