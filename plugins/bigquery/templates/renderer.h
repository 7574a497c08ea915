/* Turns a template into the SQL that ran, and records where each value came from. */
#ifndef BIGQUERY_TEMPLATES_RENDERER_H
#define BIGQUERY_TEMPLATES_RENDERER_H

#include "templates/syntax.h"

typedef struct template_options {
    uint32_t enabled;   /* a bit for each syntax that is on */
    s2x_map variables;  /* a name, to its s2x_value */
    s2x_map parameters; /* likewise; these ignore case, as in BigQuery */
} template_options;

/* Why a substitution is worth a warning. */
typedef enum {
    FINDING_NONE,
    FINDING_DETECTED,           /* its syntax is off, so the file cannot run */
    FINDING_DETECTED_IN_STRING, /* its syntax is off, and it stays text */
    FINDING_POSSIBLE_IN_STRING, /* the same, in a syntax that ordinary strings look like */
    FINDING_LOGIC,
    FINDING_UNSET,
    FINDING_UNSET_IN_STRING,
    FINDING_TEXT_IN_STRING, /* it is no plain placeholder, and may be the string's own text */
    FINDING_PARAMETER_UNSET
} finding;

typedef struct rendering {
    s2x_text text; /* scratch, like the arrays; unset when no byte has changed */
    S2X_ARRAY(s2x_substitution) substitutions;
    S2X_ARRAY(finding) findings; /* one for each substitution */
    uint32_t detected;           /* a bit for each syntax with a FINDING_DETECTED */
    bool unrendered;
} rendering;

rendering render_template(s2x_context *context, const template_options *options, s2x_text source);

/* Warns of the findings, once `context->file` has the rendered text. */
void report_findings(s2x_context *context, const rendering *result);

extern const s2x_code template_codes[];

#endif
