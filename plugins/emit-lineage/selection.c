/* Narrows the graph to what `select` names.
 *
 *     selection := intersection (" " intersection)*
 *     intersection := selector ("," selector)*
 *     selector := "@" pattern | [[depth] "+"] pattern ["+" [depth]]
 *
 * A pattern names tables, or else columns. Backticks protect what they hold. */
#include "selection.h"

#include "walk.h"

#include <fnmatch.h>

typedef struct selector {
    const char *pattern;
    uint32_t depth[2];
    bool with_inputs; /* "@": also all that the downstream tables need */
} selector;

typedef struct chooser {
    graph *lineage;
    s2x_context *context;
    const s2x_value *value;
    vertex_list picked; /* by the current selector */
    uint32_t part;      /* how many selectors of the current intersection came before it */
    bool looks[2];
    bool names_tables;
    bool through_filters;
} chooser;

/* ---- Reading selectors ---------------------------------------------------------------------- */

/* Removes and returns the text up to the first of `separators` outside backticks. */
static s2x_text take_until(s2x_text *rest, const char *separators) {
    size_t size = 0;
    for (bool quoted = false; size < rest->size; size++) {
        quoted ^= rest->data[size] == '`';
        if (!quoted && strchr(separators, rest->data[size])) {
            break;
        }
    }
    s2x_text taken = {rest->data, size};
    size += size < rest->size;
    *rest = (s2x_text){rest->data + size, rest->size - size};
    return taken;
}

static uint32_t parse_depth(const char *digits, size_t count) {
    uint64_t depth = count ? 0 : ANY_DEPTH;
    for (size_t index = 0; index < count && depth < ANY_DEPTH; index++) {
        depth = depth * 10 + (uint64_t)(digits[index] - '0');
    }
    return depth < ANY_DEPTH ? (uint32_t)depth : ANY_DEPTH;
}

static selector parse_selector(s2x_context *context, s2x_text text) {
    selector parsed = {0};
    size_t start = 0;
    size_t end = text.size;
    size_t plus = 0;
    while (plus < end && s2x_is_digit(text.data[plus])) {
        plus++;
    }
    if (end && text.data[0] == '@') {
        parsed.with_inputs = true;
        parsed.depth[DOWNSTREAM] = ANY_DEPTH;
        start = 1;
    } else if (plus + 1 < end && text.data[plus] == '+') {
        parsed.depth[UPSTREAM] = parse_depth(text.data, plus);
        start = plus + 1;
    }
    size_t digits = end;
    while (digits > start && s2x_is_digit(text.data[digits - 1])) {
        digits--;
    }
    if (digits > start && text.data[digits - 1] == '+') {
        parsed.depth[DOWNSTREAM] = parse_depth(text.data + digits, end - digits);
        end = digits - 1;
    }
    s2x_buffer pattern = {.context = context};
    for (bool quoted = false; start < end; start++) {
        char byte = text.data[start];
        if (byte == '`') {
            quoted = !quoted;
            continue;
        }
        if (quoted && strchr("*?[\\", byte)) {
            s2x_append_byte(&pattern, '\\');
        }
        s2x_append_byte(&pattern, byte);
    }
    parsed.pattern = s2x_buffer_text(&pattern).data;
    return parsed;
}

/* ---- Matching names ------------------------------------------------------------------------- */

/* The leading parts of a name may be left out: `orders` fits `acme.shop.orders`. */
static bool name_fits(const char *pattern, const char *name) {
    while (fnmatch(pattern, name, 0) != 0) {
        name = strchr(name, '.');
        if (!name++) {
            return false;
        }
    }
    return true;
}

static vertex_list find_tables(const chooser *choice, const char *pattern) {
    vertex_list found = {0};
    const vertex_list *tables = &choice->lineage->tables.vertices;
    for (uint32_t index = 0; index < tables->count; index++) {
        if (name_fits(pattern, tables->items[index]->name.data)) {
            S2X_PUSH(choice->context, found) = tables->items[index];
        }
    }
    return found;
}

