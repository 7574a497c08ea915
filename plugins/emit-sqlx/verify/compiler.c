#include "verify/compiler.h"

#include "sqlx/workflow.h"
#include "verify/audit.h"
#include "verify/files.h"
#include "verify/script.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define INSTALL_COMMAND "npm install -g @dataform/cli @dataform/core@" CORE_VERSION
#define GRAPH_FILE "graph.json"
#define ERROR_FILE "errors.txt"

enum { PAUSE_MILLISECONDS = 50, GRACE_SECONDS = 10, LONGEST_COMPLAINT = 300 };

/* `dataform compile` takes 10 to 50 ms an action, and much longer on a busy machine. */
enum { BASE_SECONDS = 120, ACTIONS_PER_SECOND = 10, LONGEST_SECONDS = 7 * 24 * 3600 };

static const char *find_and_keep(s2x_context *context, const char *name) {
    const char *program = s2x_find_program(context, name);
    return program ? s2x_keep(context, s2x_text_from(program)).data : NULL;
}

s2x_status compiler_choose(s2x_context *context, const s2x_value *asked,
                           dataform_compiler *compiler) {
    const char *given = s2x_option_text(context, "dataform");
    compiler->seconds = strtoull(s2x_option_text(context, "verify-timeout"), NULL, 10);
    compiler->command_line_tool = find_and_keep(context, given ? given : "dataform");
    if (!s2x_option_is(context, "verify-with", "cli")) {
        compiler->node = find_and_keep(context, "node");
    }
    if (!compiler->node && s2x_option_is(context, "verify-with", "core")) {
        return s2x_reject(context, context->host->option(context, "verify-with"),
                          "can't find `node` on PATH");
    }
    if (compiler->command_line_tool ||
        (!given && compiler->node && find_core_above(context, context->run->output_folder))) {
        return S2X_OK;
    }
    return s2x_reject(context, given ? context->host->option(context, "dataform") : asked,
                      "can't find the Dataform compiler %s %s. Install it with `" INSTALL_COMMAND
                      "`, or give its path with --dataform",
                      given ? "at" : "on", given ? given : "PATH");
}

/* The start of what the compiler printed, on one line and without its colours. */
static const char *read_complaint(s2x_context *context, const char *path) {
    s2x_text text = {0};
    if (context->host->read_text(context, path, &text)) {
        return "";
    }
    text = s2x_text_trim(text);
    s2x_buffer line = {.context = context};
    for (size_t index = 0; index < text.size; index++) {
        if (line.size >= LONGEST_COMPLAINT && !s2x_is_continuation(text.data[index])) {
            break;
        }
        if (text.data[index] == '\033') {
            index += strcspn(text.data + index, "m");
        } else if (!s2x_is_space(text.data[index])) {
            s2x_append_byte(&line, text.data[index]);
        } else if (line.size && line.data[line.size - 1] != ' ') {
            s2x_append_byte(&line, ' ');
        }
    }
    return line.size ? s2x_format(context, ": %s", s2x_buffer_text(&line).data) : "";
}

/* A project's own JavaScript may print ahead of the graph. */
static json_t *load_graph(const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return NULL;
    }
    json_t *graph = NULL;
    for (int previous = '\n', next = 0; !graph && (next = fgetc(file)) != EOF; previous = next) {
        if (previous != '\n' || next != '{') {
            continue;
        }
        long after_brace = ftell(file);
        (void)ungetc(next, file);
        graph = json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
        if (!json_is_object(json_object_get(graph, "projectConfig"))) {
            json_decref(graph);
            graph = NULL;
            (void)fseek(file, after_brace, SEEK_SET);
        }
    }
    (void)fclose(file);
    return graph;
}

/* One compile. */
typedef struct compile_job {
    s2x_context *context;
    dataform_compiler *compiler;
    const project_copy *copy;
    const char *program;
    const char *graph_path;
    const char *error_path;
    uint64_t seconds;
    int64_t deadline; /* in milliseconds */
} compile_job;

