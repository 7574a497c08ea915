/* Files that become one action: scripts, whose statements share state or control each other, and
 * files that cannot run as they are. */
#include "classifier/drafts.h"

static const char *script_reason(const s2x_statement *statement) {
    if ((statement->flags & S2X_STATEMENT_TEMPORARY) ||
        (statement->target && (statement->target->flags & S2X_MENTION_TEMPORARY))) {
        return "temporary objects";
    }
    switch (statement->kind) {
    case S2X_STATEMENT_DECLARE:
    case S2X_STATEMENT_SET:
        return "variables";
    case S2X_STATEMENT_TRANSACTION:
        return "a transaction";
    case S2X_STATEMENT_CALL:
        return "CALL";
    case S2X_STATEMENT_EXECUTE:
        return "EXECUTE IMMEDIATE";
    case S2X_STATEMENT_ASSERT:
        return "ASSERT";
    case S2X_STATEMENT_BLOCK:
    case S2X_STATEMENT_CONDITION:
    case S2X_STATEMENT_JUMP:
        return "control flow";
    default:
        return NULL;
    }
}

/* @@row_count and @@last_job_id describe the statement before, in the same script. */
static bool reads_script_state(s2x_context *context, const s2x_statement *statement) {
    if (statement->kind == S2X_STATEMENT_CREATE_PROCEDURE) {
        return false;
    }
    for (cursor at = cursor_for_statement(context, statement); !at_end(&at); at.index++) {
        s2x_text name = cursor_token_text(&at, at.index);
        if (peek_kind(&at) == S2X_TOKEN_SYSTEM_VARIABLE &&
            (s2x_text_is(name, "@@row_count") || s2x_text_is(name, "@@last_job_id") ||
             s2x_text_is(name, "@@script"))) {
            return true;
        }
    }
    return false;
}

/* SELECT IF(n = 0, ERROR('empty'), 1) is an ASSERT by other means: what follows must not run. */
static bool is_guard(const s2x_statement *statement) {
    return statement->kind == S2X_STATEMENT_QUERY && (statement->flags & S2X_STATEMENT_CHECKS);
}

static bool reads_files(const s2x_node *outline) {
    return outline->detail == S2X_STATEMENT_LOAD || outline->variety == S2X_VARIETY_EXTERNAL_TABLE;
}

static void add_once(s2x_buffer *list, s2x_map *seen, s2x_text item) {
    void **slot = s2x_map_slot(list->context, seen, item);
    if (!*slot) {
        *slot = list;
        s2x_append(list, list->size ? ", " : "");
        s2x_append_text(list, item);
    }
}

/* Empty if the file is no script. */
static s2x_text list_script_reasons(s2x_context *context, const outline_list *outlines) {
    s2x_buffer reasons = {.context = context};
    s2x_map seen = {0};
    bool has_at_sign = s2x_text_has(context->file->text, '@');
    bool has_guard = false;
    bool has_exported = false;
    for (uint32_t index = 0; index < outlines->count; index++) {
        const s2x_statement *statement = outlines->items[index].statement;
        const char *reason = script_reason(statement);
        if (!reason && has_at_sign && reads_script_state(context, statement)) {
            reason = "system variables";
        } else if (!reason && has_guard && statement->kind != S2X_STATEMENT_QUERY) {
            reason = "ERROR() to stop itself";
        } else if (!reason && has_exported && reads_files(outlines->items[index].outline)) {
            reason = "files that it may have exported";
        }
        has_guard = has_guard || is_guard(statement);
        has_exported |= statement->kind == S2X_STATEMENT_EXPORT;
        if (reason) {
            add_once(&reasons, &seen, s2x_text_from(reason));
        }
    }
    return s2x_buffer_text(&reasons);
}

static s2x_action *add_file_action(s2x_context *context) {
    s2x_statement *last = context->file->statements;
    for (s2x_statement *statement = last; statement; statement = statement->next) {
        last = statement->outer ? last : statement;
    }
    s2x_action *draft = context->host->add_action(context, context->file->statements, last);
    draft->label = "SCRIPT";
    draft->flags |= S2X_ACTION_SCRIPT;
    return draft;
}

static void warn_of_temporary_tables(s2x_context *context, const s2x_action *draft) {
    for (const s2x_statement *statement = draft->first; statement; statement = statement->next) {
        if (!statement->outer && (statement->flags & S2X_STATEMENT_TEMPORARY) &&
            statement->target && statement->target->kind == S2X_OBJECT_TABLE) {
            s2x_warn(context, "TEMP_TABLE", (s2x_place){draft->file, draft, statement->span.start},
                     "%s is temporary, so it stays in one action with its readers",
                     s2x_name_string(context, &statement->target->name));
        }
    }
}

/* A file that is kept whole can still stand for the one thing that it creates. */
static void draft_disabled(s2x_context *context) {
    s2x_action *draft = add_file_action(context);
    const s2x_statement *main = s2x_main_statement(draft);
    draft->flags |= S2X_ACTION_DISABLED;
    if (s2x_find_obstacle_to_setup(draft)) {
        return;
    }
    draft->label = main == draft->first ? main->label : draft->label;
    s2x_mention *target = main->target;
    if (target && target->role == S2X_ROLE_CREATE && target->kind != S2X_OBJECT_DATASET &&
        !(target->flags & (S2X_MENTION_GUESSED | S2X_MENTION_TEMPORARY))) {
        draft->target = target;
        draft->flags |= S2X_ACTION_MAY_OWN;
    }
}

bool draft_whole_file(s2x_context *context, const outline_list *outlines) {
    if (context->file->flags & S2X_FILE_UNRENDERED) {
        draft_disabled(context);
        return true;
    }
    s2x_text reasons = list_script_reasons(context, outlines);
    if (!reasons.size) {
        return false;
    }
    const s2x_action *draft = add_file_action(context);
    s2x_warn(context, "SCRIPT_FILE", s2x_about_draft(draft),
             "the file stays one operation because it uses %s", reasons.data);
    warn_of_temporary_tables(context, draft);
    return true;
}
