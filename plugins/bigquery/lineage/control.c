/* Goes through the statements of a unit as they may run: each branch from the state before its
 * block, and each loop until no variable or temporary table gains a source.
 *
 * The model lists statements flat, so the blocks are read from the words between them. */
#include "lineage/analysis.h"

/* BigQuery allows 50 levels. */
#define BLOCK_DEPTH_LIMIT 64

/* All passes through the loops of a unit may cost BASE_BUDGET, and this much for each of its
 * tokens. That keeps the work linear. */
#define PASSES_PER_TOKEN 64

/* What `next_word` gives at a statement that opens and divides no block. */
enum { PLAIN_STATEMENT = CODE_NONE };

typedef struct script_place {
    cursor at;
    s2x_statement *statement; /* the next one */
    const object_use *uses;   /* its first */
} script_place;

typedef struct script_walk {
    analysis *state;
    script_place now;
    const s2x_statement *end;
    int64_t allowance; /* the work that further passes through loops may still do */
    uint32_t depth;
    uint32_t jump_count;
} script_walk;

static void run_block(script_walk *script, uint32_t opener);

/* ---- Steps ---------------------------------------------------------------------------------- */

static void pass_statement(script_place *now) {
    while (now->uses->mention && now->uses->mention->statement == now->statement) {
        now->uses++;
    }
    now->statement = now->statement->next;
}

static bool at_statement(script_walk *script) {
    script_place *now = &script->now;
    while (now->statement != script->end && now->statement->kind == S2X_STATEMENT_BLOCK) {
        pass_statement(now);
    }
    return now->statement != script->end && !at_end(&now->at) &&
           now->at.tokens[now->at.index].start >= now->statement->span.start;
}

static bool is_opener(uint32_t word) {
    return word == KEYWORD_BEGIN || word == KEYWORD_IF || word == KEYWORD_CASE ||
           word == KEYWORD_LOOP || word == KEYWORD_REPEAT || word == KEYWORD_WHILE ||
           word == KEYWORD_FOR;
}

static bool is_divider(uint32_t word) {
    return word == KEYWORD_ELSE || word == KEYWORD_ELSEIF || word == KEYWORD_WHEN ||
           word == KEYWORD_EXCEPTION;
}

/* Steps to the next statement, or word that opens, divides or ends a block. */
static uint32_t next_word(script_walk *script) {
    cursor *at = &script->now.at;
    for (; !at_statement(script); advance(at, 1)) {
        uint32_t word = peek_at(at, 1) == ':' ? CODE_NONE : peek(at);
        if (word == CODE_END || word == KEYWORD_END || is_opener(word) ||
            (is_divider(word) && word != KEYWORD_WHEN)) { /* EXCEPTION WHEN ERROR */
            return word;
        }
    }
    return script->now.statement->kind == S2X_STATEMENT_CONDITION ? peek(at) : PLAIN_STATEMENT;
}

static bool holds_statements(const s2x_statement *statement) {
    return statement->next && statement->next->span.start < statement->span.end;
}

/* Analyses the next statement and steps over it; of a procedure, only the head. `obstacle` is NULL,
 * or why it is not to be traced. */
static void run_statement(script_walk *script, const char *obstacle) {
    analysis *state = script->state;
    cursor *at = &script->now.at;
    s2x_statement *statement = script->now.statement;
    const object_use *first = script->now.uses;
    pass_statement(&script->now);
    script->jump_count += statement->kind == S2X_STATEMENT_JUMP && peek(at) != KEYWORD_RAISE &&
                          peek(at) != KEYWORD_RETURN;
    int64_t cost = analyse_statement(state, statement, first, script->now.uses, obstacle);
    script->allowance -= state->rehearsals ? cost : 0;
    bool head_only = holds_statements(statement);
    while (!at_end(at) && at->tokens[at->index].start < statement->span.end &&
           !(head_only && (peek(at) == KEYWORD_BEGIN || at_statement(script)))) {
        advance(at, 1);
    }
}

