/* rules.destinations: a file that ends in a bare query becomes what its scheduler made of it. */
#include "destinations.h"

#include "stages.h"
#include "variables.h"

typedef struct destination_state {
    bool protect;
    s2x_map defined; /* by object, once it has been asked: whether SQL creates it */
} destination_state;

static s2x_status start(s2x_context *context) {
    destination_state *state = context->state = S2X_NEW(context, destination_state, 1);
    state->protect = !s2x_option_is(context, "protected", "false");
    state->defined.lifetime = S2X_LIFETIME_RUN;
    return S2X_OK;
}

static uint16_t type_for(const s2x_sql_task *task) {
    switch (task->result) {
    case S2X_RESULT_REPLACE:
        return S2X_ACTION_TABLE;
    case S2X_RESULT_VIEW:
        return S2X_ACTION_VIEW;
    case S2X_RESULT_ASSERT:
        return S2X_ACTION_ASSERTION;
    default:
        return S2X_ACTION_INCREMENTAL;
    }
}

const s2x_statement *find_obstacle_in_file(const s2x_action *draft) {
    const s2x_statement *first = draft->file->statements;
    return draft->first == first ? s2x_find_obstacle_to_setup(draft) : first;
}

const s2x_statement *final_query(const s2x_file *file) {
    const s2x_statement *last = NULL;
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        last = statement->outer ? last : statement;
    }
    return last && last->kind == S2X_STATEMENT_QUERY ? last : NULL;
}

/* Why the draft cannot be built from its last statement alone, or NULL. */
static const char *find_obstacle(s2x_context *context, const s2x_action *draft, uint16_t type) {
    const s2x_statement *query = s2x_main_statement(draft);
    if (query->flags & S2X_STATEMENT_OPAQUE) {
        return "the query is not fully understood";
    }
    const s2x_statement *obstacle = find_obstacle_in_file(draft);
    if (obstacle) {
        return s2x_format(context, "the %s ahead of the query does more than prepare it",
                          obstacle->label);
    }
    if (draft->first != query && (type == S2X_ACTION_VIEW || type == S2X_ACTION_ASSERTION)) {
        return s2x_format(context, "it is stored as a view, which outlives the %s ahead of it",
                          draft->first->label);
    }
    return NULL;
}

/* A target would put any of these bytes between backticks unescaped. */
static bool is_name_part(s2x_text part) {
    for (size_t index = 0; index < part.size; index++) {
        if ((unsigned char)part.data[index] < ' ' || strchr("`'\"\\/*${};", part.data[index])) {
            return false;
        }
    }
    return true;
}

/* Only `example.com:project` holds a dot. */
bool is_table_name(s2x_text dotted) {
    s2x_name name = s2x_name_parse(dotted);
    return dotted.data && is_name_part(dotted) && name.leaf.size && dotted.data[0] != '.' &&
           (name.dataset.size || name.leaf.size == dotted.size) &&
           !s2x_text_has(name.dataset, ':') &&
           (!s2x_text_has(name.project, '.') || s2x_text_has(name.project, ':'));
}

static void imply_target(s2x_context *context, s2x_action *trial, const s2x_phrase *table) {
    s2x_statement *query = s2x_main_statement(trial);
    s2x_mention *target = context->host->add_mention(context, query);
    target->name = s2x_name_parse(table->text);
    target->phrase = table;
    target->span = (s2x_span){query->span.start, query->span.start};
    target->role = S2X_ROLE_CREATE;
    target->kind = S2X_OBJECT_TABLE;
    target->flags = S2X_MENTION_IMPLIED;
    query->target = target;
    trial->target = target;
}

static void build(s2x_context *context, const s2x_action *draft) {
    const destination_state *state = context->state;
    const s2x_sql_task *task = draft->file->task;
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = type_for(task);
    trial->target = NULL;
    if (!(draft->file->flags & S2X_FILE_UNRENDERED)) {
        s2x_use_query_as_body(trial);
    }
    /* A full refresh would replace the table's history with the rows of one run. */
    if (trial->type == S2X_ACTION_INCREMENTAL && state->protect) {
        trial->flags |= S2X_ACTION_PROTECTED;
    }
    if (task->table.text.size) {
        imply_target(context, trial, &task->table);
    }
    for (const s2x_setting *setting = task->settings; setting; setting = setting->next) {
        s2x_copy_setting(context, trial, setting);
    }
}

static void warn_of_stand_in(s2x_context *context, const s2x_action *draft) {
    const s2x_sql_task *task = draft->file->task;
    const s2x_value *written = task->origin ? s2x_value_find(task->origin, "table") : NULL;
    if (has_stand_in(task->table.text)) {
        s2x_warn(context, "DESTINATION_UNSET",
                 s2x_at(draft->file, s2x_main_statement(draft)->span.start),
                 "this query goes to %.*s, because its destination%s lacks a variable's value",
                 S2X_TEXT_ARGUMENTS(task->table.text),
                 written ? s2x_format(context, " '%s'", written->text) : "");
    }
}

