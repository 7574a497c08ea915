/* sources.airflow: the BigQuery tasks of a folder of DAGs, as the user's own Airflow loads them. */
#include "airflow/helper.h"
#include "airflow/jobs.h"
#include "exports/entry.h"
#include "formats.h"
#include "paths.h"
#include "stages.h"

#include <stdlib.h>

typedef struct dag_reader {
    s2x_context *context;
    s2x_map taken;
    S2X_ARRAY(s2x_sql_task *) jobs; /* by number */
    uint32_t query_count;
} dag_reader;

static s2x_status start(s2x_context *context) {
    context->state = S2X_NEW(context, s2x_process, 1);
    return S2X_OK;
}

static void finish(s2x_context *context) {
    if (context->state) {
        s2x_process_stop(context->state);
    }
}

static void read_job(dag_reader *reader, export_entry *message) {
    s2x_context *context = reader->context;
    s2x_sql_task *task = add_job(context, &reader->taken, message->value);
    for (const s2x_value *each = entry_items(message, message->value, "after"); each;
         each = each->next) {
        unsigned long number = strtoul(each->text, NULL, 10);
        if (number < reader->jobs.count) {
            context->host->add_predecessor(context, task)->task = reader->jobs.items[number];
        }
    }
    S2X_PUSH(context, reader->jobs) = task;
    reader->query_count += !(task->flags & S2X_TASK_LOADS);
}

/* The file becomes a task that fails, at the line that led to the error. */
static void read_failure(dag_reader *reader, export_entry *message) {
    s2x_context *context = reader->context;
    s2x_sql_task *task =
        context->host->add_task(context, entry_text(message, message->value, "file"));
    s2x_text text;
    if (context->host->read_text(context, entry_text(message, message->value, "location"), &text)) {
        text = s2x_text_from("");
    }
    const char *line = text.data;
    for (long number = strtol(entry_text(message, message->value, "line"), NULL, 10);
         number > 1 && strchr(line, '\n'); number--) {
        line = strchr(line, '\n') + 1;
    }
    s2x_value *place = context->host->add_value(context, NULL);
    place->document = context->host->add_document(context, task->file->path, text);
    place->span.start = place->span.end =
        (uint32_t)(line - text.data) + (uint32_t)strspn(line, " \t");
    s2x_fail_task(context, task, place, "Airflow cannot load it: %s",
                  entry_text(message, message->value, "reason"));
    reader->query_count++;
}

static s2x_status check_input(s2x_context *context) {
    const char *location = context->input->location;
    if (context->input->is_folder || path_has_extension(location, ".py") ||
        path_has_extension(location, ".zip")) {
        return S2X_OK;
    }
    return s2x_fail(context,
                    "--from airflow reads a folder of DAGs or one .py file, and %s is neither",
                    location);
}

static s2x_status read_dags(s2x_context *context) {
    airflow_helper helper = {context, context->state, .received = {.context = context}};
    dag_reader reader = {.context = context};
    if (check_input(context) || helper_start(&helper)) {
        return S2X_FAILED;
    }
    export_entry message = {context, .value = helper_next(&helper)};
    for (; message.value && !find_field(message.value, "finished");
         message.value = helper_next(&helper)) {
        if (find_field(message.value, "path")) {
            read_job(&reader, &message);
        } else if (find_field(message.value, "file")) {
            read_failure(&reader, &message);
        } else {
            s2x_warn(context, entry_text(&message, message.value, "code"), s2x_at(NULL, 0), "%s",
                     entry_text(&message, message.value, "message"));
        }
    }
    if (!message.value) {
        return S2X_FAILED;
    }
    if (!reader.query_count) {
        s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0),
                 "the input holds no BigQuery query; its DAGs number %s",
                 entry_text(&message, message.value, "dags"));
    }
    s2x_warn(context, "DAGS_WERE_RUN", s2x_at(NULL, 0),
             "Airflow ran the Python code of %u %s to load the DAGs", helper.total,
             helper.total == 1 ? "file" : "files");
    /* It removes its temporary folder as it ends. */
    s2x_process_wait(helper.process, 5000);
    s2x_process_stop(helper.process);
    return context->host->report_progress(context, 0, 0);
}

static const s2x_option options[] = {
    {.name = "airflow-python",
     .type = S2X_OPTION_PATH,
     .value_name = "FILE",
     .group = "Input",
     .help = "The Python that has your Airflow. Loading DAGs runs their code in it."},
    {.name = "airflow-variables",
     .type = S2X_OPTION_PATH,
     .value_name = "FILE",
     .group = "Input",
     .help = "Airflow's variables, as `airflow variables export` writes them."},
    {.name = "airflow-timeout",
     .type = S2X_OPTION_INTEGER,
     .fallback = "60",
     .value_name = "SECONDS",
     .group = "Input",
     .help = "How long one DAG file may take to load."},
    {0},
};

static const s2x_code codes[] = {
    {.name = "DAGS_WERE_RUN",
     .severity = S2X_SEVERITY_NOTE,
     .title = "the code of DAGs was run",
     .meaning = "A DAG is a Python program, and loading it runs it. No task was executed.",
     .example = "sql2sqlx dags --from airflow",
     .remedy = "Load only DAGs that you trust."},
    {.name = "AIRFLOW_DIFFERENCE",
     .severity = S2X_SEVERITY_WARNING,
     .title = "task that Airflow ran in another way",
     .meaning =
         "The task depends on something that Dataform does not have, such as a branch, a "
         "trigger rule or legacy SQL. The message says what, and whether the action is disabled.",
     .example = "BigQueryInsertJobOperator(task_id=\"undo\", trigger_rule=\"one_failed\", ...)",
     .remedy =
         "Check the action. Before you enable a disabled one, put its condition into the SQL.",
     .needs = "edges"},
    {.name = "AIRFLOW_VARIABLE_MISSING",
     .severity = S2X_SEVERITY_WARNING,
     .title = "Airflow variable that took its default",
     .meaning = "A DAG asked for a variable that was not given, and went on with its default. If "
                "production has that variable, the SQL here is not the SQL that runs there.",
     .example = "Variable.get(\"dataset\", \"scratch\")",
     .remedy = "Run `airflow variables export variables.json` in production, and pass that file.",
     .option = "--airflow-variables FILE"},
    {0},
};

const s2x_stage airflow_stage = {
    .name = "sources.airflow",
    .summary = "Reads the BigQuery tasks of Airflow DAGs, which runs their code",
    .kind = S2X_STAGE_SOURCE,
    .options = options,
    .codes = codes,
    .start = start,
    .run = read_dags,
    .finish = finish,
    .reads = FORMAT_AIRFLOW,
};
