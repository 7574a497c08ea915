/* The catalogue, as the host's `describe_` calls give it. It analyses a statement when it is first
 * asked about that statement, or about one that rests on it. */
#ifndef BIGQUERY_CATALOG_CATALOG_H
#define BIGQUERY_CATALOG_CATALOG_H

#include "catalog/plan.h"

/* What the analysis of one statement leaves for the catalogue, besides the versions it defines. */
typedef struct statement_facts {
    const s2x_statement *statement;
    unit *owner;
    const object_use *uses; /* its first */
    s2x_table query;
    s2x_map columns; /* the fields that its names mean, by the bytes of their offsets */
} statement_facts;

/* Zeroed, it is ready. It is the state of the stage whose `dialect` is `bigquery_dialect`. */
typedef struct table_catalog {
    analysis_plan plan;
    s2x_map facts;            /* by the bytes of a pointer to the statement */
    const s2x_table **tables; /* by object, once they are asked for */
    bool planned;
} table_catalog;

/* NULL for a statement that the plan does not have. */
statement_facts *catalog_facts(const table_catalog *catalog, const s2x_statement *statement);

extern const s2x_dialect bigquery_dialect;

#endif
