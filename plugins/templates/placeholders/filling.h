/* Fills in a text's placeholders and query parameters, and records where each value stands. Logic
 * is only noticed: the text is then a guess at the SQL, good for finding names. */
#ifndef TEMPLATES_FILLING_H
#define TEMPLATES_FILLING_H

#include "options.h"
#include "placeholders/marks.h"

/* What a person must be told about a substitution. */
typedef enum {
    VERDICT_NONE,
    VERDICT_DETECTED,           /* its syntax is off, so the file cannot run */
    VERDICT_DETECTED_IN_STRING, /* its syntax is off, and it stays text */
    VERDICT_POSSIBLE_IN_STRING, /* the same, in a syntax that ordinary strings look like */
    VERDICT_LOGIC,
    VERDICT_UNSET,
    VERDICT_UNSET_IN_STRING,
    VERDICT_UNSET_IN_CODE,  /* it may be SQL, as xs[N] is */
    VERDICT_TEXT_IN_STRING, /* it is no plain placeholder, and may be the string's own text */
    VERDICT_PARAMETER_UNSET,
    VERDICT_COUNT
} verdict;

/* All of it is scratch. */
typedef struct filling {
    s2x_text source;
    s2x_text text;
    S2X_ARRAY(s2x_substitution) substitutions;
    S2X_ARRAY(verdict) verdicts; /* one for each substitution */
    uint32_t detected;           /* a bit for each syntax with a VERDICT_DETECTED */
    bool unrendered;
} filling;

/* Reads the text of `context->file`. With `is_rendered`, an engine has made that text, so only the
 * marks say which braces are its variables. */
filling fill_placeholders(s2x_context *context, const template_options *options, mark_list marks,
                          bool is_rendered);

/* Gives the file the filled text. */
s2x_status apply_filling(s2x_context *context, const filling *result);

#endif
