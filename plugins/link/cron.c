#include "cron.h"

#include <stdlib.h>
#include <strings.h>

enum { FIELD_COUNT = 5, NAME_SIZE = 3 };

typedef struct cron_field {
    unsigned long first;
    unsigned long last;
    const char *names; /* three letters each */
} cron_field;

static const cron_field fields[FIELD_COUNT] = {{0, 59, ""},
                                               {0, 23, ""},
                                               {1, 31, ""},
                                               {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
                                               {0, 7, "sunmontuewedthufrisat"}};

static bool take(const char **rest, char byte) {
    bool matches = **rest == byte;
    *rest += matches;
    return matches;
}

static bool take_value(const char **rest, const cron_field *field) {
    if (s2x_is_digit(**rest)) {
        char *end;
        unsigned long value = strtoul(*rest, &end, 10);
        *rest = end;
        return value >= field->first && value <= field->last;
    }
    for (const char *name = field->names; *name; name += NAME_SIZE) {
        if (!strncasecmp(*rest, name, NAME_SIZE)) {
            *rest += NAME_SIZE;
            return true;
        }
    }
    return false;
}

/* item ("," item)*, where an item is ("*" | value ["-" value]) ["/" step] */
static bool take_field(const char **rest, const cron_field *field) {
    const cron_field step = {1, field->last + 1, ""};
    do {
        bool has_range = take(rest, '*') ||
                         (take_value(rest, field) && (!take(rest, '-') || take_value(rest, field)));
        if (!has_range || (take(rest, '/') && !take_value(rest, &step))) {
            return false;
        }
    } while (take(rest, ','));
    return !**rest || s2x_is_space(**rest);
}

const char *cron_read(s2x_context *context, const char *schedule) {
    s2x_buffer cron = {.context = context};
    const char *rest = s2x_expand_preset(schedule);
    for (size_t index = 0; index < FIELD_COUNT; index++) {
        const char *start = rest += strspn(rest, " \t");
        if (!take_field(&rest, &fields[index])) {
            return NULL;
        }
        s2x_append_format(&cron, "%s%.*s", index ? " " : "", (int)(rest - start), start);
    }
    return s2x_text_trim(s2x_text_from(rest)).size ? NULL : s2x_buffer_text(&cron).data;
}

/* The field at `rest` if it is one number; otherwise -1. */
static int take_number(const char **rest) {
    char *end;
    long number = strtol(*rest, &end, 10);
    if (end == *rest || (*end && *end != ' ')) {
        return -1;
    }
    *rest = end;
    return (int)number;
}

static bool append_common_name(s2x_buffer *out, const char *rest) {
    int minute = take_number(&rest);
    if (minute >= 0 && !strcmp(rest, " * * * *")) {
        s2x_append_format(out, "hourly_%02d", minute);
        return true;
    }
    int hour = take_number(&rest);
    if (minute < 0 || hour < 0 || strncmp(rest, " * * ", strlen(" * * ")) != 0) {
        return false;
    }
    rest += strlen(" * * ");
    int weekday = take_number(&rest);
    if (weekday >= 0) {
        const char *name = &fields[FIELD_COUNT - 1].names[(size_t)(weekday % 7) * NAME_SIZE];
        s2x_append_format(out, "weekly_%.3s_%02d%02d", name, hour, minute);
    } else if (!strcmp(rest, "*")) {
        s2x_append_format(out, "daily_%02d%02d", hour, minute);
    }
    return weekday >= 0 || !strcmp(rest, "*");
}

void cron_append_name(s2x_buffer *out, const char *cron) {
    if (append_common_name(out, cron)) {
        return;
    }
    s2x_append(out, "cron ");
    for (const char *byte = cron; *byte; byte++) {
        const char *word = *byte == '/' ? "by" : *byte == '-' ? "to" : *byte == '*' ? "x" : NULL;
        s2x_append_text(out, word ? s2x_text_from(word) : (s2x_text){byte, 1});
    }
}
