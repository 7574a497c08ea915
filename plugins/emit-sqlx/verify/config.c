/* Checks that an action's type, settings and edges arrived. */
#include "graph/iceberg.h"
#include "graph/settings.h"
#include "verify/audit.h"

const native_option native_options[2] = {
    {"partition_expiration_days", "partitionExpirationDays"},
    {"require_partition_filter", "requirePartitionFilter"},
};

typedef struct config_check {
    graph_audit *audit;
    const s2x_action *action;
    const compiled_action *compiled;
    const json_t *bigquery;
    const json_t *descriptor;
} config_check;

static const json_t *member(const config_check *check, const char *key) {
    return json_object_get(check->compiled->json, key);
}

/* NULL stands for a value that is not there. */
static void report(const config_check *check, const char *key, const char *actual,
                   const char *expected) {
    report_difference(check->audit, "VERIFY_CONFIG_DIFFERS", source_place(check->action),
                      locate_key(check->audit, check->compiled, key), "%s is %s, and should be %s",
                      key, actual ? actual : "missing", expected ? expected : "absent");
}

/* Dataform pastes SQL values into one line, so a comment in the compiled one is a difference. */
static bool is_same_sql(s2x_context *context, s2x_text source, s2x_text compiled) {
    expected_tokens expected = {0};
    expect_text(context, &expected, source, 0);
    s2x_tokens actual = s2x_lex_text(context, compiled, true);
    for (uint32_t index = 0; index < expected.count && index < actual.count; index++) {
        if (!s2x_text_equal(expected.items[index].text,
                            s2x_token_text(compiled, &actual.items[index]))) {
            return false;
        }
    }
    return expected.count == actual.count;
}

/* Either of `setting` and `actual` may be NULL. */
static void check_value(const config_check *check, const char *key, const s2x_setting *setting,
                        const json_t *actual) {
    s2x_context *context = check->audit->context;
    s2x_text text = text_of(actual);
    s2x_text wanted = setting ? setting->value : (s2x_text){0};
    if (setting && setting->form == S2X_FORM_SQL ? !is_same_sql(context, wanted, text)
                                                 : !s2x_text_equal(wanted, text)) {
        report(check, key, actual ? excerpt(context, text) : NULL,
               setting ? excerpt(context, wanted) : NULL);
    } else if (setting && check->audit->probe) {
        audit_variables_of_setting(check->audit, check->action, key, setting, actual);
    }
}

static const s2x_setting *first_setting(const config_check *check, uint32_t key) {
    return setting_fits(check->action, key) ? s2x_find_setting(check->action->settings, key) : NULL;
}

static const s2x_setting *last_setting(const config_check *check, uint32_t key) {
    return s2x_find_last_setting(first_setting(check, key), key);
}

static void check_list(const config_check *check, const char *name, uint32_t key,
                       const json_t *list) {
    const s2x_setting *setting = first_setting(check, key);
    for (size_t index = 0; setting || index < json_array_size(list); index++) {
        check_value(check, name, setting, json_array_get(list, index));
        setting = setting ? s2x_next_setting(setting) : NULL;
    }
}

static void check_flag(const config_check *check, const char *key, bool wanted) {
    if (json_is_true(member(check, key)) != wanted) {
        report(check, key, wanted ? "false" : "true", wanted ? "true" : "false");
    }
}

static void check_type(const config_check *check) {
    const s2x_action *action = check->action;
    const char *type = s2x_action_type_name(action->type);
    if (strcmp(type, check->compiled->type) != 0) {
        report(check, "type", check->compiled->type, type);
    }
    if (action->type != S2X_ACTION_DECLARATION) {
        check_flag(check, "disabled", action->flags & S2X_ACTION_DISABLED);
    }
    if (action->type == S2X_ACTION_VIEW) {
        check_flag(check, "materialized", action->flags & S2X_ACTION_MATERIALIZED);
    }
    if (action->type == S2X_ACTION_INCREMENTAL) {
        check_flag(check, "protected", action->flags & S2X_ACTION_PROTECTED);
        const s2x_setting *wanted = last_setting(check, S2X_SETTING_INCREMENTAL_STRATEGY);
        s2x_text actual = text_of(member(check, "incrementalStrategy"));
        if (wanted ? !s2x_text_equal_folded(wanted->value, actual)
                   : s2x_text_is(actual, "insert_overwrite")) {
            report(check, "incrementalStrategy", actual.size ? actual.data : NULL,
                   wanted ? excerpt(check->audit->context, wanted->value) : NULL);
        }
    }
}

static bool arrived_natively(const config_check *check, const s2x_setting *option) {
    if (s2x_text_is(option->name, "require_partition_filter")) {
        return s2x_text_is(option->value, "true") &&
               json_is_true(json_object_get(check->bigquery, "requirePartitionFilter"));
    }
    const json_t *days = json_object_get(check->bigquery, "partitionExpirationDays");
    return s2x_text_is(option->name, "partition_expiration_days") && json_is_integer(days) &&
           s2x_text_is(option->value, s2x_format(check->audit->context, "%" JSON_INTEGER_FORMAT,
                                                 json_integer_value(days)));
}

