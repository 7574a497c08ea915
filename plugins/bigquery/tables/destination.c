/* A scheduler ran a bare query as a job with a destination table. A job differs from CREATE TABLE
 * AS: it names the columns that have no name, keeps the partitioning of a table that exists, and
 * when it appends, fills the columns that the query lacks with NULL. */
#include "catalog/builtins.h"
#include "syntax/parser.h"
#include "tables/tables.h"

/* The names are f0_, f1_ and so on. */
static void name_outputs(s2x_context *context, s2x_action *action, const s2x_tree *tree,
                         const s2x_node *query) {
    naming_select naming = {0};
    (void)outputs_find_select(context, query, &naming);
    const s2x_node *select = naming.first_select;
    if (!select || (select->flags & (S2X_NODE_AS_STRUCT | S2X_NODE_AS_VALUE))) {
        return;
    }
    cursor at = cursor_for_node(context, tree, query);
    uint32_t count = 0;
    for (const s2x_node *item = select->children->children; item; item = item->next) {
        if (item->kind != S2X_NODE_ITEM || node_item_name(&at, item).size ||
            span_has_variable(tree->file, cursor_span(&at, (s2x_token_range){item->tokens.end - 1,
                                                                             item->tokens.end}))) {
            continue;
        }
        pending_edit name =
            outputs_spell_rename(&at, item, s2x_text_from(s2x_format(context, "f%u_", count++)));
        s2x_add_edit(context, action, name.span, name.replacement);
    }
}

/* ---- Assertions ----------------------------------------------------------------------------- */

static bool aggregates(const s2x_tree *tree, const s2x_node *node) {
    const s2x_node *path = node->kind == S2X_NODE_CALL ? s2x_node_child(node, S2X_NODE_PATH) : NULL;
    if (path && builtin_is_aggregate(s2x_node_text(tree, path)) &&
        !s2x_node_child(node, S2X_NODE_WINDOW)) {
        return true;
    }
    const s2x_node *child = node->kind == S2X_NODE_SUBQUERY ? NULL : node->children;
    while (child && !aggregates(tree, child)) {
        child = child->next;
    }
    return child != NULL;
}

/* As `SELECT COUNT(*) > 0 FROM t` and `SELECT (SELECT ...) = 0` do. */
static bool always_gives_a_row(s2x_context *context, const s2x_tree *tree, const s2x_node *query) {
    naming_select naming = {0};
    if (outputs_find_select(context, query, &naming) || naming.is_combined) {
        return false;
    }
    for (uint32_t index = 0; index < naming.clauses.count; index++) {
        if (naming.clauses.items[index]->keyword != KEYWORD_ORDER) {
            return false;
        }
    }
    return !naming.select->children->next || aggregates(tree, naming.select->children);
}

/* ---- Tables --------------------------------------------------------------------------------- */

static bool is_defined(const s2x_table *table) {
    return table->source && table->source->kind == S2X_STATEMENT_CREATE_TABLE &&
           table->variety == S2X_VARIETY_TABLE;
}

/* The table as DDL or an export defines it, or NULL. A CREATE TABLE IF NOT EXISTS that runs later
 * has made the table on an earlier day. */
static const s2x_table *find_definition(s2x_context *context, const s2x_action *action) {
    const s2x_table *table = context->host->describe_mention(context, action->target);
    for (const s2x_mention *mention = action->target->object->mentions;
         mention && !is_defined(table); mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_CREATE &&
            (mention->statement->flags & S2X_STATEMENT_GUARDED)) {
            table = context->host->describe_mention(context, mention);
        }
    }
    return is_defined(table) ? table : NULL;
}

/* An incremental writes NULL to a column that its query lacks. That is wrong if the column has a
 * default, or if rows are updated by a key. */
