/* What all the parts of the graph are made with. */
#include "graph.h"

vertex *graph_add_vertex(graph *lineage, layer *into) {
    vertex *added = S2X_SCRATCH(lineage->context, vertex, 1);
    added->index = into->vertices.count;
    S2X_PUSH(lineage->context, into->vertices) = added;
    return added;
}

arc *graph_add_arc(graph *lineage, layer *into, vertex *source, vertex *target) {
    arc *added = S2X_SCRATCH(lineage->context, arc, 1);
    added->end[UPSTREAM] = source;
    added->end[DOWNSTREAM] = target;
    for (direction way = UPSTREAM; way <= DOWNSTREAM; way++) {
        vertex *from = added->end[opposite(way)];
        *(from->last[way] ? &from->last[way]->next[way] : &from->first[way]) = added;
        from->last[way] = added;
    }
    S2X_PUSH(lineage->context, into->arcs) = added;
    return added;
}

void graph_connect(graph *lineage, vertex *source, vertex *target) {
    vertex *ends[] = {source, target};
    if (!s2x_map_get(&lineage->table_arcs, S2X_KEY(ends))) {
        arc *added = graph_add_arc(lineage, &lineage->tables, source, target);
        *s2x_map_slot(lineage->context, &lineage->table_arcs, S2X_KEY(added->end)) = added;
    }
}

void vertex_list_append(s2x_context *context, vertex_list *list, const vertex_list *added) {
    for (uint32_t index = 0; index < added->count; index++) {
        S2X_PUSH(context, *list) = added->items[index];
    }
}

void vertex_list_drop_repeats(graph *lineage, vertex_list *list) {
    uint32_t visit = ++lineage->visit;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        if (list->items[index]->visit != visit) {
            list->items[index]->visit = visit;
            list->items[kept++] = list->items[index];
        }
    }
    list->count = kept;
}

lineage_step graph_whole_step(graph *lineage, const lineage_step *top) {
    lineage_step whole = *top;
    if (top->end == top->top + 1) {
        return whole;
    }
    whole.reads = whole.writes = (vertex_list){0};
    for (const lineage_step *part = top; part < lineage->steps.items + top->end; part++) {
        vertex_list_append(lineage->context, &whole.reads, &part->reads);
        vertex_list_append(lineage->context, &whole.writes, &part->writes);
        whole.complete &= part->complete;
    }
    vertex_list_drop_repeats(lineage, &whole.reads);
    vertex_list_drop_repeats(lineage, &whole.writes);
    return whole;
}

bool arc_selected(const graph *lineage, const arc *link) {
    return link->end[UPSTREAM]->selected && link->end[DOWNSTREAM]->selected &&
           (!link->end[UPSTREAM]->table || link->flow == NO_FLOW ||
            lineage->flows.items[link->flow].selected);
}

const char *flow_kind_name(uint32_t kind) {
    static const char *const names[] = {[S2X_FLOW_DIRECT] = "direct",
                                        [S2X_FLOW_INDIRECT] = "indirect",
                                        [S2X_FLOW_FILTER] = "filter"};
    return kind < S2X_COUNT(names) ? names[kind] : "unknown";
}

bool flow_picks_rows(const s2x_flow *flow) {
    return s2x_text_is(flow->column, "*") && (flow->kind == S2X_FLOW_FILTER || flow->clauses);
}

s2x_text column_path(s2x_context *context, s2x_text column, s2x_text field) {
    return field.size ? s2x_text_from(s2x_format(context, "%.*s.%.*s", S2X_TEXT_ARGUMENTS(column),
                                                 S2X_TEXT_ARGUMENTS(field)))
                      : column;
}
