/* Recognizing one construct of a template language. None of them is interpreted. */
#ifndef BIGQUERY_TEMPLATES_SYNTAX_H
#define BIGQUERY_TEMPLATES_SYNTAX_H

#include <sql2sqlx/kit.h>

typedef enum {
    SYNTAX_JINJA,
    SYNTAX_GO,
    SYNTAX_SHELL,
    SYNTAX_FORMAT,
    SYNTAX_AT,
    SYNTAX_COUNT
} syntax;

/* As the `templates` option spells it. */
const char *syntax_name(syntax language);

static inline bool syntax_is_on(uint32_t enabled, syntax language) {
    return enabled & (1U << language);
}

static inline bool syntax_is_braced_twice(syntax language) {
    return language == SYNTAX_JINJA || language == SYNTAX_GO;
}

typedef enum {
    CONSTRUCT_NONE,
    CONSTRUCT_VARIABLE,   /* `text` is its name */
    CONSTRUCT_ESCAPE,     /* it stands for `text` */
    CONSTRUCT_RAW,        /* {% raw %}: it stands for `text`, which is SQL like any other */
    CONSTRUCT_COMMENT,    /* `text` is what it says */
    CONSTRUCT_EXPRESSION, /* logic that yields SQL, such as a filter or a call */
    CONSTRUCT_TAG         /* logic that yields none, such as `if` or `end` */
} construct_kind;

typedef struct construct {
    construct_kind kind;
    syntax language;
    const char *end;
    s2x_text text;
    bool trims_before; /* {{- name */
    bool trims_after;  /* name -}} */
    bool unbraced;     /* $name */
} construct;

/* The word with which its text starts; it may be empty. */
s2x_text construct_first_word(const construct *found);

/* What construct_read remembers, so that many openers that never close take linear time. */
typedef struct construct_reader {
    uint32_t enabled;   /* a bit for each syntax that is on */
    bool has_go_fields; /* then {{end}} is Go's, and no Jinja variable */
    const char *limit;
    const char *next_closers[6];
} construct_reader;

construct_reader construct_reader_for(uint32_t enabled, s2x_text source);

/* The construct that starts at `at`, in a syntax that is on or not. `@name` is not one of them,
 * since only the SQL around it can tell what it is. */
construct construct_read(construct_reader *reader, const char *at);

#endif
