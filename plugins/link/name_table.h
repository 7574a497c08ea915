/* Finds an object by its kind and name. It is scratch, and does not grow. */
#ifndef LINK_NAME_TABLE_H
#define LINK_NAME_TABLE_H

#include <sql2sqlx/kit.h>

typedef struct name_table {
    s2x_object **objects;
    uint8_t *marks; /* some bits of each hash, so that a probe rarely visits an object */
    size_t mask;
} name_table;

bool object_has_name(const s2x_object *object, uint32_t kind, const s2x_name *name);

name_table name_table_new(s2x_context *context, size_t most_objects);

/* Where the object is; or else a NULL, which the caller must replace with it. */
s2x_object **name_table_slot(name_table *table, uint32_t kind, const s2x_name *name);

s2x_object *name_table_find(const name_table *table, uint32_t kind, const s2x_name *name);

/* By dataset, then leaf, so that the matches of a prefix are together in any project. */
int compare_names(const s2x_name *left, const s2x_name *right);

#endif
