/* The DDL of a table, a view or a materialized view. */
#include "exports/resources.h"
#include "exports/sql_text.h"

/* BigQuery allows 15 levels of records. */
enum { DEEPEST_RECORD = 30 };

static const option_source column_options[] = {
    {"description", NULL, "description", OPTION_STRING},
    {0},
};

static const option_source common_options[] = {
    {"description", NULL, "description", OPTION_STRING},
    {"friendly_name", NULL, "friendlyName", OPTION_STRING},
    {"labels", NULL, "labels", OPTION_PAIRS},
    {"tags", NULL, "resourceTags", OPTION_PAIRS},
    {"expiration_timestamp", NULL, "expirationTime", OPTION_MILLIS_AS_TIME},
    {"kms_key_name", "encryptionConfiguration", "kmsKeyName", OPTION_STRING},
    {"max_staleness", NULL, "maxStaleness", OPTION_INTERVAL},
    {0},
};

static const option_source table_options[] = {
    {"partition_expiration_days", "timePartitioning", "expirationMs", OPTION_MILLIS_AS_DAYS},
    {"format", "externalDataConfiguration", "sourceFormat", OPTION_STRING},
    {"uris", "externalDataConfiguration", "sourceUris", OPTION_STRINGS},
    {0},
};

static const option_source refresh_options[] = {
    {"enable_refresh", NULL, "enableRefresh", OPTION_SWITCH},
    {"refresh_interval_minutes", NULL, "refreshIntervalMs", OPTION_MILLIS_AS_MINUTES},
    {"allow_non_incremental_definition", NULL, "allowNonIncrementalDefinition", OPTION_SWITCH},
    {0},
};

warehouse_object object_from(export_entry *entry, const s2x_value *resource, const s2x_value *names,
                             const char *leaf_field) {
    entry_require(entry, names, "datasetId");
    entry_require(entry, names, leaf_field);
    warehouse_object object = {.entry = entry, .resource = resource};
    object.project =
        entry_name(entry, names, find_field(names, "project") ? "project" : "projectId");
    object.dataset = entry_word(entry, names, "datasetId");
    object.leaf = entry_name(entry, names, leaf_field);
    return object;
}

const char *object_name(const warehouse_object *object) {
    return s2x_format(object->entry->context, "%s%s%s.%s", object->project,
                      *object->project ? "." : "", object->dataset, object->leaf);
}

/* ---- Columns. */

/* REST has {"schema": {"fields": [...]}}, and Terraform has only the list. */
static const s2x_value *find_columns(export_entry *entry, const s2x_value *resource) {
    const s2x_value *schema = find_field(resource, "schema");
    return schema && schema->kind == S2X_VALUE_MAP ? entry_items(entry, schema, "fields")
                                                   : entry_items(entry, resource, "schema");
}

static const char *type_name_of(export_entry *entry, const s2x_value *column) {
    static const char *const old_names[][2] = {
        {"INTEGER", "INT64"}, {"FLOAT", "FLOAT64"}, {"BOOLEAN", "BOOL"}, {"RECORD", "STRUCT"}};
    entry_require(entry, column, "type");
    for (size_t index = 0; index < S2X_COUNT(old_names); index++) {
        if (entry_is(entry, column, "type", old_names[index][0])) {
            return old_names[index][1];
        }
    }
    return entry_word(entry, column, "type");
}

static void append_columns(export_entry *entry, s2x_buffer *out, const s2x_value *first,
                           uint32_t depth);

static void append_type(export_entry *entry, s2x_buffer *out, const s2x_value *column,
                        uint32_t depth) {
    const char *type = type_name_of(entry, column);
    const char *size =
        entry_number(entry, column, find_field(column, "maxLength") ? "maxLength" : "precision");
    const char *scale = entry_number(entry, column, "scale");
    s2x_append(out, type);
    if (s2x_text_is(s2x_text_from(type), "STRUCT")) {
        s2x_append(out, "<");
        append_columns(entry, out, entry_items(entry, column, "fields"), depth + 1);
        s2x_append(out, ">");
    } else if (s2x_text_is(s2x_text_from(type), "RANGE")) {
        const s2x_value *element = entry_map(entry, column, "rangeElementType");
        s2x_append_format(out, "<%s>", type_name_of(entry, element));
    } else if (*size) {
        s2x_append_format(out, "(%s%s%s)", size, *scale ? ", " : "", scale);
    }
    const char *collation = entry_text(entry, column, "collation");
    if (*collation) {
        s2x_append_format(out, " COLLATE %s", sql_string(entry->context, collation));
    }
}

