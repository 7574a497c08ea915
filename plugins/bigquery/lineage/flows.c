/* Turns the origin of a column into flows: a walk to the leaves, without recursion. A path is as
 * weak as its weakest step, in the order direct, indirect, filter, unknown. */
#include "lineage/origins.h"

static void push(origin_store *work, const input *reached, origin *from, uint32_t kind,
                 const char *reason) {
    input next = {.from = from, .kind = reached->kind, .reason = reached->reason};
    if (kind > next.kind) {
        next.kind = kind;
        next.reason = reason;
    }
    S2X_PUSH(work->context, work->pending) = next;
}

/* Valid SQL has no ambiguous name. So if another name proves that one candidate exists, it is
 * the one. */
static void push_candidates(origin_store *work, const input *reached) {
    origin *proven = NULL;
    uint32_t count = 0;
    for (const input *part = reached->from->inputs; part; part = part->next) {
        proven = part->from->proven ? part->from : proven;
        count += part->from->proven;
    }
    if (count == 1) {
        push(work, reached, proven, S2X_FLOW_DIRECT, NULL);
        return;
    }
    for (const input *part = reached->from->inputs; part; part = part->next) {
        push(work, reached, part->from, S2X_FLOW_UNKNOWN,
             "the name could belong to more than one source");
    }
}

static bool is_proven(const origin *column) {
    bool proven = column->proven;
    for (const input *part = column->form == ORIGIN_CHOICE ? column->inputs : NULL; part;
         part = part->next) {
        proven |= part->from->proven;
    }
    return proven;
}

static void push_parts(origin_store *work, const input *reached) {
    const origin *whole = reached->from;
    if (whole->form == ORIGIN_CHOICE && !whole->summarized) {
        push_candidates(work, reached);
        return;
    }
    if (whole->form == ORIGIN_PENDING && !whole->summarized) {
        const input *witness = whole->inputs;
        const input *chosen = is_proven(witness->from) ? witness->next : witness->next->next;
        push(work, reached, chosen->from, S2X_FLOW_DIRECT, NULL);
        return;
    }
    for (const input *part = whole->summarized ? whole->leaves : whole->inputs; part;
         part = part->next) {
        push(work, reached, part->from, part->kind, part->reason);
    }
    bool by_fields = whole->form == ORIGIN_STRUCT && !whole->summarized;
    for (uint32_t left = by_fields ? whole->fields->fields.count : 0; left; left--) {
        push(work, reached, whole->fields->fields.items[left - 1].value, S2X_FLOW_DIRECT, NULL);
    }
}

static void describe_leaf(s2x_flow *flow, const input *reached) {
    const origin *leaf = reached->from;
    flow->source_table = leaf->table;
    flow->source_column = leaf->name;
    flow->kind = leaf->form == ORIGIN_COLUMN ? reached->kind : S2X_FLOW_UNKNOWN;
    if (leaf->form == ORIGIN_TABLE) {
        flow->reason = "the columns of the source are not known";
    } else if (flow->kind == S2X_FLOW_UNKNOWN) {
        flow->reason = leaf->reason ? leaf->reason : reached->reason;
    }
}

/* Whether `reached` says something new about its origin on this walk. */
static bool mark_visit(origin_store *work, const input *reached) {
    origin *value = reached->from;
    bool always_unknown = value->form == ORIGIN_TABLE || value->form == ORIGIN_UNKNOWN;
    uint8_t bit = (uint8_t)(1 << (always_unknown ? S2X_FLOW_UNKNOWN : reached->kind));
    uint8_t visited = value->visit == work->visit ? value->visited_kinds : 0;
    value->visit = work->visit;
    value->visited_kinds = visited | bit;
    return !(visited & bit);
}

static void begin_walk(origin_store *work, origin *value) {
    work->visit++;
    work->pending.count = 0;
    S2X_PUSH(work->context, work->pending) = (input){.from = value};
}

