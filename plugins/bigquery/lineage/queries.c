/* Queries: WITH clauses, SELECT, and the chain of set operators and pipes that follows. */
#include "lineage/analysis.h"

typedef struct cte {
    const node *query;
    relation result; /* in a recursive CTE that is being traced: what it gives itself */
    bool started;
} cte;

struct with_clause {
    with_clause *outer;
    const scope *names;
    s2x_map tables;
    bool recursive;
};

static relation trace_query_of(analysis *state, const scope *outer, const node *query, cte *self);

static relation unknown_relation(analysis *state, const char *reason) {
    return (relation){origin_unknown(&state->work, all_columns(), reason), state->work.constant,
                      false};
}

/* What the recursive term reads is all that the CTE gives, so the origins form a cycle. */
static void close_recursion(analysis *state, relation provisional, relation result) {
    workspace *work = &state->work;
    if (provisional.value_table) {
        origin_add(work, provisional.row, result.row, S2X_FLOW_DIRECT);
    } else {
        shape_pour(work, provisional.row->fields, columns_of(state, result));
    }
}

static void open_recursion(analysis *state, cte *self, relation anchor) {
    workspace *work = &state->work;
    self->result = anchor;
    self->result.row =
        anchor.value_table
            ? origin_wrap(work, ORIGIN_COMPUTED, anchor.row)
            : origin_struct(work, shape_wrap(work, columns_of(state, anchor), ORIGIN_COMPUTED));
}

static void trace_cte(analysis *state, with_clause *clause, cte *table) {
    with_clause *current = state->with;
    state->with = clause;
    table->started = true;
    relation result =
        trace_query_of(state, clause->names, table->query, clause->recursive ? table : NULL);
    if (table->result.row) {
        close_recursion(state, table->result, result);
    }
    table->result = result;
    state->with = current;
}

void enter_with(analysis *state, const scope *outer, const node *with) {
    s2x_context *context = state->work.context;
    with_clause *clause = S2X_SCRATCH(context, with_clause, 1);
    *clause = (with_clause){state->with, outer, {.folded = true}, with->flags & FLAG_RECURSIVE};
    state->with = clause;
    /* Without RECURSIVE, a CTE sees only those before it. */
    for (const node *entry = with->children; entry; entry = entry->next) {
        cte *table = S2X_SCRATCH(context, cte, 1);
        table->query = entry->last_child;
        if (!clause->recursive) {
            trace_cte(state, clause, table);
        }
        *s2x_map_slot(context, &clause->tables, name_of(state, entry->children)) = table;
    }
    for (const node *entry = with->children; entry && clause->recursive; entry = entry->next) {
        relation traced;
        find_cte(state, name_of(state, entry->children), &traced);
    }
}

bool find_cte(analysis *state, s2x_text name, relation *found) {
    for (with_clause *clause = state->with; clause && workspace_spend(&state->work, 1);
         clause = clause->outer) {
        cte *table = s2x_map_get(&clause->tables, name);
        if (!table) {
            continue;
        }
        /* The parser limits nesting, but recursive CTEs may refer forward in a chain of any length.
         */
        if (!table->started && state->depth >= NESTING_LIMIT) {
            *found = unknown_relation(state, "its CTEs refer to each other too deeply");
            return true;
        }
        if (!table->started) {
            trace_cte(state, clause, table);
        }
        *found = table->result.row ? table->result
                                   : unknown_relation(state, "the CTE depends on itself");
        return true;
    }
    return false;
}

/* The column that a GROUP BY or ORDER BY key gives by its number, or NULL. */
static origin *find_ordinal(const analysis *state, const shape *columns, const node *key) {
    s2x_text digits = cursor_text(&state->at, key->tokens);
    uint32_t number = 0;
    for (size_t index = 0; index < digits.size; index++) {
        if (!s2x_is_digit(digits.data[index]) || number > columns->fields.count) {
            return NULL;
        }
        number = number * 10 + (uint32_t)(digits.data[index] - '0');
    }
    uint32_t known = columns->rests.count ? columns->rests.items[0] : columns->fields.count;
    return number && number <= known ? columns->fields.items[number - 1].value : NULL;
}

/* A clause after the select list, whose columns are `names->aliases`. */
static void trace_late_clause(analysis *state, scope *names, const node *clause) {
    trace_clause(state, names, clause, names->filters, S2X_FLOW_FILTER);
    bool has_keys = clause->detail == KEYWORD_GROUP || clause->detail == KEYWORD_ORDER;
    for (const node *key = clause->children; key && has_keys; key = key->next) {
        origin *column = find_ordinal(state, names->aliases, key);
        origin_add(&state->work, names->filters, column ? column : state->work.constant,
                   S2X_FLOW_FILTER);
    }
}

