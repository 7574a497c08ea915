/* Makes one action of all that builds a table. Which type it gets depends on what is left of the
 * last run's rows when the new ones arrive:
 *
 *     nothing, after CREATE OR REPLACE, DROP or TRUNCATE    a table
 *     all of them                                           an incremental
 *     all but those that a DELETE takes                     an incremental that deletes first */
#include "tables/tables.h"

typedef S2X_ARRAY(row_source) row_source_list;

typedef struct table_fold {
    s2x_context *context;
    const fold_options *options;
    const table_history *history;
    s2x_action *action;
    s2x_mention *first_write; /* the action's first change that is no preparation */
    uint32_t later;           /* the index of the first change by a later action */
    table_start start;
    const s2x_table *table;
} table_fold;

static bool creates_from_query(const table_fold *fold) {
    return fold->first_write->statement->kind == S2X_STATEMENT_CREATE_TABLE;
}

static const char *find_definition(table_fold *fold) {
    s2x_context *context = fold->context;
    const s2x_table *table = fold->table =
        context->host->describe_mention(context, fold->first_write);
    if (creates_from_query(fold)) {
        fold->start = (table_start){.is_empty = true, .is_new = true};
        return table->flags & S2X_TABLE_COMPLETE ? NULL : "the columns of its query are not known";
    }
    bool is_defined = table->flags & S2X_TABLE_EXPORTED;
    for (uint32_t index = 0; index < fold->history->preparations; index++) {
        is_defined |= fold->history->changes.items[index]->statement == table->source;
    }
    return is_defined && (table->flags & S2X_TABLE_COMPLETE) && !fold->start.is_missing
               ? NULL
               : "its columns and partitioning are not known; add its DDL, or give --catalog";
}

/* Whether another CREATE of the table disagrees with the one that is folded. If each run makes the
 * table anew, only a later CREATE matters, and only its partitioning and clustering: BigQuery
 * refuses a replacement that changes those. Otherwise any CREATE may be the one that made the table
 * on an earlier run, so the columns must agree too. */
static bool defines_another_table(const table_fold *fold, const s2x_mention *create,
                                  bool is_later) {
    s2x_context *context = fold->context;
    const s2x_table *other = context->host->describe_mention(context, create);
    if (fold->start.is_new) {
        return is_later && !schemas_are_arranged_alike(context, fold->table, other);
    }
    return !schemas_are_arranged_alike(context, fold->table, other) ||
           !schemas_have_same_columns(context, fold->table, other);
}

/* How a change by another action stands in the way, as words to follow the statement; or NULL. */
static const char *judge_change(const table_fold *fold, const s2x_mention *change, bool is_later) {
    const s2x_action *other = change->statement->action;
    if (change->statement->flags & S2X_STATEMENT_DEFERRED) {
        return "changes the table from a procedure";
    }
    if (other->type != S2X_ACTION_OPERATION && !(other->flags & S2X_ACTION_TENTATIVE)) {
        return "also builds the table";
    }
    if (change->role == S2X_ROLE_CREATE && defines_another_table(fold, change, is_later)) {
        return "defines the table in another way";
    }
    if (change->role == S2X_ROLE_ALTER && !fold->start.is_new) {
        return "alters the table for later runs";
    }
    if (change->role == S2X_ROLE_ATTACH && fold->start.is_empty && !fold->start.is_new) {
        return "gives the table something that a rebuild would remove";
    }
    if (is_later && change->role == S2X_ROLE_WRITE && schema_find_not_null(fold->table) &&
        !statement_empties_table(fold->context, change->statement) &&
        change->statement->kind != S2X_STATEMENT_DELETE) {
        return "writes later, when no NOT NULL would check its rows";
    }
    return NULL;
}

static const char *check_other_changes(const table_fold *fold) {
    const mention_list changes = fold->history->changes;
    for (uint32_t index = 0; index < changes.count; index++) {
        const s2x_statement *statement = changes.items[index]->statement;
        const char *fault = statement->action == fold->action
                                ? NULL
                                : judge_change(fold, changes.items[index], index >= fold->later);
        if (fault) {
            return s2x_format(fold->context, "%s %s", statement_in_words(fold->context, statement),
                              fault);
        }
    }
    return NULL;
}

static bool has_switch_on(const s2x_table *table, const char *name) {
    const s2x_property *option = table->properties;
    while (option && !s2x_text_is(option->name, name)) {
        option = option->next;
    }
    return option && !s2x_text_is(s2x_text_trim(option->value), "false");
}

