/* A MERGE is an upsert if a row ends up the same whether or not its key was in the table:
 *
 *     MERGE d.stock t USING raw.counts s
 *     ON t.sku = s.sku AND t.day >= '2025-01-01'                 the key, and at most one filter
 *     WHEN MATCHED THEN UPDATE SET day = s.day, qty = s.n        every column but the key
 *     WHEN NOT MATCHED THEN INSERT VALUES (s.sku, s.day, s.n)    the same values
 *
 * It then equals an incremental with that key and the query
 * `SELECT s.sku, s.day, s.n AS qty FROM raw.counts s`. */
#include "strategies/strategy.h"
#include "syntax/parser.h"
#include "tables/tables.h"

/* What one column of the table is given. */
typedef struct column_value {
    const s2x_node *expression; /* NULL under INSERT ROW */
    s2x_text sql;
    s2x_text canonical; /* for comparing */
    bool is_key;
    bool is_updated;
} column_value;

typedef struct upsert_reader {
    s2x_context *context;
    const s2x_statement *statement;
    const s2x_tree *tree;
    cursor at;
    const s2x_table *table;
    const s2x_table *source_columns;
    const s2x_node *source;
    s2x_text target_alias;
    s2x_text source_alias;
    column_value *values; /* by column */
    s2x_map by_name;      /* the same */
    output_name_list keys;
    s2x_token_range filter;
} upsert_reader;

static bool is_named(const cursor *at, uint32_t index, s2x_text name) {
    return name.size && s2x_text_equal_folded(cursor_name(at, index), name);
}

static bool starts_path(const cursor *at) {
    return at_name(at) && at->tokens[at->index - 1].code != '.';
}

static bool at_alias(const cursor *at, s2x_text alias) {
    return starts_path(at) && is_named(at, at->index, alias);
}

/* The tokens without the source's alias, so that `s.n` and `n` compare equal. */
static s2x_text spell_canonically(const upsert_reader *reader, s2x_token_range range) {
    s2x_buffer out = {.context = reader->context};
    for (cursor at = cursor_within(&reader->at, range); !at_end(&at); at.index++) {
        at.index += at_alias(&at, reader->source_alias) && peek_at(&at, 1) == '.' ? 2 : 0;
        bool is_string = peek_kind(&at) == S2X_TOKEN_STRING;
        s2x_text text =
            at_name(&at) ? cursor_name(&at, at.index) : cursor_token_text(&at, at.index);
        s2x_append(&out, out.size ? " " : "");
        if (is_string) {
            s2x_append_text(&out, text);
        } else {
            s2x_append_folded(&out, text);
        }
    }
    return s2x_buffer_text(&out);
}

/* Whether a part of ON or of UPDATE may read the row that is in the table. */
static bool may_read_target(const upsert_reader *reader, const s2x_node *node,
                            s2x_token_range range) {
    if (node->kind == S2X_NODE_SUBQUERY) {
        return true;
    }
    if (node->kind == S2X_NODE_COLUMN && node->tokens.first >= range.first &&
        node->tokens.first < range.end) {
        s2x_text name = cursor_name(&reader->at, node->tokens.first);
        return !s2x_text_equal_folded(name, reader->source_alias) &&
               (s2x_text_equal_folded(name, reader->target_alias) ||
                s2x_map_get(&reader->by_name, name));
    }
    bool is_interval = false; /* the DAY of DATE_TRUNC(s.at, DAY) is no column */
    for (const s2x_node *child = node->children; child; child = child->next) {
        if (child->kind == S2X_NODE_PATH) {
            s2x_text name = cursor_token_text(&reader->at, child->tokens.first);
            is_interval =
                name.size > 6 && s2x_text_is((s2x_text){name.data + name.size - 6, 6}, "_TRUNC");
        }
        if (!(is_interval && child == node->last_child) && may_read_target(reader, child, range)) {
            return true;
        }
    }
    return false;
}

static column_value *find_value(const upsert_reader *reader, uint32_t token) {
    return s2x_map_get(&reader->by_name, cursor_name(&reader->at, token));
}

static const s2x_field *column_of(const upsert_reader *reader, const column_value *value) {
    return reader->table->columns.items[value - reader->values];
}

/* ---- The source, and the WHEN clauses ------------------------------------------------------- */

static s2x_text find_alias(const upsert_reader *reader, const s2x_node *item) {
    const s2x_node *alias = s2x_node_child(item, S2X_NODE_NAME);
    const s2x_node *named = alias ? alias : s2x_node_child(item, S2X_NODE_PATH);
    return named ? cursor_name(&reader->at, named->tokens.end - 1) : (s2x_text){0};
}

