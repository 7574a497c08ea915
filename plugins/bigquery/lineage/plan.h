/* The order in which statements are analysed, so that `*` can expand from any file.
 *
 * Each use of a table is tied to the definition that is in force when its statement runs: the
 * last one before it in the schedule, or else the first of all. Units are then put in rounds, each
 * after those whose definitions it uses. The units of one round are independent. */
#ifndef BIGQUERY_LINEAGE_PLAN_H
#define BIGQUERY_LINEAGE_PLAN_H

#include "lineage/origins.h"

typedef struct unit unit;

/* The columns of an object from one statement on. */
typedef struct definition {
    unit *maker;
    const outline *columns; /* NULL until its unit has run, and if they are not known */
} definition;

typedef struct use {
    const s2x_mention *mention;
    definition *before; /* NULL if the estate never defines the object */
    definition *after;  /* NULL unless the mention defines it */
} use;

/* One top-level statement, or all of a file whose statements share temporaries or variables. */
struct unit {
    const s2x_file *file;
    s2x_statement *first;
    s2x_statement *last;
    use *uses; /* one for each mention, in order */
    uint32_t use_count;
    uint32_t round;    /* from 1 */
    uint32_t next_use; /* while rounds are worked out */
};

typedef struct plan {
    unit **units; /* by round */
    uint32_t unit_count;
    definition **last_definitions; /* by object */
} plan;

/* Scratch. */
plan plan_make(s2x_context *context);

/* NULL if they are not known, as when two views are defined through each other. */
static inline const outline *known_columns(const unit *reader, const definition *table) {
    bool ready = table && (table->maker == reader || table->maker->round < reader->round);
    return ready ? table->columns : NULL;
}

#endif
