/* What happens to one table in a run, and whether its first statements can be left out. */
#include "tables/tables.h"

static int compare_changes(const void *left, const void *right) {
    const s2x_mention *one = *(s2x_mention *const *)left;
    const s2x_mention *other = *(s2x_mention *const *)right;
    int order = S2X_COMPARE(one->statement->action->position, other->statement->action->position);
    return order ? order : S2X_COMPARE(one->span.start, other->span.start);
}

table_history history_read(s2x_context *context, s2x_object *table) {
    table_history history = {.table = table};
    for (s2x_mention *mention = table->mentions; mention; mention = mention->next_of_object) {
        if (s2x_mention_changes(mention)) {
            S2X_PUSH(context, history.changes) = mention;
        }
    }
    S2X_SORT(history.changes, compare_changes);
    while (
        history.preparations < history.changes.count &&
        statement_prepares_table(context, history.changes.items[history.preparations]->statement)) {
        history.preparations++;
    }
    return history;
}

s2x_action *history_filler(const table_history *history) {
    return history->preparations < history->changes.count
               ? history->changes.items[history->preparations]->statement->action
               : NULL;
}

/* Whether an ASSERT stands ahead of a statement in its file. If that failed, the statement did not
 * run, while an action from another file would. */
static bool follows_check(const s2x_statement *statement) {
    const s2x_statement *earlier = statement->action->file->statements;
    while (earlier != statement && !(earlier->flags & S2X_STATEMENT_CHECKS)) {
        earlier = earlier->next;
    }
    return earlier != statement;
}

static bool run_together(const s2x_sql_task *one, const s2x_sql_task *other) {
    return s2x_text_equal(s2x_text_from(one->schedule), s2x_text_from(other->schedule)) &&
           s2x_text_equal(s2x_text_from(one->time_zone), s2x_text_from(other->time_zone));
}

static bool has_tag(const s2x_action *action, s2x_text name) {
    const s2x_setting *tag = s2x_find_setting(action->settings, S2X_SETTING_TAG);
    while (tag && !s2x_text_equal(tag->value, name)) {
        tag = s2x_next_setting(tag);
    }
    return tag != NULL;
}

/* People run by tag: a `monthly` TRUNCATE must not become part of a `daily` INSERT. */
static bool has_tags_of(const s2x_action *action, const s2x_action *other) {
    const s2x_setting *tag = s2x_find_setting(other->settings, S2X_SETTING_TAG);
    while (tag && has_tag(action, tag->value)) {
        tag = s2x_next_setting(tag);
    }
    return !tag;
}

/* `next` is the action that changes the table after this one. */
static const char *check_preparation(s2x_context *context, const s2x_statement *statement,
                                     const s2x_action *next, const s2x_action *filler) {
    const s2x_action *action = statement->action;
    const char *words = statement_in_words(context, statement);
    if (action->first != action->last) {
        return s2x_format(context, "%s is part of a script", words);
    }
    if (action->type != S2X_ACTION_OPERATION || (action->flags & S2X_ACTION_DISABLED)) {
        return s2x_format(context, "%s does not run", words);
    }
    if (action->flags & S2X_ACTION_KEPT) {
        return s2x_format(context, "a rule keeps %s as an operation", words);
    }
    if (action->rework->follower && action->rework->follower != next) {
        return s2x_format(context, "%s runs between %s and the rows, and may see the table",
                          statement_in_words(context, action->rework->follower->first), words);
    }
    if (action->file == filler->file) {
        return NULL;
    }
    if (action->file->guards) {
        return s2x_format(context, "%s comes from a template with logic", words);
    }
    bool is_harmless = statement->kind == S2X_STATEMENT_CREATE_TABLE &&
                       !(statement->flags & S2X_STATEMENT_OR_REPLACE);
    if (!is_harmless && !run_together(action->file->task, filler->file->task)) {
        return s2x_format(context, "%s runs on another schedule", words);
    }
    if (!is_harmless && !(has_tags_of(action, filler) && has_tags_of(filler, action))) {
        return s2x_format(context, "%s has other tags, and may run apart from it", words);
    }
    return !is_harmless && follows_check(statement)
               ? s2x_format(context, "a check decides whether %s runs", words)
               : NULL;
}

const char *history_check_preparations(s2x_context *context, const table_history *history) {
    const s2x_action *filler = history_filler(history);
    if (filler->flags & S2X_ACTION_DISABLED) {
        return "it is disabled";
    }
    if (filler->flags & S2X_ACTION_READS_TARGET) {
        return "it reads the table that it fills";
    }
    for (uint32_t index = 0; index < history->changes.count; index++) {
        const s2x_mention *change = history->changes.items[index];
        const s2x_statement *statement = change->statement;
        bool is_own = statement->action == filler;
        if (!is_own && index >= history->preparations) {
            break;
        }
        if (!mentions_always_agree(context, change, filler->target)) {
            return s2x_format(context, "%s names the table with other variables",
                              statement_in_words(context, statement));
        }
        const char *reason =
            is_own
                ? NULL
                : check_preparation(context, statement,
                                    history->changes.items[index + 1]->statement->action, filler);
        if (reason) {
            return reason;
        }
    }
    return NULL;
}

table_start history_find_start(const table_history *history) {
    const s2x_file *filling_file = history_filler(history)->file;
    table_start start = {0};
    for (uint32_t index = 0; index < history->preparations; index++) {
        const s2x_statement *statement = history->changes.items[index]->statement;
        if (statement->kind == S2X_STATEMENT_DROP) {
            start = (table_start){.is_empty = true, .is_new = true, .is_missing = true};
        } else if (statement->kind != S2X_STATEMENT_CREATE_TABLE) {
            start.is_empty = true;
        } else {
            /* A plain CREATE fails on a second run. In a file of its own it was meant to run once,
             * so the table keeps its rows. */
            bool renews = (statement->flags & S2X_STATEMENT_OR_REPLACE) ||
                          (!(statement->flags & S2X_STATEMENT_GUARDED) &&
                           statement->action->file == filling_file);
            start = (table_start){start.is_empty || renews, start.is_new || renews, false};
        }
    }
    return start;
}
