/* Queries: WITH clauses, SELECT, and the chain of set operators and pipes that follows. */
#include "lineage/analysis.h"

typedef struct cte {
    const s2x_node *node;
    const scope *names; /* those around its WITH */
    relation result;    /* in a recursive CTE that is being traced: what it gives itself */
    bool recursive;
    bool started;
} cte;

static relation trace_query_of(analysis *state, const scope *outer, const s2x_node *query,
                               cte *self);

static relation unknown_relation(analysis *state, const char *reason) {
    return (relation){origin_unknown(&state->work, all_columns(), reason), state->work.constant,
                      false};
}

/* What the recursive term reads is all that the CTE gives, so the origins form a cycle. */
static void close_recursion(analysis *state, relation provisional, relation result) {
    origin_store *work = &state->work;
    if (provisional.value_table) {
        origin_add(work, provisional.row, result.row, S2X_FLOW_DIRECT);
    } else {
        shape_pour(work, provisional.row->fields, columns_of(state, result));
    }
}

static void open_recursion(analysis *state, cte *self, relation anchor) {
    origin_store *work = &state->work;
    self->result = anchor;
    self->result.row =
        anchor.value_table
            ? origin_wrap(work, ORIGIN_COMPUTED, anchor.row)
            : origin_struct(work, shape_wrap(work, columns_of(state, anchor), ORIGIN_COMPUTED));
}

void enter_with(analysis *state, const scope *outer, const s2x_node *with) {
    for (const s2x_node *entry = with->children; entry; entry = entry->next) {
        cte *table = S2X_SCRATCH(state->work.context, cte, 1);
        *table =
            (cte){.node = entry, .names = outer, .recursive = with->flags & S2X_NODE_RECURSIVE};
        *slot_of(state, &state->ctes, S2X_KEY(table->node)) = table;
    }
    for (const s2x_node *entry = with->children; entry; entry = entry->next) {
        trace_cte(state, entry);
    }
}

relation trace_cte(analysis *state, const s2x_node *node) {
    cte *table = s2x_map_get(&state->ctes, S2X_KEY(node));
    /* The parser limits nesting, but recursive CTEs may refer forward in a chain of any length. */
    if (!table || (!table->started && table->recursive && state->depth >= NESTING_LIMIT)) {
        return unknown_relation(state, "its CTEs refer to each other too deeply");
    }
    if (!table->started) {
        table->started = true;
        relation result =
            trace_query_of(state, table->names, node->last_child, table->recursive ? table : NULL);
        if (table->result.row) {
            close_recursion(state, table->result, result);
        }
        table->result = result;
    }
    return table->result.row ? table->result : unknown_relation(state, "the CTE depends on itself");
}

static void define_windows(analysis *state, scope *names, const s2x_node *clause) {
    names->windows = shape_new(&state->work);
    for (const s2x_node *window = clause->children; window; window = window->next) {
        shape_add_named(&state->work, names->windows, alias_of(state, window),
                        trace_window(state, names, window));
    }
}

relation trace_select_list(analysis *state, scope *names, const s2x_node *select) {
    for (const s2x_node *part = select->children; part; part = part->next) {
        if (part->kind == S2X_NODE_CLAUSE && part->keyword == KEYWORD_WINDOW) {
            define_windows(state, names, part);
        } else if (part->kind == S2X_NODE_CLAUSE && part->keyword == KEYWORD_WHERE) {
            trace_clause(state, names, part, names->filters, S2X_FLOW_FILTER);
        }
    }
    shape *columns = trace_items(state, names, select->children);
    relation result = relation_of(state, columns, names->filters);
    result.value_table = select->flags & (S2X_NODE_AS_STRUCT | S2X_NODE_AS_VALUE);
    if ((select->flags & S2X_NODE_AS_VALUE) && columns->fields.count == 1 &&
        !columns->rests.count) {
        result.row = columns->fields.items[0].value;
    }
    return result;
}

/* The `a` of a select list like `a` or `MAX(DATE(a)) + 1`, or an empty text. */
static s2x_text sole_selected_name(const analysis *state, const s2x_node *list) {
    const s2x_node *item = list->children;
    const s2x_node *part =
        item && !item->next && item->kind == S2X_NODE_ITEM ? item->children : NULL;
    while (part && part->kind == S2X_NODE_EXPRESSION && part->children == part->last_child) {
        part = part->children;
        part = part && part->kind == S2X_NODE_CALL ? part->children->next : part;
    }
    return part && part->kind == S2X_NODE_COLUMN ? name_of(state, part) : (s2x_text){0};
}

