/* The order in which statements are analysed, so that `*` can expand from any file.
 *
 * Each use of a table is tied to the version that is in force when its statement runs: the last one
 * before it in the schedule, or else the first of all, or else what an export of the warehouse has.
 * Units are then put in rounds, each after those whose versions it uses. The units of one round are
 * independent. A plan lasts for the run. */
#ifndef BIGQUERY_CATALOG_PLAN_H
#define BIGQUERY_CATALOG_PLAN_H

#include "catalog/fields.h"

typedef struct unit unit;

/* What an object is from one statement on. It is empty until its unit has been analysed. */
typedef struct object_version {
    unit *maker;
    s2x_table table;
    column_store *store;
    bool unsure;             /* its columns rest on a guess, or on a table that others redefine */
    bool alters_columns;     /* its statement adds, drops or renames some */
    const s2x_flow *sources; /* what the body of a function reads */
    struct routine_summary *routine; /* lineage/analysis.h */
} object_version;

/* The versions of one object. */
typedef struct object_history {
    object_version *first;
    object_version *last;
    object_version *exported;      /* from an export of the warehouse */
    bool dropped;                  /* while the plan is made */
    const s2x_file *defining_file; /* the last with a CREATE or an ALTER of it */
    bool disputed;                 /* several files define it, or a LOAD DATA may add columns */
    bool scattered;                /* the versions that take force are in more than one file */
} object_history;

/* What one mention has to do with the versions of its object. */
typedef struct object_use {
    const s2x_mention *mention;
    object_history *history; /* NULL if the object is temporary */
    object_version *before;  /* NULL if nothing defines the object */
    object_version *stated;  /* what the statement defines; or NULL */
    object_version *after;   /* the same, unless IF NOT EXISTS finds that the object exists */
    bool is_array; /* the analysis has found that its doubtful path starts with a column */
} object_use;

/* One top-level statement, or all of a file whose statements share temporaries or variables. */
struct unit {
    const s2x_file *file;
    s2x_statement *first;
    s2x_statement *last;
    object_use *uses; /* one for each mention, in order, and then a zeroed one */
    uint32_t use_count;
    uint32_t index;    /* in the plan */
    uint32_t round;    /* from 1 */
    uint32_t next_use; /* while rounds are worked out */
    bool exported;     /* it only says what the warehouse has */
    bool analysed;
};

typedef struct analysis_plan {
    unit **units; /* those of exports, then the others in the order in which they run */
    uint32_t unit_count;
    object_history *histories; /* by object */
    uint32_t object_count;
} analysis_plan;

/* Before there is a schedule, the order of files is not known. A table that several files define
 * then has no version in the other files. */
analysis_plan plan_make(s2x_context *context);

/* Runs on a worker thread. */
typedef void (*unit_analyser)(s2x_context *context, const unit *next, void *data);

/* Analyses `wanted` and all that they rest on, but no unit twice. Main thread only. */
s2x_status plan_analyse(s2x_context *context, unit *const *wanted, uint32_t count,
                        unit_analyser analyse, void *data);

/* What an object is once all has run; or NULL. */
static inline const object_version *final_version(const object_history *history) {
    return history->last ? history->last : history->exported;
}

/* An empty one if it is not known, as when two views are defined through each other. */
static inline const object_version *known_version(const unit *reader,
                                                  const object_version *wanted) {
    static const object_version unknown = {0};
    bool ready = wanted && (wanted->maker == reader || wanted->maker->round < reader->round);
    return ready ? wanted : &unknown;
}

/* ---- exports.c ---- */

/* The objects that exports of the warehouse name. Zeroed, it is ready. */
typedef struct export_index {
    s2x_map by_name;
} export_index;

object_history *exports_history(s2x_context *context, export_index *exports,
                                const s2x_mention *mention);

/* The exported version of an object of the input, or NULL. */
object_version *exports_find(s2x_context *context, const export_index *exports,
                             const s2x_object *object);

#endif
