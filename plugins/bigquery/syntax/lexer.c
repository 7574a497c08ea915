/* One pass, driven by a table of byte classes. The NUL after the text stops every inner loop.
 * Bad input is one more kind of token, so that any text can be split without loss. */
#include "syntax/lexer.h"

#include "stages.h"
#include "syntax/literal.h"

enum {
    CLASS_INVALID,
    CLASS_SPACE,
    CLASS_SYMBOL, /* always alone */
    CLASS_PAIRED, /* may start a symbol of two characters, or a comment */
    CLASS_DOT,
    CLASS_QUOTE,
    CLASS_BACKTICK,
    CLASS_HASH,
    CLASS_AT,
    CLASS_QUESTION,
    CLASS_DIGIT, /* from here on, part of a word */
    CLASS_LETTER
};

/* clang-format off */
#define NO CLASS_INVALID
#define SP CLASS_SPACE
#define SY CLASS_SYMBOL
#define PA CLASS_PAIRED
#define DO CLASS_DOT
#define QU CLASS_QUOTE
#define BA CLASS_BACKTICK
#define HA CLASS_HASH
#define AT CLASS_AT
#define QM CLASS_QUESTION
#define DI CLASS_DIGIT
#define LE CLASS_LETTER
static const uint8_t byte_classes[256] = {
    NO, NO, NO, NO, NO, NO, NO, NO, SP, SP, SP, SP, SP, SP, NO, NO,
    NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO, NO,
    SP, PA, QU, HA, NO, SY, SY, QU, SY, SY, SY, SY, SY, PA, DO, PA, /*  !"#$%&'()*+,-./ */
    DI, DI, DI, DI, DI, DI, DI, DI, DI, DI, SY, SY, PA, PA, PA, QM, /* 0123456789:;<=>? */
    AT, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, /* @ABCDEFGHIJKLMNO */
    LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, SY, NO, SY, SY, LE, /* PQRSTUVWXYZ[\]^_ */
    BA, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, /* `abcdefghijklmno */
    LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, LE, SY, PA, SY, SY, NO, /* pqrstuvwxyz{|}~  */
};
/* clang-format on */

/* A token that has been recognized, before it is stored. */
typedef struct {
    const char *end;
    uint16_t kind;
    uint16_t code;
} lexeme;

static uint8_t class_of(char byte) {
    return byte_classes[(unsigned char)byte];
}

static bool is_word_part(char byte) {
    return class_of(byte) >= CLASS_DIGIT;
}

/* The compiler unrolls the inner loop, which then has no counter to keep. */
const char *skip_word(const char *at) {
    enum { WORD_STRIDE = 8 };
    for (;; at += WORD_STRIDE) {
        for (size_t index = 0; index < WORD_STRIDE; index++) {
            if (!is_word_part(at[index])) {
                return at + index;
            }
        }
    }
}

static const char *skip_digits(const char *at) {
    while (s2x_is_digit(*at)) {
        at++;
    }
    return at;
}

/* GoogleSQL also takes these for white space: U+00A0, U+2000-200A, U+202F, U+205F and U+3000. */
static size_t wide_space_size(const char *at) {
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] == 0xc2) {
        return bytes[1] == 0xa0 ? 2 : 0;
    }
    if (bytes[0] == 0xe2 && bytes[1] == 0x80) {
        return (bytes[2] >= 0x80 && bytes[2] <= 0x8a) || bytes[2] == 0xaf ? 3 : 0;
    }
    return strncmp(at, "\xe2\x81\x9f", 3) == 0 || strncmp(at, "\xe3\x80\x80", 3) == 0 ? 3 : 0;
}

static lexeme scan_invalid_character(const char *at) {
    do {
        at++;
    } while (((unsigned char)*at & 0xc0) == 0x80);
    return (lexeme){at, S2X_TOKEN_INVALID, S2X_INVALID_CHARACTER};
}

static lexeme scan_line_comment(const char *at) {
    return (lexeme){at + strcspn(at, "\r\n"), S2X_TOKEN_COMMENT, CODE_NONE};
}

static lexeme scan_block_comment(const char *at) {
    for (const char *star = strchr(at + 2, '*'); star; star = strchr(star + 1, '*')) {
        if (star[1] == '/') {
            return (lexeme){star + 2, S2X_TOKEN_COMMENT, CODE_NONE};
        }
    }
    return (lexeme){at + strlen(at), S2X_TOKEN_INVALID, S2X_INVALID_UNCLOSED_COMMENT};
}

/* A string or a quoted name. Even in a raw string a backslash takes the next character with it:
 * r'a\'b' is one literal. */
