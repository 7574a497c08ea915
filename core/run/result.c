/* The public functions that start a run and that read its result. */
#include "report/report.h"
#include "run/run.h"

#include <stdlib.h>

static request about_sources(reach how_far, const s2x_source *sources, size_t count) {
    const char *name = count ? sources->name : NULL;
    return (request){.reach = how_far,
                     .path = name && *name ? name : "input.sql",
                     .sources = sources,
                     .source_count = count,
                     .is_in_memory = true};
}

static s2x_source source_from(const char *name, const char *sql, size_t size) {
    return (s2x_source){name, {sql, sql ? size : 0}};
}

s2x_result *s2x_convert(const s2x_session *session, const char *input) {
    return run_request(session, (request){REACH_END, input, .as_command = true});
}

s2x_result *s2x_convert_sources(const s2x_session *session, const s2x_source *sources,
                                size_t count) {
    return run_request(session, about_sources(REACH_END, sources, count));
}

s2x_result *s2x_convert_string(const s2x_session *session, const char *name, const char *sql,
                               size_t size) {
    s2x_source only = source_from(name, sql, size);
    return s2x_convert_sources(session, &only, 1);
}

s2x_result *s2x_convert_file(const s2x_session *session, const char *path) {
    return run_request(session, (request){REACH_END, path, .needs_file = true});
}

s2x_result *s2x_convert_directory(const s2x_session *session, const char *folder,
                                  const char *output_folder) {
    return run_request(session, (request){REACH_END, folder, .output_folder = output_folder,
                                          .needs_folder = true});
}

s2x_result *s2x_parse(const s2x_session *session, const char *name, const char *sql, size_t size) {
    s2x_source only = source_from(name, sql, size);
    return run_request(session, about_sources(REACH_DRAFTS, &only, 1));
}

s2x_result *s2x_tokenize(const s2x_session *session, const char *sql, size_t size,
                         uint32_t keep_comments) {
    s2x_source only = source_from(NULL, sql, size);
    request wanted = about_sources(REACH_TOKENS, &only, 1);
    wanted.keep_comments = keep_comments;
    return run_request(session, wanted);
}

s2x_result *s2x_scan(const s2x_session *session, const char *sql, size_t size,
                     s2x_block_callback callback, void *data) {
    s2x_source only = source_from(NULL, sql, size);
    request wanted = about_sources(REACH_BLOCKS, &only, 1);
    wanted.on_block = callback;
    wanted.block_data = data;
    return run_request(session, wanted);
}

void s2x_result_free(s2x_result *result) {
    /* The helpers live in the main worker's memory, so it goes last. */
    for (uint32_t index = result ? worker_count(result) : 0; index--;) {
        arena_release(&worker_at(result, index)->output_memory);
        actor_release(&worker_at(result, index)->self);
    }
    free(result);
}

const char *s2x_result_error(const s2x_result *result) {
    return result ? result->error : OUT_OF_MEMORY;
}

uint32_t s2x_result_outcome(const s2x_result *result) {
    return s2x_result_error(result)     ? S2X_OUTCOME_ERROR
           : result->failed_gates.count ? S2X_OUTCOME_GATE_FAILED
           : result->failures.count     ? S2X_OUTCOME_FILES_FAILED
                                        : S2X_OUTCOME_DONE;
}

/* Does more work on a finished run. Returns NULL, or why it failed. */
static const char *resume(s2x_result *result, s2x_status (*work)(s2x_context *, void *),
                          void *data) {
    if (s2x_result_error(result)) {
        return s2x_result_error(result);
    }
    actor *self = &result->main.self;
    self->error = NULL;
    actor_protect(&self->context, work, data);
    arena_release(&self->scratch);
    return self->error;
}

const s2x_output *s2x_result_output(s2x_result *result, size_t index) {
    if (s2x_result_error(result) || index >= result->destination.outputs.count ||
        (!result->outputs && resume(result, output_publish, NULL))) {
        return NULL;
    }
    return &result->outputs[index];
}

const s2x_warning *s2x_result_warning(const s2x_result *result, size_t index) {
    return result && index < result->warnings.count ? &result->warnings.items[index] : NULL;
}

const s2x_failure *s2x_result_failure(const s2x_result *result, size_t index) {
    return result && index < result->failures.count ? &result->failures.items[index] : NULL;
}

const s2x_figure *s2x_result_figure(const s2x_result *result, size_t index) {
    return result && index < result->figures.count ? &result->figures.items[index] : NULL;
}

const s2x_cause *s2x_result_cause(const s2x_result *result, size_t index) {
    return result && index < result->causes.count ? &result->causes.items[index] : NULL;
}

const char *s2x_result_gate(const s2x_result *result, size_t index) {
    return result && index < result->failed_gates.count ? result->failed_gates.items[index] : NULL;
}

const s2x_verdict *s2x_result_verdict(const s2x_result *result) {
    return s2x_result_error(result) ? NULL : result->verdict;
}

const s2x_totals *s2x_result_totals(s2x_result *result) {
    return s2x_result_error(result) ? NULL : totals_complete(result);
}

const s2x_run *s2x_result_run(const s2x_result *result) {
    return s2x_result_error(result) ? NULL : &result->run;
}

s2x_tokens s2x_result_tokens(const s2x_result *result) {
    return s2x_result_error(result) ? (s2x_tokens){0} : result->tokens;
}

/* `data` holds the format, and then the report. */
static s2x_status render_report(s2x_context *context, void *data) {
    const char **text = data;
    s2x_buffer out = {.context = context};
    s2x_status status = report_render(&out, *text ? *text : "json");
    *text = s2x_keep(context, s2x_buffer_text(&out)).data;
    return status;
}

const char *s2x_result_report(s2x_result *result, const char *format) {
    const char *text = format;
    return resume(result, render_report, &text) ? NULL : text;
}

const char *s2x_result_hold(s2x_result *result, const char *path, s2x_text content,
                            uint32_t flags) {
    return resume(result, output_hold, &(s2x_output){path, content, .flags = flags});
}

const char *s2x_result_write(s2x_result *result, const char *folder) {
    return resume(result, output_write_held, &folder);
}
