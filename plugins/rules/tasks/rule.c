/* Checks one entry of `tasks` or `destinations`, so that applying it finds no surprise. */
#include "tasks/rule.h"

#define RESULT(name) (1U << S2X_RESULT_##name)
#define ADDS_ROWS (RESULT(APPEND) | RESULT(PARTITION))
#define STORES_ROWS (RESULT(REPLACE) | ADDS_ROWS)
#define ANY_RESULT UINT32_MAX

const setting_key setting_keys[] = {
    {"partition-by", S2X_SETTING_PARTITION_BY, S2X_FORM_SQL, STORES_ROWS, ONE_TEXT},
    {"cluster-by", S2X_SETTING_CLUSTER_BY, S2X_FORM_SQL, STORES_ROWS, LIST_OF_NAMES},
    {"unique-key", S2X_SETTING_UNIQUE_KEY, S2X_FORM_TEXT, RESULT(APPEND), LIST_OF_NAMES},
    {"incremental-strategy", S2X_SETTING_INCREMENTAL_STRATEGY, S2X_FORM_TEXT, RESULT(APPEND),
     ONE_TEXT},
    {"tags", S2X_SETTING_TAG, S2X_FORM_TEXT, ANY_RESULT, LIST_OF_NAMES},
    {"description", S2X_SETTING_DESCRIPTION, S2X_FORM_TEXT, ANY_RESULT, ONE_TEXT},
    {"columns", S2X_SETTING_COLUMN, S2X_FORM_TEXT, ~RESULT(ASSERT), MAP_OF_TEXTS},
    {"labels", S2X_SETTING_LABEL, S2X_FORM_TEXT, ~RESULT(ASSERT), MAP_OF_TEXTS},
    {"assertions", S2X_SETTING_ASSERTION, S2X_FORM_TEXT, ~RESULT(ASSERT), MAP_OF_LISTS},
    {0},
};

static const char *const type_names[] = {"operations",     "table",     "view",
                                         "incremental",    "assertion", "function",
                                         "table-function", "procedure", NULL};

/* What each of those types means. */
static const struct {
    uint32_t result;
    routine_kind routine;
} type_meanings[] = {
    {S2X_RESULT_DISCARD, NO_ROUTINE},     {S2X_RESULT_REPLACE, NO_ROUTINE},
    {S2X_RESULT_VIEW, NO_ROUTINE},        {S2X_RESULT_APPEND, NO_ROUTINE},
    {S2X_RESULT_ASSERT, NO_ROUTINE},      {S2X_RESULT_DISCARD, FUNCTION},
    {S2X_RESULT_DISCARD, TABLE_FUNCTION}, {S2X_RESULT_DISCARD, PROCEDURE},
};

/* Returns the type's name for messages, or NULL if the rule says nothing about a result. */
static const char *read_type(form *sheet, task_rule *rule, bool is_destination) {
    const s2x_value *type = form_text(sheet, "type");
    if (!type && !is_destination && !s2x_value_find(sheet->map, "table")) {
        return NULL;
    }
    const char *name = type ? type->text : "table";
    uint32_t index = form_choose(sheet, type, name, "type", type_names);
    rule->result = type_meanings[index].result;
    rule->routine = type_meanings[index].routine;
    return name;
}

static void check_table(form *sheet, task_rule *rule) {
    bool needs_none = rule->result <= S2X_RESULT_DISCARD || rule->result == S2X_RESULT_ASSERT;
    const s2x_value *table = needs_none && !rule->routine ? form_text(sheet, "table")
                                                          : form_required_text(sheet, "table");
    if (!table) {
        return;
    }
    if (rule->result == S2X_RESULT_DISCARD && !rule->routine) {
        form_reject(sheet, table, "'table' does not go with type 'operations'");
    }
    if (strchr(table->text, '@')) {
        form_reject(sheet, table, "in 'table', write a variable as {{ name }}");
    }
    const char *decorator = find_decorator(table->text);
    if (!rule->match.code && strchr(table->text, '$') != decorator) {
        form_reject(sheet, table, "a rule with 'path' has no groups to fill in: use 'match'");
    }
    if (decorator && rule->result != S2X_RESULT_REPLACE && rule->result != S2X_RESULT_APPEND) {
        form_reject(sheet, table, "only a table or an incremental has partitions to name with $");
    }
    if (decorator && rule->result == S2X_RESULT_REPLACE) {
        rule->result = S2X_RESULT_PARTITION;
    }
}

const char *find_decorator(const char *table) {
    const char *sign = strrchr(table, '$');
    size_t digits = sign ? strspn(sign + 1, "0123456789") : 0;
    /* With `match`, $1 is a group. No pattern has as many groups as a year has digits. */
    bool is_number = digits >= 4 && !sign[1 + digits];
    return sign && (is_number || !strncmp(sign, "${{", 3)) ? sign : NULL;
}

static void check_texts(form *sheet, const s2x_value *list, const char *key, bool are_names) {
    for (const s2x_value *item = form_first(list); item; item = form_next(list, item)) {
        if (!*item->text || (are_names && strchr(item->text, ','))) {
            form_reject(sheet, item, "'%s' takes %s: [a, b]", key,
                        are_names ? "a name or a list of names" : "a text or a list of texts");
        }
    }
}

static const s2x_value *check_map(form *sheet, const char *key) {
    const s2x_value *map = s2x_value_find(sheet->map, key);
    if (map && map->kind != S2X_VALUE_MAP) {
        form_reject(sheet, map, "'%s' takes a map of 'name: value'", key);
    }
    return map ? map->items : NULL;
}

