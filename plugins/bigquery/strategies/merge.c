/* MERGE as an incremental with a unique key, where merge_shape.c can prove that it is one. */
#include "stages.h"
#include "strategies/strategy.h"

static const s2x_option options[] = {
    {.name = "merge-strategy",
     .type = S2X_OPTION_TEXT,
     .fallback = "operations",
     .choices = "operations|incremental-when-safe",
     .group = "Strategies",
     .help = "What MERGE becomes"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "MERGE_INCREMENTAL",
     .severity = S2X_SEVERITY_NOTE,
     .title = "MERGE became an incremental",
     .meaning = "The MERGE updates every column on equal keys and inserts the other rows, which is "
                "what an incremental with a unique key does. Unlike the MERGE, it creates the "
                "table if there is none.",
     .example = "MERGE sales.totals t USING (SELECT id, total FROM sales.fresh) s ON t.id = "
                "s.id\nWHEN MATCHED THEN UPDATE SET id = s.id, total = s.total\nWHEN NOT MATCHED "
                "THEN INSERT (id, total) VALUES (s.id, s.total);",
     .remedy = "Nothing, beyond the check that TARGET_SCHEMA_REQUIRED asks for."},
    {.name = "MERGE_FALLBACK",
     .severity = S2X_SEVERITY_WARNING,
     .title = "MERGE is not a plain upsert",
     .meaning = "One of the six obligations for an incremental does not hold, or the table's DDL "
                "has other columns, or something that a first run would lose. The message says "
                "which, and the MERGE stays an operation.",
     .example = "MERGE sales.totals t USING sales.fresh s ON t.id = s.id WHEN MATCHED THEN DELETE;",
     .remedy = "Leave it as an operation, or rewrite it to meet the obligation."},
    {0},
};

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *merge = s2x_main_statement(draft);
    if (!strategy_may_rebuild(context, draft)) {
        return S2X_DECLINED;
    }
    cursor at = cursor_for_statement(context, merge);
    merge_shape shape = read_merge_shape(at);
    if (shape.failed) {
        s2x_warn(context, "MERGE_FALLBACK", s2x_at(draft->file, merge->span.start),
                 "MERGE stays an operation because obligation %u fails: %s", shape.failed,
                 shape.reason);
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    s2x_use_query_as_body(trial);
    strategy_propose(context, trial, "MERGE_FALLBACK");
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "merge-strategy", "incremental-when-safe");
}

const s2x_stage merge_stage = {
    .name = "bigquery.merge",
    .summary = "Makes an incremental of a MERGE that is provably an upsert",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_MERGE),
    .claim = claim,
    .brings = "bigquery.partitions bigquery.tables",
};
