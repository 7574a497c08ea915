/* dbt.emit: a file for each action, and the files that make the folder a dbt project. */
#include "project/page.h"

#define PROJECT_NAME "warehouse"

/* dbt would otherwise build `sales.orders` in a dataset such as `dbt_sales`. */
static const char schema_macro[] =
    "{# Each model is built in the dataset that its SQL named. For a trial beside production:\n"
    "   dbt build --vars '{dataset_suffix: _dev}' #}\n"
    "{% macro generate_schema_name(custom_schema_name, node) -%}\n"
    "  {{ (custom_schema_name or target.schema) ~ " SUFFIX_EXPRESSION " }}\n"
    "{%- endmacro %}\n";

static dbt_page create_page(s2x_context *context, const dbt_project *project) {
    return (dbt_page){.context = context,
                      .project = project,
                      .out = {.context = context},
                      .sql = {.context = context},
                      .value = {.context = context}};
}

static s2x_status write_files_of(dbt_page *page, s2x_action *action) {
    s2x_context *context = page->context;
    page->action = action;
    page->out.size = 0;
    s2x_expect_variables(context, &page->carried, action);
    write_action(page);
    s2x_keep_passages(&page->sql, action);
    s2x_status status =
        context->host->write(context, action->output_path, s2x_buffer_text(&page->out), action, 0);
    status = status == S2X_OK ? write_model_properties(page) : status;
    status = status == S2X_OK ? write_tests_of_model(page) : status;
    s2x_guard_lost_variables(context, &page->carried, action);
    return status;
}

static s2x_status write_actions(s2x_context *context, uint32_t first, uint32_t end, void *project) {
    dbt_page page = create_page(context, project);
    page.sql.out = &page.out;
    s2x_status status = S2X_OK;
    for (uint32_t index = first; status == S2X_OK && index < end; index++) {
        if (resource_of(context->run->actions[index]) != DBT_SOURCE) {
            status = write_files_of(&page, context->run->actions[index]);
        }
    }
    return status;
}

static s2x_status write_settings(dbt_page *page, bool has_guards) {
    const s2x_variables *variables = &page->project->variables;
    s2x_yaml *file = s2x_yaml_start(page->context);
    s2x_yaml_add_word(file, S2X_YAML_ROOT, "name", PROJECT_NAME);
    s2x_yaml_add_word(file, S2X_YAML_ROOT, "profile", PROJECT_NAME);
    s2x_yaml_add_text(file, S2X_YAML_ROOT, "require-dbt-version", s2x_text_from(">=1.8.0"));
    s2x_yaml_add_word(file, s2x_yaml_add_map(file, S2X_YAML_ROOT, "flags"),
                      "send_anonymous_usage_stats", "false");
    if (has_guards) {
        s2x_yaml_add_text(file, S2X_YAML_ROOT, "on-run-start",
                          s2x_text_from("{{ " GUARDS_MACRO "() }}"));
    }
    int vars = variables->all.count ? s2x_yaml_add_map(file, S2X_YAML_ROOT, "vars") : 0;
    for (uint32_t index = 0; index < variables->all.count; index++) {
        page->out.size = 0;
        write_text(page, variables->all.items[index]->value); /* var() renders its value */
        s2x_yaml_add_text(file, vars, variables->all.items[index]->key,
                          s2x_buffer_text(&page->out));
    }
    return s2x_yaml_write(file, "dbt_project.yml", S2X_OUTPUT_SCAFFOLD);
}

static void add_option(dbt_page *page, s2x_yaml *file, int map, const char *key, const char *option,
                       const char *fallback) {
    const char *given = s2x_option_text(page->context, option);
    page->out.size = 0;
    write_text(page, s2x_text_from(given && *given ? given : fallback));
    s2x_yaml_add_text(file, map, key, s2x_buffer_text(&page->out));
}

/* It holds no secret: `oauth` uses the account that gcloud is signed in with. */
static s2x_status write_profile(dbt_page *page) {
    s2x_yaml *file = s2x_yaml_start(page->context);
    int profile = s2x_yaml_add_map(file, S2X_YAML_ROOT, PROJECT_NAME);
    s2x_yaml_add_word(file, profile, "target", "default");
    int target = s2x_yaml_add_map(file, s2x_yaml_add_map(file, profile, "outputs"), "default");
    s2x_yaml_add_word(file, target, "type", "bigquery");
    s2x_yaml_add_word(file, target, "method", "oauth");
    add_option(page, file, target, "project", "default-project", "your-gcp-project");
    add_option(page, file, target, "dataset", "default-dataset", "dbt");
    add_option(page, file, target, "location", "default-location", "US");
    s2x_yaml_add_word(file, target, "threads", "4");
    return s2x_yaml_write(file, "profiles.yml", S2X_OUTPUT_SCAFFOLD);
}

static s2x_status write_project_files(s2x_context *context, const dbt_project *project) {
    dbt_page page = create_page(context, project);
    write_guards(&page);
    s2x_text guards = take_written(&page, 0);
    s2x_status status =
        guards.size ? context->host->write(context, "macros/" GUARDS_MACRO ".sql", guards, NULL, 0)
                    : S2X_OK;
    if (status == S2X_OK) {
        status = context->host->write(context, "macros/generate_schema_name.sql",
                                      s2x_text_from(schema_macro), NULL, S2X_OUTPUT_SCAFFOLD);
    }
    status = status == S2X_OK ? write_sources(&page) : status;
    status = status == S2X_OK ? write_settings(&page, guards.size) : status;
    return status == S2X_OK ? write_profile(&page) : status;
}

static s2x_status emit_project(s2x_context *context) {
    dbt_project project = {s2x_collect_variables(context), name_sources(context)};
    s2x_status status =
        s2x_run_ranges(context, context->run->action_count, write_actions, &project);
    return status == S2X_OK ? write_project_files(context, &project) : status;
}

const s2x_stage emit_stage = {
    .name = "dbt.emit",
    .summary = "Writes a dbt project",
    .kind = S2X_STAGE_EMITTER,
    .needs = "owners edges bindings guards names",
    .run = emit_project,
    .extension = ".sql",
    .signature = S2X_PROVENANCE_SIGNATURE,
};