static const char *read_source(upsert_reader *reader) {
    const s2x_node *root = reader->tree->root;
    const s2x_node *from = s2x_node_child(root, S2X_NODE_FROM);
    if (reader->tree->unknown || !from || !from->children || from->children->next) {
        return "part of it is not understood";
    }
    reader->source = from->children;
    reader->target_alias = find_alias(reader, s2x_node_child(root, S2X_NODE_TARGET));
    reader->source_alias = find_alias(reader, reader->source);
    s2x_span source = s2x_node_span(reader->tree, from);
    for (const s2x_mention *mention = reader->statement->mentions; mention;
         mention = mention->next) {
        if (mention->object && mention != reader->statement->target &&
            !s2x_span_holds(source, mention->span)) {
            return s2x_format(reader->context, "its ON or WHEN uses %s",
                              s2x_name_string(reader->context, &mention->name));
        }
    }
    return NULL;
}

static const char *read_value(upsert_reader *reader, column_value *value,
                              const s2x_node *expression) {
    s2x_span span = s2x_node_span(reader->tree, expression);
    const s2x_file *file = reader->tree->file;
    uint32_t comment = s2x_find_comment(file, span.start);
    bool has_comment = comment < file->comment_count && file->comments[comment].start < span.end;
    if (has_comment || reader->at.tokens[expression->tokens.first].code == KEYWORD_DEFAULT) {
        return "a value that it inserts is DEFAULT, or holds a comment";
    }
    *value = (column_value){expression, s2x_file_slice(file, span),
                            .canonical = spell_canonically(reader, expression->tokens)};
    return NULL;
}

static void take_source_column(upsert_reader *reader, column_value *value, s2x_text name) {
    s2x_buffer canonical = {.context = reader->context};
    s2x_append_folded(&canonical, name);
    *value = (column_value){.sql = spell_column_name(reader->context, name),
                            .canonical = s2x_buffer_text(&canonical)};
}

static const char *read_insert(upsert_reader *reader) {
    const s2x_node *when =
        merge_find_when(reader->tree->root, S2X_NODE_SOURCE_ONLY, KEYWORD_INSERT);
    if (!when) {
        return "it does more with the rows that don't match than insert every new one";
    }
    index_list places = {0};
    const char *reason = shape_find_places(reader->at, s2x_node_child(when, S2X_NODE_COLUMNS),
                                           reader->table, &places);
    const s2x_node *expression = when->last_child->children;
    const s2x_field_list row = reader->source_columns->columns;
    bool inserts_row = !expression;
    if (!reason && inserts_row &&
        (!(reader->source_columns->flags & S2X_TABLE_COMPLETE) || row.count != places.count)) {
        reason = "INSERT ROW goes by position, and the columns of its source are not known";
    }
    for (uint32_t index = 0; !reason && index < places.count && (inserts_row || expression);
         index++) {
        column_value *value = &reader->values[places.items[index]];
        if (inserts_row) {
            take_source_column(reader, value, row.items[index]->name);
        } else {
            reason = read_value(reader, value, expression);
            expression = expression->next;
        }
    }
    return reason;
}

static const char *read_update(upsert_reader *reader) {
    const s2x_node *when = merge_find_when(reader->tree->root, 0, KEYWORD_UPDATE);
    if (!when) {
        return "it does not simply update every row that matches";
    }
    for (const s2x_node *assignment = when->children; assignment; assignment = assignment->next) {
        cursor column = cursor_within(&reader->at, assignment->children->tokens);
        advance(&column, at_alias(&column, reader->target_alias) && peek_at(&column, 1) ? 2 : 0);
        column_value *value =
            column.index + 1 == column.end ? find_value(reader, column.index) : NULL;
        const s2x_node *given = assignment->last_child;
        if (!value || may_read_target(reader, given, given->tokens) ||
            !s2x_text_equal(value->canonical, spell_canonically(reader, given->tokens))) {
            return s2x_format(
                reader->context, "its UPDATE and its INSERT give %.*s other values",
                S2X_TEXT_ARGUMENTS(s2x_node_text(reader->tree, assignment->children)));
        }
        if (span_has_variable(reader->tree->file, s2x_node_span(reader->tree, given)) ||
            (value->expression &&
             span_has_variable(reader->tree->file,
                               s2x_node_span(reader->tree, value->expression)))) {
            return "a value that it writes holds a variable; move that into its source";
        }
        value->is_updated = true;
    }
    return NULL;
}

/* ---- ON ------------------------------------------------------------------------------------- */

