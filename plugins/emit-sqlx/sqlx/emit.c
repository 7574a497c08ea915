/* dataform.emit: one .sqlx file for each action, and the project's settings. */
#include "graph/roster.h"
#include "sqlx/page.h"
#include "sqlx/repository.h"
#include "sqlx/workflow.h"
#include "stages.h"

enum { MOST_VARIABLES_LISTED = 8 };

static void write_page(sqlx_page *page) {
    page->out.size = 0;
    page->sql.passages.count = 0;
    write_config(page);
    write_body(page);
}

static s2x_status write_actions(s2x_context *context, uint32_t first, uint32_t end, void *project) {
    const s2x_run *run = context->run;
    sqlx_page page = {
        .context = context,
        .project = project,
        .out = {.context = context},
        .spare = {.context = context},
        .sql = {.context = context, .out = run->wants_passages ? &page.out : NULL},
        .value = {.context = context},
    };
    s2x_status status = S2X_OK;
    for (uint32_t index = first; status == S2X_OK && index < end; index++) {
        page.action = run->actions[index];
        s2x_expect_variables(context, &page.carried, page.action);
        write_page(&page);
        if (s2x_guard_lost_variables(context, &page.carried, run->actions[index])) {
            write_page(&page);
        }
        s2x_keep_passages(&page.sql, run->actions[index]);
        status = context->host->write(context, page.action->output_path, s2x_buffer_text(&page.out),
                                      page.action, 0);
    }
    return status;
}

static void compare_variable(s2x_context *context, const s2x_variable *variable,
                             const char *stored) {
    if (variable->given && !s2x_text_equal(variable->value, s2x_text_from(stored))) {
        s2x_warn(context, "VARIABLE_DIFFERS", s2x_at(NULL, 0),
                 WORKFLOW_FILE " keeps %s at '%s', but this run was given '%.*s'", variable->key,
                 stored, S2X_TEXT_ARGUMENTS(variable->value));
    }
}

/* An update adds new variables to the settings that are there, even without --init-project. */
static bool writes_workflow(s2x_context *context) {
    const char *path = s2x_option_on(context, "update") ? workflow_path(context) : NULL;
    s2x_text existing = {0};
    return s2x_option_on(context, "init-project") ||
           (path && !context->host->read_text(context, path, &existing));
}

/* Dataform prints `undefined` for a variable that the project lacks, and says nothing. */
static void check_variables_defined(s2x_context *context, const s2x_variables *variables) {
    const char *path = workflow_path(context);
    s2x_text existing = {0};
    bool exists = path && !context->host->read_text(context, path, &existing);
    if (writes_workflow(context) &&
        (!exists || s2x_option_on(context, "overwrite") || s2x_option_on(context, "update"))) {
        return;
    }
    workflow_facts facts = read_workflow(context, exists ? existing : (s2x_text){0});
    s2x_buffer missing = {.context = context};
    uint32_t count = 0;
    for (uint32_t index = 0; index < variables->all.count; index++) {
        const char *key = variables->all.items[index]->key;
        const char *stored = s2x_map_get(&facts.variables, s2x_text_from(key));
        if (stored) {
            compare_variable(context, variables->all.items[index], stored);
        } else if (++count <= MOST_VARIABLES_LISTED) {
            s2x_append_format(&missing, "%s%s", count > 1 ? ", " : "", key);
        }
    }
    if (count > MOST_VARIABLES_LISTED) {
        s2x_append_format(&missing, " and %u more", count - MOST_VARIABLES_LISTED);
    }
    if (count) {
        s2x_warn(context, "VARIABLES_UNDEFINED", s2x_at(NULL, 0),
                 WORKFLOW_FILE " must define these under `vars`: %s",
                 s2x_buffer_text(&missing).data);
    }
}

static s2x_status write_workflow(s2x_context *context, const s2x_variables *variables) {
    s2x_text yaml = render_workflow(context, variables);
    if (!yaml.size) {
        return s2x_fail(context, "a default or a variable for " WORKFLOW_FILE " is not UTF-8");
    }
    s2x_status status = write_project_file(context, WORKFLOW_FILE, yaml);
    bool wants_repository =
        s2x_option_on(context, "init-project") && s2x_option_on(context, "init-repository");
    return status == S2X_OK && wants_repository ? write_repository(context, variables) : status;
}

/* The defaults that config need not repeat. Settings that are there already may have others, and
 * a table would then be built in the wrong place. */
