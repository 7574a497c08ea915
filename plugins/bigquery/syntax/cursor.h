/* A position in a run of tokens, and the small vocabulary that every parser here is written in.
 * Looking past the end gives CODE_END. A copy of a cursor is a free look-ahead. */
#ifndef BIGQUERY_SYNTAX_CURSOR_H
#define BIGQUERY_SYNTAX_CURSOR_H

#include "syntax/keywords.h"

typedef struct cursor {
    s2x_context *context;
    s2x_text text;
    const s2x_token *tokens;
    uint32_t index;
    uint32_t end;
} cursor;

/* Over all the tokens of `context->file`, or one statement's, while that file's stages run. */
cursor cursor_for_file(s2x_context *context);
cursor cursor_for_statement(s2x_context *context, const s2x_statement *statement);

/* Over a span of any file, which is lexed again. */
cursor cursor_for_span(s2x_context *context, const s2x_file *file, s2x_span span);

static inline cursor cursor_within(const cursor *outer, s2x_token_range range) {
    return (cursor){outer->context, outer->text, outer->tokens, range.first, range.end};
}

static inline s2x_token_range cursor_rest(const cursor *at) {
    return (s2x_token_range){at->index, at->end};
}

static inline bool range_empty(s2x_token_range range) {
    return range.first >= range.end;
}

static inline s2x_span cursor_span(const cursor *at, s2x_token_range range) {
    uint32_t start = at->tokens[range.first].start;
    return (s2x_span){start, range_empty(range) ? start : at->tokens[range.end - 1].end};
}

static inline s2x_text cursor_text(const cursor *at, s2x_token_range range) {
    return s2x_text_slice(at->text, cursor_span(at, range));
}

static inline s2x_text cursor_token_text(const cursor *at, uint32_t index) {
    return s2x_token_text(at->text, &at->tokens[index]);
}

/* The decoded name that the token at `index` spells. */
s2x_text cursor_name(const cursor *at, uint32_t index);

static inline bool at_end(const cursor *at) {
    return at->index >= at->end;
}

static inline uint32_t peek_at(const cursor *at, uint32_t ahead) {
    return at->index + ahead < at->end ? at->tokens[at->index + ahead].code : CODE_END;
}

static inline uint32_t peek(const cursor *at) {
    return peek_at(at, 0);
}

static inline uint32_t peek_kind_at(const cursor *at, uint32_t ahead) {
    return at->index + ahead < at->end ? at->tokens[at->index + ahead].kind : S2X_TOKEN_END;
}

static inline uint32_t peek_kind(const cursor *at) {
    return peek_kind_at(at, 0);
}

/* A quoted name, or a word that is not reserved. */
static inline bool is_name_at(const cursor *at, uint32_t ahead) {
    uint32_t kind = peek_kind_at(at, ahead);
    return kind == S2X_TOKEN_QUOTED_NAME ||
           (kind == S2X_TOKEN_WORD && !code_is_reserved(peek_at(at, ahead)));
}

static inline bool at_name(const cursor *at) {
    return is_name_at(at, 0);
}

static inline void advance(cursor *at, uint32_t count) {
    at->index = at->index + count < at->end ? at->index + count : at->end;
}

/* Takes the next token if it has `code`. */
static inline bool take(cursor *at, uint32_t code) {
    if (peek(at) != code) {
        return false;
    }
    at->index++;
    return true;
}

/* Takes both tokens or neither. */
static inline bool take_pair(cursor *at, uint32_t first, uint32_t second) {
    if (peek(at) != first || peek_at(at, 1) != second) {
        return false;
    }
    at->index += 2;
    return true;
}

/* Steps to the next token that has `code`, or else to the end and returns false. */
bool skip_until(cursor *at, uint32_t code);

/* At an opening bracket: steps over it and all that it holds. False if it is never closed. */
bool skip_brackets(cursor *at);

/* The same, or else steps over one token. */
static inline bool skip_balanced(cursor *at) {
    uint32_t code = peek(at);
    if (code == '(' || code == '[' || code == '{') {
        return skip_brackets(at);
    }
    at->index += code != CODE_END;
    return code != CODE_END;
}

/* At `(`: steps over the group and gives what is between the parentheses. */
bool take_group(cursor *at, s2x_token_range *inside);

/* Steps over a type's parameters, if it has any: `<a INT64, b ARRAY<STRING>>`. */
void skip_type_parameters(cursor *at);

/* Takes the tokens up to the next comma outside brackets and types, and that comma. */
s2x_token_range take_list_item(cursor *at);

/* GRAPH d.social MATCH ..., but not the table of `(graph g JOIN ...)`. */
static inline bool at_graph_query(const cursor *at) {
    return peek(at) == KEYWORD_GRAPH && is_name_at(at, 1) &&
           (peek_at(at, 2) == '.' || peek_at(at, 2) == '-' || is_name_at(at, 2));
}

/* SELECT, FROM, GRAPH, or the WITH of a query: `WITH(a AS 1, a)` is an expression. */
static inline bool at_query_keyword(const cursor *at) {
    uint32_t code = peek(at);
    return code == KEYWORD_SELECT || code == KEYWORD_FROM ||
           (code == KEYWORD_WITH && peek_at(at, 1) != '(') || at_graph_query(at);
}

/* The same, after any number of opening parentheses. */
bool at_query(const cursor *at);

#endif
