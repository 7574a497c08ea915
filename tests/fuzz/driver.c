/* Converts each input as one file. The sanitizers look for faults of memory; this adds that no SQL
 * may end the run, since a bad file must fail alone. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

s2x_session *fuzz_session_with(const char *pipeline, const char *const *options) {
    const char *const pipelines[] = {pipeline, NULL};
    s2x_session *session = s2x_session_open(pipelines, NULL);
    for (; *options; options += 2) {
        s2x_session_set(session, options[0], options[1]);
    }
    return session;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static s2x_session *sessions[FUZZ_VARIANTS];
    for (unsigned variant = 0; variant < FUZZ_VARIANTS; variant++) {
        if (!sessions[variant]) {
            sessions[variant] = fuzz_open_session(variant);
        }
        s2x_result *result =
            s2x_convert_string(sessions[variant], "input.sql", (const char *)data, size);
        if (s2x_result_outcome(result) == S2X_OUTCOME_ERROR || !s2x_result_report(result, "json")) {
            fprintf(stderr, "variant %u: %s\n", variant, s2x_result_error(result));
            abort();
        }
        s2x_result_free(result);
    }
    return 0;
}
