/* What an action reads and changes, for the purpose of order. That is more than it names:
 *
 *     SELECT * FROM `logs.day_*`     reads each table of the input that the wildcard matches
 *     CALL ops.refresh()             does all that the procedure does
 *     CREATE TABLE sales.t ...       needs the dataset `sales`, if the input creates that
 *     SELECT * FROM sales.t          may read `acme.sales.t`; see twins.h
 *
 * What lies under a view depends on the order, and is left to history.h. */
#ifndef LINK_USES_H
#define LINK_USES_H

#include "name_table.h"
#include "twins.h"

enum {
    USE_UNSURE = 1 << 0,      /* it may not be real, so it is ignored if it would cause a cycle */
    USE_OPTIONAL = 1 << 1,    /* it does not need the resource to exist: a DROP, or IF EXISTS */
    USE_IN_BODY = 1 << 2,     /* a read by a view or a function, which its readers will repeat */
    USE_HAS_BODY = 1 << 3,    /* creates that view or function; it follows the reads of its body */
    USE_CONDITIONAL = 1 << 4, /* its statement may do nothing: it is guarded, or in a block */
    USE_REMOVES = 1 << 5,     /* it drops the resource, or renames it */
    USE_STARTS_STATEMENT = 1 << 6,
    USE_SURVEY = 1 << 7 /* a read of INFORMATION_SCHEMA: it gets edges, but moves no file */
};

/* A resource is what actions can conflict over. The first ones are the objects, by their indexes.
 * After those comes one for each file. A statement that is not understood counts as changing its
 * file's resource, and the file's other statements as needing it, so it keeps its place among them.
 */
typedef struct resource_use {
    const s2x_mention *mention; /* where it comes from; NULL for the resource of a file */
    uint32_t resource;
    uint8_t role;
    uint8_t flags;
} resource_use;

typedef S2X_ARRAY(resource_use) use_list;

typedef struct use_finder {
    s2x_context *context;
    uint32_t resource_count;
    twin_index twins;
    bool *opaque_files;
    name_table datasets;      /* those that the input changes; no table if there is none */
    s2x_map datasets_by_name; /* the last of them that has a project, without it */
    bool *dropped;            /* by object: it is a dataset that the input drops */
    S2X_ARRAY(const s2x_object *) changed_tables; /* by name, once a wildcard has been met */
    bool changed_tables_ready;
    struct procedure_definition **procedures; /* by object; NULL if the input has none */
    uint32_t *called_by;                      /* by object: the last `visit` that expanded it */
    uint32_t visit;
    S2X_ARRAY(const s2x_mention *) pending_calls;
} use_finder;

use_finder uses_prepare(s2x_context *context);

/* Replaces the list with an action's uses. A statement's uses are together, its reads first. */
void uses_collect(use_finder *finder, const s2x_action *action, use_list *uses);

/* The object that a resource stands for; NULL for the resource of a file. */
static inline const s2x_object *resource_object(const s2x_run *run, uint32_t resource) {
    return resource < run->object_count ? run->objects[resource] : NULL;
}

/* Whether the input defines a procedure of this name. */
static inline bool uses_knows_procedure(const use_finder *finder, const s2x_object *routine) {
    return finder->procedures && finder->procedures[routine->index];
}

/* Whether it defines a view or a function, whose query runs only when something uses that. */
static inline bool statement_has_body(const s2x_statement *statement) {
    return statement->kind == S2X_STATEMENT_CREATE_VIEW ||
           statement->kind == S2X_STATEMENT_CREATE_FUNCTION ||
           (statement->kind == S2X_STATEMENT_QUERY && statement->action->type == S2X_ACTION_VIEW);
}

static inline bool use_changes(const resource_use *used) {
    return used->role >= S2X_ROLE_WRITE;
}

/* The index at which the uses of one statement start, given one of them. */
static inline uint32_t uses_statement_start(const use_list *uses, uint32_t index) {
    while (!(uses->items[index].flags & USE_STARTS_STATEMENT)) {
        index--;
    }
    return index;
}

#endif
