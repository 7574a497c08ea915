#include <sql2sqlx/kit.h>

#include <stdlib.h>

#define DAY "%Y-%m-%d"
#define NO_DASH "%Y%m%d"
#define INSTANT "%Y-%m-%dT%H:%M:%S+00:00"

const s2x_date_root s2x_date_roots[] = {
    {"ds", DAY, 0, 0, true, true},
    {"ds_nodash", NO_DASH, 0, 0, true, true},
    {"ts", INSTANT, 0, 0, true, true},
    {"ts_nodash", "%Y%m%dT%H%M%S", 0, 0, true, true},
    {"ts_nodash_with_tz", "%Y%m%dT%H%M%S+0000", 0, 0, true, true},
    {"execution_date", INSTANT, 0, 0, false, true},
    {"logical_date", INSTANT, 0, 0, false, true},
    {"data_interval_start", INSTANT, 0, 0, false, true},
    {"data_interval_end", INSTANT, 0, 1, false, true},
    {"next_ds", DAY, 0, 1, true, true},
    {"next_ds_nodash", NO_DASH, 0, 1, true, true},
    {"next_execution_date", INSTANT, 0, 1, false, true},
    {"prev_ds", DAY, 0, -1, true, true},
    {"prev_ds_nodash", NO_DASH, 0, -1, true, true},
    {"prev_execution_date", INSTANT, 0, -1, false, true},
    {"yesterday_ds", DAY, -1, 0, true, true},
    {"yesterday_ds_nodash", NO_DASH, -1, 0, true, true},
    {"tomorrow_ds", DAY, 1, 0, true, true},
    {"tomorrow_ds_nodash", NO_DASH, 1, 0, true, true},
    {"run_date", DAY, 0, 0, false, false},
    {"run_time", INSTANT, 0, 0, false, false},
    {0},
};

/* ---- Names ---------------------------------------------------------------------------------- */

enum { MOST_STEPS = 16 };

typedef enum { STEP_ADD, STEP_START_OF, STEP_FIRST_OF_MONTH, STEP_BUCKET } date_step_kind;

typedef struct date_step {
    date_step_kind kind;
    int64_t amount;
    const char *unit;
} date_step;

typedef struct run_date {
    const s2x_date_root *root;
    date_step steps[MOST_STEPS];
    uint32_t step_count;
    s2x_text format;
} run_date;

static bool take(s2x_text *rest, const char *prefix) {
    size_t size = strlen(prefix);
    if (rest->size < size || !s2x_text_is((s2x_text){rest->data, size}, prefix)) {
        return false;
    }
    *rest = (s2x_text){rest->data + size, rest->size - size};
    return true;
}

static const char *take_unit(s2x_text *rest) {
    static const char *const units[] = {"YEAR", "MONTH",  "ISOWEEK", "DAY",
                                        "HOUR", "MINUTE", "SECOND"};
    for (size_t index = 0; index < S2X_COUNT(units); index++) {
        if (take(rest, units[index])) {
            return units[index];
        }
    }
    return NULL;
}

/* ("_plus_" | "_minus_" | "_bucket_") digits "_" unit ["s"] | "_start_of_" unit | "_first_of_month"
 */
static bool take_step(s2x_text *rest, date_step *step) {
    if (take(rest, "_first_of_month")) {
        *step = (date_step){STEP_FIRST_OF_MONTH, 0, "DAY"};
        return true;
    }
    if (take(rest, "_start_of_")) {
        *step = (date_step){STEP_START_OF, 0, take_unit(rest)};
        return step->unit;
    }
    date_step_kind kind = take(rest, "_bucket_") ? STEP_BUCKET : STEP_ADD;
    int sign = kind == STEP_BUCKET || take(rest, "_plus_") ? 1 : -(int)take(rest, "_minus_");
    int64_t amount = 0;
    while (rest->size && s2x_is_digit(rest->data[0]) && amount < INT32_MAX) {
        amount = amount * 10 + (rest->data[0] - '0');
        *rest = (s2x_text){rest->data + 1, rest->size - 1};
    }
    *step = (date_step){kind, sign * amount, take(rest, "_") ? take_unit(rest) : NULL};
    take(rest, "s");
    return sign && step->unit;
}

