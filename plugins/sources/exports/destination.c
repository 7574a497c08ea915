#include "exports/destination.h"

#include "exports/sql_text.h"

#include <sql2sqlx/kit/run_dates.h>
#include <stdlib.h>

static bool take(const char **rest, const char *prefix) {
    size_t size = strlen(prefix);
    bool matches = !strncmp(*rest, prefix, size);
    *rest += matches ? size : 0;
    return matches;
}

/* A number such as 1.5, in thousandths. strtod would follow the locale. */
static int64_t take_thousandths(const char **rest) {
    enum { ONE = 1000, TOO_MANY = 100000000 };
    int64_t whole = 0;
    for (; s2x_is_digit(**rest) && whole < TOO_MANY; ++*rest) {
        whole = whole * 10 + (**rest - '0');
    }
    int64_t amount = whole * ONE;
    for (int64_t worth = take(rest, ".") ? ONE / 10 : 0; worth && s2x_is_digit(**rest);
         worth /= 10) {
        amount += (*(*rest)++ - '0') * worth;
    }
    return amount;
}

/* 1h30m, in seconds; or -1. */
static int64_t take_duration(const char **rest) {
    int64_t thousandths = 0;
    do {
        bool has_number = s2x_is_digit(**rest);
        int64_t amount = take_thousandths(rest);
        int unit = take(rest, "h") ? 3600 : take(rest, "m") ? 60 : take(rest, "s");
        thousandths += amount * unit;
        if (!has_number || !unit || thousandths / 1000 > INT32_MAX) {
            return -1;
        }
    } while (s2x_is_digit(**rest));
    return thousandths / 1000;
}

/* run_date | run_time [("+" | "-") duration] "|" quoted_format, as a name of kit/run_dates.h. */
static const char *take_run_date(s2x_context *context, const char **rest) {
    enum { DAY = 24 * 3600 };
    if (take(rest, "run_date")) {
        return "run_date_as_%Y%m%d";
    }
    if (!take(rest, "run_time")) {
        return NULL;
    }
    const char *sign = take(rest, "+") ? "plus" : take(rest, "-") ? "minus" : NULL;
    long long seconds = sign ? take_duration(rest) : 0;
    const char *format_end = take(rest, "|\"") ? strchr(*rest, '"') : NULL;
    if (seconds < 0 || !format_end) {
        return NULL;
    }
    const char *step = !seconds        ? ""
                       : seconds % DAY ? s2x_format(context, "_%s_%lld_seconds", sign, seconds)
                                       : s2x_format(context, "_%s_%lld_days", sign, seconds / DAY);
    const char *name =
        s2x_format(context, "run_time%s_as_%.*s", step, (int)(format_end - *rest), *rest);
    *rest = format_end + 1;
    return s2x_read_run_date(s2x_text_from(name), NULL) ? name : NULL;
}

/* The variable of {run_date}, or of the {{name}} that the Airflow helper writes; or NULL. `rest`
 * starts after the first brace. */
static const char *take_variable(s2x_context *context, const char **rest) {
    if (take(rest, "{")) {
        const char *name = s2x_format(context, "%.*s", (int)strcspn(*rest, "}"), *rest);
        *rest += strlen(name);
        return take(rest, "}}") && *name ? name : NULL;
    }
    *rest += strspn(*rest, " ");
    const char *name = take_run_date(context, rest);
    *rest += strspn(*rest, " ");
    return take(rest, "}") ? name : NULL;
}

s2x_phrase destination_phrase(export_entry *entry, const s2x_value *place, const char *name) {
    s2x_phrase_builder out = {.text = {.context = entry->context}};
    for (const char *rest = name; *rest;) {
        if (!take(&rest, "{")) {
            s2x_append_byte(&out.text, *rest++);
            continue;
        }
        const char *variable = take_variable(entry->context, &rest);
        if (!variable) {
            entry_refuse(entry, place,
                         "cannot read the table's name %s; braces hold run_date, or run_time as "
                         "in {run_time-1h|\"%%Y%%m%%d\"}",
                         name);
            break;
        }
        s2x_append_project_variable(&out, s2x_text_from(variable));
    }
    return s2x_finish_phrase(&out);
}

