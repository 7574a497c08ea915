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
        return keyword_spellings[token->code];
    }
    s2x_text word = cursor_token_text(at, first);
    char *label = S2X_NEW(at->context, char, word.size + 1);
    for (size_t index = 0; index < word.size; index++) {
        char byte = word.data[index];
        label[index] = (char)(byte >= 'a' && byte <= 'z' ? byte - ('a' - 'A') : byte);
    }
    return label;
}

/* The parser has stopped after the words that gave the kind, or later. */
static const char *choose_label(const parser *parsing, const s2x_node *outline) {
    const cursor *at = &parsing->at;
    uint32_t first = outline->tokens.first;
    if (parsing->label) {
        return parsing->label;
    }
    bool creates_something_else = at->tokens[first].code == KEYWORD_CREATE && !at_end(at);
    if (!creates_something_else) {
        return default_label(at, first);
    }
    const char *label = s2x_format(at->context, "CREATE %s", default_label(at, at->index));
    return s2x_keep(at->context, s2x_text_from(label)).data;
}

/* The query that a statement runs or stores, or NULL. That of MERGE is its source. */
static const s2x_node *find_query(const s2x_node *outline) {
    const s2x_node *source = s2x_node_child(outline, S2X_NODE_FROM);
    if (source) {
        return source->children ? source->children->children : NULL;
    }
    return s2x_node_child(outline, S2X_NODE_QUERY);
}

static bool calls_error(cursor at) {
#pragma GCC unroll 8
    for (const s2x_token *token = at.tokens + at.index + 1; token < at.tokens + at.end; token++) {
        if (token->code == '(' && s2x_text_is(s2x_token_text(at.text, token - 1), "ERROR")) {
            return true;
        }
    }
    return false;
}

static bool has_connection(const s2x_node *outline) {
    for (const s2x_node *part = outline->children; part; part = part->next) {
        if (part->kind == S2X_NODE_PROPERTY && part->keyword == KEYWORD_CONNECTION) {
            return true;
        }
    }
    return false;
}

static void classify_statement(const parser *parsing, s2x_statement *statement,
                               const s2x_node *outline) {
    /* At the top level, IF or WHILE starts a whole block and not just its condition. */
    bool is_block = outline->detail == S2X_STATEMENT_CONDITION && !statement->outer;
    statement->kind = is_block ? S2X_STATEMENT_BLOCK : outline->detail;
    statement->flags = outline->flags;
    bool holds_others =
        statement->kind == S2X_STATEMENT_BLOCK || statement->kind == S2X_STATEMENT_CREATE_PROCEDURE;
    if (statement->kind == S2X_STATEMENT_ASSERT ||
        (!holds_others && calls_error(cursor_for_statement(parsing->at.context, statement)))) {
        statement->flags |= S2X_STATEMENT_CHECKS;
    }
    if (statement->kind == S2X_STATEMENT_CREATE_TABLE && outline->variety == S2X_VARIETY_TABLE &&
        has_connection(outline)) {
        statement->flags |= S2X_STATEMENT_STORES_OUTSIDE;
    }
    statement->label = choose_label(parsing, outline);
    const s2x_node *target = s2x_node_child(outline, S2X_NODE_TARGET);
    if (target) {
        statement->target =
            path_add_mention(&parsing->at, statement, target->tokens, target->role, target->detail);
        if (outline->flags & S2X_STATEMENT_TEMPORARY) {
            statement->target->flags |= S2X_MENTION_TEMPORARY;
        }
    }
    const s2x_node *query = find_query(outline);
    if (query) {
        statement->query = cursor_span(&parsing->at, query->tokens);
    }
}

static outline_list classify_statements(s2x_context *context) {
    parser parsing = {0};
    outline_list outlines = {0};
    uint32_t procedure_end = 0;
    for (s2x_statement *statement = context->file->statements; statement;
         statement = statement->next) {
        const s2x_node *outline = parse_outline(&parsing, cursor_for_statement(context, statement));
        classify_statement(&parsing, statement, outline);
        if (!statement->outer) {
            S2X_PUSH(context, outlines) = (outlined_statement){statement, outline};
        }
        if (statement->span.start < procedure_end) {
            statement->flags |= S2X_STATEMENT_DEFERRED;
        } else if (statement->kind == S2X_STATEMENT_CREATE_PROCEDURE) {
            procedure_end = statement->span.end;
        }
    }
    return outlines;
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
    outline_list outlines = classify_statements(context);
    if (draft_whole_file(context, &outlines)) {
        return S2X_OK;
    }
    for (uint32_t index = 0; index < outlines.count; index++) {
        draft_statement(context, outlines.items[index]);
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
