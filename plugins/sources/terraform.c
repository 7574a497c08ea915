/* sources.terraform: reads the output of `terraform show -json`, for a state or for a plan.
 *
 * A state holds secrets. So only some fields of three types of resource are read, none that
 * Terraform marks as sensitive, and no task points into the export itself. */
#include "exports/export.h"
#include "exports/resources.h"
#include "exports/transfers.h"
#include "formats.h"
#include "stages.h"

#define TABLE "google_bigquery_table"
#define ROUTINE "google_bigquery_routine"
#define TRANSFER "google_bigquery_data_transfer_config"

/* What is read of those types. A resource cannot be converted without the fields of the first list;
 * a field of a block counts like the block, unless it is listed itself. */
static const char *const vital_fields[] = {"dataset_id",
                                           "table_id",
                                           "view",
                                           "materialized_view",
                                           "routine_id",
                                           "routine_type",
                                           "language",
                                           "definition_body",
                                           "arguments",
                                           "return_type",
                                           "return_table_type",
                                           "imported_libraries",
                                           "remote_function_options",
                                           "spark_options",
                                           "python_options",
                                           "external_runtime_options",
                                           "data_source_id",
                                           "destination_dataset_id",
                                           "params",
                                           "disabled",
                                           NULL};
static const char *const other_fields[] = {"project",
                                           "location",
                                           "description",
                                           "friendly_name",
                                           "labels",
                                           "resource_tags",
                                           "schema",
                                           "time_partitioning",
                                           "range_partitioning",
                                           "clustering",
                                           "encryption_configuration",
                                           "schedule",
                                           "schedule_options",
                                           "external_data_configuration",
                                           "max_staleness",
                                           NULL};

typedef struct state_reader {
    s2x_context *context;
    s2x_map taken;
    s2x_map resources;    /* the values of those so far; see find_earlier_values */
    s2x_map transfers[2]; /* those without an `id`, and those with one */
    s2x_map unknowns; /* in a plan: by address, a copy of the values with `true` for each unknown */
    const s2x_document *export; /* that is being read; it may hold many states */
    const s2x_document *blank;  /* its copy from blank_out, once there is a failure */
    uint32_t resource_count;
} state_reader;

/* The first `true` in a tree of marks, or NULL. Terraform knows use_legacy_sql only once the API
 * has filled in its default, so that one is like an absent one. */
static const s2x_value *find_mark(const s2x_value *marks) {
    if (marks->kind == S2X_VALUE_SCALAR) {
        bool is_default = marks->key && !strcmp(marks->key, "use_legacy_sql");
        return !strcmp(marks->text, "true") && !is_default ? marks : NULL;
    }
    const s2x_value *found = NULL;
    for (const s2x_value *item = marks->items; item && !found; item = item->next) {
        found = find_mark(item);
    }
    return found;
}

/* The name of a field that is read and has a mark, as in view.query; or NULL. */
static const char *name_marked(s2x_context *context, const s2x_value *field) {
    bool is_read = field->key && (s2x_string_is_one_of(field->key, vital_fields) ||
                                  s2x_string_is_one_of(field->key, other_fields));
    const s2x_value *mark = is_read ? find_mark(field) : NULL;
    if (!mark) {
        return NULL;
    }
    return mark != field && mark->key ? s2x_format(context, "%s.%s", field->key, mark->key)
                                      : field->key;
}

static bool is_view(export_entry *entry, const s2x_value *values) {
    return entry_map(entry, values, "view") || entry_map(entry, values, "materialized_view");
}

/* A transfer that is no query is read only for its table. */
static bool is_unread(export_entry *entry, const s2x_value *values, const char *field) {
    return !strcmp(field, "params") && find_field(values, "data_source_id") &&
           !entry_is(entry, values, "data_source_id", "scheduled_query");
}

