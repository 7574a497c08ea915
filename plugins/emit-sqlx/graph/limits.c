/* dataform.limits: warns of what Dataform will refuse, or do differently from a SQL script. */
#include "graph/settings.h"
#include "stages.h"

/* The quotas of the hosted service. */
enum { MOST_ACTIONS = 5000, MOST_DEPENDENCIES = 50 };

/* Mentions that are no table of a default dataset, or may not be. */
enum {
    NOT_PLAINLY_BARE =
        S2X_MENTION_TEMPORARY | S2X_MENTION_METADATA | S2X_MENTION_DOUBTFUL | S2X_MENTION_GUESSED
};

typedef struct inspector {
    s2x_context *context;
    s2x_action_list referenced;
    s2x_map left_bare; /* marks */
} inspector;

static void check_dependencies(inspector *state, const s2x_action *action) {
    s2x_collect_referenced(state->context, action, &state->referenced);
    uint32_t count = state->referenced.count;
    if (count + action->need_count <= MOST_DEPENDENCIES) {
        return;
    }
    for (uint32_t index = 0; index < action->need_count; index++) {
        count += !s2x_is_referenced(&state->referenced, action->needs[index]);
    }
    if (count > MOST_DEPENDENCIES) {
        s2x_warn(state->context, "TOO_MANY_DEPENDENCIES", s2x_at_action(action),
                 "%s has %u dependencies; hosted Dataform allows %d", action->name, count,
                 MOST_DEPENDENCIES);
    }
}

static void check_mention(inspector *state, const s2x_action *action, const s2x_mention *mention) {
    s2x_context *context = state->context;
    s2x_place place = s2x_at(action->file, mention->span.start);
    bool is_table = mention->kind == S2X_OBJECT_TABLE;
    if (mention->kind == S2X_OBJECT_DATASET && mention->role == S2X_ROLE_CREATE) {
        s2x_warn(context, "CREATE_SCHEMA", place,
                 "Dataform creates %s before this statement runs, if any action's output is in it",
                 s2x_name_string(context, &mention->name));
    } else if ((is_table || mention->kind == S2X_OBJECT_ROUTINE) &&
               !s2x_mention_name(mention).dataset.size && mention->object &&
               mention->binding == S2X_BINDING_LITERAL && !(mention->flags & NOT_PLAINLY_BARE) &&
               s2x_mention_is_in_output(action, mention) &&
               s2x_mark_object(context, &state->left_bare, mention->object, action)) {
        s2x_warn(context, is_table ? "BARE_TABLE_NAME" : "BARE_ROUTINE_NAME", place,
                 "%s has no dataset, and Dataform runs SQL without a default one",
                 s2x_name_string(context, &mention->name));
    }
}

static void check_settings(s2x_context *context, const s2x_action *action) {
    uint32_t reported = S2X_SETTING_CUSTOM;
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        if (setting->key != reported && !setting_fits(action, setting->key)) {
            reported = setting->key;
            s2x_warn(context, "SETTING_DROPPED", s2x_at_action(action),
                     "%s is of type %s, for which Dataform does not take %s", action->name,
                     s2x_action_type_name(action->type), setting_title(setting->key));
        }
    }
}

/* No built-in stage makes such an action, but any plugin may. */
static void check_setup(s2x_context *context, const s2x_action *action) {
    bool builds = action->type == S2X_ACTION_TABLE || action->type == S2X_ACTION_INCREMENTAL;
    if (!builds && !s2x_span_empty(action->setup)) {
        s2x_warn(context, "SETUP_UNSUPPORTED", s2x_at_action(action),
                 "%s is of type %s, whose SQL can't use statements that run ahead of it",
                 action->name, s2x_action_type_name(action->type));
    }
}

static s2x_status check_actions(s2x_context *context, uint32_t first, uint32_t end, void *data) {
    (void)data;
    inspector state = {.context = context};
    for (uint32_t index = first; index < end; index++) {
        const s2x_action *action = context->run->actions[index];
        check_settings(context, action);
        check_setup(context, action);
        check_dependencies(&state, action);
        for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
             mention = s2x_next_mention(action, mention)) {
            check_mention(&state, action, mention);
        }
    }
    return S2X_OK;
}

