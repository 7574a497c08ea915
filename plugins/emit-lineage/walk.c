#include "walk.h"

typedef struct walker {
    graph *lineage;
    walk_plan plan;
    vertex_list reached; /* what the walk goes on from, nearest first */
    vertex_list *picked;
} walker;

/* Selects a vertex without going on from it. */
static void pick(walker *walk, vertex *found) {
    S2X_PUSH(walk->lineage->context, *walk->picked) = found;
}

static void reach(walker *walk, vertex *found) {
    if (found->visit != walk->lineage->visit) {
        found->visit = walk->lineage->visit;
        S2X_PUSH(walk->lineage->context, walk->reached) = found;
        pick(walk, found);
    }
}

static void follow_arcs(walker *walk, vertex *from) {
    direction way = walk->plan.way;
    if (from->followed == walk->lineage->visit) {
        return;
    }
    from->followed = walk->lineage->visit;
    for (const arc *link = from->first[way]; link; link = link->next[way]) {
        reach(walk, link->end[way]);
    }
}

/* ---- Fields. `info.city` shares data with `info` and with `info.city.zip`, but not with
 * `info.clerk`. So the walk follows the arcs of those, but does not go on to their own fields. */

static void follow_fields(walker *walk, const vertex *whole) {
    for (vertex *field = whole->first_part; field; field = field->next_part) {
        pick(walk, field);
        follow_arcs(walk, field);
        follow_fields(walk, field);
    }
}

static void follow_wholes(walker *walk, const vertex *field) {
    for (vertex *whole = field->whole; whole; whole = whole->whole) {
        if (whole->first[walk->plan.way]) {
            pick(walk, whole);
            follow_arcs(walk, whole);
        }
    }
}

void graph_join_selected_fields(graph *lineage) {
    const vertex_list *columns = &lineage->columns.vertices;
    for (uint32_t index = 0; index < columns->count; index++) {
        vertex *field = columns->items[index];
        vertex *whole = field->whole;
        while (whole && !whole->selected) {
            whole = whole->whole;
        }
        if (whole && field->selected) {
            bool fills = field->has_sources; /* else it is only taken out of the whole */
            graph_imply_arc(lineage, fills ? field : whole, fills ? whole : field, S2X_FLOW_DIRECT);
        }
    }
}

/* ---- Columns that are not known ------------------------------------------------------------- */

static bool has_own_sources(const graph *lineage, const vertex *table, const vertex *namesake) {
    while (namesake->whole) {
        namesake = namesake->whole;
    }
    const vertex *column = graph_find_column(lineage, table, namesake->column);
    return column && column->has_sources;
}

/* After `CREATE TABLE t AS SELECT * FROM s` with the columns of `s` unknown, the only arc is from
 * s.* to t.*. A walk from s.a crosses it to t.a, and back again if t.a has no sources of its own.
 * Where the `*` goes into one column, as with TO_JSON_STRING(s), so does s.a. */
static void cross_stars(walker *walk, const vertex *column) {
    direction way = walk->plan.way;
    vertex *star = graph_find_column(walk->lineage, column->table, s2x_text_from("*"));
    for (const arc *link = star ? star->first[way] : NULL; link; link = link->next[way]) {
        vertex *other = link->end[way];
        const vertex *filled = link->end[DOWNSTREAM];
        if (link->kind != S2X_FLOW_UNKNOWN ||
            (is_star(filled) && has_own_sources(walk->lineage, filled->table, column))) {
            continue;
        }
        pick(walk, star);
        pick(walk, other);
        bool by_name =
            is_star(other) && !flow_picks_rows(walk->lineage->flows.items[link->flow].flow);
        reach(walk, by_name ? graph_column(walk->lineage, other->table, column->column) : other);
    }
}

/* ---- Filters. What picks the rows of a table affects each of its columns, and the rows of each
 * table that reads it. Those arcs are many, so they are added only where a walk needs them. */

static vertex *rows_of(graph *lineage, vertex *table) {
    return graph_column(lineage, table, s2x_text_from("*"));
}

static void tie_to_rows(graph *lineage, vertex *column) {
    if (!column->tied_to_rows && !is_star(column)) {
        column->tied_to_rows = true;
        graph_imply_arc(lineage, rows_of(lineage, column->table), column, S2X_FLOW_FILTER);
    }
}

static void tie_neighbours(graph *lineage, const vertex *table, direction way) {
    for (arc *link = table->first[way]; link; link = link->next[way]) {
        vertex *source = link->end[UPSTREAM];
        vertex *reader = link->end[DOWNSTREAM];
        if (!link->passes_rows && source != reader && (way == DOWNSTREAM || source->filtered)) {
            link->passes_rows = true;
            graph_imply_arc(lineage, rows_of(lineage, source), rows_of(lineage, reader),
                            S2X_FLOW_FILTER);
        }
    }
}

static void follow_rows(walker *walk, vertex *rows) {
    if (rows->followed == walk->lineage->visit) {
        return;
    }
    tie_neighbours(walk->lineage, rows->table, walk->plan.way);
    vertex *column = walk->plan.way == DOWNSTREAM ? rows->table->first_part : NULL;
    for (; column; column = column->next_part) {
        tie_to_rows(walk->lineage, column);
    }
    follow_arcs(walk, rows);
}

/* ---- The walk ------------------------------------------------------------------------------- */

static void follow_column(walker *walk, vertex *column) {
    if (walk->plan.through_filters && walk->plan.way == UPSTREAM && column->table->filtered) {
        tie_to_rows(walk->lineage, column);
        follow_rows(walk, rows_of(walk->lineage, column->table));
    }
    follow_arcs(walk, column);
    follow_fields(walk, column);
    follow_wholes(walk, column);
    cross_stars(walk, column);
}

void graph_walk(graph *lineage, vertex_list seeds, walk_plan plan, vertex_list *picked) {
    walker walk = {lineage, plan, .picked = picked};
    lineage->visit++;
    for (uint32_t index = 0; index < seeds.count; index++) {
        reach(&walk, seeds.items[index]);
    }
    uint32_t seed_count = walk.reached.count;
    for (uint32_t next = 0; plan.depth && next < walk.reached.count; plan.depth--) {
        for (uint32_t level_end = walk.reached.count; next < level_end; next++) {
            vertex *from = walk.reached.items[next];
            if (from->table && !is_star(from)) {
                follow_column(&walk, from);
            } else if (from->table && plan.through_filters) {
                follow_rows(&walk, from);
            } else if (!from->table || next < seed_count) { /* no one value goes on from a `*` */
                follow_arcs(&walk, from);
            }
        }
    }
}
