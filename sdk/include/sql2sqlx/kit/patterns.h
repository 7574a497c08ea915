/* Users' patterns, run by PCRE2 within limits. All of PCRE2's memory is the host's, so nothing
 * here is freed. A function that fails has told the user, at the place of the pattern. A plugin
 * that calls any of this must link libpcre2-8. Since 1.1. */
#ifndef SQL2SQLX_KIT_PATTERNS_H
#define SQL2SQLX_KIT_PATTERNS_H

#include "buffer.h"

/* It lasts for the run, and threads may share it. */
typedef struct s2x_pattern {
    const s2x_value *source; /* NULL for a pattern of our own */
    struct pcre2_real_code_8 *code;
} s2x_pattern;

/* One thread's latest match, in scratch memory. */
typedef struct s2x_matcher {
    s2x_context *context;
    struct pcre2_real_match_context_8 *limits;
    struct pcre2_real_match_data_8 *groups;
    const s2x_pattern *pattern;
    s2x_text subject;
} s2x_matcher;

s2x_status s2x_pattern_load(s2x_context *context, const s2x_value *source, s2x_pattern *compiled);

/* Compiles a pattern that is part of the program. */
s2x_pattern s2x_pattern_of(s2x_context *context, const char *text);

/* `name` is that of a group, or its number. */
bool s2x_pattern_has_group(const s2x_pattern *compiled, const char *name);

/* Appends a pattern that matches just `text`. */
void s2x_pattern_append_literal(s2x_buffer *buffer, s2x_text text);

s2x_matcher s2x_matcher_create(s2x_context *context);

/* S2X_OK when the pattern occurs in the subject, and S2X_DECLINED when it does not. */
s2x_status s2x_matcher_search(s2x_matcher *search, const s2x_pattern *wanted, s2x_text subject);

/* The same for the first match after `span` that is not empty, to which it moves `span`. The
 * subject must be UTF-8. */
s2x_status s2x_matcher_find_next(s2x_matcher *search, const s2x_pattern *wanted, s2x_text subject,
                                 s2x_span *span);

/* A named group of the latest match; empty when it took no part. */
s2x_text s2x_matcher_group(const s2x_matcher *search, const char *name);

/* Whether a pattern of our own matches all of `subject`, which must then be UTF-8. */
bool s2x_matcher_covers(s2x_matcher *search, const s2x_pattern *wanted, s2x_text subject);

/* `replacement`, which comes from `source`, with the groups of the latest match put in. The result
 * lasts for the run. */
s2x_status s2x_matcher_expand(s2x_matcher *search, const char *replacement, const s2x_value *source,
                              s2x_text *result);

#endif
