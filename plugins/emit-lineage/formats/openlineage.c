/* The openlineage format: one JobEvent a line, for each statement that reads or writes a table. */
#include "formats/formats.h"
#include "formats/quoting.h"

#define SPECIFICATION "https://openlineage.io/spec/"
#define DATASET_NAMESPACE "bigquery"
#define PRODUCER "pkg:generic/sql2sqlx@" SQL2SQLX_VERSION

/* Adds to `facet` the two keys that every facet has. */
static json_t *as_facet(json_t *facet, const char *version, const char *schema) {
    json_object_set_new(facet, "_producer", json_string(PRODUCER));
    json_object_set_new(
        facet, "_schemaURL",
        json_sprintf(SPECIFICATION "facets/%s/%s.json#/$defs/%s", version, schema, schema));
    return facet;
}

/* NULL when no column is known. */
static json_t *schema_facet(s2x_context *context, const vertex *table) {
    if (!table->object->columns) {
        return NULL;
    }
    return as_facet(json_pack("{so}", "fields", json_columns(context, table->object)), "1-2-0",
                    "SchemaDatasetFacet");
}

static json_t *input_field(const graph *lineage, const s2x_flow *flow) {
    bool direct = flow->kind == S2X_FLOW_DIRECT;
    return json_pack("{ss so so s[{ss ss*}]}", "namespace", DATASET_NAMESPACE, "name",
                     json_text(lineage->context, graph_vertex(lineage, flow->source_table)->name),
                     "field", json_text(lineage->context, flow->source_column), "transformations",
                     "type", direct ? "DIRECT" : "INDIRECT", "subtype",
                     flow->kind == S2X_FLOW_FILTER ? "FILTER" : NULL);
}

/* Where the sources of `flow`'s column go in a columnLineage facet. */
static json_t *inputs_of(const graph *lineage, json_t *facet, const s2x_flow *flow) {
    if (s2x_text_is(flow->column, "*")) {
        return json_object_get(facet, "dataset");
    }
    json_t *fields = json_object_get(facet, "fields");
    json_t *name = json_text(lineage->context, flow->column);
    json_t *field = json_object_get(fields, json_string_value(name));
    if (!field) {
        json_object_set_new(fields, json_string_value(name), json_pack("{s[]}", "inputFields"));
        field = json_object_get(fields, json_string_value(name));
    }
    json_decref(name);
    return json_object_get(field, "inputFields");
}

/* Leaves in `facets`, by vertex, the columnLineage facet of each table that the step fills. */
static void gather_flows(const graph *lineage, const step *current, json_t **facets) {
    for (uint32_t index = 0; index < current->flow_count; index++) {
        const column_flow *entry = &lineage->flows.items[current->first_flow + index];
        if (!entry->selected || entry->flow->kind == S2X_FLOW_UNKNOWN ||
            entry->flow->table->kind != S2X_OBJECT_TABLE) {
            continue;
        }
        json_t **facet = &facets[graph_vertex(lineage, entry->flow->table)->index];
        if (!*facet) {
            *facet = as_facet(json_pack("{s{} s[]}", "fields", "dataset"), "1-2-0",
                              "ColumnLineageDatasetFacet");
        }
        json_array_append_new(inputs_of(lineage, *facet, entry->flow),
                              input_field(lineage, entry->flow));
    }
}

/* With `facets`, the datasets are outputs and take their column lineage from there. An input has
 * no schema: the event of the statement that writes it gives that once. */
static json_t *datasets(const graph *lineage, const vertex_list *tables, json_t **facets) {
    json_t *list = json_array();
    for (uint32_t index = 0; index < tables->count; index++) {
        const vertex *table = tables->items[index];
        if (table->object->kind != S2X_OBJECT_TABLE) {
            continue;
        }
        json_t *known = NULL;
        if (facets) {
            known = json_pack("{so* so*}", "schema", schema_facet(lineage->context, table),
                              "columnLineage", facets[table->index]);
            facets[table->index] = NULL;
        }
        json_array_append_new(list,
                              json_pack("{ss so so*}", "namespace", DATASET_NAMESPACE, "name",
                                        json_text(lineage->context, table->name), "facets", known));
    }
    return list;
}

static bool has_table(const vertex_list *list) {
    for (uint32_t index = 0; index < list->count; index++) {
        if (list->items[index]->object->kind == S2X_OBJECT_TABLE) {
            return true;
        }
    }
    return false;
}

/* A job is named by its file and its place among that file's jobs, which an edit to a comment
 * does not change as it would a line number. */
static json_t *job_of(s2x_context *context, const step *current, uint32_t number) {
    const s2x_statement *statement = current->statement;
    const char *name = s2x_format(context, "%s#%u", current->file->path, number);
    json_t *sql = json_pack("{so ss}", "query",
                            json_text(context, s2x_file_slice(current->file, statement->span)),
                            "dialect", "bigquery");
    json_t *type = json_pack("{ss ss ss}", "processingType", "BATCH", "integration", "SQL2SQLX",
                             "jobType", "QUERY");
    return json_pack("{so so s{so so}}", "namespace",
                     json_text(context, s2x_text_from(s2x_option_text(context, "job-namespace"))),
                     "name", json_text(context, s2x_text_from(name)), "facets", "sql",
                     as_facet(sql, "1-1-0", "SQLJobFacet"), "jobType",
                     as_facet(type, "2-0-4", "JobTypeJobFacet"));
}

void write_openlineage(graph *lineage, s2x_buffer *out) {
    s2x_context *context = lineage->context;
    json_t **facets = S2X_SCRATCH(context, json_t *, lineage->tables.vertices.count);
    uint32_t number = 0;
    for (uint32_t index = 0; index < lineage->steps.count; index++) {
        const step *current = &lineage->steps.items[index];
        number = current->statement == current->file->statements ? 0 : number;
        if (!has_table(&current->reads) && !has_table(&current->writes)) {
            continue;
        }
        number++;
        if (!current->selected) {
            continue;
        }
        gather_flows(lineage, current, facets);
        append_json(out,
                    json_pack("{ss ss ss so so so}", "eventTime",
                              s2x_option_text(context, "event-time"), "producer", PRODUCER,
                              "schemaURL", SPECIFICATION "2-0-2/OpenLineage.json#/$defs/JobEvent",
                              "job", job_of(context, current, number), "inputs",
                              datasets(lineage, &current->inputs, NULL), "outputs",
                              datasets(lineage, &current->writes, facets)));
        s2x_append_byte(out, '\n');
    }
}
