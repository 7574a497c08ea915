/* The preprocessor: later stages see the SQL that ran, and only emitters see its variables. */
#include "engines/logic.h"
#include "placeholders/patterns.h"
#include "placeholders/verdicts.h"
#include "stages.h"

typedef struct render_state {
    template_options options;
    template_engines engines;
} render_state;

static s2x_status start(s2x_context *context) {
    render_state *state = context->state = S2X_NEW(context, render_state, 1);
    return options_load(context, &state->options) ? S2X_FAILED
                                                  : engines_start(context, &state->engines);
}

static void finish(s2x_context *context) {
    render_state *state = context->state;
    if (state) {
        engines_stop(&state->engines);
    }
}

static bool may_be_template(const template_options *options, s2x_text text) {
    return s2x_text_has(text, '{') || s2x_text_has(text, '@') || s2x_text_has(text, '$') ||
           s2x_syntax_is_on(options->enabled, S2X_SYNTAX_FORMAT) || options->patterns;
}

static s2x_status preprocess(s2x_context *context) {
    render_state *state = context->state;
    s2x_file *file = context->file;
    if (file->flags & S2X_FILE_UNRENDERED) { /* as legacy SQL is */
        return S2X_OK;
    }
    template_options options = options_for_file(context, &state->options);
    if (!may_be_template(&options, file->text)) {
        return S2X_OK;
    }
    mark_list marks = {0};
    if (patterns_mark(context, &options, &marks)) {
        return S2X_FAILED;
    }
    filling result = fill_placeholders(context, &options, marks, false);
    s2x_syntax language;
    if (needs_engine(&state->engines, &result, &language)) {
        options.enabled |= 1U << language; /* for --suggest, it may be off */
        s2x_status status = render_logic(context, &state->engines, &options, &result, &marks);
        if (status != S2X_OK) {
            return status == S2X_FAILED ? status : S2X_OK;
        }
        if (patterns_mark(context, &options, &marks)) {
            return S2X_FAILED;
        }
        result = fill_placeholders(context, &options, marks, true);
    }
    if (apply_filling(context, &result)) {
        return S2X_FAILED;
    }
    report_verdicts(context, &result, false);
    return S2X_OK;
}

const s2x_stage render_stage = {
    .name = "templates.render",
    .former_name = "bigquery.templates",
    .brings = "bigquery.legacy-sql",
    .summary = "Renders templates and query parameters, and remembers where the variables were",
    .kind = S2X_STAGE_PREPROCESSOR,
    .options = template_option_rows,
    .codes = template_codes,
    .start = start,
    .run = preprocess,
    .finish = finish,
};
