/* Entries lie in the order of their arrival. The table that finds them is open addressing with
 * linear probing, at most half full, and small enough to stay in the cache when they do not. */
#include <sql2sqlx/kit/map.h>
#include <sql2sqlx/kit/text.h>

typedef struct s2x_map_entry {
    const char *key;
    uint32_t key_size;
    uint32_t hash;
    void *value;
} map_entry;

/* The table follows the entries. A cell is zero if it is free. Otherwise its bits under the mask
 * number an entry from 1, and the rest are those of that entry's hash. */
static uint32_t *cells_of(const s2x_map *map) {
    return (uint32_t *)(map->entries + map->capacity);
}

static uint32_t mask_of(const s2x_map *map) {
    return 2 * map->capacity - 1;
}

static map_entry *entry_in(const s2x_map *map, uint32_t cell) {
    return &map->entries[(cell & mask_of(map)) - 1];
}

static bool entry_has(const s2x_map *map, const map_entry *entry, s2x_text key) {
    s2x_text held = {entry->key, entry->key_size};
    return map->folded ? s2x_text_equal_folded(held, key) : s2x_text_equal(held, key);
}

/* The key's cell, or the free one where it belongs. */
static uint32_t *probe(const s2x_map *map, s2x_text key, uint32_t hash) {
    uint32_t *cells = cells_of(map);
    uint32_t mask = mask_of(map);
    uint32_t index = hash & mask;
    while (cells[index] &&
           ((cells[index] ^ hash) > mask || !entry_has(map, entry_in(map, cells[index]), key))) {
        index = (index + 1) & mask;
    }
    return &cells[index];
}

static void occupy(s2x_map *map, uint32_t *cell, map_entry entry) {
    map->entries[map->count++] = entry;
    *cell = (entry.hash & ~mask_of(map)) | map->count;
}

void s2x_map_reserve(s2x_context *context, s2x_map *map, uint32_t count) {
    if (count <= map->capacity) {
        return;
    }
    s2x_map old = *map;
    size_t capacity = 8;
    while (capacity < count) {
        capacity *= 2;
    }
    map->entries = context->host->allocate(context, map->lifetime,
                                           capacity * (sizeof(map_entry) + 2 * sizeof(uint32_t)));
    map->capacity = (uint32_t)capacity;
    map->count = 0;
    for (uint32_t index = 0; index < old.count; index++) {
        map_entry entry = old.entries[index];
        occupy(map, probe(map, (s2x_text){entry.key, entry.key_size}, entry.hash), entry);
    }
}

void *s2x_map_get(const s2x_map *map, s2x_text key) {
    uint32_t cell = map->count ? *probe(map, key, (uint32_t)s2x_text_hash(key, 0)) : 0;
    return cell ? entry_in(map, cell)->value : NULL;
}

void s2x_map_prefetch(const s2x_map *map, s2x_text key) {
    if (map->capacity) {
        __builtin_prefetch(&cells_of(map)[s2x_text_hash(key, 0) & mask_of(map)]);
    }
}

void **s2x_map_slot(s2x_context *context, s2x_map *map, s2x_text key) {
    s2x_map_reserve(context, map, map->count + 1);
    uint32_t hash = (uint32_t)s2x_text_hash(key, 0);
    uint32_t *cell = probe(map, key, hash);
    if (!*cell) {
        occupy(map, cell, (map_entry){key.data, (uint32_t)key.size, hash, NULL});
    }
    return &entry_in(map, *cell)->value;
}

bool s2x_map_add(s2x_context *context, s2x_map *set, s2x_text key) {
    void **slot = s2x_map_slot(context, set, key);
    bool is_new = !*slot;
    *slot = set; /* any pointer but NULL */
    return is_new;
}
