/* Decides whether a run that is whole must still fail: a check, `check`, `fail-on`, `baseline`. */
#include "base/files.h"
#include "report/report.h"

enum { NO_SEVERITY = S2X_SEVERITY_ERROR + 1 };

typedef struct gates {
    uint32_t severity; /* warnings from this one up fail */
    s2x_map codes;     /* and so do these */
    s2x_map accepted;  /* how many of each warning the baseline has */
    bool has_baseline;
} gates;

static s2x_status add_condition(s2x_context *context, gates *all, const s2x_value *item) {
    const s2x_session *session = result_of(context)->session;
    name_list names = {0};
    for (uint32_t severity = 0; severity < NO_SEVERITY; severity++) {
        S2X_PUSH(context, names) = s2x_severity_name(severity);
        if (s2x_text_is(s2x_text_from(item->text), s2x_severity_name(severity))) {
            all->severity = severity < all->severity ? severity : all->severity;
            return S2X_OK;
        }
    }
    for (uint32_t index = 0; index < session->codes.count; index++) {
        const char *name = session->codes.items[index]->name;
        S2X_PUSH(context, names) = name;
        if (s2x_text_is(s2x_text_from(item->text), name)) {
            *s2x_map_slot(context, &all->codes, s2x_text_from(name)) = all;
            return S2X_OK;
        }
    }
    return s2x_reject(context, item, "'%s' is neither a warning code nor a severity%s", item->text,
                      suggestion(context, item->text, names.items, names.count));
}

/* Whether the digits that would follow `key` are a line or a column. */
static bool ends_before_position(s2x_text key) {
    static const char *const marks[] = {":", "line ", "lines ", "column "};
    for (size_t index = 0; index < S2X_COUNT(marks); index++) {
        size_t size = strlen(marks[index]);
        if (key.size >= size &&
            s2x_text_is((s2x_text){key.data + key.size - size, size}, marks[index])) {
            return true;
        }
    }
    return false;
}

/* What makes two warnings the same one, wherever its lines have moved. */
static s2x_text identity_of(s2x_buffer *key, const char *code, const char *path,
                            const char *message) {
    key->size = 0;
    s2x_append_format(key, "%s\n%s\n", code, path);
    for (; *message; message++) {
        if (!s2x_is_digit(*message) || !ends_before_position((s2x_text){key->data, key->size})) {
            s2x_append_byte(key, *message);
        }
    }
    return s2x_buffer_text(key);
}

static s2x_status accept_warnings(s2x_context *context, void *data) {
    gates *all = result_of(context)->gates;
    const json_t *warnings = json_object_get(data, "warnings");
    s2x_buffer key = {.context = context};
    for (size_t index = 0; index < json_array_size(warnings); index++) {
        const char *code = NULL;
        const char *path = "";
        const char *message = "";
        if (json_unpack(json_array_get(warnings, index), "{s:s, s?s, s?s}", "code", &code, "path",
                        &path, "message", &message)) {
            return S2X_DECLINED;
        }
        s2x_text identity = identity_of(&key, code, path, message);
        uint32_t *count = s2x_map_get(&all->accepted, identity);
        if (!count) {
            count = S2X_NEW(context, uint32_t, 1);
            *s2x_map_slot(context, &all->accepted, s2x_keep(context, identity)) = count;
        }
        ++*count;
    }
    return json_is_array(warnings) ? S2X_OK : S2X_DECLINED;
}

static s2x_status read_baseline(s2x_context *context, const s2x_value *given) {
    s2x_text text = {"", 0};
    const char *problem = file_read_text(context, given->text, LARGEST_FILE, &text);
    if (problem) {
        return s2x_reject(context, given, "cannot read %s: %s", given->text, problem);
    }
    json_error_t error;
    json_t *report = json_loadb(text.data, text.size, 0, &error);
    if (!report) {
        return s2x_reject(context, given, "%s:%d:%d: this is not a JSON report: %s", given->text,
                          error.line, error.column, error.text);
    }
    bool later =
        json_integer_value(json_object_get(report, "format_version")) > REPORT_FORMAT_VERSION;
    s2x_status status = later ? S2X_DECLINED : actor_protect(context, accept_warnings, report);
    json_decref(report);
    if (status != S2X_DECLINED) {
        return status;
    }
    return s2x_reject(context, given, "%s is %s", given->text,
                      later ? "the report of a later release"
                            : "not a report with a list of warnings; make one with --report FILE "
                              "--report-format json");
}

