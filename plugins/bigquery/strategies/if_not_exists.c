/* CREATE ... IF NOT EXISTS ... AS as a table or view, which every run rebuilds. */
#include "classifier/definition.h"
#include "stages.h"
#include "strategies/strategy.h"

static const s2x_option options[] = {
    {.name = "if-not-exists",
     .type = S2X_OPTION_TEXT,
     .fallback = "operations",
     .choices = "operations|table",
     .group = "Strategies",
     .help =
         "What CREATE ... IF NOT EXISTS ... AS becomes; a table or view is rebuilt on every run"},
    {0},
};

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *main = s2x_main_statement(draft);
    bool view_with_setup = main->kind == S2X_STATEMENT_CREATE_VIEW && main != draft->first;
    if (!(main->flags & S2X_STATEMENT_GUARDED) || view_with_setup ||
        !strategy_may_rebuild(context, draft)) {
        return S2X_DECLINED;
    }
    table_definition create = definition_read(context, main);
    if (definition_check(&create).code) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    definition_apply(&create, trial);
    s2x_warn(context, "IF_NOT_EXISTS", (s2x_place){draft->file, trial, main->span.start},
             "IF NOT EXISTS is dropped: the action rebuilds %s on every run",
             s2x_name_string(context, &main->target->name));
    return S2X_OK;
}

static s2x_status confirm(s2x_context *context, s2x_action *action) {
    const s2x_mention *write = strategy_find_changes(context, action->target->object)->write;
    if (!write) {
        return S2X_OK;
    }
    s2x_warn(context, "FALLBACK_OPERATIONS",
             s2x_at(action->file, s2x_main_statement(action)->span.start),
             "CREATE TABLE stays an operation because rebuilding %s would lose what %s:%u wrote in "
             "earlier runs",
             s2x_name_string(context, &action->target->name), write->statement->action->file->path,
             write->statement->line);
    return S2X_DECLINED;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "if-not-exists", "table");
}

const s2x_stage if_not_exists_stage = {
    .name = "bigquery.if-not-exists",
    .summary = "Makes a table or view of CREATE ... IF NOT EXISTS ... AS",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .needs = "objects",
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_CREATE_TABLE) | S2X_KIND(S2X_STATEMENT_CREATE_VIEW),
    .claim = claim,
    .confirm = confirm,
};
