/* Builds the graph from statements, mentions and flows.
 *
 * A table feeds another when one statement reads the first and writes the second. The inner
 * statements of a block count one by one, and what passes through a temporary table or function
 * is followed to where it came from. */
#include "graph.h"

#define FEW_SOURCES 32

/* A temporary table or function, and what has gone into it so far. */
typedef struct temporary temporary;
struct temporary {
    vertex_list sources;
    S2X_ARRAY(temporary *) parents;
    uint32_t visit;
    bool maybe_absent;
};

typedef struct builder {
    graph *lineage;
    s2x_context *context;
    s2x_map arcs;             /* by the bytes of their two ends */
    s2x_map temporaries[2];   /* of the current file: tables, then all else */
    s2x_map procedure_tables; /* the temporary ones that its procedures create */
    temporary reading;        /* what the current statement reads */
    S2X_ARRAY(temporary *) pending;
} builder;

static vertex *add_vertex(graph *lineage, layer *into) {
    vertex *added = S2X_SCRATCH(lineage->context, vertex, 1);
    added->index = into->vertices.count;
    S2X_PUSH(lineage->context, into->vertices) = added;
    return added;
}

static arc *add_arc(graph *lineage, layer *into, vertex *source, vertex *target) {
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

static bool is_write(const s2x_mention *mention) {
    return s2x_mention_changes(mention) && mention->role != S2X_ROLE_ATTACH;
}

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
        *slot = add_vertex(lineage, &lineage->tables);
        (*slot)->object = mention->object;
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
    (*slot)->written |= is_write(mention);
}

static void connect(builder *build, step *current, vertex *source, vertex *target) {
    S2X_PUSH(build->context, current->inputs) = source;
    vertex *ends[] = {source, target};
    if (!s2x_map_get(&build->arcs, (s2x_text){(const char *)ends, sizeof ends})) {
        arc *added = add_arc(build->lineage, &build->lineage->tables, source, target);
        *s2x_map_slot(build->context, &build->arcs,
                      (s2x_text){(const char *)added->end, sizeof ends}) = added;
    }
}

static void **temporary_slot(builder *build, const s2x_mention *mention) {
    s2x_map *names = &build->temporaries[mention->kind != S2X_OBJECT_TABLE];
    s2x_map *deferred = &build->procedure_tables;
    s2x_text name = mention->name.leaf;
    if (mention->kind != S2X_OBJECT_TABLE) {
        return s2x_map_slot(build->context, names, name);
    }
    /* A procedure that makes a table of its own leaves the script's table of that name alone. */
    bool in_procedure = mention->statement->flags & S2X_STATEMENT_DEFERRED;
    bool own = mention->role == S2X_ROLE_CREATE
                   ? in_procedure
                   : s2x_map_get(deferred, name) && (in_procedure || !s2x_map_get(names, name));
    return s2x_map_slot(build->context, own ? deferred : names, name);
}

static void add_source(builder *build, temporary *target, vertex *source) {
    for (uint32_t index = 0; index < target->sources.count && index < FEW_SOURCES; index++) {
        if (target->sources.items[index] == source) {
            return;
        }
    }
    S2X_PUSH(build->context, target->sources) = source;
}

/* A temporary with few sources is copied, so that a long chain of them is not walked each time. */
static void add_parent(builder *build, temporary *target, temporary *parent) {
    if (parent->parents.count || parent->sources.count > FEW_SOURCES) {
        S2X_PUSH(build->context, target->parents) = parent;
        return;
    }
    for (uint32_t index = 0; index < parent->sources.count; index++) {
        add_source(build, target, parent->sources.items[index]);
    }
}