static const char *find_column_left_out(s2x_context *context, const s2x_action *action,
                                        const s2x_table *table) {
    const s2x_table *query = context->host->describe_query(context, s2x_main_statement(action));
    s2x_map given = {.folded = true};
    for (uint32_t index = 0; index < query->columns.count; index++) {
        s2x_map_add(context, &given, query->columns.items[index]->name);
    }
    for (uint32_t index = 0; (query->flags & S2X_TABLE_COMPLETE) && index < table->columns.count;
         index++) {
        const s2x_field *column = table->columns.items[index];
        bool has_default = s2x_find_property(column->properties, S2X_PROPERTY_DEFAULT);
        if (!s2x_map_get(&given, column->name) &&
            (has_default || s2x_find_setting(action->settings, S2X_SETTING_UNIQUE_KEY))) {
            return s2x_format(context,
                              "the query lacks the column %.*s, which would be set to NULL",
                              S2X_TEXT_ARGUMENTS(column->name));
        }
    }
    return NULL;
}

/* An exported table is there already, and keeps all that it has. */
static void warn_of_loss(s2x_context *context, const s2x_action *action, const s2x_table *table) {
    const s2x_field *required = schema_find_not_null(table);
    const char *loss = schema_find_loss(context, action, table);
    if (!loss && required) {
        loss = s2x_format(context, "a query can't make the column %.*s NOT NULL",
                          S2X_TEXT_ARGUMENTS(required->name));
    }
    if (loss && !(table->flags & S2X_TABLE_EXPORTED)) {
        s2x_warn(context, "DESTINATION_DIFFERS", s2x_about_draft(action),
                 "create %s before the first run, which would build it from the query: %s",
                 s2x_name_string(context, &action->target->name), loss);
    }
}

/* A query with a branch for its first run is not fitted to the table, so that run would build the
 * table with the query's own columns. */
static void warn_of_other_columns(s2x_context *context, const s2x_action *action,
                                  const s2x_table *table) {
    if (!(table->flags & S2X_TABLE_EXPORTED)) {
        s2x_warn(context, "DESTINATION_DIFFERS", s2x_about_draft(action),
                 "create %s before the first run, or that run builds it with the columns and types "
                 "of its own branch",
                 s2x_name_string(context, &action->target->name));
    }
}

static const char *fit_added_rows(s2x_context *context, s2x_action *action, const s2x_table *table,
                                  row_source source) {
    const char *reason = find_column_left_out(context, action, table);
    reason = reason ? reason : shape_body(context, action, table, &source, 1);
    if (!reason) {
        warn_of_loss(context, action, table);
    }
    return reason;
}

const char *complete_destination(s2x_context *context, s2x_action *action) {
    const s2x_statement *main = s2x_main_statement(action);
    const s2x_tree *tree = context->host->parse(context, main);
    const s2x_node *query = s2x_node_child(tree->root, S2X_NODE_QUERY);
    if (!query || tree->unknown || action->type == S2X_ACTION_VIEW) {
        return NULL;
    }
    if (action->type == S2X_ACTION_ASSERTION) {
        if (!(main->flags & S2X_STATEMENT_CHECKS) && always_gives_a_row(context, tree, query)) {
            s2x_warn(context, "ASSERTION_ALWAYS_FAILS", s2x_about_draft(action),
                     "the query always gives one row, and an assertion fails on any row");
        }
        return NULL;
    }
    const s2x_table *table = action->target->object ? find_definition(context, action) : NULL;
    bool adds_rows =
        table && action->type == S2X_ACTION_INCREMENTAL && (table->flags & S2X_TABLE_COMPLETE);
    const char *reason = NULL;
    if (adds_rows && (action->file->flags & S2X_FILE_BRANCHED)) {
        warn_of_other_columns(context, action, table);
    } else if (adds_rows) {
        reason = fit_added_rows(context, action, table, (row_source){main, tree, query, {0}});
    } else if (action->file->flags & S2X_FILE_BRANCHED) {
        for (const s2x_node *run = query->children; run; run = run->next) {
            if (run->kind == S2X_NODE_QUERY) {
                name_outputs(context, action, tree, run);
            }
        }
    } else {
        name_outputs(context, action, tree, query);
    }
    if (table && !reason) {
        schema_carry(context, action, table);
    }
    return reason;
}
