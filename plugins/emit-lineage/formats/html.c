/* The html format: the viewer's page, which the build embeds, around the graph as JSON.
 * viewer/model.js describes that JSON; only the page that holds it reads it. */
#include "formats/formats.h"
#include "formats/page_sql.h"
#include "formats/quoting.h"

/* The page before and after its data. Both are empty when the layout library was not installed. */
extern const unsigned char viewer_page_head[];
extern const unsigned char viewer_page_tail[];

typedef struct page {
    const graph *lineage;
    s2x_context *context;
    s2x_buffer data;
    uint32_t *table_numbers; /* by vertex: its place among the selected ones */
    uint32_t *step_numbers;  /* by step: its place among those that are listed, from 1 */
} page;

bool viewer_is_built(void) {
    return viewer_page_head[0] != '\0';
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
        s2x_text leaf = table->object ? table->object->name.leaf : table->name;
        begin_json_row(&view->data);
        append_json(&view->data, json_pack("[o o s b o o]", json_text(view->context, table->name),
                                           json_text(view->context, leaf), table->type,
                                           table->written, numbers_of(view, &sources),
                                           json_columns(view->context, defined_columns(table))));
    }
}

static void write_statements(page *view, const page_place *places) {
    const lineage_step *steps = view->lineage->steps.items;
    for (uint32_t index = 0, count = 0; index < view->lineage->steps.count; index++) {
        const lineage_step *current = &steps[index];
        bool tells = !current->complete || current->reads.count || current->writes.count ||
                     current->flow_count;
        if (!steps[current->top].selected || !tells) {
            continue;
        }
        view->step_numbers[index] = ++count;
        begin_json_row(&view->data);
        append_json(&view->data,
                    json_pack("[I I I o o o b]", (json_int_t)places[index].file,
                              (json_int_t)places[index].first_line,
                              (json_int_t)places[index].last_line,
                              json_text(view->context, s2x_text_from(current->statement->label)),
                              numbers_of(view, &current->reads), numbers_of(view, &current->writes),
                              current->complete));
    }
}

static json_t *describe_flow(const page *view, const column_flow *entry) {
    s2x_context *context = view->context;
    const s2x_flow *flow = entry->flow;
    const vertex *source = graph_vertex(view->lineage, flow->source_table);
    s2x_text column = column_path(context, flow->column, flow->field);
    return json_pack(
        "[I o I o s I o*]",
        (json_int_t)view->table_numbers[graph_vertex(view->lineage, flow->table)->index],
        flow_picks_rows(flow) ? json_null() : json_text(context, column),
        source ? (json_int_t)view->table_numbers[source->index] : -1,
        json_text(context, column_path(context, flow->source_column, flow->source_field)),
        flow_kind_name(flow->kind), (json_int_t)view->step_numbers[entry->step] - 1,
        flow->reason ? json_text(context, s2x_text_from(flow->reason)) : NULL);
}

static void write_flows(page *view) {
    for (uint32_t index = 0; index < view->lineage->flows.count; index++) {
        const column_flow *entry = &view->lineage->flows.items[index];
        const vertex *source = graph_vertex(view->lineage, entry->flow->source_table);
        if (entry->selected && (!source || source->selected)) {
            begin_json_row(&view->data);
            append_json(&view->data, describe_flow(view, entry));
        }
    }
}

static json_t *describe_selection(s2x_context *context) {
    s2x_buffer selection = {.context = context};
    for (const s2x_value *item = s2x_option_items(context, "select"); item; item = item->next) {
        s2x_append_format(&selection, "%s%s", selection.size ? " " : "", item->text);
    }
    return json_text(context, s2x_buffer_text(&selection));
}

void write_html(graph *lineage, s2x_buffer *out) {
    s2x_context *context = lineage->context;
    page view = {lineage,
                 context,
                 {.context = context},
                 S2X_SCRATCH(context, uint32_t, lineage->tables.vertices.count),
                 S2X_SCRATCH(context, uint32_t, lineage->steps.count)};
    s2x_append(&view.data, "{\"tables\": [");
    write_tables(&view);
    s2x_append(&view.data, "],\n\"files\": [");
    const page_place *places = write_page_files(lineage, &view.data);
    s2x_append(&view.data, "],\n\"statements\": [");
    write_statements(&view, places);
    s2x_append(&view.data, "],\n\"flows\": [");
    write_flows(&view);
    s2x_append(&view.data, "],\n\"failed\": [");
    write_failed_files(&view.data);
    s2x_append(&view.data, "],\n\"selection\": ");
    append_json(&view.data, describe_selection(context));
    s2x_append(&view.data, "}");
    s2x_append(out, (const char *)viewer_page_head);
    s2x_append_page_data(out, s2x_buffer_text(&view.data));
    s2x_append(out, (const char *)viewer_page_tail);
}
