/* Compares an action's compiled SQL with its source, token for token. Both are cut at each `;`, so
 * that one difference does not hide the next. A name may stand as written, or as the one quoted
 * identifier that Dataform prints for the same object. */
#include "verify/audit.h"

/* How many statements in a row may be dropped or added before they count as changed. */
enum { LOOKAHEAD = 16 };

typedef struct sql_comparison {
    graph_audit *audit;
    const s2x_action *action;
    const compiled_action *compiled;
    bool in_setup;
    expected_tokens expected;
    s2x_text sql;
    s2x_tokens actual;
    token_alignment *alignment;     /* only in a probe */
    const s2x_statement *statement; /* the top-level one in which the last difference lay */
    s2x_map faulty;                 /* such statements, by the bytes of their spans */
} sql_comparison;

static s2x_text actual_text(const sql_comparison *state, uint32_t index) {
    return s2x_token_text(state->sql, &state->actual.items[index]);
}

static bool is_terminator(s2x_text token) {
    return token.size == 1 && token.data[0] == ';';
}

static bool expected_ends(const sql_comparison *state, uint32_t index) {
    return index >= state->expected.count || is_terminator(state->expected.items[index].text);
}

static bool actual_ends(const sql_comparison *state, uint32_t index) {
    return index >= state->actual.count || is_terminator(actual_text(state, index));
}

/* Skips the rest of a statement unless `only_empty`, and then any terminators. */
static uint32_t next_expected(const sql_comparison *state, uint32_t index, bool only_empty) {
    while (!only_empty && !expected_ends(state, index)) {
        index++;
    }
    while (index < state->expected.count && expected_ends(state, index)) {
        index++;
    }
    return index;
}

static uint32_t next_actual(const sql_comparison *state, uint32_t index, bool only_empty) {
    while (!only_empty && !actual_ends(state, index)) {
        index++;
    }
    while (index < state->actual.count && actual_ends(state, index)) {
        index++;
    }
    return index;
}

/* What looks like a string in a template need not be one, so its line ends may have become LF. */
static bool is_same_token(const sql_comparison *state, const expected_token *expected,
                          s2x_text actual) {
    bool equal = s2x_text_equal(expected->text, actual);
    if (equal || !(state->action->file->flags & S2X_FILE_UNRENDERED)) {
        return equal;
    }
    s2x_text source = s2x_text_trim(expected->text);
    actual = s2x_text_trim(actual);
    size_t matched = 0;
    for (size_t index = 0; index < source.size; index++) {
        char byte = source.data[index];
        if (byte == '\r' && index + 1 < source.size && source.data[index + 1] == '\n') {
            continue;
        }
        if (matched == actual.size || actual.data[matched++] != (byte == '\r' ? '\n' : byte)) {
            return false;
        }
    }
    return matched == actual.size;
}

static bool names_object(const sql_comparison *state, s2x_text token, const s2x_object *object) {
    if (token.size < 2 || token.data[0] != '`') {
        return false;
    }
    s2x_text path = {token.data + 1, token.size - 2};
    const compiled_action *moved = find_move(state->audit, object);
    if (moved) {
        return s2x_text_equal(path, moved->target);
    }
    return s2x_text_equal(path, object->owner ? expected_name(state->audit, object->owner)
                                              : complete_name(state->audit, object->name));
}

static bool has_alias(const sql_comparison *state, uint32_t index, const char *alias) {
    return index + 1 < state->actual.count && s2x_text_is(actual_text(state, index), "AS") &&
           s2x_text_is(actual_text(state, index + 1), alias);
}

/* With other values, a name that was bound only for the present ones is its own spelling again. */
static bool is_own_spelling(const sql_comparison *state, s2x_text token,
                            const s2x_mention *mention) {
    if (!state->audit->probe || !mention->coinciding_parts) {
        return false;
    }
    s2x_context *context = state->audit->context;
    s2x_name name = s2x_mention_name(mention);
    return s2x_text_equal(
        token, s2x_text_from(s2x_format(context, "`%s`", s2x_name_string(context, &name))));
}

/* Steps over a mention and its full spelling, with the alias that a rewrite must keep. */
static bool match_mention(const sql_comparison *state, token_pair *at) {
    const expected_token *first = &state->expected.items[at->expected];
    const s2x_mention *mention = first->mention;
    s2x_text token = actual_text(state, at->actual);
    if (!mention ||
        !(names_object(state, token, mention->object) || is_own_spelling(state, token, mention))) {
        return false;
    }
    bool aliased = mention->alias && has_alias(state, at->actual + 1, mention->alias);
    if (mention->alias && !aliased && !s2x_text_is(token, mention->alias)) {
        return false;
    }
    at->actual += aliased ? 3 : 1;
    while (at->expected < state->expected.count &&
           state->expected.items[at->expected].offset < mention->span.end) {
        at->expected++;
    }
    return true;
}

