/* Finds every object that each statement names, and takes back the drafts of statements that turn
 * out not to be understood. */
#include "scanner/scanner.h"

#include "catalog/catalog.h"
#include "stages.h"

static bool is_rendered(const s2x_file *file) {
    return !(file->flags & S2X_FILE_UNRENDERED);
}

static void fix_names(s2x_statement *statement, const s2x_mention *spared) {
    for (s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        mention->flags |= mention == spared ? 0 : S2X_MENTION_FIXED;
    }
}

static void keep_as_operation(s2x_context *context, s2x_statement *statement) {
    s2x_action *draft = statement->action;
    statement->flags |= S2X_STATEMENT_OPAQUE;
    if (draft->type != S2X_ACTION_OPERATION) {
        context->host->demote(context, draft);
    }
    if (is_rendered(context->file)) {
        draft->flags &= (uint16_t)~S2X_ACTION_MAY_OWN;
    }
}

static bool is_in_brackets(const scanner *state, uint32_t token) {
    cursor at = cursor_for_statement(state->context, state->statement);
    bool closed = true;
    while (at.index < token && closed) {
        closed = skip_balanced(&at);
    }
    return closed && at.index > token;
}

/* FROM [project:dataset.table] */
static bool is_legacy_table(const cursor *at, uint32_t token) {
    return at->tokens[token].code == '[' && token > 0 &&
           (at->tokens[token - 1].code == KEYWORD_FROM ||
            at->tokens[token - 1].code == KEYWORD_JOIN);
}

static void warn_of_unknown(const scanner *state, uint32_t token) {
    s2x_context *context = state->context;
    const cursor *at = &state->parser.at;
    s2x_statement *statement = state->statement;
    if (token >= statement->first_token + statement->token_count) {
        s2x_warn(context, "UNKNOWN_SYNTAX", s2x_at(context->file, statement->span.end),
                 "the statement ends too early; it is kept as written");
    } else if (is_legacy_table(at, token)) {
        statement->action->flags |= S2X_ACTION_DISABLED;
        s2x_warn(context, "LEGACY_SQL", s2x_at(context->file, at->tokens[token].start),
                 "a table in square brackets is legacy SQL; the action is disabled");
    } else {
        s2x_text text = cursor_token_text(at, token);
        bool shown = text.size <= 40 && at->tokens[token].kind != S2X_TOKEN_STRING;
        s2x_warn(context, "UNKNOWN_SYNTAX", s2x_at(context->file, at->tokens[token].start),
                 "%.*s is not understood here; the statement is kept as written",
                 S2X_TEXT_ARGUMENTS(shown ? text : s2x_text_from("this token")));
    }
}

static bool lacks_target(const s2x_statement *statement) {
    const uint64_t kinds = S2X_KIND(S2X_STATEMENT_INSERT) | S2X_KIND(S2X_STATEMENT_MERGE) |
                           S2X_KIND(S2X_STATEMENT_INDEX) | S2X_KIND(S2X_STATEMENT_POLICY);
    return !statement->target && (kinds & S2X_KIND(statement->kind));
}

/* Inside brackets, unknown syntax cannot change what kind of statement this is or where it ends,
 * so a table can stay a table. */
static void handle_unknown(scanner *state, const s2x_node *tree) {
    s2x_context *context = state->context;
    s2x_statement *statement = state->statement;
    uint32_t token = state->parser.unknown->tokens.first;
    bool contained = is_in_brackets(state, token) && tree->last_child->kind != S2X_NODE_UNKNOWN &&
                     !is_legacy_table(&state->parser.at, token);
    bool falls_back = statement->action->type != S2X_ACTION_OPERATION || lacks_target(statement);
    fix_names(statement, contained ? statement->target : NULL);
    if (!contained) {
        keep_as_operation(context, statement);
    }
    if (!is_rendered(context->file)) {
        return;
    }
    if (!contained && falls_back) {
        s2x_warn(context, "FALLBACK_OPERATIONS", s2x_at(context->file, statement->span.start),
                 "%s stays an operation because part of it is not understood", statement->label);
    }
    warn_of_unknown(state, token);
}

