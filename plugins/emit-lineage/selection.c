/* Narrows the graph to what `select` names.
 *
 *     selection := intersection (" " intersection)*
 *     intersection := selector ("," selector)*
 *     selector := "@" pattern | [[depth] "+"] pattern ["+" [depth]]
 *
 * A pattern names tables, or else columns. Backticks protect what they hold. */
#include "selection.h"

#include <fnmatch.h>

#define ANY_DEPTH UINT32_MAX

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

static vertex *star_of(const chooser *choice, const vertex *table) {
    return s2x_map_get(&choice->lineage->column_names[table->index], s2x_text_from("*"));
}

/* Whether a `*` that could not be expanded leads to or from the table. */
static bool has_unlisted_columns(const chooser *choice, const vertex *table) {
    const vertex *star = star_of(choice, table);
    for (direction way = UPSTREAM; star && way <= DOWNSTREAM; way++) {
        for (const arc *link = star->first[way]; link; link = link->next[way]) {
            if (link->kind == S2X_FLOW_UNKNOWN) {
                return true;
            }
        }
    }
    return false;
}

static vertex_list find_columns(const chooser *choice, const char *pattern) {
    vertex_list found = {0};
    const char *dot = strrchr(pattern, '.');
    if (!dot) {
        return found;
    }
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
    for (uint32_t index = 0; index < lineage->columns.vertices.count; index++) {
        vertex *column = lineage->columns.vertices.items[index];
        const char *name = column->name.data + column->table->name.size + 1;
        if (column->table->visit == visit && fnmatch(dot + 1, name, FNM_CASEFOLD) == 0) {
            S2X_PUSH(choice->context, found) = column;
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

/* ---- Walking -------------------------------------------------------------------------------- */

static void reach(const chooser *choice, vertex_list *reached, vertex *found) {
    if (found->visit != choice->lineage->visit) {
        found->visit = choice->lineage->visit;
        S2X_PUSH(choice->context, *reached) = found;
    }
}

static bool has_own_sources(const chooser *choice, const vertex *table, s2x_text name) {
    const vertex *column = s2x_map_get(&choice->lineage->column_names[table->index], name);
    return column && column->first[UPSTREAM];
}

/* A column may be among those of a `*` that could not be expanded. It then goes wherever that `*`
 * goes, as into TO_JSON_STRING(s). With no sources of its own, it comes from those of that `*`.
 * From one `*` to another it keeps its name. */
static void cross_stars(const chooser *choice, vertex_list *reached, const vertex *column,
                        direction way) {
    vertex *star = star_of(choice, column->table);
    for (const arc *link = star ? star->first[way] : NULL; link; link = link->next[way]) {
        vertex *other = link->end[way];
        bool by_name = s2x_text_is(other->column, "*");
        const vertex *filled = link->end[DOWNSTREAM];
        if (link->kind != S2X_FLOW_UNKNOWN ||
            (s2x_text_is(filled->column, "*") &&
             has_own_sources(choice, filled->table, column->column))) {
            continue;
        }
        reach(choice, reached, star);
        reach(choice, reached, other);
        if (by_name) {
            reach(choice, reached, graph_column(choice->lineage, other->table, column->column));
        }
    }
}

/* Adds to `picked` all that lies within `depth` arcs of `seeds`. */
static void walk(chooser *choice, vertex_list seeds, direction way, uint32_t depth) {
    vertex_list reached = {0};
    choice->lineage->visit++;
    for (uint32_t index = 0; index < seeds.count; index++) {
        reach(choice, &reached, seeds.items[index]);
    }
    for (uint32_t next = 0; depth && next < reached.count; depth--) {
        for (uint32_t level_end = reached.count; next < level_end; next++) {
            const vertex *from = reached.items[next];
            /* `*` is all of a table's rows or unknown columns: no one value goes on from it. */
            if (s2x_text_is(from->column, "*") && next >= seeds.count) {
                continue;
            }
            for (const arc *link = from->first[way]; link; link = link->next[way]) {
                reach(choice, &reached, link->end[way]);
            }
            if (from->table) {
                cross_stars(choice, &reached, from, way);
            }
        }
    }
    for (uint32_t index = 0; index < reached.count; index++) {
        S2X_PUSH(choice->context, choice->picked) = reached.items[index];
    }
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

static bool column_selected(const graph *lineage, const s2x_object *table, s2x_text name) {
    const vertex *owner = graph_vertex(lineage, table);
    const vertex *column = owner && lineage->column_names
                               ? s2x_map_get(&lineage->column_names[owner->index], name)
                               : NULL;
    return column && column->selected;
}

/* A chosen table brings the statements that write it, with all of its flows, and those that
 * write nothing but read it. Chosen columns bring the flows between them, and their tables. */
static void select_the_rest(graph *lineage) {
    for (uint32_t index = 0; index < lineage->steps.count; index++) {
        step *current = &lineage->steps.items[index];
        current->selected =
            any_selected(current->writes.count ? &current->writes : &current->reads);
    }
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        column_flow *entry = &lineage->flows.items[index];
        const s2x_flow *flow = entry->flow;
        entry->selected = graph_vertex(lineage, flow->table)->selected ||
                          (column_selected(lineage, flow->table, flow->column) &&
                           (!flow->source_table ||
                            column_selected(lineage, flow->source_table, flow->source_column)));
        lineage->steps.items[entry->step].selected |= entry->selected;
    }
    for (uint32_t index = 0; index < lineage->columns.vertices.count; index++) {
        const vertex *column = lineage->columns.vertices.items[index];
        column->table->selected |= column->selected;
    }
}

s2x_status graph_select(graph *lineage, const s2x_value *selectors) {
    chooser choice = {.lineage = lineage, .context = lineage->context};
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