/* t.column, at the start of a range. */
static column_value *find_target_column(const upsert_reader *reader, s2x_token_range range) {
    cursor at = cursor_within(&reader->at, range);
    return at_alias(&at, reader->target_alias) && peek_at(&at, 1) == '.' && is_name_at(&at, 2)
               ? find_value(reader, range.first + 2)
               : NULL;
}

/* t.key = value, where the INSERT gives the key that value. */
static bool take_key(upsert_reader *reader, const s2x_node *on, s2x_token_range column,
                     s2x_token_range given) {
    column_value *value =
        column.end == column.first + 3 ? find_target_column(reader, column) : NULL;
    bool is_operand = value && (!value->expression || s2x_node_sole_operand(value->expression));
    if (!is_operand || may_read_target(reader, on, given) ||
        span_has_variable(reader->tree->file, cursor_span(&reader->at, given)) ||
        !s2x_text_equal(value->canonical, spell_canonically(reader, given))) {
        return false;
    }
    if (!value->is_key) {
        S2X_PUSH(reader->context, reader->keys) = column_of(reader, value)->name;
    }
    value->is_key = true;
    return true;
}

/* Whether a name in a filter may be a column of the source. */
static bool may_read_source(const upsert_reader *reader, const s2x_node *node,
                            s2x_token_range range) {
    if (node->kind == S2X_NODE_COLUMN && node->tokens.first >= range.first &&
        node->tokens.first < range.end) {
        s2x_text name = cursor_name(&reader->at, node->tokens.first);
        bool is_known = reader->source_columns->flags & S2X_TABLE_COMPLETE;
        bool is_function =
            s2x_text_is(name, "CURRENT_DATE") || s2x_text_is(name, "CURRENT_TIMESTAMP");
        return s2x_text_equal_folded(name, reader->source_alias) ||
               (is_known ? s2x_find_field(reader->source_columns->columns, name) != NULL
                         : !is_function);
    }
    const s2x_node *child = node->children;
    while (child && !may_read_source(reader, child, range)) {
        child = child->next;
    }
    return child != NULL;
}

static bool take_condition(upsert_reader *reader, const s2x_node *on, s2x_token_range part) {
    cursor at = cursor_within(&reader->at, part);
    while (!at_end(&at) && peek(&at) != '=') {
        skip_balanced(&at);
    }
    s2x_token_range left = {part.first, at.index};
    s2x_token_range right = {at.index + 1, part.end};
    if (!at_end(&at) && (take_key(reader, on, left, right) || take_key(reader, on, right, left))) {
        return true;
    }
    s2x_token_range rest = {part.first + 3, part.end};
    if (!range_empty(reader->filter) || !find_target_column(reader, part) ||
        may_read_target(reader, on, rest) || may_read_source(reader, on, rest) ||
        span_has_run_date(reader->tree->file, cursor_span(&at, part))) {
        return false;
    }
    reader->filter = (s2x_token_range){part.first + 2, part.end};
    return true;
}

/* condition {AND condition}, where any of them may stand in parentheses. */
static bool take_conditions(upsert_reader *reader, const s2x_node *on, s2x_token_range range) {
    for (cursor at = cursor_within(&reader->at, range); !at_end(&at); take(&at, KEYWORD_AND)) {
        cursor group = at;
        s2x_token_range part = {at.index, at.index};
        for (bool in_between = false; !at_end(&at) && (in_between || peek(&at) != KEYWORD_AND);
             skip_balanced(&at)) {
            if (peek(&at) == KEYWORD_OR || peek(&at) == KEYWORD_CASE) {
                return false;
            }
            in_between = peek(&at) == KEYWORD_BETWEEN || (in_between && peek(&at) != KEYWORD_AND);
        }
        part.end = at.index;
        s2x_token_range inside;
        bool is_group = take_group(&group, &inside) && group.index == part.end;
        if (!(is_group ? take_conditions(reader, on, inside) : take_condition(reader, on, part))) {
            return false;
        }
    }
    return true;
}

static const char *read_condition(upsert_reader *reader) {
    const s2x_node *on = s2x_node_child(reader->tree->root, S2X_NODE_ON);
    return take_conditions(reader, on, on->children->tokens) && reader->keys.count
               ? NULL
               : "its ON is not equal keys and at most one filter on a column of the table";
}

static const char *check_every_column(const upsert_reader *reader) {
    for (uint32_t index = 0; index < reader->table->columns.count; index++) {
        const column_value *value = &reader->values[index];
        if (!value->sql.size || !(value->is_key || value->is_updated)) {
            return s2x_format(reader->context, "its %s leaves %.*s alone",
                              value->sql.size ? "UPDATE" : "INSERT",
                              S2X_TEXT_ARGUMENTS(column_of(reader, value)->name));
        }
    }
    return NULL;
}

