/* What a name means where it stands. */
#include "lineage/analysis.h"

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

static origin *find_possible(analysis *state, const scope *level, s2x_text name) {
    return level->columns ? shape_lookup(&state->work, level->columns, name) : NULL;
}

/* Nobody writes `(SELECT MAX(a) FROM u)` for an `a` that `u` lacks. */
static bool is_selected_alone(const scope *level, s2x_text name) {
    return s2x_text_equal_folded(level->selected, name);
}

/* `value`, but in doubt if one of the tables of `level` proves to have the column. */
static origin *unless_in_table(analysis *state, const scope *level, s2x_text name, origin *value) {
    origin_store *work = &state->work;
    const shape *columns = level->columns;
    for (uint32_t index = 0; columns && index < columns->rests.count && budget_spend(work, 1);
         index++) {
        const field *rest = &columns->fields.items[columns->rests.items[index]];
        if (rest->kind == FIELD_REST_OF_TABLE && field_may_hold(work, rest, name)) {
            origin *column = origin_member(work, rest->value, name);
            value = origin_if_proven(work, column, either(state, value, column), value);
        }
    }
    return value;
}

/* `own` is what `level` could have. It is in doubt if only a query further out proves to. */
static origin *unless_correlated(analysis *state, const scope *level, s2x_text name, origin *own) {
    if (own->proven || own->structured || is_selected_alone(level, name)) {
        return own;
    }
    origin *value = own;
    for (level = level->outer; level; level = level->outer) {
        value = unless_in_table(state, level, name, value);
    }
    return value == own ? own : origin_if_proven(&state->work, own, own, value);
}

/* A name that nothing is known to have. It goes to the innermost query whose sources could have
 * it. The fields of an UNNEST with an alias are a weak claim, since the alias would reach them. */
static origin *resolve_among_rests(analysis *state, const scope *names, s2x_text name) {
    origin *weak = NULL;
    for (const scope *level = names; level; level = level->outer) {
        origin *found = find_possible(state, level, name);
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
        return unless_correlated(state, level, name, found);
    }
    return weak;
}

/* A column hides a variable, so the variable stands unless such a column proves to exist. */
static origin *unless_hidden(analysis *state, const scope *names, s2x_text name, origin *variable) {
    origin *value = variable;
    for (const scope *level = names; level && !variable->structured; level = level->outer) {
        origin *column = find_possible(state, level, name);
        value = column ? origin_if_proven(&state->work, column, column, value) : value;
    }
    return value;
}

static bool is_pseudocolumn(s2x_text name) {
    return s2x_text_is(name, "_PARTITIONTIME") || s2x_text_is(name, "_PARTITIONDATE") ||
           s2x_text_is(name, "_TABLE_SUFFIX") || s2x_text_is(name, "_FILE_NAME");
}

/* `outer` is what a query further out surely has under this name. */
static origin *resolve_past_rests(analysis *state, const scope *names, const scope *holder,
                                  s2x_text name, origin *outer) {
    for (const scope *level = names; level != holder; level = level->outer) {
        origin *own = find_possible(state, level, name);
        if (!own) {
            continue;
        }
        if (is_selected_alone(level, name) &&
            strongest_rest(level->columns) == FIELD_REST_OF_TABLE) {
            return own;
        }
        return origin_if_proven(&state->work, own, own, either(state, own, outer));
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
    origin *variable = session_variable(&state->script, name);
    origin *found = variable ? unless_hidden(state, names, name, variable)
                             : resolve_among_rests(state, names, name);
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