static void write_temporary(builder *build, const s2x_mention *mention) {
    void **slot = temporary_slot(build, mention);
    const s2x_statement *statement = mention->statement;
    bool creates = mention->role == S2X_ROLE_CREATE;
    bool empties = mention->role == S2X_ROLE_DROP || statement->kind == S2X_STATEMENT_TRUNCATE;
    bool guarded = statement->flags & S2X_STATEMENT_GUARDED;
    if (creates && guarded && *slot && !((temporary *)*slot)->maybe_absent) {
        return;
    }
    if (!*slot || (creates && !guarded) || (empties && !statement->outer)) {
        *slot = S2X_SCRATCH(build->context, temporary, 1);
    }
    temporary *target = *slot;
    target->maybe_absent |= mention->role == S2X_ROLE_DROP || (creates && statement->outer);
    for (uint32_t index = 0; index < build->reading.sources.count; index++) {
        add_source(build, target, build->reading.sources.items[index]);
    }
    for (uint32_t index = 0; index < build->reading.parents.count; index++) {
        add_parent(build, target, build->reading.parents.items[index]);
    }
}

/* Connects all that the current statement reads, through any temporaries, to `target`. */
static void write_persistent(builder *build, step *current, vertex *target) {
    uint32_t visit = ++build->lineage->visit;
    S2X_PUSH(build->context, build->pending) = &build->reading;
    while (build->pending.count) {
        const temporary *next = build->pending.items[--build->pending.count];
        for (uint32_t index = 0; index < next->sources.count; index++) {
            connect(build, current, next->sources.items[index], target);
        }
        for (uint32_t index = 0; index < next->parents.count; index++) {
            temporary *parent = next->parents.items[index];
            if (parent->visit != visit) {
                parent->visit = visit;
                S2X_PUSH(build->context, build->pending) = parent;
            }
        }
    }
}

static void add_reads(builder *build, step *current, const s2x_statement *statement) {
    build->reading.sources.count = build->reading.parents.count = 0;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->role != S2X_ROLE_READ) {
            continue;
        }
        vertex *source = graph_vertex(build->lineage, mention->object);
        if (source) {
            S2X_PUSH(build->context, current->reads) = source;
            S2X_PUSH(build->context, current->inputs) = source;
            S2X_PUSH(build->context, build->reading.sources) = source;
        } else if ((mention->flags & S2X_MENTION_TEMPORARY) && *temporary_slot(build, mention)) {
            S2X_PUSH(build->context, build->reading.parents) = *temporary_slot(build, mention);
        }
    }
}

static void add_writes(builder *build, step *current, const s2x_statement *statement) {
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (!is_write(mention)) {
            continue;
        }
        vertex *target = graph_vertex(build->lineage, mention->object);
        if (target) {
            S2X_PUSH(build->context, current->writes) = target;
            write_persistent(build, current, target);
        } else if (mention->flags & S2X_MENTION_TEMPORARY) {
            write_temporary(build, mention);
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

static void add_flows(builder *build, step *current, const s2x_statement *statement) {
    graph *lineage = build->lineage;
    const s2x_flow *flow = statement->lineage ? statement->lineage->flows : NULL;
    for (const vertex *previous = NULL; flow; flow = flow->next) {
        vertex *source = graph_vertex(lineage, flow->source_table);
        vertex *target = graph_vertex(lineage, flow->table);
        if (!target || (!source && flow->kind != S2X_FLOW_UNKNOWN)) {
            continue;
        }
        S2X_PUSH(build->context, lineage->flows) =
            (column_flow){respelled(lineage, flow, source, target), lineage->steps.count - 1,
                          statement->line, true};
        current->flow_count++;
        /* Only flows tell what came through a script variable. */
        if (source && source != target && source != previous) {
            connect(build, current, source, target);
            previous = source;
        }
    }
}

static void drop_repeats(graph *lineage, vertex_list *list) {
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

/* Returns the next top-level statement. */
static const s2x_statement *add_step(builder *build, const s2x_file *file,
                                     const s2x_statement *top) {
    graph *lineage = build->lineage;
    step *current = &S2X_PUSH(build->context, lineage->steps);
    *current = (step){.file = file,
                      .statement = top,
                      .first_flow = lineage->flows.count,
                      .complete = !(file->flags & S2X_FILE_UNRENDERED),
                      .selected = true};
    const s2x_statement *statement = top;
    for (; statement && (statement == top || statement->outer); statement = statement->next) {
        add_reads(build, current, statement);
        add_writes(build, current, statement);
        add_flows(build, current, statement);
        current->complete &=
            !(statement->flags & S2X_STATEMENT_OPAQUE) && statement->kind != S2X_STATEMENT_EXECUTE;
    }
    drop_repeats(lineage, &current->reads);
    drop_repeats(lineage, &current->writes);
    drop_repeats(lineage, &current->inputs);
    return statement;
}

/* They come before any arc, since a flow may name a table that only a later statement mentions:
 * through a loop, a function or a procedure. */
static void add_tables(graph *lineage, const s2x_file *file) {
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            if (mention->role == S2X_ROLE_READ) {
                add_table(lineage, mention);
            }
        }
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            if (is_write(mention)) {
                add_table(lineage, mention);
            }
        }
    }
}

