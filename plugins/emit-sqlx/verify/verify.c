/* dataform.verify: compiles the project on disk with the real compiler, and compares what comes out
 * with the source. Anything short of a full, equal comparison fails the gate. */
#include "stages.h"
#include "verify/audit.h"
#include "verify/codes.h"
#include "verify/compiler.h"

typedef struct verifier {
    project_copy copy;
    dataform_compiler compiler;
    s2x_variables variables;
    audit_totals totals;
    uint64_t varied_count;  /* of variables */
    uint64_t guarded_count; /* of variables */
} verifier;

static s2x_status start_verifying(s2x_context *context) {
    bool only = s2x_option_on(context, "verify-only");
    if (!only && !s2x_option_on(context, "verify")) {
        return S2X_DECLINED;
    }
    const s2x_value *asked = context->host->option(context, only ? "verify-only" : "verify");
    if (!context->run->output_folder) {
        return s2x_reject(context, asked, "verifying needs the project's folder: give --output");
    }
    if (!only && s2x_option_on(context, "dry-run")) {
        return s2x_reject(context, asked,
                          "a dry run writes nothing to verify; --verify-only checks what is there");
    }
    verifier *state = S2X_NEW(context, verifier, 1);
    context->state = state;
    return compiler_choose(context, asked, &state->compiler);
}

static s2x_status report_not_run(s2x_context *context, const char *why) {
    s2x_warn(context, "VERIFY_NOT_RUN", s2x_at(NULL, 0), "%s", why);
    return S2X_GATE_FAILED;
}

/* `probe` is NULL for the project as it is. */
static s2x_status compile(s2x_context *context, verifier *state, const compile_probe *probe) {
    if (probe && !write_probe_settings(context, &state->copy, probe)) {
        return report_not_run(context, "can't change the settings in the copy of the project");
    }
    s2x_status status = compiler_run(context, &state->compiler, &state->copy);
    return status == S2X_GATE_FAILED ? report_not_run(context, state->compiler.failure) : status;
}

/* Compares the last graph with the source. */
static s2x_status compare(s2x_context *context, verifier *state, compile_probe *probe) {
    if (probe) {
        erase_markers(context, probe, state->compiler.graph);
    }
    graph_audit audit = {.context = context,
                         .copy = &state->copy,
                         .graph = state->compiler.graph,
                         .variables = &state->variables,
                         .probe = probe};
    audit_graph(&audit);
    if (probe) {
        state->totals.differences += audit.totals.differences;
    } else {
        state->totals = audit.totals;
    }
    return audit.totals.differences ? S2X_GATE_FAILED : S2X_OK;
}

/* Compiles with other values. If guards refuse some, those variables get their own values back and
 * it compiles again; nearly always the second round is the last. */
static s2x_status probe_variables(s2x_context *context, verifier *state, compile_probe *probe) {
    while (state->guarded_count < probe->variables.count) {
        s2x_status status = compile(context, state, probe);
        if (status) {
            return status;
        }
        uint32_t held = hold_guarded_variables(probe, state->compiler.graph);
        state->guarded_count += held;
        if (!held) {
            state->varied_count = probe->variables.count - state->guarded_count;
            return compare(context, state, probe);
        }
        state->compiler.compiles_planned += state->guarded_count < probe->variables.count;
    }
    return S2X_OK;
}

static s2x_status probe_suffix(s2x_context *context, verifier *state) {
    compile_probe probe = {.has_suffix = true};
    s2x_status status = compile(context, state, &probe);
    return status ? status : compare(context, state, &probe);
}

static void check_core_version(s2x_context *context, const verifier *state) {
    s2x_text core = member_text(state->compiler.graph, "dataformCoreVersion");
    const char *pinned = state->copy.pinned_core;
    if (pinned && !s2x_text_is(core, pinned)) {
        s2x_warn(context, "VERIFY_OTHER_CORE", s2x_at(NULL, 0),
                 "compiled with the installed @dataform/core %s; the project asks for %s",
                 core.data, pinned);
    }
}

