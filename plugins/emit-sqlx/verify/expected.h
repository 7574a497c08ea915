/* The tokens that an action's compiled SQL must have: the source's, with the declared edits. */
#ifndef DATAFORM_VERIFY_EXPECTED_H
#define DATAFORM_VERIFY_EXPECTED_H

#include <sql2sqlx/kit.h>

typedef struct expected_token {
    s2x_text text;
    uint32_t offset;            /* in the file's `text` */
    const s2x_mention *mention; /* one that starts here and may be spelled in full; or NULL */
    const char *moved_to;       /* where the object that it names is now, if that has moved */
} expected_token;

typedef S2X_ARRAY(expected_token) expected_tokens;

/* For the action's setup or its body. The tokens are scratch. */
expected_tokens expect_span(s2x_context *context, const s2x_action *action, s2x_span span);

/* For SQL from anywhere, all placed at `offset`. */
void expect_text(s2x_context *context, expected_tokens *tokens, s2x_text sql, uint32_t offset);

#endif