static void check_assertions(form *sheet) {
    static const char *const kinds[] = {"non-null", "unique-key", "row-condition", NULL};
    for (const s2x_value *item = check_map(sheet, "assertions"); item && item->key;
         item = item->next) {
        form_choose(sheet, item, item->key, "assertion", kinds);
        check_texts(sheet, item, item->key, strcmp(item->key, "row-condition") != 0);
    }
}

static void check_setting(form *sheet, const setting_key *key, const task_rule *rule,
                          const char *type) {
    const s2x_value *value = s2x_value_find(sheet->map, key->name);
    if (value && !(key->results & 1U << rule->result)) {
        if (!type) {
            form_reject(sheet, value, "'%s' needs 'table'", key->name);
        } else if (rule->result == S2X_RESULT_PARTITION) {
            form_reject(sheet, value, "'%s' does not go with a table's partition", key->name);
        }
        form_reject(sheet, value, "'%s' does not go with type '%s'", key->name, type ? type : "");
    }
    if (key->shape == ONE_TEXT) {
        form_text(sheet, key->name);
    } else if (key->shape == LIST_OF_NAMES) {
        check_texts(sheet, value, key->name, true);
    } else if (key->shape == MAP_OF_LISTS) {
        check_assertions(sheet);
    } else {
        for (const s2x_value *item = check_map(sheet, key->name); item; item = item->next) {
            if (item->kind != S2X_VALUE_SCALAR) {
                form_reject(sheet, item, "each of '%s' takes one text", key->name);
            }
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
                    "insert_overwrite replaces partitions, and would ignore 'unique-key'");
    }
}

static void check_signature(form *sheet, const task_rule *rule) {
    static const char *const languages[] = {"sql", "js", NULL};
    const s2x_value *arguments = s2x_value_find(sheet->map, "arguments");
    const s2x_value *returns = form_text(sheet, "returns");
    const s2x_value *language = form_text(sheet, "language");
    if (arguments && !rule->routine) {
        form_reject(sheet, arguments, "'arguments' is for a function or a procedure");
    } else if (arguments && (arguments->items || *arguments->text)) {
        check_texts(sheet, arguments, "arguments", false);
    }
    if (returns && rule->routine != FUNCTION && rule->routine != TABLE_FUNCTION) {
        form_reject(sheet, returns, "'returns' is for a function");
    }
    if (language && form_choose(sheet, language, language->text, "language", languages) &&
        (rule->routine != FUNCTION || !returns)) {
        form_reject(sheet, language, "JavaScript needs type 'function', and 'returns'");
    }
}

static void read_for_each(form *sheet, task_rule *rule) {
    const s2x_value *list = s2x_value_find(sheet->map, "for-each");
    if (list && *list->text && !sheet->failed) { /* the path of a CSV file */
        list = sheet_read(sheet->context, list);
        sheet->failed = !list;
    }
    if (list && (list->kind != S2X_VALUE_LIST || !list->items)) {
        form_reject(sheet, list,
                    "'for-each' takes one map or more, as in [{name: orders}], or a CSV file");
    }
    for (const s2x_value *item = list ? list->items : NULL; item; item = item->next) {
        if (item->kind != S2X_VALUE_MAP) {
            form_reject(sheet, item, "an item of 'for-each' is a map, such as {name: orders}");
        }
    }
    rule->for_each = list;
}

static void check_runs(form *sheet) {
    static const char *const texts[] = {"schedule", "time-zone", "encoding", "default-project",
                                        "default-dataset"};
    for (size_t index = 0; index < S2X_COUNT(texts); index++) {
        form_text(sheet, texts[index]);
    }
    check_map(sheet, "vars");
    check_map(sheet, "parameters");
    check_texts(sheet, s2x_value_find(sheet->map, "after"), "after", false);
}

s2x_status task_rule_read(s2x_context *context, const s2x_value *map, bool is_destination,
                          task_rule *rule) {
    static const char *const keys[] = {"match",
                                       "path",
                                       "table",
                                       "type",
                                       "partition-by",
                                       "cluster-by",
                                       "unique-key",
                                       "tags",
                                       "incremental-strategy",
                                       "description",
                                       "columns",
                                       "labels",
                                       "assertions",
                                       "for-each",
                                       "vars",
                                       "parameters",
                                       "after",
                                       "schedule",
                                       "time-zone",
                                       "encoding",
                                       "default-project",
                                       "default-dataset",
                                       "arguments",
                                       "returns",
                                       "language",
                                       NULL};
    form sheet = form_open(context, map, is_destination ? "a destination" : "a task", keys);
    const s2x_value *match = form_text(&sheet, "match");
    const s2x_value *path = form_text(&sheet, "path");
    if (!match == !path) {
        form_reject(&sheet, map, "%s needs either 'match' or 'path'", sheet.noun);
    }
    *rule = (task_rule){.map = map, .selector = match ? match : path};
    if (sheet.failed || (match && s2x_pattern_load(context, match, &rule->match))) {
        return S2X_FAILED;
    }
    const char *type = read_type(&sheet, rule, is_destination);
    check_table(&sheet, rule);
    for (const setting_key *key = setting_keys; key->name; key++) {
        check_setting(&sheet, key, rule, type);
    }
    check_strategy(&sheet);
    check_signature(&sheet, rule);
    check_runs(&sheet);
    read_for_each(&sheet, rule);
    return form_status(&sheet);
}
