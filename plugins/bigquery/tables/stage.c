/* bigquery.tables: completes each table and incremental that was not a CREATE TABLE AS. */
#include "stages.h"
#include "tables/tables.h"

static const s2x_option options[] = {
    {.name = "iceberg",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Let an Iceberg table be a table action, with its connection and its storage"},
    {.name = "not-null-assertions",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Let an assertion take the place of NOT NULL on a table that each run rebuilds"},
    {.name = "primary-key-assertions",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Assert that a primary key is unique, which BigQuery never checked"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "TABLE_FOLDED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "statements became one table or incremental",
     .meaning =
         "One action does what the table's DDL and the statements that fill it did. Its query "
         "has the declared names, order and types. A table is replaced on each run, so it "
         "loses any policy or index that was put on it outside your SQL files.",
     .example = "CREATE OR REPLACE TABLE sales.days (day DATE, n NUMERIC);\nINSERT INTO sales.days "
                "SELECT day, COUNT(*) FROM sales.orders GROUP BY day;",
     .remedy = "Nothing. To keep the statements as they are, use a `keep-operation` rule."},
    {.name = "NOT_NULL_ASSERTED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "NOT NULL became an assertion",
     .meaning = "A table that is built from a query has no NOT NULL. An assertion checks those "
                "columns, and every reader waits for it. So a NULL still stops the run, but it has "
                "reached the table by then.",
     .example = "CREATE OR REPLACE TABLE sales.ids (id INT64 NOT NULL);\nINSERT INTO sales.ids "
                "SELECT id FROM sales.orders;",
     .remedy = "Nothing, unless readers outside the project must never see such a row.",
     .option = "--no-not-null-assertions"},
    {.name = "PRIMARY_KEY_DROPPED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "primary key left out",
     .meaning =
         "A table that is built from a query has no primary key. BigQuery never enforced the "
         "key, so the rows are the same. It did use the key to plan joins.",
     .example = "CREATE OR REPLACE TABLE sales.ids (id INT64, PRIMARY KEY (id) NOT ENFORCED);\n"
                "INSERT INTO sales.ids SELECT id FROM sales.orders;",
     .remedy = "Nothing, or ask for an assertion that the key is unique.",
     .option = "--primary-key-assertions"},
    {.name = "DESTINATION_DIFFERS",
     .severity = S2X_SEVERITY_WARNING,
     .title = "destination that differs from its table's DDL",
     .meaning = "The destination gives other partitioning or clustering than the table has. Or the "
                "DDL says something, such as NOT NULL or a default, that a table loses if a first "
                "run builds it from the query.",
     .example = "CREATE TABLE IF NOT EXISTS sales.log (id INT64 NOT NULL);\n-- and in a file whose "
                "destination is the incremental sales.log:\nSELECT id FROM sales.orders",
     .remedy = "Correct the destination, or create the table before the project first runs."},
    {.name = "ASSERTION_ALWAYS_FAILS",
     .severity = S2X_SEVERITY_ERROR,
     .title = "assertion that can't pass",
     .meaning = "An assertion fails if its query gives any row. This query gives one row whatever "
                "the data holds, as a check that answers TRUE or FALSE does.",
     .example = "-- with the destination type `assertion`:\nSELECT COUNT(*) > 0 AS ok FROM "
                "sales.orders",
     .remedy = "Select only what is wrong: `SELECT COUNT(*) AS n FROM sales.orders HAVING n = 0`."},
    {0},
};

s2x_status start_if_native(s2x_context *context) {
    static const char *const switches[] = {"typed-create", "rebuilds",   "appends",      "periods",
                                           "upserts",      "absorb-ddl", "split-scripts"};
    for (size_t index = 0; index < S2X_COUNT(switches); index++) {
        if (s2x_option_on(context, switches[index])) {
            return S2X_OK;
        }
    }
    return S2X_DECLINED;
}

static void complete_alone(s2x_context *context, s2x_action *action) {
    const char *reason = complete_incremental(context, action);
    if (reason) {
        s2x_refuse_action(context, action, reason);
    }
}

static const char *describe_earlier_change(s2x_context *context, const table_history *history) {
    const s2x_mention *change = history->changes.items[history->preparations];
    bool is_deferred = change->statement->flags & S2X_STATEMENT_DEFERRED;
    return s2x_format(context, "%s changes the table %s",
                      statement_in_words(context, change->statement),
                      is_deferred ? "from a procedure" : "before it");
}

/* Only the first action to put rows in a table can stand for all that came before. */
static void complete_table(s2x_context *context, const fold_options *chosen, s2x_object *table) {
    table_history history = history_read(context, table);
    const s2x_action *filler = history_filler(&history);
    bool may_fold = chosen->rebuilds || chosen->appends || chosen->periods || chosen->upserts;
    const s2x_action *done = NULL;
    for (uint32_t index = history.preparations; index < history.changes.count; index++) {
        s2x_action *action = history.changes.items[index]->statement->action;
        if (action == done || !(action->flags & S2X_ACTION_TENTATIVE) ||
            action->target->object != table) {
            continue;
        }
        done = action;
        const char *reason = "no idiom is turned on";
        if (action != filler) {
            reason = describe_earlier_change(context, &history);
        } else if (may_fold || !action->rework->fallback) {
            reason = fold_table(context, chosen, &history);
        }
        if (reason && action->rework->fallback) {
            complete_alone(context, action);
        } else if (reason) {
            s2x_refuse_action(context, action, reason);
        }
    }
}

static bool is_destination(const s2x_action *action) {
    return action->file && action->type != S2X_ACTION_OPERATION &&
           action->type != S2X_ACTION_DECLARATION && !s2x_action_is_unrendered(action) &&
           s2x_main_statement(action)->kind == S2X_STATEMENT_QUERY;
}

static bool is_unfinished(const s2x_action *action) {
    return (action->flags & S2X_ACTION_TENTATIVE) || is_destination(action);
}

static s2x_status complete_tables(s2x_context *context) {
    const s2x_run *run = context->run;
    fold_options chosen = {.rebuilds = s2x_option_on(context, "rebuilds"),
                           .appends = s2x_option_on(context, "appends"),
                           .periods = s2x_option_on(context, "periods"),
                           .upserts = s2x_option_on(context, "upserts"),
                           .assert_not_null = s2x_option_on(context, "not-null-assertions"),
                           .assert_primary_keys = s2x_option_on(context, "primary-key-assertions")};
    if (chosen.rebuilds) {
        chosen.outside_views = outside_views_list(context);
    }
    bool *is_done = S2X_SCRATCH(context, bool, run->object_count);
    s2x_selection open =
        s2x_select_actions(context, run->schedule, run->schedule_count, is_unfinished);
    for (uint32_t index = 0; index < open.count; index++) {
        s2x_action *action = open.items[index];
        if (action->flags & S2X_ACTION_TENTATIVE) {
            s2x_object *table = action->target->object;
            if (!is_done[table->index]) {
                is_done[table->index] = true;
                complete_table(context, &chosen, table);
            }
        } else if (is_destination(action)) {
            const char *reason = complete_destination(context, action);
            if (reason) {
                s2x_refuse_action(context, action, reason);
            }
        }
    }
    return S2X_OK;
}

const s2x_stage tables_stage = {
    .name = "bigquery.tables",
    .summary =
        "Gives each table and incremental the columns and options of its DDL, or takes it back",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "schedule",
    .provides = "tables",
    .precedes = "buildable owners",
    .run = complete_tables,
};