static lexeme scan_quoted(const char *at, bool raw) {
    char quote = *at;
    bool is_name = quote == '`';
    size_t quotes = !is_name && at[1] == quote && at[2] == quote ? 3 : 1;
    const char stops[] = {quote, '\\', quotes == 1 ? '\n' : '\0', '\r', '\0'};
    bool bad_escape = false;
    for (at += quotes;;) {
        at += strcspn(at, stops);
        if (*at == '\\') {
            bad_escape |= !raw && !literal_escape_size(at);
            at += at[1] ? 2 : 1;
        } else if (*at != quote) {
            return (lexeme){at, S2X_TOKEN_INVALID,
                            is_name ? S2X_INVALID_UNCLOSED_NAME : S2X_INVALID_UNCLOSED_STRING};
        } else if (quotes == 1 || (at[1] == quote && at[2] == quote)) {
            break;
        } else {
            at++;
        }
    }
    if (bad_escape) {
        return (lexeme){at + quotes, S2X_TOKEN_INVALID, S2X_INVALID_ESCAPE};
    }
    return (lexeme){at + quotes, is_name ? S2X_TOKEN_QUOTED_NAME : S2X_TOKEN_STRING, CODE_NONE};
}

static lexeme scan_quoted_name(const char *at) {
    return at[1] == '`' ? (lexeme){at + 2, S2X_TOKEN_INVALID, S2X_INVALID_EMPTY_NAME}
                        : scan_quoted(at, false);
}

/* A word, or a string with a prefix: r'', b'', rb'' or br''. */
static lexeme scan_word(const char *at) {
    const char *end = skip_word(at + 1);
    if (class_of(*end) == CLASS_QUOTE) {
        s2x_text prefix = {at, (size_t)(end - at)};
        bool raw =
            s2x_text_is(prefix, "r") || s2x_text_is(prefix, "rb") || s2x_text_is(prefix, "br");
        if (raw || s2x_text_is(prefix, "b")) {
            return scan_quoted(end, raw);
        }
    }
    return (lexeme){end, S2X_TOKEN_WORD, CODE_NONE};
}

static const char *skip_exponent(const char *at) {
    if (s2x_fold(*at) != 'e') {
        return at;
    }
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    return s2x_is_digit(*digits) ? skip_digits(digits) : at;
}

/* Digits also start names, and a dot after them may be that of a path:
 * `sales.2024_totals`, `my-project-123.sales`. */
static lexeme scan_number(const char *at, bool after_dot) {
    if (at[0] == '0' && s2x_fold(at[1]) == 'x') {
        const char *end = at + 2 + strspn(at + 2, "0123456789abcdefABCDEF");
        if (end > at + 2 && !is_word_part(*end)) {
            return (lexeme){end, S2X_TOKEN_NUMBER, CODE_NONE};
        }
    }
    const char *whole = skip_digits(at);
    if (!after_dot) {
        const char *end = skip_exponent(*whole == '.' ? skip_digits(whole + 1) : whole);
        if (!is_word_part(*end) && !(*end == '`' && end[-1] == '.')) {
            return (lexeme){end, S2X_TOKEN_NUMBER, CODE_NONE};
        }
    }
    if (whole == at) {
        return (lexeme){at + 1, S2X_TOKEN_SYMBOL, '.'};
    }
    const char *end = skip_word(whole);
    return (lexeme){end, end == whole ? S2X_TOKEN_NUMBER : S2X_TOKEN_WORD, CODE_NONE};
}

/* `.5` is a number, except straight after a name. */
static lexeme scan_dot(const char *at, const char *text_start) {
    bool after_name = at > text_start && (is_word_part(at[-1]) || at[-1] == '`');
    return s2x_is_digit(at[1]) && !after_name ? scan_number(at, false)
                                              : (lexeme){at + 1, S2X_TOKEN_SYMBOL, '.'};
}

/* @name, @`name`, @@name, or the @ that opens a hint. */
static lexeme scan_at(const char *at) {
    bool system = at[1] == '@';
    const char *name = at + 1 + system;
    uint16_t kind = system ? S2X_TOKEN_SYSTEM_VARIABLE : S2X_TOKEN_PARAMETER;
    if (*name == '`') {
        lexeme quoted = scan_quoted_name(name);
        return quoted.kind == S2X_TOKEN_INVALID ? quoted : (lexeme){quoted.end, kind, CODE_NONE};
    }
    return class_of(*name) == CLASS_LETTER ? (lexeme){skip_word(name), kind, CODE_NONE}
                                           : (lexeme){at + 1, S2X_TOKEN_SYMBOL, '@'};
}

