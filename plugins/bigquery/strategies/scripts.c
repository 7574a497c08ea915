/* Splits a script whose statements share nothing but constants and temporary functions:
 *
 *     DECLARE floor INT64 DEFAULT 100;
 *     CREATE TEMP FUNCTION euros(c INT64) AS (c / 100);
 *     CREATE OR REPLACE TABLE d.big AS SELECT * FROM raw.s WHERE cents > floor;
 *     CREATE OR REPLACE TABLE d.shown AS SELECT euros(cents) AS e FROM d.big;
 *
 * The first two are its setup. Each of the others becomes a draft, and borrows the setup that it
 * names. That is the same only if running the setup again gives the same values. */
#include "classifier/drafts.h"
#include "stages.h"
#include "strategies/strategy.h"
#include "syntax/parser.h"
#include "tables/tables.h"

/* Each draft repeats the setup that it needs, so without a limit the output could be quadratic. */
enum { MOST_SETUP_STATEMENTS = 500 };

typedef struct setup_step setup_step;
typedef S2X_ARRAY(setup_step *) step_list;

/* A DECLARE, a SET or a CREATE TEMP FUNCTION. */
struct setup_step {
    const s2x_statement *statement;
    step_list needs;             /* the earlier steps that it names */
    bool varies;                 /* it would give another value at another time */
    const s2x_statement *reader; /* the last statement that borrowed it */
};

typedef struct script_reader {
    s2x_context *context;
    const s2x_file *file;
    s2x_map steps; /* by name: the last step that declares or sets it */
    uint32_t step_count;
    uint32_t worker_count;              /* of the statements so far that are no setup */
    S2X_ARRAY(statement_list) borrowed; /* for each top-level statement */
} script_reader;

static bool is_setup(const s2x_statement *statement) {
    return (statement->flags & S2X_STATEMENT_SETUP) &&
           (statement->kind == S2X_STATEMENT_DECLARE || statement->kind == S2X_STATEMENT_SET ||
            statement->kind == S2X_STATEMENT_CREATE_FUNCTION);
}

static bool varies_by_itself(s2x_text name) {
    static const char *const names[] = {"CURRENT_DATE",
                                        "CURRENT_DATETIME",
                                        "CURRENT_TIME",
                                        "RAND",
                                        "CURRENT_TIMESTAMP",
                                        "GENERATE_UUID",
                                        NULL};
    return s2x_text_is_one_of(name, names);
}

/* The setup that a statement names. Any name counts, although it may mean a column: to borrow too
 * much does no harm. */
static setup_step read_names(const script_reader *reader, const s2x_statement *statement,
                             cursor at) {
    setup_step read = {.statement = statement};
    for (; !at_end(&at); at.index++) {
        if (!at_name(&at) || (at.index && at.tokens[at.index - 1].code == '.')) {
            continue;
        }
        s2x_text name = cursor_name(&at, at.index);
        setup_step *step = s2x_map_get(&reader->steps, name);
        if (step) {
            S2X_PUSH(reader->context, read.needs) = step;
        }
        read.varies |= varies_by_itself(name) || (step && step->varies);
    }
    return read;
}

static const char *read_setup(script_reader *reader, const s2x_statement *statement, cursor at) {
    s2x_context *context = reader->context;
    const char *words = statement_in_words(context, statement);
    bool is_function = statement->kind == S2X_STATEMENT_CREATE_FUNCTION;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (!(mention->flags & S2X_MENTION_TEMPORARY)) {
            return s2x_format(context, "%s uses %s, which may change while the script runs", words,
                              s2x_name_string(context, &mention->name));
        }
    }
    if (span_has_run_date(reader->file, statement->span)) {
        return s2x_format(context, "%s uses the date of the run", words);
    }
    if (!is_function && reader->worker_count) {
        return s2x_format(context, "%s changes a variable on the way", words);
    }
    if (++reader->step_count > MOST_SETUP_STATEMENTS) {
        return s2x_format(context, "it has more than %d variables and functions",
                          MOST_SETUP_STATEMENTS);
    }
    setup_step *step = S2X_SCRATCH(context, setup_step, 1);
    *step = read_names(reader, statement, at);
    if (is_function && statement->target) {
        *s2x_map_slot(context, &reader->steps, statement->target->name.leaf) = step;
    }
    parser parsing = {0};
    for (const s2x_node *name = is_function ? NULL : parse_statement(&parsing, at)->children; name;
         name = name->next) {
        if (name->kind == S2X_NODE_NAME) {
            *s2x_map_slot(context, &reader->steps, cursor_name(&at, name->tokens.first)) = step;
        }
    }
    return NULL;
}

static int compare_statements(const void *left, const void *right) {
    const s2x_statement *one = *(const s2x_statement *const *)left;
    const s2x_statement *other = *(const s2x_statement *const *)right;
    return S2X_COMPARE(one->span.start, other->span.start);
}

/* Lists the setup that a statement needs. `DECLARE t DEFAULT CURRENT_TIMESTAMP()` would give
 * another value in each copy, so only the first statement may use such a variable. */
static const char *borrow(script_reader *reader, const s2x_statement *statement, cursor at,
                          statement_list *borrowed) {
    step_list pending = read_names(reader, statement, at).needs;
    for (uint32_t next = 0; next < pending.count; next++) {
        setup_step *step = pending.items[next];
        if (step->reader == statement) {
            continue;
        }
        if (step->varies && step->statement->kind != S2X_STATEMENT_CREATE_FUNCTION &&
            reader->worker_count) {
            return s2x_format(reader->context, "%s would give another value each time",
                              statement_in_words(reader->context, step->statement));
        }
        step->reader = statement;
        S2X_PUSH(reader->context, *borrowed) = step->statement;
        for (uint32_t index = 0; index < step->needs.count; index++) {
            S2X_PUSH(reader->context, pending) = step->needs.items[index];
        }
    }
    S2X_SORT(*borrowed, compare_statements);
    return NULL;
}

