/* Turns the origin of a column into the flows of the SDK's lineage.h. */
#include "lineage/origins.h"

/* A struct with more pairs of a field and a source than this is traced as a whole. */
enum { MOST_FIELD_FLOWS = 4096 };

/* A source of one field of a column. */
typedef struct field_source {
    struct field_source *next;
    s2x_text path;
    input leaf;
} field_source;

/* All that one source column gives the target in one way. It is one edge between two columns. */
typedef struct source_group {
    struct {
        const origin *column;
        uint64_t kind;
    } key;
    field_source *first;
    field_source *last;
    bool added;
} source_group;

typedef struct flow_maker {
    origin_store *work;
    flow_target target;
    s2x_map groups; /* by key; a column alone finds the first group of that column */
    uint32_t field_flow_count;
} flow_maker;

static uint32_t flow_kind_of(const input *reached) {
    const origin *leaf = reached->from;
    return leaf->form == ORIGIN_COLUMN && !leaf->sinks ? reached->kind : S2X_FLOW_UNKNOWN;
}

static void describe_leaf(s2x_flow *flow, const input *reached) {
    const origin *leaf = reached->from;
    flow->source_table = leaf->table;
    flow->source_column = leaf->name;
    flow->source_field = leaf->path;
    flow->kind = flow_kind_of(reached);
    flow->clauses = reached->clauses;
    if (leaf->form == ORIGIN_TABLE && !leaf->sinks) {
        flow->reason = "the columns of the source are not known";
    } else if (flow->kind == S2X_FLOW_UNKNOWN) {
        flow->reason = leaf->reason ? leaf->reason : reached->reason;
    }
}

const s2x_flow *origin_sources(origin_store *work, origin *value) {
    /* In a chain of functions each has the sources of all before it, so there must be a limit. */
    enum { MOST_SOURCES = 256 };
    s2x_flow *first = NULL;
    s2x_flow **link = &first;
    input_list leaves = origin_leaves(work, value, MOST_SOURCES + 1);
    for (uint32_t index = 0; index < leaves.count; index++) {
        input reached = leaves.items[index];
        if (index == MOST_SOURCES) {
            reached.from = origin_unknown(work, all_columns(), "a function has too many sources");
        }
        *link = S2X_NEW(work->context, s2x_flow, 1);
        describe_leaf(*link, &reached);
        link = &(*link)->next;
    }
    return first;
}

static void add_sink(const flow_maker *maker, const input *reached) {
    const origin *leaf = reached->from;
    sink *added = S2X_NEW(maker->work->context, sink, 1);
    *added = (sink){.next = *leaf->sinks,
                    .table = maker->target.table,
                    .column = maker->target.column,
                    .source_column = leaf->name,
                    .source_field = leaf->path,
                    .kind = reached->kind,
                    .clauses = reached->clauses};
    *leaf->sinks = added;
}

/* Where no output shows columns, one flow from each table is enough, and the rest are counted. */
static bool is_omitted(const flow_maker *maker, const input *reached) {
    origin_store *work = maker->work;
    s2x_lineage *lineage = maker->target.statement->lineage;
    const origin *leaf = reached->from;
    void **slot = s2x_map_slot(work->context, &work->tables_with_flows, S2X_KEY(leaf->table));
    if (*slot != maker->target.statement) {
        *slot = maker->target.statement;
        return false;
    }
    if (flow_kind_of(reached) == S2X_FLOW_UNKNOWN) {
        lineage->omitted_unknown++;
    } else {
        lineage->omitted_known++;
    }
    return true;
}

static void add_flow(const flow_maker *maker, s2x_text path, const input *reached) {
    s2x_context *context = maker->work->context;
    /* A parameter that CALL passes on stays unknown, or sinks would pile up along the calls. */
    if (reached->from->sinks && maker->target.statement->kind != S2X_STATEMENT_CALL) {
        add_sink(maker, reached);
    } else if (!maker->work->tables_only || !is_omitted(maker, reached)) {
        s2x_flow *flow = context->host->add_flow(context, maker->target.statement);
        flow->table = maker->target.table;
        flow->column = maker->target.column;
        flow->field = path;
        describe_leaf(flow, reached);
    }
}

