/* Gives each statement its kind, its target and its query, and then the file its safe drafts. */
#include "classifier/drafts.h"
#include "stages.h"
#include "syntax/path.h"

/* The first word in capitals. */
static const char *default_label(const cursor *at, uint32_t first) {
    const s2x_token *token = &at->tokens[first];
    if (token->kind != S2X_TOKEN_WORD) {
        return "STATEMENT";
    }
    if (token->code != CODE_NONE) {
        return keyword_spelling(token->code);
    }
    s2x_text word = cursor_token_text(at, first);
    char *label = S2X_NEW(at->context, char, word.size + 1);
    for (size_t index = 0; index < word.size; index++) {
        char byte = word.data[index];
        label[index] = (char)(byte >= 'a' && byte <= 'z' ? byte - ('a' - 'A') : byte);
    }
    return label;
}

static const char *choose_label(const cursor *at, uint32_t first, const statement_head *head) {
    if (head->label) {
        return head->label;
    }
    bool creates_something_else = at->tokens[first].code == KEYWORD_CREATE && !at_end(at);
    if (!creates_something_else) {
        return default_label(at, first);
    }
    const char *label = s2x_format(at->context, "CREATE %s", default_label(at, at->index));
    return s2x_keep(at->context, s2x_text_from(label)).data;
}

/* The cursor is past the head. */
static token_range find_query(cursor *at, uint32_t kind) {
    token_range found = {at->index, at->index};
    switch (kind) {
    case S2X_STATEMENT_QUERY:
        return (token_range){at->index, at->end};
    case S2X_STATEMENT_CREATE_TABLE:
    case S2X_STATEMENT_CREATE_VIEW:
        return take_create_clauses(at).query;
    case S2X_STATEMENT_INSERT:
        if (!at_query(at)) {
            take_group(at, &found);
        }
        return (token_range){at->index, at_query(at) ? at->end : at->index};
    case S2X_STATEMENT_MERGE:
        while (!at_end(at) && !take(at, KEYWORD_USING)) {
            advance(at, 1);
        }
        if (at_query(at)) {
            take_group(at, &found);
        }
        return found;
    default:
        return found;
    }
}

static bool calls_error(s2x_context *context, const s2x_statement *statement) {
    for (cursor at = cursor_for_statement(context, statement); !at_end(&at); at.index++) {
        if (peek_at(&at, 1) == '(' && s2x_text_is(cursor_token_text(&at, at.index), "ERROR")) {
            return true;
        }
    }
    return false;
}

static void classify_statement(s2x_context *context, s2x_statement *statement) {
    cursor at = cursor_for_statement(context, statement);
    statement_head head = take_head(&at);
    /* At the top level, IF or WHILE starts a whole block and not just its condition. */
    bool is_block = head.kind == S2X_STATEMENT_CONDITION && !statement->outer;
    statement->kind = is_block ? S2X_STATEMENT_BLOCK : head.kind;
    statement->flags = head.flags;
    bool holds_others =
        statement->kind == S2X_STATEMENT_BLOCK || statement->kind == S2X_STATEMENT_CREATE_PROCEDURE;
    if (head.kind == S2X_STATEMENT_ASSERT || (!holds_others && calls_error(context, statement))) {
        statement->flags |= S2X_STATEMENT_CHECKS;
    }
    statement->label = choose_label(&at, statement->first_token, &head);
    if (!range_empty(head.target)) {
        statement->target =
            path_add_mention(&at, statement, head.target, head.role, head.object_kind);
        if (head.flags & S2X_STATEMENT_TEMPORARY) {
            statement->target->flags |= S2X_MENTION_TEMPORARY;
        }
    }
    token_range query = find_query(&at, statement->kind);
    if (!range_empty(query)) {
        statement->query = cursor_span(&at, query);
    }
}

static void classify_statements(s2x_context *context) {
    uint32_t procedure_end = 0;
    for (s2x_statement *statement = context->file->statements; statement;
         statement = statement->next) {
        classify_statement(context, statement);
        if (statement->span.start < procedure_end) {
            statement->flags |= S2X_STATEMENT_DEFERRED;
        } else if (statement->kind == S2X_STATEMENT_CREATE_PROCEDURE) {
            procedure_end = statement->span.end;
        }
    }
}

static s2x_status classify_file(s2x_context *context) {
    const s2x_file *file = context->file;
    if (!file->statements) {
        if (file->comment_count) {
            s2x_warn(context, "COMMENTS_ONLY", s2x_at(file, file->comments[0].start),
                     "the file has only comments, so no action comes from it");
        }
        return S2X_OK;
    }
    classify_statements(context);
    if (draft_whole_file(context)) {
        return S2X_OK;
    }
    for (s2x_statement *statement = file->statements; statement; statement = statement->next) {
        if (!statement->outer) {
            draft_statement(context, statement);
        }
    }
    return S2X_OK;
}

const s2x_stage classifier_stage = {
    .name = "bigquery.classifier",
    .summary = "Makes tables and views of what is provably one, and operations of the rest",
    .kind = S2X_STAGE_CLASSIFIER,
    .codes = classifier_codes,
    .run = classify_file,
};
