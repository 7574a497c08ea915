#include "action_rules.h"

static answer read_answer(form *sheet, const s2x_value *value, hook_use use, hook **hooks) {
    answer result = {.given = value};
    if (!value) {
        return result;
    }
    if (value->kind == S2X_VALUE_MAP) {
        result.hook = hook_load(sheet, value, use, hooks);
    } else if (use == HOOK_FOR_TRUTH) {
        result.truth = form_truth(sheet, value);
    } else if (!*value->text) {
        form_reject(sheet, value, "expected a text or a hook");
    }
    return result;
}

static answer read_truth(form *sheet, const char *key, hook **hooks) {
    return read_answer(sheet, s2x_value_find(sheet->map, key), HOOK_FOR_TRUTH, hooks);
}

static void read_pattern(form *sheet, const char *key, s2x_pattern *compiled) {
    const s2x_value *value = form_text(sheet, key);
    if (value && !sheet->failed) {
        sheet->failed = s2x_pattern_load(sheet->context, value, compiled) != S2X_OK;
    }
}

static void read_tags(form *sheet, action_rule *rule, hook **hooks) {
    const s2x_value *list = s2x_value_find(sheet->map, "tags");
    for (const s2x_value *item = form_first(list); item; item = form_next(list, item)) {
        rule->tag_count++;
    }
    answer *tag = rule->tags = S2X_NEW(sheet->context, answer, rule->tag_count);
    for (const s2x_value *item = form_first(list); item; item = form_next(list, item)) {
        *tag++ = read_answer(sheet, item, HOOK_FOR_TEXT, hooks);
    }
}

static s2x_status read_rule(s2x_context *context, const s2x_value *map, action_rule *rule,
                            hook **hooks) {
    static const char *const keys[] = {"match-path", "match-table",    "when",
                                       "tags",       "description",    "disable",
                                       "declare",    "keep-operation", NULL};
    form sheet = form_open(context, map, "a rule", keys);
    rule->map = map;
    read_pattern(&sheet, "match-path", &rule->path);
    read_pattern(&sheet, "match-table", &rule->table);
    rule->when = read_truth(&sheet, "when", hooks);
    read_tags(&sheet, rule, hooks);
    rule->description =
        read_answer(&sheet, s2x_value_find(map, "description"), HOOK_FOR_TEXT, hooks);
    rule->disable = read_truth(&sheet, "disable", hooks);
    rule->keep_operation = read_truth(&sheet, "keep-operation", hooks);
    rule->declare = read_truth(&sheet, "declare", hooks);

    bool changes_actions = rule->tag_count || rule->description.given || rule->disable.given ||
                           rule->keep_operation.given;
    if (rule->declare.given && changes_actions) {
        form_reject(&sheet, rule->declare.given,
                    "'declare' picks external tables and not actions: give it a rule of its own");
    } else if (!rule->declare.given && !changes_actions) {
        form_reject(&sheet, map,
                    "this rule does nothing: give it tags, description, disable, keep-operation or "
                    "declare");
    }
    return form_status(&sheet);
}

s2x_status action_rules_load(s2x_context *context, action_rules *rules) {
    const s2x_value *map = NULL;
    if (form_list_rules(context, "rules", &map, &rules->count) != S2X_OK) {
        return S2X_FAILED;
    }
    rules->items = S2X_NEW(context, action_rule, rules->count);
    for (action_rule *rule = rules->items; map; map = map->next, rule++) {
        if (read_rule(context, map, rule, &rules->hooks) != S2X_OK) {
            return S2X_FAILED;
        }
    }
    return rules->count ? S2X_OK : S2X_DECLINED;
}