/* Whether a `*` that could not be expanded leads to or from the table. */
static bool has_unlisted_columns(const chooser *choice, const vertex *table) {
    const vertex *star = graph_find_column(choice->lineage, table, s2x_text_from("*"));
    for (direction way = UPSTREAM; star && way <= DOWNSTREAM; way++) {
        for (const arc *link = star->first[way]; link; link = link->next[way]) {
            if (link->kind == S2X_FLOW_UNKNOWN) {
                return true;
            }
        }
    }
    return false;
}

/* The pattern names tables up to `dot`, and their columns or fields after it. */
static vertex_list find_columns_after(const chooser *choice, const char *pattern, const char *dot) {
    vertex_list found = {0};
    graph *lineage = choice->lineage;
    graph_add_columns(lineage);
    vertex_list tables =
        find_tables(choice, s2x_format(choice->context, "%.*s", (int)(dot - pattern), pattern));
    uint32_t visit = ++lineage->visit;
    for (uint32_t index = 0; index < tables.count; index++) {
        tables.items[index]->visit = visit;
        if (!strpbrk(dot, "*?[\\") && has_unlisted_columns(choice, tables.items[index])) {
            graph_column(lineage, tables.items[index], s2x_text_from(dot + 1));
        }
    }
    for (uint32_t index = 0; tables.count && index < lineage->columns.vertices.count; index++) {
        vertex *column = lineage->columns.vertices.items[index];
        const char *name = column->name.data + column->table->name.size + 1;
        if (column->table->visit == visit && fnmatch(dot + 1, name, FNM_CASEFOLD) == 0) {
            S2X_PUSH(choice->context, found) = column;
        }
    }
    return found;
}

static vertex_list find_columns(const chooser *choice, const char *pattern) {
    vertex_list found = {0};
    for (size_t size = strlen(pattern); size-- && !found.count;) {
        if (pattern[size] == '.') {
            found = find_columns_after(choice, pattern, pattern + size);
        }
    }
    return found;
}

static s2x_status reject_pattern(const chooser *choice, const char *pattern) {
    const graph *lineage = choice->lineage;
    const layer *layers[] = {&lineage->tables, &lineage->columns};
    S2X_ARRAY(const char *) names = {0};
    for (size_t which = 0; which < S2X_COUNT(layers); which++) {
        for (uint32_t index = 0; index < layers[which]->vertices.count; index++) {
            const char *name = layers[which]->vertices.items[index]->name.data;
            for (const char *dot = name; dot; dot = strchr(name, '.')) {
                name = dot + (*dot == '.');
                S2X_PUSH(choice->context, names) = name;
            }
        }
    }
    const char *nearest = s2x_text_nearest(s2x_text_from(pattern), names.items, names.count);
    return s2x_reject(choice->context, choice->value, "no table or column matches '%s'%s", pattern,
                      nearest ? s2x_format(choice->context, "; did you mean '%s'?", nearest) : "");
}

/* ---- Picking -------------------------------------------------------------------------------- */

static void walk(chooser *choice, vertex_list seeds, direction way, uint32_t depth) {
    graph_walk(choice->lineage, seeds, (walk_plan){way, depth, choice->through_filters},
               &choice->picked);
}

static s2x_status pick(chooser *choice, s2x_text text) {
    selector wanted = parse_selector(choice->context, text);
    vertex_list seeds = find_tables(choice, wanted.pattern);
    choice->names_tables |= seeds.count > 0;
    if (!seeds.count) {
        seeds = find_columns(choice, wanted.pattern);
        /* A column alone would show nothing, so it comes with its sources. */
        wanted.depth[UPSTREAM] += !wanted.depth[UPSTREAM] && !wanted.depth[DOWNSTREAM];
    }
    if (!seeds.count) {
        return reject_pattern(choice, wanted.pattern);
    }
    choice->picked = (vertex_list){0};
    for (direction way = UPSTREAM; way <= DOWNSTREAM; way++) {
        walk(choice, seeds, way, wanted.depth[way]);
        choice->looks[way] |= wanted.depth[way] > 0;
    }
    if (wanted.with_inputs) {
        walk(choice, choice->picked, UPSTREAM, ANY_DEPTH);
    }
    return S2X_OK;
}

