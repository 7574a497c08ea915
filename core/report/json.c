/* The report for programs. Each entry is one line, so that a saved report diffs well, and is built
 * and released alone, so that a report of 100,000 actions takes little more memory than its text.
 */
#include "base/utf8.h"
#include "report/report.h"

static void begin_key(s2x_buffer *out, const char *key) {
    s2x_append_format(out, "%s\n  \"%s\": ", out->size > 1 ? "," : "", key);
}

static void add_value(s2x_buffer *out, const char *key, json_t *value) {
    enum { TIME_DIGITS = 6 };
    begin_key(out, key);
    report_append_json(out, value, JSON_REAL_PRECISION(TIME_DIGITS));
}

static void add_count(s2x_buffer *out, const char *key, uint64_t count) {
    add_value(out, key, json_integer((json_int_t)count));
}

/* A list or a map under `key`; an entry of a map is an object of one member. */
typedef struct group {
    s2x_buffer *out;
    const char *brackets;
    bool filled;
} group;

static group begin_group(s2x_buffer *out, const char *key, const char *brackets) {
    begin_key(out, key);
    s2x_append_byte(out, brackets[0]);
    return (group){out, brackets, false};
}

static void add_entry(group *entries, json_t *entry) {
    s2x_append(entries->out, entries->filled ? ",\n    " : "\n    ");
    entries->filled = true;
    report_append_json(entries->out, entry, entries->brackets[0] == '{' ? JSON_EMBED : 0);
}

static void end_group(const group *entries) {
    s2x_append_format(entries->out, "%s%c", entries->filled ? "\n  " : "", entries->brackets[1]);
}

/* An escape in a quoted name can spell bytes that are not UTF-8. */
static const char *valid(s2x_context *context, const char *string) {
    s2x_text text = s2x_text_from(string);
    return utf8_valid_size(text) == text.size ? string : utf8_keep_repaired(context, string);
}

static void add_types(s2x_buffer *out, const s2x_totals *totals) {
    group types = begin_group(out, "actions_by_type", "{}");
    for (uint32_t type = 0; type < S2X_COUNT(totals->actions_by_type); type++) {
        json_int_t count = (json_int_t)totals->actions_by_type[type];
        if (count) {
            add_entry(&types, json_pack("{s:I}", s2x_action_type_name(type), count));
        }
    }
    end_group(&types);
}

static void add_unresolved(s2x_buffer *out, const s2x_run *run) {
    s2x_context *context = out->context;
    name_list names = {0};
    for (uint32_t index = 0; index < run->object_count; index++) {
        if (totals_is_unresolved(run->objects[index])) {
            const char *name = valid(context, s2x_name_string(context, &run->objects[index]->name));
            S2X_PUSH(context, names) = name;
        }
    }
    S2X_SORT(names, compare_strings);
    group list = begin_group(out, "refs_unresolved", "[]");
    for (uint32_t index = 0; index < names.count; index++) {
        add_entry(&list, json_string(names.items[index]));
    }
    end_group(&list);
}

static void add_findings(s2x_buffer *out, const s2x_result *result) {
    group warnings = begin_group(out, "warnings", "[]");
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        const s2x_warning *warning = &result->warnings.items[index];
        add_entry(&warnings,
                  json_pack("{s:s, s:s, s:s, s:i, s:i, s:s}", "code", warning->code->name,
                            "message", warning->message, "path", warning->path, "line",
                            (int)warning->position.line, "column", (int)warning->position.column,
                            "severity", s2x_severity_name(warning->code->severity)));
    }
    end_group(&warnings);
    group failures = begin_group(out, "failures", "{}");
    /* Several entries of one export may fail. They are sorted by path, and each gets a line. */
    s2x_buffer lines = {.context = out->context};
    for (uint32_t index = 0; index < result->failures.count; index++) {
        const s2x_failure *failure = &result->failures.items[index];
        s2x_append(&lines, lines.size ? "\n" : "");
        s2x_append(&lines, report_failure_text(out->context, failure));
        if (index + 1 == result->failures.count || strcmp(failure->path, failure[1].path) != 0) {
            add_entry(&failures, json_pack("{s:s}", failure->path, s2x_buffer_text(&lines).data));
            lines.size = 0;
        }
    }
    end_group(&failures);
}

