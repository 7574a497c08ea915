/* Goes through the statements of a unit. One that cannot be analysed gets unknown flows. */
#include "lineage/analysis.h"

/* See `workspace_spend`. */
#define BASE_BUDGET 2000000
#define BUDGET_PER_TOKEN 4
#define SEARCHES_PER_TOKEN 64

/* Anything that it reads may flow into any column of what it writes. */
static void give_up(analysis *state, const use *first, const use *end, const char *reason) {
    workspace *work = &state->work;
    work->budget = BASE_BUDGET;
    state->too_deep = false;
    origin *sources = origin_new(work, ORIGIN_COMPUTED);
    for (const use *next = first; next < end; next++) {
        const s2x_mention *mention = next->mention;
        if (mention->role == S2X_ROLE_READ && mention->kind == S2X_OBJECT_TABLE &&
            mention->object) {
            origin *source = origin_unknown(work, all_columns(), reason);
            source->table = mention->object;
            origin_add(work, sources, source, S2X_FLOW_DIRECT);
        }
    }
    sources = sources->inputs ? sources : origin_unknown(work, all_columns(), reason);
    for (const use *next = first; next < end; next++) {
        uint8_t role = next->mention->role;
        if (next->after) {
            next->after->columns = NULL;
        }
        if (next->mention->kind == S2X_OBJECT_TABLE &&
            (role == S2X_ROLE_CREATE || role == S2X_ROLE_WRITE)) {
            store_change(state, next,
                         (change){shape_of(work, sources, FIELD_REST_OF_TABLE), work->constant},
                         role == S2X_ROLE_CREATE);
        }
    }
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
    bool understood = !state->parsing.unknown && !node_child(state->tree, NODE_STATEMENT);
    return understood ? NULL : "the statement is not fully understood";
}

static void analyse_statement(analysis *state, const use *first, const use *end) {
    s2x_context *context = state->work.context;
    s2x_statement *statement = state->statement;
    const use *target = NULL;
    state->uses = (s2x_map){0};
    state->select = NULL;
    state->tokens_to_search = (int64_t)SEARCHES_PER_TOKEN * statement->token_count;
    for (const use *next = first; next < end; next++) {
        const s2x_mention *mention = next->mention;
        target = mention == statement->target && mention->role != S2X_ROLE_NONE ? next : target;
        if (mention_has_path(mention)) {
            *slot_of(state, &state->uses, mention_key(mention)) = (void *)next;
        }
    }
    state->tree = parse_again(&state->parsing, &state->at, statement);
    state->too_deep = state->parsing.too_deep;
    state->work.budget = BASE_BUDGET + (int64_t)BUDGET_PER_TOKEN * statement->token_count;
    const char *obstacle = find_obstacle(state);
    if (!obstacle) {
        analyse_tree(state, target);
        obstacle = find_obstacle(state);
    }
    if (!obstacle) {
        return;
    }
    give_up(state, first, end, obstacle);
    if (!(state->plan->file->flags & S2X_FILE_UNRENDERED)) {
        const node *unknown = state->parsing.unknown;
        uint32_t offset =
            unknown ? state->at.tokens[unknown->tokens.first].start : statement->span.start;
        s2x_warn(context, "COLUMNS_NOT_TRACED", s2x_at(state->plan->file, offset),
                 "its columns are not traced: %s", obstacle);
    }
}

void analyse_unit(s2x_context *context, const unit *work_unit) {
    const s2x_statement *last = work_unit->last->outer ? work_unit->last->outer : work_unit->last;
    s2x_span span = {work_unit->first->span.start, last->span.end};
    const s2x_map no_names = {.folded = true};
    analysis state = {.work = {.context = context},
                      .plan = work_unit,
                      .at = cursor_for_span(context, work_unit->file, span),
                      .variables = no_names,
                      .temporary_tables = no_names,
                      .temporary_functions = no_names};
    state.work.constant = origin_new(&state.work, ORIGIN_COMPUTED);
    const use *uses = work_unit->uses;
    for (s2x_statement *next = work_unit->first; next != work_unit->last->next; next = next->next) {
        const use *first = uses;
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            uses++;
        }
        if (!next->outer) {
            state.parameters = no_names;
            state.conditional = false;
        }
        state.conditional |= next->kind == S2X_STATEMENT_CONDITION;
        state.statement = next;
        if (next->kind != S2X_STATEMENT_BLOCK) {
            analyse_statement(&state, first, uses);
        }
    }
}
