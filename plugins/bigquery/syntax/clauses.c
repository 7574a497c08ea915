#include "syntax/clauses.h"

#include "syntax/path.h"

static bool at_clause(const cursor *at) {
    switch (peek(at)) {
    case KEYWORD_AS:
    case KEYWORD_PARTITION:
    case KEYWORD_WITH:
    case KEYWORD_DEFAULT:
    case KEYWORD_CREATE:
    case KEYWORD_SELECT:
    case CODE_END:
        return true;
    case KEYWORD_CLUSTER:
        return peek_at(at, 1) == KEYWORD_BY;
    case KEYWORD_OPTIONS:
        return peek_at(at, 1) == '(';
    default:
        return false;
    }
}

static token_range take_until_clause(cursor *at) {
    uint32_t first = at->index;
    while (!at_clause(at)) {
        skip_balanced(at);
    }
    return (token_range){first, at->index};
}

static bool take_source(cursor *at, create_clauses *clauses) {
    if (peek(at) == KEYWORD_AS && peek_at(at, 1) == KEYWORD_REPLICA) {
        advance(at, 3);
    } else if (!take(at, KEYWORD_LIKE) && !take(at, KEYWORD_CLONE) && !take(at, KEYWORD_COPY)) {
        return false;
    }
    clauses->source = take_path(at);
    /* FOR SYSTEM_TIME AS OF ... has an AS that starts no query. */
    if (peek(at) == KEYWORD_FOR && peek_at(at, 2) == KEYWORD_AS) {
        advance(at, 4);
        take_until_clause(at);
    }
    return true;
}

/* Takes one clause, and tells whether an action's settings can say the same. */
static bool take_clause(cursor *at, create_clauses *clauses) {
    if (take_source(at, clauses)) {
        return false;
    }
    if (range_empty(clauses->partition_by) && take_pair(at, KEYWORD_PARTITION, KEYWORD_BY)) {
        clauses->partition_by = take_until_clause(at);
        return !range_empty(clauses->partition_by);
    }
    if (range_empty(clauses->cluster_by) && take_pair(at, KEYWORD_CLUSTER, KEYWORD_BY)) {
        clauses->cluster_by = take_until_clause(at);
        return !range_empty(clauses->cluster_by);
    }
    if (range_empty(clauses->options) && take(at, KEYWORD_OPTIONS)) {
        return take_group(at, &clauses->options);
    }
    if (peek(at) == KEYWORD_AS && peek_at(at, 1) != CODE_END) {
        clauses->query = (token_range){at->index + 1, at->end};
        at->index = at->end;
        return true;
    }
    skip_balanced(at);
    take_until_clause(at);
    return false;
}

create_clauses take_create_clauses(cursor *at) {
    create_clauses clauses = {0};
    take_group(at, &clauses.columns);
    while (!at_end(at) && peek(at) != KEYWORD_CREATE && peek(at) != KEYWORD_SELECT) {
        uint32_t first = at->index;
        if (!take_clause(at, &clauses) && range_empty(clauses.other)) {
            clauses.other = (token_range){first, at->index};
        }
    }
    if (!at_end(at) && range_empty(clauses.other)) {
        clauses.other = (token_range){at->index, at->index + 1};
    }
    return clauses;
}

bool take_option(cursor *list, uint32_t *name, token_range *value) {
    uint32_t kind = peek_kind(list);
    if ((kind != S2X_TOKEN_WORD && kind != S2X_TOKEN_QUOTED_NAME) || peek_at(list, 1) != '=') {
        return false;
    }
    *name = list->index;
    advance(list, 2);
    *value = take_list_item(list);
    return !range_empty(*value);
}

bool take_column(cursor *list, token_range *column) {
    while (!at_end(list)) {
        bool constraint = peek_at(list, 1) == KEYWORD_KEY ||
                          (peek(list) == KEYWORD_CONSTRAINT && peek_at(list, 3) == KEYWORD_KEY);
        *column = take_list_item(list);
        if (!constraint && !range_empty(*column)) {
            return true;
        }
    }
    return false;
}
