/* The `tasks` option: each input is its list of entries, applied to a few files. A bad entry may
 * end the run, but only with a message that names its place. */
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define SOURCE(name, sql)                                                                          \
    {                                                                                              \
        name, {                                                                                    \
            sql, sizeof(sql) - 1                                                                   \
        }                                                                                          \
    }

static const s2x_source sources[] = {
    SOURCE("a.sql", "SELECT day, n FROM raw.{{ name }} WHERE env = '{{ env }}' AND n > @p"),
    SOURCE("d/b.sql", "CREATE TABLE IF NOT EXISTS d.t (day DATE, n INT64) PARTITION BY day"),
    SOURCE("d/c.sql", "x + 1; -- a body"),
};

static void convert_with(const char *options) {
    const s2x_layer layers[] = {{"migrate", NULL}, {"fuzzed", options}};
    s2x_session *session = s2x_session_open_layers(layers, 2, NULL);
    s2x_result *result = s2x_convert_sources(session, sources, sizeof sources / sizeof *sources);
    const char *error = s2x_result_error(result);
    if (error && strncmp(error, "fuzzed:", 7) != 0 && strncmp(error, "cannot read ", 12) != 0) {
        fprintf(stderr, "%s\n", error);
        abort();
    }
    s2x_result_free(result);
    s2x_session_free(session);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *options = NULL;
    if (asprintf(&options, "options: {templates: [jinja], vars: {env: prod}, tasks: [%.*s]}",
                 (int)size, (const char *)data) > 0) {
        convert_with(options);
        free(options);
    }
    return 0;
}
