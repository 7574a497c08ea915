/* Recognizing placeholders and the other constructs of template languages. None is interpreted
 * here. Since 1.1. */
#ifndef SQL2SQLX_KIT_PLACEHOLDERS_H
#define SQL2SQLX_KIT_PLACEHOLDERS_H

#include "../host.h"

#include <stdbool.h>

typedef enum s2x_syntax {
    S2X_SYNTAX_JINJA,
    S2X_SYNTAX_GO,
    S2X_SYNTAX_SHELL,
    S2X_SYNTAX_FORMAT,
    S2X_SYNTAX_AT,
    S2X_SYNTAX_PATTERN, /* one of the user's, from the option `placeholders` */
    S2X_SYNTAX_COUNT
} s2x_syntax;

/* As the `templates` option spells it. */
const char *s2x_syntax_name(s2x_syntax language);

/* `enabled` has a bit for each syntax. */
static inline bool s2x_syntax_is_on(uint32_t enabled, s2x_syntax language) {
    return enabled & (1U << language);
}

static inline bool s2x_syntax_is_braced_twice(s2x_syntax language) {
    return language == S2X_SYNTAX_JINJA || language == S2X_SYNTAX_GO;
}

typedef enum s2x_construct_kind {
    S2X_CONSTRUCT_NONE,
    S2X_CONSTRUCT_VARIABLE,   /* `text` is its name: params.day for {{ params['day'] }} too */
    S2X_CONSTRUCT_ESCAPE,     /* it stands for `text` */
    S2X_CONSTRUCT_RAW,        /* {% raw %}: it stands for `text`, which is SQL like any other */
    S2X_CONSTRUCT_COMMENT,    /* `text` is what it says */
    S2X_CONSTRUCT_EXPRESSION, /* logic that yields SQL, such as a filter or a call */
    S2X_CONSTRUCT_TAG         /* logic that yields none, such as `if` or `end` */
} s2x_construct_kind;

typedef struct s2x_construct {
    s2x_construct_kind kind;
    s2x_syntax language;
    const char *end;
    s2x_text text;     /* scratch, or a slice of the source */
    bool trims_before; /* {{- name */
    bool trims_after;  /* name -}} */
    bool unbraced;     /* $name */
} s2x_construct;

/* The word with which its text starts; it may be empty. */
s2x_text s2x_construct_word(const s2x_construct *found);

/* What is remembered of one text, so that many openers that never close take linear time. */
typedef struct s2x_construct_reader {
    s2x_context *context;
    uint32_t enabled;   /* a bit for each syntax that is on */
    bool has_go_fields; /* then {{end}} is Go's, and no Jinja variable */
    const char *limit;
    const char *next_closers[6];
} s2x_construct_reader;

/* A NUL must follow `source`. */
s2x_construct_reader s2x_start_reading(s2x_context *context, uint32_t enabled, s2x_text source);

/* The construct that starts at `at`, in a syntax that is on or not. Read from left to right.
 * `@name` is not one of them, since only the SQL around it can tell what it is. */
s2x_construct s2x_read_construct(s2x_construct_reader *reader, const char *at);

#endif
