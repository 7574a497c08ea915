/* Tries to analyse one statement. One that cannot be analysed gets unknown flows. */
#include "catalog/catalog.h"
#include "lineage/analysis.h"

/* See `budget_spend`. */
#define BUDGET_PER_TOKEN 4
#define CREDIT_PER_TOKEN 16
#define SEARCHES_PER_TOKEN 64

/* The unknown columns of each table that the statement reads, or else one with no table. */
static origin *unknown_sources(analysis *state, const object_use *first, const object_use *end,
                               const char *reason) {
    origin_store *work = &state->work;
    origin *sources = origin_new(work, ORIGIN_COMPUTED);
    for (const object_use *next = first; next < end; next++) {
        const s2x_mention *mention = next->mention;
        if (mention->role == S2X_ROLE_READ && mention->kind == S2X_OBJECT_TABLE &&
            mention->object) {
            origin *source = origin_new(work, ORIGIN_UNKNOWN);
            source->table = mention->object;
            source->name = all_columns();
            source->reason = reason;
            origin_add(work, sources, source, S2X_FLOW_DIRECT);
        }
    }
    return sources->inputs ? sources : origin_unknown(work, all_columns(), reason);
}

/* A statement that was not understood has written a temporary table. Any of `sources` may now be in
 * any column. If the budget does not allow a copy of the columns, they become unknown. */
static void doubt_temporary(analysis *state, s2x_text name, relation earlier, origin *sources,
                            const char *reason) {
    origin_store *work = &state->work;
    if (columns_of(state, earlier)->fields.count <= work->credit) {
        earlier = relation_in_doubt(work, earlier, sources, reason);
    } else {
        earlier.row = origin_wrap(work, ORIGIN_COMPUTED, sources);
        origin_add_doubt(work, earlier.row, origin_unknown(work, all_columns(), reason), reason);
    }
    script_store_table(&state->script, name, earlier);
}

static void store_unknown(analysis *state, const object_use *target, origin *sources,
                          const char *reason) {
    origin_store *work = &state->work;
    const s2x_mention *mention = target->mention;
    bool creates = mention->role == S2X_ROLE_CREATE;
    if (mention->kind == S2X_OBJECT_ROUTINE && creates) {
        store_function(state, target, sources);
    }
    bool alters = mention->role == S2X_ROLE_ALTER;
    if (mention->kind != S2X_OBJECT_TABLE ||
        !(creates || alters || mention->role == S2X_ROLE_WRITE)) {
        return;
    }
    relation earlier =
        target->history ? (relation){0} : script_table(&state->script, mention->name.leaf).rows;
    if (earlier.row && !creates) {
        doubt_temporary(state, mention->name.leaf, earlier, sources, reason);
    } else if (!alters) {
        change made = {shape_of(work, sources, FIELD_REST_OF_TABLE), work->constant};
        store_change(state, target, made, creates);
    }
}

/* For a statement that can't be analysed: anything that it reads may flow into any column or
 * variable that it writes. */
static void give_up(analysis *state, const object_use *first, const object_use *end,
                    const char *reason) {
    uint32_t kind = state->tree->detail;
    state->work.budget = BASE_BUDGET;
    state->too_deep = false;
    origin *sources = unknown_sources(state, first, end, reason);
    for (const object_use *next = first; next < end; next++) {
        if (next->stated) {
            table_set_columns(&next->stated->table, (s2x_field_list){0});
            next->stated->alters_columns = next->mention->role == S2X_ROLE_ALTER;
        }
        store_unknown(state, next, sources, reason);
    }
    if (state->facts) {
        state->facts->query = (s2x_table){0};
    }
    assign_variables(state, sources);
    state->script.unseen_writes += kind == S2X_STATEMENT_CALL || kind == S2X_STATEMENT_EXECUTE;
}

static const char *find_obstacle(const analysis *state) {
    if (state->plan->file->flags & S2X_FILE_UNRENDERED) {
        return "the file's template could not be rendered";
    }
    if (state->too_deep) {
        return "the statement is nested too deeply";
    }
    if (state->work.budget < 0) {
        return "the statement expands to too many columns";
    }
    bool understood = !state->parsing.unknown && !s2x_node_child(state->tree, S2X_NODE_STATEMENT);
    return understood ? NULL : "the statement is not fully understood";
}

/* Makes `statement` the current one. Returns the use of its target, or NULL. */
static const object_use *begin_statement(analysis *state, s2x_statement *statement,
                                         const object_use *first, const object_use *end) {
    const object_use *target = NULL;
    state->work.statement = state->statement = statement;
    state->reader = (ddl_reader){&state->at, statement};
    state->facts = state->goal.catalog ? catalog_facts(state->goal.catalog, statement) : NULL;
    state->uses = state->ctes = (s2x_map){0};
    state->select = NULL;
    state->missing.count = 0;
    state->tokens_to_search = (int64_t)SEARCHES_PER_TOKEN * statement->token_count;
    for (const object_use *next = first; next < end; next++) {
        const s2x_mention *mention = next->mention;
        target = mention == statement->target && mention->role != S2X_ROLE_NONE ? next : target;
        if (mention_has_path(mention)) {
            *slot_of(state, &state->uses, mention_key(mention)) = (void *)next;
        }
    }
    state->tree = parse_statement(&state->parsing, cursor_at_statement(&state->at, statement));
    resolve_statement(&state->names, &state->at, state->tree);
    state->too_deep = state->parsing.too_deep;
    return target;
}

static void report(const analysis *state, const char *obstacle) {
    const s2x_node *unknown = state->parsing.unknown;
    if (!adds_flows(state) || state->goal.noise ||
        (state->plan->file->flags & S2X_FILE_UNRENDERED)) {
        return;
    }
    /* The scanner lets unknown syntax in brackets pass, but a table may be named in it. */
    state->statement->flags |= unknown ? S2X_STATEMENT_OPAQUE : 0;
    uint32_t offset =
        unknown ? state->at.tokens[unknown->tokens.first].start : state->statement->span.start;
    s2x_warn(state->work.context, "COLUMNS_NOT_TRACED", s2x_at(state->plan->file, offset),
             "its columns are not traced: %s", obstacle);
}

int64_t analyse_statement(analysis *state, s2x_statement *statement, const object_use *first,
                          const object_use *end, const char *obstacle) {
    const object_use *target = begin_statement(state, statement, first, end);
    origin_store *work = &state->work;
    work->credit =
        (work->credit > 0 ? work->credit : 0) + (int64_t)CREDIT_PER_TOKEN * statement->token_count;
    budget_allow(work, BASE_BUDGET + (int64_t)BUDGET_PER_TOKEN * statement->token_count);
    int64_t budget = work->budget;
    obstacle = obstacle ? obstacle : find_obstacle(state);
    if (!obstacle) {
        analyse_tree(state, target);
        obstacle = find_obstacle(state);
    }
    int64_t spent = budget - work->budget;
    if (obstacle) {
        give_up(state, first, end, obstacle);
        report(state, obstacle);
    }
    work->unsure |= obstacle || state->script.unseen_writes;
    report_missing_names(state);
    for (const object_use *next = first; next < end; next++) {
        if (next->stated) {
            next->stated->unsure = work->unsure;
        }
    }
    if (adds_flows(state)) {
        trace_storage(state);
    }
    return spent;
}