/* Leaves in `names` what an ORDER BY after the SELECT can see. */
static relation trace_select(analysis *state, scope *names, const s2x_node *select) {
    const s2x_node *from = s2x_node_child(select, S2X_NODE_FROM);
    if (from) {
        names->selected = sole_selected_name(state, select->children);
        const s2x_node *outer_select = state->select;
        state->select = select;
        trace_from(state, names, from);
        state->select = outer_select;
    }
    relation result = trace_select_list(state, names, select);
    names->aliases = columns_of(state, result);
    for (const s2x_node *part = select->children; part; part = part->next) {
        if (part->kind == S2X_NODE_CLAUSE && part->keyword != KEYWORD_WINDOW &&
            part->keyword != KEYWORD_WHERE) {
            trace_late_clause(state, names, part, select->children);
        }
    }
    return result;
}

/* GQL is not traced, so any column of its result may come from anything that it names. */
static relation trace_graph(analysis *state, const s2x_node *graph) {
    origin *row = origin_new(&state->work, ORIGIN_COMPUTED);
    for (const s2x_node *part = graph->children; part; part = part->next) {
        if (part->kind != S2X_NODE_CALL) {
            relation source = part->kind == S2X_NODE_OBJECT
                                  ? trace_path(state, NULL, part->children)
                                  : trace_query(state, NULL, part->children);
            origin_add_doubt(&state->work, row, source.row, "it is read by a graph query");
        }
    }
    return (relation){row, state->work.constant, false};
}

static relation trace_term(analysis *state, scope *names, const s2x_node *term, cte *self) {
    if (term->kind == S2X_NODE_SELECT) {
        return trace_select(state, names, term);
    }
    if (term->kind == S2X_NODE_FROM) {
        trace_from(state, names, term);
        return scope_relation(state, names);
    }
    relation result = term->kind == S2X_NODE_GRAPH
                          ? trace_graph(state, term)
                          : trace_query_of(state, names->outer, term, term->next ? NULL : self);
    *names = scope_of(state, names->outer, result, (s2x_text){0});
    result.filters = names->filters;
    return result;
}

/* term {SET_OPERATOR term} CLAUSE... PIPE... */
static relation trace_terms(analysis *state, const scope *outer, const s2x_node *term, cte *self) {
    scope names = scope_new(state, outer);
    set_operation set = {.result = trace_term(state, &names, term, self)};
    bool keeps_aliases = term->kind == S2X_NODE_FROM;
    const s2x_node *part = term->next;
    if (self && part && part->kind == S2X_NODE_SET_OPERATOR) {
        open_recursion(state, self, set.result);
    }
    for (; part && part->kind == S2X_NODE_SET_OPERATOR; part = part->next->next) {
        names = scope_new(state, outer);
        set_operation_add(state, &set, part, trace_term(state, &names, part->next, NULL));
    }
    if (!part) {
        return set.result;
    }
    if (term->next != part) {
        names = scope_of(state, outer, set.result, (s2x_text){0});
        set.result.filters = names.filters;
    }
    for (; part && part->kind == S2X_NODE_CLAUSE; part = part->next) {
        names.aliases = columns_of(state, set.result);
        trace_late_clause(state, &names, part, NULL);
    }
    if (!part) {
        return set.result;
    }
    if (!keeps_aliases) {
        names = scope_of(state, outer, set.result, (s2x_text){0});
    }
    for (; part; part = part->next) {
        trace_pipe(state, &names, part);
    }
    return scope_relation(state, &names);
}

static relation trace_query_of(analysis *state, const scope *outer, const s2x_node *query,
                               cte *self) {
    const s2x_node *first = query->children;
    state->depth++;
    if (first->kind == S2X_NODE_WITH) {
        enter_with(state, outer, first);
        first = first->next;
    }
    relation result = trace_terms(state, outer, first, self);
    state->depth--;
    return result;
}

relation trace_query(analysis *state, const scope *outer, const s2x_node *query) {
    return trace_query_of(state, outer, query, NULL);
}
