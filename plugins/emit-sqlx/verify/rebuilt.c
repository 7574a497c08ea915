/* Checks a rebuilt action against the statements that it replaced. The other files compare the
 * project with what the stages decided. This one goes back to the SQL, and so also catches a stage
 * that decided wrongly: a lost option, a column in the wrong place, a table that should keep its
 * rows. */
#include "verify/rebuilt.h"

static void report(const rebuilt_check *check, const char *code, const char *key,
                   const char *fault) {
    report_difference(check->audit, code, source_place(check->action),
                      locate_key(check->audit, check->compiled, key), "%s", fault);
}

static bool gives_rows(const s2x_statement *statement) {
    return !(statement->flags & S2X_STATEMENT_SETUP) &&
           (statement->kind == S2X_STATEMENT_INSERT || statement->kind == S2X_STATEMENT_MERGE ||
            (statement->kind == S2X_STATEMENT_CREATE_TABLE && !s2x_span_empty(statement->query)));
}

/* The tokens of SQL, folded and without quotes, with a space before and after each. */
static const char *spell_tokens(s2x_context *context, s2x_text sql) {
    expected_tokens tokens = {0};
    expect_text(context, &tokens, sql, 0);
    s2x_buffer out = {.context = context};
    s2x_append_byte(&out, ' ');
    for (uint32_t index = 0; index < tokens.count; index++) {
        s2x_text text = tokens.items[index].text;
        for (size_t offset = 0; offset < text.size; offset++) {
            if (text.data[offset] != '`') {
                s2x_append_byte(&out, s2x_fold(text.data[offset]));
            }
        }
        s2x_append_byte(&out, ' ');
    }
    return s2x_buffer_text(&out).data;
}

/* ---- The query ------------------------------------------------------------------------------ */

/* A rebuild may add names, casts and unions, which change no row, but no clause that could. An edit
 * with variables is a run date that became SQL, and is not checked here. */
static void check_edits(const rebuilt_check *check) {
    static const char *const words[] = {" where ", " join ",   " group ",     " having ",
                                        " limit ", " except ", " intersect ", " qualify "};
    s2x_context *context = check->audit->context;
    for (const s2x_edit *edit = check->action->edits; edit; edit = edit->next) {
        const char *added = edit->phrase ? "" : spell_tokens(context, edit->replacement);
        const char *head = strstr(added, " limit 0 ) union all ");
        for (size_t index = 0; index < S2X_COUNT(words); index++) {
            const char *found = strstr(added, words[index]);
            if (found && found != head && !s2x_text_has(edit->replacement, '`')) {
                report(check, "VERIFY_SQL_DIFFERS", "type",
                       s2x_format(context, "the query has %s, which may change its rows",
                                  excerpt(context, s2x_text_trim(edit->replacement))));
                return;
            }
        }
    }
}

static void check_query(const rebuilt_check *check) {
    bool is_first = true;
    for (const s2x_statement *statement = check->action->first; statement;
         statement = s2x_next_statement(check->action, statement)) {
        const char *fault =
            gives_rows(statement) ? compare_columns(check, statement, is_first) : NULL;
        is_first &= !gives_rows(statement);
        if (fault) {
            report(check, "VERIFY_SQL_DIFFERS", "type", fault);
        }
    }
    check_edits(check);
}

/* ---- Old rows ------------------------------------------------------------------------------- */

static bool removes_rows(const s2x_action *action, const s2x_statement *statement) {
    if (statement->kind == S2X_STATEMENT_CREATE_TABLE) {
        return (statement->flags & S2X_STATEMENT_OR_REPLACE) &&
               !(statement->flags & S2X_STATEMENT_SETUP);
    }
    bool is_kept =
        statement->action == action && s2x_span_holds(action->rework->clearing, statement->span);
    return !is_kept &&
           (statement->kind == S2X_STATEMENT_DROP || statement->kind == S2X_STATEMENT_DELETE ||
            statement->kind == S2X_STATEMENT_TRUNCATE);
}

/* A table is right only if a statement of the source removed the old rows, and an incremental only
 * if none did. */
