/* An actor is a context with memory and a place for an error: what the host's own code runs on.
 *
 * Running out of memory is the one failure that jumps, to the innermost actor_protect. Every other
 * failure sets `error` and is returned. */
#ifndef CORE_BASE_ACTOR_H
#define CORE_BASE_ACTOR_H

#include "base/arena.h"

#include <setjmp.h>
#include <sql2sqlx/kit.h>

#define OUT_OF_MEMORY "out of memory"

typedef struct actor {
    s2x_context context; /* first, so that a context leads to its actor */
    arena scratch;
    arena lasting;
    jmp_buf *escape;
    const char *error; /* the first one */
} actor;

typedef S2X_ARRAY(const char *) name_list;

static inline actor *actor_of(s2x_context *context) {
    return (actor *)context;
}

/* The memory functions of s2x_host. */
void *actor_allocate(s2x_context *context, uint32_t lifetime, size_t size);
void *actor_grow(s2x_context *context, uint32_t lifetime, void *block, size_t old_size,
                 size_t new_size);

/* Calls `work`, and returns S2X_FAILED if memory runs out in it. */
s2x_status actor_protect(s2x_context *context, s2x_status (*work)(s2x_context *, void *),
                         void *data);

void actor_release(actor *self);

/* Both record the error and return S2X_FAILED. The second starts it with the value's place. */
s2x_status fail(s2x_context *context, const char *format, ...) S2X_PRINTF(2);
s2x_status fail_at(s2x_context *context, const s2x_value *value, const char *format, ...)
    S2X_PRINTF(3);

/* "; did you mean 'x'?", or "" when no candidate is close. */
const char *suggestion(s2x_context *context, const char *word, const char *const *candidates,
                       size_t count);

static inline const char *keep_string(s2x_context *context, const char *string) {
    return s2x_keep(context, s2x_text_from(string)).data;
}

/* Like S2X_PUSH, for an array that lasts. Pointers to the old items stay valid. */
#define LASTING_PUSH(context, array)                                                               \
    (*((array).items = lasting_room(context, (array).items, (array).count, &(array).capacity,      \
                                    sizeof((array).items[0])),                                     \
       &(array).items[(array).count++]))

__attribute__((returns_nonnull)) void *lasting_room(s2x_context *context, void *items,
                                                    uint32_t count, uint32_t *capacity,
                                                    size_t item_size);

/* Orders items that are strings, or that start with one. */
int compare_strings(const void *left, const void *right);

#endif
