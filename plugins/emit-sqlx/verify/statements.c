/* Pairs each piece of an action's compiled SQL with the part of the source that it must equal: the
 * body, the statements ahead of it, and both again for an incremental's later runs. */
#include "verify/tokens.h"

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
        report_tokens(state, at, fault);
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
    for (uint32_t index = 0; index < action->rework->borrowed_count; index++) {
        expect_more(audit, &tokens,
                    expect_part(audit, action, action->rework->borrowed[index]->span));
    }
    expect_more(audit, &tokens, own);
    return tokens;
}

/* The DELETE that an incremental runs first on later runs; no tokens if it has none. */
static expected_tokens expect_clearing(const sql_comparison *state) {
    const s2x_action *action = state->action;
    const s2x_setting *rows = s2x_find_setting(action->settings, S2X_SETTING_DELETE_WHERE);
    if (!rows || action->type != S2X_ACTION_INCREMENTAL) {
        return expect_part(state->audit, action, action->rework->clearing);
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
        if (action->rework->borrowed_count && action->type == S2X_ACTION_OPERATION) {
            state.expected = expect_script(audit, action, state.expected);
        }
        compare_both_runs(&state, is_operation ? "queries" : "query", "incrementalQuery");
        state.in_setup = true;
        state.expected =
            unrendered ? (expected_tokens){0} : expect_part(audit, action, action->setup);
        if (action->rework->borrowed_count && action->type != S2X_ACTION_OPERATION) {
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
