#include "tasks/filling.h"

#include <limits.h>
#include <stdlib.h>

/* Stands for a variable while PCRE2 fills in groups, so that \L does not change its value. */
#define VARIABLE_MARK '\x01'

static const char *expand_groups(task_filling *job, const s2x_value *value, const char *text) {
    s2x_text expanded = {"", 0};
    if (!job->sheet.failed && s2x_matcher_expand(job->search, text, value, &expanded)) {
        job->sheet.failed = true;
    }
    return expanded.data;
}

/* Any other dollar sign is text, as in the JSON path '$.id'. */
static bool names_group(const task_filling *job, const char *text) {
    for (const char *sign = text; job->rule->match.code && (sign = strchr(sign, '$')); sign++) {
        const char *name = sign + 1 + (sign[1] == '{');
        size_t size = 0;
        while (s2x_is_word_part(name[size])) {
            size++;
        }
        if (s2x_pattern_has_group(&job->rule->match,
                                  s2x_format(job->sheet.context, "%.*s", (int)size, name))) {
            return true;
        }
    }
    return false;
}

static bool holds_placeholder(const char *text) {
    for (const char *open = text; (open = strstr(open, "{{")); open++) {
        const char *name = open + 2 + strspn(open + 2, " .");
        if (s2x_is_word_part(*name)) {
            return strstr(name, "}}") != NULL;
        }
    }
    return false;
}

/* `parameters: {day: "'{{ ds }}'"}` would compare with those very braces. */
static void warn_of_placeholder(task_filling *job, const s2x_value *value, const char *filled) {
    s2x_context *context = job->sheet.context;
    if (holds_placeholder(filled) &&
        s2x_map_add(context, job->reported, s2x_text_from(value->text))) {
        s2x_warn(context, "TASK_PLACEHOLDER_KEPT", s2x_at(NULL, 0),
                 "the task for %s keeps the braces in \"%s\" as text: only a constant of the task "
                 "can stand there",
                 job->task->file->path, filled);
    }
}

const char *fill_text(task_filling *job, const s2x_value *value) {
    const char *text =
        names_group(job, value->text) ? expand_groups(job, value, value->text) : value->text;
    text = s2x_fill_constants(job->sheet.context, s2x_text_from(text), job->task->values).data;
    warn_of_placeholder(job, value, text);
    return text;
}

s2x_value *fill_value(task_filling *job, s2x_value *parent, const s2x_value *value) {
    s2x_value *copy = s2x_copy_value(job->sheet.context, parent, value);
    copy->text = fill_text(job, value);
    copy->items = NULL;
    if (strcmp(copy->text, value->text) != 0) {
        copy->type = S2X_SCALAR_TEXT;
    }
    for (const s2x_value *item = value->items; item; item = item->next) {
        fill_value(job, copy, item);
    }
    return copy;
}

/* The name with a mark, its number and a mark again for each variable. */
static const char *hide_variables(s2x_context *context, s2x_phrase name) {
    s2x_buffer hidden = {.context = context};
    uint32_t copied = 0;
    for (uint32_t index = 0; index < name.variable_count; index++) {
        s2x_span value = name.variables[index].span;
        s2x_append_text(&hidden, s2x_text_slice(name.text, (s2x_span){copied, value.start}));
        s2x_append_format(&hidden, "%c%u%c", VARIABLE_MARK, index, VARIABLE_MARK);
        copied = value.end;
    }
    s2x_append_text(&hidden, (s2x_text){name.text.data + copied, name.text.size - copied});
    return s2x_buffer_text(&hidden).data;
}

static s2x_phrase restore_variables(s2x_context *context, const char *hidden, s2x_phrase name) {
    s2x_phrase_builder restored = {.text = {.context = context}};
    while (*hidden) {
        char *end = NULL;
        unsigned long index = *hidden == VARIABLE_MARK ? strtoul(hidden + 1, &end, 10) : ULONG_MAX;
        if (index < name.variable_count && *end == VARIABLE_MARK) {
            const s2x_substitution *variable = &name.variables[index];
            s2x_append_variable(&restored, variable, s2x_text_slice(name.text, variable->span));
            hidden = end + 1;
        } else {
            s2x_append_byte(&restored.text, *hidden++);
        }
    }
    return s2x_finish_phrase(&restored);
}

s2x_phrase fill_name(task_filling *job, const s2x_value *value, s2x_text text) {
    s2x_context *context = job->sheet.context;
    s2x_phrase name = {0};
    if (!s2x_fill_phrase(context, text, job->task->values, &name)) {
        form_reject(&job->sheet, value, "a placeholder in '%s' is a name in braces: {{ name }}",
                    value->key);
    }
    if (!job->rule->match.code || job->sheet.failed) {
        return name;
    }
    return restore_variables(context, expand_groups(job, value, hide_variables(context, name)),
                             name);
}
