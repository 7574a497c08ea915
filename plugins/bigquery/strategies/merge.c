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
                "has other columns. The message says which, and the MERGE stays an operation.",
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
    s2x_action *trial = begin_incremental(context, draft);
    for (uint32_t index = 0; index < shape.keys.count; index++) {
        s2x_add_setting(context, trial, S2X_SETTING_UNIQUE_KEY, S2X_FORM_TEXT, (s2x_text){0},
                        cursor_name(&at, shape.keys.items[index]));
    }
    return S2X_OK;
}

static s2x_status confirm(s2x_context *context, s2x_action *action) {
    const s2x_statement *merge = s2x_main_statement(action);
    merge_shape shape = read_merge_shape(cursor_for_span(context, action->file, merge->span));
    const char *reason = NULL;
    column_verdict verdict = check_target_columns(context, action, &shape.columns, false, &reason);
    if (verdict == COLUMNS_REFUSED) {
        s2x_warn(context, "MERGE_FALLBACK", s2x_at(action->file, merge->span.start),
                 "MERGE stays an operation because %s", reason);
        return S2X_DECLINED;
    }
    s2x_place place = {action->file, action, merge->span.start};
    const char *table = s2x_name_string(context, &action->target->name);
    s2x_warn(context, "MERGE_INCREMENTAL", place, "MERGE became an incremental of %s", table);
    s2x_warn(context, "TARGET_SCHEMA_REQUIRED", place, "%s must have exactly the columns %s%s",
             table, names_join(context, &shape.columns),
             verdict == COLUMNS_PROVED ? ", as its DDL in the input has" : "");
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
    .confirm = confirm,
};
