/* Blocks and column lineage, through the formats that carry columns. */
#include "fuzz.h"

s2x_session *fuzz_open_session(unsigned variant) {
    static const char *const options[FUZZ_VARIANTS][8] = {
        {"format", "json"},
        {"format", "openlineage", "default-dataset", "d"},
        {"format", "cypher", "templates", "jinja"},
    };
    return fuzz_session_with("lineage", options[variant]);
}
