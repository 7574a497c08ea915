/* The places where an action's SQL is not copied as it stands: edits, bound mentions, variables. */
#ifndef DATAFORM_GRAPH_REWRITES_H
#define DATAFORM_GRAPH_REWRITES_H

#include <sql2sqlx/kit.h>

/* One of `edit` and `mention` is set. */
typedef struct rewrite {
    s2x_span span;
    const s2x_edit *edit;
    const s2x_mention *mention;
    uint32_t arrival; /* keeps insertions at one place in the order in which they were made */
} rewrite;

typedef S2X_ARRAY(rewrite) rewrite_list;
typedef S2X_ARRAY(const s2x_action *) action_list;

/* Replaces the list with an action's edits and bound mentions, in source order. */
void collect_rewrites(s2x_context *context, const s2x_action *action, rewrite_list *list);

/* The index of the first rewrite that ends at or after `offset`. */
uint32_t find_rewrite(const rewrite_list *list, uint32_t offset);

/* Replaces the list with the actions that a ref() in `action` names, once each and by index. */
void collect_referenced(s2x_context *context, const s2x_action *action, action_list *list);
bool is_referenced(const action_list *referenced, const s2x_action *action);

static inline bool is_unrendered(const s2x_action *action) {
    return action->file && (action->file->flags & S2X_FILE_UNRENDERED);
}

/* Whether a substitution becomes a project variable. */
static inline bool is_variable(const s2x_substitution *substitution) {
    return substitution->kind >= S2X_SUBSTITUTION_VARIABLE &&
           !(substitution->flags & S2X_SUBSTITUTION_INACTIVE);
}

/* A map of marks holds, for each object, the action that marked it last. mark_object returns
 * whether this action had not marked it yet. */
bool mark_object(s2x_context *context, s2x_map *marks, const s2x_object *object,
                 const s2x_action *action);
const s2x_action *marked_by(const s2x_map *marks, const s2x_object *object);

/* Whether a mention lies in SQL that reaches the output, and not in a header that became config. */
bool is_in_output(const s2x_action *action, const s2x_mention *mention);

/* Whether another spelling may take a mention's place, edits apart. */
bool is_rewritable(const s2x_action *action, const s2x_mention *mention);

/* The index of the first comment that starts at or after `offset`. */
uint32_t find_comment(const s2x_file *file, uint32_t offset);

#endif
