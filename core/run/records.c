/* Adds records to the model's lists. A list has no room for a pointer to its end: a short one is
 * walked, and the worker remembers the end of each long one. */
#include "run/run.h"

enum { SHORT_LIST = 8 };

/* Every listed record starts with `next`. */
typedef struct __attribute__((may_alias)) record {
    struct record *next;
} record;

typedef struct tail {
    record *first; /* the key, since a list that starts anew gets a new first record */
    record *last;
} tail;

static s2x_text key_of(record *const *first) {
    return (s2x_text){(const char *)first, sizeof *first};
}

static tail *tail_of(s2x_context *context, record *first) {
    s2x_map *tails = &worker_of(context)->tails;
    tail *known = s2x_map_get(tails, key_of(&first));
    if (!known) {
        known = S2X_NEW(context, tail, 1);
        *known = (tail){first, first};
        tails->lifetime = S2X_LIFETIME_RUN;
        *s2x_map_slot(context, tails, key_of(&known->first)) = known;
    }
    return known;
}

/* `list` is the address of the pointer to the first record. */
static void *append(s2x_context *context, void *list, size_t size) {
    record *added = actor_allocate(context, S2X_LIFETIME_RUN, size);
    record *head = list;
    record *last = head;
    for (int walked = 0; last->next && walked < SHORT_LIST; walked++) {
        last = last->next;
    }
    if (last->next) {
        tail *known = tail_of(context, head->next);
        for (last = known->last; last->next;) {
            last = last->next;
        }
        known->last = added;
    }
    last->next = added;
    return added;
}

s2x_mention *records_add_mention(s2x_context *context, s2x_statement *statement) {
    s2x_mention *mention = append(context, &statement->mentions, sizeof *mention);
    mention->statement = statement;
    return mention;
}

s2x_setting *records_add_setting(s2x_context *context, s2x_action *action) {
    return append(context, &action->settings, sizeof(s2x_setting));
}

s2x_edit *records_add_edit(s2x_context *context, s2x_action *action) {
    worker_of(context)->edited = true;
    return append(context, &action->edits, sizeof(s2x_edit));
}

s2x_setting *records_add_task_setting(s2x_context *context, s2x_sql_task *task) {
    return append(context, &task->settings, sizeof(s2x_setting));
}

s2x_predecessor *records_add_predecessor(s2x_context *context, s2x_sql_task *task) {
    return append(context, &task->after, sizeof(s2x_predecessor));
}

s2x_value *records_add_value(s2x_context *context, s2x_value *parent) {
    s2x_value *added =
        parent ? append(context, &parent->items, sizeof *added) : S2X_NEW(context, s2x_value, 1);
    added->text = "";
    return added;
}

s2x_object *records_add_object(s2x_context *context) {
    s2x_result *result = result_of(context);
    s2x_run *run = &result->run;
    s2x_object *object = S2X_NEW(context, s2x_object, 1);
    if (worker_of(context) != &result->main) {
        step_fail(context, "it called add_object off the main thread");
        return object;
    }
    if (!run->objects) {
        /* Most actions have an object of their own, and a list that is outgrown is never freed. */
        result->object_capacity = run->action_count + run->action_count / 8;
        run->objects = S2X_NEW(context, s2x_object *, result->object_capacity);
    }
    run->objects = lasting_room(context, run->objects, run->object_count, &result->object_capacity,
                                sizeof *run->objects);
    object->index = run->object_count;
    run->objects[run->object_count++] = object;
    return object;
}

static s2x_lineage *lineage_of(s2x_context *context, s2x_statement *statement) {
    if (!statement->lineage) {
        statement->lineage = S2X_NEW(context, s2x_lineage, 1);
    }
    return statement->lineage;
}

s2x_block *records_add_block(s2x_context *context, s2x_statement *statement) {
    return append(context, &lineage_of(context, statement)->blocks, sizeof(s2x_block));
}

s2x_flow *records_add_flow(s2x_context *context, s2x_statement *statement) {
    return append(context, &lineage_of(context, statement)->flows, sizeof(s2x_flow));
}

s2x_storage_use *records_add_storage_use(s2x_context *context, s2x_statement *statement) {
    return append(context, &lineage_of(context, statement)->storage, sizeof(s2x_storage_use));
}

s2x_column *records_add_column(s2x_context *context, s2x_object *object) {
    return append(context, &object->columns, sizeof(s2x_column));
}
