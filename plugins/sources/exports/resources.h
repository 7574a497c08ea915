/* Turns BigQuery's REST resources into the DDL that makes them. `bq show` prints such resources,
 * and Terraform's have the same fields. */
#ifndef SOURCES_RESOURCES_H
#define SOURCES_RESOURCES_H

#include "exports/entry.h"

/* A table or a routine, and the task that is to define it. */
typedef struct warehouse_object {
    export_entry *entry;
    const s2x_value *resource;
    const char *project; /* or "" */
    const char *dataset;
    const char *leaf;
    s2x_sql_task *task;
} warehouse_object;

/* Reads the parts of a name from the fields of `names`. `leaf_field` is tableId or routineId. */
warehouse_object object_from(export_entry *entry, const s2x_value *resource, const s2x_value *names,
                             const char *leaf_field);

/* project.dataset.leaf; scratch. */
const char *object_name(const warehouse_object *object);

/* A view becomes an action, unless the task has S2X_TASK_CATALOG_ONLY. Any other table gets that
 * flag, since its DDL would leave it empty. */
void define_table(const warehouse_object *table);

void define_routine(const warehouse_object *routine);

#endif
