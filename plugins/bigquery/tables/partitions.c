/* bigquery.partitions: a query job with the destination `hits$20250131` replaces that partition,
 * even when it gives no row. So its incremental first deletes the rows of that partition:
 *
 *     DELETE FROM hits WHERE day = PARSE_DATE('%Y%m%d', '20250131') */
#include "stages.h"

typedef struct partition_unit {
    const char *name;
    const char *format; /* of its decorator */
    size_t digit_count;
} partition_unit;

static const partition_unit units[] = {
    {"DAY", "%Y%m%d", 8}, {"HOUR", "%Y%m%d%H", 10}, {"MONTH", "%Y%m", 6}, {"YEAR", "%Y", 4}};

/* How a table is partitioned by time. */
typedef struct time_partitioning {
    s2x_text expression;
    const char *type; /* of the expression; NULL if it is not by the time in a column */
    const partition_unit *unit;
} time_partitioning;

static s2x_text find_expression(s2x_context *context, const s2x_action *action) {
    const s2x_setting *given = s2x_find_setting(action->settings, S2X_SETTING_PARTITION_BY);
    if (given) {
        return given->value;
    }
    /* First the table as it is when the query runs, and then as any later DDL defines it. */
    const s2x_table *before = context->host->describe_mention(context, action->target);
    const s2x_table *last = context->host->describe_table(context, action->target->object);
    const s2x_property *said = s2x_find_property(before->properties, S2X_PROPERTY_PARTITION_BY);
    said = said ? said : s2x_find_property(last->properties, S2X_PROPERTY_PARTITION_BY);
    return said ? said->value : (s2x_text){0};
}

/* day | DATE(moment) | (DATE | DATETIME | TIMESTAMP)_TRUNC(moment, unit) */
static time_partitioning read_partitioning(s2x_context *context, s2x_text expression) {
    static const char *const types[] = {"DATE", "DATETIME", "TIMESTAMP"};
    s2x_text sql = s2x_keep(context, expression);
    s2x_tokens tokens = s2x_lex_text(context, sql, false);
    s2x_text first = s2x_token_text(sql, &tokens.items[0]);
    if (!tokens.count || strcasestr(sql.data, "_PARTITIONTIME") ||
        strcasestr(sql.data, "_PARTITIONDATE")) {
        return (time_partitioning){0};
    }
    /* Without its comments, one of which could swallow what follows. */
    s2x_span code = {tokens.items[0].start, tokens.items[tokens.count - 1].end};
    time_partitioning found = {s2x_text_slice(sql, code), NULL, &units[0]};
    if (tokens.count == 1 || s2x_text_is(first, "DATE")) {
        found.type = "DATE";
        return found;
    }
    for (size_t type = 0; type < S2X_COUNT(types); type++) {
        for (size_t unit = 0; unit < S2X_COUNT(units); unit++) {
            if (s2x_text_is(first, s2x_format(context, "%s_TRUNC", types[type])) &&
                s2x_text_is(s2x_token_text(sql, &tokens.items[tokens.count - 2]),
                            units[unit].name)) {
                found = (time_partitioning){found.expression, types[type], &units[unit]};
            }
        }
    }
    return found;
}

/* The name of the run date that is all of the decorator, as in ${{ ds_nodash }}; or nothing. */
static s2x_text find_run_date(const s2x_sql_task *task, s2x_text *format) {
    const s2x_phrase *decorator = &task->partition;
    const s2x_substitution *only = decorator->variable_count == 1 ? decorator->variables : NULL;
    bool is_all = only && !only->span.start && only->span.end == decorator->text.size;
    return is_all && s2x_read_run_date(only->name, format) ? only->name : (s2x_text){0};
}

static bool names_a_partition(const s2x_sql_task *task, const partition_unit *unit) {
    s2x_text format = {0};
    if (find_run_date(task, &format).size) {
        return s2x_text_equal(format, s2x_text_from(unit->format));
    }
    s2x_text name = task->partition.text;
    bool is_unset = task->partition.variable_count && strstr(name.data, S2X_STAND_IN_PREFIX);
    return is_unset ||
           (name.size == unit->digit_count && strspn(name.data, "0123456789") == name.size);
}

