/* Follows the arcs of the graph from some of its vertices. */
#ifndef LINEAGE_WALK_H
#define LINEAGE_WALK_H

#include "graph.h"

#define ANY_DEPTH UINT32_MAX

typedef struct walk_plan {
    direction way;
    uint32_t depth;
    bool through_filters;
} walk_plan;

/* Adds to `picked` all that lies within the plan's depth of `seeds`, some of it more than once. */
void graph_walk(graph *lineage, vertex_list seeds, walk_plan plan, vertex_list *picked);

/* A walk steps between a column and its fields with no arc. This adds those that pictures need. */
void graph_join_selected_fields(graph *lineage);

#endif
