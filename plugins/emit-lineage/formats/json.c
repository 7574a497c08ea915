/* The json format. Each record is built, written on a line of its own and released, so memory
 * holds the text only. Keys may be added; changing or removing one needs a new format version. */
#include "formats/formats.h"
#include "formats/quoting.h"

#define FORMAT_VERSION "1"

static json_t *json_c_text(const graph *lineage, const char *string) {
    return json_text(lineage->context, s2x_text_from(string));
}

static json_t *names_of(const graph *lineage, const vertex_list *list, uint16_t kind) {
    json_t *names = json_array();
    for (uint32_t index = 0; index < list->count; index++) {
        if (list->items[index]->kind == kind) {
            json_array_append_new(names, json_text(lineage->context, list->items[index]->name));
        }
    }
    return names;
}

static json_t *uses_of(const graph *lineage, const lineage_step *current, uint16_t kind) {
    return json_pack("{so so}", "reads", names_of(lineage, &current->reads, kind), "writes",
                     names_of(lineage, &current->writes, kind));
}

static json_t *blocks_of(const graph *lineage, const s2x_statement *statement) {
    json_t *rows = json_array();
    const s2x_block *block = statement->lineage ? statement->lineage->blocks : NULL;
    for (; block; block = block->next) {
        json_array_append_new(rows, json_pack("{so so so so so ss sI}", "parent",
                                              json_c_text(lineage, block->parent), "table",
                                              json_c_text(lineage, block->table), "alias",
                                              json_c_text(lineage, block->alias), "query_alias",
                                              json_c_text(lineage, block->query_alias), "joins",
                                              json_c_text(lineage, block->joins), "operation",
                                              block->operation, "level", (json_int_t)block->level));
    }
    return rows;
}

/* NULL, which leaves the key out, for a statement that uses none. */
static json_t *storage_of(const graph *lineage, const lineage_step *current) {
    json_t *uses = uses_of(lineage, current, KIND_STORAGE);
    if (json_array_size(json_object_get(uses, "reads")) ||
        json_array_size(json_object_get(uses, "writes"))) {
        return uses;
    }
    json_decref(uses);
    return NULL;
}

static json_t *describe_statement(const graph *lineage, const lineage_step *whole) {
    return json_pack("{so sI so sb so so so so so* so}", "path", json_c_text(lineage, whole->path),
                     "line", (json_int_t)whole->line, "kind",
                     json_c_text(lineage, whole->statement->label), "complete", whole->complete,
                     "reads", names_of(lineage, &whole->reads, S2X_OBJECT_TABLE), "writes",
                     names_of(lineage, &whole->writes, S2X_OBJECT_TABLE), "routines",
                     uses_of(lineage, whole, S2X_OBJECT_ROUTINE), "models",
                     uses_of(lineage, whole, S2X_OBJECT_MODEL), "storage",
                     storage_of(lineage, whole), "blocks", blocks_of(lineage, whole->statement));
}

static void write_statements(graph *lineage, s2x_buffer *out) {
    for (uint32_t top = 0; top < lineage->steps.count; top = lineage->steps.items[top].end) {
        if (lineage->steps.items[top].selected) {
            lineage_step whole = graph_whole_step(lineage, &lineage->steps.items[top]);
            begin_json_row(out);
            append_json(out, describe_statement(lineage, &whole));
        }
    }
}

/* A string that most rows share with the row before, so it is encoded only when it changes. */
typedef struct repeated {
    const char *source;
    s2x_buffer encoded;
} repeated;

static void append_repeated(s2x_buffer *out, const char *prefix, repeated *last, s2x_text text) {
    if (text.data != last->source || !last->encoded.size) {
        last->source = text.data;
        last->encoded.context = out->context;
        last->encoded.size = 0;
        if (text.data) {
            append_json_text(&last->encoded, text);
        } else {
            s2x_append(&last->encoded, "null");
        }
    }
    s2x_append(out, prefix);
    s2x_append_text(out, s2x_buffer_text(&last->encoded));
}

static void append_field(s2x_buffer *out, const char *prefix, s2x_text field) {
    if (field.size) {
        s2x_append(out, prefix);
        append_json_text(out, field);
    }
}

/* Flows are most of the output, and building an object for each would be half of the run. */
static void write_flows(const graph *lineage, s2x_buffer *out, bool unknown) {
    repeated table = {0};
    repeated source_table = {0};
    repeated kind = {0};
    repeated path = {0};
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        const column_flow *entry = &lineage->flows.items[index];
        const s2x_flow *flow = entry->flow;
        if (!entry->selected || (flow->kind == S2X_FLOW_UNKNOWN) != unknown) {
            continue;
        }
        const vertex *source = graph_vertex(lineage, flow->source_table);
        begin_json_row(out);
        append_repeated(out, "{\"table\": ", &table, graph_vertex(lineage, flow->table)->name);
        s2x_append(out, ", \"column\": ");
        append_json_text(out, flow->column);
        append_field(out, ", \"field\": ", flow->field);
        append_repeated(out, ", \"source_table\": ", &source_table,
                        source ? source->name : (s2x_text){0});
        s2x_append(out, ", \"source_column\": ");
        append_json_text(out, flow->source_column);
        append_field(out, ", \"source_field\": ", flow->source_field);
        append_repeated(out, unknown ? ", \"reason\": " : ", \"kind\": ", &kind,
                        s2x_text_from(unknown ? flow->reason : flow_kind_name(flow->kind)));
        append_repeated(out, ", \"path\": ", &path,
                        s2x_text_from(lineage->steps.items[entry->step].path));
        s2x_append(out, ", \"line\": ");
        s2x_append_number(out, lineage->steps.items[entry->step].line);
        s2x_append_byte(out, '}');
    }
}

static void write_objects(const graph *lineage, s2x_buffer *out) {
    s2x_context *context = lineage->context;
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        const vertex *table = lineage->tables.vertices.items[index];
        if (!table->selected) {
            continue;
        }
        json_t *sources = json_array();
        for (const arc *link = table->first[UPSTREAM]; link; link = link->next[UPSTREAM]) {
            if (arc_selected(lineage, link)) {
                json_array_append_new(sources, json_text(context, link->end[UPSTREAM]->name));
            }
        }
        begin_json_row(out);
        append_json(out,
                    json_pack("{so ss sb so so}", "name", json_text(context, table->name), "type",
                              table->type, "external", !table->written, "sources", sources,
                              "columns", json_columns(context, defined_columns(table))));
    }
}

void write_failed_files(s2x_buffer *out) {
    const s2x_run *run = out->context->run;
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->flags & S2X_FILE_FAILED) {
            begin_json_row(out);
            append_json_text(out, s2x_text_from(run->files[index]->path));
        }
    }
}

void write_json(graph *lineage, s2x_buffer *out) {
    s2x_append(out, "{\"format_version\": " FORMAT_VERSION ",\n \"statements\": [");
    write_statements(lineage, out);
    s2x_append(out, "],\n \"objects\": [");
    write_objects(lineage, out);
    s2x_append(out, "],\n \"columns\": [");
    write_flows(lineage, out, false);
    s2x_append(out, "],\n \"unknown_columns\": [");
    write_flows(lineage, out, true);
    s2x_append(out, "],\n \"failed_files\": [");
    write_failed_files(out);
    s2x_append(out, "]}\n");
}
