/* Hooks: calls, through libffi, of functions in libraries that know nothing of sql2sqlx. They are
 * made on the main thread, one at a time, so a library need not be safe for threads. */
#ifndef RULES_HOOK_H
#define RULES_HOOK_H

#include "form.h"
#include <sql2sqlx/kit.h>

typedef struct hook hook;

/* What a rule is looking at: an action with a table that it changes, or an external table. */
typedef struct rule_subject {
    const s2x_action *action; /* NULL for an external table */
    const s2x_object *table;  /* NULL for an action that changes none */
} rule_subject;

/* What the result is for. */
typedef enum hook_use { HOOK_FOR_TEXT, HOOK_FOR_TRUTH } hook_use;

/* Opens the library and prepares the call that `declaration` describes, and puts the hook at the
 * head of `all`. A mistake fails `outer`, the rule that holds the declaration. */
hook *hook_load(form *outer, const s2x_value *declaration, hook_use use, hook **all);

void hook_close_all(hook *all);

bool hook_call_for_truth(s2x_context *context, hook *callee, rule_subject subject);

/* The result lasts for the run. It is empty when the function returns NULL. `search` is used up. */
s2x_status hook_call_for_text(s2x_matcher *search, hook *callee, rule_subject subject,
                              s2x_text *result);

#endif
