/* A file that holds only the body of a function or a procedure, as Terraform and many deploy
 * scripts keep them, gets the CREATE statement that its task describes. */
#include "destinations.h"
#include "tasks/filling.h"

#define SCRIPT_QUOTES "\"\"\""

static void append_key(task_filling *job, s2x_phrase_builder *out, const char *before,
                       const char *key) {
    const s2x_value *value = s2x_value_find(job->rule->map, key);
    for (const s2x_value *item = form_first(value); item; item = form_next(value, item)) {
        s2x_append_format(&out->text, "%s%s", item == form_first(value) ? before : ", ",
                          fill_text(job, item));
    }
}

/* JavaScript goes into a raw string, which has no way to hold its own quotes. */
static void check_script(task_filling *job) {
    s2x_context *context = job->sheet.context;
    s2x_sql_task *task = job->task;
    if (context->host->read_task(context, task) == S2X_OK &&
        strstr(task->file->original.data, SCRIPT_QUOTES)) {
        task->failure = "JavaScript that holds three double quotes cannot be a function's body";
    }
}

void enclose_routine(task_filling *job) {
    static const char *const nouns[] = {
        [FUNCTION] = "FUNCTION", [TABLE_FUNCTION] = "TABLE FUNCTION", [PROCEDURE] = "PROCEDURE"};
    s2x_sql_task *task = job->task;
    routine_kind kind = job->rule->routine;
    const s2x_value *language = s2x_value_find(job->rule->map, "language");
    if (!is_table_name(task->table.text)) {
        form_reject(&job->sheet, s2x_value_find(job->rule->map, "table"),
                    "'%s' is not a name of the form project.dataset.routine",
                    task->table.text.data);
    }
    s2x_phrase_builder opening = {.text = {.context = job->sheet.context}};
    s2x_append_format(&opening.text, "CREATE OR REPLACE %s `", nouns[kind]);
    s2x_append_phrase(&opening, task->table);
    s2x_append(&opening.text, "`(");
    append_key(job, &opening, "", "arguments");
    s2x_append(&opening.text, ")");
    append_key(job, &opening, " RETURNS ", "returns");
    if (language && !strcmp(language->text, "js")) {
        s2x_append(&opening.text, " LANGUAGE js AS r" SCRIPT_QUOTES "\n");
        task->closing = s2x_plain_phrase("\n" SCRIPT_QUOTES);
        check_script(job);
    } else {
        s2x_append(&opening.text, kind == PROCEDURE ? "\nBEGIN\n" : " AS (\n");
        task->closing = s2x_plain_phrase(kind == PROCEDURE ? ";\nEND" : "\n)");
        task->flags |= S2X_TASK_CLOSES_AT_LAST_TOKEN;
    }
    task->opening = s2x_finish_phrase(&opening);
    task->table = (s2x_phrase){0};
}
