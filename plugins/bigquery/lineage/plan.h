/* The order in which statements are analysed, so that `*` can expand from any file.
 *
 * Each use of a table is tied to the definition that is in force when its statement runs: the
 * last one before it in the schedule, or else the first of all. Units are then put in rounds, each
 * after those whose definitions it uses. The units of one round are independent. */
#ifndef BIGQUERY_LINEAGE_PLAN_H
#define BIGQUERY_LINEAGE_PLAN_H

#include "lineage/session.h"

typedef struct unit unit;

typedef struct parameter {
    const sink *sinks;
    bool gives_back; /* OUT or INOUT */
} parameter;

/* What a CALL needs to know of a procedure. */
typedef struct procedure {
    parameter *parameters;
    uint32_t parameter_count;
    const outcomes *effects; /* on temporary tables; scratch, so only its own unit may look */
    bool spares_temporaries; /* it cannot write the temporary tables of its caller */
} procedure;

/* What an object is from one statement on. It is empty until its unit has run. */
typedef struct definition {
    unit *maker;
    const outline *columns;  /* NULL if they are not known */
    const s2x_flow *sources; /* what the body of a function reads */
    procedure *procedure;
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

/* An empty one if it is not known, as when two views are defined through each other. */
static inline definition known_definition(const unit *reader, const definition *object) {
    bool ready = object && (object->maker == reader || object->maker->round < reader->round);
    return ready ? *object : (definition){0};
}

static inline const outline *known_columns(const unit *reader, const definition *table) {
    return known_definition(reader, table).columns;
}

#endif
