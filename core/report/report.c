/* Picks the report's format and saves it. */
#include "report/report.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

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
                                         : fail(out->context, "unknown report format '%s'", format);
}

static bool is_an_input(const s2x_run *run, const char *path) {
    struct stat report;
    struct stat input;
    bool exists = !stat(path, &report) && S_ISREG(report.st_mode);
    for (uint32_t index = 0; exists && index < run->file_count; index++) {
        const char *location = source_of(run->files[index])->location;
        if (location && !stat(location, &input) && input.st_dev == report.st_dev &&
            input.st_ino == report.st_ino) {
            return true;
        }
    }
    return false;
}

s2x_status report_save(s2x_context *context) {
    const char *path = s2x_option_text(context, "report");
    s2x_buffer out = {.context = context};
    if (!path) {
        return S2X_OK;
    }
    if (is_an_input(context->run, path)) {
        return fail(context, "cannot write the report %s: it is an input file", path);
    }
    if (report_render(&out, s2x_option_text(context, "report-format"))) {
        return S2X_FAILED;
    }
    struct stat status;
    int error = 0;
    if (lstat(path, &status) || S_ISREG(status.st_mode)) {
        error = file_make_parents(context, AT_FDCWD, path);
        error = error ? error : file_replace(context, path, s2x_buffer_text(&out));
    } else {
        /* A link or a device, such as /dev/stdout, is written through and not replaced. */
        int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
        error = descriptor < 0 ? errno : file_fill(descriptor, s2x_buffer_text(&out));
    }
    return error ? fail(context, "cannot write the report %s: %s", path, strerror(error)) : S2X_OK;
}
