/* dbt.forms: whether dbt has a faithful form for an action, however that action arose. One that has
 * none becomes an operation again, and so a macro.
 *
 * Each check returns NULL, or a reason that can follow "because". */
#include "graph/settings.h"
#include "stages.h"

static bool has_setup(const s2x_action *action) {
    return !s2x_span_empty(action->setup) || action->rework->borrowed_count;
}

static const char *check_settings(s2x_context *context, const s2x_action *action) {
    const s2x_setting *partition =
        s2x_find_last_setting(action->settings, S2X_SETTING_PARTITION_BY);
    if (partition && !read_partitioning(context, action, partition).data_type) {
        return "dbt's partition_by has no form for its partitioning";
    }
    for (const s2x_setting *option = action->settings;
         (option = s2x_find_setting(option, S2X_SETTING_OPTION)); option = option->next) {
        /* Other options are set by a hook, which would set them again on each later run. */
        bool needs_key =
            action->type == S2X_ACTION_INCREMENTAL || s2x_text_is(option->name, "kms_key_name");
        if (needs_key && !find_native_option(context, action, option)) {
            return s2x_format(context, "dbt has no config for this value of its option %.*s",
                              S2X_TEXT_ARGUMENTS(option->name));
        }
    }
    return s2x_find_setting(action->settings, S2X_SETTING_CONNECTION)
               ? "dbt takes the connection of an Iceberg table from a catalogue of its own"
               : NULL;
}

static bool is_recursive(s2x_context *context, const s2x_action *action) {
    s2x_text sql = action->file->text;
    const s2x_token *token = context->host->lex(context, sql, action->body, false).items;
    while (s2x_text_is(s2x_token_text(sql, token), "(")) {
        token++;
    }
    return s2x_text_is(s2x_token_text(sql, token), "WITH") &&
           s2x_text_is(s2x_token_text(sql, token + 1), "RECURSIVE");
}

static bool setup_reads_target(const s2x_action *action) {
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->object == action->target->object && !s2x_span_empty(mention->span) &&
            s2x_span_holds(action->setup, mention->span)) {
            return true;
        }
    }
    return false;
}

static const char *check_incremental(s2x_context *context, const s2x_action *action) {
    const s2x_setting *strategy =
        s2x_find_last_setting(action->settings, S2X_SETTING_INCREMENTAL_STRATEGY);
    bool overwrites = strategy && s2x_text_is(strategy->value, "insert_overwrite");
    if (overwrites && !s2x_find_last_setting(action->settings, S2X_SETTING_PARTITION_BY)) {
        return "dbt overwrites only a table that is partitioned";
    }
    if (!overwrites && is_recursive(context, action)) {
        return "dbt runs an incremental's query as a subquery, which cannot be WITH RECURSIVE";
    }
    if (!s2x_span_empty(s2x_find_forks(action->file).setup.whole)) {
        return "dbt settles sql_header before it knows whether this is the first run";
    }
    bool deletes = s2x_find_last_setting(action->settings, S2X_SETTING_DELETE_WHERE);
    if ((!s2x_span_empty(action->rework->clearing) && !s2x_span_empty(action->setup)) ||
        (deletes && setup_reads_target(action))) {
        return "dbt would run its DELETE ahead of the statements that prepare it";
    }
    return NULL;
}

static const char *check_action(s2x_context *context, const s2x_action *action) {
    bool is_stored_query = action->type == S2X_ACTION_VIEW || action->type == S2X_ACTION_ASSERTION;
    if (is_stored_query && has_setup(action)) {
        return "no statement can run ahead of a view or a test in dbt";
    }
    if (action->type == S2X_ACTION_ASSERTION) {
        return NULL;
    }
    if (!action->target || action->type > S2X_ACTION_DECLARATION) {
        return "dbt has no model of this kind";
    }
    const char *reason = check_settings(context, action);
    return reason || action->type != S2X_ACTION_INCREMENTAL ? reason
                                                            : check_incremental(context, action);
}

/* dbt must be told whether DATE(column) is of a DATETIME, and only the catalogue knows. */
static void settle_partition_type(s2x_context *context, s2x_action *action) {
    const s2x_setting *setting = s2x_find_last_setting(action->settings, S2X_SETTING_PARTITION_BY);
    partitioning found = setting ? read_partitioning(context, action, setting) : (partitioning){0};
    if (!found.data_type || strcmp(found.data_type, "timestamp") != 0 || found.granularity.size ||
        !action->target->object) {
        return;
    }
    s2x_field_list columns =
        context->host->describe_table(context, action->target->object)->columns;
    const s2x_field *column = s2x_find_field(columns, found.field);
    if (column && !strcmp(column->base_type, "DATETIME")) {
        const char *exact =
            s2x_format(context, "DATETIME_TRUNC(`%.*s`, DAY)", S2X_TEXT_ARGUMENTS(found.field));
        s2x_add_setting(context, action, S2X_SETTING_PARTITION_BY, S2X_FORM_SQL, (s2x_text){0},
                        s2x_text_from(exact));
    }
}

/* A strategy's claim and a destination have their own warning codes. All else is DBT_NO_FORM. */
static void refuse(s2x_context *context, s2x_action *action, const char *reason) {
    if ((action->flags & S2X_ACTION_TENTATIVE) ||
        (action->target && (action->target->flags & S2X_MENTION_IMPLIED))) {
        s2x_refuse_action(context, action, reason);
        return;
    }
    s2x_warn(context, "DBT_NO_FORM", s2x_at_action(action), "this %s is not a %s because %s",
             action->label ? action->label : "statement",
             resource_of(action) == DBT_TEST ? "test" : "model", reason);
    context->host->demote(context, action);
}

static s2x_status check_forms(s2x_context *context) {
    for (uint32_t position = 0; position < context->run->schedule_count; position++) {
        s2x_action *action = context->run->schedule[position];
        if (resource_of(action) != DBT_MODEL && resource_of(action) != DBT_TEST) {
            continue;
        }
        const char *reason = check_action(context, action);
        if (reason) {
            refuse(context, action, reason);
        } else if (resource_of(action) == DBT_MODEL) {
            settle_partition_type(context, action);
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "DBT_NO_FORM",
     .severity = S2X_SEVERITY_WARNING,
     .title = "table that dbt has no faithful form for",
     .meaning = "No model or test would do what this statement does, so its SQL stays as written, "
                "in a macro.",
     .example = "CREATE OR REPLACE TABLE sales.t PARTITION BY {{ column }} AS SELECT * FROM raw.t;",
     .remedy = "Remove what the message names from the SQL, or write the model by hand."},
    {0},
};

const s2x_stage forms_stage = {
    .name = "dbt.forms",
    .summary = "Takes back a model or a test that dbt has no faithful form for",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "schedule",
    .provides = "buildable",
    .precedes = "owners",
    .run = check_forms,
};
