/* Which mentions an output can spell in another way, and which actions it then names. Since 1.1. */
#ifndef SQL2SQLX_KIT_REFERENCES_H
#define SQL2SQLX_KIT_REFERENCES_H

#include "map.h"
#include "memory.h"

static inline bool s2x_action_is_unrendered(const s2x_action *action) {
    return action->file && (action->file->flags & S2X_FILE_UNRENDERED);
}

/* Whether a mention lies in SQL that reaches the output, and not in a header that became config. */
bool s2x_mention_is_in_output(const s2x_action *action, const s2x_mention *mention);

/* Whether an offset cuts a variable's value in two. */
bool s2x_is_inside_variable(const s2x_file *file, uint32_t offset);

/* Whether a variable's value reaches past a mention, as in `FROM {{ source }}` with "d.t AS t". */
bool s2x_mention_is_in_value(const s2x_mention *mention);

/* Whether another spelling may take a mention's place, edits apart. */
bool s2x_mention_is_rewritable(const s2x_action *action, const s2x_mention *mention);

/* A mention's name with the parts that its task has defaults for. An output must spell those. */
s2x_name s2x_mention_name(const s2x_mention *mention);

/* If an external table is to be declared, the read whose spelling it takes; otherwise NULL. With
 * `declares_all`, it need not have the flag S2X_OBJECT_DECLARE. */
s2x_mention *s2x_find_read_to_declare(const s2x_object *object, bool declares_all);

typedef S2X_ARRAY(const s2x_action *) s2x_action_list;

/* Replaces the list with the actions that the references of `action` name and so wait for. Each is
 * there once, and they are sorted by index. */
void s2x_collect_referenced(s2x_context *context, const s2x_action *action, s2x_action_list *list);
bool s2x_is_referenced(const s2x_action_list *referenced, const s2x_action *action);

/* To do something once for each object of an action. A map of marks holds, for each object, the
 * action that marked it last. s2x_mark_object says whether this action had not marked it yet. */
bool s2x_mark_object(s2x_context *context, s2x_map *marks, const s2x_object *object,
                     const s2x_action *action);
const s2x_action *s2x_marked_by(const s2x_map *marks, const s2x_object *object);

#endif