/* The resource's values, without those that are sensitive. */
static const s2x_value *drop_secrets(export_entry *entry, const s2x_value *values) {
    s2x_context *context = entry->context;
    const s2x_value *marks = entry_map(entry, entry->value, "sensitive_values");
    s2x_map dropped = {0};
    for (const s2x_value *field = marks ? marks->items : NULL; field; field = field->next) {
        const char *name = name_marked(context, field);
        if (!name) {
            continue;
        }
        *s2x_map_slot(context, &dropped, s2x_text_from(field->key)) = entry;
        bool is_vital = s2x_string_is_one_of(field->key, vital_fields) || !strcmp(name, "project");
        if (is_vital && !is_unread(entry, values, field->key)) {
            entry_refuse(entry, values, "Terraform marks '%s' as sensitive, so it is not copied",
                         name);
        } else {
            s2x_warn(context, "TERRAFORM_VALUE_MISSING", s2x_at(NULL, 0),
                     "%s: Terraform marks '%s' as sensitive, so it is left out", entry->label,
                     name);
        }
    }
    if (!dropped.count || !values) {
        return values;
    }
    s2x_value *kept = s2x_copy_value(context, NULL, values);
    kept->items = NULL;
    for (const s2x_value *field = values->items; field; field = field->next) {
        if (!s2x_map_get(&dropped, s2x_text_from(field->key))) {
            s2x_copy_value(context, kept, field);
        }
    }
    return kept;
}

/* BigQuery works these out when they are not given, so every plan lacks them. */
static bool is_computed(export_entry *entry, const s2x_value *values, const char *name) {
    static const char *const computed[] = {"max_staleness", "time_partitioning.expiration_ms",
                                           "external_data_configuration.schema",
                                           "encryption_configuration.kms_key_version", NULL};
    bool is_table_or_routine = !find_field(values, "data_source_id");
    return s2x_string_is_one_of(name, computed) ||
           (!strcmp(name, "location") && is_table_or_routine) ||
           (!strcmp(name, "schema") && is_view(entry, values));
}

static void report_unknowns(state_reader *reader, export_entry *entry, const s2x_value *values) {
    const s2x_value *marks = s2x_map_get(&reader->unknowns, s2x_text_from(entry->label));
    for (const s2x_value *field = marks ? marks->items : NULL; field; field = field->next) {
        const char *name = name_marked(reader->context, field);
        if (!name || is_computed(entry, values, name) || is_unread(entry, values, field->key)) {
            continue;
        }
        bool is_vital = s2x_string_is_one_of(field->key, vital_fields);
        if (is_vital) {
            entry_refuse(entry, values, "'%s' is unknown until the plan is applied", name);
        }
        s2x_warn(reader->context, "TERRAFORM_VALUE_MISSING", s2x_at(NULL, 0),
                 "%s: '%s' is unknown until the plan is applied, so %s is left out", entry->label,
                 name, is_vital ? "the resource" : "it");
    }
}

/* A report quotes the line of a failure, which here may hold a secret. So failures point into this
 * copy, where each character is a space of as many bytes, and positions stay the same. */
static const s2x_document *blank_out(s2x_context *context, const s2x_document *export) {
    static const char *const spaces[] = {" ", "\xc2\xa0", "\xe2\x80\x82", "\xf3\xa0\x80\xa0"};
    s2x_buffer blank = {.context = context};
    while (blank.size < export->text.size) {
        const char *next = export->text.data + blank.size;
        unsigned char lead = (unsigned char)*next;
        if (lead == '\n' || lead == '\r') {
            s2x_append_byte(&blank, *next);
        } else {
            s2x_append(&blank, spaces[(lead >= 0xc0) + (lead >= 0xe0) + (lead >= 0xf0)]);
        }
    }
    return context->host->add_document(context, export->path, s2x_buffer_text(&blank));
}

static bool settle(state_reader *reader, export_entry *entry, s2x_sql_task *task) {
    if (entry->fault) {
        reader->blank =
            reader->blank ? reader->blank : blank_out(reader->context, entry->value->document);
        s2x_value *place = s2x_copy_value(reader->context, NULL, entry->fault_place);
        place->document = reader->blank;
        entry->fault_place = place;
    }
    return entry_settle(entry, task);
}

static void warn_of_handover(export_entry *entry, const s2x_sql_task *task, bool is_query) {
    s2x_context *context = entry->context;
    if (is_query) {
        s2x_warn(context, "TERRAFORM_HANDOVER", s2x_at(task->file, 0),
                 "delete %s from Terraform and apply, or the query will run twice", entry->label);
        return;
    }
    s2x_buffer quoted = {.context = context};
    for (const char *byte = entry->label; *byte; byte++) {
        s2x_append_text(&quoted, *byte == '\'' ? s2x_text_from("'\\''") : (s2x_text){byte, 1});
    }
    s2x_warn(context, "TERRAFORM_HANDOVER", s2x_at(task->file, 0),
             "run terraform state rm '%s' and delete its block, or both tools will manage it",
             s2x_buffer_text(&quoted).data);
}

