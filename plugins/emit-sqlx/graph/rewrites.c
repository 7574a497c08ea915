#include "graph/rewrites.h"

#include <stdlib.h>

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_rewrites(const void *left_item, const void *right_item) {
    const rewrite *left = left_item;
    const rewrite *right = right_item;
    int order = compare_numbers(left->span.start, right->span.start);
    order = order ? order : compare_numbers(left->span.end, right->span.end);
    return order ? order : compare_numbers(left->arrival, right->arrival);
}

void collect_rewrites(s2x_context *context, const s2x_action *action, rewrite_list *list) {
    uint32_t arrival = 0;
    list->count = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        S2X_PUSH(context, *list) = (rewrite){edit->span, edit, NULL, arrival++};
    }
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        if (mention->binding != S2X_BINDING_LITERAL) {
            S2X_PUSH(context, *list) = (rewrite){mention->span, NULL, mention, arrival++};
        }
    }
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof(rewrite), compare_rewrites);
    }
}

uint32_t find_rewrite(const rewrite_list *list, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (list->items[middle].span.end < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static int compare_actions(const void *left, const void *right) {
    return compare_numbers((*(const s2x_action *const *)left)->index,
                           (*(const s2x_action *const *)right)->index);
}

void collect_referenced(s2x_context *context, const s2x_action *action, action_list *list) {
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

bool is_referenced(const action_list *referenced, const s2x_action *action) {
    return referenced->count &&
           bsearch(&action, referenced->items, referenced->count, sizeof action, compare_actions);
}

static s2x_text key_of(const s2x_object *object) {
    return (s2x_text){(const char *)&object->index, sizeof object->index};
}

const s2x_action *marked_by(const s2x_map *marks, const s2x_object *object) {
    return s2x_map_get(marks, key_of(object));
}

bool mark_object(s2x_context *context, s2x_map *marks, const s2x_object *object,
                 const s2x_action *action) {
    void **mark = s2x_map_slot(context, marks, key_of(object));
    bool fresh = *mark != action;
    *mark = (void *)action;
    return fresh;
}

bool is_in_output(const s2x_action *action, const s2x_mention *mention) {
    return mention->role != S2X_ROLE_NONE && !s2x_span_empty(mention->span) &&
           action->type != S2X_ACTION_DECLARATION && !is_unrendered(action) &&
           (s2x_span_holds(action->body, mention->span) ||
            s2x_span_holds(action->setup, mention->span));
}

/* As in `FROM {{ source }}`, where the value is `d.t AS t`. */
static bool is_inside_variable(const s2x_file *file, uint32_t offset) {
    uint32_t index = s2x_find_substitution(file, offset + 1);
    return index < file->substitution_count && file->substitutions[index].span.start < offset &&
           is_variable(&file->substitutions[index]);
}

bool is_rewritable(const s2x_action *action, const s2x_mention *mention) {
    const s2x_file *file = action->file;
    return !(mention->flags & (S2X_MENTION_FIXED | S2X_MENTION_GUESSED)) &&
           is_in_output(action, mention) &&
           !(file->substitution_count && (is_inside_variable(file, mention->span.start) ||
                                          is_inside_variable(file, mention->span.end)));
}

uint32_t find_comment(const s2x_file *file, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = file->comment_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (file->comments[middle].start < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
