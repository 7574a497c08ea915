/* A probe is a compile with other settings: other values of the variables, or a dataset suffix.
 *
 * The other value of a variable is its present one with a marker at the end, and the suffix is a
 * marker too. With the markers erased, the graph must be the one that the source asks for, so the
 * usual comparison applies. Where the markers stood then shows which variable gave each value, even
 * if two variables are equal today, and which names a trial moves. */
#ifndef DATAFORM_VERIFY_PROBE_H
#define DATAFORM_VERIFY_PROBE_H

#include "verify/copy.h"

#include <jansson.h>

/* Where a marker stood. */
typedef struct probe_mark {
    uint32_t offset; /* in the text without markers */
    const char *key; /* of the variable; NULL for the suffix */
} probe_mark;

typedef S2X_ARRAY(probe_mark) probe_marks;

typedef struct probed_variable {
    const char *key;
    const char *value; /* in the project's settings; "" if it has none */
    bool is_held;      /* a guard has refused another value, so it keeps its own */
} probed_variable;

typedef struct compile_probe {
    bool has_suffix;
    S2X_ARRAY(probed_variable *) variables;
    s2x_map by_key;
    s2x_map marks; /* by the address of a string of the graph */
} compile_probe;

/* ---- markers.c */

/* The marker of the variable with this index in `variables`, and that of the suffix. */
const char *variable_marker(s2x_context *context, uint32_t index);
#define SUFFIX_MARKER "zq2xqz"

/* Takes the markers out of all strings of a graph, and notes where they stood. */
void erase_markers(s2x_context *context, compile_probe *probe, json_t *graph);

/* `probe` may be NULL. */
probe_marks marks_of(const compile_probe *probe, const json_t *string);

/* ---- probe_settings.c */

/* Gives the copy the probe's settings. Returns false if they can't be written. */
bool write_probe_settings(s2x_context *context, const project_copy *copy,
                          const compile_probe *probe);

#endif
