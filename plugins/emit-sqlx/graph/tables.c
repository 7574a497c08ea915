/* dataform.tables: whether Dataform can build a table or an incremental that was no CREATE TABLE
 * AS, on its first run and on later ones. It runs these, where T is the table and Q the query:
 *
 *     a table, or an incremental's first run    CREATE OR REPLACE TABLE T AS Q
 *     a later run                               INSERT INTO T (columns) SELECT columns FROM (Q)
 *     the same, with a unique key               MERGE T USING (Q) ON the key ...
 *
 * It decides which run it is from the tables that exist before any action starts. So an incremental
 * replaces a table that an earlier action of the same run has just created.
 *
 * Each check returns NULL, or a reason that can follow "because". */
#include "graph/iceberg.h"
#include "stages.h"

/* What the input does to a table, as far as a first run is concerned. */
typedef struct first_run {
    const s2x_statement *creator; /* the first statement to create the table */
    const s2x_statement *giver;   /* the first to give it something that a replacement would lose */
    bool is_known;
} first_run;

static s2x_tokens lex_text(s2x_context *context, s2x_text text) {
    s2x_buffer copy = {.context = context};
    s2x_append_text(&copy, text);
    return context->host->lex(context, s2x_buffer_text(&copy), (s2x_span){0, (uint32_t)text.size},
                              false);
}

static bool holds_name(s2x_context *context, s2x_text sql, s2x_text name) {
    for (const s2x_token *token = lex_text(context, sql).items; token->kind != S2X_TOKEN_END;
         token++) {
        uint32_t quote = token->kind == S2X_TOKEN_QUOTED_NAME;
        s2x_span span = {token->start + quote, token->end - quote};
        if (s2x_text_equal_folded(s2x_text_slice(sql, span), name)) {
            return true;
        }
    }
    return false;
}

static const char *check_partitioning(s2x_context *context, const s2x_action *action) {
    const s2x_setting *partition = s2x_find_setting(action->settings, S2X_SETTING_PARTITION_BY);
    return partition && (holds_name(context, partition->value, s2x_text_from("_PARTITIONDATE")) ||
                         holds_name(context, partition->value, s2x_text_from("_PARTITIONTIME")))
               ? "Dataform can't build a table that is partitioned by ingestion time from a query"
               : NULL;
}

/* ---- Later runs ----------------------------------------------------------------------------- */

static const char *check_subquery(s2x_context *context, const s2x_action *action) {
    const s2x_setting *strategy =
        s2x_find_setting(action->settings, S2X_SETTING_INCREMENTAL_STRATEGY);
    if (strategy && s2x_text_is(strategy->value, "insert_overwrite")) {
        return NULL; /* its query builds a temporary table */
    }
    s2x_text sql = action->file->text;
    const s2x_token *token = context->host->lex(context, sql, action->body, false).items;
    while (s2x_text_is(s2x_token_text(sql, token), "(")) {
        token++;
    }
    return s2x_text_is(s2x_token_text(sql, token), "WITH") &&
                   s2x_text_is(s2x_token_text(sql, token + 1), "RECURSIVE")
               ? "an incremental's query runs as a subquery, which cannot be WITH RECURSIVE"
               : NULL;
}

static bool demands_partition_filter(const s2x_action *action) {
    const s2x_setting *option = s2x_find_setting(action->settings, S2X_SETTING_OPTION);
    while (option && !s2x_text_is(option->name, "require_partition_filter")) {
        option = s2x_find_setting(option->next, S2X_SETTING_OPTION);
    }
    return option && !s2x_text_is(option->value, "false");
}

static const char *check_partition_filter(s2x_context *context, const s2x_action *action) {
    const s2x_setting *partition = s2x_find_setting(action->settings, S2X_SETTING_PARTITION_BY);
    const s2x_setting *filter = s2x_find_setting(action->settings, S2X_SETTING_MATCH_FILTER);
    if (!partition || !demands_partition_filter(action)) {
        return NULL;
    }
    s2x_text filtered = filter
                            ? s2x_token_text(filter->value, lex_text(context, filter->value).items)
                            : (s2x_text){0};
    return filter && holds_name(context, partition->value, filtered)
               ? NULL
               : "the table demands a partition filter, and Dataform's MERGE on the key has none";
}

