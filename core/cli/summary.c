/* Prints a result: held outputs to standard output, and everything about them to standard error. */
#include "cli.h"

#include <inttypes.h>
#include <sql2sqlx/kit/records.h>

static bool is_printed(const s2x_output *output) {
    return output->state == S2X_OUTPUT_HELD && !(output->flags & S2X_OUTPUT_SCAFFOLD);
}

void print_outputs(s2x_result *result) {
    const s2x_output *output = NULL;
    size_t count = 0;
    for (size_t index = 0; (output = s2x_result_output(result, index)); index++) {
        count += is_printed(output);
    }
    for (size_t index = 0; (output = s2x_result_output(result, index)); index++) {
        if (is_printed(output) && count > 1) {
            printf("-- ===== %s =====\n", output->path);
        }
        if (is_printed(output)) {
            (void)fwrite(output->content.data, 1, output->content.size, stdout);
        }
    }
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void say_place(const char *path, s2x_position position) {
    say_text(s2x_text_from(*path ? path : "sql2sqlx"));
    if (position.line) {
        say(PLAIN, ":%u:%u", position.line, position.column);
    }
    say(PLAIN, ": ");
}

static void say_failure(const s2x_failure *failure) {
    say_place(failure->path, failure->position);
    say(RED, "error: ");
    say_text(s2x_text_from(failure->message));
    if (failure->before.size || failure->after.size) {
        say(PLAIN, "\n    ");
        say_text(failure->before);
        say_text(failure->after);
        say(PLAIN, "\n    ");
        for (size_t index = 0; index < failure->before.size; index++) {
            char byte = failure->before.data[index];
            say(PLAIN, "%s", byte == '\t' ? "\t" : s2x_is_continuation(byte) ? "" : " ");
        }
        say(GREEN, "^");
    }
    say(PLAIN, "\n");
}

static colour colour_of(const s2x_code *code) {
    return code->severity == S2X_SEVERITY_ERROR ? RED : code->severity ? YELLOW : CYAN;
}

static void say_warning(const s2x_warning *warning) {
    say_place(warning->path, warning->position);
    say(colour_of(warning->code), "%s: ", s2x_severity_name(warning->code->severity));
    say_text(s2x_text_from(warning->message));
    say(PLAIN, " [%s]\n", warning->code->name);
}

static void say_outputs(s2x_result *result, bool verbose, bool checking) {
    static const char *const written[] = {"generated", "wrote", "replaced", "unchanged",
                                          "generated"};
    static const char *const compared[] = {"generated", "missing", "differs", "unchanged",
                                           "generated"};
    const s2x_output *output = NULL;
    for (size_t index = 0; (verbose || checking) && (output = s2x_result_output(result, index));
         index++) {
        if (verbose || output->state == S2X_OUTPUT_NEW || output->state == S2X_OUTPUT_CHANGED) {
            say(PLAIN, "%-10s", (checking ? compared : written)[output->state]);
            say_text(s2x_text_from(output->path));
            say(PLAIN, *output->action_type ? " (%s)\n" : "%s\n", output->action_type);
        }
    }
}

static void say_actions(const s2x_totals *totals) {
    say(PLAIN, "  actions     %" PRIu64, totals->actions);
    const char *separator = ": ";
    for (uint32_t type = 0; type < S2X_COUNT(totals->actions_by_type); type++) {
        if (totals->actions_by_type[type]) {
            say(PLAIN, "%s%" PRIu64 " %s", separator, totals->actions_by_type[type],
                s2x_action_type_name(type));
            separator = ", ";
        }
    }
    say(PLAIN, "\n  references  %" PRIu64 " rewritten, %" PRIu64 " external table%s\n",
        totals->refs_rewritten, totals->refs_unresolved, plural(totals->refs_unresolved));
}

static void say_totals(s2x_result *result, const s2x_totals *totals) {
    say(BOLD, "Read %" PRIu64 " file%s", totals->files_read, plural(totals->files_read));
    say(PLAIN, " with %" PRIu64 " statement%s in %.2f s.\n", totals->statements,
        plural(totals->statements), totals->elapsed_seconds);
    const s2x_run *run = s2x_result_run(result);
    if (!run->action_count || run->actions[0]->name) { /* lineage, for one, names no action */
        say_actions(totals);
    }
    say(PLAIN, "  warnings    %" PRIu64 "\n", totals->warnings);
    if (totals->outputs_written || totals->outputs_unchanged || totals->outputs_pruned) {
        say(PLAIN,
            "  output      %" PRIu64 " written, %" PRIu64 " unchanged, %" PRIu64 " pruned in ",
            totals->outputs_written, totals->outputs_unchanged, totals->outputs_pruned);
        say_text(s2x_text_from(s2x_result_run(result)->output_folder));
        say(PLAIN, "\n");
    }
    const s2x_figure *figure = NULL;
    for (size_t index = 0; (figure = s2x_result_figure(result, index)); index++) {
        say(PLAIN, "  %s: %" PRIu64 "\n", figure->label, figure->value);
    }
}

static void say_summarized_notes(const s2x_result *result) {
    enum { MOST_SHOWN = 20 };
    const s2x_warning *warning = NULL;
    const s2x_code *heading = NULL;
    uint64_t count = 0;
    for (size_t index = 0; (warning = s2x_result_warning(result, index)); index++) {
        if (warning->code->is_summarized && count++ < MOST_SHOWN) {
            if (warning->code != heading) {
                heading = warning->code;
                say(PLAIN, "  %s (%s):\n", heading->name, heading->title);
            }
            say(PLAIN, "    ");
            say_text(s2x_text_from(warning->message));
            say(PLAIN, "\n");
        }
    }
    if (count > MOST_SHOWN) {
        say(PLAIN, "    and %" PRIu64 " more, which -v and the report list\n", count - MOST_SHOWN);
    }
}

static bool needs_a_person(const s2x_cause *cause) {
    return cause && cause->code->severity > S2X_SEVERITY_NOTE;
}

static void say_attention(const s2x_result *result, const s2x_totals *totals) {
    uint64_t needy = totals->files_needing_attention;
    if (!needy) {
        if (totals->files_read && !s2x_result_gate(result, 0)) {
            say(GREEN, "No file needs attention.\n");
        }
        return;
    }
    say(BOLD, "%" PRIu64 " of %" PRIu64 " file%s need%s attention", needy, totals->files_read,
        plural(totals->files_read), needy == 1 ? "s" : "");
    say(PLAIN, " (-v lists each warning; --explain CODE says what to do):\n");
    if (totals->files_failed) {
        say(PLAIN, "%6" PRIu64 "  ", totals->files_failed);
        say(RED, "failed");
        say(PLAIN, ": left out, for the reasons above\n");
    }
    const s2x_cause *cause = NULL;
    for (size_t index = 0; needs_a_person(cause = s2x_result_cause(result, index)); index++) {
        if (cause->files) {
            say(PLAIN, "%6" PRIu64 "  ", cause->files);
            say(colour_of(cause->code), "%s", cause->code->name);
            say(PLAIN, ": %s%s%s\n", cause->code->title, cause->code->option ? "; try " : "",
                cause->code->option ? cause->code->option : "");
        }
    }
}

/* A warning about the whole run is in no file's count, so the summary shows it in full. */
static void say_warnings(const s2x_result *result, bool verbose, bool quiet) {
    enum { MOST_SHOWN = 20 };
    const s2x_warning *warning = NULL;
    uint64_t general = 0;
    for (size_t index = 0; (warning = s2x_result_warning(result, index)); index++) {
        if (verbose || warning->fails_gate ||
            (!quiet && !*warning->path && warning->code->severity && general++ < MOST_SHOWN)) {
            say_warning(warning);
        }
    }
    if (general > MOST_SHOWN) {
        say(PLAIN, "sql2sqlx: and %" PRIu64 " more, which -v lists\n", general - MOST_SHOWN);
    }
}

void print_summary(const s2x_session *session, s2x_result *result) {
    bool quiet = is_on(session, "quiet");
    bool verbose = !quiet && is_on(session, "verbose");
    say_outputs(result, verbose, is_on(session, "check"));
    say_warnings(result, verbose, quiet);
    const s2x_failure *failure = NULL;
    for (size_t index = 0; (failure = s2x_result_failure(result, index)); index++) {
        say_failure(failure);
    }
    if (!quiet) {
        const s2x_totals *totals = s2x_result_totals(result);
        say_totals(result, totals);
        if (!verbose) {
            say_summarized_notes(result);
        }
        say_attention(result, totals);
    }
    const char *reason = NULL;
    for (size_t index = 0; (reason = s2x_result_gate(result, index)); index++) {
        say(RED, "Gate failed: ");
        say_text(s2x_text_from(reason));
        say(PLAIN, ".\n");
    }
    const s2x_verdict *verdict = s2x_result_verdict(result);
    if (!quiet && verdict && verdict->verified) {
        say(verdict->ready ? GREEN : YELLOW, "%s\n", verdict->sentence);
    }
}
