/* A strategy that makes each bare query an assertion, with settings that no built-in stage gives.
 */
#include <sql2sqlx/kit.h>

static void add_text(s2x_context *context, s2x_action *action, uint32_t key, const char *name,
                     const char *value) {
    s2x_add_setting(context, action, key, S2X_FORM_TEXT, s2x_text_from(name), s2x_text_from(value));
}

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = S2X_ACTION_ASSERTION;
    s2x_use_query_as_body(trial);
    add_text(context, trial, S2X_SETTING_LABEL, "team", "a");
    add_text(context, trial, S2X_SETTING_CUSTOM, "dataform.reservation", "none");
    add_text(context, trial, S2X_SETTING_CUSTOM, "airflow.pool", "small");
    return S2X_OK;
}

static const s2x_stage stage = {
    .name = "settler.assert",
    .summary = "Makes each bare query an assertion",
    .kind = S2X_STAGE_STRATEGY,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_QUERY),
    .claim = claim,
};

static const s2x_stage *const stages[] = {&stage, NULL};

S2X_PLUGIN("settler", "1.0.0", stages)
