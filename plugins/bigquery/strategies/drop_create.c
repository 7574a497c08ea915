/* `DROP TABLE IF EXISTS x; CREATE TABLE x AS ...` is how SQL without OR REPLACE rebuilds a table,
 * and one action does the same. */
#include "stages.h"
#include "strategies/strategy.h"
#include "syntax/parser.h"

static const s2x_option options[] = {
    {.name = "drop-create",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Strategies",
     .help = "Make one action of DROP ... IF EXISTS and the CREATE ... AS right after it"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "DROP_ABSORBED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "DROP folded into the next CREATE",
     .meaning = "The DROP only made room for the CREATE after it, so one action replaces both. A "
                "replacement cannot change a table's partitioning, as a DROP could.",
     .example = "DROP TABLE IF EXISTS sales.t;\nCREATE TABLE sales.t AS SELECT 1 AS n;",
     .remedy = "Nothing. If you change the partitioning later, drop the table by hand once."},
    {0},
};

bool drop_prepares(s2x_context *context, const s2x_statement *drop, const s2x_statement *create) {
    if (drop->kind != S2X_STATEMENT_DROP || drop->flags != S2X_STATEMENT_GUARDED || !drop->target ||
        drop->target->flags || !create->target ||
        !names_are_equal(&drop->target->name, &create->target->name)) {
        return false;
    }
    /* After the DROP a read of the table fails, and in one action it would not. */
    for (const s2x_mention *mention = create->mentions; mention; mention = mention->next) {
        if (mention != create->target && names_are_equal(&mention->name, &create->target->name)) {
            return false;
        }
    }
    parser parsing = {0};
    const s2x_node *dropped = parse_outline(&parsing, cursor_for_statement(context, drop));
    bool says_no_more = at_end(&parsing.at);
    return says_no_more &&
           dropped->variety ==
               parse_outline(&parsing, cursor_for_statement(context, create))->variety;
}

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    const s2x_action *next = draft->next;
    if (!next || (next->type != S2X_ACTION_TABLE && next->type != S2X_ACTION_VIEW) ||
        draft->first != draft->last || next->first != next->last ||
        !drop_prepares(context, draft->first, next->first)) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, next);
    s2x_warn(context, "DROP_ABSORBED", s2x_about_draft(trial),
             "the DROP is left out, since the action replaces %s",
             s2x_name_string(context, &trial->target->name));
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "drop-create", "true");
}

const s2x_stage drop_create_stage = {
    .name = "bigquery.drop-create",
    .summary = "Makes one action of DROP ... IF EXISTS and the CREATE after it",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .codes = codes,
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_DROP),
    .claim = claim,
};
