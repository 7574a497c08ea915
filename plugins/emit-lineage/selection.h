/* The `select` option, in dbt's notation. */
#ifndef LINEAGE_SELECTION_H
#define LINEAGE_SELECTION_H

#include "graph.h"

/* Leaves selected only what the list from `selectors` picks. Rejects one that picks nothing. */
s2x_status graph_select(graph *lineage, const s2x_value *selectors, bool through_filters);

#endif
