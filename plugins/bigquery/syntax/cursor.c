#include "syntax/cursor.h"

#include "syntax/lexer.h"
#include "syntax/literal.h"

static cursor cursor_over(s2x_context *context, s2x_text text, s2x_tokens tokens) {
    if (tokens.items[tokens.count].code != CODE_END) {
        lexer_add_codes(context, text, tokens);
    }
    return (cursor){context, text, tokens.items, 0, tokens.count};
}

cursor cursor_for_file(s2x_context *context) {
    return cursor_over(context, context->file->text, context->tokens);
}

cursor cursor_for_statement(s2x_context *context, const s2x_statement *statement) {
    cursor at = cursor_for_file(context);
    at.index = statement->first_token;
    at.end = statement->first_token + statement->token_count;
    return at;
}

cursor cursor_for_span(s2x_context *context, const s2x_file *file, s2x_span span) {
    return cursor_over(context, file->text, context->host->lex(context, file->text, span, false));
}

s2x_text cursor_name(const cursor *at, uint32_t index) {
    return literal_name(at->context, cursor_token_text(at, index));
}

/* The compiler unrolls the inner loop, which then has no end to watch for. */
static const s2x_token *find_code(const s2x_token *token, const s2x_token *end, uint16_t code) {
    enum { STRIDE = 8 };
    for (; end - token >= STRIDE; token += STRIDE) {
        for (size_t index = 0; index < STRIDE; index++) {
            if (token[index].code == code) {
                return token + index;
            }
        }
    }
    while (token < end && token->code != code) {
        token++;
    }
    return token;
}

bool skip_until(cursor *at, uint32_t code) {
    const s2x_token *end = at->tokens + at->end;
    const s2x_token *token = find_code(at->tokens + at->index, end, (uint16_t)code);
    at->index = (uint32_t)(token - at->tokens);
    return token < end;
}

bool skip_brackets(cursor *at) {
    static const int8_t steps[CODE_COUNT] = {
        ['('] = 1, ['['] = 1, ['{'] = 1, [')'] = -1, [']'] = -1, ['}'] = -1};
    const s2x_token *token = at->tokens + at->index;
    const s2x_token *end = at->tokens + at->end;
    int64_t depth = 0;
    do {
        depth += steps[token++->code];
    } while (depth && token < end);
    at->index = (uint32_t)(token - at->tokens);
    return !depth;
}

bool take_group(cursor *at, s2x_token_range *inside) {
    cursor ahead = *at;
    if (peek(at) != '(' || !skip_balanced(&ahead)) {
        return false;
    }
    *inside = (s2x_token_range){at->index + 1, ahead.index - 1};
    at->index = ahead.index;
    return true;
}

void skip_type_parameters(cursor *at) {
    if (peek(at) == SYMBOL_OPERATOR && s2x_text_is(cursor_token_text(at, at->index), "<>")) {
        advance(at, 1);
        return;
    }
    for (int32_t depth = take(at, '<'); depth > 0 && !at_end(at) && peek(at) != ')';) {
        uint32_t code = peek(at);
        depth += (code == '<') - (code == '>') - 2 * (code == SYMBOL_SHIFT_RIGHT);
        skip_balanced(at);
    }
}

s2x_token_range take_list_item(cursor *at) {
    cursor item = *at;
    for (uint32_t code; (code = peek(&item)) != ',' && code != CODE_END;) {
        skip_balanced(&item);
        if (code == KEYWORD_STRUCT || code == KEYWORD_ARRAY || code == KEYWORD_TABLE) {
            skip_type_parameters(&item);
        }
    }
    s2x_token_range taken = {at->index, item.index};
    at->index = item.index + !at_end(&item);
    return taken;
}

bool at_query(const cursor *at) {
    cursor ahead = *at;
    while (peek(&ahead) == '(') {
        ahead.index++;
    }
    return at_query_keyword(&ahead);
}