static void append_column_options(export_entry *entry, s2x_buffer *out, const s2x_value *column) {
    s2x_buffer options = {.context = entry->context};
    sql_add_options(entry, &options, column, column_options);
    /* A rebuild would remove policy tags, so the catalogue must know if there are any. */
    if (entry_items(entry, entry_map(entry, column, "policyTags"), "names")) {
        s2x_append(&options, options.size ? ", policy_tags = TRUE" : "policy_tags = TRUE");
    }
    sql_append_options(out, " ", &options);
}

static void append_columns(export_entry *entry, s2x_buffer *out, const s2x_value *first,
                           uint32_t depth) {
    if (depth > DEEPEST_RECORD) {
        entry_refuse(entry, first, "its records are nested more than %d deep", DEEPEST_RECORD);
        return;
    }
    for (const s2x_value *column = first; column; column = column->next) {
        bool is_array = entry_is(entry, column, "mode", "REPEATED");
        const char *fallback = entry_text(entry, column, "defaultValueExpression");
        s2x_append(out, column == first ? "" : ", ");
        sql_append_field_name(entry, out, column);
        s2x_append(out, is_array ? " ARRAY<" : " ");
        append_type(entry, out, column, depth);
        s2x_append(out, is_array ? ">" : "");
        if (*fallback) {
            s2x_append_format(out, " DEFAULT %s\n", fallback);
        }
        s2x_append(out, entry_is(entry, column, "mode", "REQUIRED") ? " NOT NULL" : "");
        append_column_options(entry, out, column);
    }
}

/* ---- How the rows are stored. */

static void append_time_partition(const warehouse_object *table, s2x_buffer *out,
                                  const s2x_value *partitioning, const s2x_value *column) {
    export_entry *entry = table->entry;
    const char *field = entry_word(entry, partitioning, "field");
    while (column && !entry_is(entry, column, "name", field)) {
        column = column->next;
    }
    const char *type = !*field ? "TIMESTAMP" : column ? type_name_of(entry, column) : "";
    const char *expression =
        sql_partition_expression(entry->context, *field ? field : "_PARTITIONTIME", type,
                                 entry_word(entry, partitioning, "type"));
    s2x_append_format(out, "\nPARTITION BY %s", expression);
    if (!*type && !(table->task->flags & S2X_TASK_CATALOG_ONLY)) {
        s2x_warn(entry->context, "PARTITION_TYPE_UNKNOWN", s2x_at(table->task->file, 0),
                 "the export lacks the type of %s, so %s is partitioned by %s", field,
                 object_name(table), expression);
    }
}

static void append_storage(const warehouse_object *table, s2x_buffer *out,
                           const s2x_value *columns) {
    export_entry *entry = table->entry;
    const s2x_value *by_time = entry_map(entry, table->resource, "timePartitioning");
    const s2x_value *by_range = entry_map(entry, table->resource, "rangePartitioning");
    if (by_time) {
        append_time_partition(table, out, by_time, columns);
    } else if (by_range) {
        s2x_append_format(out, "\nPARTITION BY %s", sql_range_partition(entry, by_range));
    }
    const s2x_value *clustering = find_field(table->resource, "clustering");
    const s2x_value *first = clustering && clustering->kind == S2X_VALUE_MAP
                                 ? entry_items(entry, clustering, "fields")
                                 : entry_items(entry, table->resource, "clustering");
    for (const s2x_value *column = first; column; column = column->next) {
        s2x_append(out, column == first ? "\nCLUSTER BY " : ", ");
        s2x_append(out, sql_listed_word(entry, column));
    }
}

/* ---- The statements. */

static void describe_base_table(const warehouse_object *table, const s2x_value *columns) {
    export_entry *entry = table->entry;
    const s2x_value *resource = table->resource;
    const s2x_value *external = entry_map(entry, resource, "externalDataConfiguration");
    columns = columns ? columns : find_columns(entry, external);
    s2x_buffer out = {.context = entry->context};
    s2x_append_format(&out, "CREATE %sTABLE `%s`", external ? "EXTERNAL " : "", object_name(table));
    if (columns) {
        s2x_append(&out, " (");
        append_columns(entry, &out, columns, 0);
        s2x_append(&out, ")");
    }
    table->task->flags |= S2X_TASK_CATALOG_ONLY;
    append_storage(table, &out, columns);
    s2x_buffer options = {.context = entry->context};
    sql_add_options(entry, &options, resource, common_options);
    sql_add_options(entry, &options, resource, table_options);
    if (entry_is(entry, resource, "requirePartitionFilter", "true") ||
        entry_is(entry, entry_map(entry, resource, "timePartitioning"), "requirePartitionFilter",
                 "true")) {
        s2x_append_format(&options, "%srequire_partition_filter=true", options.size ? ", " : "");
    }
    sql_append_options(&out, "\n", &options);
    table->task->text = s2x_keep(entry->context, s2x_buffer_text(&out));
}

