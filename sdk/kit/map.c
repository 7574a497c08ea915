/* Open addressing with linear probing, at most three quarters full. */
#include <sql2sqlx/kit/map.h>
#include <sql2sqlx/kit/text.h>

typedef struct s2x_map_entry {
    const char *key; /* NULL in a free entry */
    uint32_t key_size;
    uint32_t hash;
    void *value;
} map_entry;

static bool entry_has(const s2x_map *map, const map_entry *entry, s2x_text key, uint32_t hash) {
    s2x_text held = {entry->key, entry->key_size};
    return entry->hash == hash &&
           (map->folded ? s2x_text_equal_folded(held, key) : s2x_text_equal(held, key));
}

static map_entry *find_entry(const s2x_map *map, s2x_text key, uint32_t hash) {
    uint32_t mask = map->capacity - 1;
    uint32_t index = hash & mask;
    while (map->entries[index].key && !entry_has(map, &map->entries[index], key, hash)) {
        index = (index + 1) & mask;
    }
    return &map->entries[index];
}

void s2x_map_reserve(s2x_context *context, s2x_map *map, uint32_t count) {
    s2x_map old = *map;
    uint32_t capacity = old.capacity ? old.capacity : 16;
    while (count > capacity / 4 * 3) {
        capacity *= 2;
    }
    if (capacity == old.capacity) {
        return;
    }
    map->entries = context->host->allocate(context, map->lifetime, capacity * sizeof(map_entry));
    map->capacity = capacity;
    for (uint32_t index = 0; index < old.capacity; index++) {
        map_entry entry = old.entries[index];
        if (entry.key) {
            *find_entry(map, (s2x_text){entry.key, entry.key_size}, entry.hash) = entry;
        }
    }
}

void *s2x_map_get(const s2x_map *map, s2x_text key) {
    return map->count ? find_entry(map, key, (uint32_t)s2x_text_hash(key, 0))->value : NULL;
}

void **s2x_map_slot(s2x_context *context, s2x_map *map, s2x_text key) {
    s2x_map_reserve(context, map, map->count + 1);
    uint32_t hash = (uint32_t)s2x_text_hash(key, 0);
    map_entry *entry = find_entry(map, key, hash);
    if (!entry->key) {
        *entry = (map_entry){key.data ? key.data : "", (uint32_t)key.size, hash, NULL};
        map->count++;
    }
    return &entry->value;
}
