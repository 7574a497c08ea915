/* The default form of a statement that stands alone. */
#include "classifier/drafts.h"

static void keep_because(s2x_context *context, const s2x_action *draft, refusal refused) {
    s2x_warn(context, refused.code, s2x_about_draft(draft), "%s stays an operation because %s",
             draft->label, refused.reason);
}

/* A long head may be nested too deeply, which only a full parse finds. */
static bool has_plain_head(const table_definition *create) {
    return !create->columns && create->query->tokens.first - create->at.index < NESTING_LIMIT / 2;
}

static void draft_definition(s2x_context *context, s2x_action *draft, const s2x_node *outline) {
    const s2x_statement *statement = draft->first;
    table_definition create = definition_of_outline(context, statement, outline);
    refusal refused = definition_check(&create);
    if (!refused.code && statement->target && (statement->target->flags & S2X_MENTION_FIXED)) {
        refused = (refusal){"FALLBACK_OPERATIONS", "its name is not that of a plain table"};
    }
    if (!refused.code && (statement->flags & S2X_STATEMENT_GUARDED)) {
        refused = (refusal){"IF_NOT_EXISTS", "an action would rebuild what IF NOT EXISTS keeps"};
    }
    if (!refused.code) {
        draft->first->flags |= has_plain_head(&create) ? S2X_STATEMENT_PLAIN_HEAD : 0;
        definition_apply(&create, draft);
        definition_warn_of_replacing(&create, draft);
        return;
    }
    keep_because(context, draft, refused);
    if (strcmp(refused.code, "CREATE_NO_AS") == 0 &&
        !(statement->flags & (S2X_STATEMENT_OR_REPLACE | S2X_STATEMENT_GUARDED))) {
        s2x_warn(context, "RERUN_RISK", s2x_about_draft(draft),
                 "a second run fails unless %s has been dropped",
                 s2x_name_string(context, &statement->target->name));
    }
}

static void warn_of_attachment(s2x_context *context, const s2x_action *draft, const char *code) {
    const s2x_mention *target = draft->target;
    if (target && target->kind == S2X_OBJECT_TABLE) {
        s2x_warn(context, code, s2x_about_draft(draft),
                 "%s stays an operation, in order with the other changes to %s", draft->label,
                 s2x_name_string(context, &target->name));
    }
}

static void warn_of_operation(s2x_context *context, const s2x_action *draft) {
    switch (draft->first->kind) {
    case S2X_STATEMENT_QUERY:
        s2x_warn(context, "ORPHAN_SELECT", s2x_about_draft(draft),
                 "the query has no destination, so its result is thrown away");
        break;
    case S2X_STATEMENT_INSERT:
        if (draft->target && s2x_span_empty(draft->first->query)) {
            keep_because(context, draft, (refusal){"INSERT_VALUES", "it inserts no query"});
        }
        break;
    case S2X_STATEMENT_CREATE_PROCEDURE:
        keep_because(context, draft,
                     (refusal){"PROCEDURE_PRESERVED", "its body runs only when it is called"});
        break;
    case S2X_STATEMENT_INDEX:
        warn_of_attachment(context, draft, "INDEX_DDL");
        break;
    case S2X_STATEMENT_POLICY:
        warn_of_attachment(context, draft, "ROW_ACCESS_POLICY_DDL");
        break;
    case S2X_STATEMENT_GRANT:
        warn_of_attachment(context, draft, "GRANT_REVOKE_DCL");
        break;
    default:
        break;
    }
}

void draft_settle(s2x_context *context, s2x_action *draft, const s2x_node *outline) {
    const s2x_statement *statement = draft->first;
    s2x_mention *target = statement->target;
    draft->label = statement->label;
    draft->target = target;
    if (target && target->role == S2X_ROLE_CREATE && target->kind != S2X_OBJECT_DATASET &&
        !(target->flags & S2X_MENTION_FIXED)) {
        draft->flags |= S2X_ACTION_MAY_OWN;
    }
    if (statement->kind == S2X_STATEMENT_CREATE_TABLE ||
        statement->kind == S2X_STATEMENT_CREATE_VIEW) {
        draft_definition(context, draft, outline);
    } else {
        warn_of_operation(context, draft);
    }
}

void draft_statement(s2x_context *context, outlined_statement drafted) {
    s2x_action *draft = context->host->add_action(context, drafted.statement, drafted.statement);
    draft_settle(context, draft, drafted.outline);
}