static const char *check_constraints(const table_fold *fold) {
    s2x_context *context = fold->context;
    const s2x_field *required = schema_find_not_null(fold->table);
    if (required && !(fold->start.is_empty && fold->options->assert_not_null)) {
        return s2x_format(context, "%.*s is NOT NULL, and %s", S2X_TEXT_ARGUMENTS(required->name),
                          fold->start.is_empty
                              ? "--not-null-assertions is off"
                              : "an incremental would keep the rows that it refuses");
    }
    bool has_key = schema_primary_key(context, fold->table).count;
    if ((required || (has_key && fold->options->assert_primary_keys)) &&
        has_switch_on(fold->table, "require_partition_filter")) {
        return "the table demands a partition filter, and an assertion of its constraints has none";
    }
    for (const s2x_mention *mention = fold->history->table->mentions; has_key && mention;
         mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_REQUIRE) {
            return s2x_format(context, "%s needs its primary key",
                              statement_in_words(context, mention->statement));
        }
    }
    return NULL;
}

/* A materialized view stops working when its table is replaced, until it is itself created again.
 */
static bool is_lasting_materialized_view(s2x_context *context, const s2x_statement *statement) {
    return statement->target && statement->target->role == S2X_ROLE_CREATE &&
           statement->action->type == S2X_ACTION_OPERATION &&
           !(statement->flags & S2X_STATEMENT_OR_REPLACE) &&
           context->host->describe_mention(context, statement->target)->variety ==
               S2X_VARIETY_MATERIALIZED_VIEW;
}

/* TRUNCATE empties a table and keeps all else, but a table action replaces it. This finds what the
 * replacement would lose. */
static const char *check_replacement(const table_fold *fold) {
    s2x_context *context = fold->context;
    if (!fold->start.is_empty || fold->start.is_new) {
        return NULL;
    }
    for (const s2x_property *option = fold->table->properties; option; option = option->next) {
        if (s2x_text_is(option->name, "expiration_timestamp")) {
            return "a rebuild would set its expiration_timestamp anew";
        }
    }
    if (has_switch_on(fold->table, "enable_change_history")) {
        return "a rebuild would lose its change history";
    }
    for (const s2x_mention *mention = fold->history->table->mentions; mention;
         mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_READ &&
            is_lasting_materialized_view(context, mention->statement)) {
            return s2x_format(context, "a rebuild would break the materialized view at %s",
                              statement_place(context, mention->statement));
        }
    }
    const s2x_name *view =
        outside_views_find(context, &fold->options->outside_views, fold->history->table);
    return view ? s2x_format(context, "a rebuild would break the materialized view %s",
                             s2x_name_string(context, view))
                : NULL;
}

/* The reason to give if the option for this way of filling a table is off; or NULL. */
static const char *find_switch_that_is_off(const table_fold *fold) {
    const fold_options *options = fold->options;
    uint16_t kind = s2x_main_statement(fold->action)->kind;
    if (kind == S2X_STATEMENT_CREATE_TABLE) {
        return NULL;
    }
    if (kind == S2X_STATEMENT_MERGE) {
        return options->upserts ? NULL : "--upserts is off";
    }
    if (fold->start.is_empty) {
        return options->rebuilds ? NULL : "--rebuilds is off";
    }
    if (fold->first_write->statement->kind == S2X_STATEMENT_DELETE) {
        return options->periods ? NULL : "--periods is off";
    }
    return options->appends ? NULL : "--appends is off";
}

static const char *add_sources(const table_fold *fold, const s2x_statement *statement,
                               row_source_list *sources) {
    s2x_context *context = fold->context;
    const s2x_tree *tree = context->host->parse(context, statement);
    const s2x_node *names = statement->kind == S2X_STATEMENT_INSERT
                                ? s2x_node_child(tree->root, S2X_NODE_COLUMNS)
                                : NULL;
    row_source source = {statement, tree, NULL, {0}};
    const char *reason = shape_find_places(cursor_for_node(context, tree, tree->root), names,
                                           fold->table, &source.places);
    for (source.node = tree->root->children; source.node; source.node = source.node->next) {
        if (source.node->kind == S2X_NODE_ROW && !fold->start.is_empty) {
            return "it adds rows of VALUES to a table that keeps its rows";
        }
        if (source.node->kind == S2X_NODE_ROW || source.node->kind == S2X_NODE_QUERY) {
            S2X_PUSH(context, *sources) = source;
        }
    }
    return tree->unknown ? "part of it is not understood" : reason;
}

