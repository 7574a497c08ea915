#include "airflow/helper.h"

#include "exports/entry.h"
#include "paths.h"

#include <limits.h>
#include <sql2sqlx/kit/places.h>
#include <stdlib.h>

/* On top of the limit for one file, Airflow gets this long to start. */
enum { START_SECONDS = 300, POLLS_IN_SECOND = 5, CHUNK_SIZE = 64 * 1024, LONGEST_LINE = 256 << 20 };

typedef enum { LINE_READ, LINE_NONE, LINE_FAILED } line_outcome;

static line_outcome receive_more(airflow_helper *helper) {
    s2x_context *context = helper->context;
    s2x_buffer *received = &helper->received;
    uint64_t seconds =
        strtoul(s2x_option_text(context, "airflow-timeout"), NULL, 10) + START_SECONDS;
    s2x_buffer_reserve(received, CHUNK_SIZE);
    for (uint64_t polls = 0; polls / POLLS_IN_SECOND < seconds && received->size < LONGEST_LINE;
         polls++) {
        if (context->host->report_progress(context, helper->done, helper->total)) {
            return LINE_FAILED;
        }
        ssize_t size = s2x_process_receive(helper->process, received->data + received->size,
                                           CHUNK_SIZE, 1000 / POLLS_IN_SECOND);
        if (size >= 0) {
            received->size += (size_t)size;
            return size ? LINE_READ : LINE_NONE;
        }
    }
    return LINE_NONE;
}

static line_outcome read_line(airflow_helper *helper, s2x_text *line) {
    s2x_buffer *received = &helper->received;
    for (size_t searched = helper->read_size;;) {
        const char *end = searched < received->size
                              ? memchr(received->data + searched, '\n', received->size - searched)
                              : NULL;
        if (end) {
            *line = (s2x_text){received->data + helper->read_size,
                               (size_t)(end - received->data) - helper->read_size};
            helper->read_size += line->size + 1;
            return LINE_READ;
        }
        if (helper->read_size) {
            received->size -= helper->read_size;
            memmove(received->data, received->data + helper->read_size, received->size);
            helper->read_size = 0;
        }
        searched = received->size;
        line_outcome outcome = receive_more(helper);
        if (outcome != LINE_READ) {
            return outcome;
        }
    }
}

const s2x_value *helper_next(airflow_helper *helper) {
    s2x_context *context = helper->context;
    for (;;) {
        s2x_text line;
        const char *problem = "it stopped before it had loaded all DAGs";
        line_outcome outcome = read_line(helper, &line);
        const s2x_value *message =
            outcome == LINE_READ ? context->host->parse_json(context, line, &problem) : NULL;
        const s2x_value *error = find_field(message, "error");
        if (!message || error) {
            if (outcome != LINE_FAILED) {
                s2x_fail(context, "Airflow does not work here: %s", error ? error->text : problem);
            }
            return NULL;
        }
        const s2x_value *done = find_field(message, "done");
        const s2x_value *total = find_field(message, "total");
        if (!done || !total) {
            return message;
        }
        helper->done = (uint32_t)strtoul(done->text, NULL, 10);
        helper->total = (uint32_t)strtoul(total->text, NULL, 10);
    }
}

static line_outcome try_python(airflow_helper *helper, const char *python) {
    /* The helpers' folder takes the place of the current one, from which nothing is to be run. */
    static const char script[] =
        "import sys; sys.path[:] = [sys.argv.pop(1), *filter(None, sys.path)]\n"
        "from airflow_helper.main import main; main()";
    s2x_context *context = helper->context;
    /* With a fixed seed, a DAG that loops over a set gives the same tasks on every run. */
    const char *arguments[] = {"/usr/bin/env",
                               "PYTHONHASHSEED=0",
                               python,
                               "-B",
                               "-c",
                               script,
                               s2x_beside_plugin(context, "../helpers"),
                               context->input->location,
                               s2x_option_text(context, "airflow-timeout"),
                               s2x_option_text(context, "run-date") ? "yes" : "no",
                               NULL};
    s2x_text greeting;
    line_outcome outcome =
        s2x_process_start(helper->process, &(s2x_command){.arguments = arguments})
            ? LINE_NONE
            : read_line(helper, &greeting);
    if (outcome != LINE_READ) {
        s2x_process_stop(helper->process);
    }
    return outcome;
}

/* The one that the user chose; or else the one beside the `airflow` command, then that on PATH. */
static path_list list_pythons(s2x_context *context) {
    path_list pythons = {0};
    const char *chosen = s2x_option_text(context, "airflow-python");
    if (chosen) {
        path_list_add(context, &pythons, chosen);
        return pythons;
    }
    const char *command = s2x_find_program(context, "airflow");
    char real[PATH_MAX];
    if (command && realpath(command, real)) {
        int size = (int)(path_last_part(real) - real);
        path_list_add(context, &pythons, s2x_format(context, "%.*spython3", size, real));
    }
    path_list_add(context, &pythons, "python3");
    return pythons;
}

/* One line of JSON. With no data, the run has failed. */
static s2x_text read_variables(s2x_context *context) {
    const char *location = s2x_option_text(context, "airflow-variables");
    if (!location) {
        return s2x_text_from("{}\n");
    }
    const s2x_value *variables = context->host->read_data(context, location, S2X_DATA_JSON);
    if (variables && (variables->kind != S2X_VALUE_MAP || variables->next)) {
        s2x_reject(context, variables,
                   "this is not one map of names and values, as `airflow variables export` writes");
        return (s2x_text){0};
    }
    s2x_buffer line = {.context = context};
    for (const char *byte = variables ? variables->document->text.data : ""; *byte; byte++) {
        s2x_append_text(&line, (s2x_text){*byte == '\n' || *byte == '\r' ? " " : byte, 1});
    }
    s2x_append(&line, "\n");
    return variables ? s2x_buffer_text(&line) : (s2x_text){0};
}

s2x_status helper_start(airflow_helper *helper) {
    s2x_context *context = helper->context;
    s2x_text variables = read_variables(context);
    if (!variables.data) {
        return S2X_FAILED;
    }
    path_list pythons = list_pythons(context);
    for (uint32_t index = 0; index < pythons.count; index++) {
        line_outcome outcome = try_python(helper, pythons.items[index]);
        if (outcome != LINE_NONE) {
            /* If the helper is gone, the wait for its next message finds that out. */
            s2x_process_send(helper->process, variables);
            return outcome == LINE_READ ? S2X_OK : S2X_FAILED;
        }
    }
    return s2x_fail(context,
                    "%s is no Python 3.9 or later with Airflow; activate the environment that "
                    "loads your DAGs, or name its Python with --airflow-python",
                    pythons.items[0]);
}
