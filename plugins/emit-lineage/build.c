/* Builds the graph from statements, mentions and flows.
 *
 * A table feeds another when one statement reads the first and writes the second. The inner
 * statements of a block count one by one, and what passes through a temporary table or function
 * is followed to where it came from. */
#include "graph.h"
#include "temporaries.h"

typedef struct builder {
    graph *lineage;
    s2x_context *context;
    s2x_map storage; /* vertices by their URIs */
    temporaries scripts;
} builder;

static const char *type_of(const s2x_mention *mention) {
    const s2x_statement *statement = mention->statement;
    if (mention->kind == S2X_OBJECT_MODEL) {
        return "model";
    }
    bool creates = mention->role == S2X_ROLE_CREATE;
    if (mention->kind == S2X_OBJECT_ROUTINE) {
        bool procedure =
            creates ? statement->kind == S2X_STATEMENT_CREATE_PROCEDURE
                    : statement->kind == S2X_STATEMENT_CALL && mention == statement->mentions;
        return procedure ? "procedure" : "function";
    }
    bool ruled_view = (mention->flags & S2X_MENTION_IMPLIED) && statement->action &&
                      statement->action->type == S2X_ACTION_VIEW;
    return creates && (statement->kind == S2X_STATEMENT_CREATE_VIEW || ruled_view) ? "view"
                                                                                   : "table";
}

/* Column names ignore case, so each is shown as it was defined, or else as it was first met. */
static s2x_text spelling_of(graph *lineage, vertex *table, const s2x_text *column) {
    void **slot = s2x_map_slot(lineage->context, &table->spellings, *column);
    *slot = *slot ? *slot : (void *)column;
    return *(const s2x_text *)*slot;
}

static void add_table(graph *lineage, const s2x_mention *mention) {
    if (!mention->object || mention->kind == S2X_OBJECT_DATASET) {
        return;
    }
    vertex **slot = &lineage->by_object[mention->object->index];
    if (!*slot) {
        s2x_buffer name = {.context = lineage->context};
        s2x_append_name(&name, &mention->object->name);
        *slot = graph_add_vertex(lineage, &lineage->tables);
        (*slot)->object = mention->object;
        (*slot)->kind = mention->object->kind;
        (*slot)->name = s2x_buffer_text(&name);
        (*slot)->selected = true;
        (*slot)->spellings.folded = true;
        for (s2x_column *column = mention->object->columns; column; column = column->next) {
            spelling_of(lineage, *slot, &column->name);
        }
    }
    if (!(*slot)->type || mention->role == S2X_ROLE_CREATE) {
        (*slot)->type = type_of(mention);
    }
    (*slot)->written |= s2x_mention_writes(mention);
}

/* All vertices are made before any arc. Through a loop, a function or a procedure, a flow may name
 * a table that only a later statement mentions. */
static void add_tables(graph *lineage, const s2x_file *file) {
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            if (mention->role == S2X_ROLE_READ) {
                add_table(lineage, mention);
            }
        }
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            if (s2x_mention_writes(mention)) {
                add_table(lineage, mention);
            }
        }
    }
}

/* Adds to `list` the storage paths that a statement uses in `role`. */
static void add_storage(builder *build, const s2x_statement *statement, uint32_t role,
                        vertex_list *list) {
    const s2x_storage_use *use = statement->lineage ? statement->lineage->storage : NULL;
    for (; use; use = use->next) {
        if (use->role != role) {
            continue;
        }
        vertex *path = s2x_map_get(&build->storage, use->uri);
        if (!path) {
            path = graph_add_vertex(build->lineage, &build->lineage->tables);
            path->type = "storage";
            path->kind = KIND_STORAGE;
            path->name = s2x_keep(build->context, use->uri);
            path->selected = true;
            *s2x_map_slot(build->context, &build->storage, path->name) = path;
        }
        path->written |= role == S2X_ROLE_WRITE;
        S2X_PUSH(build->context, *list) = path;
    }
}

static void add_reads(builder *build, lineage_step *current) {
    const s2x_statement *statement = current->statement;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        vertex *source = graph_vertex(build->lineage, mention->object);
        if (source && mention->role == S2X_ROLE_READ) {
            S2X_PUSH(build->context, current->reads) = source;
        }
    }
    add_storage(build, statement, S2X_ROLE_READ, &current->reads);
    vertex_list_drop_repeats(build->lineage, &current->reads);
    temporaries_read(&build->scripts, statement, &current->reads);
}

