/* Decides whether a table can be compared, what its assertion waits for, and which rules hold. */
#include "compare/comparison.h"

static bool is_scheduled(const s2x_run *run, const s2x_action *action) {
    return action && action->position < run->schedule_count &&
           run->schedule[action->position] == action && action->type != S2X_ACTION_DECLARATION;
}

static bool is_write(const s2x_run *run, const s2x_mention *mention) {
    return s2x_mention_writes(mention) && is_scheduled(run, mention->statement->action);
}

static bool runs_later(const s2x_mention *one, const s2x_mention *other) {
    const s2x_action *action = one->statement->action;
    return !other || (action == other->statement->action
                          ? one->span.start > other->span.start
                          : action->position > other->statement->action->position);
}

/* DROP, or the old name in a RENAME. */
static bool removes_table(const s2x_mention *mention) {
    return mention->role == S2X_ROLE_DROP || (mention->role == S2X_ROLE_ALTER && mention->next &&
                                              mention->next->role == S2X_ROLE_CREATE);
}

/* The write after which the table is complete; NULL if the run leaves no such table. */
static const s2x_mention *find_last_write(const s2x_run *run, const s2x_object *table) {
    const s2x_mention *last = NULL;
    for (const s2x_mention *mention = table->mentions; mention; mention = mention->next_of_object) {
        if (is_write(run, mention) && runs_later(mention, last)) {
            last = mention;
        }
    }
    return last && removes_table(last) ? NULL : last;
}

/* Why a trial has no table of its own to compare, or NULL. `place` gets where that shows. */
static const char *find_obstacle(const s2x_run *run, const s2x_object *table, s2x_place *place) {
    if (!table->owner || !is_scheduled(run, table->owner)) {
        return "no action builds it, so a trial has no table of its own";
    }
    for (const s2x_mention *mention = table->mentions; mention; mention = mention->next_of_object) {
        const s2x_action *action = mention->statement->action;
        if (!is_write(run, mention)) {
            continue;
        }
        *place = s2x_at(action->file, mention->span.start);
        if (action->flags & S2X_ACTION_DISABLED) {
            return "this action, which writes it, is disabled";
        }
        if (mention->binding == S2X_BINDING_LITERAL && s2x_mention_is_in_output(action, mention)) {
            return "in a trial this statement still writes production's table";
        }
    }
    return NULL;
}

/* ---- What the assertion waits for ----------------------------------------------------------- */

typedef struct writer_search {
    s2x_context *context;
    table_comparison *plan;
    s2x_map seen_actions;
    s2x_map seen_procedures;
    S2X_ARRAY(const s2x_statement *) pending;
} writer_search;

/* A statement in a procedure's body runs in each action that calls the procedure, at any depth. */
static void add_writer(writer_search *search, const s2x_statement *statement) {
    S2X_PUSH(search->context, search->pending) = statement;
    while (search->pending.count) {
        statement = search->pending.items[--search->pending.count];
        const s2x_mention *procedure = statement->outer ? statement->outer->target : NULL;
        if (!(statement->flags & S2X_STATEMENT_DEFERRED) || !procedure || !procedure->object) {
            if (s2x_map_add(search->context, &search->seen_actions,
                            S2X_KEY(statement->action->index))) {
                S2X_PUSH(search->context, search->plan->last_writers) = statement->action;
            }
        } else if (s2x_map_add(search->context, &search->seen_procedures,
                               S2X_KEY(procedure->object->index))) {
            for (const s2x_mention *call = procedure->object->mentions; call;
                 call = call->next_of_object) {
                if (call->role == S2X_ROLE_READ) {
                    S2X_PUSH(search->context, search->pending) = call->statement;
                }
            }
        }
    }
}

/* The writers of a table wait for each other, so the last one is enough. A write in a procedure is
 * outside that order, and adds each action that calls it. */
static void find_last_writers(s2x_context *context, table_comparison *plan) {
    writer_search search = {.context = context, .plan = plan};
    const s2x_mention *last = NULL;
    /* The assertion waits for the owner already, through its ref(). */
    s2x_map_add(context, &search.seen_actions, S2X_KEY(plan->table->owner->index));
    for (const s2x_mention *mention = plan->table->mentions; mention;
         mention = mention->next_of_object) {
        if (!is_write(context->run, mention)) {
            continue;
        }
        if (mention->statement->flags & S2X_STATEMENT_DEFERRED) {
            add_writer(&search, mention->statement);
        } else if (runs_later(mention, last)) {
            last = mention;
        }
    }
    if (last) {
        add_writer(&search, last->statement);
    }
}

/* Whether what a table holds depends on earlier runs: an incremental, a CREATE TABLE IF NOT EXISTS
 * that nothing drops, or a table that is read before it is rebuilt. */