/* An empty flag is most often a shell variable that was never set. A file may say `[]`. */
static s2x_status check_options(s2x_context *context) {
    const s2x_value *fail_on = context->host->option(context, "fail-on");
    if (fail_on && !fail_on->items && !fail_on->source) {
        return fail(context, "--fail-on needs a warning code or a severity");
    }
    if (report_is_baseline(context) && !s2x_option_is(context, "report-format", "json")) {
        return fail(context, "the report would replace the baseline, which must stay JSON");
    }
    return S2X_OK;
}

s2x_status gates_prepare(s2x_context *context) {
    if (check_options(context)) {
        return S2X_FAILED;
    }
    gates *all = result_of(context)->gates = S2X_NEW(context, gates, 1);
    const s2x_value *conditions = s2x_option_items(context, "fail-on");
    const s2x_value *baseline = context->host->option(context, "baseline");
    all->codes.lifetime = all->accepted.lifetime = S2X_LIFETIME_RUN;
    all->severity = baseline && !conditions ? S2X_SEVERITY_WARNING : NO_SEVERITY;
    all->has_baseline = baseline != NULL;
    for (const s2x_value *item = conditions; item; item = item->next) {
        if (add_condition(context, all, item)) {
            return S2X_FAILED;
        }
    }
    return baseline ? read_baseline(context, baseline) : S2X_OK;
}

static void fail_gate(s2x_context *context, const char *reason) {
    const char *kept = keep_string(context, reason);
    LASTING_PUSH(context, result_of(context)->failed_gates) = kept;
}

static void gate_warnings(s2x_context *context, const gates *all) {
    s2x_result *result = result_of(context);
    s2x_buffer key = {.context = context};
    uint32_t failing = 0;
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        s2x_warning *warning = &result->warnings.items[index];
        const char *code = warning->code->name;
        if (warning->code->severity < all->severity &&
            !s2x_map_get(&all->codes, s2x_text_from(code))) {
            continue;
        }
        uint32_t *accepted =
            s2x_map_get(&all->accepted, identity_of(&key, code, warning->path, warning->message));
        if (accepted && *accepted) {
            --*accepted;
        } else {
            warning->fails_gate = true;
            failing++;
        }
    }
    if (failing) {
        fail_gate(context,
                  s2x_format(context, "%u warning%s that %s", failing, failing > 1 ? "s" : "",
                             all->has_baseline ? "the baseline does not have" : "--fail-on names"));
    }
}

static void gate_differences(s2x_context *context) {
    s2x_result *result = result_of(context);
    const destination *target = &result->destination;
    uint32_t differing = 0;
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        differing += target->outputs.items[index].state != S2X_OUTPUT_UNCHANGED;
    }
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        s2x_warning *warning = &result->warnings.items[index];
        if (!strncmp(warning->code->name, "STALE_OUTPUT", strlen("STALE_OUTPUT"))) {
            warning->fails_gate = true;
            differing++;
        }
    }
    if (differing) {
        fail_gate(context,
                  s2x_format(context, "%u file%s in %s differ%s from what would be generated",
                             differing, differing > 1 ? "s" : "", target->path,
                             differing > 1 ? "" : "s"));
    }
}

void gates_apply(s2x_context *context) {
    const s2x_result *result = result_of(context);
    for (uint32_t index = 0; index < result->failed_checks.count; index++) {
        const char *name = result->failed_checks.items[index]->stage->name;
        fail_gate(context, s2x_format(context, "the check %s did not pass", name));
    }
    if (result->destination.delivery == COMPARE_WITH_FOLDER) {
        gate_differences(context);
    }
    if (result->gates) {
        gate_warnings(context, result->gates);
    }
    if (report_is_withheld(context)) {
        fail_gate(context, "the report is not written, since it would replace the baseline");
    }
}
