/* Iceberg tables, for which Dataform has a config of its own in place of their three options. */
#ifndef DATAFORM_GRAPH_ICEBERG_H
#define DATAFORM_GRAPH_ICEBERG_H

#include <sql2sqlx/kit.h>

/* Whether a setting is one of those three options, of an action that has a connection. */
bool is_iceberg_option(const s2x_action *action, const s2x_setting *setting);

/* gs://bucket/root/subpath, as Dataform puts it together. */
enum { STORAGE_BUCKET, STORAGE_ROOT, STORAGE_SUBPATH, STORAGE_PART_COUNT };

/* False if the action's `storage_uri` is not one plain string with all three parts. `carried` may
 * be NULL. */
bool split_storage_uri(s2x_context *context, const s2x_action *action,
                       s2x_phrase parts[STORAGE_PART_COUNT], s2x_carried *carried);

/* Why that config can't describe an action that has a connection, or NULL. */
const char *check_iceberg(s2x_context *context, const s2x_action *action);

#endif
