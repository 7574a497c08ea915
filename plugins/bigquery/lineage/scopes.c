/* What a name means where it stands. */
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

/* Whether the select list takes `alias` as a value, and neither a dot nor a `*` takes its fields.
 */
static bool is_used_whole(analysis *state, s2x_text alias) {
    if (!state->select || !alias.size) {
        return false;
    }
    token_range tokens = state->select->tokens;
    state->tokens_to_search -= tokens.end - tokens.first;
    if (state->tokens_to_search < 0 || node_child(state->select->children, NODE_STAR)) {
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
        if (token[1].code == '.') {
            return false;
        }
        used |= index < state->select->children->tokens.end;
    }
    return used;
}

/* A value table has the fields of its value as columns or, if that has none, the value itself.
 * Where that is not known, the rest bears the alias: past a `*`, that name can only be the value.
 */
static shape *value_columns(analysis *state, origin *value, s2x_text alias) {
    shape *columns = origin_fields(&state->work, value);
    if (!columns) {
        field_kind kind = alias.size ? FIELD_REST_OF_ALIAS : FIELD_REST_OF_ELEMENT;
        kind = value->scalar || is_used_whole(state, alias) ? FIELD_NAMED : kind;
        columns = shape_new(&state->work);
        shape_add(&state->work, columns, (field){alias, value, NULL, kind});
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

static origin *find_in(analysis *state, shape *among, s2x_text name) {
    const field *found = among ? shape_find(&state->work, among, name) : NULL;
    return found ? found->value : NULL;
}

static origin *find_alias(analysis *state, const scope *names, s2x_text name) {
    origin *found = find_in(state, names->aliases, name);
    return found ? found : find_in(state, names->ranges, name);
}

bool scope_knows(analysis *state, const scope *names, s2x_text name) {
    while (names && !find_alias(state, names, name) && !find_in(state, names->columns, name)) {
        names = names->outer;
    }
    return names != NULL;
}

static origin *find_variable(const analysis *state, s2x_text name) {
    origin *found = s2x_map_get(&state->parameters, name);
    return found ? found : s2x_map_get(&state->variables, name);
}

/* The strongest claim on a bare name that a rest in `columns` has. */
static field_kind strongest_rest(const shape *columns) {
    field_kind strongest = FIELD_REST_OF_ALIAS;
    for (uint32_t index = 0; index < columns->rests.count; index++) {
        field_kind kind = columns->fields.items[columns->rests.items[index]].kind;
        strongest = kind < strongest ? kind : strongest;
    }
    return strongest;
}

static origin *either(analysis *state, origin *inner, origin *outer) {
    static const char reason[] = "the name could belong to the subquery or to the query around it";
    origin *both = origin_new(&state->work, ORIGIN_COMPUTED);
    origin_add_doubt(&state->work, both, inner, reason);
    origin_add_doubt(&state->work, both, outer, reason);
    return both;
}

/* A name that nothing is known to have. It goes to the innermost query whose sources could have
 * it. The fields of an UNNEST with an alias are a weak claim, since the alias would reach them. */
static origin *resolve_among_rests(analysis *state, const scope *names, s2x_text name) {
    origin *weak = NULL;
    for (const scope *level = names; level; level = level->outer) {
        origin *found = level->columns ? shape_lookup(&state->work, level->columns, name) : NULL;
        if (!found) {
            continue;
        }
        if (weak) {
            return either(state, weak, found);
        }
        if (level->outer && strongest_rest(level->columns) == FIELD_REST_OF_ALIAS) {
            weak = found;
            continue;
        }
        found->proven |= !level->outer;
        return found;
    }
    return weak;
}

static bool is_pseudocolumn(s2x_text name) {
    return s2x_text_is(name, "_PARTITIONTIME") || s2x_text_is(name, "_PARTITIONDATE") ||
           s2x_text_is(name, "_TABLE_SUFFIX") || s2x_text_is(name, "_FILE_NAME");
}

/* `outer` is what a query further out surely has under this name. */
static origin *resolve_past_rests(analysis *state, const scope *names, const scope *holder,
                                  s2x_text name, origin *outer) {
    for (const scope *level = names; level != holder; level = level->outer) {
        origin *found = level->columns ? shape_lookup(&state->work, level->columns, name) : NULL;
        if (found) {
            return strongest_rest(level->columns) == FIELD_REST_OF_TABLE
                       ? found
                       : either(state, found, outer);
        }
    }
    return outer;
}

origin *scope_resolve(analysis *state, const scope *names, s2x_text name) {
    for (const scope *level = names; level; level = level->outer) {
        origin *found = find_alias(state, level, name);
        if (found) {
            return found;
        }
        found = find_in(state, level->columns, name);
        if (found) {
            return resolve_past_rests(state, names, level, name, found);
        }
    }
    origin *found = find_variable(state, name);
    found = found ? found : resolve_among_rests(state, names, name);
    if (found) {
        return found;
    }
    /* The one table has it, whatever its definition says: that may be out of date. */
    if (names && !names->outer && names->only_row && names->only_row->rest) {
        return origin_member(&state->work, names->only_row, name);
    }
    return is_pseudocolumn(name)
               ? state->work.constant
               : origin_unknown(&state->work, name, "nothing in scope has this name");
}

origin *scope_resolve_qualifier(analysis *state, const scope *names, s2x_text name) {
    for (const scope *level = names; level; level = level->outer) {
        origin *table = find_in(state, level->leaves, name);
        if (table && !scope_knows(state, names, name)) {
            return table;
        }
    }
    return scope_resolve(state, names, name);
}

shape *names_in(analysis *state, const node *list) {
    shape *names = shape_new(&state->work);
    for (const node *name = list->children; name; name = name->next) {
        shape_add_named(&state->work, names, name_of(state, name), state->work.constant);
    }
    return names;
}
