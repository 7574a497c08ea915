/* The call of config() at the top of a model or a test. Keys come in one fixed order. */
#include "graph/settings.h"
#include "project/page.h"

static void start_entry(dbt_page *page, const char *key) {
    s2x_append_format(&page->out, "    %s=", key);
}

static void write_entry(dbt_page *page, const char *key, const char *jinja) {
    start_entry(page, key);
    s2x_append_format(&page->out, "%s,\n", jinja);
}

static const s2x_setting *find_setting(const dbt_page *page, uint32_t key) {
    return s2x_find_setting(page->action->settings, key);
}

static void write_setting(dbt_page *page, const s2x_setting *setting) {
    s2x_walk_setting(&page->value, page->action, setting);
    write_expression(page);
}

/* With `prefix` before each item. Settings that have names make a map. */
static void write_list(dbt_page *page, const char *key, uint32_t setting_key, const char *prefix) {
    const s2x_setting *first = find_setting(page, setting_key);
    if (!first) {
        return;
    }
    bool is_map = setting_key == S2X_SETTING_LABEL;
    start_entry(page, key);
    write_code(page, is_map ? "{" : "[");
    for (const s2x_setting *item = first; item; item = s2x_next_setting(item)) {
        s2x_append_format(&page->out, "%s%s", item == first ? "" : ", ", prefix);
        if (is_map) {
            s2x_walk_text(&page->value, page->action->file, item->name);
            write_expression(page);
            write_code(page, ": ");
        }
        write_setting(page, item);
    }
    write_code(page, is_map ? "},\n" : "],\n");
}

static void write_identity(dbt_page *page) {
    static const char *const keys[] = {"database", "schema", "alias"};
    const s2x_action *action = page->action;
    bool is_materialized =
        action->type == S2X_ACTION_VIEW && (action->flags & S2X_ACTION_MATERIALIZED);
    start_entry(page, "materialized");
    s2x_append_format(&page->out, "\"%s\",\n",
                      is_materialized ? "materialized_view" : s2x_action_type_name(action->type));
    for (uint32_t part = 0; part < S2X_PART_COUNT; part++) {
        s2x_walk_name(&page->value, action->target, part);
        s2x_text text = s2x_buffer_text(&page->value.text);
        bool is_file_name = part == S2X_PART_LEAF && !page->value.variable_count &&
                            s2x_text_equal(text, s2x_text_from(action->name));
        if (text.size && !is_file_name) {
            start_entry(page, keys[part]);
            write_expression(page);
            write_code(page, ",\n");
        }
    }
}

static void write_partitioning(dbt_page *page) {
    const s2x_setting *setting =
        s2x_find_last_setting(page->action->settings, S2X_SETTING_PARTITION_BY);
    if (!setting) {
        return;
    }
    partitioning found = read_partitioning(page->context, page->action, setting);
    start_entry(page, "partition_by");
    write_code(page, "{\"field\": ");
    write_string(page, found.field);
    s2x_append_format(&page->out, ", \"data_type\": \"%s\"", found.data_type);
    if (found.granularity.size) {
        write_code(page, ", \"granularity\": \"");
        s2x_append_folded(&page->out, found.granularity);
        write_code(page, "\"");
    }
    if (found.range[0].size) {
        s2x_append_format(&page->out,
                          ", \"range\": {\"start\": %.*s, \"end\": %.*s, \"interval\": %.*s}",
                          S2X_TEXT_ARGUMENTS(found.range[0]), S2X_TEXT_ARGUMENTS(found.range[1]),
                          S2X_TEXT_ARGUMENTS(found.range[2]));
    }
    write_code(page, "},\n");
}

/* A hook is a template inside a string. This makes one of all that was written from `start` on. */
static void finish_hook(dbt_page *page, const char *key, size_t start) {
    s2x_text hook = take_written(page, start);
    start_entry(page, key);
    write_string(page, hook);
    write_code(page, ",\n");
}

static const char *kind_of_relation(const s2x_action *action) {
    if (action->type != S2X_ACTION_VIEW) {
        return "TABLE";
    }
    return action->flags & S2X_ACTION_MATERIALIZED ? "MATERIALIZED VIEW" : "VIEW";
}