/* Moves `at` to the end of both statements, or to their first difference. */
static bool match_statement(const sql_comparison *state, token_pair *at) {
    while (!expected_ends(state, at->expected) && !actual_ends(state, at->actual)) {
        token_pair first = *at;
        if (match_mention(state, at)) {
            align_tokens(state->alignment, first, *at, true);
            continue;
        }
        /* A probe's suffix is erased, so there compare_moves sees to the names that must move. */
        const expected_token *expected = &state->expected.items[at->expected];
        if ((expected->moved_to && !state->alignment) ||
            !is_same_token(state, expected, actual_text(state, at->actual))) {
            return false;
        }
        at->expected++;
        at->actual++;
        align_tokens(state->alignment, first, *at, false);
    }
    return expected_ends(state, at->expected) && actual_ends(state, at->actual);
}

static bool statements_match(const sql_comparison *state, token_pair at) {
    return at.expected < state->expected.count && at.actual < state->actual.count &&
           match_statement(state, &at);
}

static void blame_statement(sql_comparison *state, uint32_t offset) {
    for (const s2x_statement *next = state->statement; next && next->span.start <= offset;
         next = s2x_next_statement(state->action, next)) {
        state->statement = next->outer ? next->outer : next;
    }
    if (state->statement) {
        s2x_map_add(state->audit->context, &state->faulty, statement_key(state->statement));
    }
}

static void report(sql_comparison *state, token_pair at, const char *message) {
    s2x_place source = source_place(state->action);
    if (state->expected.count) {
        bool past = at.expected >= state->expected.count;
        source.offset =
            state->expected.items[past ? state->expected.count - 1 : at.expected].offset;
    }
    bool past = at.actual >= state->actual.count && state->actual.count;
    const s2x_token *token = &state->actual.items[past ? state->actual.count - 1 : at.actual];
    compiled_place place = {state->sql, {token->start, token->end}, state->in_setup};
    report_difference(state->audit, "VERIFY_SQL_DIFFERS", source,
                      locate_sql(state->audit, state->compiled, place), "%s", message);
    blame_statement(state, source.offset);
}

static const char *describe_change(const sql_comparison *state, token_pair at) {
    s2x_context *context = state->audit->context;
    const char *actual = actual_ends(state, at.actual)
                             ? "the end of the statement"
                             : excerpt(context, actual_text(state, at.actual));
    if (expected_ends(state, at.expected)) {
        return s2x_format(context, "compiles to %s where the source's statement ends", actual);
    }
    const expected_token *expected = &state->expected.items[at.expected];
    const s2x_mention *mention = expected->mention;
    if (mention && names_object(state, actual_text(state, at.actual), mention->object)) {
        return s2x_format(context, "%s lacks the alias %s, which the query uses", actual,
                          mention->alias);
    }
    if (expected->moved_to && !state->alignment) {
        return s2x_format(context, "the name at %s does not follow the suffix or prefix to %s",
                          actual, expected->moved_to);
    }
    s2x_text source = mention ? s2x_file_slice(state->action->file, mention->span) : expected->text;
    return s2x_format(context, "compiles to %s where the source has %s", actual,
                      excerpt(context, source));
}

/* Whether the lists agree again a few statements on in one of them. */
static bool agrees_further_on(const sql_comparison *state, token_pair at, bool in_expected) {
    for (uint32_t step = 0; step < LOOKAHEAD; step++) {
        at.expected = in_expected ? next_expected(state, at.expected, false) : at.expected;
        at.actual = in_expected ? at.actual : next_actual(state, at.actual, false);
        if (statements_match(state, at)) {
            return true;
        }
    }
    return false;
}

/* Compares the terminators that start at `at`. BigQuery refuses an empty statement, so there may be
 * only as many as the source has, or else `spare`. */
static void check_terminators(sql_comparison *state, token_pair at, uint32_t spare) {
    uint32_t in_source = next_expected(state, at.expected, true) - at.expected;
    uint32_t allowed = in_source > spare ? in_source : spare;
    if (next_actual(state, at.actual, true) - at.actual > allowed) {
        report(state, (token_pair){at.expected, at.actual + allowed},
               "this `;` is not in the source");
    }
}

