/* bigquery.progress: counts the tables that one action builds, and says of each other table what
 * stands in the way. */
#include "stages.h"
#include "strategies/strategy.h"
#include "tables/tables.h"

static const s2x_code codes[] = {
    {.name = "TABLE_NOT_NATIVE",
     .severity = S2X_SEVERITY_NOTE,
     .title = "table that takes an operation",
     .meaning = "No single table, view or incremental builds this table, so some of its statements "
                "run as they were written. The result is the same. The message gives the first "
                "thing that stands in the way.",
     .example = "CREATE OR REPLACE TABLE sales.t AS SELECT 1 AS n;\nUPDATE sales.t SET n = 2 WHERE "
                "TRUE;",
     .remedy = "Nothing is needed. To get one action, remove that obstacle and convert again.",
     .is_summarized = true},
    {0},
};

/* One script may build many tables, so `reasons` remembers each answer, by action. */
static const char *explain_script(s2x_context *context, const s2x_action *script,
                                  const char **reasons) {
    if (!reasons[script->index]) {
        const char *reason = script_find_obstacle(context, script);
        reasons[script->index] = reason
                                     ? s2x_format(context, "its script stays whole, as %s", reason)
                                     : "its statement is part of a script";
    }
    return reasons[script->index];
}

static const char *explain_create(s2x_context *context, const s2x_statement *create) {
    const char *words = statement_in_words(context, create);
    if (s2x_span_empty(create->query)) {
        return s2x_format(context, "%s has no query to build it from", words);
    }
    return s2x_format(context,
                      create->flags & S2X_STATEMENT_GUARDED ? "%s builds it only if it is not there"
                                                            : "%s stays as written",
                      words);
}

static const char *explain(s2x_context *context, const s2x_statement *statement,
                           const char **script_reasons) {
    const s2x_action *action = statement->action;
    if (action->rework->obstacle) {
        return s2x_format(context, "%s stays an operation because %s",
                          statement_in_words(context, statement), action->rework->obstacle);
    }
    if (action->flags & S2X_ACTION_DISABLED) {
        return s2x_format(context, "%s is disabled", action->file->path);
    }
    if (statement->flags & S2X_STATEMENT_DEFERRED) {
        return s2x_format(context, "%s is in a procedure", statement_in_words(context, statement));
    }
    if (action->flags & S2X_ACTION_SCRIPT) {
        return explain_script(context, action, script_reasons);
    }
    if (statement->kind == S2X_STATEMENT_CREATE_TABLE ||
        statement->kind == S2X_STATEMENT_CREATE_VIEW) {
        return explain_create(context, statement);
    }
    return s2x_format(context, "%s stays as written", statement_in_words(context, statement));
}

static bool is_built_by_owner(const s2x_object *table) {
    return table->owner && table->owner->type != S2X_ACTION_OPERATION;
}

/* The change that keeps one action from building the table, or NULL. It is one that an operation or
 * a disabled action makes: the filler's, if that is such, or else the first. Grants and policies
 * don't count. `is_counted` stays false for a table that the input only drops. */
static const s2x_mention *find_obstacle(const table_history *history, bool *is_counted) {
    const s2x_mention *found = NULL;
    for (uint32_t index = 0; index < history->changes.count; index++) {
        const s2x_mention *change = history->changes.items[index];
        const s2x_action *action = change->statement->action;
        if (change->role == S2X_ROLE_ATTACH || action->type == S2X_ACTION_DECLARATION) {
            continue;
        }
        *is_counted |= change->role != S2X_ROLE_DROP;
        bool is_first_filler = index == history->preparations;
        if ((action->type == S2X_ACTION_OPERATION || (action->flags & S2X_ACTION_DISABLED)) &&
            (!found || is_first_filler)) {
            found = change;
        }
    }
    return found;
}

static s2x_status report_progress(s2x_context *context) {
    const s2x_run *run = context->run;
    const char **script_reasons = S2X_SCRATCH(context, const char *, run->action_count);
    uint64_t native_count = 0;
    uint64_t other_count = 0;
    for (uint32_t index = 0; index < run->object_count; index++) {
        s2x_object *table = run->objects[index];
        if (table->kind != S2X_OBJECT_TABLE || !(table->flags & S2X_OBJECT_CHANGED)) {
            continue;
        }
        table_history history = history_read(context, table);
        bool is_counted = false;
        const s2x_mention *change = find_obstacle(&history, &is_counted);
        if (!is_counted) {
            continue;
        }
        if (!change) {
            native_count++;
            continue;
        }
        other_count++;
        const s2x_statement *statement = change->statement;
        bool is_extra = is_built_by_owner(table) && statement->action != table->owner;
        s2x_warn(context, "TABLE_NOT_NATIVE",
                 s2x_at(statement->action->file, statement->span.start), "%s: %s",
                 s2x_name_string(context, &table->name),
                 is_extra ? s2x_format(context, "an action builds it, but %s changes it too",
                                       statement_in_words(context, statement))
                          : explain(context, statement, script_reasons));
    }
    context->host->add_figure(context, "tables_native", "tables that one action builds",
                              native_count);
    context->host->add_figure(context, "tables_with_operations", "tables that take an operation",
                              other_count);
    return S2X_OK;
}

const s2x_stage progress_stage = {
    .name = "bigquery.progress",
    .summary = "Counts the tables that one action builds, and says what holds back the others",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "owners absorbed",
    .start = start_if_native,
    .run = report_progress,
};
