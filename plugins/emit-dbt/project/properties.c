/* The YAML files that describe sources and models. */
#include "project/page.h"

/* What `page->value` walks, as a template under `key`. */
static void add_template(dbt_page *page, s2x_yaml *file, int map, const char *key) {
    size_t start = page->out.size;
    write_template(page);
    s2x_yaml_add_text(file, map, key, take_written(page, start));
}

/* ---- Descriptions and tests. */

typedef struct column_list {
    int table;
    int list;        /* zero until there is a column */
    s2x_map by_name; /* to each column's node */
} column_list;

static int find_column(dbt_page *page, s2x_yaml *file, column_list *columns, s2x_text name) {
    bool quoted = name.size > 2 && name.data[0] == '`';
    name = quoted ? (s2x_text){name.data + 1, name.size - 2} : name;
    void **slot = s2x_map_slot(page->context, &columns->by_name, name);
    if (!*slot) {
        int *node = *slot = S2X_SCRATCH(page->context, int, 1);
        columns->list =
            columns->list ? columns->list : s2x_yaml_add_list(file, columns->table, "columns");
        *node = s2x_yaml_add_map(file, columns->list, NULL);
        s2x_walk_text(&page->value, page->action->file, name);
        add_template(page, file, *node, "name");
        if (quoted || (!s2x_is_plain_key(name) && !s2x_text_has(name, '.'))) {
            s2x_yaml_add_word(file, *node, "quote", "true");
        }
    }
    return *(int *)*slot;
}

static bool demands_value(const s2x_setting *setting) {
    return setting->key == S2X_SETTING_ASSERTION && s2x_text_is(setting->name, "non-null");
}

static void add_properties(dbt_page *page, s2x_yaml *file, int table) {
    const s2x_action *action = page->action;
    const s2x_setting *description =
        s2x_find_last_setting(action->settings, S2X_SETTING_DESCRIPTION);
    if (description) {
        s2x_walk_setting(&page->value, action, description);
        add_template(page, file, table, "description");
    }
    column_list columns = {.table = table, .by_name = {.folded = true}};
    s2x_map last = {.folded = true}; /* of two descriptions of a column, the last counts */
    s2x_map tested = {.folded = true};
    for (s2x_setting *setting = action->settings; setting; setting = setting->next) {
        if (setting->key == S2X_SETTING_COLUMN) {
            *s2x_map_slot(page->context, &last, setting->name) = setting;
        }
    }
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        if (s2x_map_get(&last, setting->name) == setting) {
            int column = find_column(page, file, &columns, setting->name);
            s2x_walk_setting(&page->value, action, setting);
            add_template(page, file, column, "description");
        } else if (demands_value(setting) && s2x_map_add(page->context, &tested, setting->value)) {
            int column = find_column(page, file, &columns, setting->value);
            s2x_yaml_add_word(file, s2x_yaml_add_list(file, column, "data_tests"), NULL,
                              "not_null");
        }
    }
}

static bool has_properties(const s2x_action *action) {
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        if (setting->key == S2X_SETTING_DESCRIPTION || setting->key == S2X_SETTING_COLUMN ||
            demands_value(setting)) {
            return true;
        }
    }
    return false;
}

s2x_status write_model_properties(dbt_page *page) {
    const s2x_action *action = page->action;
    if (resource_of(action) != DBT_MODEL || !has_properties(action)) {
        return S2X_OK;
    }
    s2x_yaml *file = s2x_yaml_start(page->context);
    s2x_yaml_add_word(file, S2X_YAML_ROOT, "version", "2");
    int model = s2x_yaml_add_map(file, s2x_yaml_add_list(file, S2X_YAML_ROOT, "models"), NULL);
    s2x_yaml_add_text(file, model, "name", s2x_text_from(action->name));
    add_properties(page, file, model);
    int stem_size = (int)(strlen(action->output_path) - strlen(".sql"));
    /* The second dot keeps it apart from SOURCES_FILE, even for a model named `sources`. */
    const char *path = s2x_format(page->context, "%.*s.model.yml", stem_size, action->output_path);
    return s2x_yaml_write(file, path, 0);
}

/* ---- Sources. There is one for each spelling of a project and a dataset. */

typedef struct source_dataset {
    const char *name;
    s2x_map tables;
} source_dataset;

