/* Users' patterns, run by PCRE2 within limits. All of PCRE2's memory is the host's, so nothing
 * here is freed. A function that fails has told the user, at the place of the pattern. */
#ifndef RULES_PATTERN_H
#define RULES_PATTERN_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <sql2sqlx/kit.h>

/* It lasts for the run, and threads may share it. */
typedef struct pattern {
    const s2x_value *source; /* NULL for a pattern of our own */
    pcre2_code *code;
} pattern;

/* One thread's latest match, in scratch memory. */
typedef struct matcher {
    s2x_context *context;
    pcre2_match_context *limits;
    pcre2_match_data *groups;
    const pattern *pattern;
    s2x_text subject;
} matcher;

s2x_status pattern_load(s2x_context *context, const s2x_value *source, pattern *compiled);

/* Compiles a pattern that is part of the program. */
pattern pattern_of(s2x_context *context, const char *text);

/* `name` is that of a group, or its number. */
bool pattern_has_group(const pattern *compiled, const char *name);

/* Appends a pattern that matches just `text`. */
void pattern_append_literal(s2x_buffer *buffer, s2x_text text);

matcher matcher_create(s2x_context *context);

/* S2X_OK when the pattern occurs in the subject, and S2X_DECLINED when it does not. */
s2x_status matcher_search(matcher *search, const pattern *wanted, s2x_text subject);

/* A named group of the latest match; empty when it took no part. */
s2x_text matcher_group(const matcher *search, const char *name);

/* Whether a pattern of our own matches all of `subject`, which must then be UTF-8. */
bool matcher_covers(matcher *search, const pattern *wanted, s2x_text subject);

/* `replacement`, which comes from `source`, with the groups of the latest match put in. The result
 * lasts for the run. */
s2x_status matcher_expand(matcher *search, const char *replacement, const s2x_value *source,
                          s2x_text *result);

#endif
