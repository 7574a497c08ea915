/* Sorts the program to meet its constraints, and moves nothing that need not move.
 *
 * What is sorted is a unit: a whole file, as a rule. But if a.sql needs a table of b.sql, and b.sql
 * needs another of a.sql, no order of files will do, so each of their actions becomes a unit. Units
 * that still need each other keep the order that they had. */
#include "graph.h"
#include "program.h"

/* Units are numbered in the order of their actions' positions. */
typedef struct {
    uint32_t *of_position;
    uint32_t count;
} unit_map;

/* `split` says, by position, which actions are units of their own; NULL for none. */
static unit_map make_units(const program *whole, const bool *split) {
    unit_map units = {S2X_SCRATCH(whole->context, uint32_t, whole->count), 0};
    for (uint32_t position = 0; position < whole->count; position++) {
        bool starts = !position || (split && split[position]) ||
                      whole->actions[position]->file != whole->actions[position - 1]->file;
        units.count += starts;
        units.of_position[position] = units.count - 1;
    }
    return units;
}

/* Actions whose order the user gave take no constraints, so the sort leaves them first. */
static bool applies(const program *whole, const constraint *rule) {
    return rule->after >= whole->pinned_count;
}

static order_graph make_graph(const program *whole, const constraint_list *constraints,
                              unit_map units) {
    order_graph order = {.context = whole->context, .node_count = units.count};
    for (uint32_t index = 0; index < constraints->count; index++) {
        const constraint *rule = &constraints->items[index];
        if (applies(whole, rule)) {
            graph_add(&order, units.of_position[rule->before], units.of_position[rule->after],
                      rule->firm);
        }
    }
    return order;
}

static bool *find_files_on_cycles(const program *whole, const constraint_list *constraints) {
    unit_map files = make_units(whole, NULL);
    order_graph order = make_graph(whole, constraints, files);
    const uint32_t *component = graph_components(&order, true);
    uint32_t *sizes = S2X_SCRATCH(whole->context, uint32_t, files.count);
    for (uint32_t file = 0; file < files.count; file++) {
        sizes[component[file]]++;
    }
    bool *split = S2X_SCRATCH(whole->context, bool, whole->count);
    for (uint32_t position = 0; position < whole->count; position++) {
        split[position] = sizes[component[files.of_position[position]]] > 1;
    }
    return split;
}

/* A cycle of firm arcs can't be met. Its arcs are replaced by a chain, in the order of paths. */
static void straighten_cycles(order_graph *order) {
    const uint32_t *component = graph_components(order, true);
    uint32_t kept = 0;
    for (uint32_t index = 0; index < order->arcs.count; index++) {
        order_arc link = order->arcs.items[index];
        if (component[link.from] != component[link.to]) {
            order->arcs.items[kept++] = link;
        }
    }
    order->arcs.count = kept;
    uint32_t *latest = S2X_SCRATCH(order->context, uint32_t, order->node_count); /* plus one */
    for (uint32_t unit = 0; unit < order->node_count; unit++) {
        if (latest[component[unit]]) {
            graph_add(order, latest[component[unit]] - 1, unit, true);
        }
        latest[component[unit]] = unit + 1;
    }
}

/* When a cycle forces a guess to be dropped, one that reverses the order of paths goes first. So an
 * arc that agrees with that order becomes firm, unless it is on a cycle even without the reversing
 * guesses. This keeps `9_cleanup.sql` after the files whose tables it drops. */
static void stiffen_sorted_arcs(order_graph *order) {
    order_graph surer = {.context = order->context, .node_count = order->node_count};
    for (uint32_t index = 0; index < order->arcs.count; index++) {
        order_arc link = order->arcs.items[index];
        if (link.firm || link.from < link.to) {
            graph_add(&surer, link.from, link.to, true);
        }
    }
    const uint32_t *component = graph_components(&surer, true);
    for (uint32_t index = 0; index < order->arcs.count; index++) {
        order_arc *link = &order->arcs.items[index];
        link->firm |= link->from < link->to && component[link->from] != component[link->to];
    }
}

