/* The report as a review sheet: the totals, then what needs a person, by cause, with the remedy. */
#include "report/report.h"

/* Users' text stays text: it can start no link, tag, emphasis or new line. */
static void append_escaped(s2x_buffer *out, const char *text) {
    for (const char *byte = text; *byte; byte++) {
        bool inside_word = *byte == '_' && byte > text && byte[-1] != '_' && byte[1] != '_' &&
                           s2x_is_word_part(byte[-1]) && s2x_is_word_part(byte[1]);
        if ((unsigned char)*byte < ' ') {
            s2x_append_byte(out, ' ');
        } else if (*byte == '<' || *byte == '&') {
            s2x_append(out, *byte == '<' ? "&lt;" : "&amp;");
        } else {
            s2x_append(out, strchr("\\`*_[]|~$", *byte) && !inside_word ? "\\" : "");
            s2x_append_byte(out, *byte);
        }
    }
}

static void add_total(s2x_buffer *out, const char *label, uint64_t count) {
    s2x_append(out, "| ");
    append_escaped(out, label);
    s2x_append(out, " | ");
    s2x_append_number(out, count);
    s2x_append(out, " |\n");
}

static void add_totals(s2x_buffer *out, s2x_result *result) {
    const s2x_totals *totals = totals_complete(result);
    s2x_append(out, "# sql2sqlx review sheet\n\n| Total | Count |\n|---|--:|\n");
    add_total(out, "files read", totals->files_read);
    add_total(out, "files that need attention", totals->files_needing_attention);
    add_total(out, "files that failed", totals->files_failed);
    add_total(out, "statements", totals->statements);
    for (uint32_t type = 0; type < S2X_COUNT(totals->actions_by_type); type++) {
        if (totals->actions_by_type[type]) {
            add_total(out, s2x_format(out->context, "actions: %s", s2x_action_type_name(type)),
                      totals->actions_by_type[type]);
        }
    }
    add_total(out, "references rewritten", totals->refs_rewritten);
    add_total(out, "external tables", totals->refs_unresolved);
    add_total(out, "warnings and notes", totals->warnings);
    for (uint32_t index = 0; index < result->figures.count; index++) {
        add_total(out, result->figures.items[index].label, result->figures.items[index].value);
    }
}

static void add_item(s2x_buffer *out, const char *path, uint32_t line, const char *message) {
    s2x_append(out, "- [ ] ");
    append_escaped(out, path);
    if (line) {
        s2x_append_format(out, ":%u", line);
    }
    s2x_append(out, *path ? ": " : "");
    append_escaped(out, message);
    s2x_append(out, "\n");
}

static void add_cause(s2x_buffer *out, const s2x_result *result, const s2x_code *code) {
    s2x_append_format(out, "\n### %s: %s (%s)\n\n%s\n\n**What to do.** %s\n\n", code->name,
                      code->title, s2x_severity_name(code->severity), code->meaning, code->remedy);
    if (code->option) {
        s2x_append_format(out, "The option that helps: `%s`\n\n", code->option);
    }
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        const s2x_warning *warning = &result->warnings.items[index];
        if (warning->code == code) {
            add_item(out, warning->path, warning->position.line, warning->message);
        }
    }
}

s2x_status report_as_markdown(s2x_buffer *out) {
    s2x_result *result = result_of(out->context);
    add_totals(out, result);
    if (result->verdict) {
        s2x_append(out, "\n");
        append_escaped(out, result->verdict->sentence);
        s2x_append(out, "\n");
    }
    for (uint32_t index = 0; index < result->failed_gates.count; index++) {
        s2x_append(out, "\n**Gate failed:** ");
        append_escaped(out, result->failed_gates.items[index]);
        s2x_append(out, ".\n");
    }
    s2x_append(out, "\n## What needs a person\n");
    size_t empty_size = out->size;
    if (result->failures.count) {
        s2x_append(out, "\n### Files that failed\n\nThey have no output. Mend each one.\n\n");
    }
    for (uint32_t index = 0; index < result->failures.count; index++) {
        const s2x_failure *failure = &result->failures.items[index];
        add_item(out, failure->path, failure->position.line, failure->message);
    }
    const s2x_cause *cause = NULL;
    size_t index = 0;
    for (; (cause = s2x_result_cause(result, index)) && cause->code->severity; index++) {
        add_cause(out, result, cause->code);
    }
    s2x_append(out, out->size == empty_size ? "\nNothing.\n" : "");
    s2x_append(out, cause ? "\n## Notes\n\n| What was done | Count |\n|---|--:|\n" : "");
    for (; (cause = s2x_result_cause(result, index)); index++) {
        add_total(out, s2x_format(out->context, "%s: %s", cause->code->name, cause->code->title),
                  cause->warnings);
    }
    return S2X_OK;
}
