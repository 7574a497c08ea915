/* The one shape of MERGE that is the same as an incremental with a unique key:
 *
 *   MERGE target t USING (SELECT id, total FROM ...) s ON t.id = s.id
 *   WHEN MATCHED THEN UPDATE SET id = s.id, total = s.total
 *   WHEN NOT MATCHED THEN INSERT (id, total) VALUES (s.id, s.total)
 *
 * The functions below are its six obligations, in order. Each returns NULL, or how it fails. */
#include "strategies/strategy.h"
#include "syntax/parser.h"

typedef struct {
    cursor at;
    const s2x_node *statement;
    s2x_text target_alias;
    s2x_text source_alias;
    const s2x_node *source_query;
    output_name_list updated;
    s2x_map updated_set;
    merge_shape shape;
} prover;

/* Takes `alias.column`, or with `may_be_bare` just `column`, and gives the column's token. */
static bool take_column_of(cursor *at, s2x_text alias, bool may_be_bare, uint32_t *column) {
    bool qualified = peek_at(at, 1) == '.';
    if (!at_name(at) ||
        (qualified ? !s2x_text_equal_folded(cursor_name(at, at->index), alias) || !is_name_at(at, 2)
                   : !may_be_bare)) {
        return false;
    }
    *column = at->index + (qualified ? 2 : 0);
    at->index = *column + 1;
    return true;
}

static bool is_column_of(const prover *state, const s2x_node *expression, s2x_text alias,
                         bool may_be_bare, uint32_t *column) {
    cursor at = cursor_within(&state->at, expression->tokens);
    return take_column_of(&at, alias, may_be_bare, column) && at_end(&at);
}

static bool same_name(const prover *state, uint32_t left, uint32_t right) {
    return s2x_text_equal_folded(cursor_name(&state->at, left), cursor_name(&state->at, right));
}

static const char *source_is_aliased_subquery(prover *state) {
    const s2x_node *target = s2x_node_child(state->statement, S2X_NODE_TARGET);
    const s2x_node *source = s2x_node_child(state->statement, S2X_NODE_FROM)->children;
    const s2x_node *alias = s2x_node_child(source, S2X_NODE_NAME);
    if (source->kind != S2X_NODE_DERIVED || !alias || source->next) {
        return "the source is not a subquery with an alias";
    }
    const s2x_node *target_alias = s2x_node_child(target, S2X_NODE_NAME);
    state->target_alias = cursor_name(&state->at, target_alias ? target_alias->tokens.first
                                                               : target->children->tokens.end - 1);
    state->source_alias = cursor_name(&state->at, alias->tokens.first);
    state->source_query = source->children;
    return NULL;
}

/* t.key = s.key, either way round */
static bool take_key_equality(prover *state, cursor *at) {
    uint32_t left;
    uint32_t right;
    bool target_first = take_column_of(at, state->target_alias, false, &left);
    if (!(target_first || take_column_of(at, state->source_alias, false, &left)) ||
        !take(at, '=') ||
        !take_column_of(at, target_first ? state->source_alias : state->target_alias, false,
                        &right) ||
        !same_name(state, left, right)) {
        return false;
    }
    S2X_PUSH(at->context, state->shape.keys) = left;
    return true;
}

/* Parentheses around equalities that are all ANDed change nothing. */
static const char *condition_is_equal_keys(prover *state) {
    cursor at = cursor_within(&state->at, s2x_node_child(state->statement, S2X_NODE_ON)->tokens);
    bool fits;
    do {
        while (take(&at, '(')) {
        }
        fits = take_key_equality(state, &at);
        while (take(&at, ')')) {
        }
    } while (fits && take(&at, KEYWORD_AND));
    return fits && at_end(&at) ? NULL
                               : "ON is not only equalities of columns of the same name, with AND";
}

const s2x_node *merge_find_when(const s2x_node *merge, uint16_t flags, uint32_t verb) {
    const s2x_node *found = NULL;
    for (const s2x_node *when = merge->children; when; when = when->next) {
        if (when->kind != S2X_NODE_WHEN || (when->flags == 0) != (flags == 0)) {
            continue;
        }
        if (found || when->flags != flags || when->keyword != verb ||
            s2x_node_child(when, S2X_NODE_EXPRESSION)) {
            return NULL;
        }
        found = when;
    }
    return found;
}

