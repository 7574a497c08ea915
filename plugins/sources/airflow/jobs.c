#include "airflow/jobs.h"

#include "exports/destination.h"
#include "exports/export.h"
#include "exports/sql_text.h"

/* BigQueryCheckOperator fails on no row, or on a value in the first that Python takes for false.
 * SQL cannot loop over columns, so the row is taken apart as JSON. In {"n":0,"s":{"x":0}}, a
 * column's value is a token that follows a colon and is within just one brace. */
static const char check_opening[] = "SELECT IFNULL(first_row, 'no row') AS first_row\n"
                                    "FROM (SELECT (SELECT TO_JSON_STRING(checked_row) FROM ((\n";
static const char check_closing[] =
    "\n) LIMIT 1) AS checked_row) AS first_row)\n"
    "-- As in Airflow: no row, or a false, zero, empty or NULL value in the first row.\n"
    "WHERE first_row IS NULL OR EXISTS (\n"
    "  SELECT 1\n"
    "  FROM (\n"
    "    SELECT\n"
    "      token,\n"
    "      LAG(token) OVER (ORDER BY place) AS previous_token,\n"
    "      SUM(CASE token WHEN '{' THEN 1 WHEN '}' THEN -1 ELSE 0 END) OVER (ORDER BY place) AS "
    "depth\n"
    "    FROM UNNEST(REGEXP_EXTRACT_ALL(first_row, "
    "r'\"(?:[^\"\\\\]|\\\\.)*\"|\\[\\]|[-+.\\w]+|.')) AS token\n"
    "      WITH OFFSET AS place\n"
    "  )\n"
    "  WHERE previous_token = ':' AND depth = 1\n"
    "    AND (token IN ('false', 'null', '\"\"', '[]') OR SAFE_CAST(token AS FLOAT64) = 0)\n"
    ")";

static const option_source partition_options[] = {
    {"partition_expiration_days", "timePartitioning", "expirationMs", OPTION_MILLIS_AS_DAYS},
    {"require_partition_filter", "timePartitioning", "requirePartitionFilter", OPTION_SWITCH},
    {0},
};

static void warn_of_difference(s2x_context *context, const s2x_sql_task *task,
                               const char *difference) {
    s2x_warn(context, "AIRFLOW_DIFFERENCE", s2x_at(task->file, 0), "%s", difference);
}

/* Puts each parameter's SQL in its place, since that may hold a run date. */
static s2x_text fill_parameters(export_entry *entry, s2x_text sql) {
    s2x_context *context = entry->context;
    const s2x_value *parameters = entry_map(entry, entry->value, "parameters");
    s2x_map by_name = {.folded = true};
    for (const s2x_value *each = parameters ? parameters->items : NULL; each; each = each->next) {
        *s2x_map_slot(context, &by_name, s2x_text_from(each->key)) = (void *)each->text;
    }
    s2x_tokens tokens = s2x_lex_text(context, sql, false);
    s2x_buffer out = {.context = context};
    uint32_t copied = 0;
    for (const s2x_token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        const char *value =
            token->kind == S2X_TOKEN_PARAMETER
                ? s2x_map_get(&by_name,
                              s2x_text_slice(sql, (s2x_span){token->start + 1, token->end}))
                : NULL;
        if (value) {
            s2x_append_text(&out, s2x_text_slice(sql, (s2x_span){copied, token->start}));
            s2x_append(&out,
                       token->start && s2x_is_word_part(sql.data[token->start - 1]) ? " " : "");
            s2x_append(&out, value);
            copied = token->end;
        }
    }
    s2x_append(&out, sql.data + copied);
    return s2x_keep(context, s2x_buffer_text(&out));
}

static bool is_script(s2x_context *context, s2x_text sql) {
    s2x_tokens tokens = s2x_lex_text(context, sql, false);
    for (uint32_t index = 0; index + 1 < tokens.count; index++) {
        if (s2x_text_is(s2x_token_text(sql, &tokens.items[index]), ";")) {
            return true;
        }
    }
    return false;
}

static void make_assertion(s2x_context *context, s2x_sql_task *task) {
    if (is_script(context, task->text)) {
        task->flags |= S2X_TASK_PAUSED;
        warn_of_difference(
            context, task,
            "it is disabled, since this check is a script, and an assertion is one query");
        return;
    }
    task->result = S2X_RESULT_ASSERT;
    if (task->flags & S2X_TASK_LITERAL &&
        !s2x_text_starts_with(task->text, s2x_text_from("#legacySQL"))) {
        task->opening = s2x_plain_phrase(check_opening);
        task->closing = s2x_plain_phrase(check_closing);
        task->flags |= S2X_TASK_CLOSES_AT_LAST_TOKEN;
    }
}

static void add_sql_setting(s2x_context *context, s2x_sql_task *task, uint32_t key,
                            const char *name, const char *sql) {
    if (*sql) {
        s2x_add_task_setting(context, task, key, S2X_FORM_SQL, s2x_text_from(name),
                             s2x_text_from(sql));
    }
}