/* ---- The query ------------------------------------------------------------------------------ */

/* If the source is a subquery each of whose columns fills one of the table's, it is the query. */
static bool find_places(const upsert_reader *reader, index_list *places) {
    const s2x_field_list outputs = reader->source_columns->columns;
    if (reader->source->kind != S2X_NODE_DERIVED ||
        !(reader->source_columns->flags & S2X_TABLE_COMPLETE) ||
        outputs.count != reader->table->columns.count) {
        return false;
    }
    s2x_map fills = {.folded = true};
    for (uint32_t index = 0; index < outputs.count; index++) {
        const column_value *value = &reader->values[index];
        const s2x_node *operand =
            value->expression ? s2x_node_sole_operand(value->expression) : NULL;
        if (!value->expression || (operand && operand->kind == S2X_NODE_COLUMN)) {
            *s2x_map_slot(reader->context, &fills, value->canonical) = &reader->values[index];
        }
    }
    for (uint32_t index = 0; fills.count == outputs.count && index < outputs.count; index++) {
        const column_value *value = s2x_map_get(&fills, outputs.items[index]->name);
        if (value) {
            S2X_PUSH(reader->context, *places) = (uint32_t)(value - reader->values);
        }
    }
    return places->count == outputs.count;
}

static void select_from_source(const upsert_reader *reader, s2x_action *action) {
    s2x_context *context = reader->context;
    output_name_list items = {0};
    for (uint32_t index = 0; index < reader->table->columns.count; index++) {
        const column_value *value = &reader->values[index];
        const s2x_field *column = column_of(reader, value);
        const s2x_node *operand =
            value->expression ? s2x_node_sole_operand(value->expression) : NULL;
        bool is_column = operand && operand->kind == S2X_NODE_COLUMN;
        const s2x_field *known =
            is_column ? s2x_find_field(reader->source_columns->columns, value->canonical) : NULL;
        bool cast = value_needs_cast(reader->at, value->expression, known, column);
        bool has_name =
            is_column && !cast &&
            s2x_text_equal(cursor_name(&reader->at, operand->tokens.end - 1), column->name);
        s2x_text item =
            has_name ? value->sql : spell_select_item(context, value->sql, cast, column);
        S2X_PUSH(context, items) = item;
    }
    action->body = s2x_node_span(reader->tree, reader->source);
    s2x_add_edit(context, action, (s2x_span){action->body.start, action->body.start},
                 s2x_text_from(s2x_format(context, "%sFROM ", spell_select_list(context, &items))));
}

static const char *give_body(const upsert_reader *reader, s2x_action *action) {
    const s2x_node *query = s2x_node_child(reader->source, S2X_NODE_QUERY);
    row_source source = {reader->statement, reader->tree, query, {0}};
    if (find_places(reader, &source.places)) {
        return shape_body(reader->context, action, reader->table, &source, 1);
    }
    select_from_source(reader, action);
    return NULL;
}

const char *fold_upsert(s2x_context *context, s2x_action *action, const s2x_table *table,
                        bool is_table) {
    const s2x_statement *merge = s2x_main_statement(action);
    const s2x_tree *tree = context->host->parse(context, merge);
    upsert_reader reader = {context,
                            merge,
                            tree,
                            cursor_for_node(context, tree, tree->root),
                            table,
                            context->host->describe_query(context, merge),
                            .values = S2X_SCRATCH(context, column_value, table->columns.count),
                            .by_name = {.folded = true}};
    for (uint32_t index = 0; index < table->columns.count; index++) {
        *s2x_map_slot(context, &reader.by_name, table->columns.items[index]->name) =
            &reader.values[index];
    }
    const char *reason = read_source(&reader);
    reason = reason ? reason : read_insert(&reader);
    reason = reason ? reason : read_update(&reader);
    reason = reason ? reason : read_condition(&reader);
    reason = reason ? reason : check_every_column(&reader);
    reason = reason ? reason : give_body(&reader, action);
    if (reason || is_table) {
        return reason;
    }
    for (uint32_t index = 0; index < reader.keys.count; index++) {
        s2x_add_setting(context, action, S2X_SETTING_UNIQUE_KEY, S2X_FORM_TEXT, (s2x_text){0},
                        reader.keys.items[index]);
    }
    if (!range_empty(reader.filter)) {
        s2x_add_setting(context, action, S2X_SETTING_MATCH_FILTER, S2X_FORM_SQL, (s2x_text){0},
                        cursor_text(&reader.at, reader.filter));
    }
    return NULL;
}
