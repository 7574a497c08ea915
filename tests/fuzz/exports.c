/* The importers: each input is an export, read in every format that we parse. */
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const formats[] = {"scheduled-queries", "terraform", "catalog", "files"};
enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static s2x_session *open_session(const char *format) {
    s2x_session *session = s2x_session_open((const char *const[]){"migrate", NULL}, NULL);
    s2x_session_set(session, "from", format);
    return session;
}

/* A bad export may end the run, but only with a message about that file. */
static void convert_with(const s2x_session *session, const char *path) {
    s2x_result *result = s2x_convert_file(session, path);
    const char *error = s2x_result_error(result);
    const char *name = strrchr(path, '/') + 1;
    if (error && strncmp(error, name, strlen(name)) != 0 && !strstr(error, path)) {
        fprintf(stderr, "%s\n", error);
        abort();
    }
    s2x_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Opening a session loads every plugin, which takes far longer than an input does. */
    static s2x_session *sessions[FORMAT_COUNT];
    int file = memfd_create("export", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size) {
        abort();
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (size_t index = 0; index < FORMAT_COUNT; index++) {
        sessions[index] = sessions[index] ? sessions[index] : open_session(formats[index]);
        convert_with(sessions[index], path);
    }
    close(file);
    return 0;
}