/* module.marts.google_bigquery_table.clean["eu"] gives marts/clean_eu. */
static const char *choose_stem(export_entry *entry, const char *folder) {
    const char *name = s2x_format(entry->context, "%s %s", entry_text(entry, entry->value, "name"),
                                  entry_text(entry, entry->value, "index"));
    return s2x_format(entry->context, "%s%s", folder, export_path_part(entry->context, name));
}

static s2x_text written_text(const s2x_value *value) {
    return s2x_text_slice(value->document->text, value->span);
}

/* A folder may hold a state and a plan, and a query that is in both must not run twice. The same
 * resource has the same `id`. In a plan a new one has none yet, and is known by all of its text. */
static const s2x_value *find_earlier_values(state_reader *reader, const s2x_value *resource) {
    const s2x_value *values = find_field(resource, "values");
    if (!values) {
        return NULL;
    }
    const s2x_value *id = find_field(values, "id");
    s2x_text key = id && *id->text ? s2x_text_from(id->text) : written_text(resource);
    void **slot = s2x_map_slot(reader->context, &reader->resources, key);
    const s2x_value *earlier = *slot;
    *slot = (void *)(earlier ? earlier : values);
    return earlier;
}

/* A plan that creates or replaces a scheduled query has no `id` for it, while the state has. The
 * two then share only an address and a name. */
static const s2x_value *find_values_across_apply(state_reader *reader, export_entry *entry) {
    const s2x_value *values = find_field(entry->value, "values");
    if (!values) {
        return NULL;
    }
    bool has_id = *entry_text(entry, values, "id");
    const char *name =
        s2x_format(reader->context, "%s %s", entry_text(entry, entry->value, "address"),
                   entry_text(entry, values, "display_name"));
    *s2x_map_slot(reader->context, &reader->transfers[has_id], s2x_text_from(name)) =
        (void *)values;
    return s2x_map_get(&reader->transfers[!has_id], s2x_text_from(name));
}

static void read_resource(state_reader *reader, const s2x_value *resource, const char *folder) {
    s2x_context *context = reader->context;
    export_entry entry = {context, resource, .is_among_secrets = true};
    const char *type = entry_text(&entry, resource, "type");
    bool is_table = !strcmp(type, TABLE);
    bool is_transfer = !strcmp(type, TRANSFER);
    if ((!is_table && !is_transfer && strcmp(type, ROUTINE) != 0) ||
        entry_is(&entry, resource, "mode", "data") || find_field(resource, "deposed_key")) {
        return;
    }
    const s2x_value *earlier = find_earlier_values(reader, resource);
    if (earlier &&
        s2x_text_equal(written_text(earlier), written_text(find_field(resource, "values")))) {
        return;
    }
    if (!earlier && is_transfer) {
        earlier = find_values_across_apply(reader, &entry);
    }
    if (earlier) {
        entry_refuse(&entry, resource,
                     "%s has this resource too, with other values; give only one state or plan",
                     earlier->source);
    }
    reader->resource_count++;
    entry.label = entry_text(&entry, resource, "address");
    s2x_sql_task *task = export_add_task(context, &reader->taken, choose_stem(&entry, folder));
    const s2x_value *values = drop_secrets(&entry, entry_map(&entry, resource, "values"));
    report_unknowns(reader, &entry, values);
    if (!entry.fault && is_transfer) {
        define_transfer(&entry, values, task);
    } else if (!entry.fault) {
        warehouse_object object =
            object_from(&entry, values, values, is_table ? "table_id" : "routine_id");
        object.task = task;
        (is_table ? define_table : define_routine)(&object);
    }
    if (settle(reader, &entry, task) && !(task->flags & S2X_TASK_CATALOG_ONLY)) {
        warn_of_handover(&entry, task, is_transfer);
    }
}

