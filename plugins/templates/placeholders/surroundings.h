/* Where in the SQL a byte of a template stands. A template cannot be lexed before it is rendered,
 * so this follows just enough of GoogleSQL, a step at a time, between the constructs. */
#ifndef TEMPLATES_SURROUNDINGS_H
#define TEMPLATES_SURROUNDINGS_H

#include <sql2sqlx/kit.h>

typedef enum { IN_CODE, IN_LINE_COMMENT, IN_BLOCK_COMMENT, IN_STRING, IN_QUOTED_NAME } region;

/* Zeroed, it is at the start of a file. */
typedef struct surroundings {
    region region;
    char quote;
    bool triple;
    bool quotes_path;   /* the quoted name is where a table's path starts */
    bool has_code;      /* something other than comments has been seen */
    bool expects_table; /* a path would start or go on here */
    bool after_dot;
    bool after_distinct;
    bool after_extract;
    s2x_text word;           /* the token just before, if it is a word */
    const char *comment_end; /* just past the line end that closed the last line comment */
    /* A bit for each open parenthesis, the innermost lowest. */
    uint64_t in_from;
    uint64_t in_extract;
} surroundings;

static inline bool in_comment(const surroundings *place) {
    return place->region == IN_LINE_COMMENT || place->region == IN_BLOCK_COMMENT;
}

/* Steps over at least one byte, and stops wherever a construct could start. */
const char *surroundings_step(surroundings *place, const char *at);

/* Notes that a construct which yields SQL was stepped over. */
void surroundings_pass_value(surroundings *place);

/* Whether the `@name` from `at` to `end` is part of a table's or a routine's path. */
bool surroundings_is_path(const surroundings *place, const char *at, const char *end);

#endif