static s2x_status give_up(const compile_job *job, const char *why) {
    s2x_process_stop(&job->compiler->process);
    job->compiler->failure = why;
    return S2X_GATE_FAILED;
}

/* Ours, with TMPDIR beside the copy, since `dataform compile` leaves temporary folders behind. */
static const char **child_environment(s2x_context *context, const project_copy *copy) {
    S2X_ARRAY(const char *) variables = {0};
    for (char **variable = s2x_environment(); variable && *variable; variable++) {
        if (strncmp(*variable, "TMPDIR=", strlen("TMPDIR=")) != 0) {
            S2X_PUSH(context, variables) = *variable;
        }
    }
    const char *temporary = s2x_format(context, "TMPDIR=%s", real_path(context, copy->folder));
    S2X_PUSH(context, variables) = temporary;
    S2X_PUSH(context, variables) = NULL;
    return variables.items;
}

static s2x_status start_program(const compile_job *job, const char *const *arguments,
                                const char *output_path) {
    s2x_command command = {arguments, child_environment(job->context, job->copy), output_path,
                           job->error_path};
    int error = s2x_process_start(&job->compiler->process, &command);
    return error ? give_up(job, s2x_format(job->context, "can't run %s: %s", job->program,
                                           strerror(error)))
                 : S2X_OK;
}

/* Between two waits: shows the progress, and stops at the time limit. */
static s2x_status keep_waiting(const compile_job *job, uint32_t files_done) {
    dataform_compiler *compiler = job->compiler;
    uint32_t actions = job->context->run->action_count;
    uint32_t done =
        compiler->compiles_done * actions + (files_done < actions ? files_done : actions);
    if (job->context->host->report_progress(job->context, done,
                                            compiler->compiles_planned * actions)) {
        return S2X_FAILED;
    }
    compiler->out_of_time = s2x_milliseconds_now() > job->deadline;
    if (compiler->out_of_time) {
        return give_up(job, s2x_format(job->context,
                                       "%s did not finish in %" PRIu64 " s; see --verify-timeout",
                                       job->program, job->seconds));
    }
    return S2X_OK;
}

/* Waits until the program has ended, and takes the graph that it left. */
static s2x_status await_exit(const compile_job *job) {
    s2x_context *context = job->context;
    dataform_compiler *compiler = job->compiler;
    while (!s2x_process_wait(&compiler->process, PAUSE_MILLISECONDS)) {
        s2x_status status = keep_waiting(job, 0);
        if (status) {
            return status;
        }
    }
    s2x_process_stop(&compiler->process);
    int status = compiler->process.status;
    const char *complaint = read_complaint(context, job->error_path);
    if (!WIFEXITED(status)) {
        return give_up(job, s2x_format(context, "%s was ended by signal %d%s", job->program,
                                       WTERMSIG(status), complaint));
    }
    compiler->graph = load_graph(job->graph_path);
    const json_t *listed = compile_errors(compiler->graph);
    if (compiler->graph && (WEXITSTATUS(status) == 0 || json_array_size(listed))) {
        return S2X_OK;
    }
    return give_up(job, s2x_format(context, "%s exited with status %d%s%s", job->program,
                                   WEXITSTATUS(status),
                                   compiler->graph ? "" : " and printed no graph", complaint));
}

static s2x_status run_command_line_tool(const compile_job *job) {
    /* Its own limit, a minute by default, must not come before ours. */
    const char *limit = s2x_format(job->context, "%" PRIu64 "s", job->seconds + GRACE_SECONDS);
    const char *project = real_path(job->context, job->copy->project);
    const char *arguments[] = {job->program, "compile", project, "--json",
                               "--timeout",  limit,     NULL};
    s2x_status status = start_program(job, arguments, job->graph_path);
    return status ? status : await_exit(job);
}

