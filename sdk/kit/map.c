/* Open addressing with linear probing, at most three quarters full. A probe reads the marks, which
 * stay in the cache when the entries do not, and visits an entry only when its mark fits. */
#include <sql2sqlx/kit/map.h>
#include <sql2sqlx/kit/text.h>

typedef struct s2x_map_entry {
    const char *key;
    uint32_t key_size;
    uint32_t hash;
    void *value;
} map_entry;

/* One byte for each entry, after the entries: zero if it is free, else some bits of its hash. */
static uint8_t *marks_of(const s2x_map *map) {
    return (uint8_t *)(map->entries + map->capacity);
}

static uint8_t mark_for(uint32_t hash) {
    return (uint8_t)(hash >> 24 | 1);
}

static bool entry_has(const s2x_map *map, const map_entry *entry, s2x_text key) {
    s2x_text held = {entry->key, entry->key_size};
    return map->folded ? s2x_text_equal_folded(held, key) : s2x_text_equal(held, key);
}

/* The index of the key's entry, or of the free one where it belongs. */
static uint32_t probe(const s2x_map *map, s2x_text key, uint32_t hash) {
    const uint8_t *marks = marks_of(map);
    uint32_t mask = map->capacity - 1;
    uint32_t index = hash & mask;
    while (marks[index] &&
           (marks[index] != mark_for(hash) || !entry_has(map, &map->entries[index], key))) {
        index = (index + 1) & mask;
    }
    return index;
}

static void occupy(s2x_map *map, uint32_t index, map_entry entry) {
    marks_of(map)[index] = mark_for(entry.hash);
    map->entries[index] = entry;
}

void s2x_map_reserve(s2x_context *context, s2x_map *map, uint32_t count) {
    if (map->capacity && count <= map->capacity / 4 * 3) {
        return;
    }
    s2x_map old = *map;
    map->capacity = old.capacity ? old.capacity : 16;
    while (count > map->capacity / 4 * 3) {
        map->capacity *= 2;
    }
    map->entries =
        context->host->allocate(context, map->lifetime, map->capacity * (sizeof(map_entry) + 1));
    for (uint32_t index = 0; index < old.capacity; index++) {
        map_entry entry = old.entries[index];
        if (marks_of(&old)[index]) {
            occupy(map, probe(map, (s2x_text){entry.key, entry.key_size}, entry.hash), entry);
        }
    }
}

void *s2x_map_get(const s2x_map *map, s2x_text key) {
    if (!map->count) {
        return NULL;
    }
    uint32_t index = probe(map, key, (uint32_t)s2x_text_hash(key, 0));
    return marks_of(map)[index] ? map->entries[index].value : NULL;
}

void **s2x_map_slot(s2x_context *context, s2x_map *map, s2x_text key) {
    s2x_map_reserve(context, map, map->count + 1);
    uint32_t hash = (uint32_t)s2x_text_hash(key, 0);
    uint32_t index = probe(map, key, hash);
    if (!marks_of(map)[index]) {
        occupy(map, index, (map_entry){key.data, (uint32_t)key.size, hash, NULL});
        map->count++;
    }
    return &map->entries[index].value;
}
