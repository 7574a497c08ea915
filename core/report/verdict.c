/* Says whether the project that a run wrote is ready to run, and if not, why. A project can compile
 * and equal its source and still do nothing useful: its variables may have no values, its files may
 * be disabled, or its queries may write nowhere. */
#include "report/report.h"

#define NOT_READY "NOT_READY"

static bool is_verification(const step *check) {
    return check->active && check->stage->kind == S2X_STAGE_CHECK &&
           !strcmp(check->stage->provides, "verification");
}

static bool was_verified(const s2x_result *result) {
    for (uint32_t index = 0; index < result->step_count; index++) {
        if (is_verification(&result->steps[index])) {
            return true;
        }
    }
    return false;
}

static uint64_t count_disabled_files(const s2x_run *run) {
    uint64_t count = 0;
    const s2x_file *counted = NULL;
    for (uint32_t index = 0; index < run->action_count; index++) {
        const s2x_action *action = run->actions[index];
        if (action->file && action->file != counted && (action->flags & S2X_ACTION_DISABLED)) {
            counted = action->file;
            count++;
        }
    }
    return count;
}

static void add_reason(s2x_context *context, name_list *reasons, const char *reason) {
    const char *kept = keep_string(context, reason);
    LASTING_PUSH(context, *reasons) = kept;
}

static name_list list_reasons(s2x_context *context) {
    const s2x_result *result = result_of(context);
    name_list reasons = {0};
    if (!result->run.action_count) {
        add_reason(context, &reasons, "the input yields no action");
    }
    if (result->failures.count) {
        const char *files = s2x_count_string(context, result->failures.count, "file");
        add_reason(context, &reasons, s2x_format(context, "%s could not be converted", files));
    }
    uint64_t disabled = count_disabled_files(&result->run);
    if (disabled) {
        add_reason(context, &reasons,
                   s2x_format(context, "%s %s disabled",
                              s2x_count_string(context, disabled, "file"),
                              disabled == 1 ? "is" : "are"));
    }
    for (uint32_t index = 0; index < result->causes.count; index++) {
        const s2x_cause *cause = &result->causes.items[index];
        if (cause->code->severity == S2X_SEVERITY_ERROR || cause->code->denies_readiness) {
            const char *files =
                s2x_format(context, " in %s", s2x_count_string(context, cause->files, "file"));
            add_reason(context, &reasons,
                       s2x_format(context, "%s%s (%s)", cause->code->title,
                                  cause->files ? files : "", cause->code->name));
        }
    }
    return reasons;
}

static const char *put_in_words(s2x_context *context, const s2x_verdict *verdict) {
    if (verdict->ready) {
        return verdict->verified
                   ? "Ready to run: the project compiles, and says what its source says. No query "
                     "was run."
                   : "Nothing known keeps the project from running. It was not compiled; --verify "
                     "does that.";
    }
    s2x_buffer sentence = {.context = context};
    for (uint32_t index = 0; index < verdict->reason_count; index++) {
        s2x_append(&sentence, index ? "; " : "Not ready to run: ");
        s2x_append(&sentence, verdict->reasons[index]);
    }
    s2x_append_byte(&sentence, '.');
    return s2x_keep(context, s2x_buffer_text(&sentence)).data;
}

static bool is_gated(s2x_context *context) {
    for (const s2x_value *item = s2x_option_items(context, "fail-on"); item; item = item->next) {
        if (s2x_text_is(s2x_text_from(item->text), NOT_READY)) {
            return true;
        }
    }
    return false;
}

/* The warnings are sorted already. This one is about the whole run, so it goes first. */
static void add_note(s2x_context *context, const char *message) {
    s2x_result *result = result_of(context);
    LASTING_PUSH(context, result->warnings) = (s2x_warning){0};
    s2x_warning *warnings = result->warnings.items;
    memmove(warnings + 1, warnings, (result->warnings.count - 1) * sizeof *warnings);
    warnings[0] = (s2x_warning){
        .code = catalog_code(result->session, NOT_READY), .message = message, .path = ""};
    result->causes.count = 0;
    totals_find_causes(context);
}

void verdict_reach(s2x_context *context) {
    s2x_result *result = result_of(context);
    if (!output_emitter_of(context, NULL)) {
        return;
    }
    name_list reasons = list_reasons(context);
    s2x_verdict *verdict = result->verdict = S2X_NEW(context, s2x_verdict, 1);
    *verdict = (s2x_verdict){.ready = !reasons.count,
                             .verified = was_verified(result),
                             .reasons = reasons.items,
                             .reason_count = reasons.count};
    verdict->sentence = put_in_words(context, verdict);
    if (!verdict->ready && (verdict->verified || is_gated(context))) {
        add_note(context, verdict->sentence);
    }
}