static const char *fold_inserts(const table_fold *fold) {
    row_source_list sources = {0};
    const char *reason = NULL;
    for (const s2x_statement *statement = fold->first_write->statement; statement && !reason;
         statement = s2x_next_statement(fold->action, statement)) {
        if (statement->kind != S2X_STATEMENT_DELETE) {
            reason = add_sources(fold, statement, &sources);
        }
    }
    return reason
               ? reason
               : shape_body(fold->context, fold->action, fold->table, sources.items, sources.count);
}

static void add_assertion(const table_fold *fold, const char *kind, s2x_text column) {
    s2x_add_setting(fold->context, fold->action, S2X_SETTING_ASSERTION, S2X_FORM_SQL,
                    s2x_text_from(kind), spell_column_name(fold->context, column));
}

static void assert_constraints(const table_fold *fold) {
    s2x_context *context = fold->context;
    const char *table = s2x_name_string(context, &fold->action->target->name);
    for (uint32_t index = 0; index < fold->table->columns.count; index++) {
        const s2x_field *column = fold->table->columns.items[index];
        if (column->flags & S2X_FIELD_NOT_NULL) {
            add_assertion(fold, "non-null", column->name);
            fold->action->flags |= S2X_ACTION_ASSERTIONS_BLOCK;
        }
    }
    if (fold->action->flags & S2X_ACTION_ASSERTIONS_BLOCK) {
        s2x_warn(context, "NOT_NULL_ASSERTED", s2x_about_draft(fold->action),
                 "an assertion takes the place of NOT NULL: if it fails, %s holds the bad rows and "
                 "its readers don't run",
                 table);
    }
    output_name_list key = schema_primary_key(context, fold->table);
    for (uint32_t index = 0; fold->options->assert_primary_keys && index < key.count; index++) {
        add_assertion(fold, "unique-key", key.items[index]);
    }
    schema_note_primary_key(context, fold->action, fold->table);
}

static void finish(const table_fold *fold) {
    s2x_context *context = fold->context;
    s2x_action *action = fold->action;
    const s2x_statement *first = fold->first_write->statement;
    action->type = fold->start.is_empty ? S2X_ACTION_TABLE : S2X_ACTION_INCREMENTAL;
    action->flags |= S2X_ACTION_FOLDED;
    action->target = fold->first_write; /* any later one lies under an edit */
    if (fold->start.is_empty) {
        action->flags &= (uint16_t)~S2X_ACTION_PROTECTED;
    } else if (first->kind == S2X_STATEMENT_DELETE) {
        context->host->change_rework(context, action)->clearing = first->span;
    }
    schema_carry(context, action, fold->table);
    assert_constraints(fold);
    s2x_warn(context, "TABLE_FOLDED", s2x_about_draft(action), "%s is %s, as defined at %s",
             s2x_name_string(context, &action->target->name),
             fold->start.is_empty ? "rebuilt as a table" : "an incremental",
             statement_place(context, fold->table->source));
}

const char *fold_table(s2x_context *context, const fold_options *options,
                       const table_history *history) {
    table_fold fold = {.context = context,
                       .options = options,
                       .history = history,
                       .action = history_filler(history),
                       .first_write = history->changes.items[history->preparations],
                       .later = history->preparations,
                       .start = history_find_start(history)};
    while (fold.later < history->changes.count &&
           history->changes.items[fold.later]->statement->action == fold.action) {
        fold.later++;
    }
    const char *reason = find_definition(&fold);
    reason = reason ? reason : find_switch_that_is_off(&fold);
    reason = reason ? reason : history_check_preparations(context, history);
    reason = reason ? reason : check_other_changes(&fold);
    reason = reason ? reason : schema_find_loss(context, fold.action, fold.table);
    reason = reason ? reason : check_constraints(&fold);
    reason = reason ? reason : check_replacement(&fold);
    if (!reason) {
        reason = s2x_main_statement(fold.action)->kind == S2X_STATEMENT_MERGE
                     ? fold_upsert(context, fold.action, fold.table, fold.start.is_empty)
                     : fold_inserts(&fold);
    }
    if (!reason) {
        finish(&fold);
    }
    return reason;
}
