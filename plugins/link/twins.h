/* Objects that may be one and the same because no default was given: `sales.orders` and
 * `acme.sales.orders`, or `orders` and the only `*.orders` that the input writes. They are never
 * rewritten as each other, but they are ordered as if they were the same. */
#ifndef LINK_TWINS_H
#define LINK_TWINS_H

#include <sql2sqlx/kit.h>

typedef struct twin twin;
struct twin {
    const twin *next;
    const s2x_object *object;
};

/* By object. Both arrays are NULL when no object has a twin. */
typedef struct twin_index {
    const twin **fuller;
    const twin **shorter;
} twin_index;

twin_index twins_find(s2x_context *context);

static inline const twin *twins_fuller(const twin_index *twins, const s2x_object *object) {
    return twins->fuller ? twins->fuller[object->index] : NULL;
}

static inline const twin *twins_shorter(const twin_index *twins, const s2x_object *object) {
    return twins->shorter ? twins->shorter[object->index] : NULL;
}

#endif