static bool read_after_root(s2x_text rest, run_date *date) {
    /* The first two steps are left for those of the root. */
    for (date->step_count = 2; rest.size; date->step_count++) {
        if (take(&rest, "_as_")) {
            date->format = rest;
            return s2x_text_has(rest, '%') && !s2x_text_has(rest, '\'') &&
                   !s2x_text_has(rest, '\\') && !s2x_text_has(rest, '\n');
        }
        if (date->step_count == MOST_STEPS || !take_step(&rest, &date->steps[date->step_count])) {
            return false;
        }
    }
    return true;
}

static bool read_name(s2x_text name, run_date *date) {
    for (const s2x_date_root *root = s2x_date_roots; root->name; root++) {
        s2x_text spelling = s2x_text_from(root->name);
        if (!s2x_text_starts_with(name, spelling)) {
            continue;
        }
        *date = (run_date){.root = root,
                           .steps = {{STEP_ADD, 0, "DAY"}, {STEP_ADD, root->days, "DAY"}},
                           .format = s2x_text_from(root->format)};
        if (read_after_root((s2x_text){name.data + spelling.size, name.size - spelling.size},
                            date)) {
            return true;
        }
    }
    return false;
}

const s2x_date_root *s2x_read_run_date(s2x_text name, s2x_text *format) {
    run_date date;
    if (!read_name(name, &date)) {
        return NULL;
    }
    if (format) {
        *format = date.format;
    }
    return date.root;
}

/* ---- Schedules ------------------------------------------------------------------------------ */

typedef struct rhythm {
    date_step period; /* it has no unit if the runs are not evenly spaced */
    int hour;         /* in UTC, or -1 */
    int minute;
} rhythm;

enum { CRON_ANY = -1, CRON_OTHER = -2 };

static int take_cron_field(const char **rest) {
    const char *field = *rest + strspn(*rest, " ");
    size_t size = strcspn(field, " ");
    *rest = field + size;
    if (size && size <= 2 && strspn(field, "0123456789") == size) {
        return (int)strtol(field, NULL, 10);
    }
    return size == 1 && *field == '*' ? CRON_ANY : CRON_OTHER;
}

static rhythm rhythm_of(const s2x_sql_task *task) {
    rhythm found = {{STEP_ADD, 1, "DAY"}, -1, 0};
    if (!task->schedule) {
        return found;
    }
    const char *rest = s2x_expand_preset(task->schedule);
    int minute = take_cron_field(&rest);
    int hour = take_cron_field(&rest);
    int day = take_cron_field(&rest);
    int month = take_cron_field(&rest);
    int weekday = take_cron_field(&rest);
    bool is_daily = month == CRON_ANY && day == CRON_ANY && weekday == CRON_ANY;
    if (minute >= 0 && hour == CRON_ANY && is_daily) {
        return (rhythm){{STEP_ADD, 1, "HOUR"}, -1, minute};
    }
    if (minute < 0 || hour < 0) {
        return (rhythm){{STEP_ADD, 0, NULL}, -1, 0};
    }
    if (month == CRON_ANY && day == CRON_ANY && weekday >= 0) {
        found.period.amount = 7;
    } else if (month == CRON_ANY && day >= 1 && day <= 28 && weekday == CRON_ANY) {
        found.period.unit = "MONTH";
    } else if (!is_daily) {
        found.period.unit = NULL;
    }
    bool is_utc = !task->time_zone || !strcmp(task->time_zone, "UTC");
    return is_utc ? (rhythm){found.period, hour, minute} : found;
}

/* ---- The two variables ---------------------------------------------------------------------- */

/* While SQL is built, these bytes stand for the variables. */
#define DATE_MARK "\001"
#define TIME_MARK "\002"

