/* The html format: the viewer's page, which the build embeds, around the graph as JSON.
 * viewer/estate.js describes that JSON; only the page that holds it reads it. */
#include "formats/formats.h"
#include "formats/page.h"
#include "formats/quoting.h"

typedef struct page {
    const graph *lineage;
    s2x_context *context;
    s2x_buffer data;
    uint32_t *table_numbers; /* by vertex: its place among the selected ones */
} page;

bool viewer_is_built(void) {
    return page_head[0] != '\0';
}

static json_t *numbers_of(const page *view, const vertex_list *tables) {
    json_t *numbers = json_array();
    for (uint32_t index = 0; index < tables->count; index++) {
        const vertex *table = tables->items[index];
        if (table->selected) {
            json_array_append_new(numbers, json_integer(view->table_numbers[table->index]));
        }
    }
    return numbers;
}

static void write_tables(page *view) {
    const vertex_list *tables = &view->lineage->tables.vertices;
    for (uint32_t index = 0, count = 0; index < tables->count; index++) {
        view->table_numbers[index] = count;
        count += tables->items[index]->selected;
    }
    vertex_list sources = {0};
    for (uint32_t index = 0; index < tables->count; index++) {
        const vertex *table = tables->items[index];
        if (!table->selected) {
            continue;
        }
        sources.count = 0;
        for (const arc *link = table->first[UPSTREAM]; link; link = link->next[UPSTREAM]) {
            S2X_PUSH(view->context, sources) = link->end[UPSTREAM];
        }
        begin_json_row(&view->data);
        append_json(&view->data, json_pack("[o o s b o o]", json_text(view->context, table->name),
                                           json_text(view->context, table->object->name.leaf),
                                           table->type, table->written, numbers_of(view, &sources),
                                           json_columns(view->context, table->object)));
    }
}

static void write_statements(page *view) {
    for (uint32_t index = 0; index < view->lineage->steps.count; index++) {
        const step *current = &view->lineage->steps.items[index];
        const s2x_statement *statement = current->statement;
        if (!current->selected ||
            (current->complete && !current->reads.count && !current->writes.count)) {
            continue;
        }
        begin_json_row(&view->data);
        append_json(
            &view->data,
            json_pack("[o I o o o b]", json_text(view->context, s2x_text_from(current->file->path)),
                      (json_int_t)statement->line,
                      json_text(view->context, s2x_file_slice(current->file, statement->span)),
                      numbers_of(view, &current->reads), numbers_of(view, &current->writes),
                      current->complete));
    }
}

static void write_flows(page *view) {
    const graph *lineage = view->lineage;
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        const s2x_flow *flow = lineage->flows.items[index].flow;
        const vertex *source = graph_vertex(lineage, flow->source_table);
        if (!lineage->flows.items[index].selected || (source && !source->selected)) {
            continue;
        }
        begin_json_row(&view->data);
        append_json(
            &view->data,
            json_pack("[I o I o s o*]",
                      (json_int_t)view->table_numbers[graph_vertex(lineage, flow->table)->index],
                      json_text(view->context, flow->column),
                      source ? (json_int_t)view->table_numbers[source->index] : -1,
                      json_text(view->context, flow->source_column), flow_kind_name(flow->kind),
                      flow->reason ? json_text(view->context, s2x_text_from(flow->reason)) : NULL));
    }
}

/* With no `<` in it, nothing in the JSON can end its script element or open a comment. */
static void append_script_data(s2x_buffer *out, s2x_text data) {
    for (const char *bracket; (bracket = memchr(data.data, '<', data.size));) {
        size_t before = (size_t)(bracket - data.data);
        s2x_append_text(out, (s2x_text){data.data, before});
        s2x_append(out, "\\u003c");
        data = (s2x_text){bracket + 1, data.size - before - 1};
    }
    s2x_append_text(out, data);
}

void write_html(graph *lineage, s2x_buffer *out) {
    s2x_context *context = lineage->context;
    page view = {lineage,
                 context,
                 {.context = context},
                 S2X_SCRATCH(context, uint32_t, lineage->tables.vertices.count)};
    s2x_append(&view.data, "{\"tables\": [");
    write_tables(&view);
    s2x_append(&view.data, "],\n\"statements\": [");
    write_statements(&view);
    s2x_append(&view.data, "],\n\"flows\": [");
    write_flows(&view);
    s2x_append(&view.data, "]}");
    s2x_append(out, (const char *)page_head);
    append_script_data(out, s2x_buffer_text(&view.data));
    s2x_append(out, (const char *)page_tail);
}