static uint16_t pair_code(char first, char second) {
    if (second == '>') {
        switch (first) {
        case '|':
            return SYMBOL_PIPE;
        case '=':
            return SYMBOL_NAMED;
        case '-':
            return SYMBOL_LAMBDA;
        case '>':
            return SYMBOL_SHIFT_RIGHT;
        default:
            return first == '<' ? SYMBOL_OPERATOR : CODE_NONE;
        }
    }
    bool comparison = second == '=' && (first == '<' || first == '>' || first == '!');
    bool doubled = second == first && (first == '<' || first == '|');
    return comparison || doubled ? SYMBOL_OPERATOR : CODE_NONE;
}

/* A graph pattern negates a label with it: (n:!Account), (n:Person&!(Clerk|Owner)). Anywhere else a
 * lone `!` is a mistake. */
static bool is_label_negation(const char *at, const char *text_start) {
    while (at > text_start && (class_of(at[-1]) == CLASS_SPACE || at[-1] == '(')) {
        at--;
    }
    return at > text_start && (at[-1] == ':' || at[-1] == '&' || at[-1] == '|');
}

static lexeme scan_paired(const char *at, const char *text_start) {
    if (at[0] == '-' && at[1] == '-') {
        return scan_line_comment(at);
    }
    if (at[0] == '/' && at[1] == '*') {
        return scan_block_comment(at);
    }
    uint16_t code = pair_code(at[0], at[1]);
    if (code != CODE_NONE) {
        return (lexeme){at + 2, S2X_TOKEN_SYMBOL, code};
    }
    return *at == '!' && !is_label_negation(at, text_start)
               ? scan_invalid_character(at)
               : (lexeme){at + 1, S2X_TOKEN_SYMBOL, (unsigned char)*at};
}

/* MATCH_RECOGNIZE's PATTERN (^ low+ high $). Any other dollar sign is a mistake. */
static bool is_anchor(const char *at) {
    if (*at != '$') {
        return false;
    }
    do {
        at++;
    } while (class_of(*at) == CLASS_SPACE);
    return *at == ')' || *at == '|';
}

/* White space comes back as an end token. */
static lexeme scan_token(const char *at, const char *text_start, bool after_dot) {
    switch (class_of(*at)) {
    case CLASS_SPACE:
        return (lexeme){at + 1, S2X_TOKEN_END, CODE_NONE};
    case CLASS_LETTER:
        return scan_word(at);
    case CLASS_SYMBOL:
        return (lexeme){at + 1, S2X_TOKEN_SYMBOL, (unsigned char)*at};
    case CLASS_PAIRED:
        return scan_paired(at, text_start);
    case CLASS_DOT:
        return scan_dot(at, text_start);
    case CLASS_DIGIT:
        return scan_number(at, after_dot);
    case CLASS_QUOTE:
        return scan_quoted(at, false);
    case CLASS_BACKTICK:
        return scan_quoted_name(at);
    case CLASS_HASH:
        return scan_line_comment(at);
    case CLASS_AT:
        return scan_at(at);
    case CLASS_QUESTION:
        return (lexeme){at + 1, S2X_TOKEN_PARAMETER, CODE_NONE};
    default:
        if (is_anchor(at)) {
            return (lexeme){at + 1, S2X_TOKEN_SYMBOL, '$'};
        }
        return wide_space_size(at) ? (lexeme){at + wide_space_size(at), S2X_TOKEN_END, CODE_NONE}
                                   : scan_invalid_character(at);
    }
}

typedef struct {
    const keyword_table *keywords;
    s2x_text text;
    uint32_t offset; /* where the next token, or the white space before it, starts */
    uint32_t end;
    bool after_dot; /* comments apart */
} lexer;

/* Whether the byte at `at` is a token by itself: `(`, the dot of a path, or `=` but not `=>`. */
static bool is_single_symbol(const char *at, uint8_t class) {
    return class == CLASS_SYMBOL || (class == CLASS_DOT && !s2x_is_digit(at[1])) ||
           (*at == '=' && at[1] != '>');
}

/* The end of a number that is only digits, or NULL: `1.5`, `1e3` and `2024_totals` are not. */
static const char *skip_integer(const char *at) {
    at = skip_digits(at);
    return *at == '.' || is_word_part(*at) ? NULL : at;
}

/* Lexes words, integers and single symbols, which are most tokens, until `full` or
 * another kind of token is reached. It calls nothing, so all that it needs stays in registers. */
