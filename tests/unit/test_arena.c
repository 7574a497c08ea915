/* The host's arenas: pieces are zeroed, aligned and apart, through any mix of requests. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"

#include <cmocka.h>
#include <string.h>

enum { PIECES = 60, ROUNDS = 12 };

typedef struct piece {
    unsigned char *bytes;
    size_t size;
} piece;

/* Sizes of every order of magnitude up to 1 MiB, the same on each run. */
static size_t next_size(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (size_t)(*seed >> 44) >> ((*seed >> 32) % 20);
}

static void assert_filled(piece filled, unsigned char value) {
    size_t offset = 0;
    while (offset < filled.size && filled.bytes[offset] == value) {
        offset++;
    }
    assert_int_equal(offset, filled.size);
    assert_int_equal((uintptr_t)filled.bytes % 8, 0);
}

static void pieces_stay_apart_across_growth_and_resets(void **state) {
    (void)state;
    arena pool = {0};
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        piece pieces[PIECES] = {0};
        for (size_t step = 0; step < 2 * (size_t)PIECES; step++) {
            size_t index = step % PIECES;
            piece *own = &pieces[index];
            size_t size = next_size(&seed);
            if (index % 2) {
                *own = (piece){arena_allocate(&pool, size), size};
                assert_filled(*own, 0);
            } else {
                own->bytes = arena_grow(&pool, own->bytes, own->size, own->size + size);
                assert_filled(*own, (unsigned char)(index + 1));
                own->size += size;
            }
            memset(own->bytes, (int)index + 1, own->size);
        }
        for (size_t index = 0; index < PIECES; index++) {
            assert_filled(pieces[index], (unsigned char)(index + 1));
        }
        arena_reset(&pool);
    }
    arena_release(&pool);
}

static void an_impossible_request_leaves_the_block_whole(void **state) {
    (void)state;
    arena pool = {0};
    piece large = {arena_grow(&pool, NULL, 0, 1 << 20), 1 << 20};
    memset(large.bytes, 7, large.size);
    assert_null(arena_allocate(&pool, SIZE_MAX));
    assert_null(arena_grow(&pool, large.bytes, large.size, SIZE_MAX));
    assert_filled(large, 7);
    arena_release(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_stay_apart_across_growth_and_resets),
        cmocka_unit_test(an_impossible_request_leaves_the_block_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