static void check_type(const rebuilt_check *check) {
    const s2x_action *action = check->action;
    const s2x_statement *remover = NULL;
    bool starts_anew = false;
    for (const s2x_action *part = action; part;
         part = part == action ? action->rework->absorbed : part->next) {
        for (const s2x_statement *statement = part->first; statement;
             statement = s2x_next_statement(part, statement)) {
            remover = removes_rows(action, statement) ? statement : remover;
            starts_anew |= statement->kind == S2X_STATEMENT_CREATE_TABLE &&
                           !(statement->flags & (S2X_STATEMENT_GUARDED | S2X_STATEMENT_SETUP));
        }
    }
    bool is_table = strcmp(check->compiled->type, "table") == 0;
    if (!is_table && remover) {
        report(check, "VERIFY_CONFIG_DIFFERS", "type",
               s2x_format(check->audit->context,
                          "the action keeps the rows that the %s at %s:%u removed", remover->label,
                          remover->action->file->path, remover->line));
    } else if (is_table && !remover && !starts_anew &&
               s2x_option_on(check->audit->context, "absorb-ddl")) {
        report(check, "VERIFY_CONFIG_DIFFERS", "type",
               "the action replaces rows that no statement removed");
    }
}

/* Each `t.column` in ON is a key or is in the filter, and there is no other key. */
static void check_keys(const rebuilt_check *check, const s2x_statement *merge) {
    s2x_context *context = check->audit->context;
    const s2x_tree *tree = context->host->parse(context, merge);
    const s2x_node *target = s2x_node_child(tree->root, S2X_NODE_TARGET)->last_child;
    const char *on =
        spell_tokens(context, s2x_node_text(tree, s2x_node_child(tree->root, S2X_NODE_ON)));
    const char *alias = spell_tokens(
        context, s2x_token_text(tree->file->text, &tree->tokens[target->tokens.end - 1]));
    const json_t *keys = json_object_get(check->compiled->json, "uniqueKey");
    const char *filter =
        spell_tokens(context, member_text(json_object_get(check->compiled->json, "bigquery"),
                                          "updatePartitionFilter"));
    for (uint32_t index = 0; index < check->table->columns.count; index++) {
        s2x_text name = check->table->columns.items[index]->name;
        const char *column = spell_tokens(context, name);
        bool is_key = false;
        for (size_t key = 0; key < json_array_size(keys); key++) {
            is_key |= s2x_text_equal_folded(text_of(json_array_get(keys, key)), name);
        }
        bool is_compared = strstr(on, s2x_format(context, "%s.%s", alias, column));
        if (is_key ? !is_compared : is_compared && strstr(filter, column) != filter) {
            report(check, "VERIFY_CONFIG_DIFFERS", "uniqueKey",
                   s2x_format(context, "%.*s is %s, and the MERGE %s on it",
                              S2X_TEXT_ARGUMENTS(name), is_key ? "a key" : "no key",
                              is_key ? "does not match" : "matches"));
        }
    }
}

/* ---- What the DDL says ---------------------------------------------------------------------- */

static void check_clause(const rebuilt_check *check, uint32_t key, const char *name) {
    s2x_context *context = check->audit->context;
    const json_t *value = json_object_get(json_object_get(check->compiled->json, "bigquery"), name);
    s2x_buffer actual = {.context = context};
    s2x_buffer wanted = {.context = context};
    s2x_append_text(&actual, text_of(value));
    for (size_t index = 0; index < json_array_size(value); index++) {
        s2x_append_format(&actual, " %s\n", text_of(json_array_get(value, index)).data);
    }
    for (const s2x_property *property = check->table->properties;
         (property = s2x_find_property(property, key)); property = property->next) {
        s2x_append_format(&wanted, " %.*s\n", S2X_TEXT_ARGUMENTS(property->value));
    }
    if (strcmp(spell_tokens(context, s2x_buffer_text(&actual)),
               spell_tokens(context, s2x_buffer_text(&wanted))) != 0) {
        report(check, "VERIFY_CONFIG_DIFFERS", name,
               s2x_format(context, "%s is not that of the table's DDL", name));
    }
}

/* config.c compares the values, with the settings that these became. */
static bool has_option(const rebuilt_check *check, s2x_text name) {
    for (const s2x_setting *setting = check->action->settings; setting; setting = setting->next) {
        if ((setting->key == S2X_SETTING_OPTION && s2x_text_equal_folded(setting->name, name)) ||
            (setting->key == S2X_SETTING_DESCRIPTION && s2x_text_is(name, "description")) ||
            (setting->key == S2X_SETTING_LABEL && s2x_text_is(name, "labels"))) {
            return true;
        }
    }
    return false;
}

