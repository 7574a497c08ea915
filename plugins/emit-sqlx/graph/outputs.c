/* dataform.outputs: takes an object from its owner where Dataform could not hold the name. The SQL
 * then runs as written, and its readers wait for it through `dependencies`. */
#include "graph/roster.h"
#include "stages.h"

static void disown(s2x_context *context, s2x_action *action, const char *reason) {
    s2x_warn(context, "NAME_UNSUPPORTED", s2x_at_action(action),
             "%s can't be an action's output, so its SQL stays as written: %s",
             s2x_name_string(context, &action->target->name), reason);
    action->target->object->owner = NULL;
    if (action->type != S2X_ACTION_OPERATION) {
        context->host->demote(context, action);
    }
}

/* Without self(), a dataset suffix would move the readers' ref() away from the real table. */
static bool lacks_self(const s2x_action *action) {
    return action->type == S2X_ACTION_OPERATION && !s2x_action_is_unrendered(action) &&
           !s2x_mention_is_rewritable(action, action->target);
}

static const char *find_output_fault(const s2x_action *action, s2x_text default_project) {
    const s2x_name *name = &action->target->object->name;
    if (action->type == S2X_ACTION_DECLARATION) {
        return find_name_fault(name, true);
    }
    bool is_default = s2x_text_equal(name->project, default_project);
    /* For any other type, Dataform checks the default project again when it sets the dataset. */
    if (is_default && s2x_text_has(name->project, '.') && action->type != S2X_ACTION_TABLE &&
        s2x_mention_name(action->target).dataset.size) {
        return "in a default project with a dot, Dataform gives a dataset to tables only";
    }
    return find_name_fault(name, is_default);
}

/* What can be told of an owner without a look at the others. */
typedef struct output_review {
    const char *name_fault;
    bool lacks_self;
    bool may_clash; /* roster_add can tell too, but only by a visit to the object on one thread */
} output_review;

typedef struct review {
    s2x_text default_project;
    output_review *verdicts; /* by action */
} review;

static s2x_status review_owners(s2x_context *context, uint32_t first, uint32_t end, void *data) {
    const review *all = data;
    for (uint32_t index = first; index < end; index++) {
        const s2x_action *action = context->run->actions[index];
        if (s2x_action_owns(action)) {
            const s2x_object *object = action->target->object;
            all->verdicts[index] =
                (output_review){.name_fault = find_output_fault(action, all->default_project),
                                .lacks_self = lacks_self(action),
                                .may_clash = !(object->flags & S2X_OBJECT_UNIQUE_LEAF)};
        }
    }
    return S2X_OK;
}

static void apply_verdict(name_roster *roster, s2x_action *action, output_review found) {
    s2x_context *context = roster->context;
    if (found.lacks_self) {
        action->target->object->owner = NULL;
    } else if (found.name_fault) {
        disown(context, action, found.name_fault);
    } else if (found.may_clash) {
        s2x_object *object = action->target->object;
        const s2x_object *holder = roster_add(roster, object);
        if (holder) {
            disown(context, action, roster_describe_clash(context, object, holder));
        }
    }
}

/* Declarations share the namespace of the outputs. */
static void review_declarations(name_roster *roster) {
    s2x_context *context = roster->context;
    bool declares_all = s2x_option_on(context, "declare-external");
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        s2x_object *object = context->run->objects[index];
        const s2x_mention *read = s2x_find_read_to_declare(object, declares_all);
        const char *fault = read ? find_name_fault(&object->name, true) : NULL;
        const s2x_object *holder = read && !fault ? roster_add(roster, object) : NULL;
        if (fault || holder) {
            object->flags |= S2X_OBJECT_NEVER_DECLARE;
            s2x_warn(context, "DECLARATION_SKIPPED",
                     s2x_at(read->statement->action->file, read->span.start),
                     "%s is not declared: %s", s2x_name_string(context, &read->name),
                     fault ? fault : roster_describe_clash(context, object, holder));
        }
    }
}

static s2x_status check_outputs(s2x_context *context) {
    const s2x_run *run = context->run;
    review all = {s2x_text_from(s2x_option_text(context, "default-project")),
                  S2X_SCRATCH(context, output_review, run->action_count)};
    s2x_status status = s2x_run_ranges(context, run->action_count, review_owners, &all);
    name_roster roster = roster_create(context);
    for (uint32_t index = 0; status == S2X_OK && index < run->action_count; index++) {
        apply_verdict(&roster, run->actions[index], all.verdicts[index]);
    }
    review_declarations(&roster);
    return status;
}

static const s2x_code codes[] = {
    {.name = "NAME_UNSUPPORTED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "name that Dataform can't hold",
     .meaning = "Dataform keeps tables, routines and declarations in one namespace, and refuses "
                "some characters in it. This name is refused or may be taken, so no action has it "
                "as its output. The SQL stays as written, and is still ordered.",
     .example = "CREATE TABLE sales.orders AS SELECT 1 AS id;\n"
                "CREATE TABLE acme.sales.orders AS SELECT 2 AS id;",
     .remedy = "Give --default-project and --default-dataset if the message asks for them. "
               "Otherwise rename the object, or keep the operation."},
    {0},
};

const s2x_stage outputs_stage = {
    .name = "dataform.outputs",
    .summary = "Leaves an object without an owner where Dataform can't hold its name",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "owners",
    .run = check_outputs,
    .brings = "dataform.tables",
};
