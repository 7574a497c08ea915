/* The values that every other header builds on. Their layout is frozen. */
#ifndef SQL2SQLX_BASE_H
#define SQL2SQLX_BASE_H

#include <stddef.h>
#include <stdint.h>

/* A host loads a plugin of its own major version and of its own or an older minor version. */
#define S2X_ABI_MAJOR 1
#define S2X_ABI_MINOR 1

#define S2X_EXPORT __attribute__((visibility("default")))

/* Borrowed UTF-8 bytes. No NUL follows them unless a field's comment says so. */
typedef struct s2x_text {
    const char *data;
    size_t size;
} s2x_text;

/* The byte offsets from `start` up to, but without, `end`. */
typedef struct s2x_span {
    uint32_t start;
    uint32_t end;
} s2x_span;

/* A place in a file as its author sees it. Both count from 1, and a column is a character. */
typedef struct s2x_position {
    uint32_t line;
    uint32_t column;
} s2x_position;

/* Token kinds. */
enum {
    S2X_TOKEN_END = 0, /* an empty token that closes every list */
    S2X_TOKEN_WORD = 1,
    S2X_TOKEN_QUOTED_NAME = 2,
    S2X_TOKEN_STRING = 3, /* with its prefix and quotes; bytes literals too */
    S2X_TOKEN_NUMBER = 4,
    S2X_TOKEN_PARAMETER = 5,       /* @name or ? */
    S2X_TOKEN_SYSTEM_VARIABLE = 6, /* @@name */
    S2X_TOKEN_SYMBOL = 7,
    S2X_TOKEN_COMMENT = 8, /* a line comment stops short of its line end */
    S2X_TOKEN_INVALID = 9
};

/* The `code` of an invalid token. */
enum {
    S2X_INVALID_CHARACTER = 0,
    S2X_INVALID_UNCLOSED_STRING = 1,
    S2X_INVALID_UNCLOSED_NAME = 2,
    S2X_INVALID_UNCLOSED_COMMENT = 3,
    S2X_INVALID_ESCAPE = 4,
    S2X_INVALID_EMPTY_NAME = 5
};

/* Only white space lies between two tokens. */
typedef struct s2x_token {
    uint32_t start;
    uint32_t end;
    uint16_t kind;
    /* For an invalid token, the reason. Otherwise a cache that is private to the dialect's plugin:
     * any other lexer leaves it zero, and any other stage compares the token's text. */
    uint16_t code;
} s2x_token;

/* `items[count]` is the end token, so looking one token ahead is always safe. */
typedef struct s2x_tokens {
    s2x_token *items;
    uint32_t count;
} s2x_tokens;

/* A decoded name. A part that was not given is empty. */
typedef struct s2x_name {
    s2x_text project;
    s2x_text dataset;
    s2x_text leaf; /* the table, routine or model; empty in the name of a dataset */
} s2x_name;

#endif
