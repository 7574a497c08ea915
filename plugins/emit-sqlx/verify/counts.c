/* Counts an action's statements by what the comparison has shown of each. Only one that Dataform
 * runs as the source has it is "proved equal": what a stage changed on purpose is counted apart. */
#include "verify/audit.h"

/* Whether Dataform runs the statement itself, or the same CREATE around a query. */
static bool runs_as_written(const s2x_action *action, const s2x_statement *statement) {
    if (action->type == S2X_ACTION_DECLARATION) {
        return false;
    }
    if (action->flags & S2X_ACTION_FOLDED) {
        return s2x_runs_ahead_of_body(action, statement->span);
    }
    if (s2x_span_holds(action->body, statement->span) ||
        s2x_runs_ahead_of_body(action, statement->span)) {
        return true;
    }
    bool creates =
        (statement->kind == S2X_STATEMENT_CREATE_TABLE && action->type == S2X_ACTION_TABLE) ||
        (statement->kind == S2X_STATEMENT_CREATE_VIEW && action->type == S2X_ACTION_VIEW);
    return statement == s2x_main_statement(action) &&
           (statement->kind == S2X_STATEMENT_QUERY ||
            (creates && !(statement->flags & S2X_STATEMENT_GUARDED)));
}

/* The tokens of a span, joined, and without the quotes of names. */
static s2x_text join_tokens(s2x_context *context, const s2x_file *file, s2x_span span) {
    s2x_buffer joined = {.context = context};
    s2x_tokens tokens = context->host->lex(context, file->text, span, false);
    for (uint32_t index = 0; index < tokens.count; index++) {
        s2x_text text = s2x_token_text(file->text, &tokens.items[index]);
        bool is_quoted = tokens.items[index].kind == S2X_TOKEN_QUOTED_NAME;
        s2x_append_text(&joined, is_quoted ? (s2x_text){text.data + 1, text.size - 2} : text);
    }
    return s2x_buffer_text(&joined);
}

/* Whether a stage has made a name mean another object than the one that it spells. */
static bool is_redirected(s2x_context *context, const s2x_file *file, const s2x_mention *mention) {
    bool is_rewritten = mention->binding != S2X_BINDING_LITERAL ||
                        (mention == mention->statement->action->target &&
                         mention->statement->action->type != S2X_ACTION_OPERATION);
    if (!mention->object || !is_rewritten || s2x_span_empty(mention->span)) {
        return false;
    }
    s2x_text spelled = join_tokens(context, file, mention->span);
    s2x_text meant = s2x_text_from(s2x_name_string(context, &mention->object->name));
    if (s2x_text_has(spelled, '\\') || s2x_text_has(spelled, ':')) {
        return false; /* an escape, or the old spelling project:dataset.table */
    }
    size_t left_out = meant.size - spelled.size;
    return spelled.size > meant.size || (left_out && meant.data[left_out - 1] != '.') ||
           !s2x_text_equal_folded(spelled, (s2x_text){meant.data + left_out, spelled.size});
}

/* What was done to a top-level statement, in words; or NULL. `edit` is the first that is not before
 * it, or NULL. */
static const char *describe_editing(s2x_context *context, const s2x_action *action,
                                    const s2x_statement *statement, const s2x_edit *edit) {
    if (edit &&
        (edit->span.start < statement->extent.end || statement == s2x_main_statement(action))) {
        s2x_text before = s2x_text_trim(s2x_file_slice(action->file, edit->span));
        s2x_text after = s2x_text_trim(edit->replacement);
        if (!before.size || !after.size) {
            return s2x_format(context, "%s was %s", excerpt(context, before.size ? before : after),
                              before.size ? "removed" : "added");
        }
        return s2x_format(context, "%s became %s", excerpt(context, before),
                          excerpt(context, after));
    }
    if (!s2x_span_holds(action->setup, statement->span) && !s2x_span_empty(statement->query) &&
        !s2x_span_holds(action->body, statement->query)) {
        return "a part of its query was left out";
    }
    for (const s2x_statement *part = statement; part && (part == statement || part->outer);
         part = s2x_next_statement(action, part)) {
        for (const s2x_mention *mention = part->mentions; mention; mention = mention->next) {
            if (is_redirected(context, action->file, mention)) {
                return s2x_format(context, "%s now means %s",
                                  excerpt(context, s2x_file_slice(action->file, mention->span)),
                                  s2x_name_string(context, &mention->object->name));
            }
        }
    }
    return NULL;
}

static void count_statement(graph_audit *audit, const s2x_action *action,
                            const s2x_statement *statement, const s2x_edit *edit) {
    s2x_context *context = audit->context;
    s2x_place place = s2x_at(action->file, statement->span.start);
    const char *label = statement->label ? statement->label : "statement";
    if (!runs_as_written(action, statement)) {
        audit->totals.rebuilt++;
        s2x_warn(context, "VERIFY_REBUILT", place, "%s rebuilt this %s as the %s %s",
                 action->strategy ? action->strategy : "a stage", label,
                 s2x_action_type_name(action->type), action->output_path);
        return;
    }
    const char *editing = describe_editing(context, action, statement, edit);
    if (editing) {
        audit->totals.edited++;
        s2x_warn(context, "VERIFY_EDITED", place, "a stage edited this %s in %s: %s", label,
                 action->output_path, editing);
    } else {
        audit->totals.equal++;
    }
}

void count_statements(graph_audit *audit, const s2x_action *action, const s2x_map *faulty) {
    for (const s2x_action *other = action->rework->absorbed; other; other = other->next) {
        audit->totals.rebuilt++;
        s2x_warn(audit->context, "VERIFY_REBUILT", s2x_at_action(other),
                 "this %s is now part of %s", other->label,
                 other->flags & S2X_ACTION_LENDS ? "each action that uses it"
                                                 : action->output_path);
    }
    ordered_edits edits = list_edits(audit->context, action, (s2x_span){0, UINT32_MAX});
    uint32_t next_edit = 0;
    for (const s2x_statement *statement = action->first; statement;
         statement = s2x_next_statement(action, statement)) {
        if (statement->outer) {
            continue;
        }
        const s2x_edit *edit = next_edit < edits.count ? edits.items[next_edit].edit : NULL;
        if (!s2x_map_get(faulty, statement_key(statement))) {
            count_statement(audit, action, statement, edit);
        }
        while (next_edit < edits.count &&
               edits.items[next_edit].edit->span.end <= statement->extent.end &&
               edits.items[next_edit].edit->span.start < statement->extent.end) {
            next_edit++;
        }
    }
}
