/* Checks that the query of a rebuilt action fills each column of its table with what the replaced
 * statement put there. statements.c has shown that the compiled SQL is the source with its edits,
 * so this reads the edited tokens. It shares no code with the pass that made those edits.
 *
 * Each part of the query is the statement's own query, with names and casts added in place, or it
 * has a select list around it:  SELECT CAST(b AS FLOAT64) AS v, a AS id FROM (SELECT a, b ...) */
#include "verify/rebuilt.h"

typedef struct select_item {
    s2x_token_range value; /* without its alias, and without a CAST that an edit added */
    s2x_text name;
    s2x_text cast; /* the first word of that CAST's type */
} select_item;

typedef struct select_list {
    S2X_ARRAY(select_item) items;
    uint32_t end;
    bool is_known; /* it has no `*`, and no pipe operator follows */
} select_list;

typedef struct query_part {
    const rebuilt_check *check;
    const s2x_statement *statement;
    expected_tokens tokens;
    S2X_ARRAY(s2x_text) written; /* the columns that the statement's own outputs fill, in order */
} query_part;

static bool token_is(const query_part *part, uint32_t index, const char *word) {
    return index < part->tokens.count && s2x_text_is(part->tokens.items[index].text, word);
}

static bool is_added(const query_part *part, uint32_t index) {
    s2x_text source = part->check->action->file->text;
    return index < part->tokens.count &&
           (uintptr_t)part->tokens.items[index].text.data - (uintptr_t)source.data >= source.size;
}

static s2x_text unquoted(s2x_text name) {
    return name.size > 1 && name.data[0] == '`' ? (s2x_text){name.data + 1, name.size - 2} : name;
}

/* Steps over a token, or over all that a bracket or a type's `<` holds. */
static uint32_t skip(const query_part *part, uint32_t index) {
    int depth = 0;
    int angles = 0;
    do {
        bool after_type =
            index && (token_is(part, index - 1, "STRUCT") || token_is(part, index - 1, "ARRAY"));
        depth += token_is(part, index, "(") + token_is(part, index, "[");
        depth -= token_is(part, index, ")") + token_is(part, index, "]");
        angles += after_type && token_is(part, index, "<");
        angles -= angles > 0 ? token_is(part, index, ">") + 2 * token_is(part, index, ">>") : 0;
        index++;
    } while ((depth > 0 || angles > 0) && index < part->tokens.count);
    return index;
}

static bool ends_list(const query_part *part, uint32_t index) {
    static const char *const words[] = {"FROM",  "WHERE", "UNION", "INTERSECT", "ORDER", "LIMIT",
                                        "GROUP", "|>",    ")",     "EXCEPT",    NULL};
    if (index >= part->tokens.count) {
        return true;
    }
    /* Neither `t.limit` nor `IS DISTINCT FROM` starts a clause. */
    return s2x_text_is_one_of(part->tokens.items[index].text, words) &&
           !token_is(part, index - 1, ".") &&
           !(token_is(part, index - 1, "DISTINCT") && token_is(part, index, "FROM"));
}

static select_item read_item(const query_part *part, s2x_token_range range) {
    uint32_t last = range.end - 1;
    select_item item = {range, unquoted(part->tokens.items[last].text), {0}};
    if (last > range.first + 1 && token_is(part, last - 1, "AS")) {
        item.value.end = last - 1;
    }
    if (token_is(part, range.first, "CAST") && is_added(part, range.first)) {
        uint32_t type = range.first + 2;
        while (type < range.end && !(token_is(part, type, "AS") && is_added(part, type))) {
            type = skip(part, type);
        }
        item.value = (s2x_token_range){range.first + 2, type};
        item.cast = type + 1 < range.end ? part->tokens.items[type + 1].text : (s2x_text){0};
    }
    return item;
}

/* The first select list of the query that starts at `index`, past any WITH. */
static select_list read_list(const query_part *part, uint32_t index) {
    select_list list = {0};
    while (index < part->tokens.count && !token_is(part, index, "SELECT") &&
           !token_is(part, index, "FROM")) {
        bool holds_query =
            token_is(part, index, "(") && !(index && token_is(part, index - 1, "AS"));
        index = holds_query ? index + 1 : skip(part, index);
    }
    list.is_known = token_is(part, index++, "SELECT");
    index += token_is(part, index, "DISTINCT") || token_is(part, index, "ALL");
    while (list.is_known && !ends_list(part, index)) {
        uint32_t first = index;
        while (!ends_list(part, index) && !token_is(part, index, ",")) {
            bool is_star =
                token_is(part, index, "*") && (index == first || token_is(part, index - 1, "."));
            list.is_known &= !is_star;
            index = skip(part, index);
        }
        if (index > first) {
            select_item item = read_item(part, (s2x_token_range){first, index});
            S2X_PUSH(part->check->audit->context, list.items) = item;
        }
        index += token_is(part, index, ",");
    }
    list.end = index;
    for (; index < part->tokens.count && !token_is(part, index, ")"); index = skip(part, index)) {
        list.is_known &= !token_is(part, index, "|>") && !token_is(part, index, "CORRESPONDING") &&
                         !(token_is(part, index, "BY") && token_is(part, index + 1, "NAME"));
    }
    return list;
}

