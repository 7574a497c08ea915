#include "exports/sql_text.h"

#include <stdlib.h>

const char *sql_string(s2x_context *context, const char *text) {
    s2x_buffer out = {.context = context};
    s2x_append_byte(&out, '"');
    for (const char *byte = text; *byte; byte++) {
        if (*byte == '\n') {
            s2x_append(&out, "\\n");
        } else if ((unsigned char)*byte < ' ') {
            s2x_append_format(&out, "\\x%02x", (unsigned)*byte);
        } else {
            s2x_append(&out, *byte == '"' || *byte == '\\' ? "\\" : "");
            s2x_append_byte(&out, *byte);
        }
    }
    s2x_append_byte(&out, '"');
    return s2x_buffer_text(&out).data;
}

void sql_append_field_name(export_entry *entry, s2x_buffer *out, const s2x_value *field) {
    entry_require(entry, field, "name");
    s2x_append_format(out, "`%s`", entry_name(entry, field, "name"));
}

const char *sql_listed_word(export_entry *entry, const s2x_value *item) {
    const char *end = item->text;
    while (s2x_is_word_part(*end)) {
        end++;
    }
    if (*end || end == item->text) {
        entry_refuse(entry, item, "the name of a column must be one word here");
        return "";
    }
    return item->text;
}

static const char *write_array(s2x_context *context, const s2x_value *first, bool with_keys) {
    s2x_buffer out = {.context = context};
    for (const s2x_value *item = first; item; item = item->next) {
        const char *value = sql_string(context, item->text);
        s2x_append(&out, item == first ? "[" : ", ");
        if (with_keys) {
            s2x_append_format(&out, "(%s, %s)", sql_string(context, item->key), value);
        } else {
            s2x_append(&out, value);
        }
    }
    s2x_append(&out, first ? "]" : "");
    return s2x_buffer_text(&out).data;
}

/* Terraform's state has a zero for a number that was never set. */
static const char *write_number(export_entry *entry, const s2x_value *map,
                                const option_source *row) {
    enum { MILLIS_IN_MINUTE = 60 * 1000, MILLIS_IN_DAY = 24 * 60 * MILLIS_IN_MINUTE };
    const char *number = entry_number(entry, map, row->field);
    if (!number[strspn(number, "0.")]) {
        return "";
    }
    if (row->form == OPTION_NUMBER) {
        return number;
    }
    if (row->form == OPTION_MILLIS_AS_TIME) {
        return s2x_format(entry->context, "TIMESTAMP_MILLIS(%s)", number);
    }
    long long millis = strtoll(number, NULL, 10);
    int unit = row->form == OPTION_MILLIS_AS_DAYS ? MILLIS_IN_DAY : MILLIS_IN_MINUTE;
    return millis % unit ? s2x_format(entry->context, "%lld / %d", millis, unit)
                         : s2x_format(entry->context, "%lld", millis / unit);
}

const char *sql_option_value(export_entry *entry, const s2x_value *resource,
                             const option_source *row) {
    const s2x_value *map = row->block ? entry_map(entry, resource, row->block) : resource;
    s2x_context *context = entry->context;
    if (row->form == OPTION_STRINGS) {
        return write_array(context, entry_items(entry, map, row->field), false);
    }
    if (row->form == OPTION_PAIRS) {
        const s2x_value *pairs = entry_map(entry, map, row->field);
        return write_array(context, pairs ? pairs->items : NULL, true);
    }
    const char *text = entry_text(entry, map, row->field);
    if (!*text) {
        return "";
    }
    switch (row->form) {
    case OPTION_STRING:
        return sql_string(context, text);
    case OPTION_SWITCH:
        return entry_is(entry, map, row->field, "true") ? "true" : "false";
    case OPTION_INTERVAL:
        return s2x_format(context, "INTERVAL %s YEAR TO SECOND", sql_string(context, text));
    default:
        return write_number(entry, map, row);
    }
}

void sql_add_options(export_entry *entry, s2x_buffer *list, const s2x_value *resource,
                     const option_source *rows) {
    for (const option_source *row = rows; row->option; row++) {
        const char *value = sql_option_value(entry, resource, row);
        if (*value) {
            s2x_append_format(list, "%s%s=%s", list->size ? ", " : "", row->option, value);
        }
    }
}

void sql_append_options(s2x_buffer *out, const char *before, s2x_buffer *list) {
    if (list->size) {
        s2x_append_format(out, "%sOPTIONS(%s)", before, s2x_buffer_text(list).data);
    }
}

const char *sql_partition_expression(s2x_context *context, const char *column, const char *type,
                                     const char *unit) {
    s2x_text type_name = s2x_text_from(type);
    bool has_time = s2x_text_is(type_name, "TIMESTAMP") || s2x_text_is(type_name, "DATETIME");
    if (!*unit || s2x_text_is(s2x_text_from(unit), "DAY")) {
        return has_time ? s2x_format(context, "DATE(%s)", column) : column;
    }
    /* A DATE has no hours. */
    const char *likely = s2x_text_is(s2x_text_from(unit), "HOUR") ? "TIMESTAMP" : "DATE";
    return s2x_format(context, "%s_TRUNC(%s, %s)", has_time ? type : likely, column, unit);
}

const char *sql_range_partition(export_entry *entry, const s2x_value *partitioning) {
    const s2x_value *range = entry_map(entry, partitioning, "range");
    entry_require(entry, partitioning, "field");
    entry_require(entry, range, "start");
    entry_require(entry, range, "end");
    entry_require(entry, range, "interval");
    const char *column = entry_word(entry, partitioning, "field");
    const char *start = entry_number(entry, range, "start");
    const char *end = entry_number(entry, range, "end");
    return s2x_format(entry->context, "RANGE_BUCKET(%s, GENERATE_ARRAY(%s, %s, %s))", column, start,
                      end, entry_number(entry, range, "interval"));
}
