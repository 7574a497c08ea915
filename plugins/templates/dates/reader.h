/* Reads one statement's tokens from left to right, and knows which brackets are open. The syntax
 * tree has no nodes for literals and operators, and the type of a literal depends on just those. */
#ifndef TEMPLATES_DATES_READER_H
#define TEMPLATES_DATES_READER_H

#include <sql2sqlx/kit.h>

/* An open bracket, or the statement itself. Tokens are given by index, and zero is none. */
typedef struct bracket {
    uint32_t open;        /* for the statement, the end token */
    uint32_t item;        /* the commas since it opened, or since its SELECT */
    uint32_t clause;      /* the token after the keyword that started the present clause */
    uint32_t between;     /* the last BETWEEN */
    uint32_t upper_bound; /* the token after that BETWEEN's AND */
    bool has_star;        /* so `item` is not the number of a column */
    bool needs_constants; /* as OPTIONS(...) does */
} bracket;

/* Scratch. */
typedef struct statement_reader {
    s2x_context *context;
    const s2x_statement *statement;
    const s2x_file *file;
    s2x_tokens tokens;
    uint32_t *partners; /* by token: the other bracket of its pair */
    bool *unites;       /* by opening token: a set operator stands directly in the brackets */
    uint32_t position;  /* the tokens before it are read */
    S2X_ARRAY(bracket) brackets;
} statement_reader;

statement_reader reader_start(s2x_context *context, const s2x_file *file,
                              const s2x_statement *statement);

/* Reads on up to a token, and returns the innermost bracket around it. */
const bracket *reader_advance(statement_reader *reader, uint32_t token);

/* Empty for an index outside the statement, so `token - 1` is always safe. */
s2x_text reader_text(const statement_reader *reader, uint32_t token);
uint16_t reader_kind(const statement_reader *reader, uint32_t token);

/* Whether a token is one of `words`, which are separated by spaces. */
bool reader_is(const statement_reader *reader, uint32_t token, const char *words);

#endif