/* What ties a statement to the others, in words that follow "uses"; or NULL. */
static const char *find_tie(const s2x_statement *statement, cursor at, bool *has_exported) {
    const uint64_t steering = S2X_KIND(S2X_STATEMENT_BLOCK) | S2X_KIND(S2X_STATEMENT_JUMP) |
                              S2X_KIND(S2X_STATEMENT_TRANSACTION);
    if (steering & S2X_KIND(statement->kind)) {
        return "control flow or a transaction";
    }
    if (statement->kind == S2X_STATEMENT_CALL || statement->kind == S2X_STATEMENT_EXECUTE) {
        return "SQL from elsewhere";
    }
    if (statement->flags & S2X_STATEMENT_OPAQUE) {
        return "syntax that is not understood";
    }
    if (!is_setup(statement) &&
        ((statement->flags & S2X_STATEMENT_TEMPORARY) ||
         (statement->target && (statement->target->flags & S2X_MENTION_TEMPORARY)))) {
        return "a temporary object";
    }
    bool may_read_files =
        statement->kind == S2X_STATEMENT_LOAD || strstr(statement->label, "EXTERNAL");
    if (*has_exported && may_read_files) {
        return "files that the script may have exported";
    }
    *has_exported |= statement->kind == S2X_STATEMENT_EXPORT;
    while (!at_end(&at) && peek_kind(&at) != S2X_TOKEN_SYSTEM_VARIABLE) {
        at.index++;
    }
    return at_end(&at) ? NULL : "a system variable";
}

/* A view, a function or a procedure outlives its script, so it can't use the script's variables. */
static bool can_see_setup(const s2x_statement *statement) {
    return statement->kind != S2X_STATEMENT_CREATE_VIEW &&
           statement->kind != S2X_STATEMENT_CREATE_FUNCTION &&
           statement->kind != S2X_STATEMENT_CREATE_PROCEDURE;
}

static const char *read_script(script_reader *reader, const s2x_action *script) {
    s2x_context *context = reader->context;
    const char *reason = NULL;
    bool has_exported = false;
    for (const s2x_statement *statement = script->first; statement && !reason;
         statement = s2x_next_statement(script, statement)) {
        if (statement->outer) {
            continue;
        }
        cursor at = cursor_for_span(context, script->file, statement->span);
        statement_list borrowed = {0};
        const char *tie = find_tie(statement, at, &has_exported);
        if (tie) {
            return s2x_format(context, "%s uses %s", statement_in_words(context, statement), tie);
        }
        if (is_setup(statement)) {
            reason = read_setup(reader, statement, at);
        } else {
            reason = can_see_setup(statement) ? borrow(reader, statement, at, &borrowed) : NULL;
            reader->worker_count++;
        }
        S2X_PUSH(context, reader->borrowed) = borrowed;
    }
    return reason;
}

static script_reader new_reader(s2x_context *context, const s2x_action *script) {
    return (script_reader){context, script->file, .steps = {.folded = true}};
}

const char *script_find_obstacle(s2x_context *context, const s2x_action *script) {
    script_reader reader = new_reader(context, script);
    return read_script(&reader, script);
}

/* A script with one statement after its setup is left to pre-operations. */
static s2x_status claim(s2x_context *context, const s2x_action *script) {
    script_reader reader = new_reader(context, script);
    if (script->type != S2X_ACTION_OPERATION || !(script->flags & S2X_ACTION_SCRIPT) ||
        (script->flags & S2X_ACTION_DISABLED) || read_script(&reader, script) ||
        reader.worker_count < 2) {
        return S2X_DECLINED;
    }
    s2x_action *draft = context->host->split(context, script);
    for (uint32_t index = 0; index < reader.borrowed.count; index++, draft = draft->next) {
        parser parsing = {0};
        statement_list borrowed = reader.borrowed.items[index];
        if (is_setup(draft->first)) {
            draft->flags |= S2X_ACTION_LENDS;
            continue;
        }
        draft_settle(context, draft,
                     parse_outline(&parsing, cursor_for_statement(context, draft->first)));
        strategy_lend(context, draft, borrowed.items, borrowed.count);
    }
    s2x_warn(context, "SCRIPT_SPLIT", s2x_at_action(script),
             "the script became %u statements that run apart", reader.worker_count);
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "split-scripts", "true");
}

static const s2x_option options[] = {
    {.name = "split-scripts",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Split a script whose statements share only constants and temporary functions"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "SCRIPT_SPLIT",
     .severity = S2X_SEVERITY_NOTE,
     .title = "script split into its statements",
     .meaning = "Each statement is converted on its own, and repeats the constants and temporary "
                "functions that it uses. Any that no statement uses are left out.",
     .example = "DECLARE floor INT64 DEFAULT 100;\nCREATE OR REPLACE TABLE d.a AS SELECT floor AS "
                "n;\nCREATE OR REPLACE TABLE d.b AS SELECT n + floor AS n FROM d.a;",
     .remedy = "Nothing."},
    {0},
};

const s2x_stage scripts_stage = {
    .name = "bigquery.scripts",
    .summary = "Splits a script that shares only constants and temporary functions",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .codes = codes,
    .needs = "absorbed",
    .start = start,
    .statement_kinds = UINT64_MAX,
    .claim = claim,
};
