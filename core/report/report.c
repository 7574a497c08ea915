/* Picks the report's format and saves it. */
#include "report/report.h"

#include "base/files.h"
#include "base/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

const s2x_code report_failed_file = {
    "FILE_FAILED", S2X_SEVERITY_ERROR, "file that could not be read",
    "The file could not be read, decoded or split into tokens, so it was left out.",
    .remedy = "Mend the file at the position given, or name its encoding with `--encoding`."};

typedef struct dump {
    s2x_buffer *out;
    json_t *value;
    size_t flags;
} dump;

static s2x_status append_dump(s2x_context *context, void *data) {
    const dump *wanted = data;
    s2x_buffer *out = wanted->out;
    /* Nearly every value fits the room that is left, and so is written only once. */
    for (size_t needed = 1024; wanted->value && needed;) {
        s2x_buffer_reserve(out, needed);
        size_t room = out->capacity - out->size - 1;
        needed = json_dumpb(wanted->value, out->data + out->size, room, wanted->flags);
        if (needed && needed <= room) {
            out->size += needed;
            return S2X_OK;
        }
    }
    return fail(context, OUT_OF_MEMORY);
}

s2x_status report_append_json(s2x_buffer *out, json_t *value, size_t flags) {
    s2x_status status =
        actor_protect(out->context, append_dump, &(dump){out, value, flags | JSON_ENCODE_ANY});
    json_decref(value);
    return status;
}

json_t *report_string(s2x_context *context, const char *string) {
    json_t *value = json_string(string ? string : "");
    return value || !string ? value : json_string(utf8_keep_repaired(context, string));
}

const char *report_failure_text(s2x_context *context, const s2x_failure *failure) {
    if (!failure->position.line) {
        return failure->message;
    }
    return s2x_format(context, "line %u, column %u: %s", failure->position.line,
                      failure->position.column, failure->message);
}

s2x_status report_render(s2x_buffer *out, const char *format) {
    return !strcmp(format, "json")       ? report_as_json(out)
           : !strcmp(format, "sarif")    ? report_as_sarif(out)
           : !strcmp(format, "markdown") ? report_as_markdown(out)
           : !strcmp(format, "html")     ? report_as_html(out)
                                         : fail(out->context, "unknown report format '%s'", format);
}

static bool is_same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

static bool is_an_input(const s2x_run *run, const struct stat *file) {
    struct stat input;
    for (uint32_t index = 0; S_ISREG(file->st_mode) && index < run->file_count; index++) {
        const s2x_sql_task *task = run->files[index]->task;
        const char *location =
            task->location || !task->input ? task->location : task->input->location;
        if (location && !stat(location, &input) && is_same_file(&input, file)) {
            return true;
        }
    }
    return false;
}

bool report_is_baseline(s2x_context *context) {
    const char *report_path = s2x_option_text(context, "report");
    const char *baseline_path = s2x_option_text(context, "baseline");
    struct stat report;
    struct stat baseline;
    return result_of(context)->request.as_command && report_path && baseline_path &&
           !stat(report_path, &report) && !stat(baseline_path, &baseline) &&
           S_ISREG(report.st_mode) && is_same_file(&report, &baseline);
}

bool report_is_withheld(s2x_context *context) {
    return result_of(context)->failed_gates.count && report_is_baseline(context);
}

/* The standard stream that writes to `file`, or -1. With `--report /dev/stdout >> log`, opening
 * or replacing the file would lose what the log holds. */
static int find_stream(const struct stat *file) {
    struct stat stream;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (!fstat(descriptor, &stream) && is_same_file(&stream, file)) {
            return descriptor;
        }
    }
    return -1;
}

/* `old` is what is at `path` now, or NULL. Returns zero or an errno. */
static int write_report(s2x_context *context, const char *path, const struct stat *old,
                        s2x_text text) {
    int stream = !strcmp(path, "-") ? STDOUT_FILENO : old ? find_stream(old) : -1;
    if (stream >= 0 || (old && !S_ISREG(old->st_mode))) {
        int descriptor =
            stream >= 0 ? fcntl(stream, F_DUPFD_CLOEXEC, 0) : open(path, O_WRONLY | O_CLOEXEC);
        return descriptor < 0 ? errno : file_fill(descriptor, text);
    }
    const char *real = path_real(context, path);
    int error = file_make_parents(context, AT_FDCWD, path);
    return error ? error : file_replace(context, real ? real : path, text);
}

s2x_status report_save(s2x_context *context) {
    const char *path = s2x_option_text(context, "report");
    if (!path || report_is_withheld(context)) {
        return S2X_OK;
    }
    struct stat status;
    const struct stat *old = stat(path, &status) ? NULL : &status;
    if (old && is_an_input(context->run, old)) {
        return fail(context, "cannot write the report %s: it is an input file", path);
    }
    s2x_buffer out = {.context = context};
    if (report_render(&out, s2x_option_text(context, "report-format"))) {
        return S2X_FAILED;
    }
    int error = write_report(context, path, old, s2x_buffer_text(&out));
    return error ? fail(context, "cannot write the report %s: %s", path, strerror(error)) : S2X_OK;
}