/* The group of a leaf. If there is none yet, `make` makes it; otherwise any other group of the same
 * column is returned, or NULL. */
static source_group *group_of(flow_maker *maker, const input *reached, bool make) {
    s2x_context *context = maker->work->context;
    const origin *leaf = reached->from;
    source_group wanted = {
        .key = {leaf->whole_column ? leaf->whole_column : leaf, flow_kind_of(reached)}};
    source_group *group = s2x_map_get(&maker->groups, S2X_KEY(wanted.key));
    if (group || !make) {
        return group ? group : s2x_map_get(&maker->groups, S2X_KEY(wanted.key.column));
    }
    group = S2X_SCRATCH(context, source_group, 1);
    *group = wanted;
    *s2x_map_slot(context, &maker->groups, S2X_KEY(group->key)) = group;
    void **first = s2x_map_slot(context, &maker->groups, S2X_KEY(group->key.column));
    *first = *first ? *first : group;
    return group;
}

static void gather_sources(flow_maker *maker, origin *value, s2x_text path) {
    input_list leaves = origin_leaves(maker->work, value, MOST_FIELD_FLOWS + 1);
    maker->field_flow_count += leaves.count;
    for (uint32_t index = 0; index < leaves.count; index++) {
        source_group *group = group_of(maker, &leaves.items[index], false);
        if (group) {
            field_source *added = S2X_SCRATCH(maker->work->context, field_source, 1);
            *added = (field_source){.path = path, .leaf = leaves.items[index]};
            *(group->last ? &group->last->next : &group->first) = added;
            group->last = added;
        }
    }
}

static void gather_fields(flow_maker *maker, origin *value, s2x_text path, uint32_t depth) {
    const shape *fields = depth < STRUCT_DEPTH_LIMIT ? origin_fields(maker->work, value) : NULL;
    if (!fields) {
        gather_sources(maker, value, path);
        return;
    }
    for (uint32_t index = 0;
         index < fields->fields.count && ++maker->field_flow_count <= MOST_FIELD_FLOWS; index++) {
        const shape_field *member = &fields->fields.items[index];
        if (field_is_rest(member) || !member->name.size) {
            gather_sources(maker, member->value, path);
        } else {
            gather_fields(maker, member->value, path_join(maker->work, path, member->name),
                          depth + 1);
        }
    }
}

/* `whole` has the sources of the struct as a whole, and decides the kind of each flow. The fields
 * are traced only to learn which of them each source reaches. */
static void add_struct_flows(flow_maker *maker, origin *value, input_list whole) {
    for (uint32_t index = 0; index < whole.count; index++) {
        group_of(maker, &whole.items[index], true);
    }
    gather_fields(maker, value, (s2x_text){0}, 0);
    for (uint32_t index = 0; index < whole.count; index++) {
        const input *reached = &whole.items[index];
        source_group *group = group_of(maker, reached, true);
        if (!group->first || maker->field_flow_count > MOST_FIELD_FLOWS) {
            add_flow(maker, (s2x_text){0}, reached);
            continue;
        }
        for (field_source *next = group->added ? NULL : group->first; next; next = next->next) {
            next->leaf.kind = reached->kind;
            next->leaf.reason = reached->reason;
            add_flow(maker, next->path, &next->leaf);
        }
        group->added = true;
    }
}

void add_flows(origin_store *work, flow_target target, origin *value) {
    flow_maker maker = {.work = work, .target = target};
    input_list leaves = origin_leaves(work, value, UINT32_MAX);
    if (value->structured && leaves.count && !work->tables_only) {
        work->leaves = (input_list){0}; /* so that the walks of the fields leave these alone */
        add_struct_flows(&maker, value, leaves);
        return;
    }
    for (uint32_t index = 0; index < leaves.count; index++) {
        add_flow(&maker, (s2x_text){0}, &leaves.items[index]);
    }
}
