#include "graph.h"

/* The arcs that leave node n are those from `starts[n]` up to `starts[n + 1]`. */
typedef struct {
    uint32_t *starts;
    order_arc *arcs;
} adjacency;

static adjacency group_arcs(const order_graph *order) {
    adjacency grouped = {S2X_SCRATCH(order->context, uint32_t, order->node_count + 2),
                         S2X_SCRATCH(order->context, order_arc, order->arcs.count)};
    for (uint32_t index = 0; index < order->arcs.count; index++) {
        grouped.starts[order->arcs.items[index].from + 2]++;
    }
    for (uint32_t node = 0; node < order->node_count; node++) {
        grouped.starts[node + 2] += grouped.starts[node + 1];
    }
    for (uint32_t index = 0; index < order->arcs.count; index++) {
        grouped.arcs[grouped.starts[order->arcs.items[index].from + 1]++] =
            order->arcs.items[index];
    }
    return grouped;
}

/* Tarjan's search, with its call stack in `path`. */
typedef struct {
    adjacency graph;
    bool firm_only;
    uint32_t *component; /* UNASSIGNED until a node's component is complete */
    uint32_t *reached;   /* when the search first came to it, from 1 */
    uint32_t *lowest;    /* the earliest open node that it leads back to */
    uint32_t *next_arc;
    uint32_t *path;
    uint32_t *open;
    uint32_t path_size;
    uint32_t open_size;
    uint32_t clock;
} component_search;

static const uint32_t UNASSIGNED = UINT32_MAX;

static void enter(component_search *state, uint32_t node) {
    state->reached[node] = state->lowest[node] = ++state->clock;
    state->component[node] = UNASSIGNED;
    state->next_arc[node] = state->graph.starts[node];
    state->path[state->path_size++] = node;
    state->open[state->open_size++] = node;
}

static void lower(uint32_t *value, uint32_t candidate) {
    *value = candidate < *value ? candidate : *value;
}

static void leave(component_search *state, uint32_t node) {
    if (--state->path_size) {
        lower(&state->lowest[state->path[state->path_size - 1]], state->lowest[node]);
    }
    while (state->lowest[node] == state->reached[node] && state->component[node] == UNASSIGNED) {
        state->component[state->open[--state->open_size]] = node;
    }
}

static void search_from(component_search *state, uint32_t root) {
    for (enter(state, root); state->path_size;) {
        uint32_t node = state->path[state->path_size - 1];
        if (state->next_arc[node] == state->graph.starts[node + 1]) {
            leave(state, node);
            continue;
        }
        order_arc next = state->graph.arcs[state->next_arc[node]++];
        if (state->firm_only && !next.firm) {
            continue;
        }
        if (!state->reached[next.to]) {
            enter(state, next.to);
        } else if (state->component[next.to] == UNASSIGNED) {
            lower(&state->lowest[node], state->reached[next.to]);
        }
    }
}

static uint32_t *per_node(const order_graph *order) {
    return S2X_SCRATCH(order->context, uint32_t, order->node_count);
}

uint32_t *graph_components(const order_graph *order, bool firm_only) {
    component_search state = {.graph = group_arcs(order),
                              .firm_only = firm_only,
                              .component = per_node(order),
                              .reached = per_node(order),
                              .lowest = per_node(order),
                              .next_arc = per_node(order),
                              .path = per_node(order),
                              .open = per_node(order)};
    for (uint32_t node = 0; node < order->node_count; node++) {
        if (!state.reached[node]) {
            search_from(&state, node);
        }
    }
    return state.component;
}

/* A binary heap with the smallest node on top. */
typedef struct {
    uint32_t *nodes;
    uint32_t count;
} heap;

static void heap_push(heap *queue, uint32_t node) {
    uint32_t hole = queue->count++;
    for (; hole && queue->nodes[(hole - 1) / 2] > node; hole = (hole - 1) / 2) {
        queue->nodes[hole] = queue->nodes[(hole - 1) / 2];
    }
    queue->nodes[hole] = node;
}

static uint32_t heap_pop(heap *queue) {
    uint32_t top = queue->nodes[0];
    uint32_t moved = queue->nodes[--queue->count];
    uint32_t hole = 0;
    for (uint32_t child; (child = 2 * hole + 1) < queue->count; hole = child) {
        child += child + 1 < queue->count && queue->nodes[child + 1] < queue->nodes[child];
        if (queue->nodes[child] >= moved) {
            break;
        }
        queue->nodes[hole] = queue->nodes[child];
    }
    queue->nodes[hole] = moved;
    return top;
}

/* Kahn's sort. A node is free once every arc into it is met, and possible once only arcs that
 * may give way are left. A possible node is taken only when none is free. */
typedef struct {
    const uint32_t *component;
    uint32_t *unmet;
    uint32_t *unmet_binding;
    heap free;
    heap possible;
} sorter;

static bool is_binding(const sorter *state, order_arc link) {
    return link.firm || state->component[link.from] != state->component[link.to];
}

static void meet(sorter *state, order_arc link) {
    if (--state->unmet[link.to] == 0) {
        heap_push(&state->free, link.to);
    } else if (is_binding(state, link) && --state->unmet_binding[link.to] == 0) {
        heap_push(&state->possible, link.to);
    }
}

uint32_t *graph_sort(const order_graph *order) {
    adjacency grouped = group_arcs(order);
    sorter state = {graph_components(order, false), per_node(order), per_node(order),
                    .free = {per_node(order), 0}, .possible = {per_node(order), 0}};
    for (uint32_t index = 0; index < order->arcs.count; index++) {
        order_arc link = order->arcs.items[index];
        state.unmet[link.to]++;
        state.unmet_binding[link.to] += is_binding(&state, link);
    }
    for (uint32_t node = 0; node < order->node_count; node++) {
        if (!state.unmet_binding[node]) {
            heap_push(state.unmet[node] ? &state.possible : &state.free, node);
        }
    }
    uint32_t *sorted = per_node(order);
    bool *placed = S2X_SCRATCH(order->context, bool, order->node_count);
    for (uint32_t count = 0; count < order->node_count;) {
        uint32_t node = heap_pop(state.free.count ? &state.free : &state.possible);
        if (placed[node]) {
            continue;
        }
        placed[node] = true;
        sorted[count++] = node;
        for (uint32_t index = grouped.starts[node]; index < grouped.starts[node + 1]; index++) {
            meet(&state, grouped.arcs[index]);
        }
    }
    return sorted;
}
