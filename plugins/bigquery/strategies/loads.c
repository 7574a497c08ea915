/* Proposes one action for the statements that load a table, where they follow each other in a file:
 *
 *     [DELETE of a period | CREATE TABLE AS]  INSERT  {INSERT}         or        MERGE
 *
 * The DDL, and a TRUNCATE, may be anywhere; bigquery.tables looks for those. A script stays whole,
 * so it is proposed only if it is its setup and then one load. */
#include "classifier/definition.h"
#include "stages.h"
#include "strategies/strategy.h"
#include "tables/tables.h"

static bool writes_table(const s2x_statement *statement, const s2x_mention *table) {
    const s2x_mention *target = statement->target;
    return target && target->kind == S2X_OBJECT_TABLE && !statement->outer &&
           !(statement->flags & S2X_STATEMENT_OPAQUE) &&
           !(target->flags & (S2X_MENTION_FIXED | S2X_MENTION_TEMPORARY)) &&
           names_are_equal(&target->name, &table->name);
}

/* Whether it can be the first statement of a load, with INSERTs after it. */
static bool opens_load(s2x_context *context, const s2x_statement *statement) {
    if (statement->kind == S2X_STATEMENT_CREATE_TABLE) {
        return !s2x_span_empty(statement->query) && !(statement->flags & S2X_STATEMENT_GUARDED);
    }
    return statement->kind == S2X_STATEMENT_INSERT ||
           (statement->kind == S2X_STATEMENT_DELETE &&
            !statement_empties_table(context, statement));
}

/* Whether a draft may still become part of a load. */
static bool is_open(const s2x_action *draft) {
    return !(draft->flags & S2X_ACTION_DISABLED) && !draft->rework->fallback &&
           (draft->type == S2X_ACTION_OPERATION || draft->type == S2X_ACTION_TABLE);
}

/* The last statement of a script's setup, or NULL. */
static const s2x_statement *find_setup_end(const s2x_action *draft) {
    const s2x_statement *end = NULL;
    for (const s2x_statement *statement = draft->first;
         statement != draft->last && (statement->flags & S2X_STATEMENT_SETUP);
         statement = statement->next) {
        end = statement;
    }
    return end;
}

/* Whether the statements after the setup are those that prepare one table, and then its load. */
static bool is_one_load(s2x_context *context, const s2x_action *script) {
    const strategy_options *options = context->state;
    const s2x_statement *setup_end = find_setup_end(script);
    const s2x_statement *main = s2x_main_statement(script);
    if (!setup_end || !options->pre_operations || !main->target) {
        return false;
    }
    const s2x_statement *next = setup_end->next;
    while (next != main && writes_table(next, main->target) &&
           statement_prepares_table(context, next)) {
        next = next->next;
    }
    if (next != main && (!opens_load(context, next) || main->kind != S2X_STATEMENT_INSERT)) {
        return false;
    }
    while (next != main && writes_table(next, main->target) &&
           next->next->kind == S2X_STATEMENT_INSERT) {
        next = next->next;
    }
    return next == main && writes_table(main, main->target);
}

/* Each statement that the drafts borrow, once, and in the order of the file. */
static void borrow_for_all(s2x_context *context, s2x_action *trial, const s2x_action *first,
                           const s2x_action *last) {
    statement_list all = {0};
    for (const s2x_action *draft = first; draft != last->next; draft = draft->next) {
        statement_list earlier = all;
        all = (statement_list){0};
        uint32_t taken = 0;
        for (uint32_t index = 0; index < draft->rework->borrowed_count; index++) {
            const s2x_statement *next = draft->rework->borrowed[index];
            for (; taken < earlier.count && earlier.items[taken]->span.start <= next->span.start;
                 taken++) {
                if (earlier.items[taken] != next) {
                    S2X_PUSH(context, all) = earlier.items[taken];
                }
            }
            S2X_PUSH(context, all) = next;
        }
        for (; taken < earlier.count; taken++) {
            S2X_PUSH(context, all) = earlier.items[taken];
        }
    }
    strategy_lend(context, trial, all.items, all.count);
}