graph *graph_build(s2x_context *context) {
    const s2x_run *run = context->run;
    graph *lineage = S2X_SCRATCH(context, graph, 1);
    lineage->context = context;
    lineage->by_object = S2X_SCRATCH(context, vertex *, run->object_count);
    for (uint32_t index = 0; index < run->file_count; index++) {
        add_tables(lineage, run->files[index]);
    }
    builder build = {.lineage = lineage, .context = context};
    for (uint32_t index = 0; index < run->file_count; index++) {
        build.temporaries[0] = build.temporaries[1] = build.procedure_tables =
            (s2x_map){.folded = true};
        for (const s2x_statement *top = run->files[index]->statements; top;) {
            top = add_step(&build, run->files[index], top);
        }
    }
    return lineage;
}

vertex *graph_column(graph *lineage, vertex *table, s2x_text name) {
    s2x_map *names = &lineage->column_names[table->index];
    names->folded = true;
    void **slot = s2x_map_slot(lineage->context, names, name);
    if (!*slot) {
        vertex *added = add_vertex(lineage, &lineage->columns);
        s2x_buffer dotted = {.context = lineage->context};
        s2x_append_text(&dotted, table->name);
        s2x_append_byte(&dotted, '.');
        s2x_append_text(&dotted, name);
        added->object = table->object;
        added->type = "column";
        added->name = s2x_buffer_text(&dotted);
        added->table = table;
        added->column = name;
        added->written = table->written;
        *slot = added;
    }
    return *slot;
}

void graph_add_columns(graph *lineage) {
    if (lineage->column_names) {
        return;
    }
    lineage->column_names = S2X_SCRATCH(lineage->context, s2x_map, lineage->tables.vertices.count);
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        vertex *table = lineage->tables.vertices.items[index];
        for (const s2x_column *column = table->object->columns; column; column = column->next) {
            graph_column(lineage, table, column->name);
        }
    }
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        const s2x_flow *flow = lineage->flows.items[index].flow;
        vertex *source = graph_vertex(lineage, flow->source_table);
        vertex *target = graph_column(lineage, graph_vertex(lineage, flow->table), flow->column);
        if (source) {
            arc *added = add_arc(lineage, &lineage->columns,
                                 graph_column(lineage, source, flow->source_column), target);
            added->kind = flow->kind;
            added->flow = index;
        }
    }
}

bool arc_selected(const graph *lineage, const arc *link) {
    return link->end[UPSTREAM]->selected && link->end[DOWNSTREAM]->selected &&
           (!link->end[UPSTREAM]->table || lineage->flows.items[link->flow].selected);
}

const char *flow_kind_name(uint32_t kind) {
    static const char *const names[] = {[S2X_FLOW_DIRECT] = "direct",
                                        [S2X_FLOW_INDIRECT] = "indirect",
                                        [S2X_FLOW_FILTER] = "filter"};
    return kind < S2X_COUNT(names) ? names[kind] : "unknown";
}
