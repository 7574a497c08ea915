#include <sql2sqlx/kit/references.h>

#include <sql2sqlx/kit/pieces.h>
#include <sql2sqlx/kit/records.h>
#include <stdlib.h>

static int compare_actions(const void *left, const void *right) {
    uint32_t one = (*(const s2x_action *const *)left)->index;
    uint32_t other = (*(const s2x_action *const *)right)->index;
    return (one > other) - (one < other);
}

void s2x_collect_referenced(s2x_context *context, const s2x_action *action, s2x_action_list *list) {
    list->count = 0;
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (mention->binding == S2X_BINDING_REFERENCE) {
            S2X_PUSH(context, *list) = mention->object->owner;
        }
    }
    if (list->count < 2) {
        return;
    }
    qsort(list->items, list->count, sizeof list->items[0], compare_actions);
    uint32_t kept = 1;
    for (uint32_t index = 1; index < list->count; index++) {
        if (list->items[index] != list->items[kept - 1]) {
            list->items[kept++] = list->items[index];
        }
    }
    list->count = kept;
}

bool s2x_is_referenced(const s2x_action_list *referenced, const s2x_action *action) {
    return referenced->count &&
           bsearch(&action, referenced->items, referenced->count, sizeof action, compare_actions);
}

const s2x_action *s2x_marked_by(const s2x_map *marks, const s2x_object *object) {
    return s2x_map_get(marks, S2X_KEY(object->index));
}

bool s2x_mark_object(s2x_context *context, s2x_map *marks, const s2x_object *object,
                     const s2x_action *action) {
    void **mark = s2x_map_slot(context, marks, S2X_KEY(object->index));
    bool fresh = *mark != action;
    *mark = (void *)action;
    return fresh;
}

bool s2x_mention_is_in_output(const s2x_action *action, const s2x_mention *mention) {
    return mention->role != S2X_ROLE_NONE && !s2x_span_empty(mention->span) &&
           action->type != S2X_ACTION_DECLARATION && !s2x_action_is_unrendered(action) &&
           (s2x_span_holds(action->body, mention->span) ||
            s2x_runs_ahead_of_body(action, mention->span));
}

bool s2x_is_inside_variable(const s2x_file *file, uint32_t offset) {
    uint32_t index = s2x_find_substitution(file, offset + 1);
    return index < file->substitution_count && file->substitutions[index].span.start < offset &&
           s2x_is_variable(&file->substitutions[index]);
}

bool s2x_mention_is_in_value(const s2x_mention *mention) {
    const s2x_file *file = mention->statement->action->file;
    return file->substitution_count && (s2x_is_inside_variable(file, mention->span.start) ||
                                        s2x_is_inside_variable(file, mention->span.end));
}

bool s2x_mention_is_rewritable(const s2x_action *action, const s2x_mention *mention) {
    return !(mention->flags & (S2X_MENTION_FIXED | S2X_MENTION_GUESSED)) &&
           s2x_mention_is_in_output(action, mention) && !s2x_mention_is_in_value(mention);
}

s2x_name s2x_mention_name(const s2x_mention *mention) {
    const s2x_sql_task *task = mention->statement->action->file->task;
    s2x_name name = mention->name;
    name.dataset = name.dataset.size ? name.dataset : task->default_dataset.text;
    name.project =
        name.project.size || !name.dataset.size ? name.project : task->default_project.text;
    return name;
}

/* ---- Declarations. */

enum { NOT_A_PLAIN_TABLE = S2X_MENTION_WILDCARD | S2X_MENTION_METADATA };

static bool is_external(const s2x_object *object) {
    return !object->owner && object->kind == S2X_OBJECT_TABLE && object->name.dataset.size &&
           !(object->flags & (S2X_OBJECT_CREATED | S2X_OBJECT_NEVER_DECLARE)) &&
           /* Decorators, as in d.t$20240101 and d.t@-3600000. */
           !s2x_text_has(object->name.leaf, '$') && !s2x_text_has(object->name.leaf, '@');
}

/* A script that fills a table stands as its producer, even if the table was made elsewhere. */
static bool is_written_by_script(const s2x_object *object) {
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (mention->role == S2X_ROLE_WRITE &&
            (mention->statement->action->flags & S2X_ACTION_SCRIPT)) {
            return true;
        }
    }
    return false;
}

/* The first read that could become a reference. */
static s2x_mention *find_read(const s2x_object *object) {
    for (s2x_mention *mention = object->mentions; mention; mention = mention->next_of_object) {
        if (!s2x_mention_changes(mention) && !(mention->flags & NOT_A_PLAIN_TABLE) &&
            s2x_mention_is_rewritable(mention->statement->action, mention)) {
            return mention;
        }
    }
    return NULL;
}

s2x_mention *s2x_find_read_to_declare(const s2x_object *object, bool declares_all) {
    bool wanted =
        (object->flags & S2X_OBJECT_DECLARE) || (declares_all && !is_written_by_script(object));
    return wanted && is_external(object) ? find_read(object) : NULL;
}
