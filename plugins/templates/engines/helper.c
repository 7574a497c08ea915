#include "engines/helper.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum { START_SECONDS = 60, CHUNK_SIZE = 64 * 1024 };

/* Feeds jansson the next line from the helper. */
typedef struct line_reader {
    s2x_process *process;
    int64_t deadline;
    bool is_whole;
    bool is_late;
    s2x_text unread;
    char chunk[CHUNK_SIZE];
} line_reader;

static size_t read_some(void *buffer, size_t size, void *data) {
    line_reader *reader = data;
    while (!reader->unread.size && !reader->is_whole) {
        reader->is_late = s2x_milliseconds_now() >= reader->deadline;
        ssize_t count = reader->is_late
                            ? 0
                            : s2x_process_receive(reader->process, reader->chunk, CHUNK_SIZE, 100);
        if (count == 0) {
            return (size_t)-1;
        }
        reader->unread = (s2x_text){reader->chunk, count > 0 ? (size_t)count : 0};
        reader->is_whole = s2x_text_has(reader->unread, '\n');
    }
    size = size < reader->unread.size ? size : reader->unread.size;
    memcpy(buffer, reader->unread.data, size);
    reader->unread = (s2x_text){reader->unread.data + size, reader->unread.size - size};
    return size;
}

static helper_outcome receive(engine_helper *helper, uint64_t seconds, json_t **answer) {
    seconds = seconds < INT32_MAX ? seconds : INT32_MAX;
    line_reader reader = {&helper->process,
                          .deadline = s2x_milliseconds_now() + 1000 * (int64_t)seconds};
    *answer = json_load_callback(read_some, &reader, JSON_ALLOW_NUL, NULL);
    if (*answer) {
        return HELPER_ANSWERED;
    }
    s2x_process_stop(&helper->process);
    return reader.is_late ? HELPER_TOO_SLOW : HELPER_ENDED;
}

static void send_line(engine_helper *helper, const char *line) {
    /* If the helper is gone, the wait for its answer finds that out. */
    if (s2x_process_send(&helper->process, s2x_text_from(line))) {
        s2x_process_send(&helper->process, s2x_text_from("\n"));
    }
}

/* Whether the command runs, and has its engine. */
static bool try_command(engine_helper *helper, const s2x_command *command) {
    json_t *greeting = NULL;
    if (s2x_process_start(&helper->process, command) != 0 ||
        receive(helper, START_SECONDS, &greeting) != HELPER_ANSWERED) {
        return false;
    }
    bool is_ready = json_is_true(json_object_get(greeting, "ready"));
    json_decref(greeting);
    if (is_ready) {
        send_line(helper, helper->setup);
    } else {
        s2x_process_stop(&helper->process);
    }
    return is_ready;
}

static bool try_python(engine_helper *helper, const char *python) {
    /* The helpers' folder takes the place of the current one, from which nothing is to be run. */
    static const char script[] =
        "import sys; sys.path[:] = [sys.argv[1], *filter(None, sys.path)]\n"
        "from jinja_helper.server import main; main()";
    /* With a fixed seed, a set prints in the same order on every run. */
    const char *arguments[] = {"/usr/bin/env", "PYTHONHASHSEED=0", python, "-B", "-c",
                               script,         helper->folder,     NULL};
    return try_command(helper, &(s2x_command){.arguments = arguments});
}

/* A virtual environment may hide the system's Python, and only one of them has Jinja2. */
static bool start_jinja(engine_helper *helper) {
    const char *chosen = getenv("SQL2SQLX_PYTHON");
    if (chosen && *chosen) {
        return try_python(helper, chosen);
    }
    for (const char *folders = getenv("PATH"); folders && *folders;) {
        int size = (int)strcspn(folders, ":");
        char path[PATH_MAX];
        if (size && snprintf(path, sizeof path, "%.*s/python3", size, folders) < PATH_MAX &&
            access(path, X_OK) == 0 && try_python(helper, path)) {
            return true;
        }
        folders += size + (folders[size] == ':');
    }
    return false;
}

static bool start_go(engine_helper *helper) {
    char path[PATH_MAX];
    const char *arguments[] = {path, NULL};
    return snprintf(path, sizeof path, "%s/go_helper", helper->folder) < PATH_MAX &&
           try_command(helper, &(s2x_command){.arguments = arguments});
}

helper_outcome helper_ask(engine_helper *helper, const json_t *request, json_t **answer) {
    char *line = json_dumps(request, JSON_COMPACT);
    pthread_mutex_lock(&helper->lock);
    if (!helper->process.watchdog && !helper->is_missing) {
        helper->is_missing =
            !(helper->language == S2X_SYNTAX_GO ? start_go(helper) : start_jinja(helper));
    }
    helper_outcome outcome = helper->is_missing ? HELPER_NOT_INSTALLED : HELPER_ENDED;
    if (!helper->is_missing && line) {
        send_line(helper, line);
        outcome = receive(helper, helper->seconds, answer);
    }
    pthread_mutex_unlock(&helper->lock);
    free(line);
    return outcome;
}
