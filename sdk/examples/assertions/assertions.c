/* A strategy: a file of ASSERT statements becomes a Dataform assertion, whose query gives a row
 * for each one that fails.
 *
 *     ASSERT condition AS 'text'
 *     SELECT failure FROM (SELECT (condition) AS holds, 'text' AS failure) WHERE holds IS NOT TRUE
 *
 * It edits around the user's SQL and copies none of it, so comments, variables and ref() survive.
 */
#include <sql2sqlx/kit.h>

static void replace(s2x_context *context, s2x_action *trial, uint32_t start, uint32_t end,
                    const char *sql) {
    s2x_add_edit(context, trial, (s2x_span){start, end}, s2x_text_from(sql));
}

static void rewrite(s2x_context *context, s2x_action *trial, const s2x_statement *statement) {
    const s2x_token *first = &context->tokens.items[statement->first_token];
    const s2x_token *last = first + statement->token_count - 1;
    bool described = last->kind == S2X_TOKEN_STRING &&
                     s2x_text_is(s2x_token_text(context->file->text, last - 1), "AS");
    replace(context, trial, first->start, first->end, "SELECT failure FROM (SELECT (");
    if (described) {
        replace(context, trial, last[-1].start, last[-1].end, ") AS holds,");
    }
    replace(
        context, trial, last->end, last->end,
        s2x_format(context, "%s AS failure) WHERE holds IS NOT TRUE",
                   described ? "" : s2x_format(context, ") AS holds, 'line %u'", statement->line)));
    if (statement != trial->last) {
        const s2x_token *next = &context->tokens.items[statement->next->first_token];
        for (const s2x_token *semicolon = last + 1; semicolon < next; semicolon++) {
            replace(context, trial, semicolon->start, semicolon->end,
                    semicolon == last + 1 ? " UNION ALL" : "");
        }
    }
}

static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    /* An ASSERT in a script stops the statements after it, which an assertion would not do. */
    for (const s2x_statement *statement = draft->first; statement;
         statement = s2x_next_statement(draft, statement)) {
        if (statement->kind != S2X_STATEMENT_ASSERT || (draft->flags & S2X_ACTION_DISABLED)) {
            return S2X_DECLINED;
        }
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = S2X_ACTION_ASSERTION;
    trial->label = "ASSERT";
    trial->flags &= (uint16_t)~S2X_ACTION_SCRIPT;
    trial->body = (s2x_span){draft->first->span.start, draft->last->span.end};
    for (const s2x_statement *statement = trial->first; statement;
         statement = s2x_next_statement(trial, statement)) {
        rewrite(context, trial, statement);
    }
    return S2X_OK;
}

static const s2x_stage convert = {
    .name = "assertions.convert",
    .summary = "Makes a file of ASSERT statements into an assertion",
    .kind = S2X_STAGE_STRATEGY,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_ASSERT),
    .claim = claim,
};

static const s2x_stage *const stages[] = {&convert, NULL};
S2X_PLUGIN("assertions", "1.0.0", stages)
