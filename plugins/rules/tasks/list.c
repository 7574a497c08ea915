/* Loads the rules of `tasks` or `destinations`, and finds the first that fits a file. */
#include "tasks/rule.h"

const char *without_dot_folders(const char *path) {
    while (!strncmp(path, "./", 2)) {
        path += 2;
    }
    return path;
}

/* `last_rows` has, for each selector of a CSV file, the last row so far that gives it. */
static s2x_status add_rule(s2x_context *context, const s2x_value *map, bool is_destination,
                           task_rules *rules, s2x_map *last_rows) {
    task_rule *rule = S2X_SCRATCH(context, task_rule, 1);
    if (task_rule_read(context, map, is_destination, rule)) {
        return S2X_FAILED;
    }
    task_rule *earlier = NULL;
    if (last_rows) {
        void **last = s2x_map_slot(context, last_rows, s2x_text_from(rule->selector->text));
        earlier = *last;
        *last = rule;
    }
    if (earlier) {
        earlier->same_file = rule;
    } else {
        S2X_PUSH(context, rules->items) = rule;
    }
    return S2X_OK;
}

static s2x_status add_sheet(s2x_context *context, const s2x_value *name, bool is_destination,
                            task_rules *rules) {
    const s2x_value *rows = sheet_read(context, name);
    s2x_map last_rows = {0};
    for (const s2x_value *row = rows ? rows->items : NULL; row; row = row->next) {
        if (add_rule(context, sheet_shape_task(context, row), is_destination, rules, &last_rows)) {
            return S2X_FAILED;
        }
    }
    return rows ? S2X_OK : S2X_FAILED;
}

static void index_rules(s2x_context *context, task_rules *rules) {
    const s2x_pattern **patterns = S2X_SCRATCH(context, const s2x_pattern *, rules->items.count);
    for (uint32_t number = rules->items.count; number--;) {
        task_rule **place = &rules->items.items[number];
        if ((*place)->match.code) {
            patterns[number] = &(*place)->match;
        } else {
            const char *path = without_dot_folders((*place)->selector->text);
            *s2x_map_slot(context, &rules->by_path, s2x_text_from(path)) = place;
        }
    }
    rules->patterns = pattern_index_create(context, patterns, rules->items.count);
}

static bool names_sheet(const s2x_value *value) {
    size_t size = strlen(value->text);
    return size > 4 && s2x_text_is(s2x_text_from(value->text + size - 4), ".csv");
}

s2x_status task_rules_load(s2x_context *context, const char *option, task_rules *rules) {
    bool is_destination = !strcmp(option, "destinations");
    const s2x_value *whole = context->host->option(context, option);
    const s2x_value *entry = whole;
    uint32_t count = 0;
    if (whole && !names_sheet(whole) && form_list_rules(context, option, &entry, &count)) {
        return S2X_FAILED;
    }
    for (; entry; entry = form_next(whole, entry)) {
        if (names_sheet(entry) ? add_sheet(context, entry, is_destination, rules)
                               : add_rule(context, entry, is_destination, rules, NULL)) {
            return S2X_FAILED;
        }
    }
    index_rules(context, rules);
    return S2X_OK;
}

s2x_status task_rules_find(const task_rules *rules, s2x_matcher *search, const char *path,
                           task_rule **found) {
    task_rule **exact = s2x_map_get(&rules->by_path, s2x_text_from(path));
    number_list candidates = {0};
    pattern_index_search(search->context, &rules->patterns, s2x_text_from(path), &candidates);
    numbers_settle(&candidates);
    for (uint32_t index = 0; index < candidates.count; index++) {
        task_rule **place = &rules->items.items[candidates.items[index]];
        if (exact && exact < place) {
            break;
        }
        s2x_status status = s2x_matcher_search(search, &(*place)->match, s2x_text_from(path));
        if (status != S2X_DECLINED) {
            *found = *place;
            return status;
        }
    }
    *found = exact ? *exact : NULL;
    return exact ? S2X_OK : S2X_DECLINED;
}
