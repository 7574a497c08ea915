/* The openlineage format: one JobEvent a line, for each statement at any depth that reads or writes
 * a table or a storage path. */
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
    if (!defined_columns(table)) {
        return NULL;
    }
    return as_facet(json_pack("{so}", "fields", json_columns(context, defined_columns(table))),
                    "1-2-0", "SchemaDatasetFacet");
}

static bool is_dataset(const vertex *candidate) {
    return candidate->kind == S2X_OBJECT_TABLE || candidate->kind == KIND_STORAGE;
}

/* The specification names gs://bucket/a/b.csv by the namespace gs://bucket and the name a/b.csv. */
static json_t *identify(s2x_context *context, const vertex *dataset) {
    s2x_text space = s2x_text_from(DATASET_NAMESPACE);
    s2x_text name = dataset->name;
    if (dataset->kind == KIND_STORAGE) {
        const char *scheme_end = strstr(name.data, "://");
        const char *bucket = scheme_end ? scheme_end + strlen("://") : name.data;
        const char *slash = bucket + strcspn(bucket, "/");
        space = (s2x_text){name.data, (size_t)(slash - name.data)};
        name = s2x_text_from(slash[0] && slash[1] ? slash + 1 : "/");
    }
    return json_pack("{so so}", "namespace", json_text(context, space), "name",
                     json_text(context, name));
}

static json_t *transformations_of(const s2x_flow *flow) {
    static const struct {
        uint32_t clause;
        const char *name;
    } subtypes[] = {{S2X_CLAUSE_FILTER, "FILTER"},     {S2X_CLAUSE_JOIN, "JOIN"},
                    {S2X_CLAUSE_GROUP_BY, "GROUP_BY"}, {S2X_CLAUSE_SORT, "SORT"},
                    {S2X_CLAUSE_WINDOW, "WINDOW"},     {S2X_CLAUSE_CONDITIONAL, "CONDITIONAL"}};
    if (flow->kind == S2X_FLOW_DIRECT || !flow->clauses) {
        return json_pack("[{ss ss*}]", "type",
                         flow->kind == S2X_FLOW_DIRECT ? "DIRECT" : "INDIRECT", "subtype",
                         flow->kind == S2X_FLOW_FILTER ? "FILTER" : NULL);
    }
    json_t *list = json_array();
    for (size_t index = 0; index < S2X_COUNT(subtypes); index++) {
        if (flow->clauses & subtypes[index].clause) {
            json_array_append_new(
                list, json_pack("{ss ss}", "type", "INDIRECT", "subtype", subtypes[index].name));
        }
    }
    return list;
}

/* The facet's fields are top-level columns, so several fields of a struct can give one input. */
static void add_input(const graph *lineage, json_t *inputs, const s2x_flow *flow) {
    json_t *input = identify(lineage->context, graph_vertex(lineage, flow->source_table));
    json_object_set_new(input, "field", json_text(lineage->context, flow->source_column));
    json_object_set_new(input, "transformations", transformations_of(flow));
    size_t count = flow->field.size || flow->source_field.size ? json_array_size(inputs) : 0;
    while (count && !json_equal(json_array_get(inputs, count - 1), input)) {
        count--;
    }
    if (!count) {
        json_array_append(inputs, input);
    }
    json_decref(input);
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
static void gather_flows(const graph *lineage, const lineage_step *current, json_t **facets) {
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
        add_input(lineage, inputs_of(lineage, *facet, entry->flow), entry->flow);
    }
}

/* LOAD DATA OVERWRITE ... */
static bool load_overwrites(s2x_context *context, const lineage_step *current) {
    s2x_text text = current->file->text;
    s2x_tokens tokens = context->host->lex(context, text, current->statement->span, false);
    return tokens.count > 2 && s2x_text_is(s2x_token_text(text, &tokens.items[2]), "OVERWRITE");
}

/* NULL for a statement that only adds, changes or deletes some rows. */
static const char *lifecycle_change(s2x_context *context, const lineage_step *current,
                                    const s2x_mention *mention) {
    const s2x_statement *statement = current->statement;
    if (mention->role == S2X_ROLE_CREATE && statement->kind == S2X_STATEMENT_ALTER) {
        return "RENAME";
    }
    if (mention->role == S2X_ROLE_CREATE) {
        bool destination = mention->flags & S2X_MENTION_IMPLIED;
        if (destination && statement->action && statement->action->type == S2X_ACTION_INCREMENTAL) {
            return NULL;
        }
        return destination || (statement->flags & S2X_STATEMENT_OR_REPLACE) ? "OVERWRITE"
                                                                            : "CREATE";
    }
    if (statement->kind == S2X_STATEMENT_LOAD) {
        return load_overwrites(context, current) ? "OVERWRITE" : NULL;
    }
    return mention->role == S2X_ROLE_DROP              ? "DROP"
           : mention->role == S2X_ROLE_ALTER           ? "ALTER"
           : statement->kind == S2X_STATEMENT_TRUNCATE ? "TRUNCATE"
                                                       : NULL;
}

