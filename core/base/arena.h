/* Memory that is handed out piece by piece and taken back all at once. Zeroed, an arena is empty.
 */
#ifndef CORE_BASE_ARENA_H
#define CORE_BASE_ARENA_H

#include <stddef.h>

typedef struct arena {
    char *next;
    char *end;
    char *untouched;      /* from here to `end`, the memory is still zero */
    struct chunk *chunks; /* the newest first */
    struct block *blocks; /* large growable blocks in use */
    struct block *spares; /* those of before the last reset */
} arena;

/* Both return NULL when memory runs out. Only arena_allocate zeroes. */
void *arena_allocate(arena *pool, size_t size);
void *arena_grow(arena *pool, void *bytes, size_t old_size, size_t new_size);

/* Takes everything back, and keeps enough memory to serve the same requests again. */
void arena_reset(arena *pool);

/* Returns everything to the system. */
void arena_release(arena *pool);

#endif
