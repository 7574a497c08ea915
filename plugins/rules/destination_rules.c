#include "destination_rules.h"

#include "form.h"
#include "variables.h"

#define TYPE(name) (1U << S2X_ACTION_##name)

/* The keys that become settings, and the types for which Dataform takes each. */
static const struct setting_key {
    const char *name;
    uint32_t key;
    uint32_t form;
    uint32_t types;
    bool repeats;
} setting_keys[] = {
    {"partition-by", S2X_SETTING_PARTITION_BY, S2X_FORM_SQL, TYPE(TABLE) | TYPE(INCREMENTAL),
     false},
    {"cluster-by", S2X_SETTING_CLUSTER_BY, S2X_FORM_SQL, TYPE(TABLE) | TYPE(INCREMENTAL), true},
    {"unique-key", S2X_SETTING_UNIQUE_KEY, S2X_FORM_TEXT, TYPE(INCREMENTAL), true},
    {"incremental-strategy", S2X_SETTING_INCREMENTAL_STRATEGY, S2X_FORM_TEXT, TYPE(INCREMENTAL),
     false},
    {"tags", S2X_SETTING_TAG, S2X_FORM_TEXT, ~TYPE(OPERATION), true},
};

static uint16_t read_type(form *sheet) {
    static const char *const types[] = {[S2X_ACTION_OPERATION] = "operations",
                                        [S2X_ACTION_TABLE] = "table",
                                        [S2X_ACTION_VIEW] = "view",
                                        [S2X_ACTION_INCREMENTAL] = "incremental",
                                        [S2X_ACTION_ASSERTION] = "assertion",
                                        NULL};
    const s2x_value *type = form_text(sheet, "type");
    return type ? (uint16_t)form_choose(sheet, type, type->text, "type", types) : S2X_ACTION_TABLE;
}

static void check_setting(form *sheet, const struct setting_key *key, uint16_t type) {
    const s2x_value *value =
        key->repeats ? s2x_value_find(sheet->map, key->name) : form_text(sheet, key->name);
    if (value && !(key->types & 1U << type)) {
        form_reject(sheet, value, "'%s' does not go with type '%s'", key->name,
                    s2x_action_type_name(type));
    }
    for (const s2x_value *item = form_first(value); item; item = form_next(value, item)) {
        if (!*item->text || (key->repeats && strchr(item->text, ','))) {
            form_reject(sheet, item, "'%s' takes a name or a list of names: [a, b]", key->name);
        }
    }
}

static void check_strategy(form *sheet) {
    static const char *const strategies[] = {"merge", "insert_overwrite", NULL};
    const s2x_value *strategy = form_text(sheet, "incremental-strategy");
    if (!strategy) {
        return;
    }
    bool overwrites = form_choose(sheet, strategy, strategy->text, "strategy", strategies) == 1;
    const char *needed = overwrites ? "partition-by" : "unique-key";
    if (!form_first(s2x_value_find(sheet->map, needed))) {
        form_reject(sheet, strategy, "%s needs '%s'", strategy->text, needed);
    }
    if (overwrites && s2x_value_find(sheet->map, "unique-key")) {
        form_reject(sheet, strategy,
                    "insert_overwrite replaces partitions, and would ignore "
                    "'unique-key'");
    }
}

static void read_table(form *sheet, destination *rule) {
    bool optional = rule->type == S2X_ACTION_ASSERTION || rule->type == S2X_ACTION_OPERATION;
    rule->table = optional ? form_text(sheet, "table") : form_required_text(sheet, "table");
    if (!rule->table) {
        return;
    }
    if (rule->type == S2X_ACTION_OPERATION) {
        form_reject(sheet, rule->table, "'table' does not go with type 'operations'");
    }
    if (strchr(rule->table->text, '@')) {
        form_reject(sheet, rule->table, "in 'table', write a variable as {{ name }}");
    }
    bool has_groups = !s2x_value_find(sheet->map, "path");
    if (!has_groups && strchr(rule->table->text, '$')) {
        form_reject(sheet, rule->table, "a rule with 'path' has no groups to fill in: use 'match'");
    }
    rule->filled_table = fill_placeholders(sheet, rule->table, has_groups);
}

