#include <sql2sqlx/kit/memory.h>

#include <stdlib.h>
#include <string.h>

void *s2x_array_grow(s2x_context *context, void *items, uint32_t *capacity, size_t item_size) {
    size_t old_size = *capacity * item_size;
    /* An array that outgrows its 32-bit count asks for more than any host can give. */
    size_t new_size = *capacity > UINT32_MAX / 2 ? SIZE_MAX / 2 : 2 * old_size;
    if (!*capacity) {
        new_size = 16 * item_size;
    }
    items = context->host->grow(context, S2X_LIFETIME_SCRATCH, items, old_size, new_size);
    *capacity = (uint32_t)(new_size / item_size);
    return items;
}

void s2x_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *)) {
    if (count) { /* qsort may not be given NULL */
        qsort(items, count, item_size, compare);
    }
}

void *s2x_keep_bytes(s2x_context *context, const void *bytes, size_t size) {
    char *copy = S2X_NEW(context, char, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

s2x_text s2x_keep(s2x_context *context, s2x_text text) {
    char *copy = S2X_NEW(context, char, text.size + 1);
    if (text.size) {
        memcpy(copy, text.data, text.size);
    }
    return (s2x_text){copy, text.size};
}
