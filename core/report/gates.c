/* Decides whether a run that is whole must still fail: a check, `check`, `fail-on`, `baseline`. */
#include "report/baseline.h"
#include "report/report.h"

enum { NO_SEVERITY = S2X_SEVERITY_ERROR + 1 };

typedef struct gates {
    uint32_t severity; /* warnings from this one up fail */
    s2x_map codes;     /* and so do these */
    baseline *known;   /* but not these; NULL without a baseline */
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
            s2x_map_add(context, &all->codes, s2x_text_from(name));
            return S2X_OK;
        }
    }
    return s2x_reject(context, item, "'%s' is neither a warning code nor a severity%s", item->text,
                      suggestion(context, item->text, names.items, names.count));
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
    const s2x_value *report = context->host->option(context, "baseline");
    all->codes.lifetime = S2X_LIFETIME_RUN;
    all->severity = report && !conditions ? S2X_SEVERITY_WARNING : NO_SEVERITY;
    for (const s2x_value *item = conditions; item; item = item->next) {
        if (add_condition(context, all, item)) {
            return S2X_FAILED;
        }
    }
    return report ? baseline_read(context, report, &all->known) : S2X_OK;
}

static void fail_gate(s2x_context *context, const char *reason) {
    const char *kept = keep_string(context, reason);
    LASTING_PUSH(context, result_of(context)->failed_gates) = kept;
}

static void gate_warnings(s2x_context *context, const gates *all) {
    s2x_result *result = result_of(context);
    const bool *accepted = all->known ? baseline_match(context, all->known) : NULL;
    uint32_t failing = 0;
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        s2x_warning *warning = &result->warnings.items[index];
        const char *code = warning->code->name;
        if (warning->code->severity < all->severity &&
            !s2x_map_get(&all->codes, s2x_text_from(code))) {
            continue;
        }
        if (!accepted || !accepted[index]) {
            warning->fails_gate = true;
            failing++;
        }
    }
    if (failing) {
        fail_gate(context,
                  s2x_format(context, "%s that %s", s2x_count_string(context, failing, "warning"),
                             all->known ? "the baseline does not have" : "--fail-on names"));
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
        fail_gate(context, s2x_format(context, "%s in %s differ%s from what would be generated",
                                      s2x_count_string(context, differing, "file"), target->path,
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