static s2x_status start_node(const compile_job *job) {
    s2x_context *context = job->context;
    const char *script = join_path(context, real_path(context, job->copy->folder), "compile.cjs");
    if (!save_text(script, s2x_text_from((const char *)compile_script))) {
        return give_up(job, s2x_format(context, "can't write %s: %s", script, strerror(errno)));
    }
    /* The core makes many short-lived objects, and more room for them saves a third of the time. */
    const char *arguments[] = {job->program,    "--max-semi-space-size=64",
                               script,          real_path(context, job->copy->project),
                               job->graph_path, NULL};
    return start_program(job, arguments, NULL);
}

/* compile.cjs describes what is said on the channel. */
static s2x_status call_core(const compile_job *job) {
    s2x_process *node = &job->compiler->process;
    s2x_status status = node->id ? S2X_OK : start_node(job);
    if (status || !s2x_process_send(node, s2x_text_from("\n"))) {
        return status ? status : await_exit(job);
    }
    for (uint32_t files_done = 0; !status; status = keep_waiting(job, files_done)) {
        char answer[BUFSIZ];
        ssize_t count = s2x_process_receive(node, answer, sizeof answer, PAUSE_MILLISECONDS);
        if (!count) {
            return await_exit(job);
        }
        if (count > 0 && answer[count - 1] == '\n') {
            job->compiler->graph = load_graph(job->graph_path);
            return job->compiler->graph ? S2X_OK : give_up(job, "the core gave no graph");
        }
        files_done += count > 0 ? (uint32_t)count : 0;
    }
    return status;
}

static compile_job begin_job(s2x_context *context, dataform_compiler *compiler,
                             const project_copy *copy, const char *program) {
    uint64_t seconds = compiler->seconds
                           ? compiler->seconds
                           : BASE_SECONDS + context->run->action_count / ACTIONS_PER_SECOND;
    seconds = seconds < LONGEST_SECONDS ? seconds : LONGEST_SECONDS;
    compile_job job = {.context = context,
                       .compiler = compiler,
                       .copy = copy,
                       .program = program,
                       .graph_path = join_path(context, copy->folder, GRAPH_FILE),
                       .error_path = join_path(context, copy->folder, ERROR_FILE),
                       .seconds = seconds,
                       .deadline = s2x_milliseconds_now() + (int64_t)seconds * 1000};
    json_decref(compiler->graph);
    compiler->graph = NULL;
    compiler->failure = NULL;
    (void)unlink(job.graph_path);
    return job;
}

static s2x_status compile_either_way(s2x_context *context, dataform_compiler *compiler,
                                     const project_copy *copy) {
    bool core_only = s2x_option_is(context, "verify-with", "core") || !compiler->command_line_tool;
    if (core_only && !copy->has_core) {
        compiler->failure = "@dataform/core is not installed; run `" INSTALL_COMMAND "`";
        return S2X_GATE_FAILED;
    }
    const char *core_failure = NULL;
    if (compiler->node && copy->has_core) {
        compile_job job = begin_job(context, compiler, copy, compiler->node);
        s2x_status status = call_core(&job);
        if (status != S2X_GATE_FAILED || core_only || compiler->out_of_time) {
            return status;
        }
        core_failure = compiler->failure;
        compiler->node = NULL;
    }
    compile_job job = begin_job(context, compiler, copy, compiler->command_line_tool);
    s2x_status status = run_command_line_tool(&job);
    if (core_failure && !status) {
        s2x_warn(context, "VERIFY_FELL_BACK", s2x_at(NULL, 0),
                 "compiled with `dataform compile`, because %s", core_failure);
    }
    return status;
}

s2x_status compiler_run(s2x_context *context, dataform_compiler *compiler,
                        const project_copy *copy) {
    if (compiler->compiles_planned <= compiler->compiles_done) {
        compiler->compiles_planned = compiler->compiles_done + 1;
    }
    s2x_status status = compile_either_way(context, compiler, copy);
    compiler->compiles_done++;
    return status;
}

void compiler_release(dataform_compiler *compiler) {
    s2x_process_stop(&compiler->process);
    json_decref(compiler->graph);
    compiler->graph = NULL;
}