static s2x_status read_rule(s2x_context *context, const s2x_value *map, destination *rule) {
    static const char *const keys[] = {"match",      "path",         "table",
                                       "type",       "partition-by", "cluster-by",
                                       "unique-key", "tags",         "incremental-strategy",
                                       NULL};
    form sheet = form_open(context, map, "a destination", keys);
    const s2x_value *match = form_text(&sheet, "match");
    const s2x_value *path = form_text(&sheet, "path");
    if (!match == !path) {
        form_reject(&sheet, map, "a destination needs either 'match' or 'path'");
        return S2X_FAILED;
    }
    *rule = (destination){.rule = map, .selector = match ? match : path, .type = read_type(&sheet)};
    read_table(&sheet, rule);
    for (size_t index = 0; index < S2X_COUNT(setting_keys); index++) {
        check_setting(&sheet, &setting_keys[index], rule->type);
    }
    check_strategy(&sheet);
    return match && !sheet.failed ? pattern_load(context, match, &rule->match)
                                  : form_status(&sheet);
}

static void index_by_path(s2x_context *context, destination_rules *rules, destination *rule) {
    const char *path = rule->selector->text;
    while (strncmp(path, "./", 2) == 0) {
        path += 2;
    }
    void **slot = s2x_map_slot(context, &rules->by_path, s2x_text_from(path));
    if (!*slot) {
        *slot = rule;
    }
}

s2x_status destinations_load(s2x_context *context, destination_rules *rules) {
    const s2x_value *map = NULL;
    if (form_list_rules(context, "destinations", &map, &rules->count) != S2X_OK) {
        return S2X_FAILED;
    }
    rules->items = S2X_NEW(context, destination, rules->count);
    rules->patterned = S2X_NEW(context, const destination *, rules->count + 1);
    rules->by_path.lifetime = S2X_LIFETIME_RUN;
    rules->protect = !s2x_option_is(context, "protected", "false");
    const destination **patterned = rules->patterned;
    for (destination *rule = rules->items; map; map = map->next, rule++) {
        if (read_rule(context, map, rule) != S2X_OK) {
            return S2X_FAILED;
        }
        if (rule->match.code) {
            *patterned++ = rule;
        } else {
            index_by_path(context, rules, rule);
        }
    }
    return rules->count ? S2X_OK : S2X_DECLINED;
}

s2x_status destinations_find(const destination_rules *rules, matcher *search, const char *path,
                             const destination **found) {
    const destination *exact = s2x_map_get(&rules->by_path, s2x_text_from(path));
    for (const destination **rule = rules->patterned; *rule && (!exact || *rule < exact); rule++) {
        s2x_status status = matcher_search(search, &(*rule)->match, s2x_text_from(path));
        if (status != S2X_DECLINED) {
            *found = *rule;
            return status;
        }
    }
    *found = exact;
    return exact ? S2X_OK : S2X_DECLINED;
}

void destination_add_settings(s2x_context *context, const destination *rule, s2x_action *action) {
    for (size_t index = 0; index < S2X_COUNT(setting_keys); index++) {
        const struct setting_key *key = &setting_keys[index];
        const s2x_value *value = s2x_value_find(rule->rule, key->name);
        for (const s2x_value *item = form_first(value); item; item = form_next(value, item)) {
            s2x_add_setting(context, action, key->key, key->form, (s2x_text){0},
                            s2x_text_from(item->text));
        }
    }
}

const s2x_statement *find_obstacle_in_file(const s2x_action *draft) {
    const s2x_statement *first = draft->file->statements;
    return draft->first == first ? s2x_find_obstacle_to_setup(draft) : first;
}

const s2x_statement *final_query(const s2x_file *file) {
    const s2x_statement *last = NULL;
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        last = statement->outer ? last : statement;
    }
    return last && last->kind == S2X_STATEMENT_QUERY ? last : NULL;
}
