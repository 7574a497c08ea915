#include "name_table.h"

name_table name_table_new(s2x_context *context, size_t most_objects) {
    size_t capacity = 16;
    while (capacity / 4 * 3 < most_objects) {
        capacity *= 2;
    }
    return (name_table){S2X_SCRATCH(context, s2x_object *, capacity),
                        S2X_SCRATCH(context, uint8_t, capacity), capacity - 1};
}

bool object_has_name(const s2x_object *object, uint32_t kind, const s2x_name *name) {
    return object->kind == kind && s2x_text_equal(object->name.leaf, name->leaf) &&
           s2x_text_equal(object->name.dataset, name->dataset) &&
           s2x_text_equal(object->name.project, name->project);
}

int compare_names(const s2x_name *left, const s2x_name *right) {
    int order = s2x_text_compare(left->dataset, right->dataset);
    return order ? order : s2x_text_compare(left->leaf, right->leaf);
}

static size_t probe(const name_table *table, uint32_t kind, const s2x_name *name, uint8_t *mark) {
    uint64_t hash = s2x_text_hash(name->leaf, s2x_text_hash(name->dataset, kind));
    hash = name->project.size ? s2x_text_hash(name->project, hash) : hash;
    *mark = (uint8_t)(hash >> 56 | 1);
    size_t index = hash & table->mask;
    while (table->marks[index] &&
           (table->marks[index] != *mark || !object_has_name(table->objects[index], kind, name))) {
        index = (index + 1) & table->mask;
    }
    return index;
}

s2x_object **name_table_slot(name_table *table, uint32_t kind, const s2x_name *name) {
    uint8_t mark;
    size_t index = probe(table, kind, name, &mark);
    table->marks[index] = mark;
    return &table->objects[index];
}

s2x_object *name_table_find(const name_table *table, uint32_t kind, const s2x_name *name) {
    uint8_t mark;
    return table->objects[probe(table, kind, name, &mark)];
}
