/* All five template syntaxes, with values that are empty, dotted, quoted or more than a token. */
#include "fuzz.h"

s2x_session *fuzz_open_session(unsigned variant) {
    /* clang-format off */
    static const char *const options[FUZZ_VARIANTS][20] = {
        {"templates", "jinja,at", "vars", "a=d", "vars", "b=p.d", "vars", "c=", "vars", "d=x' , 'y",
         "parameters", "p=DATE('2025-01-01')", "declare-external", "true"},
        {"templates", "go,shell", "vars", "a=1; SELECT 2", "vars", "b=`p.d`", "vars", "c=-- \\",
         "insert-strategy", "incremental"},
        {"templates", "format", "vars", "a=t", "vars", "b=FROM d.t", "vars", "c=${\n}",
         "init-project", "true"},
    };
    /* clang-format on */
    return fuzz_session_with("migrate", options[variant]);
}
