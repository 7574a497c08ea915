#include "exports/transfers.h"

#include "exports/destination.h"
#include "exports/recurrence.h"

const char *resource_name_part(s2x_context *context, const char *name, const char *collection) {
    for (const char *part = name; *part;) {
        size_t size = strcspn(part, "/");
        const char *value = part + size + (part[size] == '/');
        size_t value_size = strcspn(value, "/");
        if (s2x_text_is((s2x_text){part, size}, collection)) {
            return s2x_format(context, "%.*s", (int)value_size, value);
        }
        part = value + value_size + (value[value_size] == '/');
    }
    return "";
}

/* The API mostly names a project by its number, which SQL cannot use. */
static const char *find_project(export_entry *entry, const s2x_value *config) {
    const char *project =
        find_field(config, "project")
            ? entry_name(entry, config, "project")
            : resource_name_part(entry->context, entry_name(entry, config, "name"), "projects");
    return project[strspn(project, "0123456789-")] ? project : "";
}

static const char *find_region(export_entry *entry, const s2x_value *config) {
    const char *region = entry_text(
        entry, config, find_field(config, "datasetRegion") ? "datasetRegion" : "location");
    return *region
               ? region
               : resource_name_part(entry->context, entry_text(entry, config, "name"), "locations");
}

static void set_recurrence(export_entry *entry, s2x_sql_task *task, const char *schedule,
                           const char *one_run) {
    s2x_context *context = entry->context;
    cron_schedule found = recurrence_to_cron(context, schedule, one_run);
    task->schedule = s2x_keep(context, s2x_text_from(found.cron ? found.cron : schedule)).data;
    task->time_zone = "UTC";
    if (found.start_is_assumed && !(task->flags & S2X_TASK_PAUSED)) {
        s2x_warn(context, "SCHEDULE_START_ASSUMED", s2x_at(task->file, 0),
                 "the export does not say from when '%s' counts, so it became '%s'", schedule,
                 task->schedule);
    }
}

static void set_schedule(export_entry *entry, const s2x_value *config, s2x_sql_task *task) {
    const s2x_value *newer = entry_map(entry, config, "scheduleOptionsV2");
    const s2x_value *timed = entry_map(entry, newer, "timeBasedSchedule");
    const s2x_value *options = timed ? timed : entry_map(entry, config, "scheduleOptions");
    if (find_field(newer, "eventDrivenSchedule")) {
        task->schedule = "on an event";
        return;
    }
    if (find_field(newer, "manualSchedule") ||
        entry_is(entry, options, "disableAutoScheduling", "true")) {
        return;
    }
    const char *schedule =
        entry_text(entry, find_field(timed, "schedule") ? timed : config, "schedule");
    const char *next_run = entry_text(entry, config, "nextRunTime");
    set_recurrence(entry, task, *schedule ? schedule : "every 24 hours",
                   *next_run ? next_run : entry_text(entry, options, "startTime"));
    const char *end = entry_text(entry, options, "endTime");
    if (*end && !(task->flags & S2X_TASK_PAUSED)) {
        s2x_warn(entry->context, "SCHEDULE_ENDS", s2x_at(task->file, 0),
                 "this query's schedule ends at %s, and cron has no end", end);
    }
}

static void set_destination(export_entry *entry, const s2x_value *config, const s2x_value *params,
                            s2x_sql_task *task) {
    const s2x_value *table = find_field(params, "destination_table_name_template");
    if (!*entry_text(entry, params, "destination_table_name_template")) {
        task->result = S2X_RESULT_DISCARD;
        return;
    }
    entry_require(entry, config, "destinationDatasetId");
    const char *project = task->default_project.text.data;
    const char *name = s2x_format(entry->context, "%s%s%s.%s", project, *project ? "." : "",
                                  entry_word(entry, config, "destinationDatasetId"), table->text);
    destination_set(entry, task, table, name, entry_text(entry, params, "write_disposition"));
    destination_partition_by(entry, task, entry_word(entry, params, "partitioning_field"),
                             entry_word(entry, params, "partitioning_type"));
    const char *key =
        entry_text(entry, entry_map(entry, config, "encryptionConfiguration"), "kmsKeyName");
    destination_encrypt(entry, task,
                        *key ? key : entry_text(entry, params, "destination_table_kms_key"));
}

/* Its other parameters may hold credentials, and are not read. */
static void define_load(export_entry *entry, const s2x_value *config, s2x_sql_task *task) {
    const char *dataset = entry_word(entry, config, "destinationDatasetId");
    const char *table =
        entry_text(entry, entry_map(entry, config, "params"), "destination_table_name_template");
    destination_set_loaded(entry->context, task, find_project(entry, config), dataset, table);
    if (!entry->fault) {
        s2x_warn(entry->context, "TRANSFER_STAYS", s2x_at(NULL, 0),
                 "the transfer %s (%s) is no query, and stays the source of %s.%s", entry->label,
                 entry_text(entry, config, "dataSourceId"), dataset, *table ? table : "*");
    }
}

bool define_transfer(export_entry *entry, const s2x_value *config, s2x_sql_task *task) {
    s2x_context *context = entry->context;
    entry_require(entry, config, "dataSourceId");
    if (!entry_is(entry, config, "dataSourceId", "scheduled_query")) {
        define_load(entry, config, task);
        return false;
    }
    const s2x_value *params = entry_map(entry, config, "params");
    entry_give_text(entry, task, entry_require(entry, params, "query"));
    if (entry->fault) {
        return true;
    }
    task->flags |=
        S2X_TASK_DATED | (entry_is(entry, config, "disabled", "true") ? S2X_TASK_PAUSED : 0);
    task->default_project.text = s2x_keep(context, s2x_text_from(find_project(entry, config)));
    const char *region = find_region(entry, config);
    task->region = *region ? s2x_keep(context, s2x_text_from(region)).data : NULL;
    set_destination(entry, config, params, task);
    set_schedule(entry, config, task);
    return true;
}