static void append_partition(s2x_phrase_builder *out, const s2x_action *action,
                             time_partitioning by) {
    s2x_context *context = out->text.context;
    const s2x_sql_task *task = action->file->task;
    s2x_text run_date = find_run_date(task, NULL);
    s2x_date_sql date = {0};
    if (run_date.size && s2x_task_is_dated(context, task)) {
        date = s2x_run_date_sql(context, task, run_date, by.type);
    }
    if (date.assumption) {
        s2x_warn(context, "PARTITION_DESTINATION", s2x_at_action(action),
                 "the partition that this replaces is right only if %s", date.assumption);
    }
    if (!date.phrase.text.size) {
        s2x_append_format(&out->text, "PARSE_%s('%s', '", by.type, by.unit->format);
        s2x_append_phrase(out, task->partition);
        s2x_append(&out->text, "')");
    } else if (by.unit == &units[0]) {
        s2x_append_phrase(out, date.phrase);
    } else {
        s2x_append_format(&out->text, "%s_TRUNC(", by.type);
        s2x_append_phrase(out, date.phrase);
        s2x_append_format(&out->text, ", %s)", by.unit->name);
    }
    const s2x_substitution *variable = task->partition.variables;
    if (!date.phrase.text.size && task->partition.variable_count &&
        (run_date.size || (variable->flags & S2X_SUBSTITUTION_UNSET))) {
        s2x_warn(context, "PARTITION_DESTINATION", s2x_at_action(action),
                 "each run replaces the partition that the variable %.*s names, so each must pass "
                 "it%s",
                 S2X_TEXT_ARGUMENTS(variable->name), run_date.size ? "; or give run-date" : "");
    }
}

static bool reads_own_table(const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->role == S2X_ROLE_READ && mention->object == action->target->object) {
            return true;
        }
    }
    return false;
}

static void refuse(s2x_context *context, s2x_action *action, const char *reason) {
    const s2x_sql_task *task = action->file->task;
    s2x_warn(context, "DESTINATION_REFUSED", s2x_at_action(action),
             "this query stays an operation and does not replace the partition %s$%s: %s",
             task->table.text.data, task->partition.text.data, reason);
    context->host->demote(context, action);
}

static void replace_partition(s2x_context *context, s2x_action *action) {
    s2x_text expression = find_expression(context, action);
    time_partitioning by = read_partitioning(context, expression);
    if (!by.type) {
        refuse(context, action,
               expression.size ? "its table is not partitioned by the time in a column"
                               : "give the table's partition-by, or its DDL");
        return;
    }
    if (!names_a_partition(action->file->task, by.unit)) {
        refuse(
            context, action,
            s2x_format(context, "the partitions of that table are named as %s", by.unit->format));
        return;
    }
    s2x_phrase_builder rows = {.text = {.context = context}};
    s2x_append_format(&rows.text, "%.*s = ", S2X_TEXT_ARGUMENTS(by.expression));
    append_partition(&rows, action, by);
    s2x_add_phrase_setting(context, action, S2X_SETTING_DELETE_WHERE, S2X_FORM_SQL, (s2x_text){0},
                           s2x_finish_phrase(&rows));
    s2x_warn(context, "PARTITION_IN_TWO_STEPS", s2x_at_action(action),
             "if this query fails, its partition stays empty until the action runs again");
    if (reads_own_table(action)) {
        s2x_warn(context, "PARTITION_DESTINATION", s2x_at_action(action),
                 "this query reads its own table, and no longer sees the old rows of the partition "
                 "that it replaces");
    }
}

static s2x_status replace_partitions(s2x_context *context) {
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        s2x_action *action = file->task->result == S2X_RESULT_PARTITION ? file->actions : NULL;
        if (action && action->type == S2X_ACTION_INCREMENTAL && action->target->object &&
            (action->target->flags & S2X_MENTION_IMPLIED)) {
            replace_partition(context, action);
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "PARTITION_DESTINATION",
     .severity = S2X_SEVERITY_WARNING,
     .title = "partition that needs a second look",
     .meaning = "A destination such as hits$20250131 becomes an incremental that deletes that "
                "partition's rows and then adds the query's. Either a run must say which partition "
                "that is, or the query reads the table and would have seen the deleted rows.",
     .example = "tasks:\n  - {path: day.sql, table: 'm.hits${{ ds_nodash }}', partition-by: day}",
     .remedy = "Give `run-date`, so that each run finds its own partition. If the query reads its "
               "own table, check that it reads only other partitions.",
     .option = "--run-date SQL"},
    {.name = "PARTITION_IN_TWO_STEPS",
     .severity = S2X_SEVERITY_NOTE,
     .title = "partition that is emptied before it is filled",
     .meaning = "A query job replaced its partition in one step, and kept the old rows if it "
                "failed. The action deletes those rows first, and then runs the query. Nothing "
                "that waits for the action runs in between.",
     .example = "tasks:\n  - {path: day.sql, table: 'm.hits${{ ds_nodash }}', partition-by: day}",
     .remedy = "After a failure, run the action again for the same date."},
    {0},
};

const s2x_stage partitions_stage = {
    .name = "bigquery.partitions",
    .summary = "Makes a destination with a partition decorator replace that partition",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "objects",
    .run = replace_partitions,
    .precedes = "owners",
};
