/* dataform.compare: for each table, an assertion that a trial run built what production has, and
 * where the table keeps its rows, an operation that clones production's for the trial to start on.
 * Both are disabled unless there is a dataset suffix. */
#include "compare/comparison.h"
#include "graph/roster.h"
#include "graph/spelling.h"
#include "stages.h"

#define CLONE_VARIABLE "clone_production"

typedef struct compare_writer {
    sqlx_page page;
    const char *folder;
    s2x_map names; /* of all actions, so that a bare name still finds one */
    uint32_t table_count;
    uint32_t column_count; /* that are left out as unrepeatable */
} compare_writer;

/* compare/, unless the input has a folder of that name. */
static const char *choose_folder(s2x_context *context) {
    s2x_map taken = {0};
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        const char *path = context->run->actions[index]->output_path;
        s2x_reserve_word(context, &taken, (s2x_text){path, strcspn(path, "/")});
    }
    s2x_buffer name = {.context = context};
    s2x_append(&name, "compare");
    return s2x_claim_word(&name, &taken, "");
}

static const char *choose_name(compare_writer *writer, const char *verb, const s2x_name *table) {
    s2x_context *context = writer->page.context;
    s2x_buffer name = {.context = context};
    append_file_stem(&name, s2x_text_from(s2x_format(context, "%s_%.*s_%.*s", verb,
                                                     S2X_TEXT_ARGUMENTS(table->dataset),
                                                     S2X_TEXT_ARGUMENTS(table->leaf))));
    return s2x_claim_word(&name, &writer->names, "");
}

static void write_part(sqlx_page *page, uint32_t part, const char *fallback) {
    s2x_name name = config_name(page, page->action);
    if (s2x_name_part(&name, part).size) {
        write_name_part(page, page->action, part);
    } else {
        s2x_append(&page->out, fallback);
    }
}

/* Production's table is the one that the config names, and the trial's is where the suffix has
 * moved it. `lookup` is ref, which waits for the table, or resolve. */
static void write_tables(sqlx_page *page, const char *lookup) {
    s2x_append(&page->out, "js {\n  const table = {database: ");
    write_part(page, S2X_PART_PROJECT, "dataform.projectConfig.defaultDatabase");
    s2x_append(&page->out, ", schema: ");
    write_part(page, S2X_PART_DATASET, "dataform.projectConfig.defaultSchema");
    s2x_append(&page->out, ", name: ");
    write_name_part(page, page->action, S2X_PART_LEAF);
    s2x_append_format(&page->out,
                      "};\n"
                      "  const moved = %s(table).slice(1, -1).split(\".\");\n"
                      "  const trial = {name: moved.pop(), dataset: moved.join(\".\")};\n"
                      "  const production = {name: table.name, dataset: table.database + \".\" + "
                      "table.schema};\n"
                      "}\n\n",
                      lookup);
}

static s2x_status save_page(compare_writer *writer, const char *name) {
    s2x_context *context = writer->page.context;
    const char *path = s2x_format(context, "%s/%s.sqlx", writer->folder, name);
    return context->host->write(context, path, s2x_buffer_text(&writer->page.out), NULL, 0);
}

static s2x_status write_assertion(compare_writer *writer, const table_comparison *plan) {
    sqlx_page *page = &writer->page;
    const char *name = choose_name(writer, "compare", &plan->table->name);
    page->out.size = 0;
    s2x_append_format(&page->out,
                      "config {\n  type: \"assertion\",\n  name: \"%s\",\n"
                      "  tags: [\"" COMPARE_TAG "\"],\n"
                      "  disabled: !dataform.projectConfig.schemaSuffix",
                      name);
    for (uint32_t index = 0; index < plan->last_writers.count; index++) {
        s2x_append(&page->out, index ? ", " : ",\n  dependencies: [");
        write_dependency(page, plan->last_writers.items[index]);
    }
    s2x_append(&page->out, plan->last_writers.count ? "]\n}\n\n" : "\n}\n\n");
    write_tables(page, "ref");
    s2x_append(&page->out,
               "-- Gives a row for each difference between a trial's table and production's.\n");
    write_comparison_query(page, plan);
    writer->table_count++;
    writer->column_count += plan->unrepeatable.count;
    return save_page(writer, name);
}

/* Dataform looks once, before it runs anything, at which tables exist. In the same run it would
 * take an incremental for new and replace the clone. So a variable turns the clones on. */