/* module.marts.module.daily gives marts_daily/. */
static const char *choose_folder(s2x_context *context, const s2x_value *module) {
    const s2x_value *address = find_field(module, "address");
    s2x_buffer name = {.context = context};
    for (const char *at = address ? address->text : ""; *at; at++) {
        bool starts_step = at == address->text || at[-1] == '.';
        if (starts_step && !strncmp(at, "module.", strlen("module."))) {
            at += strlen("module");
        }
        s2x_append_byte(&name, *at);
    }
    return name.size
               ? s2x_format(context, "%s/", export_path_part(context, s2x_buffer_text(&name).data))
               : "";
}

/* The host has refused JSON that is deeper than the stack allows. */
static s2x_status read_module(state_reader *reader, const s2x_value *module) {
    export_entry entry = {reader->context, .value = module};
    const s2x_value *resources = entry_items(&entry, module, "resources");
    const s2x_value *children = entry_items(&entry, module, "child_modules");
    if (entry.fault) {
        return s2x_reject(reader->context, entry.fault_place, "%s", entry.fault);
    }
    const char *folder = choose_folder(reader->context, module);
    for (const s2x_value *resource = resources; resource; resource = resource->next) {
        read_resource(reader, resource, folder);
    }
    for (const s2x_value *child = children; child; child = child->next) {
        if (read_module(reader, child)) {
            return S2X_FAILED;
        }
    }
    return S2X_OK;
}

static s2x_status read_state(state_reader *reader, const s2x_value *state) {
    s2x_context *context = reader->context;
    const s2x_value *version = find_field(state, "format_version");
    if (!version || (*version->text != '0' && *version->text != '1')) {
        return s2x_reject(context, version ? version : state,
                          "this is not %s with a format_version of 1",
                          format_description(FORMAT_TERRAFORM));
    }
    if (state->document != reader->export) {
        reader->export = state->document;
        reader->blank = NULL;
    }
    reader->unknowns = (s2x_map){0};
    const s2x_value *changes = find_field(state, "resource_changes");
    for (const s2x_value *change = changes ? changes->items : NULL; change; change = change->next) {
        const s2x_value *address = find_field(change, "address");
        if (address && !find_field(change, "deposed")) {
            *s2x_map_slot(context, &reader->unknowns, s2x_text_from(address->text)) =
                (void *)find_field(find_field(change, "change"), "after_unknown");
        }
    }
    const s2x_value *planned = find_field(state, "planned_values");
    const s2x_value *root =
        find_field(planned ? planned : find_field(state, "values"), "root_module");
    return root ? read_module(reader, root) : S2X_OK;
}

static s2x_status read_terraform(s2x_context *context) {
    value_list states = {0};
    state_reader reader = {.context = context};
    if (export_read(context, context->input->location, FORMAT_TERRAFORM, &states)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < states.count; index++) {
        if (read_state(&reader, states.items[index])) {
            return S2X_FAILED;
        }
    }
    if (!reader.resource_count) {
        s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0),
                 "the export holds no " TABLE ", " ROUTINE " or " TRANSFER);
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "TERRAFORM_HANDOVER",
     .severity = S2X_SEVERITY_WARNING,
     .title = "resource that must leave Terraform",
     .meaning = "This resource is now an action. If Terraform keeps it too, each tool undoes the "
                "other's changes, and a scheduled query runs twice.",
     .example = "resource \"google_bigquery_table\" \"clean\" { view { ... } }",
     .remedy = "When you switch over, remove a view or a routine from the state before you delete "
               "its block, or Terraform destroys it. Let Terraform destroy a scheduled query.",
     .needs = "edges"},
    {.name = "TERRAFORM_VALUE_MISSING",
     .severity = S2X_SEVERITY_WARNING,
     .title = "value that is unknown or sensitive",
     .meaning = "A plan does not know this value until it is applied, or Terraform marks it as "
                "sensitive. It is left out. Without a project, the default project is used.",
     .example = "description = \"Built from ${google_storage_bucket.new.url}\"",
     .remedy = "Apply the plan and export the state. If a sensitive value is no secret, wrap it in "
               "nonsensitive()."},
    {0},
};

const s2x_stage terraform_stage = {
    .name = "sources.terraform",
    .summary = "Reads the views, routines, tables and scheduled queries of Terraform",
    .kind = S2X_STAGE_SOURCE,
    .codes = codes,
    .run = read_terraform,
    .reads = FORMAT_TERRAFORM,
};