static const char *check_column_names(s2x_context *context, const s2x_action *action) {
    const s2x_field_list columns =
        context->host->describe_table(context, action->target->object)->columns;
    for (uint32_t index = 0; index < columns.count; index++) {
        s2x_text name = columns.items[index]->name;
        for (size_t offset = 0; offset < name.size; offset++) {
            if (!s2x_is_word_part(name.data[offset]) || s2x_is_digit(name.data[0])) {
                return s2x_format(context,
                                  "Dataform's MERGE would name the column %.*s without quotes",
                                  S2X_TEXT_ARGUMENTS(name));
            }
        }
    }
    return NULL;
}

static const char *check_later_runs(s2x_context *context, const s2x_action *action) {
    const char *reason = check_subquery(context, action);
    if (!reason && s2x_find_setting(action->settings, S2X_SETTING_UNIQUE_KEY)) {
        reason = check_partition_filter(context, action);
        reason = reason ? reason : check_column_names(context, action);
    }
    return reason;
}

/* ---- The first run -------------------------------------------------------------------------- */

/* A procedure's statement runs when it is called, which may be at any time. */
static uint64_t moment_of(const s2x_statement *statement) {
    return statement->flags & S2X_STATEMENT_DEFERRED
               ? 0
               : (uint64_t)(statement->action->position + 1) << 32 | statement->span.start;
}

static void keep_earlier(const s2x_statement **first, const s2x_statement *other) {
    *first = *first && moment_of(*first) <= moment_of(other) ? *first : other;
}

/* DELETE and UPDATE find no row on a first run. CLONE and COPY give rows, and LIKE does not. */
static bool gives_something(s2x_context *context, const s2x_mention *change) {
    const s2x_statement *statement = change->statement;
    if (statement->kind != S2X_STATEMENT_CREATE_TABLE) {
        return change->role != S2X_ROLE_DROP && statement->kind != S2X_STATEMENT_DELETE &&
               statement->kind != S2X_STATEMENT_UPDATE && statement->kind != S2X_STATEMENT_TRUNCATE;
    }
    const s2x_tree *tree = context->host->parse(context, statement);
    for (const s2x_node *part = tree ? tree->root->children : NULL; part; part = part->next) {
        if (s2x_node_is(tree, part, "CLONE") || s2x_node_is(tree, part, "COPY")) {
            return true;
        }
    }
    return !s2x_span_empty(statement->query);
}

static first_run study_first_run(s2x_context *context, const s2x_object *table) {
    first_run study = {.is_known = true};
    for (const s2x_mention *change = table->mentions; change; change = change->next_of_object) {
        if (change->role == S2X_ROLE_CREATE || change->statement->kind == S2X_STATEMENT_LOAD) {
            keep_earlier(&study.creator, change->statement);
        }
        if (s2x_mention_changes(change) && gives_something(context, change)) {
            keep_earlier(&study.giver, change->statement);
        }
    }
    return study;
}

static bool runs_before(const s2x_statement *statement, const s2x_action *action) {
    return statement && statement->action != action &&
           statement->action->type != S2X_ACTION_DECLARATION &&
           moment_of(statement) < moment_of(action->first);
}

static const char *check_first_run(s2x_context *context, const s2x_action *action,
                                   first_run *studies) {
    first_run *study = &studies[action->target->object->index];
    *study = study->is_known ? *study : study_first_run(context, action->target->object);
    const s2x_statement *giver = study->giver;
    /* An action that builds the table earlier owns it, and this one becomes an operation anyway. */
    if (!runs_before(study->creator, action) || !runs_before(giver, action) ||
        giver->action->type != S2X_ACTION_OPERATION) {
        return NULL;
    }
    return s2x_format(context,
                      "on a first run Dataform would replace the table, and lose what the %s at "
                      "%s:%u gave it",
                      giver->label, giver->action->file->path, giver->line);
}