static bool is_added_null(const query_part *part, const select_item *item) {
    return item->value.end == item->value.first + 1 && token_is(part, item->value.first, "NULL") &&
           is_added(part, item->value.first);
}

/* ---- What the statement wrote --------------------------------------------------------------- */

static void read_written(query_part *part, const s2x_tree *tree, const s2x_node *names) {
    s2x_context *context = part->check->audit->context;
    const s2x_field_list columns = part->check->table->columns;
    for (const s2x_node *name = names ? names->children : NULL; name; name = name->next) {
        S2X_PUSH(context, part->written) = unquoted(s2x_node_text(tree, name));
    }
    for (uint32_t index = 0; !names && index < columns.count; index++) {
        S2X_PUSH(context, part->written) = columns.items[index]->name;
    }
}

/* By the name of a column, its item in `written`. */
static s2x_map index_written(const query_part *part) {
    s2x_map places = {.folded = true};
    for (uint32_t index = 0; index < part->written.count; index++) {
        *s2x_map_slot(part->check->audit->context, &places, part->written.items[index]) =
            &part->written.items[index];
    }
    return places;
}

/* ---- Comparing. Each returns NULL, or the fault. -------------------------------------------- */

static const char *check_item(const query_part *part, const select_item *item,
                              const s2x_field *column, bool gives_names) {
    s2x_context *context = part->check->audit->context;
    if (gives_names && !s2x_text_equal_folded(item->name, column->name)) {
        return s2x_format(context, "the query has %s where the table has the column %.*s",
                          excerpt(context, item->name), S2X_TEXT_ARGUMENTS(column->name));
    }
    return item->cast.size && !s2x_text_is(item->cast, column->base_type)
               ? s2x_format(context, "the query makes the column %.*s %.*s, and the table has %s",
                            S2X_TEXT_ARGUMENTS(column->name), S2X_TEXT_ARGUMENTS(item->cast),
                            column->base_type)
               : NULL;
}

/* The name that the statement's own query gives to one of its outputs. */
static s2x_text name_of_output(const query_part *part, const select_list *inner, uint32_t index) {
    s2x_context *context = part->check->audit->context;
    if (inner->is_known) {
        return index < inner->items.count ? inner->items.items[index].name : (s2x_text){0};
    }
    const s2x_field_list outputs = context->host->describe_query(context, part->statement)->columns;
    return index < outputs.count ? outputs.items[index]->name : (s2x_text){0};
}

static const char *check_fill(const query_part *part, const select_list *list,
                              const select_list *inner, const s2x_map *places, uint32_t index) {
    const s2x_field *column = part->check->table->columns.items[index];
    const s2x_text *written = s2x_map_get(places, column->name);
    uint32_t place = written ? (uint32_t)(written - part->written.items) : 0;
    const select_item *item = &list->items.items[index];
    bool is_right =
        !written ? is_added_null(part, item)
        : inner  ? s2x_text_equal_folded(unquoted(part->tokens.items[item->value.end - 1].text),
                                         name_of_output(part, inner, place))
                 : place == index;
    return is_right ? NULL
                    : s2x_format(part->check->audit->context,
                                 "the query does not fill %.*s with what the %s put there",
                                 S2X_TEXT_ARGUMENTS(column->name), part->statement->label);
}

static const char *check_part(const query_part *part, bool gives_names) {
    const s2x_field_list columns = part->check->table->columns;
    select_list list = read_list(part, 0);
    bool is_wrapped = is_added(part, list.end) && token_is(part, list.end, "FROM");
    select_list inner = is_wrapped ? read_list(part, list.end + 2) : (select_list){0};
    s2x_map places = index_written(part);
    const char *fault = NULL;
    if (!list.is_known) {
        for (uint32_t index = 0; index < columns.count; index++) {
            s2x_text name =
                gives_names ? name_of_output(part, &list, index) : columns.items[index]->name;
            if (index >= part->written.count ||
                !s2x_text_equal_folded(name, columns.items[index]->name) ||
                !s2x_text_equal_folded(name, part->written.items[index])) {
                return "the query's columns are not known to be the table's, in order";
            }
        }
        return NULL;
    }
    if (list.items.count != columns.count) {
        return s2x_format(part->check->audit->context, "the query has %u columns, and the table %u",
                          list.items.count, columns.count);
    }
    for (uint32_t index = 0; !fault && index < columns.count; index++) {
        fault = check_item(part, &list.items.items[index], columns.items[index], gives_names);
        fault = fault ? fault : check_fill(part, &list, is_wrapped ? &inner : NULL, &places, index);
    }
    return fault;
}

