/* dataform.verify: compiles the project on disk with the real compiler, and compares what comes out
 * with the source. Anything short of a full, equal comparison fails the gate. */
#include "sqlx/workflow.h"
#include "stages.h"
#include "verify/audit.h"
#include "verify/compiler.h"

typedef struct verifier {
    project_copy copy;
    dataform_compiler compiler;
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

static void report_compile_errors(graph_audit *audit) {
    s2x_context *context = audit->context;
    const json_t *errors =
        json_object_get(json_object_get(audit->graph, "graphErrors"), "compilationErrors");
    s2x_map actions = {0}; /* by Dataform's name for their files */
    for (uint32_t index = 0; json_array_size(errors) && index < context->run->action_count;
         index++) {
        s2x_action *action = context->run->actions[index];
        const char *path =
            s2x_format(context, "%s%s", audit->copy->output_place, action->output_path);
        *s2x_map_slot(context, &actions, s2x_text_from(path)) = action;
    }
    for (size_t index = 0; index < json_array_size(errors); index++) {
        const json_t *error = json_array_get(errors, index);
        s2x_text path = member_text(error, "fileName");
        const char *message = member_text(error, "message").data;
        const s2x_action *action = s2x_map_get(&actions, path);
        report_difference(audit, "VERIFY_COMPILE_ERROR",
                          action ? source_place(action) : s2x_at(NULL, 0), path.data, "%.*s",
                          (int)strcspn(message, "\n"), message);
    }
}

static void compare_graph(graph_audit *audit) {
    s2x_context *context = audit->context;
    s2x_text core = member_text(audit->graph, "dataformCoreVersion");
    const char *pinned = audit->copy->pinned_core;
    if (pinned && !s2x_text_is(core, pinned)) {
        s2x_warn(context, "VERIFY_OTHER_CORE", s2x_at(NULL, 0),
                 "compiled with the installed @dataform/core %s; the project asks for %s",
                 core.data, pinned);
    }
    report_compile_errors(audit);
    match_actions(audit);
    index_moves(audit);
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        const s2x_action *action = context->run->actions[index];
        if (audit->matches[index]) {
            audit_config(audit, action, audit->matches[index]);
            audit_additions(audit, action, audit->matches[index]);
        }
        if (audit->matches[index] && action->file) {
            audit_statements(audit, action, audit->matches[index]);
        }
    }
    audit_leftovers(audit);
}

static void add_figures(s2x_context *context, const audit_totals *totals) {
    const s2x_host *host = context->host;
    host->add_figure(context, "verified_statements", "statements proved equal", totals->equal);
    host->add_figure(context, "rebuilt_statements", "statements rebuilt by a strategy",
                     totals->rebuilt);
    host->add_figure(context, "unrendered_files", "disabled templates, compared as text only",
                     totals->unrendered);
    host->add_figure(context, "verified_edges", "ordering edges found", totals->edges);
    host->add_figure(context, "differences", "differences from the source", totals->differences);
}

static s2x_status report_not_run(s2x_context *context, const char *why) {
    s2x_warn(context, "VERIFY_NOT_RUN", s2x_at(NULL, 0), "%s", why);
    return S2X_GATE_FAILED;
}