static s2x_text place_key(s2x_walk *walk, const s2x_mention *table) {
    s2x_buffer key = {.context = walk->context};
    for (uint32_t part = 0; part < S2X_PART_LEAF; part++) {
        s2x_walk_name(walk, table, part);
        for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
            s2x_append_text(&key, piece->variable ? piece->variable->name : (s2x_text){0});
            s2x_append_byte(&key, '\0');
            s2x_append_text(&key, piece->text);
        }
        s2x_append_byte(&key, '\n');
    }
    return s2x_buffer_text(&key);
}

static source_dataset *create_group(s2x_walk *walk, s2x_map *names, const s2x_mention *table) {
    s2x_buffer dataset = {.context = walk->context};
    s2x_append_lasting_name(&dataset, walk, table, S2X_PART_DATASET);
    s2x_buffer name = {.context = walk->context};
    s2x_append_word(&name, s2x_buffer_text(&dataset), "default");
    source_dataset *group = S2X_SCRATCH(walk->context, source_dataset, 1);
    group->name = s2x_claim_word(&name, names, "");
    return group;
}

source_name *name_sources(s2x_context *context) {
    const s2x_run *run = context->run;
    source_name *sources = S2X_SCRATCH(context, source_name, run->action_count);
    s2x_walk walk = {.context = context};
    s2x_map groups = {0};
    s2x_map names = {0};
    for (uint32_t index = 0; index < run->action_count; index++) {
        const s2x_action *action = run->actions[index];
        if (resource_of(action) != DBT_SOURCE) {
            continue;
        }
        void **slot = s2x_map_slot(context, &groups, place_key(&walk, action->target));
        source_dataset *group = *slot = *slot ? *slot : create_group(&walk, &names, action->target);
        s2x_buffer table = {.context = context};
        s2x_append(&table, action->name);
        sources[index] = (source_name){group->name, s2x_claim_word(&table, &group->tables, "")};
    }
    return sources;
}

/* Returns the list of the source's tables. */
static int add_source(dbt_page *page, s2x_yaml *file, int sources, const char *name) {
    int source = s2x_yaml_add_map(file, sources, NULL);
    s2x_yaml_add_text(file, source, "name", s2x_text_from(name));
    s2x_walk_name(&page->value, page->action->target, S2X_PART_PROJECT);
    if (page->value.text.size) {
        add_template(page, file, source, "database");
    }
    s2x_walk_name(&page->value, page->action->target, S2X_PART_DATASET);
    if (page->value.text.size) {
        add_template(page, file, source, "schema");
    } else {
        s2x_yaml_add_text(file, source, "schema", s2x_text_from("{{ target.schema }}"));
    }
    return s2x_yaml_add_list(file, source, "tables");
}

static void add_source_table(dbt_page *page, s2x_yaml *file, int tables, const char *name) {
    int table = s2x_yaml_add_map(file, tables, NULL);
    s2x_yaml_add_text(file, table, "name", s2x_text_from(name));
    s2x_walk_name(&page->value, page->action->target, S2X_PART_LEAF);
    if (page->value.variable_count ||
        !s2x_text_equal(s2x_buffer_text(&page->value.text), s2x_text_from(name))) {
        add_template(page, file, table, "identifier");
    }
    add_properties(page, file, table);
}

s2x_status write_sources(dbt_page *page) {
    const s2x_run *run = page->context->run;
    s2x_yaml *file = NULL;
    int sources = 0;
    s2x_map tables_by_source = {0};
    for (uint32_t index = 0; index < run->action_count; index++) {
        source_name name = page->project->sources[index];
        if (!name.source) {
            continue;
        }
        if (!sources) {
            file = s2x_yaml_start(page->context);
            s2x_yaml_add_word(file, S2X_YAML_ROOT, "version", "2");
            sources = s2x_yaml_add_list(file, S2X_YAML_ROOT, "sources");
        }
        page->action = run->actions[index];
        void **slot = s2x_map_slot(page->context, &tables_by_source, s2x_text_from(name.source));
        if (!*slot) {
            int *tables = *slot = S2X_SCRATCH(page->context, int, 1);
            *tables = add_source(page, file, sources, name.source);
        }
        add_source_table(page, file, *(int *)*slot, name.table);
    }
    return sources ? s2x_yaml_write(file, SOURCES_FILE, 0) : S2X_OK;
}