static const compiled_action *find_row_assertion(const graph_audit *audit,
                                                 const s2x_action *action) {
    const compiled_action *table = audit->matches[action->index];
    return table ? s2x_map_get(&audit->row_assertions, table->target) : NULL;
}

static void check_definition(const rebuilt_check *check) {
    s2x_context *context = check->audit->context;
    check_clause(check, S2X_PROPERTY_PARTITION_BY, "partitionBy");
    check_clause(check, S2X_PROPERTY_CLUSTER_BY, "clusterBy");
    for (const s2x_property *option = check->table->properties;
         (option = s2x_find_property(option, S2X_PROPERTY_OPTION)); option = option->next) {
        if (!has_option(check, option->name)) {
            report(check, "VERIFY_CONFIG_DIFFERS", "bigquery",
                   s2x_format(context, "the option %.*s of the table's DDL is missing",
                              S2X_TEXT_ARGUMENTS(option->name)));
        }
    }
    const compiled_action *assertion = find_row_assertion(check->audit, check->action);
    const char *asserted = assertion && !json_is_true(json_object_get(assertion->json, "disabled"))
                               ? spell_tokens(context, member_text(assertion->json, "query"))
                               : "";
    for (uint32_t index = 0; index < check->table->columns.count; index++) {
        const s2x_field *column = check->table->columns.items[index];
        if ((column->flags & S2X_FIELD_NOT_NULL) && !(check->action->flags & S2X_ACTION_DISABLED) &&
            !strstr(asserted,
                    s2x_format(context, "(%sis not null )", spell_tokens(context, column->name)))) {
            report(check, "VERIFY_CONFIG_DIFFERS", "assertions",
                   s2x_format(context, "no assertion checks %.*s, which was NOT NULL",
                              S2X_TEXT_ARGUMENTS(column->name)));
        }
    }
}

static void check_waits_for_assertion(const rebuilt_check *check, const s2x_action *needed) {
    s2x_context *context = check->audit->context;
    const compiled_action *assertion = needed->flags & S2X_ACTION_ASSERTIONS_BLOCK
                                           ? find_row_assertion(check->audit, needed)
                                           : NULL;
    if (assertion && assertion->needed_by != check->action) {
        report(check, "VERIFY_EDGE_MISSING", "dependencies",
               s2x_format(context, "the action does not wait for the NOT NULL assertion of %s",
                          s2x_name_string(context, &needed->target->name)));
    }
}

static void check_waits_for_assertions(const rebuilt_check *check) {
    const s2x_action *action = check->action;
    for (uint32_t index = 0; index < action->need_count; index++) {
        check_waits_for_assertion(check, action->needs[index]);
    }
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->binding == S2X_BINDING_REFERENCE) {
            check_waits_for_assertion(check, mention->object->owner);
        }
    }
}

void index_row_assertions(graph_audit *audit) {
    static const char ending[] = "_assertions_rowConditions";
    for (uint32_t index = 0; index < audit->compiled.count; index++) {
        compiled_action *compiled = audit->compiled.items[index];
        const json_t *parent = json_object_get(compiled->json, "parentAction");
        if (parent && strstr(compiled->target.data, ending)) {
            *s2x_map_slot(audit->context, &audit->row_assertions,
                          target_text(audit->context, parent)) = compiled;
        }
    }
}

void audit_rebuilt(graph_audit *audit, const s2x_action *action, const compiled_action *compiled) {
    s2x_context *context = audit->context;
    rebuilt_check check = {audit, action, compiled, NULL};
    check_waits_for_assertions(&check);
    if (!(action->flags & S2X_ACTION_TENTATIVE)) {
        return;
    }
    const s2x_statement *first = action->first;
    while (first != action->last && !gives_rows(first)) {
        first = first->next;
    }
    check.table = context->host->describe_mention(context, first->target);
    if (action->flags & S2X_ACTION_FOLDED) {
        check_type(&check);
    }
    /* Without its DDL, a warning has said which columns the table must have. */
    if (!(check.table->flags & S2X_TABLE_COMPLETE)) {
        return;
    }
    check_query(&check);
    check_definition(&check);
    if (first->kind == S2X_STATEMENT_MERGE && action->type == S2X_ACTION_INCREMENTAL) {
        check_keys(&check, first);
    }
}