static void compare_tokens(sql_comparison *state) {
    /* Dataform may put a query in parentheses, where even one `;` is too many. */
    bool is_script = state->in_setup || state->action->type == S2X_ACTION_OPERATION;
    check_terminators(state, (token_pair){0, 0}, 0);
    token_pair at = {next_expected(state, 0, true), next_actual(state, 0, true)};
    while (at.expected < state->expected.count || at.actual < state->actual.count) {
        token_pair difference = at;
        token_pair next = {next_expected(state, at.expected, false),
                           next_actual(state, at.actual, false)};
        bool both_go_on = at.expected < state->expected.count && at.actual < state->actual.count;
        bool same = both_go_on && match_statement(state, &difference);
        bool only_changed = both_go_on && !same && statements_match(state, next);
        if (same) {
            check_terminators(state, difference, is_script ? 1 : 0);
            at = next;
        } else if (at.actual == state->actual.count ||
                   (!only_changed && agrees_further_on(state, at, true))) {
            report(state, at, "this statement of the source is missing");
            at.expected = next.expected;
        } else if (at.expected == state->expected.count ||
                   (!only_changed && agrees_further_on(state, at, false))) {
            report(state, at, "this statement is not in the source");
            at.actual = next.actual;
        } else {
            report(state, difference, describe_change(state, difference));
            at = next;
        }
    }
}

static void append_string(const graph_audit *audit, s2x_buffer *script, const json_t *string,
                          probe_marks *marks) {
    probe_marks own = marks_of(audit->probe, string);
    for (uint32_t index = 0; index < own.count; index++) {
        S2X_PUSH(audit->context, *marks) =
            (probe_mark){own.items[index].offset + (uint32_t)script->size, own.items[index].key};
    }
    s2x_append_text(script, text_of(string));
}

/* A query, or a list of statements. Dataform runs a list of pre_operations as one script. */
static s2x_text compiled_sql(const graph_audit *audit, const json_t *json, probe_marks *marks) {
    if (!json_is_array(json)) {
        *marks = marks_of(audit->probe, json);
        return text_of(json);
    }
    s2x_buffer script = {.context = audit->context};
    for (size_t index = 0; index < json_array_size(json); index++) {
        s2x_text before = s2x_text_trim(s2x_buffer_text(&script));
        if (before.size) {
            s2x_append(&script, before.data[before.size - 1] == ';' ? "\n" : "\n;");
        }
        append_string(audit, &script, json_array_get(json, index), marks);
    }
    return s2x_buffer_text(&script);
}

static void compare_part(sql_comparison *state, const char *key) {
    graph_audit *audit = state->audit;
    s2x_context *context = audit->context;
    probe_marks marks = {0};
    state->sql = compiled_sql(audit, json_object_get(state->compiled->json, key), &marks);
    state->actual = s2x_lex_text(context, state->sql, false);
    state->statement = state->action->first;
    state->alignment =
        audit->probe ? begin_alignment(context, state->expected, state->sql, state->actual, marks)
                     : NULL;
    uint64_t differences = audit->totals.differences;
    compare_tokens(state);
    if (!audit->probe || audit->totals.differences != differences) {
        return;
    }
    finish_alignment(state->alignment);
    token_pair at = {0};
    const char *fault = audit->probe->has_suffix
                            ? compare_moves(audit, state->action, state->alignment, &at)
                            : compare_variables_in_sql(audit, state->alignment, &at);
    if (fault) {
        report(state, at, fault);
    }
}

/* An incremental has each part twice: for its first run, and for later ones. */
static void compare_both_runs(sql_comparison *state, const char *key, const char *later_key) {
    s2x_context *context = state->audit->context;
    const s2x_file *file = state->action->file;
    const json_t *json = state->compiled->json;
    bool is_incremental = !strcmp(state->compiled->type, "incremental");
    expected_tokens both_runs = state->expected;
    uint64_t differences = state->audit->totals.differences;
    state->expected = expect_run(context, file, both_runs, is_incremental);
    compare_part(state, key);
    /* A difference that both runs have is reported once. */
    bool is_reported = state->audit->totals.differences != differences &&
                       json_equal(json_object_get(json, later_key), json_object_get(json, key));
    if (is_incremental && !is_reported) {
        state->expected = expect_run(context, file, both_runs, false);
        compare_part(state, later_key);
    }
}

static void check_no_other_sql(sql_comparison *state) {
    static const char *const keys[] = {"postOps", "incrementalPostOps", "where"};
    const json_t *json = state->compiled->json;
    const char *fault = NULL;
    for (size_t index = 0; index < S2X_COUNT(keys); index++) {
        if (compiled_sql(state->audit, json_object_get(json, keys[index]), &(probe_marks){0})
                .size) {
            fault = "the action has post_operations or incremental_where, and the source has not";
        }
    }
    if (json_array_size(json_object_get(json, "queries")) > 1) {
        fault = "a line of `---` cuts the statements into scripts that share no state";
    }
    if (fault) {
        report_difference(state->audit, "VERIFY_SQL_DIFFERS", source_place(state->action),
                          locate_key(state->audit, state->compiled, "type"), "%s", fault);
    }
}

