#include "syntax/head.h"

#include "syntax/path.h"

/* What CREATE, ALTER, DROP and GRANT can name. Longer spellings come first. */
typedef struct {
    uint16_t words[2];
    uint16_t create_kind;
    uint8_t object_kind;
    uint8_t variety;
    const char *create_label;
} object_type;

/* clang-format off */
static const object_type object_types[] = {
    {{KEYWORD_TABLE, KEYWORD_FUNCTION},     S2X_STATEMENT_CREATE_FUNCTION,  S2X_OBJECT_ROUTINE, S2X_VARIETY_TABLE_FUNCTION,    "CREATE TABLE FUNCTION"},
    {{KEYWORD_TABLE},                       S2X_STATEMENT_CREATE_TABLE,     S2X_OBJECT_TABLE,   S2X_VARIETY_TABLE,             "CREATE TABLE"},
    {{KEYWORD_VIEW},                        S2X_STATEMENT_CREATE_VIEW,      S2X_OBJECT_TABLE,   S2X_VARIETY_VIEW,              "CREATE VIEW"},
    {{KEYWORD_MATERIALIZED, KEYWORD_VIEW},  S2X_STATEMENT_CREATE_VIEW,      S2X_OBJECT_TABLE,   S2X_VARIETY_MATERIALIZED_VIEW, "CREATE MATERIALIZED VIEW"},
    {{KEYWORD_EXTERNAL, KEYWORD_TABLE},     S2X_STATEMENT_CREATE_TABLE,     S2X_OBJECT_TABLE,   S2X_VARIETY_EXTERNAL_TABLE,    "CREATE EXTERNAL TABLE"},
    {{KEYWORD_SNAPSHOT, KEYWORD_TABLE},     S2X_STATEMENT_CREATE_TABLE,     S2X_OBJECT_TABLE,   S2X_VARIETY_SNAPSHOT_TABLE,    "CREATE SNAPSHOT TABLE"},
    {{KEYWORD_FUNCTION},                    S2X_STATEMENT_CREATE_FUNCTION,  S2X_OBJECT_ROUTINE, S2X_VARIETY_OTHER,             "CREATE FUNCTION"},
    {{KEYWORD_AGGREGATE, KEYWORD_FUNCTION}, S2X_STATEMENT_CREATE_FUNCTION,  S2X_OBJECT_ROUTINE, S2X_VARIETY_OTHER,             "CREATE AGGREGATE"},
    {{KEYWORD_PROCEDURE},                   S2X_STATEMENT_CREATE_PROCEDURE, S2X_OBJECT_ROUTINE, S2X_VARIETY_OTHER,             "CREATE PROCEDURE"},
    {{KEYWORD_MODEL},                       S2X_STATEMENT_CREATE_MODEL,     S2X_OBJECT_MODEL,   S2X_VARIETY_OTHER,             "CREATE MODEL"},
    {{KEYWORD_PROPERTY, KEYWORD_GRAPH},     S2X_STATEMENT_CREATE_GRAPH,     S2X_OBJECT_TABLE,   S2X_VARIETY_GRAPH,             "CREATE PROPERTY GRAPH"},
    {{KEYWORD_SCHEMA},                      S2X_STATEMENT_CREATE_DATASET,   S2X_OBJECT_DATASET, S2X_VARIETY_OTHER,             "CREATE SCHEMA"},
    {{KEYWORD_EXTERNAL, KEYWORD_SCHEMA},    S2X_STATEMENT_CREATE_DATASET,   S2X_OBJECT_DATASET, S2X_VARIETY_OTHER,             "CREATE EXTERNAL"},
};
/* clang-format on */

static const object_type *take_object_type(cursor *at) {
    for (const object_type *type = object_types; type < object_types + S2X_COUNT(object_types);
         type++) {
        if (type->words[1] ? take_pair(at, type->words[0], type->words[1])
                           : take(at, type->words[0])) {
            return type;
        }
    }
    return NULL;
}

bool take_guard(cursor *at) {
    bool found = take(at, KEYWORD_IF);
    if (found) {
        take(at, KEYWORD_NOT);
        take(at, KEYWORD_EXISTS);
    }
    return found;
}

static void take_target(cursor *at, statement_head *head, uint16_t kind, uint8_t role) {
    head->kind = kind;
    head->role = role;
    head->target = take_path(at);
}

static void take_typed_target(cursor *at, statement_head *head, const object_type *type,
                              uint16_t kind, uint8_t role) {
    head->object_kind = type->object_kind;
    head->variety = type->variety;
    head->flags |= take_guard(at) ? S2X_STATEMENT_GUARDED : 0;
    take_target(at, head, kind, role);
}

