/* A hash map from text to a pointer: s2x_map map = {.folded = true}. It borrows its keys. It has
 * no iteration, since the order of a hash table must never reach an output. */
#ifndef SQL2SQLX_KIT_MAP_H
#define SQL2SQLX_KIT_MAP_H

#include "../host.h"

#include <stdbool.h>

typedef struct s2x_map {
    struct s2x_map_entry *entries;
    uint32_t count;
    uint32_t capacity;
    uint32_t lifetime; /* scratch, unless it is set before the first use */
    bool folded;       /* keys ignore case */
} s2x_map;

/* The bytes of a number or a pointer as a key: S2X_KEY(action->index). The map borrows its keys, so
 * one that is added must be a field of a record that lasts, and no local variable. */
#define S2X_KEY(lvalue) ((s2x_text){(const char *)&(lvalue), sizeof(lvalue)})

/* The value of `key`, or NULL. Threads may share a map that none of them changes. */
void *s2x_map_get(const s2x_map *map, s2x_text key);

/* Where the value of `key` is, NULL for a new key. It is valid until the next key is added. */
void **s2x_map_slot(s2x_context *context, s2x_map *map, s2x_text key);

/* For a map that is only a set: adds `key`, and returns whether it is new. */
bool s2x_map_add(s2x_context *context, s2x_map *set, s2x_text key);

/* Says that `key` will be looked up soon. In a large map, this overlaps the waits for memory.
 * No built-in stage gains from it; it stays for the plugins that call it. */
void s2x_map_prefetch(const s2x_map *map, s2x_text key);

/* Makes room for `count` keys in all. */
void s2x_map_reserve(s2x_context *context, s2x_map *map, uint32_t count);

#endif
