#include "classifier/definition.h"

#include "syntax/literal.h"

definition definition_read(s2x_context *context, const s2x_statement *statement) {
    definition create = {.at = cursor_for_statement(context, statement)};
    create.head = take_head(&create.at);
    create.clauses = take_create_clauses(&create.at);
    return create;
}

static bool options_are_well_formed(const cursor *at, token_range options) {
    uint32_t name;
    token_range value;
    for (cursor list = cursor_within(at, options); !at_end(&list);) {
        if (!take_option(&list, &name, &value)) {
            return false;
        }
    }
    return true;
}

/* A slice of the file keeps its variables; a value that had to be decoded would lose them. */
static bool read_text(const cursor *at, uint32_t index, s2x_text *value) {
    const s2x_token *token = &at->tokens[index];
    if (token->kind != S2X_TOKEN_STRING ||
        !literal_string(at->context, cursor_token_text(at, index), value)) {
        return false;
    }
    const s2x_file *file = at->context->file;
    uint32_t next = s2x_find_substitution(file, token->start + 1);
    if (next == file->substitution_count || file->substitutions[next].span.start >= token->end) {
        return true;
    }
    s2x_text spelling = cursor_token_text(at, index);
    return file->substitutions[next].span.start > token->start && !s2x_text_has(spelling, '\\') &&
           !s2x_text_has(spelling, '\r');
}

static bool read_text_value(const cursor *at, token_range value, s2x_text *text) {
    return value.end == value.first + 1 && read_text(at, value.first, text);
}

/* name [OPTIONS "(" description "=" string ")"]. The description is empty if there is none. */
static bool read_view_column(const cursor *at, token_range column, s2x_text *description) {
    cursor rest = cursor_within(at, column);
    token_range options;
    uint32_t name;
    token_range value;
    *description = (s2x_text){0};
    if (!at_name(&rest)) {
        return false;
    }
    advance(&rest, 1);
    if (!take(&rest, KEYWORD_OPTIONS)) {
        return at_end(&rest);
    }
    if (!take_group(&rest, &options) || !at_end(&rest)) {
        return false;
    }
    cursor list = cursor_within(at, options);
    return at_end(&list) || (take_option(&list, &name, &value) && at_end(&list) &&
                             s2x_text_is(cursor_name(at, name), "description") &&
                             read_text_value(at, value, description));
}

static refusal check_view_columns(definition *create) {
    s2x_context *context = create->at.context;
    token_list wanted = {0};
    name_list names = {0};
    for (cursor list = cursor_within(&create->at, create->clauses.columns); !at_end(&list);) {
        token_range column = take_list_item(&list);
        s2x_text description;
        if (!read_view_column(&create->at, column, &description)) {
            return (refusal){"FALLBACK_OPERATIONS",
                             "its column list holds more than names and descriptions"};
        }
        S2X_PUSH(context, wanted) = column.first;
        S2X_PUSH(context, names) = cursor_name(&create->at, column.first);
    }
    const char *reason = names_check(context, &names);
    if (!reason) {
        reason = outputs_rename(cursor_within(&create->at, create->clauses.query), &wanted,
                                &create->renames);
    }
    return reason ? (refusal){"FALLBACK_SELECT_ALIAS", reason} : NO_REFUSAL;
}

static const char *describe_other_clause(const definition *create) {
    uint32_t first = create->clauses.other.first;
    if (!range_empty(create->clauses.source)) {
        return "LIKE, CLONE, COPY and REPLICA OF have no equal in a table or view action";
    }
    return s2x_format(create->at.context, "no setting can hold its clause that starts with %.*s",
                      S2X_TEXT_ARGUMENTS(cursor_token_text(&create->at, first)));
}

static refusal check_clauses(const definition *create) {
    const create_clauses *clauses = &create->clauses;
    bool is_table = create->head.variety == VARIETY_TABLE;
    bool arranged = !range_empty(clauses->partition_by) || !range_empty(clauses->cluster_by);
    cursor query = cursor_within(&create->at, clauses->query);
    if (!range_empty(clauses->other)) {
        return (refusal){"FALLBACK_OPERATIONS", describe_other_clause(create)};
    }
    if (is_table && range_empty(clauses->query)) {
        return (refusal){"CREATE_NO_AS", "it has no query to build the table from"};
    }
    if (!at_query(&query)) {
        return (refusal){"FALLBACK_OPERATIONS", "no query follows AS"};
    }
    if (is_table && !range_empty(clauses->columns)) {
        return (refusal){"COLUMN_DDL", "a table action cannot hold its column definitions"};
    }
    if (create->head.variety == VARIETY_VIEW && arranged) {
        return (refusal){"FALLBACK_OPERATIONS", "a view cannot be partitioned or clustered"};
    }
    if (!options_are_well_formed(&create->at, clauses->options)) {
        return (refusal){"FALLBACK_OPERATIONS", "its OPTIONS are not a list of name = value"};
    }
    return NO_REFUSAL;
}