typedef struct date_writer {
    s2x_context *context;
    const s2x_sql_task *task;
    rhythm schedule;
    bool is_airflow;
    const char *sql;
    bool has_time; /* `sql` is a DATETIME, and otherwise a DATE */
    const char *assumption;
} date_writer;

bool s2x_task_is_dated(s2x_context *context, const s2x_sql_task *task) {
    return (task->flags & S2X_TASK_DATED) || s2x_option_text(context, "run-date");
}

static const char *value_of_date(const date_writer *writer) {
    const s2x_value *parameters = writer->task->parameters;
    const s2x_value *own = parameters ? s2x_value_find(parameters, "run_date") : NULL;
    const char *given = s2x_option_text(writer->context, "run-date");
    return given ? given : own ? own->text : "CURRENT_DATE()";
}

/* Airflow's times are those of the schedule, whenever the run starts. */
static const char *value_of_time(date_writer *writer) {
    const char *given = s2x_option_text(writer->context, "run-time");
    const rhythm *schedule = &writer->schedule;
    if (given || !writer->is_airflow || (writer->task->flags & S2X_TASK_DATED)) {
        return given ? given : "TIME(CURRENT_TIMESTAMP())";
    }
    if (schedule->hour < 0) {
        writer->assumption = "each run was at midnight, UTC";
        return "TIME '00:00:00'";
    }
    return s2x_format(writer->context, "TIME '%02d:%02d:00'", schedule->hour, schedule->minute);
}

static s2x_phrase fill_marks(date_writer *writer) {
    s2x_buffer text = {.context = writer->context};
    S2X_ARRAY(s2x_substitution) uses = {0};
    for (const char *at = writer->sql; *at; at++) {
        bool is_date = *at == *DATE_MARK;
        if (!is_date && *at != *TIME_MARK) {
            s2x_append_byte(&text, *at);
            continue;
        }
        uint32_t start = (uint32_t)text.size;
        s2x_append(&text, is_date ? value_of_date(writer) : value_of_time(writer));
        S2X_PUSH(writer->context, uses) =
            (s2x_substitution){.span = {start, (uint32_t)text.size},
                               .name = s2x_text_from(is_date ? "run_date" : "run_time"),
                               .kind = S2X_SUBSTITUTION_PARAMETER};
    }
    return (s2x_phrase){s2x_buffer_text(&text), uses.items, uses.count};
}

/* ---- SQL ------------------------------------------------------------------------------------ */

static bool is_part_of_day(const char *unit) {
    return !strcmp(unit, "HOUR") || !strcmp(unit, "MINUTE") || !strcmp(unit, "SECOND");
}

static bool prints_time(s2x_text format) {
    for (size_t index = 0; index + 1 < format.size; index++) {
        if (format.data[index] == '%') {
            index += format.data[index + 1] == '-' && index + 2 < format.size ? 2 : 1;
            if (strchr("HIMSTRXcklpPrsE", format.data[index])) {
                return true;
            }
        }
    }
    return false;
}

/* Whether the time of the run matters, or is cut off before anything looks at it. */
static bool needs_time(const run_date *date) {
    for (const date_step *step = date->steps; step < date->steps + date->step_count; step++) {
        if (step->kind == STEP_ADD && is_part_of_day(step->unit) && step->amount) {
            return true;
        }
        if (step->kind == STEP_START_OF && !is_part_of_day(step->unit)) {
            return false;
        }
    }
    return prints_time(date->format);
}

static void set_has_time(date_writer *writer, bool has_time) {
    if (writer->has_time != has_time) {
        writer->sql =
            s2x_format(writer->context, "%s(%s)", has_time ? "DATETIME" : "DATE", writer->sql);
        writer->has_time = has_time;
    }
}

static const char *type_of(const date_writer *writer) {
    return writer->has_time ? "DATETIME" : "DATE";
}

