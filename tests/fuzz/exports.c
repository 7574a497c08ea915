/* The importers: each input is an export, read in every format that we parse. */
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A bad export may end the run, but only with a message about that file. */
static void convert_from(const char *format, const char *path) {
    char options[64];
    snprintf(options, sizeof options, "options: {from: %s}", format);
    const s2x_layer layers[] = {{"migrate", NULL}, {"fuzzed", options}};
    s2x_session *session = s2x_session_open_layers(layers, 2, NULL);
    s2x_result *result = s2x_convert_file(session, path);
    const char *error = s2x_result_error(result);
    const char *name = strrchr(path, '/') + 1;
    if (error && strncmp(error, name, strlen(name)) != 0 && !strstr(error, path)) {
        fprintf(stderr, "%s\n", error);
        abort();
    }
    s2x_result_free(result);
    s2x_session_free(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("export", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size) {
        abort();
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    convert_from("scheduled-queries", path);
    convert_from("terraform", path);
    convert_from("catalog", path);
    convert_from("files", path);
    close(file);
    return 0;
}
