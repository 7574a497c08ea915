/* The layer of columns. It is made only when a selection or a format needs it. */
#include "graph.h"

/* BigQuery allows no more levels of structs. */
#define FIELD_DEPTH_LIMIT 15

vertex *graph_find_column(const graph *lineage, const vertex *table, s2x_text path) {
    return lineage->column_names ? s2x_map_get(&lineage->column_names[table->index], path) : NULL;
}

/* `whole` is NULL for a column, and else what this is a field of. */
static vertex *add_column(graph *lineage, vertex *table, vertex *whole, s2x_text path) {
    s2x_map *names = &lineage->column_names[table->index];
    names->folded = true;
    void **slot = s2x_map_slot(lineage->context, names, path);
    if (*slot) {
        return *slot;
    }
    vertex *added = graph_add_vertex(lineage, &lineage->columns);
    added->object = table->object;
    added->kind = table->kind;
    added->type = "column";
    added->name = column_path(lineage->context, table->name, path);
    added->table = table;
    added->column = path;
    added->written = table->written;
    added->whole = whole;
    vertex *holder = whole ? whole : table;
    added->next_part = holder->first_part;
    holder->first_part = added;
    return *slot = added;
}

vertex *graph_column(graph *lineage, vertex *table, s2x_text path) {
    vertex *whole = NULL;
    for (uint32_t size = 1, depth = 0; size < path.size && depth < FIELD_DEPTH_LIMIT; size++) {
        if (path.data[size] == '.') {
            whole = add_column(lineage, table, whole, (s2x_text){path.data, size});
            depth++;
        }
    }
    return add_column(lineage, table, whole, path);
}

void graph_imply_arc(graph *lineage, vertex *source, vertex *target, uint32_t kind) {
    arc *added = graph_add_arc(lineage, &lineage->columns, source, target);
    added->kind = kind;
    added->flow = NO_FLOW;
}

static void add_flow_arc(graph *lineage, uint32_t index) {
    s2x_context *context = lineage->context;
    const s2x_flow *flow = lineage->flows.items[index].flow;
    vertex *source_table = graph_vertex(lineage, flow->source_table);
    vertex *target = graph_column(lineage, graph_vertex(lineage, flow->table),
                                  column_path(context, flow->column, flow->field));
    /* Any flow into a `*` may pick rows, unless it only copies the unknown columns of another `*`.
     */
    target->table->filtered |=
        is_star(target) && (flow_picks_rows(flow) || !s2x_text_is(flow->source_column, "*"));
    if (!source_table) {
        return;
    }
    vertex *source = graph_column(lineage, source_table,
                                  column_path(context, flow->source_column, flow->source_field));
    arc *added = graph_add_arc(lineage, &lineage->columns, source, target);
    added->kind = flow->kind;
    added->flow = index;
    for (; target; target = target->whole) {
        target->has_sources = true;
    }
}

static void pass_filters_on(graph *lineage) {
    vertex_list filtered = {0};
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        if (lineage->tables.vertices.items[index]->filtered) {
            S2X_PUSH(lineage->context, filtered) = lineage->tables.vertices.items[index];
        }
    }
    for (uint32_t index = 0; index < filtered.count; index++) {
        const arc *link = filtered.items[index]->first[DOWNSTREAM];
        for (; link; link = link->next[DOWNSTREAM]) {
            if (!link->end[DOWNSTREAM]->filtered) {
                link->end[DOWNSTREAM]->filtered = true;
                S2X_PUSH(lineage->context, filtered) = link->end[DOWNSTREAM];
            }
        }
    }
}

void graph_add_columns(graph *lineage) {
    if (lineage->column_names) {
        return;
    }
    lineage->column_names = S2X_SCRATCH(lineage->context, s2x_map, lineage->tables.vertices.count);
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        vertex *table = lineage->tables.vertices.items[index];
        for (const s2x_column *column = defined_columns(table); column; column = column->next) {
            graph_column(lineage, table, column->name);
        }
    }
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        add_flow_arc(lineage, index);
    }
    pass_filters_on(lineage);
}
