#include "placeholders/verdicts.h"

bool changes_with_each_run(s2x_text name) {
    const char *dot = memchr(name.data, '.', name.size); /* execution_date.year */
    name.size = dot ? (size_t)(dot - name.data) : name.size;
    const s2x_date_root *root = s2x_read_run_date(name, NULL);
    return root ? root->is_airflow : s2x_text_equal(name, s2x_text_from("run_id"));
}

s2x_text excerpt_of(const filling *result, const s2x_substitution *found) {
    s2x_text text = s2x_text_trim(s2x_text_slice(result->source, found->original));
    size_t size = 0;
    while (size < text.size && text.data[size] != '\n' && text.data[size] != '\r' &&
           (size < 60 || s2x_is_continuation(text.data[size]))) {
        size++;
    }
    return (s2x_text){text.data, size};
}

static void warn_of(s2x_context *context, const filling *result, const s2x_substitution *found,
                    verdict judged) {
    s2x_place place = s2x_at(context->file, found->span.start);
    s2x_text text = excerpt_of(result, found);
    switch (judged) {
    case VERDICT_DETECTED:
    case VERDICT_DETECTED_IN_STRING:
        s2x_warn(context, "TEMPLATE_DETECTED", place, "%.*s %s; convert with --templates %s",
                 S2X_TEXT_ARGUMENTS(text),
                 judged == VERDICT_DETECTED
                     ? "is part of a template, so the file is kept whole and disabled"
                     : "in a string looks like a placeholder, and stays text",
                 found->syntax);
        break;
    case VERDICT_LOGIC:
        s2x_warn(context, "TEMPLATE_LOGIC", place,
                 "%.*s is not interpreted, so the file is kept whole and disabled",
                 S2X_TEXT_ARGUMENTS(text));
        break;
    case VERDICT_UNSET:
        s2x_warn(context, "VARIABLE_UNSET", place,
                 "%.*s has no value; give one with --var %.*s=VALUE", S2X_TEXT_ARGUMENTS(text),
                 S2X_TEXT_ARGUMENTS(found->name));
        break;
    case VERDICT_UNSET_IN_STRING:
        s2x_warn(context, "PLACEHOLDER_IN_STRING", place,
                 "%.*s in a string has no value, and stays text", S2X_TEXT_ARGUMENTS(text));
        break;
    case VERDICT_UNSET_IN_CODE:
        s2x_warn(context, "PLACEHOLDER_UNSET", place, "%.*s has no value, and stays as it is",
                 S2X_TEXT_ARGUMENTS(text));
        break;
    case VERDICT_TEXT_IN_STRING:
        s2x_warn(context, "PLACEHOLDER_IN_STRING", place,
                 "%.*s in a string is not filled in, and stays text", S2X_TEXT_ARGUMENTS(text));
        break;
    case VERDICT_PARAMETER_UNSET:
        s2x_warn(context, "PARAMETER_UNSET", place,
                 "%.*s has no value; give one with --parameter %.*s=SQL", S2X_TEXT_ARGUMENTS(text),
                 S2X_TEXT_ARGUMENTS(found->name));
        break;
    default:
        break;
    }
}

static s2x_text topic_of(const s2x_substitution *found, verdict judged) {
    if (judged == VERDICT_LOGIC) {
        return (s2x_text){0};
    }
    bool about_syntax = judged == VERDICT_DETECTED || judged == VERDICT_DETECTED_IN_STRING ||
                        judged == VERDICT_TEXT_IN_STRING;
    return about_syntax ? s2x_text_from(found->syntax) : found->name;
}

void report_verdicts(s2x_context *context, const filling *result, bool explained) {
    s2x_map seen[VERDICT_COUNT] = {0};
    s2x_map run_dates = {0};
    for (uint32_t index = 0; index < result->substitutions.count; index++) {
        const s2x_substitution *found = &result->substitutions.items[index];
        verdict judged = result->verdicts.items[index];
        /* In a file that is kept whole no variable is made, and one reason is enough. */
        if (result->unrendered && judged != VERDICT_DETECTED &&
            (judged != VERDICT_LOGIC || explained)) {
            continue;
        }
        if (judged != VERDICT_NONE &&
            s2x_map_add(context, &seen[judged], topic_of(found, judged))) {
            warn_of(context, result, found, judged);
        }
        if (found->kind == S2X_SUBSTITUTION_VARIABLE &&
            !(found->flags & (S2X_SUBSTITUTION_INACTIVE | S2X_SUBSTITUTION_RUN_DATE)) &&
            found->syntax == s2x_syntax_name(S2X_SYNTAX_JINJA) &&
            changes_with_each_run(found->name) && s2x_map_add(context, &run_dates, found->name)) {
            s2x_warn(context, "RUN_DATE_VARIABLE", s2x_at(context->file, found->span.start),
                     "Airflow set %.*s for each run; each Dataform run must now pass it",
                     S2X_TEXT_ARGUMENTS(found->name));
        }
    }
}
