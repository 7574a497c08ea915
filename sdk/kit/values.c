#include <sql2sqlx/kit.h>

s2x_text s2x_value_name(const s2x_value *item) {
    return s2x_text_from(item->key + (item->key[0] == '@' || item->key[0] == '.'));
}

static void index_items(s2x_context *context, s2x_map *index, const s2x_value *map,
                        s2x_text owner) {
    for (const s2x_value *item = map->items; item; item = item->next) {
        s2x_text name = s2x_value_name(item);
        if (owner.size) {
            name = s2x_text_from(s2x_format(context, "%s.%s", owner.data, item->key));
            name = index->lifetime == S2X_LIFETIME_RUN ? s2x_keep(context, name) : name;
        }
        *s2x_map_slot(context, index, name) = (void *)item;
        if (item->kind == S2X_VALUE_MAP) {
            index_items(context, index, item, name);
        }
    }
}

void s2x_index_values(s2x_context *context, s2x_map *index, const s2x_value *map) {
    if (map && map->kind == S2X_VALUE_MAP) {
        index_items(context, index, map, (s2x_text){0});
    }
}
