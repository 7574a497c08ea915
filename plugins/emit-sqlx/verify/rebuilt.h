/* What rebuilt.c and columns.c share. */
#ifndef DATAFORM_VERIFY_REBUILT_H
#define DATAFORM_VERIFY_REBUILT_H

#include "verify/audit.h"

/* A table or an incremental that stands for INSERTs, a MERGE or a typed CREATE. */
typedef struct rebuilt_check {
    graph_audit *audit;
    const s2x_action *action;
    const compiled_action *compiled;
    const s2x_table *table; /* as its DDL or an export defines it */
} rebuilt_check;

/* How the action's query differs from what one statement wrote to the table, or NULL. Only the
 * first part of a union has to give the columns their names. */
const char *compare_columns(const rebuilt_check *check, const s2x_statement *statement,
                            bool gives_names);

#endif
