/* A script that only prepares one final table, as that table with pre-operations. Never a view,
 * which outlives the variables and temporary functions of its script. */
#include "classifier/definition.h"
#include "stages.h"
#include "strategies/strategy.h"

static const s2x_option options[] = {
    {.name = "pre-operations",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Strategies",
     .help = "Move DECLARE, SET and CREATE TEMP ahead of one final table or incremental to its "
             "pre_operations"},
    {0},
};

/* The last statement of the setup, or NULL if more than setup precedes the table. A DROP of the
 * table itself may stand between the two. */
static const s2x_statement *find_setup_end(s2x_context *context, const s2x_action *draft) {
    const strategy_options *chosen = context->state;
    const s2x_statement *main = s2x_main_statement(draft);
    const s2x_statement *end = s2x_find_obstacle_to_setup(draft);
    if (end && !(chosen->drop_create && end->next == main && drop_prepares(context, end, main))) {
        return NULL;
    }
    const s2x_statement *last = NULL;
    for (const s2x_statement *statement = draft->first; statement != (end ? end : main);
         statement = statement->next) {
        last = statement;
    }
    return last;
}

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *main = s2x_main_statement(draft);
    if (!strategy_understands(draft) || (main->flags & S2X_STATEMENT_GUARDED)) {
        return S2X_DECLINED;
    }
    const s2x_statement *setup_end = find_setup_end(context, draft);
    if (!setup_end) {
        return S2X_DECLINED;
    }
    table_definition create = definition_read(context, main);
    if (definition_check(&create).code) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    definition_apply(&create, trial);
    trial->setup.end = setup_end->span.end;
    if (setup_end->next == main) {
        definition_warn_of_replacing(&create, trial);
    }
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "pre-operations", "true");
}

const s2x_stage pre_operations_stage = {
    .name = "bigquery.pre-operations",
    .summary = "Makes a table with pre-operations of a script that only prepares it",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_CREATE_TABLE),
    .claim = claim,
};
