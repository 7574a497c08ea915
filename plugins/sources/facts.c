/* sources.facts: applies what importers knew and could not use until names were linked. */
#include "exports/destination.h"
#include "exports/sql_text.h"
#include "stages.h"

#include <sql2sqlx/kit/references.h>

/* ---- Tables that are loaded from elsewhere. */

/* An empty part stands for any. */
static s2x_text name_key(s2x_context *context, s2x_text project, s2x_text dataset, s2x_text leaf) {
    return s2x_text_from(s2x_format(context, "%.*s`%.*s`%.*s", S2X_TEXT_ARGUMENTS(project),
                                    S2X_TEXT_ARGUMENTS(dataset), S2X_TEXT_ARGUMENTS(leaf)));
}

static bool is_loaded(s2x_context *context, const s2x_map *loaded, const s2x_name *name) {
    const s2x_text any = {0};
    return s2x_map_get(loaded, name_key(context, name->project, name->dataset, name->leaf)) ||
           s2x_map_get(loaded, name_key(context, name->project, name->dataset, any)) ||
           s2x_map_get(loaded, name_key(context, any, name->dataset, name->leaf)) ||
           s2x_map_get(loaded, name_key(context, any, name->dataset, any));
}

static void declare_loaded_tables(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_map loaded = {0};
    for (uint32_t index = 0; index < run->file_count; index++) {
        s2x_sql_task *task = run->files[index]->task;
        if ((task->flags & S2X_TASK_LOADS) && !task->failure) {
            s2x_text key = name_key(context, task->default_project.text, task->default_dataset.text,
                                    task->table.text);
            *s2x_map_slot(context, &loaded, key) = task;
        }
    }
    for (uint32_t index = 0; loaded.count && index < run->object_count; index++) {
        s2x_object *object = run->objects[index];
        if (object->kind == S2X_OBJECT_TABLE && is_loaded(context, &loaded, &object->name)) {
            object->flags |= S2X_OBJECT_DECLARE;
        }
    }
}

/* ---- Partitioning. */

static const char *find_custom_setting(const s2x_sql_task *task, const char *name) {
    for (const s2x_setting *setting = task->settings; setting; setting = setting->next) {
        if (setting->key == S2X_SETTING_CUSTOM && s2x_text_is(setting->name, name)) {
            return setting->value.size ? setting->value.data : "";
        }
    }
    return NULL;
}

static const char *find_type(const s2x_table *table, const char *column) {
    for (uint32_t index = 0; index < table->columns.count; index++) {
        if (s2x_text_is(table->columns.items[index]->name, column)) {
            return table->columns.items[index]->base_type;
        }
    }
    return "";
}

static void settle_partition(s2x_context *context, s2x_action *action, const char *column) {
    s2x_setting *setting =
        (s2x_setting *)s2x_find_setting(action->settings, S2X_SETTING_PARTITION_BY);
    const char *unit = find_custom_setting(action->file->task, SETTING_PARTITION_UNIT);
    /* The user's own `partition-by` stays. */
    if (!setting || !unit ||
        !s2x_text_is(setting->value, sql_partition_expression(context, column, "", unit))) {
        return;
    }
    const s2x_statement *query = s2x_main_statement(action);
    const char *type = find_type(context->host->describe_query(context, query), column);
    if (!*type) {
        type = find_type(context->host->describe_table(context, action->target->object), column);
    }
    setting->value =
        s2x_keep(context, s2x_text_from(sql_partition_expression(context, column, type, unit)));
    if (!*type) {
        s2x_warn(context, "PARTITION_TYPE_UNKNOWN", s2x_at(action->file, query->span.start),
                 "the type of %s is not known, so %s is partitioned by %s", column,
                 s2x_name_string(context, &action->target->name), setting->value.data);
    }
}

static s2x_status apply_facts(s2x_context *context) {
    declare_loaded_tables(context);
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        const char *column = find_custom_setting(file->task, SETTING_PARTITION_COLUMN);
        for (s2x_action *action = file->actions; column && action; action = action->next) {
            if (action->target && action->target->object && !s2x_action_is_unrendered(action)) {
                settle_partition(context, action, column);
            }
        }
    }
    return S2X_OK;
}

/* With the codes that several importers raise. */
static const s2x_code codes[] = {
    {.name = "PARTITION_TYPE_UNKNOWN",
     .severity = S2X_SEVERITY_WARNING,
     .title = "partition column of unknown type",
     .meaning =
         "The scheduler named only the column. PARTITION BY takes a DATE as it is, and needs "
         "DATE() around a TIMESTAMP or a DATETIME. If the guess is wrong, BigQuery refuses "
         "to build the table.",
     .example = "{\"query\": \"SELECT * FROM raw.hits\", \"partitioning_field\": \"seen\"}",
     .remedy =
         "Give a catalogue that has the table or its source, or give the task a `partition-by`.",
     .option = "--catalog FILE",
     .needs = "edges"},
    {.name = "DATED_TABLE_NAME",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table whose name holds the run's date",
     .meaning =
         "The query wrote a new table on each run. SQL cannot compute the name of an action, "
         "so the date is a project variable, and each run must be compiled with its value.",
     .example = "{\"destination_table_name_template\": \"hits_{run_date}\"}",
     .remedy = "Pass the variable to each compile. Better, write to one table that is partitioned "
               "by day, by giving the task a `table`.",
     .option = "--var NAME=VALUE",
     .needs = "edges"},
    {.name = "WRITE_MODE_ASSUMED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "query that only wrote to an empty table",
     .meaning =
         "The query's write disposition was WRITE_EMPTY, or it had none. Dataform has no such "
         "mode, so the action replaces the table, whatever it holds.",
     .example = "{\"destination_table_name_template\": \"totals\"}",
     .remedy = "Check that nothing else keeps rows in that table.",
     .needs = "edges"},
    {.name = "LEFT_BEHIND",
     .severity = S2X_SEVERITY_WARNING,
     .title = "work that the project does not do",
     .meaning = "The scheduler or the warehouse has something that cannot become an action, such "
                "as a task that is not SQL, or a view in legacy SQL. The actions before and after "
                "it keep their order, but do not wait for it.",
     .example = "load >> BashOperator(task_id=\"notify\", bash_command=\"...\") >> report",
     .remedy = "Keep it where it is, or port it by hand."},
    {0},
};

const s2x_stage facts_stage = {
    .name = "sources.facts",
    .summary = "Declares the tables that are loaded from elsewhere, and spells the partitioning of "
               "imported tasks",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "objects",
    .precedes = "owners",
    .run = apply_facts,
};
