/* A directed graph over the numbers below `node_count`. Nothing here recurses. */
#ifndef LINK_GRAPH_H
#define LINK_GRAPH_H

#include <sql2sqlx/kit.h>

typedef struct order_arc {
    uint32_t from;
    uint32_t to;
    bool firm; /* one that is not firm gives way if it is on a cycle */
} order_arc;

typedef struct order_graph {
    s2x_context *context;
    uint32_t node_count;
    S2X_ARRAY(order_arc) arcs;
} order_graph;

static inline void graph_add(order_graph *order, uint32_t from, uint32_t to, bool firm) {
    if (from != to) {
        S2X_PUSH(order->context, order->arcs) = (order_arc){from, to, firm};
    }
}

/* For each node, a number that only the nodes on a cycle with it share; it is below `node_count`.
 */
uint32_t *graph_components(const order_graph *order, bool firm_only);

/* The nodes, each after those that point to it, and otherwise as close to ascending as can be.
 * The firm arcs must form no cycle. */
uint32_t *graph_sort(const order_graph *order);

#endif
