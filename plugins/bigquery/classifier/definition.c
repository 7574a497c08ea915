#include "classifier/definition.h"

#include "syntax/literal.h"

/* Where a definition keeps a part of its statement; NULL if no setting can say the same. */
static const s2x_node **place_of(table_definition *create, const s2x_node *part) {
    if (part->kind != S2X_NODE_PROPERTY) {
        return part->kind == S2X_NODE_QUERY ? &create->query : &create->columns;
    }
    switch (part->keyword) {
    case KEYWORD_PARTITION:
        return part->children ? &create->partition_by : NULL;
    case KEYWORD_CLUSTER:
        return part->children ? &create->cluster_by : NULL;
    case KEYWORD_CONNECTION:
        return (create->statement->flags & S2X_STATEMENT_STORES_OUTSIDE) &&
                       s2x_option_on(create->at.context, "iceberg")
                   ? &create->connection
                   : NULL;
    case KEYWORD_OPTIONS:
        return &create->options;
    default:
        return NULL;
    }
}

table_definition definition_of_outline(s2x_context *context, const s2x_statement *statement,
                                       const s2x_node *outline) {
    table_definition create = {
        .at = cursor_for_statement(context, statement), .statement = statement, .outline = outline};
    /* The first child is the target, or says that it is missing. */
    for (const s2x_node *part = outline->children->next; part; part = part->next) {
        const s2x_node **place = place_of(&create, part);
        if (place && !*place) {
            *place = part;
        } else if (!create.other) {
            create.other = part->tokens.first;
        }
    }
    if (!create.other && outline->tokens.end < create.at.end) {
        create.other = outline->tokens.end;
    }
    return create;
}

table_definition definition_read(s2x_context *context, const s2x_statement *statement) {
    parser parsing = {0};
    return definition_of_outline(context, statement,
                                 parse_outline(&parsing, cursor_for_statement(context, statement)));
}

/* A slice of the file keeps its variables; a value that had to be decoded would lose them. */
static bool read_text(const s2x_file *file, const cursor *at, uint32_t index, s2x_text *value) {
    const s2x_token *token = &at->tokens[index];
    if (token->kind != S2X_TOKEN_STRING ||
        !literal_string(at->context, cursor_token_text(at, index), value)) {
        return false;
    }
    uint32_t next = s2x_find_substitution(file, token->start + 1);
    if (next == file->substitution_count || file->substitutions[next].span.start >= token->end) {
        return true;
    }
    s2x_text spelling = cursor_token_text(at, index);
    return file->substitutions[next].span.start > token->start && !s2x_text_has(spelling, '\\') &&
           !s2x_text_has(spelling, '\r');
}

static bool read_text_value(const s2x_file *file, const cursor *at, s2x_token_range value,
                            s2x_text *text) {
    return value.end == value.first + 1 && read_text(file, at, value.first, text);
}

/* name [OPTIONS "(" description "=" string ")"]. The description is empty if there is none. */
static bool read_view_column(const cursor *at, const s2x_node *column, s2x_text *description) {
    cursor name = cursor_within(at, column->tokens);
    *description = (s2x_text){0};
    if (column->kind != S2X_NODE_DEFINITION || !at_name(&name)) {
        return false;
    }
    const s2x_node *options = column->children->next;
    if (!options) {
        return true;
    }
    const s2x_node *option = options->children;
    return options->keyword == KEYWORD_OPTIONS && !options->next && !options->flags &&
           options->kind == S2X_NODE_PROPERTY &&
           (!option ||
            (!option->next && s2x_text_is(cursor_name(at, option->tokens.first), "description") &&
             read_text_value(at->context->file, at, option->last_child->tokens, description)));
}

static refusal check_view_columns(table_definition *create) {
    s2x_context *context = create->at.context;
    token_list wanted = {0};
    output_name_list names = {0};
    for (const s2x_node *column = create->columns->children; column; column = column->next) {
        s2x_text description;
        if (!read_view_column(&create->at, column, &description)) {
            return (refusal){"FALLBACK_OPERATIONS",
                             "its column list holds more than names and descriptions"};
        }
        S2X_PUSH(context, wanted) = column->tokens.first;
        S2X_PUSH(context, names) = cursor_name(&create->at, column->tokens.first);
    }
    const char *reason = names_check(context, &names);
    if (!reason) {
        reason = outputs_rename(cursor_within(&create->at, create->query->tokens), &wanted,
                                &create->renames);
    }
    return reason ? (refusal){"FALLBACK_SELECT_ALIAS", reason} : NO_REFUSAL;
}