static s2x_status propose(s2x_context *context, const s2x_action *first, const s2x_action *last) {
    s2x_action *trial = context->host->begin_trial(context, first, last);
    const s2x_statement *setup_end = find_setup_end(trial);
    const s2x_statement *main = s2x_main_statement(trial);
    trial->flags &= (uint16_t) ~(S2X_ACTION_SCRIPT | S2X_ACTION_MAY_OWN);
    trial->label = main->label;
    trial->body = s2x_span_empty(main->query) ? main->span : main->query;
    if (setup_end) {
        trial->setup = (s2x_span){trial->first->span.start, setup_end->span.end};
    }
    borrow_for_all(context, trial, first, last);
    strategy_propose(context, trial, NULL);
    return S2X_OK;
}

/* ---- INSERT --------------------------------------------------------------------------------- */

static s2x_status claim_inserts(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *main = s2x_main_statement(draft);
    if (!is_open(draft) || !main->target || !writes_table(main, main->target)) {
        return S2X_DECLINED;
    }
    if (draft->flags & S2X_ACTION_SCRIPT) {
        bool fits = main->kind == S2X_STATEMENT_INSERT && is_one_load(context, draft);
        return fits ? propose(context, draft, draft) : S2X_DECLINED;
    }
    const s2x_action *last = draft;
    while (last->next && is_open(last->next) && last->next->first->kind == S2X_STATEMENT_INSERT &&
           writes_table(last->next->first, main->target)) {
        last = last->next;
    }
    return last->last->kind == S2X_STATEMENT_INSERT && opens_load(context, main)
               ? propose(context, draft, last)
               : S2X_DECLINED;
}

static s2x_status start_inserts(s2x_context *context) {
    bool is_on = s2x_option_on(context, "rebuilds") || s2x_option_on(context, "appends") ||
                 s2x_option_on(context, "periods");
    return is_on ? strategy_start(context, NULL, NULL) : S2X_DECLINED;
}

static const s2x_option insert_options[] = {
    {.name = "rebuilds",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Make a table of the INSERTs that fill a table which each run creates or empties"},
    {.name = "appends",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Make an incremental of the INSERTs that add to a table whose DDL is known"},
    {.name = "periods",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Make an incremental of a DELETE of some rows and the INSERTs after it"},
    {0},
};

const s2x_stage loads_stage = {
    .name = "bigquery.loads",
    .summary = "Makes one table or incremental of the INSERTs that load a table",
    .kind = S2X_STAGE_STRATEGY,
    .options = insert_options,
    .needs = "followers tables absorbed",
    .start = start_inserts,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_INSERT) | S2X_KIND(S2X_STATEMENT_DELETE) |
                       S2X_KIND(S2X_STATEMENT_CREATE_TABLE),
    .claim = claim_inserts,
};

/* ---- MERGE, and CREATE TABLE (columns) AS --------------------------------------------------- */

static s2x_status claim_statement(s2x_context *context, const s2x_action *draft) {
    bool fits = strategy_understands(draft) &&
                (!(draft->flags & S2X_ACTION_SCRIPT) || is_one_load(context, draft));
    return fits ? propose(context, draft, draft) : S2X_DECLINED;
}

static s2x_status start_upserts(s2x_context *context) {
    return strategy_start(context, "upserts", "true");
}

static const s2x_option upsert_options[] = {
    {.name = "upserts",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Make an incremental of a MERGE that updates or inserts each row of its source"},
    {0},
};

const s2x_stage upserts_stage = {
    .name = "bigquery.upserts",
    .summary = "Makes an incremental of an upsert into a table whose DDL is known",
    .kind = S2X_STAGE_STRATEGY,
    .options = upsert_options,
    .needs = "followers tables absorbed",
    .start = start_upserts,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_MERGE),
    .claim = claim_statement,
};

static s2x_status claim_typed_create(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *main = s2x_main_statement(draft);
    return strategy_understands(draft) && opens_load(context, main) &&
                   definition_read(context, main).columns
               ? claim_statement(context, draft)
               : S2X_DECLINED;
}

static s2x_status start_typed_create(s2x_context *context) {
    return strategy_start(context, "typed-create", "true");
}

static const s2x_option typed_create_options[] = {
    {.name = "typed-create",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Make a table of CREATE TABLE (columns) AS, with the declared names and types"},
    {0},
};

const s2x_stage typed_create_stage = {
    .name = "bigquery.typed-create",
    .summary = "Makes a table of CREATE TABLE with a column list and a query",
    .kind = S2X_STAGE_STRATEGY,
    .options = typed_create_options,
    .needs = "followers tables absorbed",
    .start = start_typed_create,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_CREATE_TABLE),
    .claim = claim_typed_create,
};
