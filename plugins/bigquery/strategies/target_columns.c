/* The columns of a table, as far as the input's own DDL proves them. */
#include "strategies/strategy.h"
#include "syntax/clauses.h"
#include "syntax/head.h"

static cursor lex_again(s2x_context *context, const s2x_statement *statement) {
    cursor at = cursor_for_span(context, statement->action->file, statement->span);
    take_head(&at);
    return at;
}

static name_list read_definition(s2x_context *context, const s2x_statement *create) {
    cursor at = lex_again(context, create);
    create_clauses clauses = take_create_clauses(&at);
    name_list names = {0};
    token_range column;
    for (cursor list = cursor_within(&at, clauses.columns); take_column(&list, &column);) {
        S2X_PUSH(context, names) = cursor_name(&at, column.first);
    }
    if (!names.count && !range_empty(clauses.query) &&
        outputs_read(cursor_within(&at, clauses.query), &names)) {
        names.count = 0;
    }
    return names;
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

static void consider(s2x_context *context, const s2x_mention *mention, target_columns *columns) {
    const s2x_statement *statement = mention->statement;
    if (mention->role == S2X_ROLE_ALTER && changes_columns(context, statement)) {
        *columns = (target_columns){.source = statement, .doubtful = true};
    } else if (mention->role == S2X_ROLE_CREATE && statement->kind == S2X_STATEMENT_CREATE_TABLE) {
        name_list names = read_definition(context, statement);
        if (names.count) {
            bool differs = columns->names.count && !same_names(&columns->names, &names);
            *columns = (target_columns){names, statement, differs};
        }
    }
}

const target_columns *find_target_columns(s2x_context *context, const s2x_object *table) {
    void **slot = strategy_memo(context, table);
    if (*slot) {
        return *slot;
    }
    target_columns *columns = *slot = S2X_NEW(context, target_columns, 1);
    for (const s2x_mention *mention = table->mentions; mention && !columns->doubtful;
         mention = mention->next_of_object) {
        consider(context, mention, columns);
    }
    columns->names.items =
        s2x_keep_bytes(context, columns->names.items, columns->names.count * sizeof(s2x_text));
    return columns;
}
