/* Pipe operators. Each turns the scope before it into the scope after it. */
#include "lineage/analysis.h"

static void restart(analysis *state, scope *names, relation result, s2x_text alias) {
    *names = scope_of(state, names->outer, result, alias);
}

/* The grouping keys come first. */
static relation trace_aggregate(analysis *state, const scope *names, const s2x_node *pipe) {
    origin_store *work = &state->work;
    const s2x_node *keys = s2x_node_child(pipe, S2X_NODE_CLAUSE);
    shape *columns = shape_new(work);
    for (const s2x_node *key = keys ? keys->children : NULL; key; key = key->next) {
        /* ROLLUP(a, b), CUBE(a, b) and the (a, b) of GROUPING SETS give a column for each. */
        const s2x_node *several = grouping_set_keys(state, key->children);
        for (const s2x_node *part = several ? several : key; part;
             part = several ? part->next : NULL) {
            bool item = part->kind == S2X_NODE_ITEM;
            s2x_text name = item ? node_item_name(&state->at, part)
                                 : cursor_name(&state->at, part->tokens.end - 1);
            origin *value = trace_expression(state, names, item ? part->children : part);
            origin_add_clause(work, names->filters, value, S2X_FLOW_FILTER, S2X_CLAUSE_GROUP_BY);
            if (!shape_find(work, columns, name)) {
                shape_add_named(work, columns, name, value);
            }
        }
    }
    shape_add_all(work, columns, trace_items(state, names, pipe->children));
    return relation_of(state, columns, names->filters);
}

static shape *trace_assignments(analysis *state, const scope *names, const s2x_node *pipe) {
    shape *assigned = shape_new(&state->work);
    for (const s2x_node *assignment = pipe->children; assignment; assignment = assignment->next) {
        shape_add_named(&state->work, assigned, name_of(state, assignment->children),
                        trace_expression(state, names, assignment->last_child));
    }
    return assigned;
}

/* A known column keeps its place. One from among unknown columns has no known place. */
static shape *trace_rename(analysis *state, const scope *names, const s2x_node *pipe) {
    origin_store *work = &state->work;
    shape *renamed = shape_edit(work, names->columns, NULL, NULL);
    shape *hidden = shape_new(work);
    shape *floating = shape_new(work);
    for (const s2x_node *assignment = pipe->children; assignment; assignment = assignment->next) {
        s2x_text old_name = name_of(state, assignment->last_child);
        s2x_text new_name = name_of(state, assignment->children);
        const shape_field *known = shape_find(work, names->columns, old_name);
        if (known && work->budget >= 0) {
            renamed->fields.items[known - names->columns->fields.items].name = new_name;
        } else {
            shape_add_named(work, hidden, old_name, work->constant);
            shape_add_named(work, floating, new_name, scope_resolve(state, names, old_name));
        }
    }
    return hidden->fields.count ? shape_edit(work, renamed, hidden, floating) : renamed;
}

static relation trace_set_pipe(analysis *state, const scope *names, const s2x_node *pipe) {
    set_operation set = {.result = scope_relation(state, names)};
    for (const s2x_node *query = pipe->children->next; query; query = query->next) {
        set_operation_add(state, &set, pipe->children, trace_query(state, names->outer, query));
    }
    return set.result;
}

static relation trace_call_pipe(analysis *state, const scope *names, const s2x_node *item) {
    relation piped = scope_relation(state, names);
    relation result = {origin_unknown(&state->work, s2x_text_from("CALL"), "it calls no function"),
                       names->filters, false};
    if (item->kind == S2X_NODE_TABLE_CALL) {
        result = trace_table_call(state, names->outer, item->children, &piped);
        origin_add(&state->work, result.filters, names->filters, S2X_FLOW_FILTER);
    }
    return result;
}

void trace_pipe(analysis *state, scope *names, const s2x_node *pipe) {
    origin_store *work = &state->work;
    const s2x_node *first = pipe->children;
    const s2x_text no_alias = {0};
    names->aliases = NULL;
    switch (pipe->keyword) {
    case KEYWORD_SELECT:
        restart(state, names, trace_select_list(state, names, pipe), no_alias);
        break;
    case KEYWORD_EXTEND:
    case KEYWORD_WINDOW:
        scope_add_columns(state, names, columns_of(state, trace_select_list(state, names, pipe)));
        break;
    case KEYWORD_AGGREGATE:
        restart(state, names, trace_aggregate(state, names, pipe), no_alias);
        break;
    case KEYWORD_SET:
        scope_set_columns(
            names, shape_edit(work, names->columns, NULL, trace_assignments(state, names, pipe)));
        break;
    case KEYWORD_DROP:
        scope_set_columns(names, shape_edit(work, names->columns, names_in(state, first), NULL));
        break;
    case KEYWORD_RENAME:
        scope_set_columns(names, trace_rename(state, names, pipe));
        break;
    case KEYWORD_AS:
        restart(state, names, scope_relation(state, names), name_of(state, first));
        break;
    case KEYWORD_JOIN:
        trace_from(state, names, first);
        break;
    case KEYWORD_UNION:
    case KEYWORD_INTERSECT:
    case KEYWORD_EXCEPT:
        restart(state, names, trace_set_pipe(state, names, pipe), no_alias);
        break;
    case KEYWORD_CALL:
        restart(state, names, trace_call_pipe(state, names, first), alias_of(state, first));
        break;
    case KEYWORD_WITH:
        enter_with(state, names->outer, first);
        break;
    case KEYWORD_PIVOT:
    case KEYWORD_UNPIVOT:
    case KEYWORD_MATCH_RECOGNIZE:
        restart(state, names, trace_reshape(state, names, first), alias_of(state, first));
        break;
    default: /* WHERE, ORDER BY, LIMIT and ASSERT have a clause; the others have nothing. */
        if (first) {
            trace_clause(state, names, first, names->filters, S2X_FLOW_FILTER);
        }
        break;
    }
}