static void skip_past(cursor *at, uint32_t code) {
    while (!at_end(at) && !take(at, code)) {
        skip_balanced(at);
    }
}

/* (SEARCH | VECTOR) INDEX ... ON table  |  [ALL] ROW ACCESS (POLICY | POLICIES) ... ON table */
static bool take_attachment(cursor *at, statement_head *head, uint32_t verb) {
    static const char *const labels[][3] = {
        {"CREATE SEARCH INDEX", "ALTER SEARCH INDEX", "DROP SEARCH INDEX"},
        {"CREATE VECTOR INDEX", "ALTER VECTOR INDEX", "DROP VECTOR INDEX"},
        {"CREATE ROW ACCESS POLICY", "ALTER ROW ACCESS POLICY", "DROP ROW ACCESS POLICY"},
    };
    size_t column = (verb == KEYWORD_ALTER) + 2 * (size_t)(verb == KEYWORD_DROP);
    uint16_t kind = S2X_STATEMENT_POLICY;
    if (peek_at(at, 1) == KEYWORD_INDEX &&
        (peek(at) == KEYWORD_SEARCH || peek(at) == KEYWORD_VECTOR)) {
        kind = S2X_STATEMENT_INDEX;
        head->label = labels[peek(at) == KEYWORD_VECTOR][column];
    } else if (take_pair(at, KEYWORD_ROW, KEYWORD_ACCESS)) {
        head->label = labels[2][column];
    } else if (take_pair(at, KEYWORD_ALL, KEYWORD_ROW)) {
        head->label = "DROP ALL ROW ACCESS POLICIES";
    } else {
        return false;
    }
    skip_past(at, KEYWORD_ON);
    take_target(at, head, kind, S2X_ROLE_ATTACH);
    return true;
}

/* Statements about slots and settings, which name nothing that a query can read. */
static void take_administration(cursor *at, statement_head *head) {
    switch (peek(at)) {
    case KEYWORD_ASSIGNMENT:
    case KEYWORD_BI_CAPACITY:
    case KEYWORD_CAPACITY:
    case KEYWORD_CONNECTION:
    case KEYWORD_DATA_POLICY:
    case KEYWORD_ORGANIZATION:
    case KEYWORD_PROJECT:
    case KEYWORD_RESERVATION:
        head->kind = S2X_STATEMENT_OTHER;
        break;
    default:
        break;
    }
}

static bool take_temporary(cursor *at, statement_head *head) {
    bool found = take(at, KEYWORD_TEMP) || take(at, KEYWORD_TEMPORARY);
    head->flags |= found ? S2X_STATEMENT_TEMPORARY : 0;
    return found;
}

/* CREATE [OR REPLACE] [TEMP] type [IF NOT EXISTS] path */
static void take_create(cursor *at, statement_head *head) {
    if (take_pair(at, KEYWORD_OR, KEYWORD_REPLACE)) {
        head->flags |= S2X_STATEMENT_OR_REPLACE;
    }
    if (take_temporary(at, head)) {
        head->flags |= S2X_STATEMENT_SETUP;
    }
    const object_type *type = take_object_type(at);
    if (type) {
        head->label = type->create_label;
        take_typed_target(at, head, type, type->create_kind, S2X_ROLE_CREATE);
    } else if (!take_attachment(at, head, KEYWORD_CREATE)) {
        take_administration(at, head);
    }
}

/* (ALTER | DROP) type [IF EXISTS] path */
static void take_change(cursor *at, statement_head *head, uint32_t verb) {
    const object_type *type = take_object_type(at);
    if (type && verb == KEYWORD_DROP) {
        take_typed_target(at, head, type, S2X_STATEMENT_DROP, S2X_ROLE_DROP);
    } else if (type) {
        take_typed_target(at, head, type, S2X_STATEMENT_ALTER, S2X_ROLE_ALTER);
    } else if (!take_attachment(at, head, verb)) {
        take_administration(at, head);
    }
}

/* (GRANT | REVOKE) roles ON type path */
static void take_grant(cursor *at, statement_head *head) {
    skip_past(at, KEYWORD_ON);
    const object_type *type = take_object_type(at);
    head->kind = S2X_STATEMENT_GRANT;
    if (type) {
        take_typed_target(at, head, type, S2X_STATEMENT_GRANT, S2X_ROLE_ATTACH);
    }
}

/* LOAD DATA (INTO | OVERWRITE) [TEMP TABLE] path */
static void take_load(cursor *at, statement_head *head) {
    if (take_pair(at, KEYWORD_DATA, KEYWORD_INTO) ||
        take_pair(at, KEYWORD_DATA, KEYWORD_OVERWRITE)) {
        if (peek_at(at, 1) == KEYWORD_TABLE && take_temporary(at, head)) {
            advance(at, 1);
        }
        take_target(at, head, S2X_STATEMENT_LOAD, S2X_ROLE_WRITE);
    }
}