/* ---- MERGE ---------------------------------------------------------------------------------- */

static const s2x_node *find_insert(const s2x_tree *tree) {
    const s2x_node *when = tree->root->children;
    while (when && !(when->kind == S2X_NODE_WHEN && s2x_node_is(tree, when, "INSERT"))) {
        when = when->next;
    }
    return when;
}

static bool is_same_value(const query_part *part, const select_item *item, const s2x_tree *tree,
                          const s2x_node *value) {
    uint32_t count = value->tokens.end - value->tokens.first;
    bool same = item->value.end - item->value.first == count;
    for (uint32_t index = 0; same && index < count; index++) {
        same = s2x_text_equal(
            part->tokens.items[item->value.first + index].text,
            s2x_token_text(tree->file->text, &tree->tokens[value->tokens.first + index]));
    }
    return same;
}

/* SELECT the values that the MERGE inserts FROM its source. */
static const char *check_selected_values(const query_part *part, const s2x_tree *tree,
                                         const s2x_node *values) {
    s2x_context *context = part->check->audit->context;
    const s2x_field_list columns = part->check->table->columns;
    select_list list = read_list(part, 0);
    s2x_map items = {.folded = true};
    const char *fault =
        list.items.count == columns.count ? NULL : "the query has other columns than the table";
    for (uint32_t index = 0; !fault && index < columns.count; index++) {
        fault = check_item(part, &list.items.items[index], columns.items[index], true);
        *s2x_map_slot(context, &items, columns.items[index]->name) = &list.items.items[index];
    }
    const s2x_node *value = values->children;
    for (uint32_t index = 0; !fault && value && index < part->written.count;
         index++, value = value->next) {
        const select_item *item = s2x_map_get(&items, part->written.items[index]);
        if (!item || !is_same_value(part, item, tree, value)) {
            fault =
                s2x_format(context, "the query does not fill %.*s with what the MERGE put there",
                           S2X_TEXT_ARGUMENTS(part->written.items[index]));
        }
    }
    return fault;
}

/* Puts `written` in the order of the source's outputs: `INSERT (v) VALUES (s.n)` writes n to v. */
static void order_by_source(query_part *part, const s2x_tree *tree, const s2x_node *values) {
    s2x_context *context = part->check->audit->context;
    const s2x_field_list outputs = context->host->describe_query(context, part->statement)->columns;
    s2x_map columns = {.folded = true};
    uint32_t index = 0;
    for (const s2x_node *value = values->children; value && index < part->written.count;
         value = value->next) {
        s2x_text name = s2x_token_text(tree->file->text, &tree->tokens[value->tokens.end - 1]);
        *s2x_map_slot(context, &columns, unquoted(name)) = &part->written.items[index++];
    }
    part->written.items = NULL;
    part->written.count = part->written.capacity = 0;
    for (index = 0; index < outputs.count; index++) {
        const s2x_text *column = s2x_map_get(&columns, outputs.items[index]->name);
        S2X_PUSH(context, part->written) = column ? *column : (s2x_text){0};
    }
}

static const char *check_merge(query_part *part, const s2x_tree *tree) {
    const s2x_action *action = part->check->action;
    const s2x_node *insert = find_insert(tree);
    const s2x_node *source = s2x_node_child(tree->root, S2X_NODE_FROM);
    if (!insert || !source) {
        return "the MERGE inserts no rows";
    }
    read_written(part, tree, s2x_node_child(insert, S2X_NODE_COLUMNS));
    part->tokens = expect_span(part->check->audit->context, action, action->body);
    if (s2x_span_holds(action->body, s2x_node_span(tree, source))) {
        return check_selected_values(part, tree, insert->last_child);
    }
    if (insert->last_child->children) {
        order_by_source(part, tree, insert->last_child);
    }
    return check_part(part, true);
}

const char *compare_columns(const rebuilt_check *check, const s2x_statement *statement,
                            bool gives_names) {
    s2x_context *context = check->audit->context;
    const s2x_tree *tree = context->host->parse(context, statement);
    query_part part = {check, statement, {0}, {0}};
    if (statement->kind == S2X_STATEMENT_MERGE) {
        return check_merge(&part, tree);
    }
    bool inserts = statement->kind == S2X_STATEMENT_INSERT;
    read_written(&part, tree, inserts ? s2x_node_child(tree->root, S2X_NODE_COLUMNS) : NULL);
    const char *fault = NULL;
    for (const s2x_node *rows = tree->root->children; rows && !fault; rows = rows->next) {
        if (rows->kind != S2X_NODE_QUERY && rows->kind != S2X_NODE_ROW) {
            continue;
        }
        s2x_span span = s2x_node_span(tree, rows);
        if (!s2x_span_holds(check->action->body, span)) {
            return s2x_format(context, "the rows of the %s are not in the query", statement->label);
        }
        part.tokens = expect_span(context, check->action, span);
        fault = check_part(&part, gives_names);
        gives_names = false;
    }
    return fault;
}
