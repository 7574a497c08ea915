/* Reading the fields of one entry of an export: a scheduled query, a resource, a row.
 *
 * The first fault in an entry is remembered and the reading goes on with empty values, so a reader
 * needs no check after each field. The entry's task then fails alone.
 *
 * The REST API, Terraform and a spreadsheet spell one field in three ways, and `datasetId` here
 * also finds dataset_id and DATASET_ID. Each function takes NULL for a map that has no fields. */
#ifndef SOURCES_ENTRY_H
#define SOURCES_ENTRY_H

#include <sql2sqlx/kit.h>

typedef struct export_entry {
    s2x_context *context;
    const s2x_value *value;
    const char *label; /* what its users call it, for messages; or NULL */
    /* The export holds secrets, so no task may point into it: reports quote what they point at. */
    bool is_among_secrets;
    const char *fault;
    const s2x_value *fault_place;
} export_entry;

/* NULL if the field is absent or null. */
const s2x_value *find_field(const s2x_value *map, const char *name);

void entry_refuse(export_entry *entry, const s2x_value *place, const char *format, ...)
    S2X_PRINTF(3);

/* The text of a field, or "". */
const char *entry_text(export_entry *entry, const s2x_value *map, const char *name);
bool entry_is(export_entry *entry, const s2x_value *map, const char *name, const char *word);

/* These three are safe to write into SQL as they are, or "". */
const char *entry_word(export_entry *entry, const s2x_value *map, const char *name);
const char *entry_number(export_entry *entry, const s2x_value *map, const char *name);
const char *entry_name(export_entry *entry, const s2x_value *map, const char *name);

/* Refuses the entry unless the field has a text. */
const s2x_value *entry_require(export_entry *entry, const s2x_value *map, const char *name);

/* A map, or NULL. Terraform writes one as a list of one map, or as a string of JSON. */
const s2x_value *entry_map(export_entry *entry, const s2x_value *map, const char *name);

/* The first item of a list, or NULL. This too may be a string of JSON. */
const s2x_value *entry_items(export_entry *entry, const s2x_value *map, const char *name);

/* Makes a string of the entry the task's SQL. */
void entry_give_text(const export_entry *entry, s2x_sql_task *task, const s2x_value *string);

/* Makes the task fail if the entry has a fault. Returns whether it is sound. */
bool entry_settle(const export_entry *entry, s2x_sql_task *task);

#endif
