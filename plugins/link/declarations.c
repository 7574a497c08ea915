/* link.declarations: declares the tables that the input reads and does not create. A target that
 * can't hold such a name says so earlier, with S2X_OBJECT_NEVER_DECLARE. */
#include "descriptions.h"
#include "stages.h"

static bool has_certain_mention(const s2x_object *object) {
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (mention->role != S2X_ROLE_NONE && !(mention->flags & S2X_MENTION_DOUBTFUL)) {
            return true;
        }
    }
    return false;
}

static s2x_map find_certain_datasets(s2x_context *context) {
    s2x_map datasets = {0};
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        s2x_object *object = context->run->objects[index];
        if (has_certain_mention(object)) {
            *s2x_map_slot(context, &datasets, object->name.dataset) = object;
        }
    }
    return datasets;
}

static void declare(s2x_context *context, s2x_object *object, s2x_mention *read) {
    s2x_action *action = context->host->add_action(context, NULL, NULL);
    action->type = S2X_ACTION_DECLARATION;
    action->label = "DECLARATION";
    action->target = read;
    object->owner = action;
}

static s2x_status declare_externals(s2x_context *context) {
    bool declares_all = s2x_option_on(context, "declare-external");
    s2x_map datasets = {0};
    bool has_datasets = false; /* most runs declare nothing, and never pay for them */
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        s2x_object *object = context->run->objects[index];
        s2x_mention *read = s2x_find_read_to_declare(object, declares_all);
        if (!read) {
            continue;
        }
        if (!has_datasets) {
            datasets = find_certain_datasets(context);
            has_datasets = true;
        }
        if (s2x_map_get(&datasets, object->name.dataset)) {
            declare(context, object, read);
        } else {
            s2x_warn(context, "DECLARATION_SKIPPED",
                     s2x_at(read->statement->action->file, read->span.start),
                     "%s is not declared: it may be a path into a column, and nothing else uses "
                     "such a dataset",
                     s2x_name_string(context, &read->name));
        }
    }
    if (s2x_option_on(context, "describe-sources") || s2x_option_items(context, "catalog")) {
        describe_sources(context);
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "declare-external",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "References and tags",
     .help = "Declare the tables that are read and never created, so that reads become references"},
    {.name = "describe-sources",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "References and tags",
     .help = "Give sources the descriptions that their DDL or the catalogue has"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "DECLARATION_SKIPPED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "external table that is not declared",
     .meaning =
         "A declaration was asked for, but the path may not be a table at all, or the target "
         "could not hold its name. The path stays as written, so the SQL does what it did.",
     .example = "SELECT (SELECT COUNT(*) FROM payload.items) FROM raw.events;",
     .remedy = "If it is a table, write its project too, or give the default that the message "
               "names. If it is a column, there is nothing to do."},
    {0},
};

const s2x_stage declarations_stage = {
    .name = "link.declarations",
    .former_name = "dataform.declarations",
    .summary = "Declares external tables",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "owners",
    .run = declare_externals,
};
