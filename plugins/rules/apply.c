/* rules.apply: runs the `rules` option over the graph, and reports the rules that fit nothing.
 * Every rule that fits applies: tags add up, and for anything else the last rule decides. */
#include "action_rules.h"
#include "destinations.h"
#include "pattern_index.h"
#include "stages.h"

typedef struct application {
    s2x_context *context;
    const action_rules *rules;
    bool *used; /* for each rule */
    /* A matcher each, because a tag takes its groups from a match after a hook has run. */
    s2x_matcher paths;
    s2x_matcher tables;
    s2x_matcher results;
    s2x_buffer name;
    /* A rule is filed under its `match-path`, or if it has only that, under its `match-table`. */
    pattern_index by_path;
    pattern_index by_table;
    number_list candidates; /* the rules that could fit the present subject, in order */
} application;

/* What the rules decided for one action. It is done at the end, so all rules see the same one. */
typedef struct rule_outcome {
    bool disable;
    bool keep_operation;
    s2x_text description;
    S2X_ARRAY(s2x_text) tags;
} rule_outcome;

/* ---- Which rules fit ------------------------------------------------------------------------ */

static s2x_status match_path(application *job, const action_rule *rule, const s2x_file *file) {
    return rule->path.code ? s2x_matcher_search(&job->paths, &rule->path, s2x_text_from(file->path))
                           : S2X_OK;
}

static s2x_text spell_name(application *job, const s2x_object *table) {
    job->name.size = 0;
    s2x_append_name(&job->name, &table->name);
    return s2x_buffer_text(&job->name);
}

static s2x_status match_table(application *job, const action_rule *rule, const s2x_object *table) {
    return rule->table.code ? s2x_matcher_search(&job->tables, &rule->table, spell_name(job, table))
                            : S2X_OK;
}

static void add_candidates(application *job, const s2x_file *file, const s2x_object *table) {
    if (file) {
        pattern_index_search(job->context, &job->by_path, s2x_text_from(file->path),
                             &job->candidates);
    }
    if (table) {
        pattern_index_search(job->context, &job->by_table, spell_name(job, table),
                             &job->candidates);
    }
}

static void find_action_candidates(application *job, const s2x_action *action) {
    job->candidates.count = 0;
    add_candidates(job, action->file, NULL);
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        add_candidates(job, NULL, s2x_mention_changes(mention) ? mention->object : NULL);
    }
    numbers_settle(&job->candidates);
}

static void find_external_candidates(application *job, const s2x_object *table) {
    job->candidates.count = 0;
    add_candidates(job, NULL, table);
    for (const s2x_mention *mention = table->mentions; mention; mention = mention->next_of_object) {
        add_candidates(job, mention->statement->action->file, NULL);
    }
    numbers_settle(&job->candidates);
}

/* An action fits by its file, and by anything that it creates or changes. */
static s2x_status match_action(application *job, const action_rule *rule, rule_subject *subject) {
    const s2x_action *action = subject->action;
    s2x_status status = match_path(job, rule, action->file);
    if (status != S2X_OK || !rule->table.code) {
        return status;
    }
    status = S2X_DECLINED;
    for (const s2x_mention *mention = s2x_next_mention(action, NULL);
         mention && status == S2X_DECLINED; mention = s2x_next_mention(action, mention)) {
        if (mention->object && s2x_mention_changes(mention)) {
            subject->table = mention->object;
            status = match_table(job, rule, mention->object);
        }
    }
    return status;
}

/* An external table fits by its name, and by any file that mentions it. */
static s2x_status match_external(application *job, const action_rule *rule,
                                 const s2x_object *table) {
    s2x_status status = match_table(job, rule, table);
    if (status != S2X_OK) {
        return status;
    }
    status = S2X_DECLINED;
    for (const s2x_mention *mention = table->mentions; mention && status == S2X_DECLINED;
         mention = mention->next_of_object) {
        status = match_path(job, rule, mention->statement->action->file);
    }
    return status;
}

/* The rule's answer, or `otherwise` when it gives none. */
static bool ask(application *job, const answer *question, rule_subject subject, bool otherwise) {
    if (question->hook) {
        return hook_call_for_truth(job->context, question->hook, subject);
    }
    return question->given ? question->truth : otherwise;
}

static s2x_status match_rule(application *job, uint32_t index, rule_subject *subject) {
    const action_rule *rule = &job->rules->items[index];
    if (!rule->declare.given == !subject->action) {
        return S2X_DECLINED;
    }
    s2x_status status = subject->action ? match_action(job, rule, subject)
                                        : match_external(job, rule, subject->table);
    if (status != S2X_OK) {
        return status;
    }
    job->used[index] = true;
    return ask(job, &rule->when, *subject, true) ? S2X_OK : S2X_DECLINED;
}

