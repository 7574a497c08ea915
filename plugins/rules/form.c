#include "form.h"

s2x_status form_list_rules(s2x_context *context, const char *name, const s2x_value **first,
                           uint32_t *count) {
    const s2x_value *option = context->host->option(context, name);
    *first = option ? option->items : NULL;
    *count = 0;
    if (option && option->kind != S2X_VALUE_LIST && (option->items || *option->text)) {
        return s2x_reject(context, option, "'%s' is a list: start each rule with a dash", name);
    }
    for (const s2x_value *item = *first; item; item = item->next) {
        ++*count;
    }
    return S2X_OK;
}

void form_reject(form *sheet, const s2x_value *value, const char *format, ...) {
    if (sheet->failed) {
        return;
    }
    s2x_buffer message = {.context = sheet->context};
    va_list arguments;
    va_start(arguments, format);
    s2x_append_format_list(&message, format, arguments);
    va_end(arguments);
    sheet->context->host->reject(sheet->context, value, s2x_buffer_text(&message).data);
    sheet->failed = true;
}

uint32_t form_choose(form *sheet, const s2x_value *value, const char *word, const char *what,
                     const char *const *choices) {
    uint32_t count = 0;
    for (; choices[count]; count++) {
        if (strcmp(choices[count], word) == 0) {
            return count;
        }
    }
    const char *nearest = s2x_text_nearest(s2x_text_from(word), choices, count);
    if (nearest) {
        form_reject(sheet, value, "unknown %s '%s' in %s; did you mean '%s'?", what, word,
                    sheet->noun, nearest);
        return 0;
    }
    s2x_buffer all = {.context = sheet->context};
    for (uint32_t index = 0; index < count; index++) {
        s2x_append_format(&all, "%s%s", index ? ", " : "", choices[index]);
    }
    form_reject(sheet, value, "unknown %s '%s' in %s; expected one of: %s", what, word, sheet->noun,
                s2x_buffer_text(&all).data);
    return 0;
}

form form_open(s2x_context *context, const s2x_value *map, const char *noun,
               const char *const *keys) {
    form sheet = {context, map, noun, false};
    if (map->kind != S2X_VALUE_MAP) {
        form_reject(&sheet, map, "%s is a map, with keys such as '%s'", noun, keys[0]);
    }
    for (const s2x_value *item = map->items; item && !sheet.failed; item = item->next) {
        form_choose(&sheet, item, item->key, "key", keys);
    }
    return sheet;
}

const s2x_value *form_text(form *sheet, const char *key) {
    const s2x_value *value = s2x_value_find(sheet->map, key);
    if (value && value->kind != S2X_VALUE_SCALAR) {
        form_reject(sheet, value, "'%s' takes one text; quote it if it starts with { or [", key);
    } else if (value && !*value->text) {
        form_reject(sheet, value, "'%s' is empty", key);
    }
    return value;
}

const s2x_value *form_required_text(form *sheet, const char *key) {
    const s2x_value *value = form_text(sheet, key);
    if (!value) {
        form_reject(sheet, sheet->map, "%s needs '%s'", sheet->noun, key);
    }
    return value;
}

bool form_truth(form *sheet, const s2x_value *value) {
    s2x_text word = s2x_text_from(value->text);
    bool yes = s2x_text_is(word, "true") || s2x_text_is(word, "yes");
    if (!yes && !s2x_text_is(word, "false") && !s2x_text_is(word, "no")) {
        form_reject(sheet, value, "expected true or false, not '%s'", value->text);
    }
    return yes;
}

const s2x_value *form_first(const s2x_value *value) {
    return value && value->kind == S2X_VALUE_LIST ? value->items : value;
}

const s2x_value *form_next(const s2x_value *value, const s2x_value *item) {
    return item == value ? NULL : item->next;
}
