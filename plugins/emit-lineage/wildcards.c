/* Joins names that end in or hold a `*` to the names that they cover. The table `hits_2025` feeds
 * `hits_*`, column by column, and an export to gs://b/day-*.csv feeds a load of gs://b/day-1.csv.
 */
#include "graph.h"

/* What the statements read of one wildcard table. */
typedef struct wildcard_reads {
    S2X_ARRAY(const s2x_flow *) flows; /* one for each column or field */
    s2x_map paths;
    uint32_t step; /* the first that reads a column of it */
} wildcard_reads;

static int compare_names(const void *left, const void *right) {
    const vertex *one = *(vertex *const *)left;
    const vertex *other = *(vertex *const *)right;
    int order = s2x_text_compare(one->name, other->name);
    return order ? order : S2X_COMPARE(one->index, other->index);
}

static uint32_t first_not_before(const vertex_list *sorted, s2x_text name) {
    uint32_t low = 0;
    for (uint32_t high = sorted->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (s2x_text_compare(sorted->items[middle]->name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool is_wildcard(const vertex *candidate) {
    return (candidate->kind == S2X_OBJECT_TABLE || candidate->kind == KIND_STORAGE) &&
           s2x_text_has(candidate->name, '*');
}

/* By the index of each wildcard's vertex. */
static wildcard_reads **find_reads(graph *lineage) {
    s2x_context *context = lineage->context;
    wildcard_reads **all = S2X_SCRATCH(context, wildcard_reads *, lineage->tables.vertices.count);
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        const column_flow *entry = &lineage->flows.items[index];
        const vertex *source = graph_vertex(lineage, entry->flow->source_table);
        if (!source || !is_wildcard(source)) {
            continue;
        }
        if (!all[source->index]) {
            all[source->index] = S2X_SCRATCH(context, wildcard_reads, 1);
            *all[source->index] = (wildcard_reads){.paths.folded = true, .step = entry->step};
        }
        wildcard_reads *reads = all[source->index];
        s2x_text path = column_path(context, entry->flow->source_column, entry->flow->source_field);
        if (s2x_map_add(context, &reads->paths, path)) {
            S2X_PUSH(context, reads->flows) = entry->flow;
        }
    }
    return all;
}

/* Each column that is read of the wildcard comes from the shard's column of that name. */
static void add_shard_flows(graph *lineage, const vertex *shard, const wildcard_reads *reads) {
    const s2x_text *unlisted = s2x_map_get(&shard->spellings, s2x_text_from("*"));
    for (uint32_t index = 0; reads && index < reads->flows.count; index++) {
        const s2x_flow *read = reads->flows.items[index];
        const s2x_text *spelled = s2x_map_get(&shard->spellings, read->source_column);
        bool whole_row = s2x_text_is(read->source_column, "*");
        bool sure = spelled && !whole_row;
        if (!sure && !whole_row && !unlisted && defined_columns(shard)) {
            continue;
        }
        s2x_flow *flow = S2X_SCRATCH(lineage->context, s2x_flow, 1);
        flow->table = read->source_table;
        flow->source_table = shard->object;
        flow->column = read->source_column;
        flow->source_column = spelled ? *spelled : read->source_column;
        flow->field = flow->source_field = read->source_field;
        flow->kind = sure ? S2X_FLOW_DIRECT : S2X_FLOW_UNKNOWN;
        flow->reason =
            sure ? NULL : "the columns of a table that the wildcard covers are not known";
        S2X_PUSH(lineage->context, lineage->flows) = (column_flow){flow, reads->step, true};
    }
}

static void join_pair(graph *lineage, vertex *wildcard, vertex *covered,
                      const wildcard_reads *reads) {
    if (wildcard->kind == KIND_STORAGE) {
        if (covered->written && wildcard->first[DOWNSTREAM]) {
            graph_connect(lineage, covered, wildcard);
        } else if (wildcard->written && covered->first[DOWNSTREAM]) {
            graph_connect(lineage, wildcard, covered);
        }
    } else if (!is_wildcard(covered) && strcmp(covered->type, "table") == 0 &&
               s2x_text_equal(covered->object->name.dataset, wildcard->object->name.dataset)) {
        graph_connect(lineage, covered, wildcard);
        add_shard_flows(lineage, covered, reads);
    }
}

static void join_covered(graph *lineage, const vertex_list *sorted, vertex *wildcard,
                         const wildcard_reads *reads) {
    s2x_text pattern = wildcard->name;
    const char *star = memchr(pattern.data, '*', pattern.size);
    s2x_text start = {pattern.data, star ? (size_t)(star - pattern.data) : pattern.size};
    s2x_text end = {pattern.data + start.size + 1, pattern.size - start.size - 1};
    for (uint32_t index = first_not_before(sorted, start);
         index < sorted->count && s2x_text_starts_with(sorted->items[index]->name, start);
         index++) {
        vertex *other = sorted->items[index];
        s2x_text name = other->name;
        if (other != wildcard && other->kind == wildcard->kind &&
            name.size >= start.size + end.size && s2x_text_ends_with(name, end)) {
            join_pair(lineage, wildcard, other, reads);
        }
    }
}

void graph_join_wildcards(graph *lineage) {
    const vertex_list *tables = &lineage->tables.vertices;
    vertex_list sorted = {0};
    wildcard_reads **reads = NULL;
    for (uint32_t index = 0; index < tables->count; index++) {
        if (!is_wildcard(tables->items[index])) {
            continue;
        }
        if (!reads) {
            reads = find_reads(lineage);
            vertex_list_append(lineage->context, &sorted, tables);
            S2X_SORT(sorted, compare_names);
        }
        join_covered(lineage, &sorted, tables->items[index], reads[index]);
    }
}
