/* Walks from an origin to its leaves, without recursion. A path is as weak as its weakest step, in
 * the order direct, indirect, filter, unknown. Its clause is that of the first step that made it so
 * weak: a CASE condition inside a WHERE counts as the WHERE. */
#include "lineage/origins.h"

/* In an origin's `visited`: it was reached with no clause. */
enum { NO_CLAUSE = 1 << 7 };

static void push(origin_store *work, const input *reached, const input *step) {
    input next = *reached;
    next.from = step->from;
    if (step->kind > next.kind) {
        next.kind = step->kind;
        next.reason = step->reason;
        next.clauses =
            step->kind == S2X_FLOW_UNKNOWN && next.clauses ? next.clauses : step->clauses;
    } else if (!next.clauses && (step->kind == next.kind || next.kind == S2X_FLOW_UNKNOWN)) {
        next.clauses = step->clauses;
    }
    S2X_PUSH(work->context, work->pending) = next;
}

static void push_direct(origin_store *work, const input *reached, origin *from) {
    push(work, reached, &(input){.from = from});
}

/* A name could belong to several tables, but valid SQL has no ambiguous name. So if `t.a` is
 * written elsewhere in the statement, a bare `a` is that column too. */
static void push_candidates(origin_store *work, const input *reached) {
    origin *proven = NULL;
    uint32_t count = 0;
    for (const input *part = reached->from->inputs; part; part = part->next) {
        proven = part->from->proven ? part->from : proven;
        count += part->from->proven;
    }
    if (count == 1) {
        push_direct(work, reached, proven);
        return;
    }
    for (const input *part = reached->from->inputs; part; part = part->next) {
        push(work, reached,
             &(input){.from = part->from,
                      .kind = S2X_FLOW_UNKNOWN,
                      .reason = "the name could belong to more than one source"});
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
        push_direct(work, reached, chosen->from);
        return;
    }
    for (const input *part = whole->summarized ? whole->leaves : whole->inputs; part;
         part = part->next) {
        push(work, reached, part);
    }
    bool by_fields = whole->form == ORIGIN_STRUCT && !whole->summarized;
    for (uint32_t left = by_fields ? whole->fields->fields.count : 0; left; left--) {
        push_direct(work, reached, whole->fields->fields.items[left - 1].value);
    }
}

/* The clauses through which this walk has reached an origin, with this kind of flow. */
static uint8_t *visits_of(const input *reached) {
    origin *value = reached->from;
    bool always_unknown = value->form == ORIGIN_TABLE || value->form == ORIGIN_UNKNOWN;
    return &value->visited[always_unknown ? S2X_FLOW_UNKNOWN : reached->kind];
}

static void begin_walk(origin_store *work, origin *value) {
    work->visit++;
    work->pending.count = 0;
    S2X_PUSH(work->context, work->pending) = (input){.from = value};
}

/* Takes one step, and tells whether `reached` is a new leaf. */
static bool take_step(origin_store *work, input *reached) {
    *reached = work->pending.items[--work->pending.count];
    origin *value = reached->from;
    bool is_leaf = value->form <= ORIGIN_UNKNOWN;
    if (value->visit != work->visit) {
        value->visit = work->visit;
        memset(value->visited, 0, sizeof value->visited);
    }
    uint8_t plain = is_leaf && reached->kind == S2X_FLOW_FILTER ? S2X_CLAUSE_FILTER : NO_CLAUSE;
    uint8_t *visits = visits_of(reached);
    uint8_t before = *visits;
    *visits |= reached->clauses ? reached->clauses : plain;
    if (!is_leaf && *visits != before) {
        push_parts(work, reached);
    }
    return is_leaf && !before;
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
        kept[index].clauses = *visits_of(&leaves[index]) & ~NO_CLAUSE;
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

input_list origin_leaves(origin_store *work, origin *value, uint32_t most) {
    work->leaves.count = 0;
    for (begin_walk(work, value); work->pending.count && work->leaves.count < most;) {
        input reached;
        if (take_step(work, &reached)) {
            S2X_PUSH(work->context, work->leaves) = reached;
        }
    }
    for (uint32_t index = 0; index < work->leaves.count; index++) {
        input *leaf = &work->leaves.items[index];
        leaf->clauses = *visits_of(leaf) & ~NO_CLAUSE;
    }
    return work->leaves;
}