static const char *match_updates_from_source(prover *state) {
    s2x_context *context = state->at.context;
    const s2x_node *when = merge_find_when(state->statement, 0, KEYWORD_UPDATE);
    if (!when) {
        return "there is not exactly one WHEN MATCHED THEN UPDATE, without a condition";
    }
    for (const s2x_node *assignment = when->children; assignment; assignment = assignment->next) {
        uint32_t column;
        uint32_t value;
        if (!is_column_of(state, assignment->children, state->target_alias, true, &column) ||
            !is_column_of(state, assignment->last_child, state->source_alias, false, &value) ||
            !same_name(state, column, value)) {
            return "UPDATE sets a column from something other than the source's column of that "
                   "name";
        }
        s2x_text name = cursor_name(&state->at, column);
        S2X_PUSH(context, state->updated) = name;
        s2x_map_add(context, &state->updated_set, name);
    }
    for (uint32_t index = 0; index < state->shape.keys.count; index++) {
        s2x_text key = cursor_name(&state->at, state->shape.keys.items[index]);
        if (!s2x_map_get(&state->updated_set, key)) {
            return s2x_format(context, "UPDATE does not set the key %.*s", S2X_TEXT_ARGUMENTS(key));
        }
    }
    return names_check(context, &state->updated);
}

static const char *no_match_inserts_the_same(prover *state) {
    const s2x_node *when = merge_find_when(state->statement, S2X_NODE_SOURCE_ONLY, KEYWORD_INSERT);
    const s2x_node *columns = when ? s2x_node_child(when, S2X_NODE_COLUMNS) : NULL;
    if (!columns) {
        return "there is not exactly one WHEN NOT MATCHED THEN INSERT, with a column list and "
               "without a condition";
    }
    const s2x_node *value = when->last_child->children;
    for (const s2x_node *column = columns->children; column;
         column = column->next, value = value->next) {
        uint32_t source;
        s2x_text name = cursor_name(&state->at, column->tokens.first);
        if (!value || !is_column_of(state, value, state->source_alias, true, &source) ||
            !same_name(state, column->tokens.first, source)) {
            return "INSERT fills a column from something other than the source's column of that "
                   "name";
        }
        if (!s2x_map_get(&state->updated_set, name)) {
            return s2x_format(state->at.context, "INSERT writes %.*s, which UPDATE leaves alone",
                              S2X_TEXT_ARGUMENTS(name));
        }
        S2X_PUSH(state->at.context, state->shape.columns) = name;
    }
    if (value || state->shape.columns.count != state->updated.count) {
        return "INSERT and UPDATE do not write the same columns";
    }
    return names_check(state->at.context, &state->shape.columns);
}

static const char *source_yields_those_columns(prover *state) {
    output_name_list outputs = {0};
    const char *reason =
        outputs_read(cursor_within(&state->at, state->source_query->tokens), &outputs);
    bool same = outputs.count == state->shape.columns.count;
    for (uint32_t index = 0; same && index < outputs.count; index++) {
        same = s2x_text_equal_folded(outputs.items[index], state->shape.columns.items[index]);
    }
    if (reason) {
        return s2x_format(state->at.context, "the source's columns are not known, as %s", reason);
    }
    return same ? NULL : "the source does not yield exactly the inserted columns, in their order";
}

/* Dataform and dbt write their own MERGE for an incremental, and may not quote the names in it. */
static const char *names_are_plain(prover *state) {
    for (uint32_t index = 0; index < state->shape.columns.count; index++) {
        s2x_text name = state->shape.columns.items[index];
        if (!name_is_plain(name)) {
            return s2x_format(state->at.context, "%.*s is not a plain, unreserved name",
                              S2X_TEXT_ARGUMENTS(name));
        }
    }
    return NULL;
}

merge_shape read_merge_shape(cursor statement) {
    static const char *(*const obligations[])(prover *) = {
        source_is_aliased_subquery, condition_is_equal_keys,     match_updates_from_source,
        no_match_inserts_the_same,  source_yields_those_columns, names_are_plain};
    parser syntax = {0};
    prover state = {.at = statement,
                    .statement = parse_statement(&syntax, statement),
                    .updated_set = {.folded = true}};
    if (syntax.unknown || syntax.too_deep) {
        return (merge_shape){.failed = 1, .reason = "part of the statement is not understood"};
    }
    for (uint32_t index = 0; index < S2X_COUNT(obligations) && !state.shape.reason; index++) {
        state.shape.reason = obligations[index](&state);
        state.shape.failed = state.shape.reason ? index + 1 : 0;
    }
    return state.shape;
}
