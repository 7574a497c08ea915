/* The cypher format: one statement a line. All use MERGE, so loading twice changes nothing. */
#include "formats/formats.h"
#include "formats/quoting.h"

/* (variable:Table {name: '...'}) */
static void append_node(s2x_buffer *out, const char *variable, const vertex *node) {
    static const char *const labels[] = {[S2X_OBJECT_TABLE] = "Table",
                                         [S2X_OBJECT_ROUTINE] = "Routine",
                                         [S2X_OBJECT_MODEL] = "Model"};
    const char *label = node->kind == KIND_STORAGE ? "Storage" : labels[node->kind];
    s2x_append_format(out, "(%s:%s {name: ", variable, node->table ? "Column" : label);
    append_quoted(out, node->name, '\'');
    s2x_append(out, "})");
}

/* A field has no node of its own: its column stands for it. */
static vertex *node_at(const arc *link, direction end) {
    vertex *node = link->end[end];
    while (node->whole) {
        node = node->whole;
    }
    return node;
}

static void append_match(s2x_buffer *out, const arc *link) {
    s2x_append(out, "MATCH ");
    append_node(out, "a", node_at(link, UPSTREAM));
    s2x_append(out, ", ");
    append_node(out, "b", node_at(link, DOWNSTREAM));
}

static void write_tables(const graph *lineage, s2x_buffer *out) {
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        const vertex *table = lineage->tables.vertices.items[index];
        if (table->selected) {
            s2x_append(out, "MERGE ");
            append_node(out, "a", table);
            s2x_append_format(out, " SET a.type = '%s', a.external = %s;\n", table->type,
                              table->written ? "false" : "true");
        }
    }
    for (uint32_t index = 0; index < lineage->tables.arcs.count; index++) {
        if (arc_selected(lineage, lineage->tables.arcs.items[index])) {
            append_match(out, lineage->tables.arcs.items[index]);
            s2x_append(out, " MERGE (a)-[:FEEDS]->(b);\n");
        }
    }
}

static void write_column_once(const graph *lineage, s2x_buffer *out, vertex *column) {
    if (column->visit == lineage->visit) {
        return;
    }
    column->visit = lineage->visit;
    s2x_append(out, "MATCH ");
    append_node(out, "a", column->table);
    s2x_append(out, " MERGE ");
    append_node(out, "b", column);
    s2x_append(out, " MERGE (a)-[:HAS_COLUMN]->(b);\n");
}

void write_cypher(graph *lineage, s2x_buffer *out) {
    write_tables(lineage, out);
    graph_add_columns(lineage);
    lineage->visit++;
    for (uint32_t index = 0; index < lineage->columns.arcs.count; index++) {
        const arc *link = lineage->columns.arcs.items[index];
        if (link->flow != NO_FLOW && lineage->flows.items[link->flow].selected &&
            link->end[UPSTREAM]->table->selected) {
            write_column_once(lineage, out, node_at(link, UPSTREAM));
            write_column_once(lineage, out, node_at(link, DOWNSTREAM));
            append_match(out, link);
            s2x_append_format(out, " MERGE (a)-[:FLOWS_TO {kind: '%s'}]->(b);\n",
                              flow_kind_name(link->kind));
        }
    }
}