/* Takes what `next_word` found. END comes with the rest of END LOOP label. */
static void take_word(script_walk *script, const char *obstacle) {
    cursor *at = &script->now.at;
    if (at_statement(script)) {
        run_statement(script, obstacle);
    } else if (take(at, KEYWORD_END)) {
        while (!at_end(at) && peek(at) != ';' && peek(at) != KEYWORD_END && !at_statement(script)) {
            advance(at, 1);
        }
    } else {
        advance(at, 1);
    }
}

/* ---- Blocks --------------------------------------------------------------------------------- */

/* Goes through the rest of a block without recursion, and gives each statement unknown flows. */
static void run_untraced(script_walk *script, const char *obstacle) {
    uint32_t word = next_word(script);
    for (uint32_t depth = 1; word != CODE_END; word = next_word(script)) {
        depth += is_opener(word) - (word == KEYWORD_END);
        take_word(script, obstacle);
        if (!depth) {
            break;
        }
    }
}

/* CREATE PROCEDURE. Its body sees no variable of the script, and changes nothing until it is
 * called. */
static void run_procedure(script_walk *script) {
    script_state *kept = &script->state->script;
    const script_state outside = *kept;
    block_outcomes *effects = S2X_SCRATCH(kept->work->context, block_outcomes, 1);
    effects->start = script_checkpoint(kept);
    bool has_body = holds_statements(script->now.statement);
    kept->variables = (s2x_map){.folded = true};
    script->state->routine = NULL;
    run_statement(script, NULL);
    routine_summary *defined = script->state->routine;
    if (has_body && next_word(script) == KEYWORD_BEGIN) {
        run_block(script, KEYWORD_BEGIN);
    }
    script_end_branch(kept, effects);
    kept->history.count = effects->start.history;
    if (defined) {
        defined->effects = effects;
        keep_left_tables(script->state, defined);
    }
    kept->variables = outside.variables;
    kept->unseen_writes = outside.unseen_writes;
}

/* Returns the word that ends the branch. */
static uint32_t run_branch(script_walk *script) {
    uint32_t word = next_word(script);
    for (; word != CODE_END && word != KEYWORD_END && !is_divider(word); word = next_word(script)) {
        if (is_opener(word)) {
            run_block(script, word);
        } else if (script->now.statement->kind == S2X_STATEMENT_CREATE_PROCEDURE) {
            run_procedure(script);
        } else {
            run_statement(script, NULL);
        }
    }
    return word;
}

/* The statements with these uses may not have run, so what they redefine may be as before. */
static void doubt_definitions(analysis *state, const object_use *first, const object_use *end) {
    for (const object_use *next = first; next < end; next++) {
        if (!next->before || !next->after || !next->after->table.columns.count) {
            continue;
        }
        s2x_table *table = &next->after->table;
        s2x_field_list columns =
            fields_either(state->work.context, table->columns,
                          known_version(state->plan, next->before)->table.columns);
        if (columns.items != table->columns.items) {
            table_set_columns(table, columns);
            forget_row(state, &next->after);
        }
    }
}

typedef struct block_rules {
    bool may_skip;  /* none of its branches need run */
    bool may_leave; /* BREAK and its kin can end it anywhere */
    bool certain;   /* its first branch always runs, as that of BEGIN does */
} block_rules;