/* Takes one step, and tells whether `reached` is a new leaf. */
static bool take_step(origin_store *work, input *reached) {
    *reached = work->pending.items[--work->pending.count];
    if (!mark_visit(work, reached)) {
        return false;
    }
    if (reached->from->form > ORIGIN_UNKNOWN) {
        push_parts(work, reached);
        return false;
    }
    return true;
}

/* Whether the walk has a next step, to an origin that is not known to have too many leaves. */
static bool may_untangle(const origin_store *work) {
    return work->pending.count && !work->pending.items[work->pending.count - 1].from->tangled;
}

void origin_summarize(origin_store *work, origin *value) {
    enum { MOST_LEAVES = 32, MOST_STEPS = 256 };
    input leaves[MOST_LEAVES];
    uint32_t count = 0;
    if (value->summarized || value->tangled || value->form <= ORIGIN_UNKNOWN) {
        return;
    }
    begin_walk(work, value);
    for (uint32_t steps = 0; may_untangle(work) && steps < MOST_STEPS && count < MOST_LEAVES;
         steps++) {
        count += take_step(work, &leaves[count]);
    }
    if (work->pending.count) {
        value->tangled = true;
        return;
    }
    input *kept = S2X_SCRATCH(work->context, input, count);
    for (uint32_t index = 0; index < count; index++) {
        kept[index] = leaves[index];
        kept[index].next = value->leaves;
        value->leaves = &kept[index];
    }
    value->summarized = true;
}

/* Unknown leaves count as one, since each pass of a loop may make new ones. */
static uint64_t count_leaves(origin_store *work, origin *value) {
    uint64_t count = 0;
    bool unknown = false;
    for (begin_walk(work, value); work->pending.count && budget_spend(work, 1);) {
        input reached;
        if (take_step(work, &reached)) {
            bool lasting = reached.from->form != ORIGIN_UNKNOWN || reached.from->sinks;
            count += lasting;
            unknown |= !lasting;
        }
    }
    return count + unknown;
}

bool origin_has_sources(origin_store *work, origin *value) {
    return count_leaves(work, value) > 0;
}

static uint64_t weight_at_depth(origin_store *work, origin *value, uint32_t depth) {
    const shape *fields = depth <= STRUCT_DEPTH_LIMIT ? origin_fields(work, value) : NULL;
    uint64_t weight = 1 + count_leaves(work, value);
    for (uint32_t index = 0; fields && index < fields->fields.count && work->budget >= 0; index++) {
        weight += weight_at_depth(work, fields->fields.items[index].value, depth + 1);
    }
    return weight;
}

uint64_t origin_weight(origin_store *work, origin *value) {
    return weight_at_depth(work, value, 0);
}

const s2x_flow *origin_sources(origin_store *work, origin *value) {
    /* In a chain of functions, each has the sources of all before it. */
    enum { MOST_SOURCES = 256 };
    s2x_flow *first = NULL;
    s2x_flow **link = &first;
    uint32_t count = 0;
    for (begin_walk(work, value); work->pending.count && count <= MOST_SOURCES;) {
        input reached;
        if (!take_step(work, &reached)) {
            continue;
        }
        if (++count > MOST_SOURCES) {
            reached.from = origin_unknown(work, all_columns(), "a function has too many sources");
        }
        *link = S2X_NEW(work->context, s2x_flow, 1);
        describe_leaf(*link, &reached);
        link = &(*link)->next;
    }
    return first;
}

void add_flows(origin_store *work, s2x_statement *statement, const s2x_object *table,
               s2x_text column, origin *value) {
    for (begin_walk(work, value); work->pending.count;) {
        input reached;
        if (!take_step(work, &reached)) {
            continue;
        }
        /* A parameter that CALL passes on stays unknown, or sinks would pile up along the calls. */
        if (reached.from->sinks && statement->kind != S2X_STATEMENT_CALL) {
            sink *added = S2X_NEW(work->context, sink, 1);
            *added = (sink){*reached.from->sinks, table, column};
            *reached.from->sinks = added;
        } else {
            s2x_flow *flow = work->context->host->add_flow(work->context, statement);
            flow->table = table;
            flow->column = column;
            describe_leaf(flow, &reached);
        }
    }
}