void warn_of_refused_destination(s2x_context *context, const s2x_file *file, const char *reason) {
    s2x_text table = file->task->table.text;
    s2x_warn(context, "DESTINATION_REFUSED", s2x_at(file, final_query(file)->span.start),
             "this query stays an operation and does not become the %s%s%.*s: %s",
             s2x_action_type_name(type_for(file->task)), table.size ? " " : "",
             S2X_TEXT_ARGUMENTS(table), reason);
}

static s2x_status claim_final_query(s2x_context *context, const s2x_action *draft) {
    const s2x_file *file = draft->file;
    const s2x_sql_task *task = file->task;
    if (draft->last->next || !has_destination(task)) {
        return S2X_DECLINED;
    }
    /* An unrendered file stays whole and disabled, so nothing in it is in the way. */
    const char *obstacle =
        file->flags & S2X_FILE_UNRENDERED ? NULL : find_obstacle(context, draft, type_for(task));
    bool needs_name = task->table.text.data || task->result != S2X_RESULT_ASSERT;
    if (needs_name && !is_table_name(task->table.text)) {
        obstacle = "that is not a name of the form project.dataset.table";
    }
    if (obstacle) {
        warn_of_refused_destination(context, file, obstacle);
        return S2X_DECLINED;
    }
    warn_of_stand_in(context, draft);
    build(context, draft);
    return S2X_OK;
}

void report_unused_destination(s2x_context *context, const s2x_value *rule) {
    const s2x_value *selector = s2x_value_find(rule, "match");
    selector = selector ? selector : s2x_value_find(rule, "path");
    s2x_warn(context, "RULE_UNUSED", s2x_at(NULL, 0),
             "the destination with %s '%s' is not the first to fit any file that ends in a bare "
             "query",
             selector->key, selector->text);
}

/* Rules are told apart by their addresses. */
static bool is_new_rule(s2x_context *context, s2x_map *seen, const s2x_sql_task *task) {
    return s2x_map_add(context, seen, S2X_KEY(task->origin));
}

static bool is_from_rule(const s2x_sql_task *task) {
    return task->origin &&
           (s2x_value_find(task->origin, "match") || s2x_value_find(task->origin, "path"));
}

void report_destinations_without_query(s2x_context *context) {
    const s2x_run *run = context->run;
    s2x_map seen = {0};
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_sql_task *task = run->files[index]->task;
        if (has_destination(task) && is_from_rule(task) && final_query(task->file)) {
            is_new_rule(context, &seen, task);
        }
    }
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        const s2x_sql_task *task = file->task;
        if (!has_destination(task)) {
            continue;
        }
        if (is_from_rule(task) && is_new_rule(context, &seen, task)) {
            report_unused_destination(context, task->origin);
        } else if (!is_from_rule(task) && file->statements && !final_query(file)) {
            s2x_warn(
                context, "DESTINATION_REFUSED", s2x_at(file, 0),
                "this task has a destination, but does not end in a query that could go there");
        }
    }
}

static bool has_ddl(s2x_context *context, const s2x_object *table) {
    destination_state *state = context->state;
    void **slot = s2x_map_slot(context, &state->defined, S2X_KEY(table->index));
    bool *defined = *slot;
    if (!defined) {
        defined = *slot = S2X_NEW(context, bool, 1);
        for (const s2x_mention *mention = table->mentions; mention;
             mention = mention->next_of_object) {
            *defined |= creates_in_sql(mention);
        }
    }
    return *defined;
}

/* An incremental only appends to a table that the input defines, so it must follow that DDL. */
static s2x_status settle_role(s2x_context *context, s2x_action *action) {
    s2x_mention *target = action->target;
    if (action->type == S2X_ACTION_INCREMENTAL && target->object &&
        has_ddl(context, target->object)) {
        target->role = S2X_ROLE_WRITE;
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "DESTINATION_REFUSED",
     .severity = S2X_SEVERITY_ERROR,
     .title = "destination that cannot be applied",
     .meaning = "A destination rule fits the file, but the file stays an operation, so its result "
                "is written nowhere. Only DECLARE, SET and CREATE TEMP can run ahead of a table's "
                "query, nothing can ahead of a view's or an assertion's, and the rule must give a "
                "valid name.",
     .example = "DELETE FROM sales.queue WHERE done;\nSELECT * FROM sales.queue",
     .remedy = "Move the earlier statements to a file of their own. For a view, make temporary "
               "functions permanent. For a bad name, correct the rule."},
    {.name = "DESTINATION_UNSET",
     .severity = S2X_SEVERITY_ERROR,
     .title = "destination with a stand-in for a name",
     .meaning = "The rule's `table` has a variable with no value, or spells out the UNSET_ name "
                "that stands in for one. The table would be built under that name.",
     .example = "destinations:\n  - {path: orders.sql, table: '{{ dataset }}.orders'}",
     .remedy =
         "Give the variable its value. In place of UNSET_name, write {{ name }} or the value.",
     .option = "--var NAME=VALUE"},
    {0},
};

const s2x_stage destinations_stage = {
    .name = "rules.destinations",
    .summary = "Makes bare queries into tables, views, incrementals or assertions",
    .kind = S2X_STAGE_STRATEGY,
    .codes = codes,
    .needs = "objects",
    .start = start,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_QUERY),
    .claim = claim_final_query,
    .confirm = settle_role,
    .brings = "rules.tasks",
};