/* The new position of each action, by its old one. */
static uint32_t *sort_positions(const program *whole, const constraint_list *constraints,
                                const bool *split) {
    unit_map units = make_units(whole, split);
    order_graph order = make_graph(whole, constraints, units);
    uint32_t *starts = S2X_SCRATCH(whole->context, uint32_t, units.count + 1);
    for (uint32_t position = 0; position < whole->count; position++) {
        uint32_t unit = units.of_position[position];
        starts[unit + 1] = position + 1;
        if (position && whole->actions[position]->file == whole->actions[position - 1]->file) {
            graph_add(&order, units.of_position[position - 1], unit, false);
        }
    }
    straighten_cycles(&order);
    stiffen_sorted_arcs(&order);
    const uint32_t *sorted = graph_sort(&order);
    uint32_t *moved_to = S2X_SCRATCH(whole->context, uint32_t, whole->count);
    for (uint32_t index = 0, next = 0; index < units.count; index++) {
        for (uint32_t old = starts[sorted[index]]; old < starts[sorted[index] + 1]; old++) {
            moved_to[old] = next++;
        }
    }
    return moved_to;
}

static void warn_of_cycle(const program *whole, const constraint *rule) {
    s2x_context *context = whole->context;
    const s2x_action *creator = whole->actions[rule->before];
    s2x_warn(context, "DEPENDENCY_CYCLE",
             s2x_at(whole->actions[rule->after]->file, rule->cause->span.start),
             "%s is created at %s:%u, which in turn waits for this statement; this one runs first, "
             "and sees what an earlier run left",
             s2x_name_string(context, &context->run->objects[rule->resource]->name),
             creator->file->path, creator->first->line);
}

static void keep_later_wait(creator_wait *kept, creator_wait other, const uint32_t *moved_to) {
    if (!kept->cause || moved_to[kept->creator->position] < moved_to[other.creator->position]) {
        *kept = other;
    }
}

/* Between files that need each other nothing is certain: one may have read the last run's table. */
static void note_move(program *whole, const constraint *rule, const uint32_t *moved_to,
                      const bool *split) {
    file_move *move = &whole->moves[whole->actions[rule->after]->file->index];
    creator_wait wait = {rule->cause, whole->context->run->objects[rule->resource],
                         whole->actions[rule->before]};
    keep_later_wait(&move->last, wait, moved_to);
    if (!rule->certain || (split[rule->before] && split[rule->after])) {
        keep_later_wait(&move->guessed, wait, moved_to);
    }
}

/* Notes the files that moved for a creator, and warns of those that could not. */
static void review_constraints(program *whole, const constraint_list *constraints,
                               const uint32_t *moved_to, const bool *split) {
    const constraint **unmet = S2X_SCRATCH(whole->context, const constraint *, whole->count);
    for (uint32_t index = 0; index < constraints->count; index++) {
        const constraint *rule = &constraints->items[index];
        if (!rule->cause || !applies(whole, rule)) {
            continue;
        }
        if (moved_to[rule->before] > moved_to[rule->after]) {
            bool repeat = unmet[rule->after] && unmet[rule->after]->before == rule->before;
            unmet[rule->after] = rule;
            if (rule->firm && !repeat) {
                warn_of_cycle(whole, rule);
            }
        } else if (rule->before > rule->after) {
            note_move(whole, rule, moved_to, split);
        }
    }
}

void program_reorder(program *whole, const constraint_list *constraints) {
    const bool *split = find_files_on_cycles(whole, constraints);
    const uint32_t *moved_to = sort_positions(whole, constraints, split);
    review_constraints(whole, constraints, moved_to, split);
    s2x_action **before = S2X_SCRATCH(whole->context, s2x_action *, whole->count);
    memcpy(before, whole->actions, whole->count * sizeof before[0]);
    for (uint32_t old = 0; old < whole->count; old++) {
        before[old]->position = moved_to[old];
        whole->actions[moved_to[old]] = before[old];
    }
}