static s2x_status select_intersection(chooser *choice, s2x_text text) {
    vertex_list first = {0};
    for (choice->part = 0; text.size; choice->part++) {
        s2x_status status = pick(choice, take_until(&text, ","));
        if (status != S2X_OK) {
            return status;
        }
        first = choice->part ? first : choice->picked;
        for (uint32_t index = 0; index < choice->picked.count; index++) {
            vertex *picked = choice->picked.items[index];
            picked->matches += picked->matches == choice->part;
        }
    }
    for (uint32_t index = 0; index < first.count; index++) {
        first.items[index]->selected |= first.items[index]->matches == choice->part;
        first.items[index]->matches = 0;
    }
    return S2X_OK;
}

/* ---- What follows from the chosen vertices -------------------------------------------------- */

static bool any_selected(const vertex_list *list) {
    for (uint32_t index = 0; index < list->count; index++) {
        if (list->items[index]->selected) {
            return true;
        }
    }
    return false;
}

static bool column_selected(const graph *lineage, const s2x_object *table, s2x_text name,
                            s2x_text field) {
    const vertex *column = graph_find_column(lineage, graph_vertex(lineage, table),
                                             column_path(lineage->context, name, field));
    return column && column->selected;
}

static bool flow_selected(const graph *lineage, const s2x_flow *flow) {
    return graph_vertex(lineage, flow->table)->selected ||
           (column_selected(lineage, flow->table, flow->column, flow->field) &&
            (!graph_vertex(lineage, flow->source_table) ||
             column_selected(lineage, flow->source_table, flow->source_column,
                             flow->source_field)));
}

static void select_step(graph *lineage, uint32_t index) {
    lineage_step *steps = lineage->steps.items;
    steps[index].selected = steps[steps[index].top].selected = true;
}

/* A chosen table brings the statements that write it, and those that write nothing but read it. */
static void select_steps(graph *lineage, uint32_t top) {
    lineage_step *steps = lineage->steps.items;
    bool block_writes = graph_whole_step(lineage, &steps[top]).writes.count;
    for (uint32_t index = top; index < steps[top].end; index++) {
        steps[index].selected = false;
        if (any_selected(block_writes ? &steps[index].writes : &steps[index].reads)) {
            select_step(lineage, index);
        }
    }
}

/* A chosen table brings all of its flows. Chosen columns bring the flows between them, and their
 * tables. */
static void select_the_rest(graph *lineage) {
    for (uint32_t top = 0; top < lineage->steps.count; top = lineage->steps.items[top].end) {
        select_steps(lineage, top);
    }
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        column_flow *entry = &lineage->flows.items[index];
        entry->selected = flow_selected(lineage, entry->flow);
        if (entry->selected) {
            select_step(lineage, entry->step);
        }
    }
    for (uint32_t index = 0; index < lineage->columns.vertices.count; index++) {
        const vertex *column = lineage->columns.vertices.items[index];
        column->table->selected |= column->selected;
    }
    graph_join_selected_fields(lineage);
}

s2x_status graph_select(graph *lineage, const s2x_value *selectors, bool through_filters) {
    chooser choice = {lineage, lineage->context, .through_filters = through_filters};
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        lineage->tables.vertices.items[index]->selected = false;
    }
    for (choice.value = selectors; choice.value; choice.value = choice.value->next) {
        s2x_text rest = s2x_text_trim(s2x_text_from(choice.value->text));
        if (!rest.size) {
            return s2x_reject(choice.context, choice.value, "the selection is empty");
        }
        while (rest.size) {
            s2x_status status = select_intersection(&choice, take_until(&rest, " \t\n"));
            if (status != S2X_OK) {
                return status;
            }
        }
    }
    select_the_rest(lineage);
    lineage->columns_chosen = !choice.names_tables;
    lineage->reading_way =
        choice.looks[DOWNSTREAM] && !choice.looks[UPSTREAM] ? DOWNSTREAM : UPSTREAM;
    return S2X_OK;
}
