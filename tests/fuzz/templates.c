/* All template syntaxes and run dates, with values that are empty, dotted, quoted or more than a
 * token. */
#include "fuzz.h"

#include <stdlib.h>

s2x_session *fuzz_open_session(unsigned variant) {
    /* clang-format off */
    static const char *const options[FUZZ_VARIANTS][24] = {
        {"templates", "jinja,at", "vars", "a=d", "vars", "b=p.d", "vars", "c=", "vars", "d=x' , 'y",
         "parameters", "p=DATE('2025-01-01')", "declare-external", "true",
         "run-date", "CURRENT_DATE()"},
        {"templates", "go,shell", "vars", "a=1; SELECT 2", "vars", "b=`p.d`", "vars", "c=-- \\",
         "insert-strategy", "incremental", "first-run", "f"},
        {"templates", "format", "vars", "a=t", "vars", "b=FROM d.t", "vars", "c=${\n}",
         "init-project", "true", "placeholders", "<(?<name>[a-d])>", "placeholders", "%(?<text>%)"},
    };
    /* clang-format on */
    /* Python would take a tenth of a second to start for each input. Go's logic is rendered. */
    setenv("SQL2SQLX_PYTHON", "/bin/false", 1);
    return fuzz_session_with("migrate", options[variant]);
}
