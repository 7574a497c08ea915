/* Takes one file through its own stages: from bytes to the drafts that the passes will link. */
#include "base/utf8.h"
#include "run/run.h"

s2x_status parse_refuse_file(s2x_context *context, uint32_t offset, const char *message) {
    if (!context->file) {
        return step_fail(context, message);
    }
    source *own = source_of(context->file);
    if (!own->failure) {
        own->failure_spot = position_spot(context->file, offset);
        own->failure = utf8_keep_repaired(context, message);
    }
    return S2X_FAILED;
}

static const char *describe_character(s2x_context *context, s2x_text rest) {
    unsigned char lead = (unsigned char)rest.data[0];
    int size = 1;
    uint32_t point = lead < 0x80 ? lead
                                 : lead & (lead < 0xe0   ? 0x1fU
                                           : lead < 0xf0 ? 0x0fU
                                                         : 0x07U);
    for (; s2x_is_continuation(rest.data[size]); size++) {
        point = point << 6 | ((unsigned char)rest.data[size] & 0x3fU);
    }
    if (point > ' ' && point < 0x7f) {
        return s2x_format(context, "unexpected character '%c'", lead);
    }
    /* It may be invisible, or look like another: a no-break space, a curly quote. */
    return s2x_format(context, "unexpected character U+%04X%s", point,
                      point > 0xa0 ? s2x_format(context, " '%.*s'", size, rest.data) : "");
}

static s2x_status refuse_token(s2x_context *context, const s2x_token *token) {
    static const char *const reasons[] = {
        [S2X_INVALID_UNCLOSED_STRING] = "this string is never closed",
        [S2X_INVALID_UNCLOSED_NAME] = "this quoted name is never closed",
        [S2X_INVALID_UNCLOSED_COMMENT] = "this comment is never closed",
        [S2X_INVALID_ESCAPE] = "an invalid escape sequence",
        [S2X_INVALID_EMPTY_NAME] = "a quoted name cannot be empty",
    };
    const char *reason =
        token->code && token->code < S2X_COUNT(reasons)
            ? reasons[token->code]
            : describe_character(context, s2x_token_text(context->file->text, token));
    return parse_refuse_file(context, token->start, reason);
}

static bool are_in_order(s2x_tokens tokens, s2x_text text) {
    uint32_t reached = 0;
    for (const s2x_token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (token->start < reached || token->end < token->start) {
            return false;
        }
        reached = token->end;
    }
    return reached <= text.size;
}

/* Stops at a comment, an invalid token or the end. */
static const s2x_token *skip_plain_tokens(const s2x_token *token) {
    while (token->kind > S2X_TOKEN_END && token->kind < S2X_TOKEN_COMMENT) {
        token++;
    }
    return token;
}

/* Lexes the file, and moves its comments out of the tokens. The tests hold the built-in lexer to
 * the order of its tokens, so it is spared that check. */
static s2x_status lex_file(s2x_context *context) {
    s2x_file *file = context->file;
    if (preprocess_enclose(context)) {
        return S2X_FAILED;
    }
    s2x_tokens all = step_lex(context, file->text, (s2x_span){0, (uint32_t)file->text.size});
    const loaded_plugin *lexer = (const loaded_plugin *)result_of(context)->lexer->plugin;
    if (!lexer->builtin && !are_in_order(all, file->text)) {
        return step_fail(context, "its tokens are out of order or outside the text");
    }
    S2X_ARRAY(s2x_span) comments = {0};
    s2x_token *kept = all.items;
    for (const s2x_token *rest = all.items; rest <= all.items + all.count;) {
        const s2x_token *token = skip_plain_tokens(rest);
        if (token->kind == S2X_TOKEN_INVALID && !(file->flags & S2X_FILE_UNRENDERED)) {
            return refuse_token(context, token);
        }
        bool is_comment = token->kind == S2X_TOKEN_COMMENT;
        if (is_comment) {
            S2X_PUSH(context, comments) = (s2x_span){token->start, token->end};
        }
        size_t count = (size_t)(token - rest) + !is_comment;
        memmove(kept, rest, count * sizeof *kept);
        kept += count;
        rest = token + 1;
    }
    context->tokens = (s2x_tokens){all.items, (uint32_t)(kept - all.items) - 1};
    file->comments = s2x_keep_bytes(context, comments.items, comments.count * sizeof(s2x_span));
    file->comment_count = comments.count;
    return step_judge(context, S2X_OK);
}

static bool is_export(const s2x_file *file) {
    return file->task->flags & S2X_TASK_CATALOG_ONLY;
}

static s2x_status take_step(s2x_context *context, const step *next) {
    step_enter(context, next);
    uint32_t kind = next->stage->kind;
    if (kind == S2X_STAGE_PREPROCESSOR) {
        return preprocess_run(context, next);
    }
    if (kind == S2X_STAGE_LEXER) {
        return lex_file(context);
    }
    if (kind == S2X_STAGE_STRATEGY) {
        return is_export(context->file) ? S2X_OK : claims_offer(context, next);
    }
    if (step_run(context, next) == S2X_FAILED) {
        return S2X_FAILED;
    }
    if (kind == S2X_STAGE_SCANNER && (context->file->task->flags & S2X_TASK_PAUSED)) {
        for (s2x_action *draft = context->file->actions; draft; draft = draft->next) {
            draft->flags |= S2X_ACTION_DISABLED;
        }
    }
    return kind == S2X_STAGE_SPLITTER     ? statements_place(context)
           : kind >= S2X_STAGE_CLASSIFIER ? integrity_check_drafts(context)
                                          : S2X_OK;
}

static bool works_on_one_file(const s2x_stage *stage) {
    return stage->kind >= S2X_STAGE_PREPROCESSOR && stage->kind <= S2X_STAGE_STRATEGY;
}

static uint64_t collect_kinds(const s2x_statement *statement) {
    uint64_t kinds = 0;
    for (; statement; statement = statement->next) {
        kinds |= statement->kind < 64 ? S2X_KIND(statement->kind) : 0;
    }
    return kinds;
}

s2x_status parse_source(s2x_context *context, uint32_t index, void *data) {
    (void)data;
    worker *self = worker_of(context);
    s2x_result *result = self->result;
    s2x_file *file = context->file = result->run.files[index];
    source *own = source_of(file);
    self->last_statement = NULL;
    self->last_draft = NULL;
    decode_task(context, file->task);
    for (const step *next = result->steps; next < result->steps + result->step_count; next++) {
        if (own->failure || self->self.error ||
            (next->active && works_on_one_file(next->stage) && take_step(context, next))) {
            break;
        }
    }
    if (own->failure || is_export(file)) {
        file->flags |= own->failure ? S2X_FILE_FAILED : 0;
        file->exported = own->failure ? NULL : file->statements;
        file->statements = NULL;
        file->actions = NULL;
        own->statement_count = own->action_count = own->claims.count = 0;
    }
    file->statement_kinds = collect_kinds(file->statements);
    return S2X_OK;
}