/* Dataform names the assertion after the dataset and the table, so a_b.c and a.b_c would clash. */
static const char *check_assertion_name(s2x_context *context, const s2x_action *action,
                                        s2x_map *taken) {
    const s2x_name *name = &action->target->object->name;
    const char *joined = s2x_format(context, "%.*s_%.*s", S2X_TEXT_ARGUMENTS(name->dataset),
                                    S2X_TEXT_ARGUMENTS(name->leaf));
    return s2x_reserve_word(context, taken, s2x_text_from(joined))
               ? NULL
               : s2x_format(context, "Dataform would name its assertion after %s, as another's",
                            joined);
}

static bool needs_check(const s2x_action *action) {
    return (action->type == S2X_ACTION_TABLE || action->type == S2X_ACTION_INCREMENTAL) &&
           action->target->object && !s2x_action_is_unrendered(action) &&
           ((action->flags & S2X_ACTION_TENTATIVE) ||
            s2x_main_statement(action)->kind != S2X_STATEMENT_CREATE_TABLE);
}

static void review_iceberg(s2x_context *context, s2x_action *action) {
    const char *reason = check_iceberg(context, action);
    if (!reason) {
        s2x_warn(context, "ICEBERG_NEEDS_HOSTED", s2x_about_draft(action),
                 "only hosted Dataform builds %s as an Iceberg table",
                 s2x_name_string(context, &action->target->name));
    } else if (needs_check(action)) {
        s2x_refuse_action(context, action, reason);
    } else {
        s2x_warn(context, "FALLBACK_OPERATIONS", s2x_at_action(action),
                 "CREATE TABLE stays an operation because %s", reason);
        context->host->demote(context, action);
        action->flags |= action->first == action->last ? S2X_ACTION_MAY_OWN : 0;
    }
}

static bool builds_iceberg(const s2x_action *action) {
    return (action->type == S2X_ACTION_TABLE || action->type == S2X_ACTION_INCREMENTAL) &&
           s2x_find_setting(action->settings, S2X_SETTING_CONNECTION);
}

static bool needs_review(const s2x_action *action) {
    return builds_iceberg(action) || needs_check(action);
}

static s2x_status check_tables(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_map assertion_names = {0};
    first_run *studies = S2X_SCRATCH(context, first_run, run->object_count);
    s2x_selection doubtful =
        s2x_select_actions(context, run->schedule, run->schedule_count, needs_review);
    for (uint32_t index = 0; index < doubtful.count; index++) {
        s2x_action *action = doubtful.items[index];
        if (builds_iceberg(action)) {
            review_iceberg(context, action);
        }
        if (!needs_check(action)) {
            continue;
        }
        const char *reason = check_partitioning(context, action);
        if (action->type == S2X_ACTION_INCREMENTAL) {
            reason = reason ? reason : check_later_runs(context, action);
            reason = reason ? reason : check_first_run(context, action, studies);
        }
        if (!reason && (action->flags & S2X_ACTION_TENTATIVE) &&
            s2x_find_setting(action->settings, S2X_SETTING_ASSERTION)) {
            reason = check_assertion_name(context, action, &assertion_names);
        }
        if (reason) {
            s2x_refuse_action(context, action, reason);
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "ICEBERG_NEEDS_HOSTED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table in Iceberg's format, which needs hosted Dataform",
     .meaning = "The table has Dataform's config for Iceberg. The command-line tool, as of 3.0.69, "
                "compiles that config and then ignores it, so `dataform run` would build an "
                "ordinary table.",
     .example = "CREATE OR REPLACE TABLE lake.t WITH CONNECTION DEFAULT OPTIONS (table_format = "
                "'ICEBERG',\n  file_format = 'PARQUET', storage_uri = 'gs://lake/tables/t') AS "
                "SELECT 1 AS id;",
     .remedy = "Run the project in Google Cloud, or keep the SQL as it is.",
     .option = "--no-iceberg"},
    {0},
};

const s2x_stage tables_stage = {
    .name = "dataform.tables",
    .summary = "Takes back a table or an incremental that Dataform could not build, now or later",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "schedule",
    .provides = "buildable",
    .precedes = "owners",
    .run = check_tables,
};
