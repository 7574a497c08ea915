/* INSERT ... SELECT as an incremental. */
#include "stages.h"
#include "strategies/strategy.h"
#include "syntax/parser.h"

static const s2x_option options[] = {
    {.name = "insert-strategy",
     .type = S2X_OPTION_TEXT,
     .fallback = "operations",
     .choices = "operations|incremental",
     .group = "Strategies",
     .help = "What INSERT ... SELECT becomes"},
    {.name = "protected",
     .type = S2X_OPTION_SWITCH,
     .fallback = "true",
     .group = "Strategies",
     .help = "Protect incrementals from a full refresh, which would replace their history"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "INSERT_INCREMENTAL",
     .severity = S2X_SEVERITY_NOTE,
     .title = "INSERT became an incremental",
     .meaning =
         "The action appends its query's rows on each run. Unlike the INSERT, it creates the table "
         "if there is none, and a full refresh rebuilds it unless it is protected.",
     .example = "INSERT INTO sales.log (day, n) SELECT CURRENT_DATE(), COUNT(*) FROM sales.orders;",
     .remedy = "Check that each run should append, as the INSERT did."},
    {.name = "INSERT_POSITIONAL",
     .severity = S2X_SEVERITY_WARNING,
     .title = "INSERT by position now matches by name",
     .meaning = "The INSERT has no column list, so it filled columns by position. The incremental "
                "matches them by name, and the input has no DDL to show that the two agree.",
     .example = "INSERT INTO sales.log SELECT day, n FROM sales.counts;",
     .remedy = "Check that the query's column names are the table's, in order. A column list or "
               "the table's DDL settles it."},
    {.name = "INSERT_FALLBACK",
     .severity = S2X_SEVERITY_WARNING,
     .title = "INSERT does not fit its table",
     .meaning =
         "An incremental writes every column of its table by name, and its first run builds the "
         "table from its query. This INSERT writes other columns than the table's DDL has, or that "
         "first run would lose something. The message says what, and the INSERT stays an "
         "operation.",
     .example = "CREATE TABLE IF NOT EXISTS sales.log (day DATE, n INT64);\nINSERT INTO sales.log "
                "(day) SELECT CURRENT_DATE();",
     .remedy = "List every column in the INSERT, or leave it as an operation."},
    {.name = "TARGET_SCHEMA_REQUIRED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table must have exactly these columns",
     .meaning = "An incremental writes every column of the existing table by name. If the table "
                "has a column that the query lacks, the run fails.",
     .example = "MERGE sales.totals t USING (SELECT id, total FROM sales.fresh) s ON t.id = "
                "s.id\nWHEN MATCHED THEN UPDATE SET id = s.id, total = s.total\nWHEN NOT MATCHED "
                "THEN INSERT (id, total) VALUES (s.id, s.total);",
     .remedy = "Compare the columns in the message with the table in BigQuery."},
    {0},
};

insert_plan plan_insert(cursor at) {
    parser parsing = {0};
    const s2x_node *insert = parse_outline(&parsing, at);
    const s2x_node *listed = s2x_node_child(insert, S2X_NODE_COLUMNS);
    insert_plan plan = {.positional = !listed};
    cursor query = cursor_within(&at, insert->last_child->tokens);
    if (plan.positional) {
        plan.reason = outputs_read(query, &plan.columns);
    } else {
        token_list wanted = {0};
        for (const s2x_node *name = listed->children; name; name = name->next) {
            S2X_PUSH(at.context, wanted) = name->tokens.first;
            S2X_PUSH(at.context, plan.columns) = cursor_name(&at, name->tokens.first);
        }
        plan.reason = outputs_rename(query, &wanted, &plan.renames);
    }
    if (!plan.reason) {
        plan.reason = names_check(at.context, &plan.columns);
    }
    return plan;
}

static s2x_status decline(s2x_context *context, const s2x_action *action, const char *code,
                          const char *reason) {
    s2x_warn(context, code, s2x_at(action->file, s2x_main_statement(action)->span.start),
             "INSERT stays an operation because %s", reason);
    return S2X_DECLINED;
}

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *insert = s2x_main_statement(draft);
    if (!strategy_may_rebuild(context, draft) || s2x_span_empty(insert->query)) {
        return S2X_DECLINED;
    }
    insert_plan plan = plan_insert(cursor_for_statement(context, insert));
    if (plan.reason) {
        return decline(context, draft, "FALLBACK_SELECT_ALIAS", plan.reason);
    }
    for (uint32_t index = 0; index < plan.columns.count; index++) {
        if (s2x_text_is(plan.columns.items[index], "_PARTITIONTIME")) {
            return decline(context, draft, "INSERT_FALLBACK",
                           "an incremental does not write _PARTITIONTIME");
        }
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    s2x_use_query_as_body(trial);
    strategy_propose(context, trial, "INSERT_FALLBACK");
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "insert-strategy", "incremental");
}

const s2x_stage insert_stage = {
    .name = "bigquery.insert",
    .summary = "Makes an incremental of INSERT ... SELECT",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_INSERT),
    .claim = claim,
    .brings = "bigquery.partitions bigquery.tables",
};
