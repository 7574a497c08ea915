/* Completes the incrementals of `insert-strategy` and `merge-strategy`. These replace one statement
 * and leave the table's DDL where it is. They are made even if that DDL is not known, with a
 * warning that says what the table must look like. */
#include "strategies/strategy.h"
#include "tables/tables.h"

/* The first of `names` that `others` lacks; empty if there is none. */
static s2x_text find_absent(s2x_context *context, const output_name_list *names,
                            const output_name_list *others) {
    s2x_map present = {.folded = true};
    for (uint32_t index = 0; index < others->count; index++) {
        s2x_map_add(context, &present, others->items[index]);
    }
    for (uint32_t index = 0; index < names->count; index++) {
        if (!s2x_map_get(&present, names->items[index])) {
            return names->items[index];
        }
    }
    return (s2x_text){0};
}

static const char *compare_columns(s2x_context *context, const s2x_table *table,
                                   const output_name_list *written, bool in_order) {
    output_name_list defined = {0};
    for (uint32_t index = 0; index < table->columns.count; index++) {
        s2x_text name = S2X_PUSH(context, defined) = table->columns.items[index]->name;
        if (in_order && index < written->count &&
            !s2x_text_equal_folded(name, written->items[index])) {
            return s2x_format(context, "by position it writes %.*s into the column %.*s",
                              S2X_TEXT_ARGUMENTS(written->items[index]), S2X_TEXT_ARGUMENTS(name));
        }
    }
    s2x_text absent = find_absent(context, &defined, written);
    if (absent.size) {
        return s2x_format(context, "it does not write the column %.*s", S2X_TEXT_ARGUMENTS(absent));
    }
    absent = find_absent(context, written, &defined);
    return absent.size ? s2x_format(context, "it writes %.*s, which is no column",
                                    S2X_TEXT_ARGUMENTS(absent))
                       : NULL;
}

static const char *check_definition(s2x_context *context, const s2x_action *action,
                                    const s2x_table *table) {
    const char *loss = schema_find_loss(context, action, table);
    const s2x_field *required = schema_find_not_null(table);
    if (!loss && required) {
        return s2x_format(
            context, "a query can't give the column %.*s the NOT NULL that it has at %s",
            S2X_TEXT_ARGUMENTS(required->name), statement_place(context, table->source));
    }
    return loss;
}

static const char *fit_to_table(s2x_context *context, s2x_action *action, const s2x_table *table,
                                const insert_plan *plan) {
    const char *difference = compare_columns(context, table, &plan->columns, plan->positional);
    if (difference) {
        return s2x_format(context, "%s of the table defined at %s", difference,
                          statement_place(context, table->source));
    }
    const s2x_statement *main = s2x_main_statement(action);
    const s2x_tree *tree = context->host->parse(context, main);
    const s2x_node *from = s2x_node_child(tree->root, S2X_NODE_FROM);
    row_source source = {
        main, tree, s2x_node_child(from ? from->children : tree->root, S2X_NODE_QUERY), {0}};
    const char *reason = check_definition(context, action, table);
    if (!reason && !from) {
        reason =
            shape_find_places(cursor_for_node(context, tree, tree->root),
                              s2x_node_child(tree->root, S2X_NODE_COLUMNS), table, &source.places);
    }
    reason = reason ? reason : shape_body(context, action, table, &source, 1);
    if (!reason) {
        schema_carry(context, action, table);
        schema_note_primary_key(context, action, table);
    }
    return reason;
}

static void report(s2x_context *context, const s2x_action *action, const insert_plan *plan,
                   bool is_proved) {
    const s2x_statement *main = s2x_main_statement(action);
    s2x_place place = {action->file, action, main->span.start};
    const char *table = s2x_name_string(context, &action->target->name);
    const char *columns = names_join(context, &plan->columns);
    if (main->kind == S2X_STATEMENT_MERGE) {
        s2x_warn(context, "MERGE_INCREMENTAL", place, "MERGE became an incremental of %s", table);
        s2x_warn(context, "TARGET_SCHEMA_REQUIRED", place, "%s must have exactly the columns %s%s",
                 table, columns, is_proved ? ", as its DDL in the input has" : "");
        return;
    }
    s2x_warn(context, "INSERT_INCREMENTAL", place, "INSERT became an incremental of %s%s", table,
             is_proved ? ", whose DDL has exactly its columns" : "");
    if (!is_proved && plan->positional) {
        s2x_warn(context, "INSERT_POSITIONAL", place,
                 "with no column list the INSERT is positional, but the incremental matches by "
                 "name: %s must have the columns %s, in that order",
                 table, columns);
    } else if (!is_proved) {
        s2x_warn(context, "TARGET_SCHEMA_REQUIRED", place, "%s must have exactly the columns %s",
                 table, columns);
    }
}

const char *complete_incremental(s2x_context *context, s2x_action *action) {
    const s2x_statement *main = s2x_main_statement(action);
    cursor at = cursor_for_span(context, action->file, main->span);
    bool is_merge = main->kind == S2X_STATEMENT_MERGE;
    merge_shape shape = is_merge ? read_merge_shape(at) : (merge_shape){0};
    insert_plan plan = is_merge ? (insert_plan){.columns = shape.columns} : plan_insert(at);
    const s2x_table *at_the_end = context->host->describe_table(context, action->target->object);
    if (at_the_end->conflict) {
        return s2x_format(context, "the columns of its target change at %s",
                          statement_place(context, at_the_end->conflict));
    }
    const s2x_table *table = context->host->describe_mention(context, action->target);
    table = table->flags & S2X_TABLE_COMPLETE ? table : at_the_end;
    bool is_known = table->flags & S2X_TABLE_COMPLETE;
    const char *reason = is_known ? fit_to_table(context, action, table, &plan) : NULL;
    if (reason) {
        return reason;
    }
    if (!is_known) {
        edits_apply(context, &plan.renames, action);
    }
    for (uint32_t index = 0; index < shape.keys.count; index++) {
        s2x_add_setting(context, action, S2X_SETTING_UNIQUE_KEY, S2X_FORM_TEXT, (s2x_text){0},
                        cursor_name(&at, shape.keys.items[index]));
    }
    report(context, action, &plan, is_known && !(at_the_end->flags & S2X_TABLE_UNSURE));
    return NULL;
}
