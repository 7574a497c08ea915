/* The columns that DDL declares: in CREATE TABLE, ALTER TABLE and LOAD DATA. */
#include "lineage/analysis.h"
#include "syntax/clauses.h"

/* BigQuery allows 15 levels; the fields of deeper structs are left unknown. */
#define TYPE_DEPTH_LIMIT 16

static outline *take_definition(cursor *at, uint32_t depth);

/* "<" definition {"," definition} ">", which a `>>` may close along with the type around it */
static outline *take_fields(cursor *at, uint32_t depth) {
    outline *first = NULL;
    outline **link = &first;
    cursor list = *at;
    skip_type_parameters(at);
    list.end = at->index;
    for (advance(&list, 1); at_name(&list); link = &(*link)->next) {
        cursor one = cursor_within(&list, take_list_item(&list));
        bool named =
            peek_kind_at(&one, 1) == S2X_TOKEN_WORD; /* STRUCT<INT64, STRING> has no names */
        *link = named ? take_definition(&one, depth + 1) : S2X_NEW(at->context, outline, 1);
    }
    return first;
}

/* name [{ARRAY "<"} (STRUCT fields | name)] ... */
static outline *take_definition(cursor *at, uint32_t depth) {
    outline *column = S2X_NEW(at->context, outline, 1);
    column->name = cursor_name(at, at->index);
    advance(at, 1);
    if (at_end(at) || peek(at) == KEYWORD_OPTIONS) { /* a view's list has no types */
        return column;
    }
    cursor end = *at;
    advance(&end, 1);
    skip_type_parameters(&end);
    if (peek(&end) == '(') {
        skip_balanced(&end);
    }
    column->type = cursor_text(at, (token_range){at->index, end.index});
    while (take_pair(at, KEYWORD_ARRAY, '<')) {
    }
    column->scalar = !take(at, KEYWORD_STRUCT);
    if (!column->scalar && depth < TYPE_DEPTH_LIMIT) {
        column->fields = take_fields(at, depth);
    }
    return column;
}

static outline *outline_of_range(const cursor *within, token_range range) {
    outline *first = NULL;
    outline **link = &first;
    token_range column;
    for (cursor list = cursor_within(within, range); take_column(&list, &column);
         link = &(*link)->next) {
        cursor one = cursor_within(within, column);
        *link = take_definition(&one, 0);
    }
    return first;
}

const outline *outline_of_array_type(analysis *state, const node *array) {
    cursor at = cursor_within(&state->at, array->tokens);
    bool typed = take_pair(&at, KEYWORD_ARRAY, '<') && take(&at, KEYWORD_STRUCT);
    return typed ? take_fields(&at, 0) : NULL;
}

cursor after_target(const analysis *state, const node *target) {
    return cursor_within(&state->at, (token_range){target->tokens.end, state->tree->tokens.end});
}

static outline *unknown_columns(s2x_context *context) {
    outline *rest = S2X_NEW(context, outline, 1);
    rest->open = true;
    return rest;
}

/* Steps past WITH PARTITION COLUMNS, if it is among the clauses at `at`. */
static bool find_partition_columns(cursor *at) {
    while (!at_end(at) && peek(at) != KEYWORD_AS) {
        if (take_pair(at, KEYWORD_WITH, KEYWORD_PARTITION)) {
            advance(at, 1);
            return true;
        }
        skip_balanced(at);
    }
    return false;
}

/* [PARTITIONS group] [columns] ... [WITH PARTITION COLUMNS [columns]]. The files decide what a
 * list that is left out would hold. */
const outline *outline_of_declaration(analysis *state, const node *target) {
    cursor at = after_target(state, target);
    token_range list;
    take(&at, KEYWORD_OVERWRITE);
    if (!at_end(&at) && s2x_text_is(cursor_token_text(&at, at.index), "PARTITIONS")) {
        advance(&at, 1);
        skip_balanced(&at);
    }
    outline *first = take_group(&at, &list) ? outline_of_range(&at, list) : NULL;
    if (!find_partition_columns(&at)) {
        return first;
    }
    first = first ? first : unknown_columns(at.context);
    outline *last = first;
    while (last->next) {
        last = last->next;
    }
    last->next = take_group(&at, &list) ? outline_of_range(&at, list) : unknown_columns(at.context);
    return first;
}

/* (ADD | DROP | RENAME) COLUMN [IF [NOT] EXISTS] name ... */
static bool read_column_action(cursor action, column_action *taken) {
    *taken = (column_action){.verb = peek(&action)};
    advance(&action, 1);
    if (!take(&action, KEYWORD_COLUMN)) {
        return false;
    }
    if (take(&action, KEYWORD_IF)) {
        take(&action, KEYWORD_NOT);
        take(&action, KEYWORD_EXISTS);
    }
    if (!at_name(&action)) {
        return false;
    }
    taken->name = cursor_name(&action, action.index);
    if (taken->verb == KEYWORD_ADD) {
        taken->added = take_definition(&action, 0);
    } else if (taken->verb == KEYWORD_RENAME && is_name_at(&action, 2)) {
        taken->new_name = cursor_name(&action, action.index + 2);
    }
    return taken->added || taken->new_name.size || taken->verb == KEYWORD_DROP;
}

bool take_column_action(cursor *actions, column_action *taken) {
    while (!at_end(actions)) {
        if (read_column_action(cursor_within(actions, take_list_item(actions)), taken)) {
            return true;
        }
    }
    return false;
}

static void apply_action(const column_action *action, outline **link) {
    while (*link && !s2x_text_equal_folded((*link)->name, action->name)) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = action->added;
    } else if (action->verb == KEYWORD_DROP) {
        *link = (*link)->next;
    } else if (action->verb == KEYWORD_RENAME) {
        (*link)->name = action->new_name;
    }
}

const outline *outline_after_alter(analysis *state, const node *target, const outline *columns) {
    static const outline unknown = {.open = true};
    cursor actions = after_target(state, target);
    if (peek_at(&actions, 1) != KEYWORD_COLUMN && peek(&actions) != KEYWORD_ADD) {
        return columns;
    }
    outline *first = NULL;
    outline **link = &first;
    uint32_t count = 0;
    for (columns = columns ? columns : &unknown; columns; columns = columns->next, count++) {
        *link = s2x_keep_bytes(actions.context, columns, sizeof *columns);
        link = &(*link)->next;
    }
    column_action action;
    while (take_column_action(&actions, &action) && workspace_spend(&state->work, count++)) {
        apply_action(&action, &first);
    }
    return first;
}

void doubt_definitions(analysis *state, const use *first, const use *end) {
    for (const use *next = first; next < end; next++) {
        if (!next->before || !next->after || !next->after->columns) {
            continue;
        }
        const outline *columns = outline_either(&state->work, next->after->columns,
                                                known_columns(state->plan, next->before));
        if (columns != next->after->columns) {
            next->after->columns = columns;
            forget_row(state, &next->after);
        }
    }
}