static void write_step(date_writer *writer, const date_step *step) {
    s2x_context *context = writer->context;
    bool is_small = is_part_of_day(step->unit);
    if (step->kind == STEP_ADD && step->amount) {
        set_has_time(writer, writer->has_time || is_small);
        writer->sql = s2x_format(context, "%s_%s(%s, INTERVAL %lld %s)", type_of(writer),
                                 step->amount < 0 ? "SUB" : "ADD", writer->sql, llabs(step->amount),
                                 step->unit);
    } else if (step->kind == STEP_BUCKET && writer->has_time) {
        writer->sql = s2x_format(context, "DATETIME_BUCKET(%s, INTERVAL %lld %s)", writer->sql,
                                 llabs(step->amount), step->unit);
    } else if (step->kind == STEP_FIRST_OF_MONTH && writer->has_time) {
        writer->sql = s2x_format(context, "DATETIME(DATE_TRUNC(DATE(%s), MONTH), TIME(%s))",
                                 writer->sql, writer->sql);
    } else if (step->kind == STEP_FIRST_OF_MONTH) {
        writer->sql = s2x_format(context, "DATE_TRUNC(%s, MONTH)", writer->sql);
    } else if (step->kind == STEP_START_OF) {
        set_has_time(writer, writer->has_time && is_small);
        if (is_small ? writer->has_time : strcmp(step->unit, "DAY") != 0) {
            writer->sql =
                s2x_format(context, "%s_TRUNC(%s, %s)", type_of(writer), writer->sql, step->unit);
        }
    }
}

/* `execution_date.month` has no leading zero, which no format of BigQuery's can say. */
static const char *unpadded_unit(s2x_text format) {
    static const char *const units[][2] = {
        {"%-m", "MONTH"}, {"%-d", "DAY"}, {"%-H", "HOUR"}, {"%-M", "MINUTE"}};
    for (size_t index = 0; index < S2X_COUNT(units); index++) {
        if (s2x_text_equal(format, s2x_text_from(units[index][0]))) {
            return units[index][1];
        }
    }
    return NULL;
}

static const char *write_as(date_writer *writer, s2x_text format, const char *type) {
    s2x_context *context = writer->context;
    bool is_text = !strcmp(type, "STRING");
    if (!is_text && strcmp(type, "INT64") != 0) {
        set_has_time(writer, writer->has_time && prints_time(format));
        return strcmp(type, type_of(writer)) != 0 ? s2x_format(context, "%s(%s)", type, writer->sql)
                                                  : writer->sql;
    }
    set_has_time(writer, writer->has_time || prints_time(format));
    const char *unit = unpadded_unit(format);
    const char *sql = unit ? s2x_format(context, "EXTRACT(%s FROM %s)", unit, writer->sql)
                           : s2x_format(context, "FORMAT_%s('%.*s', %s)", type_of(writer),
                                        S2X_TEXT_ARGUMENTS(format), writer->sql);
    return is_text == !unit ? sql : s2x_format(context, "CAST(%s AS %s)", sql, type);
}

s2x_date_sql s2x_run_date_sql(s2x_context *context, const s2x_sql_task *task, s2x_text name,
                              const char *type) {
    run_date date;
    if (!read_name(name, &date)) {
        return (s2x_date_sql){0};
    }
    date_writer writer = {context, task, rhythm_of(task), .is_airflow = date.root->is_airflow};
    if (date.root->periods) {
        if (!writer.schedule.period.unit) {
            return (s2x_date_sql){0};
        }
        date.steps[0] = writer.schedule.period;
        date.steps[0].amount *= date.root->periods;
        writer.assumption = task->schedule ? NULL : "it ran once a day";
    }
    writer.has_time = needs_time(&date);
    writer.sql = writer.has_time ? "DATETIME(" DATE_MARK ", " TIME_MARK ")" : DATE_MARK;
    for (uint32_t index = 0; index < date.step_count; index++) {
        write_step(&writer, &date.steps[index]);
    }
    writer.sql = write_as(&writer, date.format, type);
    s2x_phrase phrase = fill_marks(&writer);
    return (s2x_date_sql){phrase, writer.assumption};
}
