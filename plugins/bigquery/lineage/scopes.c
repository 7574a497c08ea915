/* Gathers the names that the items of a FROM clause bring. */
#include "lineage/analysis.h"

scope scope_new(analysis *state, const scope *outer) {
    return (scope){.outer = outer, .filters = origin_new(&state->work, ORIGIN_COMPUTED)};
}

void scope_add_range(analysis *state, scope *names, s2x_text alias, origin *value) {
    if (alias.size) {
        names->ranges = names->ranges ? names->ranges : shape_new(&state->work);
        shape_add_named(&state->work, names->ranges, alias, value);
    }
}

static shape *with_all(analysis *state, shape *names, const shape *added) {
    if (added) {
        names = names ? names : shape_new(&state->work);
        shape_add_all(&state->work, names, added);
    }
    return names;
}

void scope_add_ranges_of(analysis *state, scope *names, const scope *other) {
    names->ranges = with_all(state, names->ranges, other->ranges);
    names->leaves = with_all(state, names->leaves, other->leaves);
}

void scope_set_columns(scope *names, shape *columns) {
    names->columns = columns;
    names->owns_columns = false;
    names->only_row = NULL;
}

/* The first item's shape is shared, so a chain of `SELECT * FROM previous` copies nothing. */
void scope_add_columns(analysis *state, scope *names, shape *columns) {
    if (!names->columns) {
        scope_set_columns(names, columns);
        return;
    }
    if (!names->owns_columns) {
        shape *copy = shape_new(&state->work);
        shape_add_all(&state->work, copy, names->columns);
        scope_set_columns(names, copy);
        names->owns_columns = true;
    }
    shape_add_all(&state->work, names->columns, columns);
}

/* The `(` that the token at `index` stands in, or else the start of the current SELECT. */
static uint32_t find_open_parenthesis(analysis *state, uint32_t index) {
    for (uint32_t depth = 1; depth && index > state->select->tokens.first;) {
        uint32_t code = state->at.tokens[--index].code;
        depth += (code == ')') - (code == '(');
        state->tokens_to_search--;
    }
    return index;
}

/* Whether the name at `index` is an argument of a function that is often given a struct. */
static bool may_pass_struct(analysis *state, uint32_t index) {
    uint32_t open = find_open_parenthesis(state, index);
    if (open <= state->select->tokens.first + 1) {
        return false;
    }
    s2x_text function = cursor_name(&state->at, open - 1);
    bool users_own = state->at.tokens[open - 1].kind == S2X_TOKEN_QUOTED_NAME ||
                     (state->at.tokens[open - 2].code == '.' &&
                      !s2x_text_is(cursor_token_text(&state->at, open - 3), "SAFE")) ||
                     s2x_map_get(&state->temporary_functions, function);
    return users_own || s2x_text_is_one_of(function, S2X_WORDS("TO_JSON", "TO_JSON_STRING",
                                                               "FORMAT", "ARRAY_AGG", "ANY_VALUE"));
}

/* Whether the select list takes `alias` as a plain value, and no dot or `*` takes its fields. */
static bool is_used_whole(analysis *state, s2x_text alias) {
    if (!state->select || !alias.size) {
        return false;
    }
    s2x_token_range tokens = state->select->tokens;
    state->tokens_to_search -= tokens.end - tokens.first;
    if (state->tokens_to_search < 0 || s2x_node_child(state->select->children, S2X_NODE_STAR)) {
        return false;
    }
    bool used = false;
    for (uint32_t index = tokens.first + 1; index < tokens.end; index++) {
        const s2x_token *token = &state->at.tokens[index];
        bool is_name = token->kind == S2X_TOKEN_WORD || token->kind == S2X_TOKEN_QUOTED_NAME;
        if (!is_name || token[-1].code == '.' || token[-1].code == KEYWORD_AS ||
            !s2x_text_equal_folded(cursor_name(&state->at, index), alias)) {
            continue;
        }
        if (token[1].code == '.' || state->tokens_to_search < 0) {
            return false;
        }
        used =
            used || (index < state->select->children->tokens.end && !may_pass_struct(state, index));
    }
    return used;
}

/* `*` of `UNNEST(x) AS e` gives the fields of `e` if that is a struct, and otherwise `e` itself. If
 * its type is not known, it gives a rest that is named `e`. */
static shape *value_columns(analysis *state, origin *value, s2x_text alias) {
    shape *columns = origin_fields(&state->work, value);
    if (!columns) {
        field_kind kind = alias.size ? FIELD_REST_OF_ALIAS : FIELD_REST_OF_ELEMENT;
        kind = value->scalar || is_used_whole(state, alias) ? FIELD_NAMED : kind;
        state->work.unsure |= kind == FIELD_NAMED && !value->scalar;
        columns = shape_new(&state->work);
        shape_add(&state->work, columns, (shape_field){alias, value, NULL, kind});
    }
    return columns;
}

void scope_add_relation(analysis *state, scope *names, relation added, s2x_text alias) {
    bool first = !names->columns;
    scope_add_range(state, names, alias, added.row);
    if (s2x_text_has(alias, '.')) {
        names->leaves = names->leaves ? names->leaves : shape_new(&state->work);
        shape_add_named(&state->work, names->leaves, s2x_name_parse(alias).leaf, added.row);
    }
    scope_add_columns(state, names,
                      added.value_table ? value_columns(state, added.row, alias)
                                        : columns_of(state, added));
    origin_add(&state->work, names->filters, added.filters, S2X_FLOW_FILTER);
    names->only_row = first ? added.row : NULL;
    names->only_value = added.value_table;
}

scope scope_of(analysis *state, const scope *outer, relation source, s2x_text alias) {
    scope names = scope_new(state, outer);
    scope_add_relation(state, &names, source, alias);
    return names;
}

relation scope_relation(analysis *state, const scope *names) {
    if (names->only_row && names->only_value) {
        return (relation){names->only_row, names->filters, true};
    }
    return relation_of(state, names->columns ? names->columns : shape_new(&state->work),
                       names->filters);
}

shape *names_in(analysis *state, const s2x_node *list) {
    shape *names = shape_new(&state->work);
    for (const s2x_node *name = list->children; name; name = name->next) {
        shape_add_named(&state->work, names, name_of(state, name), state->work.constant);
    }
    return names;
}
