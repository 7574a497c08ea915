/* The columns of a table, as far as the input's own DDL proves them. */
#include "strategies/strategy.h"
#include "syntax/clauses.h"
#include "syntax/head.h"

enum { DEEPEST_COPY = 16 };

static cursor lex_again(s2x_context *context, const s2x_statement *statement) {
    cursor at = cursor_for_span(context, statement->action->file, statement->span);
    take_head(&at);
    return at;
}

/* Without its parameters and constraints: NUMERIC for `NUMERIC(10, 2) NOT NULL`. */
static s2x_text read_type(const cursor *at, token_range column) {
    token_range type = {column.first + 1, column.first + 2};
    if (type.end > column.end) {
        return (s2x_text){0};
    }
    bool plain_array = type.end + 3 <= column.end && at->tokens[type.first].code == KEYWORD_ARRAY &&
                       s2x_text_is(cursor_token_text(at, type.first + 2), "INT64");
    return plain_array ? s2x_text_from("ARRAY<INT64>") : cursor_token_text(at, type.first);
}

static const target_columns *find_columns(s2x_context *context, const s2x_object *table,
                                          uint32_t depth);

/* LIKE, CLONE and COPY take the columns of the one table that they read. */
static target_columns copy_definition(s2x_context *context, const s2x_statement *create,
                                      uint32_t depth) {
    const s2x_mention *read = create->mentions;
    while (read && (read->role != S2X_ROLE_READ || !read->object)) {
        read = read->next;
    }
    const target_columns *copied =
        read && depth < DEEPEST_COPY ? find_columns(context, read->object, depth + 1) : NULL;
    return copied && !copied->doubtful ? *copied : (target_columns){0};
}

static target_columns read_definition(s2x_context *context, const s2x_statement *create,
                                      uint32_t depth) {
    cursor at = lex_again(context, create);
    create_clauses clauses = take_create_clauses(&at);
    if (!range_empty(clauses.source)) {
        return copy_definition(context, create, depth);
    }
    target_columns defined = {0};
    token_range column;
    for (cursor list = cursor_within(&at, clauses.columns); take_column(&list, &column);) {
        S2X_PUSH(context, defined.names) = cursor_name(&at, column.first);
        S2X_PUSH(context, defined.types) = read_type(&at, column);
    }
    if (!defined.names.count && !range_empty(clauses.query) &&
        outputs_read(cursor_within(&at, clauses.query), &defined.names)) {
        defined.names.count = 0;
    }
    return defined;
}

/* (ADD | DROP | RENAME) COLUMN */
static bool changes_columns(s2x_context *context, const s2x_statement *alter) {
    for (cursor at = lex_again(context, alter); !at_end(&at); at.index++) {
        if (peek_at(&at, 1) == KEYWORD_COLUMN && peek(&at) != KEYWORD_ALTER) {
            return true;
        }
    }
    return false;
}

static bool same_names(const name_list *left, const name_list *right) {
    bool same = left->count == right->count;
    for (uint32_t index = 0; same && index < left->count; index++) {
        same = s2x_text_equal_folded(left->items[index], right->items[index]);
    }
    return same;
}

static void consider(s2x_context *context, const s2x_mention *mention, target_columns *columns,
                     uint32_t depth) {
    const s2x_statement *statement = mention->statement;
    if (mention->role == S2X_ROLE_ALTER && changes_columns(context, statement)) {
        *columns = (target_columns){.source = statement, .doubtful = true};
    } else if (mention->role == S2X_ROLE_CREATE) {
        target_columns defined = statement->kind == S2X_STATEMENT_CREATE_TABLE
                                     ? read_definition(context, statement, depth)
                                     : (target_columns){0};
        if (defined.names.count) {
            defined.source = statement;
            defined.doubtful = columns->names.count && !same_names(&columns->names, &defined.names);
            defined.partial |= columns->partial;
            *columns = defined;
        } else {
            columns->partial = true;
        }
    }
}

static void keep_list(s2x_context *context, name_list *list) {
    list->items = s2x_keep_bytes(context, list->items, list->count * sizeof(s2x_text));
}

static const target_columns *find_columns(s2x_context *context, const s2x_object *table,
                                          uint32_t depth) {
    void **slot = strategy_memo(context, table);
    if (*slot) {
        return *slot;
    }
    target_columns *columns = *slot = S2X_NEW(context, target_columns, 1);
    for (const s2x_mention *mention = table->mentions; mention && !columns->doubtful;
         mention = mention->next_of_object) {
        consider(context, mention, columns, depth);
    }
    keep_list(context, &columns->names);
    keep_list(context, &columns->types);
    return columns;
}

const target_columns *find_target_columns(s2x_context *context, const s2x_object *table) {
    return find_columns(context, table, 0);
}
