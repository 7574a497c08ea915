/* rules.compare: hands `compare-rules` to the tables that they fit, as settings of their owners.
 * The setting for the key `ignore` is called "compare.ignore", and so on. */
#include "form.h"
#include "stages.h"

#include <math.h>
#include <sql2sqlx/kit/patterns.h>
#include <stdlib.h>

typedef struct rule_entry {
    const char *setting;
    const s2x_value *value;
    const char *column; /* that the table must have; or NULL */
} rule_entry;

typedef struct compare_rule {
    const s2x_value *source;
    const s2x_value *table;
    s2x_pattern match;
    rule_entry *entries;
    uint32_t entry_count;
    bool used;
} compare_rule;

typedef struct compare_rules {
    compare_rule *items;
    uint32_t count;
} compare_rules;

typedef S2X_ARRAY(rule_entry) rule_entry_list;

/* ---- Reading the rules ---------------------------------------------------------------------- */

static const char *setting_name(s2x_context *context, const char *key, const char *column) {
    const char *name = s2x_format(context, "compare.%s%s%s", key, *column ? "." : "", column);
    return s2x_keep(context, s2x_text_from(name)).data;
}

static void read_columns(form *sheet, const char *key, rule_entry_list *entries) {
    const s2x_value *list = s2x_value_find(sheet->map, key);
    for (const s2x_value *item = list ? form_first(list) : NULL; item;
         item = form_next(list, item)) {
        if (!*item->text) {
            form_reject(sheet, item, "'%s' takes the names of columns", key);
        }
        S2X_PUSH(sheet->context, *entries) =
            (rule_entry){setting_name(sheet->context, key, ""), item, item->text};
    }
}

/* The number goes into SQL as it is typed, so it must be one that SQL reads too. */
static void read_tolerance(form *sheet, const s2x_value *value, const char *column,
                           rule_entry_list *entries) {
    char *end = NULL;
    double number = strtod(value->text, &end);
    if (end == value->text || *end || !isfinite(number) || number < 0 ||
        value->text[strspn(value->text, "0123456789.eE+-")]) {
        form_reject(sheet, value, "a tolerance is a number that is not negative, such as 0.001");
    }
    S2X_PUSH(sheet->context, *entries) = (rule_entry){
        setting_name(sheet->context, "tolerance", column), value, *column ? column : NULL};
}

static void read_tolerances(form *sheet, rule_entry_list *entries) {
    const s2x_value *value = s2x_value_find(sheet->map, "tolerance");
    if (value && value->kind != S2X_VALUE_MAP) {
        read_tolerance(sheet, value, "", entries);
    } else if (value) {
        for (const s2x_value *item = value->items; item; item = item->next) {
            read_tolerance(sheet, item, item->key, entries);
        }
    }
}

static void read_limits(form *sheet, rule_entry_list *entries) {
    enum { MOST_DIGITS = 5 };
    const s2x_value *days = form_text(sheet, "recent-days");
    if (days &&
        (days->text[strspn(days->text, "0123456789")] || strlen(days->text) > MOST_DIGITS)) {
        form_reject(sheet, days, "'recent-days' is a whole number of days, such as 7");
    }
    const s2x_value *where = form_text(sheet, "where");
    const s2x_value *skip = s2x_value_find(sheet->map, "skip");
    if (days) {
        S2X_PUSH(sheet->context, *entries) = (rule_entry){"compare.recent-days", days, NULL};
    }
    if (where) {
        S2X_PUSH(sheet->context, *entries) = (rule_entry){"compare.where", where, NULL};
    }
    if (skip) {
        S2X_PUSH(sheet->context, *entries) =
            (rule_entry){form_truth(sheet, skip) ? "compare.skip" : "compare.include", skip, NULL};
    }
}

static s2x_status read_rule(s2x_context *context, const s2x_value *source, compare_rule *rule) {
    static const char *const keys[] = {"table", "match",     "skip",        "ignore", "keep",
                                       "key",   "tolerance", "recent-days", "where",  NULL};
    form sheet = form_open(context, source, "a comparison rule", keys);
    if (sheet.failed) {
        return S2X_FAILED;
    }
    const s2x_value *match = form_text(&sheet, "match");
    *rule = (compare_rule){.source = source, .table = form_text(&sheet, "table")};
    if (match && rule->table) {
        form_reject(&sheet, match, "give 'table' or 'match', but not both");
    }
    rule_entry_list entries = {0};
    read_columns(&sheet, "ignore", &entries);
    read_columns(&sheet, "keep", &entries);
    read_columns(&sheet, "key", &entries);
    read_tolerances(&sheet, &entries);
    read_limits(&sheet, &entries);
    rule->entries = s2x_keep_bytes(context, entries.items, entries.count * sizeof(rule_entry));
    rule->entry_count = entries.count;
    return match && !sheet.failed ? s2x_pattern_load(context, match, &rule->match)
                                  : form_status(&sheet);
}

