/* Turns transfer configurations into tasks. A scheduled query is one kind of transfer. */
#ifndef SOURCES_TRANSFERS_H
#define SOURCES_TRANSFERS_H

#include "exports/entry.h"

/* Fills in the task from a TransferConfig of the REST API, or from Terraform's resource for one.
 * Returns whether it is a scheduled query. */
bool define_transfer(export_entry *entry, const s2x_value *config, s2x_sql_task *task);

/* What follows `collection` in a name such as projects/1234/locations/eu, or ""; scratch. */
const char *resource_name_part(s2x_context *context, const char *name, const char *collection);

#endif