static void warn_of_dated_name(s2x_context *context, const s2x_sql_task *task) {
    for (uint32_t index = 0; index < task->table.variable_count; index++) {
        s2x_text name = task->table.variables[index].name;
        if (s2x_read_run_date(name, NULL)) {
            s2x_warn(context, "DATED_TABLE_NAME", s2x_at(task->file, 0),
                     "each run wrote a table of its own, but an action's name is fixed when it is "
                     "compiled; the date in %.*s is now the variable %.*s",
                     S2X_TEXT_ARGUMENTS(task->table.text), S2X_TEXT_ARGUMENTS(name));
            return;
        }
    }
}

void destination_set(export_entry *entry, s2x_sql_task *task, const s2x_value *place,
                     const char *table, const char *mode) {
    s2x_context *context = entry->context;
    const char *decorator = strchr(table, '$');
    if (decorator) {
        task->partition = destination_phrase(entry, place, decorator + 1);
        table = s2x_format(context, "%.*s", (int)(decorator - table), table);
    }
    task->table = destination_phrase(entry, place, table);
    bool appends = !strcmp(mode, "WRITE_APPEND");
    bool truncates = !strcmp(mode, "WRITE_TRUNCATE") || !strcmp(mode, "WRITE_TRUNCATE_DATA");
    task->result = appends     ? S2X_RESULT_APPEND
                   : decorator ? S2X_RESULT_PARTITION
                               : S2X_RESULT_REPLACE;
    if (!appends && !truncates && *mode && strcmp(mode, "WRITE_EMPTY") != 0) {
        entry_refuse(entry, place, "the write disposition %s is not known", mode);
    }
    if (entry->fault) {
        return;
    }
    if (!appends && !truncates) {
        s2x_warn(context, "WRITE_MODE_ASSUMED", s2x_at(task->file, 0),
                 "this query failed if %.*s had rows (WRITE_EMPTY), and its action replaces them",
                 S2X_TEXT_ARGUMENTS(task->table.text));
    }
    warn_of_dated_name(context, task);
}

void destination_partition_by(export_entry *entry, s2x_sql_task *task, const char *column,
                              const char *unit) {
    if (!*column) {
        return;
    }
    s2x_context *context = entry->context;
    const char *likely = sql_partition_expression(context, column, "", unit);
    s2x_add_task_setting(context, task, S2X_SETTING_PARTITION_BY, S2X_FORM_SQL, (s2x_text){0},
                         s2x_text_from(likely));
    s2x_add_task_setting(context, task, S2X_SETTING_CUSTOM, S2X_FORM_TEXT,
                         s2x_text_from(SETTING_PARTITION_COLUMN), s2x_text_from(column));
    s2x_add_task_setting(context, task, S2X_SETTING_CUSTOM, S2X_FORM_TEXT,
                         s2x_text_from(SETTING_PARTITION_UNIT), s2x_text_from(unit));
}

void destination_encrypt(export_entry *entry, s2x_sql_task *task, const char *key) {
    if (*key) {
        s2x_add_task_setting(entry->context, task, S2X_SETTING_OPTION, S2X_FORM_SQL,
                             s2x_text_from("kms_key_name"),
                             s2x_text_from(sql_string(entry->context, key)));
    }
}

void destination_set_loaded(s2x_context *context, s2x_sql_task *task, const char *project,
                            const char *dataset, const char *table) {
    size_t size = strcspn(table, "$");
    task->flags |= S2X_TASK_CATALOG_ONLY | S2X_TASK_LOADS;
    task->text = s2x_text_from("");
    task->default_project.text = s2x_keep(context, s2x_text_from(project));
    task->default_dataset.text = s2x_keep(context, s2x_text_from(dataset));
    task->table.text = s2x_keep(context, (s2x_text){table, size});
}