__attribute__((noinline)) static s2x_token *lex_common(lexer *state, s2x_token *next,
                                                       const s2x_token *full) {
    const char *text = state->text.data;
    /* Nearer to the end, a word would need a check before its head is loaded. */
    size_t limit = state->text.size < KEYWORD_HEAD_SIZE ? 0 : state->text.size - KEYWORD_HEAD_SIZE;
    limit = limit < state->end ? limit : state->end;
    const keyword_table *keywords = state->keywords;
    bool after_dot = state->after_dot;
    size_t start = state->offset;
    while (start < limit) {
        uint8_t class = class_of(text[start]);
        size_t end = start + 1;
        if (class == CLASS_LETTER) {
            end = (size_t)(skip_word(text + end) - text);
            if (text[end] == '\'' || text[end] == '"') {
                break;
            }
            s2x_text word = {text + start, end - start};
            next->kind = S2X_TOKEN_WORD;
            next->code = after_dot ? CODE_NONE : keyword_find(keywords, word, KEYWORD_HEAD_SIZE);
            after_dot = false;
        } else if (class == CLASS_SPACE) {
            start = end;
            continue;
        } else if (is_single_symbol(text + start, class)) {
            next->kind = S2X_TOKEN_SYMBOL;
            next->code = (unsigned char)text[start];
            after_dot = class == CLASS_DOT;
        } else if (class == CLASS_DIGIT && skip_integer(text + start)) {
            end = (size_t)(skip_integer(text + start) - text);
            next->kind = S2X_TOKEN_NUMBER;
            next->code = CODE_NONE;
            after_dot = false;
        } else {
            break;
        }
        next->start = (uint32_t)start;
        next->end = (uint32_t)end;
        start = end + (class_of(text[end]) == CLASS_SPACE);
        if (++next == full) {
            break;
        }
    }
    state->offset = (uint32_t)start;
    state->after_dot = after_dot;
    return next;
}

/* Lexes one token of any kind, or one character of white space. */
static s2x_token *lex_any(lexer *state, s2x_token *next) {
    s2x_text text = state->text;
    uint32_t start = state->offset;
    const char *at = text.data + start;
    lexeme found = scan_token(at, text.data, state->after_dot);
    state->offset = (uint32_t)(found.end - text.data);
    if (found.kind == S2X_TOKEN_END) {
        return next;
    }
    if (found.kind == S2X_TOKEN_WORD && !state->after_dot) {
        found.code = keyword_find(state->keywords, (s2x_text){at, (size_t)(found.end - at)},
                                  text.size - start);
    }
    if (found.kind != S2X_TOKEN_COMMENT) {
        state->after_dot = found.code == '.';
    }
    *next = (s2x_token){start, state->offset, found.kind, found.code};
    return next + 1;
}

static s2x_tokens lex(s2x_context *context, s2x_text text, s2x_span span) {
    lexer state = {context->state, text, span.start, span.end, false};
    S2X_ARRAY(s2x_token) tokens = {0};
    while (state.offset < span.end) {
        tokens.items = s2x_array_grow(context, tokens.items, &tokens.capacity, sizeof(s2x_token));
        s2x_token *next = tokens.items + tokens.count;
        const s2x_token *full = tokens.items + tokens.capacity;
        while (next < full && state.offset < span.end) {
            next = lex_common(&state, next, full);
            next = next < full && state.offset < span.end ? lex_any(&state, next) : next;
        }
        tokens.count = (uint32_t)(next - tokens.items);
    }
    if (tokens.count && tokens.items[tokens.count - 1].end > span.end) {
        tokens.items[tokens.count - 1].end = span.end;
    }
    S2X_PUSH(context, tokens) = (s2x_token){span.end, span.end, S2X_TOKEN_END, CODE_END};
    return (s2x_tokens){tokens.items, tokens.count - 1};
}

void lexer_add_codes(s2x_context *context, s2x_text text, s2x_tokens tokens) {
    keyword_table *keywords = S2X_SCRATCH(context, keyword_table, 1);
    keyword_table_fill(keywords);
    for (uint32_t index = 0; index < tokens.count; index++) {
        s2x_token *token = &tokens.items[index];
        s2x_text spelling = s2x_token_text(text, token);
        if (token->kind == S2X_TOKEN_WORD && (index == 0 || token[-1].code != '.')) {
            token->code = keyword_find(keywords, spelling, spelling.size);
        } else if (token->kind == S2X_TOKEN_SYMBOL) {
            token->code = spelling.size == 1 ? (unsigned char)spelling.data[0]
                                             : pair_code(spelling.data[0], spelling.data[1]);
        } else {
            token->code = CODE_NONE;
        }
    }
    tokens.items[tokens.count].code = CODE_END;
}

static s2x_status start(s2x_context *context) {
    context->state = S2X_NEW(context, keyword_table, 1);
    keyword_table_fill(context->state);
    return S2X_OK;
}

const s2x_stage lexer_stage = {
    .name = "bigquery.lexer",
    .summary = "Splits GoogleSQL into tokens",
    .kind = S2X_STAGE_LEXER,
    .start = start,
    .lex = lex,
};
