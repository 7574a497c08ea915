/* From the lexer to the SQLX emitter: the defaults, the idioms, and every strategy. */
#include "fuzz.h"

s2x_session *fuzz_open_session(unsigned variant) {
    /* clang-format off */
    static const char *const options[FUZZ_VARIANTS][16] = {
        {NULL},
        {"declare-external", "true", "default-project", "p", "default-dataset", "d"},
        {"insert-strategy", "incremental", "merge-strategy", "incremental-when-safe",
         "plain-create", "declaration", "if-not-exists", "table", "init-project", "true"},
    };
    /* clang-format on */
    return fuzz_session_with(variant ? "migrate" : "convert", options[variant]);
}