static const char *describe_other_clause(const table_definition *create) {
    if (node_copied_table(create->outline)) {
        return "LIKE, CLONE, COPY and REPLICA OF have no equal in a table or view action";
    }
    return s2x_format(create->at.context, "no setting can hold its clause that starts with %.*s",
                      S2X_TEXT_ARGUMENTS(cursor_token_text(&create->at, create->other)));
}

static refusal check_clauses(const table_definition *create) {
    bool is_table = create->outline->variety == S2X_VARIETY_TABLE;
    if (create->other) {
        return (refusal){"FALLBACK_OPERATIONS", describe_other_clause(create)};
    }
    if (is_table && !create->query) {
        return (refusal){"CREATE_NO_AS", "it has no query to build the table from"};
    }
    cursor query =
        cursor_within(&create->at, create->query ? create->query->tokens : (s2x_token_range){0});
    if (!at_query(&query)) {
        return (refusal){"FALLBACK_OPERATIONS", "no query follows AS"};
    }
    if (is_table && create->columns) {
        return (refusal){"COLUMN_DDL", "a table action cannot hold its column definitions"};
    }
    if (create->outline->variety == S2X_VARIETY_VIEW &&
        (create->partition_by || create->cluster_by)) {
        return (refusal){"FALLBACK_OPERATIONS", "a view cannot be partitioned or clustered"};
    }
    if (create->options && (create->options->flags & S2X_NODE_MALFORMED)) {
        return (refusal){"FALLBACK_OPERATIONS", "its OPTIONS are not a list of name = value"};
    }
    return NO_REFUSAL;
}

refusal definition_check(table_definition *create) {
    if (!create->statement->target) {
        return (refusal){"FALLBACK_OPERATIONS", "its name could not be read"};
    }
    if (create->outline->variety == S2X_VARIETY_EXTERNAL_TABLE) {
        return (refusal){"EXTERNAL_TABLE", "no action type builds an external table"};
    }
    if (create->outline->variety == S2X_VARIETY_SNAPSHOT_TABLE) {
        return (refusal){"SNAPSHOT_TABLE", "no action type builds a snapshot"};
    }
    refusal refused = check_clauses(create);
    return refused.code || !create->columns ? refused : check_view_columns(create);
}

/* "[" {"(" string "," string ")"} "]", with commas. Without a draft it only checks. */
static bool read_labels(const s2x_file *file, const cursor *at, s2x_token_range value,
                        s2x_action *draft) {
    cursor list = cursor_within(at, value);
    if (!take(&list, '[')) {
        return false;
    }
    do {
        s2x_text key;
        s2x_text text;
        if (peek(&list) != '(' || peek_at(&list, 2) != ',' || peek_at(&list, 4) != ')' ||
            !read_text(file, at, list.index + 1, &key) ||
            !read_text(file, at, list.index + 3, &text)) {
            return false;
        }
        if (draft) {
            s2x_add_setting(at->context, draft, S2X_SETTING_LABEL, S2X_FORM_TEXT, key, text);
        }
        advance(&list, 5);
    } while (take(&list, ','));
    return take(&list, ']') && at_end(&list);
}

static s2x_text lower_case(s2x_context *context, s2x_text name) {
    s2x_buffer lower = {.context = context};
    for (size_t index = 0; index < name.size; index++) {
        s2x_append_byte(&lower, s2x_fold(name.data[index]));
    }
    s2x_text lowered = s2x_buffer_text(&lower);
    return s2x_text_equal(lowered, name) ? name : s2x_keep(context, lowered);
}

static const s2x_node *first_child(const s2x_node *optional) {
    return optional ? optional->children : NULL;
}

