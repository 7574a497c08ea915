/* The tokens that an action's compiled SQL must have: the source's, with the declared edits. */
#ifndef DATAFORM_VERIFY_EXPECTED_H
#define DATAFORM_VERIFY_EXPECTED_H

#include <sql2sqlx/kit.h>

/* One place where the source has a variable. */
typedef struct variable_use variable_use;
struct variable_use {
    variable_use *next;
    const s2x_substitution *substitution;
    const s2x_file *file; /* whose substitution that is; NULL for one of a phrase */
    s2x_text value;
    uint32_t end; /* where the value ends, counted from the start of its text or its token */
};

typedef struct expected_token {
    s2x_text text;
    uint32_t offset;            /* in the file's `text` */
    const s2x_mention *mention; /* one that starts here and may be spelled in full; or NULL */
    const char *moved_to;       /* where the object that it names is now, if that has moved */
    const s2x_mention *moved;   /* and that name, which may lie inside the token */
    variable_use *uses;         /* the values that end in it, or between it and the next */
    bool is_from_edit;
} expected_token;

typedef S2X_ARRAY(expected_token) expected_tokens;

/* For the action's setup or its body. The tokens are scratch. */
expected_tokens expect_span(s2x_context *context, const s2x_action *action, s2x_span span);

/* Those of the tokens that an incremental has in its first run, or in later ones. They are all of
 * them unless its template has branches for the two. */
expected_tokens expect_run(s2x_context *context, const s2x_file *file, expected_tokens tokens,
                           bool is_first_run);

/* For SQL from anywhere, all placed at `offset`. */
void expect_text(s2x_context *context, expected_tokens *tokens, s2x_text sql, uint32_t offset);

/* The variables of a text that is a phrase, or else a slice of the file, which may be NULL. Those
 * in the file's comments are left out. The lists are scratch. */
variable_use *uses_in_value(s2x_context *context, const s2x_file *file, s2x_text text,
                            const s2x_phrase *phrase);
variable_use *uses_in_phrase(s2x_context *context, const s2x_phrase *phrase);

/* Those of a name, with its task's defaults, in order. Where each ends is left open. */
variable_use *uses_in_name(s2x_context *context, const s2x_mention *mention);

/* Like expect_text, for SQL that has these variables. */
void expect_with_uses(s2x_context *context, expected_tokens *tokens, s2x_text sql, uint32_t offset,
                      variable_use *uses);

typedef struct ordered_edit {
    const s2x_edit *edit;
    uint32_t arrival;
} ordered_edit;

typedef S2X_ARRAY(ordered_edit) ordered_edits;

/* Those that lie in `span`, in the order of the source. */
ordered_edits list_edits(s2x_context *context, const s2x_action *action, s2x_span span);

#endif