static s2x_status check_limits(s2x_context *context) {
    const s2x_run *run = context->run;
    if (run->action_count > MOST_ACTIONS) {
        s2x_warn(context, "TOO_MANY_ACTIONS", s2x_at(NULL, 0),
                 "the project has %u actions; hosted Dataform compiles %d", run->action_count,
                 MOST_ACTIONS);
    }
    return s2x_run_ranges(context, run->action_count, check_actions, NULL);
}

static const s2x_code codes[] = {
    {.name = "TOO_MANY_ACTIONS",
     .severity = S2X_SEVERITY_WARNING,
     .title = "more actions than hosted Dataform compiles",
     .meaning = "Hosted Dataform compiles and runs at most 5,000 actions in one repository. The "
                "command-line tool has no such limit.",
     .example = "-- 5,001 statements like this one:\nCREATE TABLE sales.t1 AS SELECT 1 AS id;",
     .remedy = "Convert your SQL in parts, each into a repository of its own, with "
               "--declare-external for the tables that one part reads from another."},
    {.name = "TOO_MANY_DEPENDENCIES",
     .severity = S2X_SEVERITY_WARNING,
     .title = "more dependencies than hosted Dataform allows",
     .meaning = "Hosted Dataform allows an action 50 dependencies, counting each ref() and each "
                "entry of `dependencies`. The command-line tool has no such limit.",
     .example =
         "-- and so on, over 51 tables that the input creates:\n"
         "CREATE VIEW sales.total AS SELECT * FROM sales.t1 UNION ALL SELECT * FROM sales.t2;",
     .remedy = "Split the statement, or let it wait for a few actions that each wait for a part "
               "of the list."},
    {.name = "CREATE_SCHEMA",
     .severity = S2X_SEVERITY_WARNING,
     .title = "dataset that Dataform may create first",
     .meaning = "Before any action runs, Dataform creates each missing dataset that holds an "
                "action's output. CREATE SCHEMA then fails or, with IF NOT EXISTS, does nothing, "
                "so its options are lost.",
     .example = "CREATE SCHEMA sales OPTIONS (location = 'EU');",
     .remedy = "Create the dataset outside Dataform and remove the statement, or set its options "
               "with ALTER SCHEMA."},
    {.name = "BARE_TABLE_NAME",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table name without a dataset",
     .meaning = "This name stays as written. Dataform's default dataset applies to ref(), self() "
                "and resolve() only, so BigQuery will not find the table.",
     .example = "DELETE FROM orders WHERE id IS NULL;",
     .remedy = "Write the dataset in the SQL. If the input creates the table, --resolve-targets "
               "does it for you."},
    {.name = "BARE_ROUTINE_NAME",
     .severity = S2X_SEVERITY_WARNING,
     .title = "function or procedure without a dataset",
     .meaning =
         "This name stays as written, and Dataform runs SQL with no default dataset. BigQuery will "
         "not find the routine, or will call a built-in function of the same name.",
     .example = "-- with --default-dataset lib\nCREATE OR REPLACE FUNCTION lib.tidy(s STRING) AS "
                "(TRIM(s));\nCREATE OR REPLACE VIEW sales.v AS SELECT tidy(city) AS city FROM "
                "sales.shops;",
     .remedy = "Write the dataset in the SQL, as in `lib.tidy(city)`, unless you mean a built-in "
               "function."},
    {.name = "SETUP_UNSUPPORTED",
     .severity = S2X_SEVERITY_ERROR,
     .title = "setup ahead of an action that can't have one",
     .meaning = "A plugin gave statements to run first to an action that is no table or "
                "incremental. Dataform refuses that for an assertion or an operation, and a view "
                "outlives the temporary functions that it would need.",
     .example = "-- with a plugin that makes a view of this file\n"
                "CREATE TEMP FUNCTION one() AS (1);\nSELECT one() AS n;",
     .remedy = "Change the plugin, or keep the file from it with a `keep-operation` rule."},
    {.name = "SETTING_DROPPED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "setting that this type of action can't have",
     .meaning = "A plugin gave an action a setting that Dataform refuses for its type, "
                "such as partitioning for a view. It is left out of the config.",
     .example = "-- with a plugin that gives this operation a label\n"
                "DELETE FROM sales.orders WHERE id IS NULL;",
     .remedy = "Remove the setting, or give the action a type that takes it."},
    {0},
};

const s2x_stage limits_stage = {
    .name = "dataform.limits",
    .summary = "Warns of what Dataform will refuse or do differently",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "edges bindings names",
    .run = check_limits,
};
