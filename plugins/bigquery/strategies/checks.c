/* A statement that only checks something becomes an assertion, which fails if its query gives a
 * row:
 *
 *     ASSERT x AS 'why'
 *         SELECT * FROM (SELECT x AS holds, 'why' AS failure) WHERE holds IS NOT TRUE
 *     SELECT IF(n = 0, ERROR('why'), 1) FROM t
 *         SELECT * FROM (SELECT IF(n = 0, 'why', NULL) AS failure FROM t) WHERE failure IS NOT NULL
 *
 * The call of ERROR() can't stay: only the rows of an assertion are counted, so BigQuery need not
 * compute its columns. */
#include "stages.h"
#include "strategies/strategy.h"
#include "syntax/parser.h"
#include "tables/tables.h"

typedef struct check_editor {
    cursor at;
    edit_list edits;
    uint32_t error_count;
} check_editor;

static void replace(check_editor *editor, s2x_token_range tokens, const char *text) {
    S2X_PUSH(editor->at.context, editor->edits) =
        (pending_edit){cursor_span(&editor->at, tokens), s2x_text_from(text)};
}

static void insert_before(check_editor *editor, uint32_t token, const char *text) {
    replace(editor, (s2x_token_range){token, token}, text);
}

static void insert_after(check_editor *editor, uint32_t token, const char *text) {
    uint32_t end = editor->at.tokens[token].end;
    S2X_PUSH(editor->at.context, editor->edits) = (pending_edit){{end, end}, s2x_text_from(text)};
}

/* ASSERT expression [AS string] */
static bool edit_assert(check_editor *editor, const s2x_node *statement) {
    const s2x_node *condition = statement->children;
    if (!condition) {
        return false;
    }
    uint32_t first = statement->tokens.first;
    uint32_t after = condition->tokens.end;
    bool has_message = after < editor->at.end;
    replace(editor, (s2x_token_range){first, first + 1}, "SELECT * FROM (\nSELECT");
    if (has_message) {
        replace(editor, (s2x_token_range){after, after + 1}, "AS holds,");
    }
    insert_after(editor, editor->at.end - 1,
                 has_message ? " AS failure\n) WHERE holds IS NOT TRUE"
                             : " AS holds\n) WHERE holds IS NOT TRUE");
    return true;
}

static bool is_call_of(const check_editor *editor, const s2x_node *node, const char *name) {
    cursor call = cursor_within(&editor->at, node->tokens);
    return node->kind == S2X_NODE_CALL && peek_at(&call, 1) == '(' &&
           s2x_text_is(cursor_token_text(&editor->at, node->tokens.first), name);
}

/* ERROR(NULL) raises an error too. */
static bool edit_error(check_editor *editor, const s2x_node *call) {
    const s2x_node *message = s2x_node_child(call, S2X_NODE_EXPRESSION);
    s2x_token_range tokens = call->tokens;
    editor->error_count++;
    if (tokens.end == tokens.first + 4 &&
        editor->at.tokens[tokens.first + 2].kind == S2X_TOKEN_STRING) {
        replace(editor, (s2x_token_range){tokens.first, tokens.first + 1}, "");
    } else {
        replace(editor, (s2x_token_range){tokens.first, tokens.first + 1}, "IFNULL");
        insert_before(editor, tokens.end - 1, ", ''");
    }
    return message != NULL;
}

/* Makes an expression give the message where it raised an error, and NULL where it did not. It must
 * be ERROR(), a constant, or an IF or a CASE that chooses among such expressions. */
static bool edit_outcome(check_editor *editor, const s2x_node *expression) {
    if (!expression->children) {
        bool is_one_token = expression->tokens.end == expression->tokens.first + 1;
        replace(editor, expression->tokens, "NULL");
        return is_one_token && !span_has_variable(editor->at.context->file,
                                                  cursor_span(&editor->at, expression->tokens));
    }
    const s2x_node *operand = s2x_node_sole_operand(expression);
    if (!operand || is_call_of(editor, operand, "ERROR")) {
        return operand && edit_error(editor, operand);
    }
    bool is_if = is_call_of(editor, operand, "IF");
    bool fits = is_if || operand->kind == S2X_NODE_CASE;
    const s2x_node *condition = is_if ? s2x_node_child(operand, S2X_NODE_EXPRESSION) : NULL;
    for (const s2x_node *part = operand->children; fits && part; part = part->next) {
        if (part->kind == S2X_NODE_EXPRESSION && part != condition &&
            !(part->flags & S2X_NODE_CONDITION)) {
            fits = edit_outcome(editor, part);
        }
    }
    return fits;
}