static s2x_name find_defaults(s2x_context *context) {
    s2x_name given = {.project = s2x_text_from(s2x_option_text(context, "default-project")),
                      .dataset = s2x_text_from(s2x_option_text(context, "default-dataset"))};
    const char *path = workflow_path(context);
    s2x_text existing = {0};
    bool replaced = s2x_option_on(context, "init-project") && s2x_option_on(context, "overwrite");
    if (!replaced && path && !context->host->read_text(context, path, &existing)) {
        s2x_name stored = read_workflow(context, existing).defaults;
        given.project =
            s2x_text_equal(given.project, stored.project) ? given.project : (s2x_text){0};
        given.dataset =
            s2x_text_equal(given.dataset, stored.dataset) ? given.dataset : (s2x_text){0};
    }
    return given;
}

static s2x_status emit_project(s2x_context *context) {
    sqlx_project project = {
        .variables = s2x_collect_variables(context),
        .depths = roster_of_owners(context).depths,
        .annotate = s2x_option_on(context, "annotate"),
        .short_references = s2x_option_on(context, "short-references"),
        .omits_defaults = s2x_option_on(context, "omit-defaults"),
        .plain_comments = s2x_option_on(context, "plain-comments"),
    };
    if (project.omits_defaults) {
        project.defaults = find_defaults(context);
    }
    if (project.variables.all.count) {
        check_variables_defined(context, &project.variables);
    }
    s2x_status status = write_shared_functions(context, &project);
    if (status == S2X_OK) {
        status = s2x_run_ranges(context, context->run->action_count, write_actions, &project);
    }
    if (status == S2X_OK && writes_workflow(context)) {
        status = write_workflow(context, &project.variables);
    }
    return status;
}

static const s2x_option options[] = {
    {.name = "init-project",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Also write " WORKFLOW_FILE ", with the defaults and the variables"},
    {.name = "default-location",
     .type = S2X_OPTION_TEXT,
     .value_name = "LOCATION",
     .group = "Dataform",
     .help = "The BigQuery location for " WORKFLOW_FILE "; without it, that of the tasks, or US"},
    {.name = "shared-functions",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Write a temporary function that several files repeat once, in includes/"},
    {.name = "annotate",
     .type = S2X_OPTION_SWITCH,
     .fallback = "true",
     .group = "Dataform",
     .help = "Start each body with a comment that names its source file and line"},
    {.name = "init-repository",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "With --init-project, also write .gitignore and README.md where there are none"},
    {.name = "short-references",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Give ref() only as much of a name as tells it from the others"},
    {.name = "omit-defaults",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Leave out of config the default project and dataset, and a name that the file has"},
    {.name = "plain-comments",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Dataform",
     .help = "Write a # comment with --, where it would otherwise have to be escaped"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "PROJECT_INCOMPLETE",
     .severity = S2X_SEVERITY_NOTE,
     .title = "project that is not yet ready to push",
     .meaning = "Dataform needs the actions in a folder named definitions, and a real project "
                "in " WORKFLOW_FILE ". The message says which is missing.",
     .example = "sql2sqlx sql -o out --pipeline native --init-project",
     .remedy = "Convert into PROJECT/definitions, with --default-project."},
    {.name = "VARIABLE_INLINED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "variable that is fixed at its present value",
     .meaning = "The value of this placeholder reaches across something that conversion takes "
                "apart, such as two statements, or a header that becomes config. The output is "
                "right for today's value only, so any other value fails the compile.",
     .example = "-- with `kind: OR REPLACE TABLE`\nCREATE {{ kind }} sales.t AS SELECT 1 AS id;",
     .remedy = "If the value never changes, there is nothing to do. Otherwise let the placeholder "
               "stand for one name or one expression."},
    {.name = "VARIABLE_DIFFERS",
     .severity = S2X_SEVERITY_WARNING,
     .title = "variable with another value in the project",
     .meaning = "The project's " WORKFLOW_FILE
                " was not replaced, and has another value for this variable "
                "than the run was given. Dataform uses the project's.",
     .example = "sql2sqlx sql -o definitions --overwrite --var city=Halle    # it was Leipzig",
     .remedy = "Change the value in one of the two places, or replace the file with --init-project "
               "--overwrite."},
    {.name = "VARIABLES_UNDEFINED",
     .denies_readiness = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "variables that the project must define",
     .meaning = "The actions use project variables that " WORKFLOW_FILE " does not define. "
                "Dataform puts the word `undefined` in the SQL for each, without an error.",
     .example = "SELECT * FROM {{ dataset }}.orders;",
     .remedy = "Run with --init-project, and with --overwrite if the file exists, or add the "
               "variables to its `vars` yourself.",
     .option = "--init-project"},
    {0},
};

const s2x_stage emit_stage = {
    .name = "dataform.emit",
    .summary = "Writes a .sqlx file for each action",
    .kind = S2X_STAGE_EMITTER,
    .options = options,
    .codes = codes,
    .needs = "owners edges bindings names",
    .run = emit_project,
    .extension = ".sqlx",
    .brings = "link.guards link.tags",
    .signature = " converted by sql2sqlx v",
};