static bool keeps_rows(const s2x_run *run, const s2x_object *table) {
    const s2x_action *owner = table->owner;
    bool guarded = owner->type == S2X_ACTION_OPERATION &&
                   (owner->target->statement->flags & S2X_STATEMENT_GUARDED);
    bool written = false;
    for (const s2x_mention *mention = table->mentions; mention; mention = mention->next_of_object) {
        const s2x_action *action = mention->statement->action;
        if (mention->role == S2X_ROLE_READ && is_scheduled(run, action) &&
            action->position <= owner->position &&
            !(mention->statement->flags & S2X_STATEMENT_DEFERRED)) {
            return true;
        }
        guarded &= mention->role != S2X_ROLE_DROP;
        written |= mention->role == S2X_ROLE_WRITE;
    }
    /* CREATE TABLE IF NOT EXISTS ... AS keeps the rows of its first run, even with no later write.
     */
    return owner->type == S2X_ACTION_INCREMENTAL ||
           (guarded && (written || !s2x_span_empty(owner->target->statement->query)));
}

/* ---- Rules ---------------------------------------------------------------------------------- */

static void read_setting(s2x_context *context, table_comparison *plan, s2x_text key,
                         s2x_text value) {
    s2x_text tolerance = s2x_text_from("tolerance.");
    if (s2x_text_is(key, "ignore")) {
        S2X_PUSH(context, plan->ignored) = value;
    } else if (s2x_text_is(key, "key")) {
        S2X_PUSH(context, plan->key) = value;
    } else if (s2x_text_is(key, "unrepeatable")) {
        S2X_PUSH(context, plan->unrepeatable) = value;
    } else if (s2x_text_is(key, "tolerance")) {
        S2X_PUSH(context, plan->tolerances) = (column_tolerance){.number = value};
    } else if (s2x_text_starts_with(key, tolerance)) {
        s2x_text column = {key.data + tolerance.size, key.size - tolerance.size};
        S2X_PUSH(context, plan->tolerances) = (column_tolerance){column, value};
    } else if (s2x_text_is(key, "recent-days")) {
        plan->recent_days = value;
    } else if (s2x_text_is(key, "where")) {
        plan->where = value;
    } else if (s2x_text_is(key, "skip") || s2x_text_is(key, "include")) {
        plan->skipped = s2x_text_is(key, "skip");
    }
}

/* Without a rule's key, an incremental's own key tells which rows belong together. */
static void read_settings(s2x_context *context, table_comparison *plan) {
    const s2x_action *owner = plan->table->owner;
    s2x_text prefix = s2x_text_from("compare.");
    column_names own_key = {0};
    plan->skipped = owner->type == S2X_ACTION_VIEW ||
                    (owner->type == S2X_ACTION_OPERATION && owner->first &&
                     s2x_main_statement(owner)->kind == S2X_STATEMENT_CREATE_VIEW);
    for (const s2x_setting *setting = owner->settings; setting; setting = setting->next) {
        if (setting->key == S2X_SETTING_CUSTOM && s2x_text_starts_with(setting->name, prefix)) {
            s2x_text key = {setting->name.data + prefix.size, setting->name.size - prefix.size};
            read_setting(context, plan, key, setting->value);
        } else if (setting->key == S2X_SETTING_UNIQUE_KEY) {
            S2X_PUSH(context, own_key) = setting->value;
        }
    }
    plan->key = plan->key.count ? plan->key : own_key;
}

bool comparison_plan(s2x_context *context, const s2x_object *table, table_comparison *plan) {
    const s2x_run *run = context->run;
    const s2x_mention *last = table->kind == S2X_OBJECT_TABLE ? find_last_write(run, table) : NULL;
    if (!last || (table->owner && table->owner->type == S2X_ACTION_ASSERTION)) {
        return false;
    }
    *plan = (table_comparison){.table = table,
                               .skipped = last->statement->kind == S2X_STATEMENT_CREATE_VIEW};
    if (table->owner) {
        read_settings(context, plan);
    }
    s2x_place place = s2x_at(last->statement->action->file, last->span.start);
    const char *obstacle = find_obstacle(run, table, &place);
    if (obstacle) {
        if (!plan->skipped) {
            s2x_warn(context, "TABLE_NOT_COMPARED", place, "%s is not compared: %s",
                     s2x_name_string(context, &table->name), obstacle);
        }
        return false;
    }
    plan->facts = context->host->describe_table(context, table);
    plan->keeps_rows = table->owner->type != S2X_ACTION_VIEW && keeps_rows(run, table);
    find_last_writers(context, plan);
    return true;
}
