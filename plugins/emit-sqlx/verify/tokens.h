/* Compares compiled SQL with its source, token for token. Both are cut at each `;`, so that one
 * difference does not hide the next. A name may stand as written, or as the one quoted identifier
 * that Dataform prints for the same object. */
#ifndef DATAFORM_VERIFY_TOKENS_H
#define DATAFORM_VERIFY_TOKENS_H

#include "verify/audit.h"

typedef struct sql_comparison {
    graph_audit *audit;
    const s2x_action *action;
    const compiled_action *compiled;
    bool in_setup;
    expected_tokens expected;
    s2x_text sql;
    s2x_tokens actual;
    token_alignment *alignment;     /* only in a probe */
    const s2x_statement *statement; /* the top-level one in which the last difference lay */
    s2x_map faulty;                 /* such statements, by the bytes of their spans */
} sql_comparison;

/* Reports each statement in which `actual` differs from `expected`. */
void compare_tokens(sql_comparison *state);

/* Reports a difference at a token of each side, and adds its statement to `faulty`. */
void report_tokens(sql_comparison *state, token_pair at, const char *message);

#endif
