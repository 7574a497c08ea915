/* The keys of GROUP BY and ORDER BY, which may name a select item by its alias or its number. */
#include "catalog/builtins.h"
#include "lineage/analysis.h"

static bool is_aggregate(s2x_text name) {
    /* These follow `HLL_COUNT.` and `KLL_QUANTILES.`. */
    static const char *const of_sketches[] = {"INIT",
                                              "INIT_FLOAT64",
                                              "INIT_INT64",
                                              "MERGE",
                                              "MERGE_FLOAT64",
                                              "MERGE_INT64",
                                              "MERGE_PARTIAL",
                                              "MERGE_POINT_FLOAT64",
                                              "MERGE_POINT_INT64",
                                              NULL};
    return builtin_is_aggregate(name) || s2x_text_is_one_of(name, of_sketches);
}

/* Whether an expression has an aggregate or a window function of its own query. */
static bool aggregates(const analysis *state, const s2x_node *part) {
    if (part->kind == S2X_NODE_WINDOW ||
        (part->kind == S2X_NODE_PATH &&
         is_aggregate(cursor_name(&state->at, part->tokens.end - 1)))) {
        return true;
    }
    const s2x_node *child = part->kind == S2X_NODE_SUBQUERY ? NULL : part->children;
    while (child && !aggregates(state, child)) {
        child = child->next;
    }
    return child != NULL;
}

/* GROUP BY ALL groups by each select item that does not aggregate. */
static void trace_all_keys(analysis *state, const scope *names, const s2x_node *list) {
    const shape *columns = names->aliases;
    uint32_t items = 0;
    for (const s2x_node *item = list->children; item; item = item->next) {
        items += item->kind == S2X_NODE_ITEM;
    }
    /* The columns that are no items came from stars. Which star gave them makes no difference. */
    uint32_t starred = columns->fields.count > items ? columns->fields.count - items : 0;
    uint32_t index = 0;
    for (const s2x_node *item = list->children; item; item = item->next) {
        bool is_star = item->kind == S2X_NODE_STAR;
        bool is_key = !aggregates(state, item);
        uint32_t end = index + (is_star ? starred : 1);
        starred = is_star ? 0 : starred;
        for (; index < end && index < columns->fields.count; index++) {
            if (is_key) {
                origin_add_clause(&state->work, names->filters, columns->fields.items[index].value,
                                  S2X_FLOW_FILTER, S2X_CLAUSE_GROUP_BY);
            }
        }
    }
}

/* The column that a key gives by its number, or NULL. */
static origin *find_ordinal(const analysis *state, const shape *columns, const s2x_node *key) {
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

const s2x_node *grouping_set_keys(const analysis *state, const s2x_node *expression) {
    const s2x_node *set = s2x_node_sole_operand(expression);
    uint32_t code = state->at.tokens[expression->tokens.first].code;
    if (set && set->kind == S2X_NODE_CALL && (code == KEYWORD_ROLLUP || code == KEYWORD_CUBE)) {
        return set->children->next;
    }
    return set && set->kind == S2X_NODE_STRUCT && code == '(' ? set->children : NULL;
}

/* Only a whole key can be an alias. In `SELECT MAX(city) AS clerk ... GROUP BY UPPER(clerk)`, the
 * name is a column of the table. */
static origin *trace_group_key(analysis *state, const scope *names, const s2x_node *key) {
    const s2x_node *operand = key;
    while (operand && operand->kind == S2X_NODE_EXPRESSION && operand->children &&
           operand->children == operand->last_child && has_no_operator(state, operand)) {
        operand = operand->children;
    }
    scope without_aliases = *names;
    without_aliases.aliases = NULL;
    without_aliases.last_resort = names->aliases;
    return trace_expression(state, operand->kind == S2X_NODE_COLUMN ? names : &without_aliases,
                            key);
}

static void trace_group_keys(analysis *state, const scope *names, const s2x_node *key) {
    for (; key; key = key->next) {
        const s2x_node *expression = key->kind == S2X_NODE_ITEM ? key->children : key;
        const s2x_node *inner = grouping_set_keys(state, expression);
        if (inner) {
            trace_group_keys(state, names, inner);
        } else {
            origin_add_clause(&state->work, names->filters,
                              trace_group_key(state, names, expression), S2X_FLOW_FILTER,
                              S2X_CLAUSE_GROUP_BY);
        }
    }
}

static void trace_ordinals(analysis *state, const scope *names, const s2x_node *key,
                           uint32_t clause) {
    for (; key; key = key->next) {
        origin *column = find_ordinal(state, names->aliases, key);
        if (column) {
            origin_add_clause(&state->work, names->filters, column, S2X_FLOW_FILTER, clause);
        } else if (clause == S2X_CLAUSE_GROUP_BY) {
            const s2x_node *expression = key->kind == S2X_NODE_ITEM ? key->children : key;
            trace_ordinals(state, names, grouping_set_keys(state, expression), clause);
        }
    }
}

void trace_late_clause(analysis *state, const scope *names, const s2x_node *clause,
                       const s2x_node *list) {
    if (clause->keyword != KEYWORD_GROUP) {
        trace_clause(state, names, clause, names->filters, S2X_FLOW_FILTER);
        if (clause->keyword == KEYWORD_ORDER) {
            trace_ordinals(state, names, clause->children, S2X_CLAUSE_SORT);
        }
    } else if (state->at.tokens[clause->tokens.end - 1].code == KEYWORD_ALL && list) {
        trace_all_keys(state, names, list);
    } else {
        trace_group_keys(state, names, clause->children);
        trace_ordinals(state, names, clause->children, S2X_CLAUSE_GROUP_BY);
    }
}