static s2x_status verify_copy(s2x_context *context, verifier *state) {
    const char *failure = copy_create(context, state->compiler.command_line_tool, &state->copy);
    if (failure) {
        return report_not_run(context, failure);
    }
    s2x_status status = compiler_run(context, &state->compiler, &state->copy);
    if (status) {
        return status == S2X_FAILED ? status : report_not_run(context, state->compiler.failure);
    }
    graph_audit audit = {.context = context, .copy = &state->copy, .graph = state->compiler.graph};
    compare_graph(&audit);
    add_figures(context, &audit.totals);
    return audit.totals.differences ? S2X_GATE_FAILED : S2X_OK;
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

#define RUN_AGAIN                                                                                  \
    "If the edit was meant, make it in the source too. Otherwise convert again with --overwrite."

static const s2x_code codes[] = {
    {.name = "VERIFY_SQL_DIFFERS",
     .severity = S2X_SEVERITY_ERROR,
     .title = "compiled SQL that differs from the source",
     .meaning = "A statement is missing, added or changed in what Dataform compiled, or a ref() "
                "gives another table than the source names, or a name stays behind when a suffix "
                "or a prefix moves its table. White space and comments don't count.",
     .example = "-- and then 100 is changed in the .sqlx file\n"
                "CREATE VIEW sales.large AS SELECT * FROM sales.orders WHERE total > 100;",
     .remedy = RUN_AGAIN " For a name that stays behind, add --resolve-targets."},
    {.name = "VERIFY_CONFIG_DIFFERS",
     .severity = S2X_SEVERITY_ERROR,
     .title = "compiled config that differs from the source",
     .meaning = "The action's name, type, partitioning, clustering or keys are not the source's, "
                "an option, a label, a description or a tag did not arrive, or config was added "
                "that may change the data, such as an expiry.",
     .example = "-- and then partitionBy is removed from the .sqlx file\n"
                "CREATE TABLE sales.daily PARTITION BY day AS SELECT CURRENT_DATE() AS day;",
     .remedy =
         RUN_AGAIN " If many names differ, compare the defaults and variables of " WORKFLOW_FILE
                   " with those of this run."},
    {.name = "VERIFY_EDGE_MISSING",
     .severity = S2X_SEVERITY_ERROR,
     .title = "ordering edge that the project lacks",
     .meaning = "The source needs one action to finish before another starts, and the compiled "
                "graph does not say so.",
     .example = "-- and then `dependencies` is removed from the second .sqlx file\n"
                "CREATE TABLE sales.t AS SELECT 1 AS id;\nDELETE FROM sales.t WHERE id = 1;",
     .remedy = "Put the action back in `dependencies`, or convert again with --overwrite."},
    {.name = "VERIFY_ACTION_MISSING",
     .severity = S2X_SEVERITY_ERROR,
     .title = "action that the project lacks",
     .meaning = "The compiled graph has no action of this name. Its file was removed, was never "
                "written, or did not compile.",
     .example = "-- and then the .sqlx file is removed\nCREATE TABLE sales.t AS SELECT 1 AS id;",
     .remedy = "Mend any compile error, or convert again with --overwrite."},
    {.name = "VERIFY_ACTION_STALE",
     .severity = S2X_SEVERITY_ERROR,
     .title = "generated action that the source no longer yields",
     .meaning = "An earlier run generated this action and Dataform would still run it, but its "
                "SQL has since been removed, renamed or excluded, or could not be read.",
     .example = "rm sql/old.sql && sql2sqlx sql -o definitions --verify-only",
     .remedy = "Delete the file, or convert again with --overwrite --prune. To keep it as your "
               "own, remove its `-- source:` line and its line in .sql2sqlx-manifest.",
     .option = "--prune"},
    {.name = "VERIFY_COMPILE_ERROR",
     .severity = S2X_SEVERITY_ERROR,
     .title = "error from the Dataform compiler",
     .meaning = "Dataform rejects the project. The error may be in a file that was written by "
                "hand, since the whole project is compiled.",
     .example = "-- when another file of the project already builds sales.t\n"
                "CREATE TABLE sales.t AS SELECT 1 AS id;",
     .remedy = "Mend the file that the message names; `dataform compile` shows the whole error."},
    {.name = "VERIFY_NOT_RUN",
     .severity = S2X_SEVERITY_ERROR,
     .title = "verification that could not run",
     .meaning = "The input yields no action, the project could not be copied, or the compiler "
                "crashed, ran out of time or printed no graph. Nothing was proved.",
     .example = "sql2sqlx sql -o definitions --verify --verify-timeout 1",
     .remedy = "Run `dataform compile` on the project to see the cause. For a large project, "
               "raise --verify-timeout.",
     .option = "--verify-timeout"},
    {.name = "VERIFY_REBUILT",
     .severity = S2X_SEVERITY_NOTE,
     .title = "statement that a strategy rebuilt",
     .meaning = "Dataform builds its own statement in place of this one, so only the query and "
                "the config could be compared.",
     .example = "-- with --insert-strategy incremental\n"
                "INSERT INTO sales.log (id) SELECT id FROM sales.orders;",
     .remedy = "Read the strategy's own warning for what changes at run time."},
    {.name = "VERIFY_FELL_BACK",
     .severity = S2X_SEVERITY_NOTE,
     .title = "verified with the slower compiler",
     .meaning = "Calling @dataform/core directly gave no graph, so `dataform compile` was run. The "
                "result is as good, and takes about ten times as long.",
     .example = "-- when the `node` on PATH is older than version 18",
     .remedy = "Mend what the message names, or add `--verify-with cli` to skip the first try.",
     .option = "--verify-with cli"},
    {.name = "VERIFY_OTHER_CORE",
     .severity = S2X_SEVERITY_NOTE,
     .title = "verified with another version of Dataform",
     .meaning = "Verification uses the @dataform/core that is installed, so that it needs no "
                "network. It is not the version that " WORKFLOW_FILE " asks for.",
     .example = "dataformCoreVersion: 3.0.0",
     .remedy = "Install the project's version of @dataform/core beside the compiler."},
    {0},
};

const s2x_stage verify_stage = {
    .name = "dataform.verify",
    .summary = "Compiles the project with Dataform and compares it with the source",
    .kind = S2X_STAGE_CHECK,
    .options = options,
    .codes = codes,
    .needs = "owners edges names",
    .provides = "verification",
    .start = start_verifying,
    .run = verify_project,
    .finish = finish_verifying,
};
