/* Walking and describing the records of model.h. */
#ifndef SQL2SQLX_KIT_RECORDS_H
#define SQL2SQLX_KIT_RECORDS_H

#include "../host.h"
#include "buffer.h"

#include <stdbool.h>

static inline bool s2x_span_empty(s2x_span span) {
    return span.start == span.end;
}

static inline bool s2x_span_holds(s2x_span outer, s2x_span inner) {
    return outer.start <= inner.start && inner.end <= outer.end;
}

static inline s2x_text s2x_file_slice(const s2x_file *file, s2x_span span) {
    return s2x_text_slice(file->text, span);
}

/* From a pass: whether a file, or any file, has a statement of this kind. Since 1.1. */
static inline bool s2x_file_has(const s2x_file *file, uint32_t statement_kind) {
    return file->statement_kinds & S2X_KIND(statement_kind);
}

static inline bool s2x_run_has(const s2x_run *run, uint32_t statement_kind) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (s2x_file_has(run->files[index], statement_kind)) {
            return true;
        }
    }
    return false;
}

/* for (s2x_statement *statement = action->first; statement;
 *      statement = s2x_next_statement(action, statement)) */
static inline s2x_statement *s2x_next_statement(const s2x_action *action,
                                                const s2x_statement *statement) {
    return statement == action->last ? NULL : statement->next;
}

/* The last top-level statement: the one that a table, a view or an incremental is built from. */
static inline s2x_statement *s2x_main_statement(const s2x_action *action) {
    return action->last->outer ? action->last->outer : action->last;
}

/* An action's statements, with the comments that belong to them. */
static inline s2x_span s2x_action_extent(const s2x_action *action) {
    return (s2x_span){action->first->extent.start, s2x_main_statement(action)->extent.end};
}

/* The mention that follows `mention` in an action, or with NULL its first. */
static inline s2x_mention *s2x_next_mention(const s2x_action *action, const s2x_mention *mention) {
    if (mention && mention->next) {
        return mention->next;
    }
    const s2x_statement *statement =
        mention ? s2x_next_statement(action, mention->statement) : action->first;
    while (statement && !statement->mentions) {
        statement = s2x_next_statement(action, statement);
    }
    return statement ? statement->mentions : NULL;
}

static inline bool s2x_mention_changes(const s2x_mention *mention) {
    return mention->role >= S2X_ROLE_WRITE;
}

/* Whether it changes the object itself. A grant, a policy or an index does not. */
static inline bool s2x_mention_writes(const s2x_mention *mention) {
    return s2x_mention_changes(mention) && mention->role != S2X_ROLE_ATTACH;
}

static inline bool s2x_action_owns(const s2x_action *action) {
    return action->target && action->target->object && action->target->object->owner == action;
}

/* The first statement ahead of the main one that is more than setup, or NULL. */
const s2x_statement *s2x_find_obstacle_to_setup(const s2x_action *action);

/* Makes the statements ahead of the main one the setup of a trial, and its query the body. */
void s2x_use_query_as_body(s2x_action *trial);

/* Whether a span lies in an action's setup, in its clearing or in a statement that it borrows. */
bool s2x_runs_ahead_of_body(const s2x_action *action, s2x_span span);

/* From a pass that precedes "owners", for an action that can't be built as its type. A tentative
 * claim is retracted, with its `fallback` code if it has one. A query that was given a destination
 * becomes an operation, with DESTINATION_REFUSED. The reason can follow "because". */
void s2x_refuse_action(s2x_context *context, s2x_action *action, const char *reason);

/* "operations", "table" and so on. */
const char *s2x_action_type_name(uint32_t type);

/* Both copy a text that is not a slice of the action's file, so it may be scratch. */
void s2x_add_setting(s2x_context *context, s2x_action *action, uint32_t key, uint32_t form,
                     s2x_text name, s2x_text value);
void s2x_add_edit(s2x_context *context, s2x_action *action, s2x_span span, s2x_text replacement);

/* From a pass that needs "edges": makes `action` wait for one that is earlier in the schedule. */
void s2x_add_need(s2x_context *context, s2x_action *action, s2x_action *needed);

/* The same, and records why. */
void s2x_add_reason(s2x_context *context, s2x_action *action, s2x_reason reason);

/* Why the action waits for `action->needs[index]`; S2X_REASON_UNKNOWN if no stage said. */
s2x_reason s2x_find_reason(const s2x_action *action, uint32_t index);

/* Words that can follow "A waits for B, because": "it reads sales.orders, which that action
 * changes". They are scratch. */
const char *s2x_reason_string(s2x_context *context, s2x_reason reason);

/* The first setting with `key` in a list, or NULL. */
const s2x_setting *s2x_find_setting(const s2x_setting *settings, uint32_t key);

/* The next setting with the same key, or NULL. */
static inline const s2x_setting *s2x_next_setting(const s2x_setting *setting) {
    return s2x_find_setting(setting->next, setting->key);
}

/* For a key that takes one value, the last counts: a rule comes after the SQL that it overrides. */
const s2x_setting *s2x_find_last_setting(const s2x_setting *settings, uint32_t key);

/* Splits "project.dataset.leaf" from the right, since a project may hold a dot. */
s2x_name s2x_name_parse(s2x_text dotted);

/* The parts that a name has, joined by dots; s2x_name_string is scratch. */
void s2x_append_name(s2x_buffer *buffer, const s2x_name *name);
const char *s2x_name_string(s2x_context *context, const s2x_name *name);

#define S2X_STAND_IN_PREFIX "UNSET_"

/* What stands for a variable that has no value: a name, so that the SQL around it still parses,
 * and one that nobody would take for real; scratch. */
s2x_text s2x_stand_in(s2x_context *context, s2x_text variable);

/* The index of the first substitution that ends at or after `offset`. */
uint32_t s2x_find_substitution(const s2x_file *file, uint32_t offset);

/* The host's `lex` for all of a text, which a NUL must follow. */
static inline s2x_tokens s2x_lex_text(s2x_context *context, s2x_text text, bool keep_comments) {
    return context->host->lex(context, text, (s2x_span){0, (uint32_t)text.size}, keep_comments);
}

/* The index of the first token that starts at or after `offset`. */
uint32_t s2x_find_token(s2x_tokens tokens, uint32_t offset);

#endif