static void add_writes(builder *build, lineage_step *current) {
    const s2x_statement *statement = current->statement;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        vertex *target = graph_vertex(build->lineage, mention->object);
        if (target && s2x_mention_writes(mention)) {
            S2X_PUSH(build->context, current->writes) = target;
        } else if (s2x_mention_writes(mention) && (mention->flags & S2X_MENTION_TEMPORARY)) {
            temporaries_write(&build->scripts, mention);
        }
    }
    add_storage(build, statement, S2X_ROLE_WRITE, &current->writes);
    vertex_list_drop_repeats(build->lineage, &current->writes);
}

static void connect_inputs(builder *build, lineage_step *current) {
    if (!current->writes.count) {
        vertex_list_append(build->context, &current->inputs, &current->reads);
        return;
    }
    temporaries_find_sources(&build->scripts, &current->inputs);
    for (uint32_t target = 0; target < current->writes.count; target++) {
        for (uint32_t source = 0; source < current->inputs.count; source++) {
            graph_connect(build->lineage, current->inputs.items[source],
                          current->writes.items[target]);
        }
    }
}

static const s2x_flow *respelled(graph *lineage, const s2x_flow *flow, vertex *source,
                                 vertex *target) {
    s2x_flow spelled = *flow;
    spelled.column = spelling_of(lineage, target, &flow->column);
    if (source) {
        spelled.source_column = spelling_of(lineage, source, &flow->source_column);
    }
    if (s2x_text_equal(spelled.column, flow->column) &&
        s2x_text_equal(spelled.source_column, flow->source_column)) {
        return flow;
    }
    s2x_flow *copy = S2X_SCRATCH(lineage->context, s2x_flow, 1);
    *copy = spelled;
    return copy;
}

static void add_flows(builder *build, lineage_step *current) {
    graph *lineage = build->lineage;
    const s2x_statement *statement = current->statement;
    const s2x_flow *flow = statement->lineage ? statement->lineage->flows : NULL;
    for (const vertex *previous = NULL; flow; flow = flow->next) {
        vertex *source = graph_vertex(lineage, flow->source_table);
        vertex *target = graph_vertex(lineage, flow->table);
        if (!target || (!source && flow->kind != S2X_FLOW_UNKNOWN)) {
            continue;
        }
        S2X_PUSH(build->context, lineage->flows) =
            (column_flow){respelled(lineage, flow, source, target), lineage->steps.count - 1, true};
        current->flow_count++;
        /* Only flows tell what came through a script variable. */
        if (source && source != target && source != previous) {
            S2X_PUSH(build->context, current->inputs) = source;
            graph_connect(lineage, source, target);
            previous = source;
        }
    }
}

static void add_step(builder *build, const s2x_file *file, const s2x_statement *statement) {
    graph *lineage = build->lineage;
    uint32_t index = lineage->steps.count;
    uint32_t top = statement->outer ? lineage->steps.items[index - 1].top : index;
    s2x_location place = build->context->host->trace(build->context, file, statement->span.start);
    lineage_step *current = &S2X_PUSH(build->context, lineage->steps);
    *current = (lineage_step){.file = file,
                              .statement = statement,
                              .path = place.path,
                              .line = place.position.line,
                              .top = top,
                              .first_flow = lineage->flows.count,
                              .complete = !(file->flags & S2X_FILE_UNRENDERED) &&
                                          !(statement->flags & S2X_STATEMENT_OPAQUE) &&
                                          statement->kind != S2X_STATEMENT_EXECUTE,
                              .selected = true};
    lineage->steps.items[top].end = index + 1;
    add_reads(build, current);
    add_writes(build, current);
    connect_inputs(build, current);
    add_flows(build, current);
    vertex_list_drop_repeats(lineage, &current->inputs);
}

graph *graph_build(s2x_context *context) {
    const s2x_run *run = context->run;
    graph *lineage = S2X_SCRATCH(context, graph, 1);
    lineage->context = context;
    lineage->by_object = S2X_SCRATCH(context, vertex *, run->object_count);
    for (uint32_t index = 0; index < run->file_count; index++) {
        add_tables(lineage, run->files[index]);
    }
    builder build = {.lineage = lineage, .context = context, .scripts = {.context = context}};
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        temporaries_begin_file(&build.scripts);
        for (const s2x_statement *next = file->statements; next; next = next->next) {
            add_step(&build, file, next);
        }
    }
    graph_join_wildcards(lineage);
    return lineage;
}