/* The rules are checked on every run, so that a mistake shows before the day of the trial. */
static s2x_status read_rules(s2x_context *context) {
    compare_rules *rules = context->state = S2X_NEW(context, compare_rules, 1);
    const s2x_value *source = NULL;
    s2x_status status = form_list_rules(context, "compare-rules", &source, &rules->count);
    rules->items = S2X_NEW(context, compare_rule, rules->count);
    for (uint32_t index = 0; status == S2X_OK && source; index++, source = source->next) {
        status = read_rule(context, source, &rules->items[index]);
    }
    bool wanted = rules->count && s2x_option_on(context, "compare");
    return status == S2X_OK && !wanted ? S2X_DECLINED : status;
}

/* ---- Applying them -------------------------------------------------------------------------- */

/* `sales.orders` names `acme.sales.orders`, and the other way round if no project is known. */
static bool names_table(const char *given, const s2x_name *name) {
    s2x_name wanted = s2x_name_parse(s2x_text_from(given));
    return s2x_text_equal(wanted.leaf, name->leaf) &&
           (!wanted.dataset.size || s2x_text_equal(wanted.dataset, name->dataset)) &&
           (!wanted.project.size || !name->project.size ||
            s2x_text_equal(wanted.project, name->project));
}

static bool lacks_column(s2x_context *context, const s2x_object *object, const char *path) {
    const s2x_table *table = context->host->describe_table(context, object);
    s2x_text column = {path, strcspn(path, ".")};
    for (uint32_t index = 0; index < table->columns.count; index++) {
        if (s2x_text_equal_folded(table->columns.items[index]->name, column)) {
            return false;
        }
    }
    return table->flags & S2X_TABLE_COMPLETE;
}

/* A rule for many tables may name a column that only some of them have. */
static void apply_rule(s2x_context *context, compare_rule *rule, const s2x_object *object) {
    rule->used = true;
    for (uint32_t index = 0; index < rule->entry_count; index++) {
        rule_entry entry = rule->entries[index];
        s2x_add_setting(context, object->owner, S2X_SETTING_CUSTOM, S2X_FORM_TEXT,
                        s2x_text_from(entry.setting), s2x_text_from(entry.value->text));
        if (rule->table && entry.column && lacks_column(context, object, entry.column)) {
            s2x_warn(context, "RULE_UNUSED", s2x_at_action(object->owner),
                     "the comparison rule at line %u names the column %s, which %s does not have",
                     entry.value->position.line, entry.column,
                     s2x_name_string(context, &object->name));
        }
    }
}

static s2x_status apply_fitting_rules(s2x_matcher *matcher, const s2x_object *object) {
    s2x_context *context = matcher->context;
    const compare_rules *rules = context->state;
    s2x_text name = s2x_text_from(s2x_name_string(context, &object->name));
    for (compare_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        s2x_status fits =
            rule->match.code ? s2x_matcher_search(matcher, &rule->match, name) : S2X_OK;
        if (fits == S2X_FAILED) {
            return S2X_FAILED;
        }
        if (fits == S2X_OK && (!rule->table || names_table(rule->table->text, &object->name))) {
            apply_rule(context, rule, object);
        }
    }
    return S2X_OK;
}

static s2x_status apply_rules(s2x_context *context) {
    const compare_rules *rules = context->state;
    s2x_matcher matcher = s2x_matcher_create(context);
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        const s2x_object *object = context->run->objects[index];
        if (object->kind == S2X_OBJECT_TABLE && object->owner && object->owner->file &&
            apply_fitting_rules(&matcher, object) != S2X_OK) {
            return S2X_FAILED;
        }
    }
    for (uint32_t index = 0; index < rules->count; index++) {
        if (!rules->items[index].used) {
            s2x_warn(context, "RULE_UNUSED", s2x_at(NULL, 0),
                     "the comparison rule at line %u fits no table that the project builds",
                     rules->items[index].source->position.line);
        }
    }
    return S2X_OK;
}

static const s2x_option options[] = {
    {.name = "compare-rules",
     .type = S2X_OPTION_TREE,
     .group = "Rules",
     .help = "What --compare ignores, tolerates or limits, table by table"},
    {0},
};

const s2x_stage compare_rules_stage = {
    .name = "rules.compare",
    .summary = "Gives each table the rules for its comparison with production",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .needs = "owners",
    .start = read_rules,
    .run = apply_rules,
};
