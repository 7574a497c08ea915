/* bigquery.exports: finds exports that write to one URI. Files in a bucket are no objects of the
 * graph, so nothing else would order the two, or say that one replaces the other's result. */
#include "stages.h"
#include "syntax/cursor.h"
#include "syntax/literal.h"

/* A lone string is taken by its value, so that the kind of quotes does not matter. Any other
 * expression is taken by its tokens. */
static s2x_text spell_value(cursor value) {
    s2x_text text;
    if (value.end - value.index == 1 && peek_kind(&value) == S2X_TOKEN_STRING &&
        literal_string(value.context, cursor_token_text(&value, value.index), &text)) {
        return text;
    }
    s2x_buffer tokens = {.context = value.context};
    for (; !at_end(&value); value.index++) {
        s2x_append_text(&tokens, cursor_token_text(&value, value.index));
    }
    return s2x_buffer_text(&tokens);
}

/* EXPORT ... OPTIONS (uri = value, ...). An export to Bigtable, Spanner or Pub/Sub adds to what is
 * there, and its URI starts with https. The result is empty for those. */
static s2x_text find_uri(s2x_context *context, const s2x_statement *statement) {
    cursor at = cursor_for_span(context, statement->action->file, statement->span);
    while (!at_end(&at) && !take(&at, KEYWORD_OPTIONS)) {
        advance(&at, 1);
    }
    s2x_token_range list;
    if (!take_group(&at, &list)) {
        return (s2x_text){0};
    }
    for (cursor options = cursor_within(&at, list); !at_end(&options);) {
        cursor option = cursor_within(&at, take_list_item(&options));
        if (peek_at(&option, 1) == '=' &&
            s2x_text_is(cursor_token_text(&at, option.index), "uri")) {
            advance(&option, 2);
            s2x_text uri = spell_value(option);
            return s2x_text_starts_with(uri, s2x_text_from("https:")) ? (s2x_text){0} : uri;
        }
    }
    return (s2x_text){0};
}

/* Within one script, two exports may be the branches of an IF, or the variables in an expression
 * may change between them. */
static bool surely_both_run(const s2x_statement *earlier, const s2x_statement *later,
                            s2x_text uri) {
    bool is_expression =
        s2x_text_has(uri, '(') || s2x_text_has(uri, '|') || !s2x_text_has(uri, ':');
    return earlier->action != later->action || !(is_expression || earlier->outer || later->outer);
}

static void note_export(s2x_context *context, s2x_map *latest, s2x_statement *statement) {
    s2x_text uri = find_uri(context, statement);
    if (!uri.size) {
        return;
    }
    void **slot = s2x_map_slot(context, latest, uri);
    const s2x_statement *earlier = *slot;
    *slot = statement;
    if (!earlier || !surely_both_run(earlier, statement, uri)) {
        return;
    }
    if (earlier->action != statement->action) {
        s2x_add_reason(context, statement->action,
                       (s2x_reason){.needed = earlier->action, .kind = S2X_REASON_SAME_EXPORT});
    }
    s2x_warn(context, "EXPORT_OVERWRITTEN", s2x_at(statement->action->file, statement->span.start),
             "this export overwrites what %s:%u writes to %.*s", earlier->action->file->path,
             earlier->line, S2X_TEXT_ARGUMENTS(uri));
}

static s2x_status order_exports(s2x_context *context) {
    const s2x_run *run = context->run;
    if (!s2x_run_has(run, S2X_STATEMENT_EXPORT)) {
        return S2X_OK;
    }
    s2x_map latest = {0};
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        const s2x_action *action = run->schedule[position];
        for (s2x_statement *statement = action->first; statement;
             statement = s2x_next_statement(action, statement)) {
            if (statement->kind == S2X_STATEMENT_EXPORT && !(action->flags & S2X_ACTION_DISABLED)) {
                note_export(context, &latest, statement);
            }
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "EXPORT_OVERWRITTEN",
     .harms_silently = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "two exports to one URI",
     .meaning = "Two statements export to the same URI, so the later one replaces the files of the "
                "earlier one, or fails because they exist. The later one waits for the earlier "
                "one, but nothing waits for whoever fetches the files in between.",
     .example = "EXPORT DATA OPTIONS (uri = 'gs://feed/*.csv', format = 'CSV') AS SELECT 1 AS n;\n"
                "EXPORT DATA OPTIONS (uri = 'gs://feed/*.csv', format = 'CSV') AS SELECT 2 AS n;",
     .remedy = "Give each export a URI of its own, or remove the one that is not needed."},
    {0},
};

const s2x_stage exports_stage = {
    .name = "bigquery.exports",
    .summary = "Orders and reports exports that write to one URI",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "edges",
    .run = order_exports,
};
