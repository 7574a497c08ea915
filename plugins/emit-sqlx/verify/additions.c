/* Finds config that the source does not give. A key passes only if it is known to leave the data
 * alone, so one from a later Dataform is a difference until someone has judged it. */
#include "verify/audit.h"

/* One object of a compiled action, and the keys that it may hold with any value. */
typedef struct config_level {
    const char *const *compared; /* with the source, by another file */
    const char *const *harmless;
} config_level;

static const config_level action_level = {
    .compared = S2X_WORDS("type", "enumType", "target", "canonicalTarget", "disabled",
                          "materialized", "protected", "uniqueKey", "incrementalStrategy",
                          "bigquery", "query", "queries", "incrementalQuery", "where", "preOps",
                          "postOps", "incrementalPreOps", "incrementalPostOps"),
    /* The descriptor holds descriptions, column docs, labels and the reservation. */
    .harmless = S2X_WORDS("actionDescriptor", "tags", "dependencyTargets", "hasOutput",
                          "hermeticity", "parentAction", "fileName"),
};

static const config_level bigquery_level = {
    .compared = S2X_WORDS("partitionBy", "clusterBy", "updatePartitionFilter", "additionalOptions"),
    .harmless = S2X_WORDS("labels", "preserveGovernanceControls"),
};

static const config_level options_level = {
    .compared = (const char *const[]){NULL},
    .harmless = S2X_WORDS("description", "friendly_name", "labels"),
};

/* The compiler prints some keys that nobody set. */
static bool is_default(const char *key, const json_t *value) {
    if (!strcmp(key, "onSchemaChange")) {
        return s2x_text_is(text_of(value), "IGNORE");
    }
    return json_is_false(value) || (json_is_string(value) && !json_string_length(value)) ||
           (json_is_integer(value) && !json_integer_value(value)) ||
           (json_is_array(value) && !json_array_size(value));
}

static const s2x_setting *find_named(const s2x_action *action, uint32_t key, const char *name) {
    const s2x_setting *setting = s2x_find_setting(action->settings, key);
    while (setting && !s2x_text_is(setting->name, name)) {
        setting = s2x_next_setting(setting);
    }
    return setting;
}

static const json_t *additional_options(const compiled_action *compiled) {
    return json_object_get(json_object_get(compiled->json, "bigquery"), "additionalOptions");
}

/* Whether the key is how one of the source's table options arrived; config.c compares those. */
static bool holds_option(const s2x_action *action, const compiled_action *compiled,
                         const config_level *level, const char *key) {
    if (level == &options_level) {
        return find_named(action, S2X_SETTING_OPTION, key);
    }
    static const char *const iceberg_keys[] = {"connection", "tableFormat", "fileFormat",
                                               "storageUri", NULL};
    if (s2x_string_is_one_of(key, iceberg_keys)) {
        return s2x_find_setting(action->settings, S2X_SETTING_CONNECTION);
    }
    for (size_t index = 0; index < S2X_COUNT(native_options); index++) {
        const char *option = native_options[index].name;
        if (!strcmp(key, native_options[index].key)) {
            return find_named(action, S2X_SETTING_OPTION, option) &&
                   !json_object_get(additional_options(compiled), option);
        }
    }
    return false;
}

static bool is_from_plugin(s2x_context *context, const s2x_action *action, const char *key,
                           const json_t *value) {
    const s2x_setting *setting =
        find_named(action, S2X_SETTING_CUSTOM, s2x_format(context, "dataform.%s", key));
    return setting && s2x_text_equal_folded(setting->value, text_of(value));
}

static void audit_level(graph_audit *audit, const s2x_action *action,
                        const compiled_action *compiled, const config_level *level,
                        const json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)object, key, value) {
        if (!s2x_string_is_one_of(key, level->compared) &&
            !s2x_string_is_one_of(key, level->harmless) && !is_default(key, value) &&
            !holds_option(action, compiled, level, key) &&
            !is_from_plugin(audit->context, action, key, value)) {
            report_difference(audit, "VERIFY_CONFIG_DIFFERS", source_place(action),
                              locate_key(audit, compiled, key),
                              "%s is set, and the source does not set it", key);
        }
    }
}

void audit_additions(graph_audit *audit, const s2x_action *action,
                     const compiled_action *compiled) {
    const json_t *json = compiled->json;
    audit_level(audit, action, compiled, &action_level, json);
    audit_level(audit, action, compiled, &bigquery_level, json_object_get(json, "bigquery"));
    audit_level(audit, action, compiled, &options_level, additional_options(compiled));
}
