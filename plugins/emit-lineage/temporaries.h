/* Follows tables through the temporary tables and functions of one file, in source order. */
#ifndef LINEAGE_TEMPORARIES_H
#define LINEAGE_TEMPORARIES_H

#include "graph.h"

/* A temporary table or function, and what has gone into it so far. */
typedef struct temporary temporary;
struct temporary {
    vertex_list sources;
    S2X_ARRAY(temporary *) parents;
    uint32_t visit;
    bool maybe_absent;
};

typedef struct temporaries {
    s2x_context *context;
    s2x_map tables;
    s2x_map functions;
    s2x_map procedure_tables; /* those that the file's procedures create */
    temporary reading;        /* what the current statement reads */
    S2X_ARRAY(temporary *) pending;
    uint32_t visit;
} temporaries;

void temporaries_begin_file(temporaries *all);

/* Notes what a statement reads: the lasting `tables`, and the temporaries that it mentions. */
void temporaries_read(temporaries *all, const s2x_statement *statement, const vertex_list *tables);

/* Puts what the statement reads into the temporary that `mention` changes. */
void temporaries_write(temporaries *all, const s2x_mention *mention);

/* Adds to `found` the lasting tables behind all that the statement reads, some more than once. */
void temporaries_find_sources(temporaries *all, vertex_list *found);

#endif