static bool take_targeted(cursor *at, statement_head *head, uint32_t verb) {
    switch (verb) {
    case KEYWORD_CREATE:
        take_create(at, head);
        return true;
    case KEYWORD_ALTER:
    case KEYWORD_DROP:
        take_change(at, head, verb);
        return true;
    case KEYWORD_INSERT:
    case KEYWORD_MERGE:
        take(at, KEYWORD_INTO);
        take_target(at, head, verb == KEYWORD_MERGE ? S2X_STATEMENT_MERGE : S2X_STATEMENT_INSERT,
                    S2X_ROLE_WRITE);
        return true;
    case KEYWORD_UPDATE:
        take_target(at, head, S2X_STATEMENT_UPDATE, S2X_ROLE_WRITE);
        return true;
    case KEYWORD_DELETE:
        take(at, KEYWORD_FROM);
        take_target(at, head, S2X_STATEMENT_DELETE, S2X_ROLE_WRITE);
        return true;
    case KEYWORD_TRUNCATE:
        take(at, KEYWORD_TABLE);
        take_target(at, head, S2X_STATEMENT_TRUNCATE, S2X_ROLE_WRITE);
        return true;
    case KEYWORD_LOAD:
        take_load(at, head);
        return true;
    case KEYWORD_GRANT:
    case KEYWORD_REVOKE:
        take_grant(at, head);
        return true;
    case KEYWORD_UNDROP:
        head->object_kind = S2X_OBJECT_DATASET;
        take(at, KEYWORD_SCHEMA);
        head->flags |= take_guard(at) ? S2X_STATEMENT_GUARDED : 0;
        take_target(at, head, S2X_STATEMENT_ALTER, S2X_ROLE_ALTER);
        return true;
    default:
        return false;
    }
}

static uint16_t untargeted_kind(const cursor *after, uint32_t verb) {
    switch (verb) {
    case KEYWORD_DECLARE:
        return S2X_STATEMENT_DECLARE;
    case KEYWORD_SET:
        return S2X_STATEMENT_SET;
    case KEYWORD_CALL:
        return S2X_STATEMENT_CALL;
    case KEYWORD_EXECUTE:
        return S2X_STATEMENT_EXECUTE;
    case KEYWORD_ASSERT:
        return S2X_STATEMENT_ASSERT;
    case KEYWORD_EXPORT:
        return S2X_STATEMENT_EXPORT;
    case KEYWORD_BEGIN:
        return at_end(after) || peek(after) == KEYWORD_TRANSACTION ? S2X_STATEMENT_TRANSACTION
                                                                   : S2X_STATEMENT_BLOCK;
    case KEYWORD_COMMIT:
    case KEYWORD_ROLLBACK:
        return S2X_STATEMENT_TRANSACTION;
    case KEYWORD_RETURN:
    case KEYWORD_RAISE:
    case KEYWORD_BREAK:
    case KEYWORD_LEAVE:
    case KEYWORD_CONTINUE:
    case KEYWORD_ITERATE:
        return S2X_STATEMENT_JUMP;
    case KEYWORD_IF:
    case KEYWORD_ELSEIF:
    case KEYWORD_CASE:
    case KEYWORD_WHEN:
    case KEYWORD_WHILE:
    case KEYWORD_FOR:
    case KEYWORD_UNTIL:
        return S2X_STATEMENT_CONDITION;
    /* One that starts with END or ELSE is what is left of a block that was not recognized. */
    case KEYWORD_LOOP:
    case KEYWORD_REPEAT:
    case KEYWORD_END:
    case KEYWORD_ELSE:
    case KEYWORD_EXCEPTION:
        return S2X_STATEMENT_BLOCK;
    default:
        return peek(after) == ':' ? S2X_STATEMENT_BLOCK : S2X_STATEMENT_UNKNOWN;
    }
}

statement_head take_head(cursor *at) {
    statement_head head = {0};
    if (at_query(at)) {
        head.kind = S2X_STATEMENT_QUERY;
        head.label = peek(at) == '(' ? "SELECT" : NULL;
        return head;
    }
    uint32_t verb = peek(at);
    advance(at, 1);
    if (!take_targeted(at, &head, verb)) {
        head.kind = untargeted_kind(at, verb);
    }
    /* `SET @@dataset_id` changes what later names mean, which is more than preparing a value. */
    if (head.kind == S2X_STATEMENT_DECLARE ||
        (head.kind == S2X_STATEMENT_SET && peek_kind(at) != S2X_TOKEN_SYSTEM_VARIABLE)) {
        head.flags |= S2X_STATEMENT_SETUP;
    }
    return head;
}
