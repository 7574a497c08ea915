/* Says what a person must do about a template: once for each name or syntax in a file. */
#include "templates/renderer.h"

/* The names to which Airflow gives a new value on every run. */
static bool is_run_date(s2x_text name) {
    static const char *const names[] = {"ds",
                                        "ds_nodash",
                                        "ts",
                                        "ts_nodash",
                                        "ts_nodash_with_tz",
                                        "execution_date",
                                        "logical_date",
                                        "data_interval_start",
                                        "data_interval_end",
                                        "next_ds",
                                        "next_ds_nodash",
                                        "next_execution_date",
                                        "prev_ds",
                                        "prev_ds_nodash",
                                        "prev_execution_date",
                                        "yesterday_ds",
                                        "yesterday_ds_nodash",
                                        "tomorrow_ds",
                                        "tomorrow_ds_nodash",
                                        "run_id"};
    const char *dot = memchr(name.data, '.', name.size); /* execution_date.year */
    name.size = dot ? (size_t)(dot - name.data) : name.size;
    for (size_t index = 0; index < S2X_COUNT(names); index++) {
        if (s2x_text_equal(name, s2x_text_from(names[index]))) {
            return true;
        }
    }
    return false;
}

static bool is_first(s2x_context *context, s2x_map *seen, s2x_text key) {
    void **slot = s2x_map_slot(context, seen, key);
    bool first = !*slot;
    *slot = seen;
    return first;
}

/* The start of a construct, on one line, for a message. */
static s2x_text excerpt(const s2x_file *file, const s2x_substitution *found) {
    s2x_text text = s2x_text_trim(s2x_text_slice(file->original, found->original));
    size_t size = 0;
    while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r' &&
           (size < 60 || (text.data[size] & 0xc0) == 0x80)) {
        size++;
    }
    return (s2x_text){text.data, size};
}

static void warn_of(s2x_context *context, const s2x_substitution *found, finding verdict) {
    s2x_place place = s2x_at(context->file, found->span.start);
    s2x_text text = excerpt(context->file, found);
    switch (verdict) {
    case FINDING_DETECTED:
    case FINDING_DETECTED_IN_STRING:
        s2x_warn(context, "TEMPLATE_DETECTED", place, "%.*s %s; convert with --templates %s",
                 S2X_TEXT_ARGUMENTS(text),
                 verdict == FINDING_DETECTED
                     ? "is part of a template, so the file is kept whole and disabled"
                     : "in a string looks like a placeholder, and stays text",
                 found->syntax);
        break;
    case FINDING_LOGIC:
        s2x_warn(context, "TEMPLATE_LOGIC", place,
                 "%.*s is not interpreted, so the file is kept whole and disabled",
                 S2X_TEXT_ARGUMENTS(text));
        break;
    case FINDING_UNSET:
        s2x_warn(context, "VARIABLE_UNSET", place,
                 "%.*s has no value; give one with --var %.*s=VALUE", S2X_TEXT_ARGUMENTS(text),
                 S2X_TEXT_ARGUMENTS(found->name));
        break;
    case FINDING_UNSET_IN_STRING:
        s2x_warn(context, "PLACEHOLDER_IN_STRING", place,
                 "%.*s in a string has no value, and stays text", S2X_TEXT_ARGUMENTS(text));
        break;
    case FINDING_TEXT_IN_STRING:
        s2x_warn(context, "PLACEHOLDER_IN_STRING", place,
                 "%.*s in a string is not filled in, and stays text", S2X_TEXT_ARGUMENTS(text));
        break;
    case FINDING_PARAMETER_UNSET:
        s2x_warn(context, "PARAMETER_UNSET", place,
                 "%.*s has no value; give one with --parameter %.*s=SQL", S2X_TEXT_ARGUMENTS(text),
                 S2X_TEXT_ARGUMENTS(found->name));
        break;
    default:
        break;
    }
}

static s2x_text topic_of(const s2x_substitution *found, finding verdict) {
    if (verdict == FINDING_LOGIC) {
        return (s2x_text){0};
    }
    bool about_syntax = verdict == FINDING_DETECTED || verdict == FINDING_DETECTED_IN_STRING ||
                        verdict == FINDING_TEXT_IN_STRING;
    return about_syntax ? s2x_text_from(found->syntax) : found->name;
}

void report_findings(s2x_context *context, const rendering *result) {
    s2x_map seen[FINDING_PARAMETER_UNSET + 1] = {0};
    s2x_map run_dates = {0};
    for (uint32_t index = 0; index < result->substitutions.count; index++) {
        const s2x_substitution *found = &result->substitutions.items[index];
        finding verdict = result->findings.items[index];
        /* In a file that is kept whole no variable is made, and one reason is enough. */
        if (result->unrendered && verdict != FINDING_DETECTED && verdict != FINDING_LOGIC) {
            continue;
        }
        if (verdict != FINDING_NONE &&
            is_first(context, &seen[verdict], topic_of(found, verdict))) {
            warn_of(context, found, verdict);
        }
        if (found->kind == S2X_SUBSTITUTION_VARIABLE &&
            !(found->flags & S2X_SUBSTITUTION_INACTIVE) &&
            found->syntax == syntax_name(SYNTAX_JINJA) && is_run_date(found->name) &&
            is_first(context, &run_dates, found->name)) {
            s2x_warn(context, "RUN_DATE_VARIABLE", s2x_at(context->file, found->span.start),
                     "Airflow set %.*s for each run; each Dataform run must now pass it",
                     S2X_TEXT_ARGUMENTS(found->name));
        }
    }
}