/* An option that dbt has no key for is set right after the model is built. */
static void write_options(dbt_page *page) {
    const s2x_setting *first = find_setting(page, S2X_SETTING_OPTION);
    for (const s2x_setting *option = first; option; option = s2x_next_setting(option)) {
        const char *native = find_native_option(page->context, page->action, option);
        if (native) {
            write_entry(page, s2x_text_string(page->context, option->name), native);
        }
    }
    size_t start = page->out.size;
    for (const s2x_setting *option = first; option; option = s2x_next_setting(option)) {
        if (find_native_option(page->context, page->action, option)) {
            continue;
        }
        if (page->out.size == start) {
            s2x_append_format(&page->out, "ALTER %s {{ this }} SET OPTIONS (",
                              kind_of_relation(page->action));
        } else {
            write_code(page, ", ");
        }
        write_text(page, option->name);
        write_code(page, " = ");
        s2x_walk_setting(&page->value, page->action, option);
        write_template(page);
    }
    if (page->out.size > start) {
        write_code(page, ")");
        finish_hook(page, "post_hook", start);
    }
}

static void write_clearing(dbt_page *page) {
    const s2x_action *action = page->action;
    const s2x_setting *condition =
        s2x_find_last_setting(action->settings, S2X_SETTING_DELETE_WHERE);
    if (!condition && s2x_span_empty(action->rework->clearing)) {
        return;
    }
    size_t start = page->out.size;
    page->sql.out = NULL; /* the hook is written again as a string, so it has no passages */
    write_code(page, "{% if is_incremental() %}");
    if (s2x_span_empty(action->rework->clearing)) {
        write_code(page, "DELETE FROM {{ this }} WHERE ");
        s2x_walk_setting(&page->value, action, condition);
        write_template(page);
    } else {
        write_borrowed(page);
        write_source(page, action->rework->clearing);
    }
    write_code(page, "{% endif %}");
    page->sql.out = &page->out;
    finish_hook(page, "pre_hook", start);
}

static void write_incremental(dbt_page *page) {
    const s2x_setting *strategy =
        s2x_find_last_setting(page->action->settings, S2X_SETTING_INCREMENTAL_STRATEGY);
    if (strategy) {
        start_entry(page, "incremental_strategy");
        write_setting(page, strategy);
        write_code(page, ",\n");
    }
    write_list(page, "unique_key", S2X_SETTING_UNIQUE_KEY, "");
    write_list(page, "incremental_predicates", S2X_SETTING_MATCH_FILTER,
               "\"DBT_INTERNAL_DEST.\" ~ ");
    if (page->action->flags & S2X_ACTION_PROTECTED) {
        write_entry(page, "full_refresh", "false");
    }
    write_clearing(page);
}

static void write_model_config(dbt_page *page) {
    write_identity(page);
    if (page->action->type == S2X_ACTION_INCREMENTAL) {
        write_incremental(page);
    }
    write_partitioning(page);
    write_list(page, "cluster_by", S2X_SETTING_CLUSTER_BY, "");
    write_list(page, "labels", S2X_SETTING_LABEL, "");
    write_options(page);
    bool describes_table = find_setting(page, S2X_SETTING_DESCRIPTION);
    bool describes_columns = find_setting(page, S2X_SETTING_COLUMN);
    if (describes_table || describes_columns) {
        start_entry(page, "persist_docs");
        s2x_append_format(&page->out, "{\"relation\": %s, \"columns\": %s},\n",
                          describes_table ? "true" : "false", describes_columns ? "true" : "false");
    }
}

void write_config(dbt_page *page) {
    size_t start = page->out.size;
    write_code(page, "{{ config(\n");
    size_t entries_start = page->out.size;
    if (resource_of(page->action) == DBT_MODEL) {
        write_model_config(page);
    }
    write_list(page, "tags", S2X_SETTING_TAG, "");
    if (page->action->flags & S2X_ACTION_DISABLED) {
        write_entry(page, "enabled", "false");
    }
    if (page->out.size == entries_start) {
        page->out.size = start;
    } else {
        write_code(page, ") }}\n\n");
    }
}