/* ---- What they do --------------------------------------------------------------------------- */

/* A written text takes the groups of `groups`, when that is not NULL. */
static s2x_status ask_text(application *job, const answer *question, rule_subject subject,
                           s2x_matcher *groups, s2x_text *text) {
    if (question->hook) {
        return hook_call_for_text(&job->results, question->hook, subject, text);
    }
    if (groups) {
        return s2x_matcher_expand(groups, question->given->text, question->given, text);
    }
    *text = s2x_keep(job->context, s2x_text_from(question->given->text));
    return S2X_OK;
}

static s2x_status consult(application *job, const action_rule *rule, rule_subject subject,
                          rule_outcome *decided) {
    decided->disable = ask(job, &rule->disable, subject, decided->disable);
    decided->keep_operation = ask(job, &rule->keep_operation, subject, decided->keep_operation);
    s2x_matcher *groups = rule->path.code ? &job->paths : rule->table.code ? &job->tables : NULL;
    s2x_text text = {0};
    for (uint32_t index = 0; index < rule->tag_count; index++) {
        if (ask_text(job, &rule->tags[index], subject, groups, &text) != S2X_OK) {
            return S2X_FAILED;
        }
        S2X_PUSH(job->context, decided->tags) = text;
    }
    if (rule->description.given) {
        if (ask_text(job, &rule->description, subject, NULL, &text) != S2X_OK) {
            return S2X_FAILED;
        }
        decided->description = text.size ? text : decided->description;
    }
    return S2X_OK;
}

static bool has_tag(const s2x_action *action, s2x_text tag) {
    for (const s2x_setting *setting = action->settings; setting; setting = setting->next) {
        if (setting->key == S2X_SETTING_TAG && s2x_text_equal(setting->value, tag)) {
            return true;
        }
    }
    return false;
}

static void keep_as_operation(s2x_context *context, s2x_action *action) {
    const s2x_file *file = action->file;
    if (has_destination(file->task) && s2x_main_statement(action) == final_query(file)) {
        warn_of_refused_destination(context, file, "a rule says keep-operation");
    }
    context->host->demote(context, action);
    /* A lone CREATE still makes its table, so readers can go on referring to it. */
    if (action->first == action->last && action->target &&
        action->target->role == S2X_ROLE_CREATE) {
        action->flags |= S2X_ACTION_MAY_OWN;
    }
}

static void carry_out(s2x_context *context, const rule_outcome *decided, s2x_action *action) {
    if (decided->keep_operation && action->type != S2X_ACTION_OPERATION) {
        keep_as_operation(context, action);
    }
    if (decided->keep_operation) {
        action->flags |= S2X_ACTION_KEPT;
    }
    if (decided->disable) {
        action->flags |= S2X_ACTION_DISABLED;
    }
    for (uint32_t index = 0; index < decided->tags.count; index++) {
        s2x_text tag = decided->tags.items[index];
        if (tag.size && !has_tag(action, tag)) {
            s2x_add_setting(context, action, S2X_SETTING_TAG, S2X_FORM_TEXT, (s2x_text){0}, tag);
        }
    }
    /* A description in the SQL is part of what the SQL computes, so it stays. */
    if (decided->description.size && !s2x_find_setting(action->settings, S2X_SETTING_DESCRIPTION)) {
        s2x_add_setting(context, action, S2X_SETTING_DESCRIPTION, S2X_FORM_TEXT, (s2x_text){0},
                        decided->description);
    }
}

static s2x_status apply_to_action(application *job, s2x_action *action) {
    rule_outcome decided = {0};
    find_action_candidates(job, action);
    for (uint32_t each = 0; each < job->candidates.count; each++) {
        uint32_t index = job->candidates.items[each];
        rule_subject subject = {action, action->target ? action->target->object : NULL};
        s2x_status status = match_rule(job, index, &subject);
        if (status == S2X_OK) {
            status = consult(job, &job->rules->items[index], subject, &decided);
        }
        if (status == S2X_FAILED) {
            return status;
        }
    }
    carry_out(job->context, &decided, action);
    return S2X_OK;
}

static s2x_status apply_to_external(application *job, s2x_object *table) {
    find_external_candidates(job, table);
    for (uint32_t each = 0; each < job->candidates.count; each++) {
        uint32_t index = job->candidates.items[each];
        rule_subject subject = {NULL, table};
        s2x_status status = match_rule(job, index, &subject);
        if (status == S2X_FAILED) {
            return status;
        }
        if (status == S2X_OK) {
            bool declare = ask(job, &job->rules->items[index].declare, subject, false);
            table->flags &= (uint16_t) ~(S2X_OBJECT_DECLARE | S2X_OBJECT_NEVER_DECLARE);
            table->flags |= declare ? S2X_OBJECT_DECLARE : S2X_OBJECT_NEVER_DECLARE;
        }
    }
    return S2X_OK;
}