static expected_tokens expect_part(const graph_audit *audit, const s2x_action *action,
                                   s2x_span span) {
    if (s2x_span_empty(span)) {
        return (expected_tokens){0}; /* an insertion at the start of the file is not in it */
    }
    expected_tokens tokens = expect_span(audit->context, action, span);
    mark_moved_names(audit, action, span, &tokens);
    return tokens;
}

/* Ends the statement before, if there is one. */
static void expect_more(const graph_audit *audit, expected_tokens *tokens, expected_tokens more) {
    if (tokens->count && more.count) {
        expect_text(audit->context, tokens, s2x_text_from(";"), more.items[0].offset);
    }
    for (uint32_t index = 0; index < more.count; index++) {
        S2X_PUSH(audit->context, *tokens) = more.items[index];
    }
}

/* The statements that an action borrows, and then `own`. */
static expected_tokens expect_script(const graph_audit *audit, const s2x_action *action,
                                     expected_tokens own) {
    expected_tokens tokens = {0};
    for (uint32_t index = 0; index < action->borrowed_count; index++) {
        expect_more(audit, &tokens, expect_part(audit, action, action->borrowed[index]->span));
    }
    expect_more(audit, &tokens, own);
    return tokens;
}

/* The DELETE that an incremental runs first on later runs; no tokens if it has none. */
static expected_tokens expect_clearing(const sql_comparison *state) {
    const s2x_action *action = state->action;
    const s2x_setting *rows = s2x_find_setting(action->settings, S2X_SETTING_DELETE_WHERE);
    if (!rows || action->type != S2X_ACTION_INCREMENTAL) {
        return expect_part(state->audit, action, action->clearing);
    }
    s2x_context *context = state->audit->context;
    uint32_t offset = action->body.start;
    expected_tokens tokens = {0};
    const char *head = s2x_format(context, "DELETE FROM `%s`", state->compiled->target.data);
    expect_text(context, &tokens, s2x_text_from(head), offset);
    expected_token *name = &tokens.items[tokens.count - 1];
    name->uses = uses_in_name(context, action->target);
    if (state->compiled->has_probe_suffix) {
        name->moved = action->target;
        name->moved_to = state->compiled->target.data;
    }
    expect_text(context, &tokens, s2x_text_from("WHERE"), offset);
    expect_with_uses(context, &tokens, rows->value, offset,
                     uses_in_value(context, action->file, rows->value, rows->phrase));
    return tokens;
}

static void compare_pre_operations(sql_comparison *state) {
    expected_tokens clearing = expect_clearing(state);
    if (!clearing.count) {
        compare_both_runs(state, "preOps", "incrementalPreOps");
        return;
    }
    s2x_context *context = state->audit->context;
    expected_tokens both_runs = state->expected;
    state->expected = expect_run(context, state->action->file, both_runs, true);
    compare_part(state, "preOps");
    state->expected = expect_run(context, state->action->file, both_runs, false);
    expect_more(state->audit, &state->expected, clearing);
    compare_part(state, "incrementalPreOps");
}

void audit_statements(graph_audit *audit, const s2x_action *action,
                      const compiled_action *compiled) {
    sql_comparison state = {.audit = audit, .action = action, .compiled = compiled};
    bool unrendered = action->file->flags & S2X_FILE_UNRENDERED;
    if (action->type != S2X_ACTION_DECLARATION) {
        if (unrendered) {
            expect_text(audit->context, &state.expected, action->file->original, 0);
        } else {
            state.expected = expect_part(audit, action, action->body);
        }
        bool is_operation = !strcmp(compiled->type, "operations");
        if (action->borrowed_count && action->type == S2X_ACTION_OPERATION) {
            state.expected = expect_script(audit, action, state.expected);
        }
        compare_both_runs(&state, is_operation ? "queries" : "query", "incrementalQuery");
        state.in_setup = true;
        state.expected =
            unrendered ? (expected_tokens){0} : expect_part(audit, action, action->setup);
        if (action->borrowed_count && action->type != S2X_ACTION_OPERATION) {
            state.expected = expect_script(audit, action, state.expected);
        }
        compare_pre_operations(&state);
        check_no_other_sql(&state);
    }
    if (unrendered) {
        audit->totals.unrendered++;
    } else if (!audit->probe) {
        count_statements(audit, action, &state.faulty);
    }
}