/* branch {divider branch} END */
static void run_branches(script_walk *script, block_rules rules) {
    script_state *kept = &script->state->script;
    block_outcomes block = {.start = script_checkpoint(kept)};
    uint32_t jump_count = script->jump_count;
    for (bool more = true; more;) {
        const object_use *first = script->now.uses;
        uint32_t word = run_branch(script);
        more = is_divider(word);
        rules.certain &= !more;
        if (!rules.certain) {
            doubt_definitions(script->state, first, script->now.uses);
        }
        script_end_branch(kept, &block);
        if (word == KEYWORD_EXCEPTION) {
            script_admit_history(kept, block.start);
        }
        rules.may_skip &= word != KEYWORD_ELSE;
        take_word(script, NULL);
    }
    if (rules.may_leave && script->jump_count != jump_count) {
        script_admit_history(kept, block.start);
        script_end_branch(kept, &block);
    }
    block.branch_count += rules.may_skip;
    script_merge(kept, &block);
}

/* Goes through a loop's body, adding no flows. True if another pass could find more. */
static bool rehearse(script_walk *script) {
    analysis *state = script->state;
    script_place body = script->now;
    checkpoint start = script_checkpoint(&state->script);
    int64_t credit = state->work.credit; /* passes are paid from the allowance */
    state->rehearsals++;
    run_branches(script, (block_rules){.may_skip = true, .may_leave = true});
    state->rehearsals--;
    script->allowance -= script->now.at.index - body.at.index;
    script->now = body;
    state->work.budget = script->allowance;
    bool grown = script_has_grown(&state->script, start);
    script->allowance = state->work.budget;
    state->work.credit = credit;
    return grown;
}

static void run_loop(script_walk *script, bool may_skip) {
    uint32_t unseen_writes = script->state->script.unseen_writes;
    bool again = script->allowance >= 0 && rehearse(script);
    again |= script->state->script.unseen_writes != unseen_writes;
    while (again && script->allowance >= 0) {
        again = rehearse(script);
    }
    if (script->allowance < 0) {
        run_untraced(script, "its loop takes too many passes to follow");
    } else {
        run_branches(script, (block_rules){.may_skip = may_skip, .may_leave = true});
    }
}

static void run_block(script_walk *script, uint32_t opener) {
    const cursor *at = &script->now.at;
    bool labelled = at->index && at->tokens[at->index - 1].code == ':';
    checkpoint start = script_checkpoint(&script->state->script);
    take_word(script, NULL);
    if (opener == KEYWORD_CASE && next_word(script) == KEYWORD_WHEN) {
        take_word(script, NULL);
    }
    if (++script->depth > BLOCK_DEPTH_LIMIT) {
        run_untraced(script, "its blocks are nested too deeply");
    } else if (opener == KEYWORD_BEGIN) {
        run_branches(script, (block_rules){.may_leave = labelled, .certain = true});
    } else if (opener == KEYWORD_IF || opener == KEYWORD_CASE) {
        run_branches(script, (block_rules){.may_skip = true});
    } else {
        run_loop(script, opener == KEYWORD_WHILE || opener == KEYWORD_FOR);
    }
    script->depth--;
    script_end_variables(&script->state->script, start);
}

void analyse_unit(s2x_context *context, const unit *work_unit, analysis_goal goal) {
    const s2x_statement *last = work_unit->last->outer ? work_unit->last->outer : work_unit->last;
    s2x_span span = {work_unit->first->span.start, last->span.end};
    const s2x_map no_names = {.folded = true};
    analysis state = {.work = {.context = context,
                               .credit = 2 * (int64_t)BASE_BUDGET,
                               .tables_only = goal.tables_only},
                      .plan = work_unit,
                      .goal = goal,
                      .at = cursor_for_span(context, work_unit->file, span),
                      .script = {.work = &state.work, .variables = no_names, .tables = no_names},
                      .temporary_functions = no_names};
    state.work.constant = origin_new(&state.work, ORIGIN_COMPUTED);
    script_walk script = {.state = &state,
                          .now = {state.at, work_unit->first, work_unit->uses},
                          .end = work_unit->last->next,
                          .allowance = BASE_BUDGET + (int64_t)PASSES_PER_TOKEN * state.at.end};
    while (run_branch(&script) != CODE_END) {
        take_word(&script, NULL); /* a word that belongs to no block */
    }
}
