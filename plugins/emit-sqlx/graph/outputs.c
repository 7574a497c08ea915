/* dataform.outputs: takes an object from its owner where Dataform could not hold the name. The SQL
 * then runs as written, and its readers wait for it through `dependencies`. */
#include "graph/rewrites.h"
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
    return action->type == S2X_ACTION_OPERATION && !is_unrendered(action) &&
           !is_rewritable(action, action->target);
}

static s2x_status check_outputs(s2x_context *context) {
    s2x_text default_project = s2x_text_from(s2x_option_text(context, "default-project"));
    name_roster roster = roster_create(context);
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        s2x_action *action = context->run->actions[index];
        if (!s2x_action_owns(action)) {
            continue;
        }
        s2x_object *object = action->target->object;
        if (lacks_self(action)) {
            object->owner = NULL;
            continue;
        }
        const char *fault = find_name_fault(
            &object->name, action->type == S2X_ACTION_DECLARATION ||
                               s2x_text_equal(object->name.project, default_project));
        const s2x_object *holder = fault ? NULL : roster_add(&roster, object);
        if (fault || holder) {
            disown(context, action, fault ? fault : roster_describe_clash(context, object, holder));
        }
    }
    return S2X_OK;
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
};