refusal definition_check(definition *create) {
    if (range_empty(create->head.target)) {
        return (refusal){"FALLBACK_OPERATIONS", "its name could not be read"};
    }
    if (create->head.variety == VARIETY_EXTERNAL_TABLE) {
        return (refusal){"EXTERNAL_TABLE", "no action type builds an external table"};
    }
    if (create->head.variety == VARIETY_SNAPSHOT_TABLE) {
        return (refusal){"SNAPSHOT_TABLE", "no action type builds a snapshot"};
    }
    refusal refused = check_clauses(create);
    return refused.code || range_empty(create->clauses.columns) ? refused
                                                                : check_view_columns(create);
}

/* "[" {"(" string "," string ")"} "]", with commas. Without a draft it only checks. */
static bool read_labels(const cursor *at, token_range value, s2x_action *draft) {
    cursor list = cursor_within(at, value);
    if (!take(&list, '[')) {
        return false;
    }
    do {
        s2x_text key;
        s2x_text text;
        if (peek(&list) != '(' || peek_at(&list, 2) != ',' || peek_at(&list, 4) != ')' ||
            !read_text(at, list.index + 1, &key) || !read_text(at, list.index + 3, &text)) {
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

static void apply_options(const cursor *at, token_range options, s2x_action *draft) {
    uint32_t name_token;
    token_range value;
    for (cursor list = cursor_within(at, options); take_option(&list, &name_token, &value);) {
        s2x_text name = cursor_name(at, name_token);
        s2x_text text;
        if (s2x_text_is(name, "description") && read_text_value(at, value, &text)) {
            s2x_add_setting(at->context, draft, S2X_SETTING_DESCRIPTION, S2X_FORM_TEXT,
                            (s2x_text){0}, text);
        } else if (s2x_text_is(name, "labels") && read_labels(at, value, NULL)) {
            read_labels(at, value, draft);
        } else {
            s2x_add_setting(at->context, draft, S2X_SETTING_OPTION, S2X_FORM_SQL,
                            lower_case(at->context, name), cursor_text(at, value));
        }
    }
}

static void apply_view_columns(const definition *create, s2x_action *draft) {
    const cursor *at = &create->at;
    for (cursor list = cursor_within(at, create->clauses.columns); !at_end(&list);) {
        token_range column = take_list_item(&list);
        s2x_text description;
        if (read_view_column(at, column, &description) && description.size) {
            s2x_add_setting(at->context, draft, S2X_SETTING_COLUMN, S2X_FORM_TEXT,
                            cursor_name(at, column.first), description);
        }
    }
    edits_apply(at->context, &create->renames, draft);
}

void definition_apply(const definition *create, s2x_action *draft) {
    const cursor *at = &create->at;
    const create_clauses *clauses = &create->clauses;
    s2x_use_query_as_body(draft);
    draft->target = s2x_main_statement(draft)->target;
    draft->type = create->head.variety == VARIETY_TABLE ? S2X_ACTION_TABLE : S2X_ACTION_VIEW;
    if (create->head.variety == VARIETY_MATERIALIZED_VIEW) {
        draft->flags |= S2X_ACTION_MATERIALIZED;
    }
    if (!range_empty(clauses->partition_by)) {
        s2x_add_setting(at->context, draft, S2X_SETTING_PARTITION_BY, S2X_FORM_SQL, (s2x_text){0},
                        cursor_text(at, clauses->partition_by));
    }
    for (cursor list = cursor_within(at, clauses->cluster_by); !at_end(&list);) {
        s2x_add_setting(at->context, draft, S2X_SETTING_CLUSTER_BY, S2X_FORM_SQL, (s2x_text){0},
                        cursor_text(at, take_list_item(&list)));
    }
    apply_options(at, clauses->options, draft);
    apply_view_columns(create, draft);
}

void definition_warn_of_replacing(const definition *create, const s2x_action *draft) {
    if (create->head.flags & (S2X_STATEMENT_OR_REPLACE | S2X_STATEMENT_GUARDED)) {
        return;
    }
    s2x_context *context = create->at.context;
    s2x_warn(context, "CREATE_REPLACE_SEMANTICS", s2x_about_draft(draft),
             "%s would fail if %s existed; the action replaces it on every run", create->head.label,
             s2x_name_string(context, &draft->target->name));
}
