/* A run from start to end: sources, drafts, passes, outputs, checks, gates and the report. */
#include "run/run.h"

#include "report/report.h"

#include <stdlib.h>
#include <time.h>

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static s2x_status enter_phase(s2x_context *context, uint32_t phase) {
    result_of(context)->phase = phase;
    step_enter(context, NULL);
    return pool_report_progress(context, 0, 0);
}

static s2x_status prepare(s2x_context *context) {
    s2x_result *result = result_of(context);
    request *wanted = &result->request;
    wanted->path = keep_string(context, wanted->path);
    const char *folder =
        wanted->as_command ? s2x_option_text(context, "output") : wanted->output_folder;
    result->run = (s2x_run){.version = SQL2SQLX_VERSION,
                            .input_path = wanted->path,
                            .output_folder = folder ? keep_string(context, folder) : NULL};
    uint32_t jobs = (uint32_t)strtoul(s2x_option_text(context, "jobs"), NULL, 10);
    jobs = jobs ? jobs : pool_default_jobs();
    result->jobs = jobs < MOST_WORKERS ? jobs : MOST_WORKERS;
    if (decode_prepare(context) || steps_start(context) || inputs_prepare(context)) {
        return S2X_FAILED;
    }
    step_enter(context, NULL);
    return wanted->reach == REACH_END && (gates_prepare(context) || output_prepare(context))
               ? S2X_FAILED
               : S2X_OK;
}

static s2x_status tokenize(s2x_context *context) {
    s2x_result *result = result_of(context);
    if (result->request.sources->sql.size >= UINT32_MAX) {
        return fail(context, "the text is larger than the limit of 4 GiB");
    }
    s2x_text text = s2x_keep(context, result->request.sources->sql);
    s2x_tokens tokens = host_table.lex(context, text, (s2x_span){0, (uint32_t)text.size},
                                       result->request.keep_comments);
    size_t size = ((size_t)tokens.count + 1) * sizeof(s2x_token);
    result->tokens = (s2x_tokens){s2x_keep_bytes(context, tokens.items, size), tokens.count};
    return S2X_OK;
}

/* Runs a pass, an emitter or a check, and gives its scratch memory back. */
static s2x_status run_step(s2x_context *context, const step *next) {
    s2x_result *result = result_of(context);
    graph_before *before = next->active ? late_changes_watch(context, next) : NULL;
    s2x_status status = next->active ? step_run(context, next) : S2X_OK;
    if (status == S2X_GATE_FAILED) {
        LASTING_PUSH(context, result->failed_checks) = next;
    }
    if (status == S2X_FAILED || regroup_finish(context) || integrity_check_graph(context, next) ||
        late_changes_check(context, before)) {
        return S2X_FAILED;
    }
    arena_release(&actor_of(context)->scratch);
    return S2X_OK;
}

static s2x_status run_steps(s2x_context *context, uint32_t kind) {
    const s2x_result *result = result_of(context);
    for (uint32_t index = 0; index < result->step_count; index++) {
        const step *next = &result->steps[index];
        if (next->stage->kind != kind) {
            continue;
        }
        if (run_step(context, next) ||
            (kind == S2X_STAGE_PASS && claims_confirm(context, index + 1))) {
            return S2X_FAILED;
        }
        if (result->request.reach == REACH_BLOCKS &&
            stage_provides(next->stage, s2x_text_from("blocks"))) {
            return S2X_OK;
        }
    }
    return result->request.reach == REACH_BLOCKS
               ? fail(context, "no stage of the pipeline provides \"blocks\"; open \"lineage\"")
               : S2X_OK;
}

static void report_blocks(const s2x_result *result) {
    const request *wanted = &result->request;
    const s2x_statement *statement =
        result->run.file_count ? result->run.files[0]->statements : NULL;
    for (; statement && wanted->on_block; statement = statement->next) {
        for (const s2x_block *block = statement->lineage ? statement->lineage->blocks : NULL; block;
             block = block->next) {
            if (wanted->on_block(statement, block, wanted->block_data) != S2X_OK) {
                return;
            }
        }
    }
}

static s2x_status run_stages(s2x_context *context) {
    const s2x_result *result = result_of(context);
    if (enter_phase(context, S2X_PHASE_READING) || inputs_read(context) ||
        pool_run(context, result->run.file_count, parse_source, NULL) || fragments_drop(context) ||
        actions_gather(context)) {
        return S2X_FAILED;
    }
    if (result->request.reach == REACH_DRAFTS) {
        return S2X_OK;
    }
    if (enter_phase(context, S2X_PHASE_LINKING) || claims_confirm(context, 0) ||
        run_steps(context, S2X_STAGE_PASS)) {
        return S2X_FAILED;
    }
    if (result->request.reach == REACH_BLOCKS) {
        report_blocks(result);
        return S2X_OK;
    }
    output_begin(context);
    return enter_phase(context, S2X_PHASE_WRITING) || run_steps(context, S2X_STAGE_EMITTER) ||
                   enter_phase(context, S2X_PHASE_WRITING) || output_commit(context) ||
                   enter_phase(context, S2X_PHASE_CHECKING) || run_steps(context, S2X_STAGE_CHECK)
               ? S2X_FAILED
               : S2X_OK;
}

static s2x_status run_all(s2x_context *context, void *data) {
    (void)data;
    s2x_result *result = result_of(context);
    double start = seconds_now();
    if (prepare(context)) {
        return S2X_FAILED;
    }
    if (result->request.reach == REACH_TOKENS) {
        return tokenize(context);
    }
    if (run_stages(context)) {
        return S2X_FAILED;
    }
    step_enter(context, NULL);
    findings_gather(context);
    totals_find_causes(context);
    verdict_reach(context);
    gates_apply(context);
    result->totals.elapsed_seconds = seconds_now() - start;
    return result->request.as_command ? report_save(context) : S2X_OK;
}

s2x_result *run_request(const s2x_session *session, request wanted) {
    s2x_result *result = calloc(1, sizeof *result);
    if (!result) {
        return NULL;
    }
    result->error = s2x_session_error(session);
    if (result->error) {
        return result;
    }
    result->session = session;
    result->request = wanted;
    result->main.result = result;
    s2x_context *context = &result->main.self.context;
    *context = (s2x_context){.host = &host_table, .run = &result->run};
    actor_protect(context, run_all, NULL);
    result->error = result->main.self.error;
    output_close(&result->destination);
    steps_finish(result);
    arena_release(&result->main.self.scratch);
    return result;
}
