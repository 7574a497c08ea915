/* Tasks from a spreadsheet: each input is the CSV file of `tasks`, and then of a `for-each`. A bad
 * one may end the run, but only with a message about a file. */
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define SQL "SELECT day, n FROM raw.{{ name }} WHERE n > @p"

static char path[] = "/tmp/sql2sqlx-fuzz-XXXXXX.csv";

static void remove_sheet(void) {
    unlink(path);
}

static s2x_session *open_session(const char *before_path, const char *after_path) {
    char options[256];
    snprintf(options, sizeof options, "options: {templates: [jinja], tasks: [%s%s%s]}", before_path,
             path, after_path);
    const s2x_layer layers[] = {{"migrate", NULL}, {"fuzzed", options}};
    return s2x_session_open_layers(layers, 2, NULL);
}

static void convert_with(const s2x_session *session) {
    static const s2x_source sources[] = {{"a.sql", {SQL, sizeof SQL - 1}},
                                         {"b.sql", {SQL, sizeof SQL - 1}}};
    s2x_result *result = s2x_convert_sources(session, sources, sizeof sources / sizeof *sources);
    const char *error = s2x_result_error(result);
    if (error && !strstr(error, strrchr(path, '/') + 1) && strncmp(error, "fuzzed:", 7) != 0 &&
        strncmp(error, "cannot read ", 12) != 0) {
        fprintf(stderr, "%s\n", error);
        abort();
    }
    s2x_result_free(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static int sheet;
    static s2x_session *as_tasks;
    static s2x_session *as_items;
    if (!as_tasks) {
        sheet = mkstemps(path, (int)strlen(".csv"));
        atexit(remove_sheet);
        /* Python would take a tenth of a second to start for an input that needs it. */
        setenv("SQL2SQLX_PYTHON", "/bin/false", 1);
        as_tasks = open_session("", "");
        as_items = open_session("{path: a.sql, table: 'd.{{ name }}', for-each: ", "}");
    }
    if (pwrite(sheet, data, size, 0) != (ssize_t)size || ftruncate(sheet, (off_t)size)) {
        abort();
    }
    convert_with(as_tasks);
    convert_with(as_items);
    return 0;
}