static s2x_status write_clone(compare_writer *writer, const table_comparison *plan) {
    sqlx_page *page = &writer->page;
    const char *name = choose_name(writer, "clone", &plan->table->name);
    page->out.size = 0;
    s2x_append_format(&page->out,
                      "config {\n  type: \"operations\",\n  name: \"%s\",\n"
                      "  tags: [\"" CLONE_TAG "\"],\n"
                      "  disabled: !dataform.projectConfig.schemaSuffix || "
                      "(dataform.projectConfig.vars || {})." CLONE_VARIABLE " !== \"true\"\n}\n\n",
                      name);
    write_tables(page, "resolve");
    s2x_append(
        &page->out,
        "-- Run this before a trial, in a run of its own: with the trial's dataset suffix, only\n"
        "-- the tag " CLONE_TAG ", and the variable " CLONE_VARIABLE " set to true.\n"
        "CREATE SCHEMA IF NOT EXISTS `${trial.dataset}`;\n"
        "CREATE OR REPLACE TABLE `${trial.dataset}.${trial.name}`\n"
        "CLONE `${production.dataset}.${production.name}`\n");
    return save_page(writer, name);
}

static s2x_status write_files_of(compare_writer *writer, const s2x_object *object) {
    s2x_context *context = writer->page.context;
    table_comparison plan;
    if (!comparison_plan(context, object, &plan)) {
        return S2X_OK;
    }
    writer->page.action = object->owner;
    s2x_expect_variables(context, &writer->page.carried, object->owner);
    s2x_status status = plan.skipped ? S2X_OK : write_assertion(writer, &plan);
    return status == S2X_OK && plan.keeps_rows ? write_clone(writer, &plan) : status;
}

static s2x_status write_comparisons(s2x_context *context) {
    const s2x_run *run = context->run;
    sqlx_project project = {.variables = s2x_collect_variables(context),
                            .depths = roster_of_owners(context).depths};
    compare_writer writer = {.page = {.context = context,
                                      .project = &project,
                                      .out = {.context = context},
                                      .spare = {.context = context},
                                      .value = {.context = context}},
                             .folder = choose_folder(context)};
    for (uint32_t index = 0; index < run->action_count; index++) {
        s2x_reserve_word(context, &writer.names, s2x_text_from(run->actions[index]->name));
    }
    s2x_status status = S2X_OK;
    for (uint32_t index = 0; status == S2X_OK && index < run->object_count; index++) {
        status = write_files_of(&writer, run->objects[index]);
    }
    context->host->add_figure(context, "tables_compared", "tables that a trial compares",
                              writer.table_count);
    context->host->add_figure(context, "columns_not_compared",
                              "columns left out, since they differ from run to run",
                              writer.column_count);
    return status;
}

static s2x_status start_if_asked(s2x_context *context) {
    return s2x_option_on(context, "compare") ? S2X_OK : S2X_DECLINED;
}

static const s2x_option options[] = {
    {.name = "compare",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .flags = S2X_OPTION_NEEDS_STAGE,
     .group = "Dataform",
     .help = "Add assertions that compare the tables of a trial run with production's"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "TABLE_NOT_COMPARED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table that a trial can't compare",
     .meaning = "Your SQL writes this table, but a trial run would not build a whole table of its "
                "own. So it gets no assertion, and a trial that passes says nothing about it.",
     .example = "-- with --compare\nINSERT INTO sales.log SELECT 'done';",
     .remedy = "Add the table's CREATE statement to the input, and use `--pipeline migrate`, which "
               "moves DML into the trial's dataset too.",
     .option = "--pipeline migrate"},
    {.name = "COMPARED_IN_FULL",
     .severity = S2X_SEVERITY_NOTE,
     .title = "table with no recent partitions to pick",
     .meaning = "A rule limits the comparison to recent days, but the table is not known to be "
                "partitioned by a date or a time. All its rows are compared.",
     .example = "-- with compare-rules: [{recent-days: 7}]\nCREATE OR REPLACE TABLE sales.t AS "
                "SELECT 1 AS n;",
     .remedy = "Nothing, if the table is small. Otherwise give its rule a `where`."},
    {0},
};

const s2x_stage compare_stage = {
    .name = "dataform.compare",
    .summary = "Writes assertions that compare a trial run with production",
    .kind = S2X_STAGE_EMITTER,
    .options = options,
    .codes = codes,
    .needs = "owners edges bindings names",
    .start = start_if_asked,
    .run = write_comparisons,
    .extension = ".sqlx",
};
