/* Naming a statement in a message, and telling whether it only prepares a table. */
#include "tables/tables.h"

#include "syntax/parser.h"

const char *statement_place(s2x_context *context, const s2x_statement *statement) {
    return s2x_format(context, "%s:%u", statement->action->file->path, statement->line);
}

const char *statement_in_words(s2x_context *context, const s2x_statement *statement) {
    bool is_query = statement->kind == S2X_STATEMENT_QUERY;
    return s2x_format(context, "the %s at %s", is_query ? "query" : statement->label,
                      statement_place(context, statement));
}

static bool is_always_true(cursor at) {
    while (take(&at, '(')) {
    }
    if (peek_kind(&at) == S2X_TOKEN_NUMBER && peek_at(&at, 1) == '=' &&
        peek_kind_at(&at, 2) == S2X_TOKEN_NUMBER &&
        s2x_text_equal(cursor_token_text(&at, at.index), cursor_token_text(&at, at.index + 2))) {
        advance(&at, 3);
    } else if (!take(&at, KEYWORD_TRUE)) {
        return false;
    }
    while (take(&at, ')')) {
    }
    return at_end(&at);
}

bool statement_empties_table(s2x_context *context, const s2x_statement *statement) {
    if (statement->kind != S2X_STATEMENT_DELETE) {
        return statement->kind == S2X_STATEMENT_TRUNCATE;
    }
    const s2x_tree *tree = context->host->parse(context, statement);
    const s2x_node *where = s2x_node_child(tree->root, S2X_NODE_CLAUSE);
    if (!where || !where->children) {
        return false;
    }
    /* With another value, `WHERE TRUE {{ and_more }}` would leave rows. */
    s2x_span rest = {s2x_node_span(tree, where).start, statement->extent.end};
    return is_always_true(cursor_for_node(context, tree, where->children)) &&
           !span_has_variable(tree->file, rest);
}

bool statement_prepares_table(s2x_context *context, const s2x_statement *statement) {
    if (statement->outer || (statement->flags & S2X_STATEMENT_OPAQUE) || !statement->target ||
        !s2x_span_empty(statement->query)) {
        return false;
    }
    if (statement->kind != S2X_STATEMENT_DROP && statement->kind != S2X_STATEMENT_CREATE_TABLE) {
        return statement_empties_table(context, statement);
    }
    const s2x_node *root = context->host->parse(context, statement)->root;
    return root->variety == S2X_VARIETY_TABLE && !node_copied_table(root);
}
