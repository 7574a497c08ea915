/* rules.destinations: a file that ends in a bare query becomes what its scheduler made of it. */
#include "destination_rules.h"
#include "stages.h"
#include "variables.h"

static s2x_status load_rules(s2x_context *context) {
    destination_rules *rules = context->state = S2X_NEW(context, destination_rules, 1);
    s2x_status status = destinations_load(context, rules);
    rules->defined.lifetime = S2X_LIFETIME_RUN;
    return status;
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

/* Dataform would put any of these bytes between backticks unescaped. */
static bool is_name_part(s2x_text part) {
    for (size_t index = 0; index < part.size; index++) {
        if ((unsigned char)part.data[index] < ' ' || strchr("`'\"\\/*${};", part.data[index])) {
            return false;
        }
    }
    return true;
}

/* table, dataset.table or project.dataset.table; only `example.com:project` holds a dot. */
static bool is_table_name(s2x_text dotted) {
    s2x_name name = s2x_name_parse(dotted);
    return is_name_part(dotted) && name.leaf.size && dotted.data[0] != '.' &&
           (name.dataset.size || name.leaf.size == dotted.size) &&
           !s2x_text_has(name.dataset, ':') &&
           (!s2x_text_has(name.project, '.') || s2x_text_has(name.project, ':'));
}

static s2x_status name_table(matcher *search, const destination *rule, s2x_text *table) {
    if (!rule->table) {
        return S2X_OK;
    }
    if (rule->match.code) {
        return matcher_expand(search, rule->filled_table, rule->table, table);
    }
    *table = s2x_text_from(rule->filled_table);
    return S2X_OK;
}

static void imply_target(s2x_context *context, s2x_action *trial, s2x_text table) {
    s2x_statement *query = s2x_main_statement(trial);
    s2x_mention *target = context->host->add_mention(context, query);
    target->name = s2x_name_parse(table);
    target->span = (s2x_span){query->span.start, query->span.start};
    target->role = S2X_ROLE_CREATE;
    target->kind = S2X_OBJECT_TABLE;
    target->flags = S2X_MENTION_IMPLIED;
    query->target = target;
    trial->target = target;
}

static void build(s2x_context *context, const s2x_action *draft, const destination *rule,
                  s2x_text table) {
    const destination_rules *rules = context->state;
    s2x_action *trial = context->host->begin_trial(context, draft, draft);
    trial->type = rule->type;
    trial->target = NULL;
    if (!(draft->file->flags & S2X_FILE_UNRENDERED)) {
        s2x_use_query_as_body(trial);
    }
    /* A full refresh would replace the table's history with the rows of one run. */
    if (rule->type == S2X_ACTION_INCREMENTAL && rules->protect) {
        trial->flags |= S2X_ACTION_PROTECTED;
    }
    if (rule->table) {
        imply_target(context, trial, table);
    }
    destination_add_settings(context, rule, trial);
}

static void warn_of_stand_in(s2x_context *context, const s2x_action *draft, const destination *rule,
                             s2x_text table) {
    if (has_stand_in(s2x_text_from(rule->filled_table))) {
        s2x_warn(context, "DESTINATION_UNSET",
                 s2x_at(draft->file, s2x_main_statement(draft)->span.start),
                 "this query goes to %.*s, because its destination '%s' lacks a variable's value",
                 S2X_TEXT_ARGUMENTS(table), rule->table->text);
    }
}

static s2x_status claim_final_query(s2x_context *context, const s2x_action *draft) {
    if (draft->last->next) {
        return S2X_DECLINED;
    }
    matcher search = matcher_create(context);
    const destination *rule = NULL;
    s2x_status status = destinations_find(context->state, &search, draft->file->path, &rule);
    if (status != S2X_OK || rule->type == S2X_ACTION_OPERATION) {
        return status == S2X_FAILED ? status : S2X_DECLINED;
    }
    s2x_text table = {0};
    if (name_table(&search, rule, &table) != S2X_OK) {
        return S2X_FAILED;
    }
    /* An unrendered file stays whole and disabled, so nothing in it is in the way. */
    const char *obstacle =
        draft->file->flags & S2X_FILE_UNRENDERED ? NULL : find_obstacle(context, draft, rule->type);
    if (rule->table && !is_table_name(table)) {
        obstacle = "that is not a name of the form project.dataset.table";
    }
    if (obstacle) {
        s2x_warn(context, "DESTINATION_REFUSED",
                 s2x_at(draft->file, s2x_main_statement(draft)->span.start),
                 "this query stays an operation and does not become the %s%s%.*s: %s",
                 s2x_action_type_name(rule->type), table.size ? " " : "", S2X_TEXT_ARGUMENTS(table),
                 obstacle);
        return S2X_DECLINED;
    }
    warn_of_stand_in(context, draft, rule, table);
    build(context, draft, rule, table);
    return S2X_OK;
}

static bool has_ddl(s2x_context *context, const s2x_object *table) {
    destination_rules *rules = context->state;
    s2x_text key = {(const char *)&table->index, sizeof table->index};
    void **slot = s2x_map_slot(context, &rules->defined, key);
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

static const s2x_option options[] = {
    {.name = "destinations",
     .type = S2X_OPTION_TREE,
     .group = "Rules",
     .help = "Rules that give bare queries their tables, by path"},
    {0},
};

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
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = load_rules,
    .statement_kinds = S2X_KIND(S2X_STATEMENT_QUERY),
    .claim = claim_final_query,
    .confirm = settle_role,
};
