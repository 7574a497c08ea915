#include "exports/entry.h"

static bool is_same_key(const char *key, const char *name) {
    for (;; key++, name++) {
        key += strspn(key, "_ ");
        name += strspn(name, "_");
        if (s2x_fold(*key) != s2x_fold(*name) || !*key) {
            return !*key && !*name;
        }
    }
}

const s2x_value *find_field(const s2x_value *map, const char *name) {
    const s2x_value *field = map && map->kind == S2X_VALUE_MAP ? map->items : NULL;
    while (field && !is_same_key(field->key, name)) {
        field = field->next;
    }
    return field && field->kind == S2X_VALUE_SCALAR && field->type == S2X_SCALAR_NULL ? NULL
                                                                                      : field;
}

void entry_refuse(export_entry *entry, const s2x_value *place, const char *format, ...) {
    if (entry->fault) {
        return;
    }
    s2x_buffer message = {.context = entry->context};
    va_list arguments;
    va_start(arguments, format);
    s2x_append_format_list(&message, format, arguments);
    va_end(arguments);
    entry->fault = s2x_buffer_text(&message).data;
    /* What was read from a string of JSON has no place of its own in the export. */
    entry->fault_place = place && place->document == entry->value->document ? place : entry->value;
}

const char *entry_text(export_entry *entry, const s2x_value *map, const char *name) {
    const s2x_value *field = find_field(map, name);
    if (field && field->kind != S2X_VALUE_SCALAR) {
        entry_refuse(entry, field, "'%s' must be a text", field->key);
    }
    return field ? field->text : "";
}

bool entry_is(export_entry *entry, const s2x_value *map, const char *name, const char *word) {
    return s2x_text_is(s2x_text_from(entry_text(entry, map, name)), word);
}

static const char *text_made_of(export_entry *entry, const s2x_value *map, const char *name,
                                bool (*is_allowed)(char byte), const char *expected) {
    const char *text = entry_text(entry, map, name);
    for (const char *byte = text; *byte; byte++) {
        if (!is_allowed(*byte)) {
            const s2x_value *field = find_field(map, name);
            entry_refuse(entry, field, "'%s' must be %s", field->key, expected);
            return "";
        }
    }
    return text;
}

static bool is_number_part(char byte) {
    return s2x_is_digit(byte) || byte == '.' || byte == '-';
}

static bool is_name_part(char byte) {
    return (unsigned char)byte >= ' ' && byte != '`' && byte != '\\';
}

const char *entry_word(export_entry *entry, const s2x_value *map, const char *name) {
    return text_made_of(entry, map, name, s2x_is_word_part, "one word");
}

const char *entry_number(export_entry *entry, const s2x_value *map, const char *name) {
    const char *number = text_made_of(entry, map, name, is_number_part, "a number");
    if (*number && strchr(number + 1, '-')) {
        entry_refuse(entry, find_field(map, name), "'%s' must be a number", name);
    }
    return number;
}

const char *entry_name(export_entry *entry, const s2x_value *map, const char *name) {
    return text_made_of(entry, map, name, is_name_part,
                        "a name, with no backtick, backslash or control character");
}

const s2x_value *entry_require(export_entry *entry, const s2x_value *map, const char *name) {
    if (!s2x_text_trim(s2x_text_from(entry_text(entry, map, name))).size) {
        entry_refuse(entry, map, "the field '%s' is missing or empty", name);
        return NULL;
    }
    return find_field(map, name);
}

/* The field as a list or a map; NULL if it is absent, or an empty string. */
static const s2x_value *find_structure(export_entry *entry, const s2x_value *map,
                                       const char *name) {
    const s2x_value *field = find_field(map, name);
    if (!field || field->kind != S2X_VALUE_SCALAR) {
        return field;
    }
    if (!*field->text) {
        return NULL;
    }
    s2x_context *context = entry->context;
    const char *problem = NULL;
    const s2x_value *parsed =
        context->host->parse_json(context, s2x_text_from(field->text), &problem);
    if (!parsed || parsed->kind == S2X_VALUE_SCALAR) {
        entry_refuse(entry, field, "cannot read '%s': %s", field->key,
                     problem ? problem : "it is neither a list nor a map");
        return NULL;
    }
    return parsed;
}

const s2x_value *entry_map(export_entry *entry, const s2x_value *map, const char *name) {
    const s2x_value *found = find_structure(entry, map, name);
    if (found && found->kind == S2X_VALUE_LIST) {
        found = found->items;
    }
    if (found && found->kind != S2X_VALUE_MAP) {
        entry_refuse(entry, found, "'%s' must be a map", find_field(map, name)->key);
        return NULL;
    }
    return found;
}

const s2x_value *entry_items(export_entry *entry, const s2x_value *map, const char *name) {
    const s2x_value *found = find_structure(entry, map, name);
    if (found && found->kind != S2X_VALUE_LIST) {
        entry_refuse(entry, found, "'%s' must be a list", find_field(map, name)->key);
        return NULL;
    }
    return found ? found->items : NULL;
}

void entry_give_text(const export_entry *entry, s2x_sql_task *task, const s2x_value *string) {
    if (string && entry->is_among_secrets) {
        task->text = s2x_text_from(string->text);
    } else if (string) {
        s2x_set_task_text(entry->context, task, string);
    }
}

bool entry_settle(const export_entry *entry, s2x_sql_task *task) {
    if (entry->fault) {
        bool has_label = entry->label && *entry->label;
        s2x_fail_task(entry->context, task, entry->fault_place, "%s%s%s",
                      has_label ? entry->label : "", has_label ? ": " : "", entry->fault);
        task->flags &= ~(uint32_t)S2X_TASK_CATALOG_ONLY;
    }
    return !entry->fault;
}