static void set_partitioning(export_entry *entry, s2x_sql_task *task) {
    s2x_context *context = entry->context;
    const s2x_value *by_time = entry_map(entry, entry->value, "timePartitioning");
    const s2x_value *by_range = entry_map(entry, entry->value, "rangePartitioning");
    const char *column = entry_word(entry, by_time, "field");
    destination_partition_by(entry, task, column, entry_word(entry, by_time, "type"));
    for (const option_source *row = partition_options; *column && row->option; row++) {
        add_sql_setting(context, task, S2X_SETTING_OPTION, row->option,
                        sql_option_value(entry, entry->value, row));
    }
    if (by_range && by_range->items) {
        add_sql_setting(context, task, S2X_SETTING_PARTITION_BY, NULL,
                        sql_range_partition(entry, by_range));
    } else if (by_time && by_time->items && !*column) {
        warn_of_difference(context, task,
                           "its table is partitioned by the time of loading, and an action cannot "
                           "create such a table");
    }
}

static void set_destination(export_entry *entry, s2x_sql_task *task, const s2x_value *table) {
    const s2x_value *job = entry->value;
    const char *project = entry_text(entry, table, "projectId");
    entry_require(entry, table, "datasetId");
    entry_require(entry, table, "tableId");
    const char *name =
        s2x_format(entry->context, "%s%s%s.%s", project, *project ? "." : "",
                   entry_text(entry, table, "datasetId"), entry_text(entry, table, "tableId"));
    destination_set(entry, task, table, name, entry_text(entry, job, "writeDisposition"));
    set_partitioning(entry, task);
    const s2x_value *column = entry_items(entry, entry_map(entry, job, "clustering"), "fields");
    for (; column; column = column->next) {
        add_sql_setting(entry->context, task, S2X_SETTING_CLUSTER_BY, NULL,
                        sql_listed_word(entry, column));
    }
    const s2x_value *encryption = entry_map(entry, job, "destinationEncryptionConfiguration");
    destination_encrypt(entry, task, entry_text(entry, encryption, "kmsKeyName"));
}

static void define_query(export_entry *entry, s2x_sql_task *task) {
    s2x_context *context = entry->context;
    const s2x_value *job = entry->value;
    const char *sql = entry_text(entry, job, "sql");
    task->text = fill_parameters(entry, s2x_text_from(sql ? sql : ""));
    task->flags |=
        S2X_TASK_DATED | (entry_is(entry, job, "disabled", "true") ? S2X_TASK_PAUSED : 0);
    if (entry_is(entry, job, "is_template", "true")) {
        task->flags &= ~(uint32_t)S2X_TASK_LITERAL;
        task->templates = "jinja";
    }
    task->default_project = destination_phrase(entry, job, entry_text(entry, job, "project"));
    task->default_dataset = destination_phrase(entry, job, entry_text(entry, job, "dataset"));
    task->result = S2X_RESULT_DISCARD;
    const s2x_value *table = entry_map(entry, job, "destinationTable");
    if (entry_is(entry, job, "is_check", "true")) {
        make_assertion(context, task);
    } else if (table) {
        set_destination(entry, task, table);
    }
    for (const s2x_value *each = entry_items(entry, job, "differences"); each; each = each->next) {
        warn_of_difference(context, task, each->text);
    }
}

static const char *text_or_null(export_entry *entry, const char *name) {
    const char *text = entry_text(entry, entry->value, name);
    return *text ? text : NULL;
}

s2x_sql_task *add_job(s2x_context *context, s2x_map *taken, const s2x_value *job) {
    export_entry entry = {context, .value = job};
    s2x_buffer stem = {.context = context};
    for (const s2x_value *part = entry_items(&entry, job, "path"); part; part = part->next) {
        s2x_append_format(&stem, "%s%s", stem.size ? "/" : "",
                          export_path_part(context, part->text));
    }
    s2x_sql_task *task = export_add_task(context, taken, s2x_buffer_text(&stem).data);
    const s2x_value *loaded = entry_map(&entry, job, "loads");
    if (loaded) {
        destination_set_loaded(context, task, entry_text(&entry, loaded, "projectId"),
                               entry_text(&entry, loaded, "datasetId"),
                               entry_text(&entry, loaded, "tableId"));
        return task;
    }
    task->schedule = text_or_null(&entry, "schedule");
    task->time_zone = text_or_null(&entry, "time_zone");
    task->region = text_or_null(&entry, "region");
    for (const s2x_value *tag = entry_items(&entry, job, "tags"); tag; tag = tag->next) {
        s2x_add_task_setting(context, task, S2X_SETTING_TAG, S2X_FORM_TEXT, (s2x_text){0},
                             s2x_text_from(tag->text));
    }
    task->failure = text_or_null(&entry, "failure");
    if (!task->failure) {
        define_query(&entry, task);
        task->failure = entry.fault ? s2x_keep(context, s2x_text_from(entry.fault)).data : NULL;
    }
    return task;
}