/* ---- Rules that fit nothing ----------------------------------------------------------------- */

static void report_unused_rule(s2x_context *context, const action_rule *rule) {
    s2x_buffer patterns = {.context = context};
    for (const s2x_value *item = rule->map->items; item; item = item->next) {
        if (item == rule->path.source || item == rule->table.source) {
            s2x_append_format(&patterns, " %s %s '%s'", patterns.size ? "and" : "with", item->key,
                              item->text);
        }
    }
    s2x_warn(context, "RULE_UNUSED", s2x_at(NULL, 0), "the rule%s fits no %s",
             s2x_buffer_text(&patterns).data, rule->declare.given ? "external table" : "action");
}

/* ---- The stage ------------------------------------------------------------------------------ */

static void index_rules(application *job) {
    const action_rules *rules = job->rules;
    const s2x_pattern **paths = S2X_SCRATCH(job->context, const s2x_pattern *, rules->count);
    const s2x_pattern **tables = S2X_SCRATCH(job->context, const s2x_pattern *, rules->count);
    for (uint32_t index = 0; index < rules->count; index++) {
        const action_rule *rule = &rules->items[index];
        if (rule->table.code && !rule->path.code) {
            tables[index] = &rule->table;
        } else {
            paths[index] = &rule->path;
        }
    }
    job->by_path = pattern_index_create(job->context, paths, rules->count);
    job->by_table = pattern_index_create(job->context, tables, rules->count);
}

static s2x_status apply_action_rules(s2x_context *context, const action_rules *rules) {
    const s2x_run *run = context->run;
    application job = {.context = context,
                       .rules = rules,
                       .used = S2X_SCRATCH(context, bool, rules->count),
                       .paths = s2x_matcher_create(context),
                       .tables = s2x_matcher_create(context),
                       .results = s2x_matcher_create(context),
                       .name = {.context = context}};
    index_rules(&job);
    for (uint32_t index = 0; index < run->action_count; index++) {
        if (run->actions[index]->file && apply_to_action(&job, run->actions[index]) != S2X_OK) {
            return S2X_FAILED;
        }
    }
    for (uint32_t index = 0; index < run->object_count; index++) {
        s2x_object *object = run->objects[index];
        bool external = object->kind == S2X_OBJECT_TABLE && !(object->flags & S2X_OBJECT_CREATED);
        if (external && apply_to_external(&job, object) != S2X_OK) {
            return S2X_FAILED;
        }
    }
    for (uint32_t index = 0; index < rules->count; index++) {
        if (!job.used[index]) {
            report_unused_rule(context, &rules->items[index]);
        }
    }
    return S2X_OK;
}

static s2x_status apply_rules(s2x_context *context) {
    const action_rules *rules = context->state;
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        apply_task_settings(context, context->run->files[index]);
    }
    if (rules->count && apply_action_rules(context, rules) != S2X_OK) {
        return S2X_FAILED;
    }
    report_destinations_without_query(context);
    return S2X_OK;
}

static s2x_status load_rules(s2x_context *context) {
    action_rules *rules = context->state = S2X_NEW(context, action_rules, 1);
    return action_rules_load(context, rules) == S2X_FAILED ? S2X_FAILED : S2X_OK;
}

static void close_hooks(s2x_context *context) {
    const action_rules *rules = context->state;
    hook_close_all(rules ? rules->hooks : NULL);
}

static const s2x_option options[] = {
    {.name = "rules",
     .type = S2X_OPTION_TREE,
     .group = "Rules",
     .help = "Rules that tag, describe, disable or keep actions, and choose what to declare"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "RULE_UNUSED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "rule that fits nothing",
     .meaning = "A rule in the pipeline file had no effect. A destination applies only to a file "
                "that ends in a bare query, and only when no earlier destination fits that file.",
     .example = "destinations:\n  - {path: no/such/file.sql, table: sales.orders}",
     .remedy = "Correct the rule or remove it. Paths are relative to the input folder."},
    {.name = "TASK_SETTINGS_UNUSED",
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "columns, labels or assertions with no table",
     .meaning = "A task gives column descriptions, labels or assertions, and none of its "
                "statements became a table, a view or an incremental that could carry them.",
     .example = "tasks:\n  - {path: delete_old.sql, labels: {team: sales}}",
     .remedy = "Give them to the task that builds the table, or give this task a `table`."},
    {0},
};

const s2x_stage apply_stage = {
    .name = "rules.apply",
    .summary = "Applies the rules and hooks of the pipeline file",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = load_rules,
    .run = apply_rules,
    .finish = close_hooks,
};
