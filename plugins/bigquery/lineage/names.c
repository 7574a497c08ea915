/* What a column name means where it stands. The resolver has settled what each path in FROM is;
 * this looks among the columns that those bring.
 *
 * The hard part is tables whose columns are not known. In
 *
 *     SELECT (SELECT MAX(price) + fee FROM items) FROM orders
 *
 * `fee` could be a column of either table. Such unknown columns are a "rest" in a scope's list of
 * columns. Where the SQL leaves a choice, the answer is an origin that depends on proof: if
 * `orders.fee` is written anywhere else in the statement, then that column is proven to exist. */
#include "lineage/analysis.h"

static origin *find_in(analysis *state, shape *among, s2x_text name) {
    const shape_field *found = among ? shape_find(&state->work, among, name) : NULL;
    return found ? found->value : NULL;
}

/* The alias of a select item or of a FROM item. */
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

/* A column of this query, whether it is known or only could be among the unknown ones. */
static origin *find_possible(analysis *state, const scope *level, s2x_text name) {
    return level->columns ? shape_lookup(&state->work, level->columns, name) : NULL;
}

/* Whether some of the unknown columns are of this kind. */
static bool has_rest(const shape *columns, field_kind kind) {
    for (uint32_t index = 0; index < columns->rests.count; index++) {
        if (columns->fields.items[columns->rests.items[index]].kind == kind) {
            return true;
        }
    }
    return false;
}

/* Nobody writes `(SELECT MAX(a) FROM u)` for an `a` that `u` lacks. */
static bool is_selected_alone(const scope *level, s2x_text name) {
    return s2x_text_equal_folded(level->selected, name);
}

/* An unknown source that lists both candidates. */
static origin *inner_or_outer(analysis *state, origin *inner, origin *outer) {
    static const char reason[] = "the name could belong to the subquery or to the query around it";
    origin *both = origin_new(&state->work, ORIGIN_COMPUTED);
    origin_add_doubt(&state->work, both, inner, reason);
    origin_add_doubt(&state->work, both, outer, reason);
    return both;
}

/* ---- A name that no query is known to have -------------------------------------------------- */

/* `value`, unless a table of the query `outer` proves to have the column too. */
static origin *doubt_if_outer_has(analysis *state, const scope *outer, s2x_text name,
                                  origin *value) {
    origin_store *work = &state->work;
    const shape *columns = outer->columns;
    for (uint32_t index = 0; columns && index < columns->rests.count && budget_spend(work, 1);
         index++) {
        const shape_field *rest = &columns->fields.items[columns->rests.items[index]];
        if (rest->kind == FIELD_REST_OF_TABLE && field_may_hold(work, rest, name)) {
            origin *column = origin_member(work, rest->value, name);
            value = origin_if_proven(work, column, inner_or_outer(state, value, column), value);
        }
    }
    return value;
}

/* The subquery `level` could have the column `own`, and that is the answer. It is in doubt only if
 * a query around it proves to have such a column, and the subquery does not. */
static origin *doubt_if_correlated(analysis *state, const scope *level, s2x_text name,
                                   origin *own) {
    if (own->proven || own->structured || is_selected_alone(level, name)) {
        return own;
    }
    origin *value = own;
    for (const scope *outer = level->outer; outer; outer = outer->outer) {
        value = doubt_if_outer_has(state, outer, name, value);
    }
    return value == own ? own : origin_if_proven(&state->work, own, own, value);
}

/* The name goes to the innermost query whose unknown columns could include it.
 *
 * `(SELECT SUM(i.price * rate) FROM UNNEST(items) AS i)` is an exception. A field of `items` would
 * most likely be written `i.rate`, so the query around it is as good a candidate. */
static origin *resolve_among_unknown(analysis *state, const scope *names, s2x_text name) {
    origin *unlikely = NULL;
    for (const scope *level = names; level; level = level->outer) {
        origin *found = find_possible(state, level, name);
        if (!found) {
            continue;
        }
        if (unlikely) {
            return inner_or_outer(state, unlikely, found);
        }
        if (level->outer && !has_rest(level->columns, FIELD_REST_OF_TABLE) &&
            !has_rest(level->columns, FIELD_REST_OF_ELEMENT)) {
            unlikely = found;
            continue;
        }
        found->proven |= !level->outer; /* the outermost query has no other place to look */
        return doubt_if_correlated(state, level, name, found);
    }
    return unlikely;
}

/* A column hides a variable of the same name. So the answer is the variable, unless such a column
 * proves to exist. */
static origin *resolve_variable(analysis *state, const scope *names, s2x_text name,
                                origin *variable) {
    origin *value = variable;
    for (const scope *level = names; level && !variable->structured; level = level->outer) {
        origin *column = find_possible(state, level, name);
        value = column ? origin_if_proven(&state->work, column, column, value) : value;
    }
    return value;
}

static bool is_pseudocolumn(s2x_text name) {
    return s2x_text_is_one_of(
        name, S2X_WORDS("_PARTITIONTIME", "_PARTITIONDATE", "_TABLE_SUFFIX", "_FILE_NAME"));
}

/* All columns in scope are known, and none has this name. */
static origin *resolve_absent(analysis *state, const scope *names, s2x_text name) {
    static const char reason[] = "nothing in scope has this name";
    const scope *reader = NULL; /* the innermost query that has a FROM */
    for (const scope *level = names; level; level = level->outer) {
        origin *alias = find_in(state, level->last_resort, name);
        if (alias) {
            return alias;
        }
        reader = !reader && level->columns ? level : reader;
    }
    /* If the definition of the one table may be out of date, that table has the column. */
    if (names && !names->outer && names->only_row && names->only_row->rest) {
        return origin_member(&state->work, names->only_row, name);
    }
    if (is_pseudocolumn(name)) {
        return state->work.constant;
    }
    return reader ? origin_missing(&state->work, name, reason, reader->columns)
                  : origin_unknown(&state->work, name, reason);
}

/* ---- A name that some query is known to have ------------------------------------------------ */

/* The query `holder` has the column `outer`. A subquery between it and the name may have one too,
 * among its unknown columns, and that would win. */
static origin *resolve_known(analysis *state, const scope *names, const scope *holder,
                             s2x_text name, origin *outer) {
    for (const scope *level = names; level != holder; level = level->outer) {
        origin *own = find_possible(state, level, name);
        if (!own) {
            continue;
        }
        if (is_selected_alone(level, name) && has_rest(level->columns, FIELD_REST_OF_TABLE)) {
            return own;
        }
        return origin_if_proven(&state->work, own, own, inner_or_outer(state, own, outer));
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
            return resolve_known(state, names, level, name, found);
        }
    }
    origin *variable = script_variable(&state->script, name);
    origin *found = variable ? resolve_variable(state, names, name, variable)
                             : resolve_among_unknown(state, names, name);
    return found ? found : resolve_absent(state, names, name);
}

/* FROM `p.d.t` has no alias `t`, but SQL that writes `t.a` there can mean nothing else. */
origin *scope_resolve_qualifier(analysis *state, const scope *names, s2x_text name) {
    for (const scope *level = names; level; level = level->outer) {
        origin *table = find_in(state, level->leaves, name);
        if (table && !scope_knows(state, names, name)) {
            return table;
        }
    }
    return scope_resolve(state, names, name);
}
