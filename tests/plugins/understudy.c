/* A lexer, a splitter, a classifier and a scanner that share nothing with the built-in ones. Each
 * differs in one way that shows in the output, and must work among the other three built-ins. */
#include <sql2sqlx/kit.h>

/* ---- The lexer takes `$` for a letter. */

static bool is_letter(char byte) {
    return s2x_is_word_part(byte) || byte == '$';
}

static s2x_token read_token(const char *text, uint32_t start, uint32_t limit) {
    s2x_token token = {start, start + 1, S2X_TOKEN_SYMBOL, 0};
    if (is_letter(text[start])) {
        token.kind = s2x_is_digit(text[start]) ? S2X_TOKEN_NUMBER : S2X_TOKEN_WORD;
        while (token.end < limit && is_letter(text[token.end])) {
            token.end++;
        }
    } else if (text[start] == '\'' || text[start] == '`') {
        token.kind = text[start] == '`' ? S2X_TOKEN_QUOTED_NAME : S2X_TOKEN_STRING;
        const char *close = memchr(text + token.end, text[start], limit - token.end);
        token.end = close ? (uint32_t)(close + 1 - text) : limit;
    } else if (text[start] == '-' && text[start + 1] == '-') {
        token.kind = S2X_TOKEN_COMMENT;
        const char *close = memchr(text + start, '\n', limit - start);
        token.end = close ? (uint32_t)(close - text) : limit;
    }
    return token;
}

static s2x_tokens lex(s2x_context *context, s2x_text text, s2x_span span) {
    S2X_ARRAY(s2x_token) tokens = {0};
    for (uint32_t offset = span.start; offset < span.end;) {
        if (s2x_is_space(text.data[offset])) {
            offset++;
        } else {
            s2x_token token = read_token(text.data, offset, span.end);
            S2X_PUSH(context, tokens) = token;
            offset = token.end;
        }
    }
    S2X_PUSH(context, tokens) = (s2x_token){span.end, span.end, S2X_TOKEN_END, 0};
    return (s2x_tokens){tokens.items, tokens.count - 1};
}

/* ---- The splitter ends a statement at GO. */

static bool token_is(const s2x_context *context, uint32_t index, const char *word) {
    return s2x_text_is(s2x_token_text(context->file->text, &context->tokens.items[index]), word);
}

static s2x_status split(s2x_context *context) {
    for (uint32_t first = 0, end = 0; first < context->tokens.count; first = ++end) {
        while (end < context->tokens.count && !token_is(context, end, "GO")) {
            end++;
        }
        if (end > first) {
            context->host->add_statement(context, NULL, first, end - first);
        }
    }
    return S2X_OK;
}

/* ---- The classifier leaves every statement an operation. */

static s2x_status classify(s2x_context *context) {
    for (s2x_statement *statement = context->file->statements; statement;
         statement = statement->next) {
        statement->label = "ANYTHING";
        if (!statement->outer) {
            context->host->add_action(context, statement, statement)->label = statement->label;
        }
    }
    return S2X_OK;
}

/* ---- The scanner lets the built-in one work, and also takes RATE_OF('dataset.table') for a read.
 */

static s2x_status scan(s2x_context *context) {
    s2x_status status = context->host->run_replaced(context);
    for (s2x_statement *statement = context->file->statements; statement && status == S2X_OK;
         statement = statement->next) {
        for (uint32_t index = statement->first_token;
             index + 2 < statement->first_token + statement->token_count; index++) {
            const s2x_token *argument = &context->tokens.items[index + 2];
            if (token_is(context, index, "RATE_OF") && argument->kind == S2X_TOKEN_STRING) {
                s2x_mention *read = context->host->add_mention(context, statement);
                read->span = (s2x_span){argument->start + 1, argument->end - 1};
                read->name = s2x_name_parse(s2x_file_slice(context->file, read->span));
                read->role = S2X_ROLE_READ;
                read->flags = S2X_MENTION_FIXED;
            }
        }
    }
    return status;
}

static const s2x_stage lexer = {.name = "understudy.lexer", .kind = S2X_STAGE_LEXER, .lex = lex};
static const s2x_stage splitter = {
    .name = "understudy.splitter", .kind = S2X_STAGE_SPLITTER, .run = split};
static const s2x_stage classifier = {
    .name = "understudy.classifier", .kind = S2X_STAGE_CLASSIFIER, .run = classify};
static const s2x_stage scanner = {
    .name = "understudy.scanner", .kind = S2X_STAGE_SCANNER, .run = scan};

static const s2x_stage *const stages[] = {&lexer, &splitter, &classifier, &scanner, NULL};
S2X_PLUGIN("understudy", "1.0.0", stages)
