/* The lineage of the input as a graph, which every format reads. It lives in scratch memory. */
#ifndef LINEAGE_GRAPH_H
#define LINEAGE_GRAPH_H

#include <sql2sqlx/kit.h>

/* The kind of a storage path, beside those of objects. */
#define KIND_STORAGE UINT16_MAX

/* In an arc that no statement gives. */
#define NO_FLOW UINT32_MAX

/* The two ways along an arc, and so the two ends of one. */
typedef enum { UPSTREAM, DOWNSTREAM } direction;

static inline direction opposite(direction way) {
    return way == UPSTREAM ? DOWNSTREAM : UPSTREAM;
}

typedef struct arc arc;
typedef struct vertex vertex;
typedef S2X_ARRAY(vertex *) vertex_list;

/* A table, routine, model or storage path; or a column of a table, or a field of a column. The
 * column `*` stands for a table's rows, and for its columns that are not known. */
struct vertex {
    const s2x_object *object; /* NULL for a storage path */
    const char *type; /* "table", "view", "function", "procedure", "model", "storage" or "column" */
    s2x_text name;    /* dotted; a column's starts with that of its table */
    vertex *table;    /* of a column, else NULL */
    s2x_text column;  /* of a column; of a field, the path from its column on */
    s2x_map spellings;  /* of a table's columns */
    vertex *whole;      /* what a field is a field of */
    vertex *first_part; /* of a table's columns, or of a column's fields */
    vertex *next_part;
    arc *first[2]; /* the arcs that lead each way, in corpus order */
    arc *last[2];
    uint32_t index;    /* in its layer */
    uint32_t visit;    /* the last walk that came here */
    uint32_t followed; /* the last walk that followed its arcs */
    uint32_t matches;  /* how many parts of the current intersection have picked it */
    uint16_t kind;     /* of object, or KIND_STORAGE */
    bool written;      /* by some statement of the input */
    bool has_sources;  /* a flow leads to this column, or to a field of it */
    bool filtered;     /* something picks the rows of this table, or of a table that feeds it */
    bool tied_to_rows; /* an arc leads from its table's `*` to this column */
    bool selected;
};

/* Data moves from `end[UPSTREAM]` to `end[DOWNSTREAM]`. */
struct arc {
    vertex *end[2];
    arc *next[2];
    uint32_t kind;    /* of flow; between tables it is direct */
    uint32_t flow;    /* between columns: its index in the graph's flows, or NO_FLOW */
    bool passes_rows; /* between tables: an arc joins the `*` of the two */
};

/* Vertices of one sort and the arcs between them, both in the order of first use. */
typedef struct layer {
    vertex_list vertices;
    S2X_ARRAY(arc *) arcs;
} layer;

/* One statement, at any depth, without those that it holds. No list names a vertex twice. */
typedef struct lineage_step {
    const s2x_file *file;
    const s2x_statement *statement;
    const char *path; /* of the file where its text stands, which may be an included one */
    uint32_t line;
    uint32_t top; /* the index of the top-level step that holds it, or its own */
    uint32_t end; /* of a top-level step: the index of the next one */
    vertex_list reads;
    vertex_list writes;
    vertex_list inputs; /* `reads`, and what comes in through temporary tables and variables */
    uint32_t first_flow;
    uint32_t flow_count;
    bool complete; /* all of it was understood */
    bool selected; /* a top-level step is selected if any step that it holds is */
} lineage_step;

typedef struct column_flow {
    const s2x_flow *flow;
    uint32_t step;
    bool selected;
} column_flow;

typedef struct graph {
    s2x_context *context;
    vertex **by_object; /* NULL for an object that lineage leaves out */
    layer tables;       /* all that is no column */
    layer columns;      /* empty until `graph_add_columns` */
    s2x_map table_arcs; /* by the bytes of their two ends */
    s2x_map *column_names;
    S2X_ARRAY(lineage_step) steps;
    S2X_ARRAY(column_flow) flows;
    uint32_t visit;
    bool columns_chosen;   /* the selection names columns only */
    direction reading_way; /* the way in which the selection looks */
} graph;

/* ---- build.c ---- */

/* Everything starts out selected. */
graph *graph_build(s2x_context *context);

/* ---- wildcards.c ---- */

/* Makes each table feed the wildcard tables that cover it, and joins storage paths likewise. */
void graph_join_wildcards(graph *lineage);

/* ---- graph.c ---- */

vertex *graph_add_vertex(graph *lineage, layer *into);
arc *graph_add_arc(graph *lineage, layer *into, vertex *source, vertex *target);

/* Makes one table feed another, unless it does. */
void graph_connect(graph *lineage, vertex *source, vertex *target);

void vertex_list_append(s2x_context *context, vertex_list *list, const vertex_list *added);
void vertex_list_drop_repeats(graph *lineage, vertex_list *list);

/* A top-level step, with the reads and writes of all that it holds. It is complete if they are. */
lineage_step graph_whole_step(graph *lineage, const lineage_step *top);

bool arc_selected(const graph *lineage, const arc *link);

/* "direct", "indirect", "filter" or "unknown". */
const char *flow_kind_name(uint32_t kind);

/* Whether a flow picks the rows of its table, and does not fill columns that are not known. */
bool flow_picks_rows(const s2x_flow *flow);

/* "info.city", or with no field "info"; scratch. */
s2x_text column_path(s2x_context *context, s2x_text column, s2x_text field);

static inline vertex *graph_vertex(const graph *lineage, const s2x_object *object) {
    return object ? lineage->by_object[object->index] : NULL;
}

/* The columns that the definition of a table gives. */
static inline const s2x_column *defined_columns(const vertex *table) {
    return table->object ? table->object->columns : NULL;
}

/* What a picture shows: the columns if only columns were asked for, or else the tables. */
static inline const layer *graph_drawn_layer(const graph *lineage) {
    return lineage->columns_chosen ? &lineage->columns : &lineage->tables;
}

/* ---- columns.c ---- */

/* Fills the layer of columns from the flows, unless it is filled. */
void graph_add_columns(graph *lineage);

/* The vertex of a column or field, which is added if it is new. */
vertex *graph_column(graph *lineage, vertex *table, s2x_text path);

/* The same, or NULL if there is none. */
vertex *graph_find_column(const graph *lineage, const vertex *table, s2x_text path);

/* An arc between columns that follows from others, and so has no flow. */
void graph_imply_arc(graph *lineage, vertex *source, vertex *target, uint32_t kind);

static inline bool is_star(const vertex *column) {
    return s2x_text_is(column->column, "*");
}

#endif