static void handle_missing_semicolon(scanner *state, const s2x_node *second) {
    s2x_context *context = state->context;
    fix_names(state->statement, NULL);
    keep_as_operation(context, state->statement);
    if (is_rendered(context->file)) {
        s2x_warn(context, "MISSING_SEMICOLON",
                 s2x_at(context->file, state->parser.at.tokens[second->tokens.first].start),
                 "a statement starts here, with no semicolon after the one before it");
    }
}

static s2x_status scan_statement(scanner *state, s2x_statement *statement) {
    state->statement = statement;
    cursor tokens = cursor_for_statement(state->context, statement);
    const s2x_node *tree =
        statement->flags & S2X_STATEMENT_PLAIN_HEAD
            ? parse_statement_from_query(&state->parser, tokens, statement->query.start)
            : parse_statement(&state->parser, tokens);
    if (state->parser.too_deep) {
        return s2x_fail_file(state->context,
                             state->parser.at.tokens[state->parser.deepest_token].start,
                             "queries and expressions are nested more than %d deep", NESTING_LIMIT);
    }
    find_mentions(state, tree);
    keep_implicit_aliases(state);
    note_case_insensitivity(state, tree);
    if (s2x_node_child(tree, S2X_NODE_COLUMNS) && statement->kind != S2X_STATEMENT_INSERT) {
        statement->flags |= S2X_STATEMENT_LISTS_COLUMNS;
    }
    if (is_rendered(state->context->file)) {
        check_names(state);
    }
    const s2x_node *second = s2x_node_child(tree, S2X_NODE_STATEMENT);
    if (second) {
        handle_missing_semicolon(state, second);
    } else if (state->parser.unknown) {
        handle_unknown(state, tree);
    }
    return S2X_OK;
}

static void warn_of_script_writes(s2x_context *context, const s2x_action *script) {
    s2x_buffer names = {.context = context};
    s2x_map seen = {0};
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(script, mention));) {
        if (s2x_mention_changes(mention) && mention->kind == S2X_OBJECT_TABLE &&
            !(mention->flags & S2X_MENTION_TEMPORARY) &&
            !(mention->statement->flags & S2X_STATEMENT_DEFERRED)) {
            const char *name = s2x_name_string(context, &mention->name);
            void **slot = s2x_map_slot(context, &seen, s2x_text_from(name));
            if (!*slot) {
                s2x_append_format(&names, "%s%s", names.size ? ", " : "", name);
            }
            *slot = &names;
        }
    }
    if (names.size) {
        s2x_warn(context, "SCRIPT_WRITES", s2x_about_draft(script), "the script writes %s",
                 s2x_buffer_text(&names).data);
    }
}

static s2x_status scan_file(s2x_context *context) {
    scanner state = {.context = context};
    bool has_session = false;
    for (s2x_statement *statement = context->file->statements; statement;
         statement = statement->next) {
        has_session |= affects_session(statement);
        s2x_status status =
            statement->kind == S2X_STATEMENT_BLOCK ? S2X_OK : scan_statement(&state, statement);
        if (status != S2X_OK) {
            return status;
        }
    }
    if (has_session) {
        apply_session(context);
    }
    if (!is_rendered(context->file)) {
        doubt_unrendered_reads(context);
    }
    const s2x_action *first = context->file->actions;
    if (first && (first->flags & S2X_ACTION_SCRIPT) && is_rendered(context->file)) {
        warn_of_script_writes(context, first);
    }
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    context->state = S2X_NEW(context, table_catalog, 1);
    return S2X_OK;
}

const s2x_stage scanner_stage = {
    .name = "bigquery.scanner",
    .summary = "Finds the tables, routines and models that each statement uses",
    .kind = S2X_STAGE_SCANNER,
    .codes = scanner_codes,
    .start = start,
    .run = scan_file,
    .dialect = &bigquery_dialect,
};