static json_t *lifecycle_facet(const graph *lineage, const lineage_step *current,
                               const vertex *table) {
    const s2x_mention *mention = current->statement->mentions;
    while (mention &&
           !(s2x_mention_changes(mention) && mention->object && mention->object == table->object)) {
        mention = mention->next;
    }
    const char *change = mention ? lifecycle_change(lineage->context, current, mention) : NULL;
    if (!change) {
        return NULL;
    }
    const s2x_mention *target = current->statement->target;
    const vertex *renamed = target && target != mention && strcmp(change, "RENAME") == 0
                                ? graph_vertex(lineage, target->object)
                                : NULL;
    return as_facet(json_pack("{ss so*}", "lifecycleStateChange", change, "previousIdentifier",
                              renamed ? identify(lineage->context, renamed) : NULL),
                    "1-0-1", "LifecycleStateChangeDatasetFacet");
}

/* With `facets`, the datasets are outputs and take their column lineage from there. An input has
 * no schema: the event of the statement that writes it gives that once. */
static json_t *datasets(const graph *lineage, const lineage_step *current, json_t **facets) {
    const vertex_list *tables = facets ? &current->writes : &current->inputs;
    json_t *list = json_array();
    for (uint32_t index = 0; index < tables->count; index++) {
        const vertex *table = tables->items[index];
        if (!is_dataset(table)) {
            continue;
        }
        json_t *dataset = identify(lineage->context, table);
        if (facets) {
            json_object_set_new(dataset, "facets",
                                json_pack("{so* so* so*}", "schema",
                                          schema_facet(lineage->context, table), "columnLineage",
                                          facets[table->index], "lifecycleStateChange",
                                          lifecycle_facet(lineage, current, table)));
            facets[table->index] = NULL;
        }
        json_array_append_new(list, dataset);
    }
    return list;
}

static bool has_dataset(const vertex_list *list) {
    for (uint32_t index = 0; index < list->count; index++) {
        if (is_dataset(list->items[index])) {
            return true;
        }
    }
    return false;
}

static json_t *job_of(s2x_context *context, const lineage_step *current, const char *name) {
    const s2x_statement *statement = current->statement;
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

static void write_event(const graph *lineage, const lineage_step *current, const char *job,
                        json_t **facets, s2x_buffer *out) {
    gather_flows(lineage, current, facets);
    append_json(out, json_pack("{ss ss ss so so so}", "eventTime",
                               s2x_option_text(out->context, "event-time"), "producer", PRODUCER,
                               "schemaURL", SPECIFICATION "2-0-2/OpenLineage.json#/$defs/JobEvent",
                               "job", job_of(out->context, current, job), "inputs",
                               datasets(lineage, current, NULL), "outputs",
                               datasets(lineage, current, facets)));
    s2x_append_byte(out, '\n');
    /* A CALL has flows into tables that only its procedure writes. */
    for (uint32_t index = 0; index < current->flow_count; index++) {
        const s2x_flow *flow = lineage->flows.items[current->first_flow + index].flow;
        json_t **unused = &facets[graph_vertex(lineage, flow->table)->index];
        json_decref(*unused);
        *unused = NULL;
    }
}

/* A job is named by its file and its place among that file's jobs, which an edit to a comment does
 * not change as it would a line number: load.sql#2, and in a block load.sql#2.1. */
static const char *job_name(s2x_context *context, const lineage_step *current,
                            uint32_t outer_number, uint32_t inner_number) {
    const char *variant = current->file->task->variant;
    s2x_buffer name = {.context = context};
    s2x_append(&name, current->file->path);
    if (variant) {
        s2x_append_format(&name, "[%s]", variant);
    }
    s2x_append_format(&name, "#%u", outer_number);
    if (current->statement->outer) {
        s2x_append_format(&name, ".%u", inner_number);
    }
    return s2x_buffer_text(&name).data;
}

void write_openlineage(graph *lineage, s2x_buffer *out) {
    json_t **facets = S2X_SCRATCH(out->context, json_t *, lineage->tables.vertices.count);
    uint32_t outer_number = 0;
    uint32_t inner_number = 0;
    bool numbered = false; /* the current top-level statement has its number */
    for (uint32_t index = 0; index < lineage->steps.count; index++) {
        const lineage_step *current = &lineage->steps.items[index];
        if (!current->statement->outer) {
            outer_number = current->statement == current->file->statements ? 0 : outer_number;
            inner_number = 0;
            numbered = false;
        }
        if (!has_dataset(&current->reads) && !has_dataset(&current->writes)) {
            continue;
        }
        outer_number += !numbered;
        numbered = true;
        inner_number += current->statement->outer != NULL;
        if (current->selected) {
            const char *job = job_name(out->context, current, outer_number, inner_number);
            write_event(lineage, current, job, facets, out);
        }
    }
}
