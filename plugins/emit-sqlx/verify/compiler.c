#include "verify/compiler.h"

#include "verify/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLLS_PER_SECOND = 50, GRACE_SECONDS = 10, LONGEST_COMPLAINT = 300 };

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *find_program(s2x_context *context, const char *name) {
    if (strchr(name, '/')) {
        return is_program(name) ? name : NULL;
    }
    const char *folders = getenv("PATH");
    while (folders && *folders) {
        size_t size = strcspn(folders, ":");
        const char *path = s2x_format(context, "%.*s/%s", (int)size, folders, name);
        if (size && is_program(path)) {
            return path;
        }
        folders += size + (folders[size] == ':');
    }
    return NULL;
}

/* Ours, with TMPDIR in the workspace, since the compiler leaves temporary folders behind. */
static const char **child_environment(s2x_context *context, const workspace *space) {
    S2X_ARRAY(const char *) variables = {0};
    for (char **variable = environ; variable && *variable; variable++) {
        if (strncmp(*variable, "TMPDIR=", strlen("TMPDIR=")) != 0) {
            S2X_PUSH(context, variables) = *variable;
        }
    }
    const char *temporary = s2x_format(context, "TMPDIR=%s", real_path(context, space->folder));
    S2X_PUSH(context, variables) = temporary;
    S2X_PUSH(context, variables) = NULL;
    return variables.items;
}

/* The child leads a process group, so that a time-out also ends the worker that it starts. */
static int spawn(const char *const *arguments, const char *const *environment, const char *output,
                 const char *errors, pid_t *child) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors, O_WRONLY | O_CREAT, 0600);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int error = posix_spawn(child, arguments[0], &files, &attributes, (char *const *)arguments,
                            (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Returns false if the child had to be killed. */
static bool wait_for(pid_t child, uint64_t seconds, int *status) {
    const struct timespec pause = {.tv_nsec = 1000000000 / POLLS_PER_SECOND};
    for (uint64_t polls = 0; polls / POLLS_PER_SECOND < seconds; polls++) {
        if (waitpid(child, status, WNOHANG) != 0) {
            return true;
        }
        nanosleep(&pause, NULL);
    }
    kill(-child, SIGKILL);
    waitpid(child, status, 0);
    return false;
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
        if (line.size >= LONGEST_COMPLAINT && (text.data[index] & 0xc0) != 0x80) {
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
        if (previous == '\n' && next == '{' && ungetc(next, file) != EOF) {
            graph = json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
        }
        if (graph && !json_is_object(json_object_get(graph, "projectConfig"))) {
            json_decref(graph);
            graph = NULL;
        }
    }
    (void)fclose(file);
    return graph;
}

const char *run_compiler(s2x_context *context, const char *program, const workspace *space,
                         uint64_t seconds, json_t **graph) {
    const char *output = join_path(context, space->folder, "graph.json");
    const char *errors = join_path(context, space->folder, "errors.txt");
    /* Its own limit, a minute by default, must not come before ours. */
    const char *limit = s2x_format(context, "%" PRIu64 "s", seconds + GRACE_SECONDS);
    const char *project = real_path(context, space->project);
    const char *arguments[] = {program, "compile", project, "--json", "--timeout", limit, NULL};
    pid_t child = 0;
    int error = spawn(arguments, child_environment(context, space), output, errors, &child);
    if (error) {
        return s2x_format(context, "can't run %s: %s", program, strerror(error));
    }
    int status = 0;
    if (!wait_for(child, seconds, &status)) {
        return s2x_format(context, "%s did not finish in %" PRIu64 " s; see --verify-timeout",
                          program, seconds);
    }
    if (!WIFEXITED(status)) {
        return s2x_format(context, "%s was ended by signal %d%s", program, WTERMSIG(status),
                          read_complaint(context, errors));
    }
    *graph = load_graph(output);
    const json_t *listed =
        json_object_get(json_object_get(*graph, "graphErrors"), "compilationErrors");
    if (*graph && (WEXITSTATUS(status) == 0 || json_array_size(listed))) {
        return NULL;
    }
    return s2x_format(context, "%s exited with status %d%s%s", program, WEXITSTATUS(status),
                      *graph ? "" : " and printed no graph", read_complaint(context, errors));
}