/* The catalogue then knows the columns even if the query is `SELECT *` from an unknown table. */
static void append_view_columns(export_entry *entry, s2x_buffer *out, const s2x_value *first) {
    for (const s2x_value *column = first; column; column = column->next) {
        s2x_append(out, column == first ? " (" : ", ");
        sql_append_field_name(entry, out, column);
        append_column_options(entry, out, column);
    }
    s2x_append(out, first ? ")" : "");
}

/* `record` is "" or the path of a record and a dot. */
static void describe_view_columns(const warehouse_object *view, const s2x_value *first,
                                  const char *record, uint32_t depth) {
    export_entry *entry = view->entry;
    for (const s2x_value *column = first; column && depth <= DEEPEST_RECORD;
         column = column->next) {
        const char *path =
            s2x_format(entry->context, "%s%s", record, entry_name(entry, column, "name"));
        const char *description = entry_text(entry, column, "description");
        if (*description) {
            s2x_add_task_setting(entry->context, view->task, S2X_SETTING_COLUMN, S2X_FORM_TEXT,
                                 s2x_text_from(path), s2x_text_from(description));
        }
        describe_view_columns(view, entry_items(entry, column, "fields"),
                              s2x_format(entry->context, "%s.", path), depth + 1);
    }
}

static void define_view(const warehouse_object *view, const s2x_value *definition,
                        bool is_materialized, const s2x_value *columns) {
    export_entry *entry = view->entry;
    s2x_buffer out = {.context = entry->context};
    s2x_append_format(&out, "CREATE OR REPLACE %sVIEW `%s`", is_materialized ? "MATERIALIZED " : "",
                      object_name(view));
    if (!(view->task->flags & S2X_TASK_CATALOG_ONLY)) {
        describe_view_columns(view, columns, "", 0);
    } else if (!is_materialized) {
        append_view_columns(entry, &out, columns);
    }
    append_storage(view, &out, columns);
    s2x_buffer options = {.context = entry->context};
    sql_add_options(entry, &options, view->resource, common_options);
    sql_add_options(entry, &options, definition, refresh_options);
    sql_append_options(&out, "\n", &options);
    s2x_append(&out, "\nAS\n");
    view->task->opening.text = s2x_keep(entry->context, s2x_buffer_text(&out));
    entry_give_text(entry, view->task, entry_require(entry, definition, "query"));
}

/* Why CREATE VIEW would not give the same view, or NULL. Legacy SQL is the API's default. */
static const char *find_view_obstacle(export_entry *entry, const s2x_value *view) {
    if (!entry_is(entry, view, "useLegacySql", "false")) {
        return "it is in legacy SQL, since use_legacy_sql is not false, and Dataform runs only "
               "GoogleSQL";
    }
    return find_field(view, "privacyPolicy") ? "a rebuild would drop its privacy policy" : NULL;
}

void define_table(const warehouse_object *table) {
    export_entry *entry = table->entry;
    const s2x_value *columns = find_columns(entry, table->resource);
    const s2x_value *view = entry_map(entry, table->resource, "view");
    const s2x_value *materialized = entry_map(entry, table->resource, "materializedView");
    bool is_wanted = !(table->task->flags & S2X_TASK_CATALOG_ONLY);
    table->task->default_project = s2x_plain_phrase(table->project);
    /* `bq ls` lists views without their queries. */
    if (is_wanted && (view || entry_is(entry, table->resource, "type", "VIEW"))) {
        entry_require(entry, view, "query");
    }
    const char *obstacle = view ? find_view_obstacle(entry, view) : NULL;
    if (obstacle && is_wanted && !entry->fault) {
        s2x_warn(entry->context, "LEFT_BEHIND", s2x_at(NULL, 0), "the view %s stays as it is: %s",
                 object_name(table), obstacle);
    }
    if ((view && !obstacle) || materialized) {
        define_view(table, view ? view : materialized, !view, columns);
    } else {
        describe_base_table(table, columns);
    }
}