void definition_add_option(const s2x_file *file, const cursor *at, s2x_text name,
                           s2x_token_range value, s2x_action *action) {
    s2x_text text;
    if (s2x_text_is(name, "description") && read_text_value(file, at, value, &text)) {
        s2x_add_setting(at->context, action, S2X_SETTING_DESCRIPTION, S2X_FORM_TEXT, (s2x_text){0},
                        text);
    } else if (s2x_text_is(name, "labels") && read_labels(file, at, value, NULL)) {
        read_labels(file, at, value, action);
    } else {
        s2x_add_setting(at->context, action, S2X_SETTING_OPTION, S2X_FORM_SQL,
                        lower_case(at->context, name), cursor_text(at, value));
    }
}

static void apply_options(const cursor *at, const s2x_node *options, s2x_action *draft) {
    for (const s2x_node *option = first_child(options); option; option = option->next) {
        definition_add_option(draft->file, at, cursor_name(at, option->tokens.first),
                              option->last_child->tokens, draft);
    }
}

static void apply_view_columns(const table_definition *create, s2x_action *draft) {
    const cursor *at = &create->at;
    for (const s2x_node *column = first_child(create->columns); column; column = column->next) {
        s2x_text description;
        if (read_view_column(at, column, &description) && description.size) {
            s2x_add_setting(at->context, draft, S2X_SETTING_COLUMN, S2X_FORM_TEXT,
                            cursor_name(at, column->tokens.first), description);
        }
    }
    edits_apply(at->context, &create->renames, draft);
}

void definition_add_connection(s2x_context *context, const s2x_file *file, s2x_span clause,
                               s2x_action *action) {
    s2x_tokens tokens = context->host->lex(context, file->text, clause, false);
    clause.start = tokens.count > 2 ? tokens.items[2].start : clause.end;
    s2x_text name = s2x_file_slice(file, clause);
    s2x_walk walk = {.context = context};
    s2x_walk_text(&walk, file, s2x_text_is(name, "DEFAULT") ? s2x_text_from("DEFAULT") : name);
    s2x_phrase_builder unquoted = {.text = {.context = context}};
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(&walk));) {
        if (piece->kind == S2X_PIECE_VARIABLE && !piece->part) {
            s2x_append_variable(&unquoted, piece->variable, piece->text);
            /* It still stands for its placeholder in the file. */
            unquoted.variables.items[unquoted.variables.count - 1].original =
                piece->variable->original;
            continue;
        }
        for (size_t index = 0; index < piece->text.size; index++) {
            if (piece->text.data[index] != '`') {
                s2x_append_byte(&unquoted.text, piece->text.data[index]);
            }
        }
    }
    s2x_add_phrase_setting(context, action, S2X_SETTING_CONNECTION, S2X_FORM_TEXT, (s2x_text){0},
                           s2x_finish_phrase(&unquoted));
}

void definition_apply(const table_definition *create, s2x_action *draft) {
    const cursor *at = &create->at;
    s2x_use_query_as_body(draft);
    draft->target = s2x_main_statement(draft)->target;
    draft->type =
        create->outline->variety == S2X_VARIETY_TABLE ? S2X_ACTION_TABLE : S2X_ACTION_VIEW;
    if (create->outline->variety == S2X_VARIETY_MATERIALIZED_VIEW) {
        draft->flags |= S2X_ACTION_MATERIALIZED;
    }
    if (create->partition_by) {
        s2x_add_setting(at->context, draft, S2X_SETTING_PARTITION_BY, S2X_FORM_SQL, (s2x_text){0},
                        cursor_text(at, create->partition_by->children->tokens));
    }
    for (const s2x_node *key = first_child(create->cluster_by); key; key = key->next) {
        s2x_add_setting(at->context, draft, S2X_SETTING_CLUSTER_BY, S2X_FORM_SQL, (s2x_text){0},
                        cursor_text(at, key->tokens));
    }
    if (create->connection) {
        definition_add_connection(at->context, draft->file,
                                  cursor_span(at, create->connection->tokens), draft);
    }
    apply_options(at, create->options, draft);
    apply_view_columns(create, draft);
}

void definition_warn_of_replacing(const table_definition *create, const s2x_action *draft) {
    if (create->statement->flags & (S2X_STATEMENT_OR_REPLACE | S2X_STATEMENT_GUARDED)) {
        return;
    }
    s2x_context *context = create->at.context;
    s2x_warn(context, "CREATE_REPLACE_SEMANTICS", s2x_about_draft(draft),
             "%s would fail if %s existed; the action replaces it on every run",
             create->statement->label, s2x_name_string(context, &draft->target->name));
}
