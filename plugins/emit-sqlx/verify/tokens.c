#include "verify/tokens.h"

/* How many statements in a row may be dropped or added before they count as changed. */
enum { LOOKAHEAD = 16 };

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

/* Steps over any `;` at `index`. */
static uint32_t skip_expected_terminators(const sql_comparison *state, uint32_t index) {
    while (index < state->expected.count && expected_ends(state, index)) {
        index++;
    }
    return index;
}

/* The start of the statement after the one that `index` is in. */
static uint32_t next_expected(const sql_comparison *state, uint32_t index) {
    while (!expected_ends(state, index)) {
        index++;
    }
    return skip_expected_terminators(state, index);
}

static uint32_t skip_actual_terminators(const sql_comparison *state, uint32_t index) {
    while (index < state->actual.count && actual_ends(state, index)) {
        index++;
    }
    return index;
}

static uint32_t next_actual(const sql_comparison *state, uint32_t index) {
    while (!actual_ends(state, index)) {
        index++;
    }
    return skip_actual_terminators(state, index);
}

/* A template that was not rendered is compared as text. What looks like a string in it need not be
 * one, so a CR or a CRLF in any token may have become LF. */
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

/* `{{ env }}.orders` is a ref() to `prod.orders` only while `env` is `prod`. In a probe, which has
 * another value, it must compile to the name as the source spells it. */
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

void report_tokens(sql_comparison *state, token_pair at, const char *message) {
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
        at.expected = in_expected ? next_expected(state, at.expected) : at.expected;
        at.actual = in_expected ? at.actual : next_actual(state, at.actual);
        if (statements_match(state, at)) {
            return true;
        }
    }
    return false;
}

/* Compares the terminators that start at `at`. BigQuery refuses an empty statement, so there may be
 * only as many as the source has, or else `spare`. */
static void check_terminators(sql_comparison *state, token_pair at, uint32_t spare) {
    uint32_t in_source = skip_expected_terminators(state, at.expected) - at.expected;
    uint32_t allowed = in_source > spare ? in_source : spare;
    if (skip_actual_terminators(state, at.actual) - at.actual > allowed) {
        report_tokens(state, (token_pair){at.expected, at.actual + allowed},
                      "this `;` is not in the source");
    }
}

void compare_tokens(sql_comparison *state) {
    /* Dataform may put a query in parentheses, where even one `;` is too many. */
    bool is_script = state->in_setup || state->action->type == S2X_ACTION_OPERATION;
    check_terminators(state, (token_pair){0, 0}, 0);
    token_pair at = {skip_expected_terminators(state, 0), skip_actual_terminators(state, 0)};
    while (at.expected < state->expected.count || at.actual < state->actual.count) {
        token_pair difference = at;
        token_pair next = {next_expected(state, at.expected), next_actual(state, at.actual)};
        bool both_go_on = at.expected < state->expected.count && at.actual < state->actual.count;
        bool same = both_go_on && match_statement(state, &difference);
        bool only_changed = both_go_on && !same && statements_match(state, next);
        if (same) {
            check_terminators(state, difference, is_script ? 1 : 0);
            at = next;
        } else if (at.actual == state->actual.count ||
                   (!only_changed && agrees_further_on(state, at, true))) {
            report_tokens(state, at, "this statement of the source is missing");
            at.expected = next.expected;
        } else if (at.expected == state->expected.count ||
                   (!only_changed && agrees_further_on(state, at, false))) {
            report_tokens(state, at, "this statement is not in the source");
            at.actual = next.actual;
        } else {
            report_tokens(state, difference, describe_change(state, difference));
            at = next;
        }
    }
}