static void add_figures(s2x_context *context, const verifier *state) {
    const s2x_host *host = context->host;
    const audit_totals *totals = &state->totals;
    host->add_figure(context, "verified_statements", "statements proved equal", totals->equal);
    host->add_figure(context, "edited_statements", "statements edited by a stage", totals->edited);
    host->add_figure(context, "rebuilt_statements", "statements rebuilt by a strategy",
                     totals->rebuilt);
    host->add_figure(context, "unrendered_files", "disabled templates, compared as text only",
                     totals->unrendered);
    host->add_figure(context, "verified_edges", "ordering edges found", totals->edges);
    if (state->variables.all.count) {
        host->add_figure(context, "varied_variables", "variables tried with another value",
                         state->varied_count);
        host->add_figure(context, "guarded_variables", "variables whose guard refused that value",
                         state->guarded_count);
    }
    host->add_figure(context, "differences", "differences from the source", totals->differences);
}

/* Compiles the project as it is, then with other values, then with a suffix. It stops at the first
 * that has a difference, since the later ones would only report it again. */
static s2x_status verify_copy(s2x_context *context, verifier *state) {
    const char *failure = copy_create(context, state->compiler.command_line_tool, &state->copy);
    if (failure) {
        return report_not_run(context, failure);
    }
    bool tries_suffix = s2x_option_on(context, "resolve-targets");
    state->variables = s2x_collect_variables(context);
    state->compiler.compiles_planned = 1U + (state->variables.all.count > 0) + tries_suffix;
    s2x_status status = compile(context, state, NULL);
    if (status) {
        return status;
    }
    check_core_version(context, state);
    compile_probe probe = probe_of_variables(context, &state->variables, state->compiler.graph);
    status = compare(context, state, NULL);
    status = status ? status : probe_variables(context, state, &probe);
    status = status || !tries_suffix ? status : probe_suffix(context, state);
    add_figures(context, state);
    return status;
}

static void finish_verifying(s2x_context *context) {
    verifier *state = context->state;
    if (state) {
        compiler_release(&state->compiler);
        copy_remove(&state->copy);
    }
}

static s2x_status verify_project(s2x_context *context) {
    if (!context->run->action_count) {
        return report_not_run(context, "the input yields no action, so there is nothing to verify");
    }
    /* From the first report of progress to the last, a signal leaves time to remove the copy. */
    s2x_status status = context->host->report_progress(context, 0, context->run->action_count);
    status = status ? status : verify_copy(context, context->state);
    finish_verifying(context);
    return status == S2X_FAILED || context->host->report_progress(context, 0, 0) ? S2X_FAILED
                                                                                 : status;
}

static const s2x_option options[] = {
    {.name = "verify",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Verification",
     .help = "After writing, compile the project with Dataform and compare it with the source"},
    {.name = "verify-only",
     .type = S2X_OPTION_SWITCH,
     .flags = S2X_OPTION_READ_ONLY,
     .fallback = "false",
     .group = "Verification",
     .help = "The same for the project that is on disk; write nothing"},
    {.name = "dataform",
     .type = S2X_OPTION_PATH,
     .value_name = "PATH",
     .group = "Verification",
     .help = "The Dataform command-line tool, if it is not on PATH"},
    {.name = "verify-with",
     .type = S2X_OPTION_TEXT,
     .fallback = "auto",
     .choices = "auto|core|cli",
     .group = "Verification",
     .help = "Call @dataform/core in one Node process, or run the slower `dataform compile`; auto "
             "tries them in that order"},
    {.name = "verify-timeout",
     .type = S2X_OPTION_INTEGER,
     .fallback = "0",
     .value_name = "SECONDS",
     .group = "Verification",
     .help = "How long one compile may take; 0 is two minutes, and a second for each ten actions"},
    {0},
};

const s2x_stage verify_stage = {
    .name = "dataform.verify",
    .summary = "Compiles the project with Dataform and compares it with the source",
    .kind = S2X_STAGE_CHECK,
    .options = options,
    .codes = verify_codes,
    .needs = "owners edges names",
    .provides = "verification",
    .start = start_verifying,
    .run = verify_project,
    .finish = finish_verifying,
};
