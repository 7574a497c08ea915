/* Which compiled tokens stand for which tokens of the source, so that a probe's marks can be found
 * in the source. */
#ifndef DATAFORM_VERIFY_ALIGNMENT_H
#define DATAFORM_VERIFY_ALIGNMENT_H

#include "verify/expected.h"
#include "verify/probe.h"

/* A position in both lists of tokens. */
typedef struct token_pair {
    uint32_t expected;
    uint32_t actual;
} token_pair;

/* A token that is not there, and the group of an alias that a rewritten name was given. */
#define NO_TOKEN UINT32_MAX
#define ADDED_ALIAS (UINT32_MAX - 1)

/* The source's tokens and the compiler's, once they are known to agree. Tokens that stand for each
 * other form a group: one and one, or a name and its full spelling. A group is known by the index
 * of its first expected token. */
typedef struct token_alignment {
    expected_tokens expected;
    s2x_text sql;
    s2x_tokens actual;
    probe_marks marks;         /* in `sql`, outside its comments */
    uint32_t *expected_groups; /* by token. Both have NO_TOKEN after the last */
    uint32_t *actual_groups;
    bool *is_full_name; /* by group */
} token_alignment;

/* No token has a group yet. It is scratch. */
token_alignment *begin_alignment(s2x_context *context, expected_tokens expected, s2x_text sql,
                                 s2x_tokens actual, probe_marks marks);

/* Notes that the tokens from `first` up to `end` form a group. `both` may be NULL. */
void align_tokens(token_alignment *both, token_pair first, token_pair end, bool is_full_name);

/* Gives each `;` the group of the token before it. */
void finish_alignment(token_alignment *both);

/* The last compiled token that starts before a mark, or NO_TOKEN. */
uint32_t token_of_mark(const token_alignment *both, probe_mark mark);

/* The first compiled token of a group. */
uint32_t first_actual_of(const token_alignment *both, uint32_t group);

#endif