static json_t *describe_action(s2x_buffer *name, const s2x_action *action) {
    s2x_context *context = name->context;
    s2x_position at = position_locate(context, action->file, s2x_at_action(action).offset);
    const s2x_mention *target = action->target;
    name->size = 0;
    if (target) {
        s2x_append_name(name, target->object ? &target->object->name : &target->name);
    }
    const char *table = target ? valid(context, s2x_buffer_text(name).data) : NULL;
    return json_pack(
        "{s:s?, s:s, s:s?, s:s?, s:s, s:i, s:i, s:s, s:b}", "name", valid(context, action->name),
        "type", s2x_action_type_name(action->type), "target", table, "output",
        valid(context, output_path_of(result_of(context), action)), "path",
        action->file ? action->file->path : "", "line", (int)at.line, "column", (int)at.column,
        "strategy", action->strategy, "disabled", action->flags & S2X_ACTION_DISABLED);
}

static void add_other_outputs(s2x_buffer *out, const s2x_result *result) {
    group others = begin_group(out, "other_outputs", "[]");
    for (uint32_t index = 0; index < result->destination.outputs.count; index++) {
        const output *item = &result->destination.outputs.items[index];
        if (item->state != S2X_OUTPUT_DISCARDED &&
            (!item->action || item->path != output_path_of(result, item->action))) {
            const char *above = item->flags & S2X_OUTPUT_BESIDE ? "../" : "";
            add_entry(&others, json_sprintf("%s%s", above, valid(out->context, item->path)));
        }
    }
    end_group(&others);
}

static json_t *describe_verdict(const s2x_verdict *verdict) {
    if (!verdict) {
        return json_null();
    }
    json_t *reasons = json_array();
    for (uint32_t index = 0; index < verdict->reason_count; index++) {
        json_array_append_new(reasons, json_string(verdict->reasons[index]));
    }
    return json_pack("{s:b, s:b, s:o}", "ready", verdict->ready, "verified", verdict->verified,
                     "reasons", reasons);
}

/* The keys that the report of the Python tool does not have. */
static void add_additions(s2x_buffer *out, const s2x_result *result) {
    add_count(out, "format_version", REPORT_FORMAT_VERSION);
    add_value(out, "version", json_string(result->run.version));
    s2x_buffer name = {.context = out->context};
    group actions = begin_group(out, "actions", "[]");
    for (uint32_t index = 0; index < result->run.action_count; index++) {
        add_entry(&actions, describe_action(&name, result->run.actions[index]));
    }
    end_group(&actions);
    group figures = begin_group(out, "figures", "{}");
    for (uint32_t index = 0; index < result->figures.count; index++) {
        const s2x_figure *figure = &result->figures.items[index];
        add_entry(&figures, json_pack("{s:I}", figure->key, (json_int_t)figure->value));
    }
    end_group(&figures);
    add_other_outputs(out, result);
    add_value(out, "verdict", describe_verdict(result->verdict));
}

s2x_status report_as_json(s2x_buffer *out) {
    s2x_result *result = result_of(out->context);
    const s2x_totals *totals = totals_complete(result);
    s2x_append(out, "{");
    add_count(out, "files_read", totals->files_read);
    add_count(out, "statements", totals->statements);
    add_types(out, totals);
    add_count(out, "refs_rewritten", totals->refs_rewritten);
    add_unresolved(out, &result->run);
    add_findings(out, result);
    add_value(out, "elapsed_seconds", json_real(totals->elapsed_seconds));
    add_count(out, "input_bytes", totals->input_bytes);
    add_additions(out, result);
    s2x_append(out, "\n}\n");
    return actor_of(out->context)->error ? S2X_FAILED : S2X_OK;
}
