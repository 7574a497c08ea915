/* What the user and a file's task say about its template. */
#ifndef TEMPLATES_OPTIONS_H
#define TEMPLATES_OPTIONS_H

#include <sql2sqlx/kit.h>

/* The run has one of these. Each file gets a copy, with what its task adds. */
typedef struct template_options {
    uint32_t enabled;   /* a bit for each syntax that is on */
    s2x_map variables;  /* a name, to its s2x_value */
    s2x_map parameters; /* likewise; these ignore case, as in BigQuery */
    const struct placeholder_pattern *patterns;

    /* From the task. Its values hide the run's, and become no variables. */
    s2x_map constants;
    s2x_map constant_parameters;
    bool is_dated;
    bool is_literal; /* it is no template, and only its parameters are filled in */
} template_options;

extern const s2x_option template_option_rows[];

s2x_status options_load(s2x_context *context, template_options *options);

/* For `context->file`; scratch. */
template_options options_for_file(s2x_context *context, const template_options *of_run);

/* The task's value, or else the run's, or NULL. */
const s2x_value *options_find_value(const template_options *options, s2x_text name);

#endif
