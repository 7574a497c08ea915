/* The lineage of an estate as a graph, which every format reads. It lives in scratch memory. */
#ifndef LINEAGE_GRAPH_H
#define LINEAGE_GRAPH_H

#include <sql2sqlx/kit.h>

/* The two ways along an arc, and so the two ends of one. */
typedef enum { UPSTREAM, DOWNSTREAM } direction;

static inline direction opposite(direction way) {
    return way == UPSTREAM ? DOWNSTREAM : UPSTREAM;
}

typedef struct arc arc;
typedef struct vertex vertex;
typedef struct step step;

/* A table, routine or model, or one column of a table. */
struct vertex {
    const s2x_object *object;
    const char *type;  /* "table", "view", "function", "procedure", "model" or "column" */
    s2x_text name;     /* dotted; a column's starts with that of its table */
    vertex *table;     /* of a column, else NULL */
    s2x_text column;   /* of a column */
    s2x_map spellings; /* of a table's columns */
    arc *first[2];     /* the arcs that lead each way, in corpus order */
    arc *last[2];
    uint32_t index;   /* in its layer */
    uint32_t visit;   /* the last walk that came here */
    uint32_t matches; /* how many parts of the current intersection have picked it */
    bool written;     /* by some statement of the estate */
    bool selected;
};

/* Data moves from `end[UPSTREAM]` to `end[DOWNSTREAM]`. */
struct arc {
    vertex *end[2];
    arc *next[2];
    uint32_t kind; /* of flow; between tables it is direct */
    uint32_t flow; /* between columns: its index in the graph's flows */
};

typedef S2X_ARRAY(vertex *) vertex_list;

/* Vertices of one sort and the arcs between them, both in the order of first use. */
typedef struct layer {
    vertex_list vertices;
    S2X_ARRAY(arc *) arcs;
} layer;

/* A top-level statement with all that it holds. No list names a vertex twice. */
struct step {
    const s2x_file *file;
    const s2x_statement *statement;
    vertex_list reads;
    vertex_list writes;
    vertex_list inputs; /* `reads`, and what comes in through temporary tables and variables */
    uint32_t first_flow;
    uint32_t flow_count;
    bool complete; /* all of it was understood */
    bool selected;
};

typedef struct column_flow {
    const s2x_flow *flow;
    uint32_t step;
    uint32_t line;
    bool selected;
} column_flow;

typedef struct graph {
    s2x_context *context;
    vertex **by_object; /* NULL for an object that lineage leaves out */
    layer tables;       /* routines and models too */
    layer columns;      /* empty until `graph_add_columns` */
    s2x_map *column_names;
    S2X_ARRAY(step) steps;
    S2X_ARRAY(column_flow) flows;
    uint32_t visit;
    bool columns_chosen;   /* the selection names columns only */
    direction reading_way; /* the way in which the selection looks */
} graph;

/* Everything starts out selected. */
graph *graph_build(s2x_context *context);

/* Fills the layer of columns from the flows, unless it is filled. */
void graph_add_columns(graph *lineage);

/* The vertex of a column, which is added if it is new. */
vertex *graph_column(graph *lineage, vertex *table, s2x_text name);

static inline vertex *graph_vertex(const graph *lineage, const s2x_object *object) {
    return object ? lineage->by_object[object->index] : NULL;
}

/* What a picture shows: the columns if only columns were asked for, or else the tables. */
static inline const layer *graph_drawn_layer(const graph *lineage) {
    return lineage->columns_chosen ? &lineage->columns : &lineage->tables;
}

bool arc_selected(const graph *lineage, const arc *link);

/* "direct", "indirect", "filter" or "unknown". */
const char *flow_kind_name(uint32_t kind);

#endif