/* These arrive as plain text, under keys of their own. */
static void check_iceberg_option(const config_check *check, const s2x_setting *option) {
    const char *key = s2x_text_is(option->name, "table_format") ? "tableFormat" : "fileFormat";
    bool is_uri = s2x_text_is(option->name, "storage_uri");
    key = is_uri ? "storageUri" : key;
    s2x_text wanted = {option->value.data + 1, option->value.size - 2};
    s2x_text actual = text_of(json_object_get(check->bigquery, key));
    if (is_uri ? !s2x_text_equal(wanted, actual) : !s2x_text_equal_folded(wanted, actual)) {
        report(check, key, excerpt(check->audit->context, actual),
               excerpt(check->audit->context, wanted));
    }
}

static void check_option(const config_check *check, const s2x_setting *option) {
    const char *name = s2x_text_string(check->audit->context, option->name);
    const json_t *actual =
        json_object_get(json_object_get(check->bigquery, "additionalOptions"), name);
    if (!actual && arrived_natively(check, option)) {
        return;
    }
    for (size_t index = 0; !actual && index < S2X_COUNT(native_options); index++) {
        const native_option *native = &native_options[index];
        if (json_object_get(check->bigquery, native->key) && !strcmp(name, native->name)) {
            report(check, native->key, "something else",
                   excerpt(check->audit->context, option->value));
            return;
        }
    }
    check_value(check, name, option, actual);
}

/* The compiler's column descriptions and tags, to be found by name. */
static s2x_map index_names(const config_check *check, const json_t *list) {
    s2x_map names = {0};
    for (size_t index = 0; index < json_array_size(list); index++) {
        json_t *item = json_array_get(list, index);
        const json_t *name =
            json_is_object(item) ? json_array_get(json_object_get(item, "path"), 0) : item;
        *s2x_map_slot(check->audit->context, &names, text_of(name)) = item;
    }
    return names;
}

static void check_tag(const config_check *check, const s2x_map *tags, s2x_text tag) {
    if (tag.size && !s2x_map_get(tags, tag)) {
        const char *wanted = excerpt(check->audit->context, tag);
        report(check, "tags", s2x_format(check->audit->context, "without %s", wanted), "with it");
    }
}

static void check_named_settings(const config_check *check) {
    s2x_map columns = index_names(check, json_object_get(check->descriptor, "columns"));
    s2x_map tags = index_names(check, member(check, "tags"));
    const json_t *labels = json_object_get(check->bigquery, "labels");
    for (const s2x_setting *setting = check->action->settings; setting; setting = setting->next) {
        const char *name = s2x_text_string(check->audit->context, setting->name);
        if (!setting_fits(check->action, setting->key)) {
            continue;
        }
        if (is_iceberg_option(check->action, setting)) {
            check_iceberg_option(check, setting);
        } else if (setting->key == S2X_SETTING_CONNECTION) {
            check_value(check, "connection", setting,
                        json_object_get(check->bigquery, "connection"));
        } else if (setting->key == S2X_SETTING_OPTION) {
            check_option(check, setting);
        } else if (setting->key == S2X_SETTING_LABEL) {
            check_value(check, name, setting, json_object_get(labels, name));
        } else if (setting->key == S2X_SETTING_COLUMN) {
            check_value(check, name, setting,
                        json_object_get(s2x_map_get(&columns, setting->name), "description"));
        } else if (setting->key == S2X_SETTING_TAG) {
            check_tag(check, &tags, setting->value);
        }
    }
}

static void check_edges(const config_check *check) {
    graph_audit *audit = check->audit;
    const s2x_action *action = check->action;
    const json_t *targets = member(check, "dependencyTargets");
    for (size_t index = 0; index < json_array_size(targets); index++) {
        compiled_action *needed = s2x_map_get(
            &audit->by_target, target_text(audit->context, json_array_get(targets, index)));
        if (needed) {
            needed->needed_by = action;
        }
    }
    for (uint32_t index = 0; index < action->need_count; index++) {
        const s2x_action *need = action->needs[index];
        const compiled_action *needed = audit->matches[need->index];
        if (needed && needed->needed_by == action) {
            audit->totals.edges++;
        } else if (needed) { /* a missing action is reported once, and not by all who need it */
            report_difference(audit, "VERIFY_EDGE_MISSING", source_place(action),
                              locate_key(audit, check->compiled, "dependencies"),
                              "the action does not wait for %s, from %s:%u", need->name,
                              need->file->path, need->first->line);
        }
    }
}

void audit_config(graph_audit *audit, const s2x_action *action, const compiled_action *compiled) {
    config_check check = {audit, action, compiled, json_object_get(compiled->json, "bigquery"),
                          json_object_get(compiled->json, "actionDescriptor")};
    check_type(&check);
    check_value(&check, "partitionBy", last_setting(&check, S2X_SETTING_PARTITION_BY),
                json_object_get(check.bigquery, "partitionBy"));
    check_list(&check, "clusterBy", S2X_SETTING_CLUSTER_BY,
               json_object_get(check.bigquery, "clusterBy"));
    check_value(&check, "updatePartitionFilter", last_setting(&check, S2X_SETTING_MATCH_FILTER),
                json_object_get(check.bigquery, "updatePartitionFilter"));
    check_list(&check, "uniqueKey", S2X_SETTING_UNIQUE_KEY, member(&check, "uniqueKey"));
    const s2x_setting *description = last_setting(&check, S2X_SETTING_DESCRIPTION);
    if (description) {
        check_value(&check, "description", description,
                    json_object_get(check.descriptor, "description"));
    }
    check_named_settings(&check);
    check_edges(&check);
}