static void define_windows(analysis *state, scope *names, const node *clause) {
    names->windows = shape_new(&state->work);
    for (const node *window = clause->children; window; window = window->next) {
        shape_add_named(&state->work, names->windows, alias_of(state, window),
                        trace_window(state, names, window));
    }
}

relation trace_select_list(analysis *state, scope *names, const node *select) {
    for (const node *part = select->children; part; part = part->next) {
        if (part->kind == NODE_CLAUSE && part->detail == KEYWORD_WINDOW) {
            define_windows(state, names, part);
        } else if (part->kind == NODE_CLAUSE && part->detail == KEYWORD_WHERE) {
            trace_clause(state, names, part, names->filters, S2X_FLOW_FILTER);
        }
    }
    shape *columns = trace_items(state, names, select->children);
    relation result = relation_of(state, columns, names->filters);
    result.value_table = select->flags & (FLAG_AS_STRUCT | FLAG_AS_VALUE);
    if ((select->flags & FLAG_AS_VALUE) && columns->fields.count == 1 && !columns->rests.count) {
        result.row = columns->fields.items[0].value;
    }
    return result;
}

/* The `a` of a select list like `a` or `MAX(DATE(a)) + 1`, or an empty text. */
static s2x_text sole_selected_name(const analysis *state, const node *list) {
    const node *item = list->children;
    const node *part = item && !item->next && item->kind == NODE_ITEM ? item->children : NULL;
    while (part && part->kind == NODE_EXPRESSION && part->children == part->last_child) {
        part = part->children;
        part = part && part->kind == NODE_CALL ? part->children->next : part;
    }
    return part && part->kind == NODE_COLUMN ? name_of(state, part) : (s2x_text){0};
}

/* Leaves in `names` what an ORDER BY after the SELECT can see. */
static relation trace_select(analysis *state, scope *names, const node *select) {
    const node *from = node_child(select, NODE_FROM);
    if (from) {
        names->selected = sole_selected_name(state, select->children);
        const node *outer_select = state->select;
        state->select = select;
        trace_from(state, names, from);
        state->select = outer_select;
    }
    relation result = trace_select_list(state, names, select);
    names->aliases = columns_of(state, result);
    for (const node *part = select->children; part; part = part->next) {
        if (part->kind == NODE_CLAUSE && part->detail != KEYWORD_WINDOW &&
            part->detail != KEYWORD_WHERE) {
            trace_late_clause(state, names, part);
        }
    }
    return result;
}

static relation trace_term(analysis *state, scope *names, const node *term, cte *self) {
    if (term->kind == NODE_SELECT) {
        return trace_select(state, names, term);
    }
    if (term->kind == NODE_FROM) {
        trace_from(state, names, term);
        return scope_relation(state, names);
    }
    relation result = trace_query_of(state, names->outer, term, term->next ? NULL : self);
    *names = scope_of(state, names->outer, result, (s2x_text){0});
    result.filters = names->filters;
    return result;
}

/* term {SET_OPERATOR term} CLAUSE... PIPE... */
static relation trace_terms(analysis *state, const scope *outer, const node *term, cte *self) {
    scope names = scope_new(state, outer);
    set_operation set = {.result = trace_term(state, &names, term, self)};
    bool keeps_aliases = term->kind == NODE_FROM;
    const node *part = term->next;
    if (self && part && part->kind == NODE_SET_OPERATOR) {
        open_recursion(state, self, set.result);
    }
    for (; part && part->kind == NODE_SET_OPERATOR; part = part->next->next) {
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
    for (; part && part->kind == NODE_CLAUSE; part = part->next) {
        names.aliases = columns_of(state, set.result);
        trace_late_clause(state, &names, part);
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

static relation trace_query_of(analysis *state, const scope *outer, const node *query, cte *self) {
    with_clause *with = state->with;
    const node *first = query->children;
    state->depth++;
    if (first->kind == NODE_WITH) {
        enter_with(state, outer, first);
        first = first->next;
    }
    relation result = trace_terms(state, outer, first, self);
    state->depth--;
    state->with = with;
    return result;
}

relation trace_query(analysis *state, const scope *outer, const node *query) {
    return trace_query_of(state, outer, query, NULL);
}
