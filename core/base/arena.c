/* Small requests bump a pointer through mappings that double in size. A large growable block is
 * the C library's, which resizes it without a copy. */
#include "base/arena.h"

#include <sql2sqlx/kit/platform.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Under AddressSanitizer, a gap follows each piece and only the pieces may be touched. */
#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define ARENA_SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(ARENA_SANITIZED)
#include <sanitizer/asan_interface.h>
enum { GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { GAP = 0 };
#endif

enum {
    ALIGNMENT = 8,
    FIRST_CHUNK = 1 << 18,
    HUGE_CHUNK = 1 << 21,
    LARGEST_CHUNK = 1 << 24,
    LARGE_BLOCK = 1 << 16
};

typedef struct chunk {
    struct chunk *older;
    size_t size;
} chunk;

typedef struct block {
    struct block *next;
    struct block **link; /* the pointer that leads here */
    size_t capacity;
} block;

static size_t padded(size_t size) {
    return (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static void rewind_chunk(arena *pool) {
    pool->next = (char *)(pool->chunks + 1);
    ASAN_POISON_MEMORY_REGION(pool->next, (size_t)(pool->end - pool->next));
}

/* Linux aligns a mapping for huge pages only if its size is a multiple of theirs. */
static size_t next_chunk_size(const arena *pool, size_t needed) {
    size_t size = pool->chunks ? 2 * pool->chunks->size : FIRST_CHUNK;
    size = size < LARGEST_CHUNK ? size : LARGEST_CHUNK;
    size = size > needed + sizeof(chunk) ? size : needed + sizeof(chunk);
    return size > HUGE_CHUNK / 2 ? (size + HUGE_CHUNK - 1) & ~(size_t)(HUGE_CHUNK - 1) : size;
}

__attribute__((cold, noinline)) static bool add_chunk(arena *pool, size_t needed) {
    size_t size = next_chunk_size(pool, needed);
    chunk *fresh = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fresh == MAP_FAILED) {
        return false;
    }
    if (size >= HUGE_CHUNK) {
        /* Faulting small pages in takes longer than reading the SQL into them. */
        s2x_prefer_huge_pages(fresh, size);
    }
    *fresh = (chunk){pool->chunks, size};
    pool->chunks = fresh;
    pool->end = (char *)fresh + size;
    rewind_chunk(pool);
    pool->untouched = pool->next;
    return true;
}

static inline char *take(arena *pool, size_t size) {
    if (size > SIZE_MAX / 4) {
        return NULL;
    }
    size_t room = padded(size);
    if ((!pool->next || room > (size_t)(pool->end - pool->next)) && !add_chunk(pool, room)) {
        return NULL;
    }
    char *bytes = pool->next;
    pool->next += room;
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_allocate(arena *pool, size_t size) {
    char *bytes = take(pool, size);
    if (bytes && bytes < pool->untouched) {
        size_t used = (size_t)(pool->untouched - bytes);
        memset(bytes, 0, size < used ? size : used);
    }
    return bytes;
}

static void link_block(block **list, block *item) {
    item->next = *list;
    item->link = list;
    if (item->next) {
        item->next->link = &item->next;
    }
    *list = item;
}

static void unlink_block(block *item) {
    *item->link = item->next;
    if (item->next) {
        item->next->link = item->link;
    }
}

/* Puts `item`, which may be NULL or a spare, in use with room for `size` bytes. */
static void *resize_block(arena *pool, block *item, size_t size) {
    if (item) {
        unlink_block(item);
    }
    block *resized = item;
    if (!item || item->capacity < size) {
        resized = size > SIZE_MAX / 4 ? NULL : realloc(item, sizeof(block) + size);
        if (!resized) {
            if (item) {
                link_block(&pool->blocks, item);
            }
            return NULL;
        }
        resized->capacity = size;
    }
    link_block(&pool->blocks, resized);
    return resized + 1;
}

void *arena_grow(arena *pool, void *bytes, size_t old_size, size_t new_size) {
    if (bytes && old_size >= LARGE_BLOCK && new_size >= LARGE_BLOCK) {
        return resize_block(pool, (block *)bytes - 1, new_size);
    }
    void *grown =
        new_size >= LARGE_BLOCK ? resize_block(pool, pool->spares, new_size) : take(pool, new_size);
    if (grown && bytes) {
        memcpy(grown, bytes, old_size < new_size ? old_size : new_size);
    }
    return grown;
}

static void unmap_chunks(chunk *item) {
    while (item) {
        chunk *older = item->older;
        size_t size = item->size;
        ASAN_UNPOISON_MEMORY_REGION(item, size);
        munmap(item, size);
        item = older;
    }
}

static void free_blocks(block *item) {
    while (item) {
        block *next = item->next;
        free(item);
        item = next;
    }
}

void arena_reset(arena *pool) {
    while (pool->blocks) {
        block *item = pool->blocks;
        unlink_block(item);
        link_block(&pool->spares, item);
    }
    if (pool->chunks) {
        unmap_chunks(pool->chunks->older);
        pool->chunks->older = NULL;
        char *used = pool->next;
        pool->untouched = used > pool->untouched ? used : pool->untouched;
        pool->next = (char *)(pool->chunks + 1);
        ASAN_POISON_MEMORY_REGION(pool->next, (size_t)(used - pool->next));
    }
}

void arena_release(arena *pool) {
    unmap_chunks(pool->chunks);
    free_blocks(pool->blocks);
    free_blocks(pool->spares);
    *pool = (arena){0};
}
