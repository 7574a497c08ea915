/* Short ways to ask the host for memory, and growable arrays. None of them can fail. */
#ifndef SQL2SQLX_KIT_MEMORY_H
#define SQL2SQLX_KIT_MEMORY_H

#include "../host.h"

#define S2X_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* `count` zeroed values of `type`, for the run or as scratch. */
#define S2X_NEW(context, type, count)                                                              \
    ((type *)(context)->host->allocate(context, S2X_LIFETIME_RUN, sizeof(type) * (size_t)(count)))
#define S2X_SCRATCH(context, type, count)                                                          \
    ((type *)(context)->host->allocate(context, S2X_LIFETIME_SCRATCH,                              \
                                       sizeof(type) * (size_t)(count)))

/* A growable array in scratch memory. Zeroed, it is empty. */
#define S2X_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

/* Adds a slot to an array and is that slot: S2X_PUSH(context, numbers) = 7. The items may move,
 * so the value that is assigned must not read the array. */
#define S2X_PUSH(context, array)                                                                   \
    (*((array).count == (array).capacity                                                           \
           ? (void)((array).items = s2x_array_grow(context, (array).items, &(array).capacity,      \
                                                   sizeof((array).items[0])))                      \
           : (void)0,                                                                              \
       &(array).items[(array).count++]))

__attribute__((returns_nonnull)) void *s2x_array_grow(s2x_context *context, void *items,
                                                      uint32_t *capacity, size_t item_size);

/* qsort for such an array, which may be empty. */
#define S2X_SORT(array, compare)                                                                   \
    s2x_sort((array).items, (array).count, sizeof((array).items[0]), compare)

void s2x_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *));

/* The order of two numbers: -1, 0 or 1. */
#define S2X_COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* Copies that last for the run. A NUL follows the text. */
void *s2x_keep_bytes(s2x_context *context, const void *bytes, size_t size);
s2x_text s2x_keep(s2x_context *context, s2x_text text);

#endif