static bool edit_query(check_editor *editor, const s2x_node *statement) {
    s2x_context *context = editor->at.context;
    const s2x_node *query = s2x_node_child(statement, S2X_NODE_QUERY);
    const s2x_node *with = query ? s2x_node_child(query, S2X_NODE_WITH) : NULL;
    naming_select naming = {0};
    if (!query || outputs_find_select(context, query, &naming) || naming.is_combined ||
        (with && (with->flags & S2X_NODE_RECURSIVE))) {
        return false;
    }
    const s2x_node *item = naming.select->children->children;
    used_names used = outputs_used_names(&editor->at, &naming);
    if (!item || item->next || outputs_clause_uses(&used, node_item_name(&editor->at, item), 1) ||
        outputs_check_rename(&editor->at, &used, item, s2x_text_from("failure"))) {
        return false;
    }
    insert_before(editor, statement->tokens.first, "SELECT * FROM (\n");
    bool fits = edit_outcome(editor, item->children);
    pending_edit name = outputs_spell_rename(&editor->at, item, s2x_text_from("failure"));
    S2X_PUSH(context, editor->edits) = name;
    insert_after(editor, editor->at.end - 1, "\n) WHERE failure IS NOT NULL");
    return fits && editor->error_count;
}

/* An assertion is stored as a view, which can't use the variables or functions of a script. */
static s2x_status claim(s2x_context *context, const s2x_action *draft) {
    const s2x_statement *statement = draft->first;
    if (draft->type != S2X_ACTION_OPERATION || statement != draft->last ||
        draft->rework->borrowed_count || (draft->flags & S2X_ACTION_DISABLED) ||
        (statement->flags & S2X_STATEMENT_OPAQUE) || !(statement->flags & S2X_STATEMENT_CHECKS)) {
        return S2X_DECLINED;
    }
    check_editor editor = {.at = cursor_for_statement(context, statement)};
    for (cursor at = editor.at; !at_end(&at); at.index++) {
        if (peek_kind(&at) == S2X_TOKEN_SYSTEM_VARIABLE || peek_kind(&at) == S2X_TOKEN_PARAMETER) {
            return S2X_DECLINED;
        }
    }
    parser parsing = {0};
    const s2x_node *root = parse_statement(&parsing, editor.at);
    bool is_assert = statement->kind == S2X_STATEMENT_ASSERT;
    if (parsing.unknown || !(is_assert ? edit_assert(&editor, root) : edit_query(&editor, root)) ||
        edits_cut_variable(draft->file, &editor.edits)) {
        return S2X_DECLINED;
    }
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = S2X_ACTION_ASSERTION;
    trial->flags = S2X_ACTION_FOLDED;
    trial->label = statement->label;
    trial->body = statement->span;
    edits_apply(context, &editor.edits, trial);
    s2x_warn(context, "CHECK_ASSERTED", s2x_about_draft(trial),
             "the check is an assertion, and what follows it in its file waits for it");
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    return strategy_start(context, "check-assertions", "true");
}

static const s2x_option options[] = {
    {.name = "check-assertions",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Make an assertion of ASSERT, and of a query that only raises ERROR()"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "CHECK_ASSERTED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "check became an assertion",
     .meaning = "The assertion gives a row, and so fails, exactly when the statement raised its "
                "error. The statements that followed it wait for it.",
     .example = "ASSERT (SELECT COUNT(*) FROM sales.orders) > 0 AS 'no orders';",
     .remedy = "Nothing."},
    {0},
};

const s2x_stage checks_stage = {
    .name = "bigquery.checks",
    .summary = "Makes an assertion of ASSERT, and of a query that only raises ERROR()",
    .kind = S2X_STAGE_STRATEGY,
    .options = options,
    .codes = codes,
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_ASSERT) | S2X_KIND(S2X_STATEMENT_QUERY),
    .claim = claim,
};
