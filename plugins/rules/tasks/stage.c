/* rules.tasks: tells each task what the pipeline file says about how it ran. `tasks` is applied
 * first, and then `destinations` to the tasks whose result is still not known. */
#include "destinations.h"
#include "stages.h"
#include "tasks/filling.h"

typedef S2X_ARRAY(s2x_sql_task *) task_list;

static const s2x_value *find_key(const task_filling *job, const char *key) {
    return s2x_value_find(job->rule->map, key);
}

/* Adds the items of `map`, filled in, to a copy of `known`, in place of those with their keys. */
static const s2x_value *merge_values(task_filling *job, const s2x_value *known,
                                     const s2x_value *map) {
    if (!map) {
        return known;
    }
    s2x_value *merged = job->sheet.context->host->add_value(job->sheet.context, NULL);
    merged->kind = S2X_VALUE_MAP;
    for (const s2x_value *item = known ? known->items : NULL; item; item = item->next) {
        if (!s2x_value_find(map, item->key)) {
            s2x_copy_value(job->sheet.context, merged, item);
        }
    }
    for (const s2x_value *item = map->items; item; item = item->next) {
        fill_value(job, merged, item);
    }
    return merged;
}

static void set_text(task_filling *job, const char *key, const char **field) {
    const s2x_value *value = find_key(job, key);
    *field = value ? fill_text(job, value) : *field;
}

static void set_name(task_filling *job, const char *key, s2x_phrase *field) {
    const s2x_value *value = find_key(job, key);
    *field = value ? fill_name(job, value, s2x_text_from(value->text)) : *field;
}

static void set_destination(task_filling *job) {
    s2x_sql_task *task = job->task;
    const s2x_value *table = find_key(job, "table");
    task->result = job->rule->result;
    task->table = task->partition = (s2x_phrase){0};
    if (!table) {
        return;
    }
    const char *decorator = find_decorator(table->text);
    size_t size = decorator ? (size_t)(decorator - table->text) : strlen(table->text);
    task->table = fill_name(job, table, (s2x_text){table->text, size});
    if (decorator) {
        task->partition = fill_name(job, table, s2x_text_from(decorator + 1));
    }
}

/* `name` is the key of a map's item, or NULL. */
static void add_settings(task_filling *job, const setting_key *key, const char *name,
                         const s2x_value *value) {
    for (const s2x_value *item = form_first(value); item; item = form_next(value, item)) {
        s2x_add_task_setting(job->sheet.context, job->task, key->key, key->form,
                             s2x_text_from(name), s2x_text_from(fill_text(job, item)));
    }
}

static void set_settings(task_filling *job) {
    for (const setting_key *key = setting_keys; key->name; key++) {
        const s2x_value *value = find_key(job, key->name);
        if (!value || value->kind != S2X_VALUE_MAP) {
            add_settings(job, key, NULL, value);
            continue;
        }
        for (const s2x_value *item = value->items; item; item = item->next) {
            add_settings(job, key, item->key, item);
        }
    }
}

static void set_runs(task_filling *job) {
    s2x_context *context = job->sheet.context;
    s2x_sql_task *task = job->task;
    const s2x_value *after = find_key(job, "after");
    for (const s2x_value *item = form_first(after); item; item = form_next(after, item)) {
        s2x_predecessor *earlier = context->host->add_predecessor(context, task);
        earlier->path = without_dot_folders(fill_text(job, item));
        earlier->origin = item;
    }
    set_text(job, "schedule", &task->schedule);
    set_text(job, "time-zone", &task->time_zone);
    set_name(job, "default-project", &task->default_project);
    set_name(job, "default-dataset", &task->default_dataset);
}

/* `item` is one of `for-each`, or NULL. Its values come first, since `vars` may use them. */
static void describe_task(task_filling *job, const s2x_value *item) {
    s2x_sql_task *task = job->task;
    task->values = merge_values(job, task->values, item);
    task->values = merge_values(job, task->values, find_key(job, "vars"));
    task->parameters = merge_values(job, task->parameters, find_key(job, "parameters"));
    if (find_key(job, "encoding")) {
        task->encoding = fill_value(job, NULL, find_key(job, "encoding"));
    }
    if (job->rule->result != S2X_RESULT_UNKNOWN) {
        set_destination(job);
        task->origin = job->rule->map;
    }
    if (!job->rule->match.code) {
        task->flags |= S2X_TASK_RAN_ALONE;
    }
    set_settings(job);
    set_runs(job);
    if (job->rule->routine) {
        enclose_routine(job);
    }
}

/* The task's plain values, such as "eu_orders" for {region: eu, name: orders}. */
static const char *name_variant(s2x_context *context, const s2x_value *values, uint32_t number) {
    s2x_buffer name = {.context = context};
    for (const s2x_value *item = values ? values->items : NULL; item; item = item->next) {
        if (*item->text) {
            s2x_append_format(&name, "%s%s", name.size ? "_" : "", item->text);
        }
    }
    if (!name.size || name.size > 60) {
        name.size = 0;
        s2x_append_number(&name, number);
    }
    return s2x_keep(context, s2x_buffer_text(&name)).data;
}

static bool makes_many_tasks(const task_rule *rule) {
    return rule->for_each || rule->same_file;
}

/* Each item of `for-each`, and each further row of a CSV file, gets a copy of the task. */
static s2x_status apply_rule(s2x_context *context, const task_rule *first, s2x_matcher *search,
                             s2x_sql_task *task, task_list *described) {
    uint32_t count = 0;
    for (const task_rule *rule = first; rule; rule = rule->same_file) {
        const s2x_value *item = rule->for_each ? rule->for_each->items : NULL;
        do {
            task_filling job = {
                {context, rule->map, "a task", false}, rule, search, task, context->state};
            if (makes_many_tasks(first)) {
                job.task = context->host->copy_task(context, task);
                job.task->variant =
                    name_variant(context, item ? item : find_key(&job, "vars"), ++count);
            }
            describe_task(&job, item);
            if (job.sheet.failed) {
                return S2X_FAILED;
            }
            S2X_PUSH(context, *described) = job.task;
        } while (item && (item = item->next));
    }
    task->flags |= count ? S2X_TASK_WITHDRAWN : 0;
    return S2X_OK;
}

static void report_unused(s2x_context *context, const task_rules *rules, bool are_destinations) {
    for (uint32_t index = 0; index < rules->items.count; index++) {
        const task_rule *rule = rules->items.items[index];
        if (!rule->is_used && are_destinations) {
            report_unused_destination(context, rule->map);
        } else if (!rule->is_used) {
            s2x_warn(context, "RULE_UNUSED", s2x_at(NULL, 0),
                     "the task with %s '%s' is not the first to fit any file", rule->selector->key,
                     rule->selector->text);
        }
    }
}

/* Replaces `tasks` by what they have become. */
static s2x_status apply_option(s2x_context *context, const char *option, task_list *tasks) {
    task_rules rules = {0};
    if (task_rules_load(context, option, &rules)) {
        return S2X_FAILED;
    }
    bool are_destinations = !strcmp(option, "destinations");
    s2x_matcher search = s2x_matcher_create(context);
    task_list described = {0};
    for (uint32_t index = 0; index < tasks->count; index++) {
        s2x_sql_task *task = tasks->items[index];
        task_rule *rule = NULL;
        s2x_status status = are_destinations && task->result != S2X_RESULT_UNKNOWN
                                ? S2X_DECLINED
                                : task_rules_find(&rules, &search, task->file->path, &rule);
        if (status == S2X_DECLINED) {
            S2X_PUSH(context, described) = task;
        } else if (status == S2X_FAILED || apply_rule(context, rule, &search, task, &described)) {
            return S2X_FAILED;
        } else {
            rule->is_used = true;
        }
    }
    report_unused(context, &rules, are_destinations);
    *tasks = described;
    return S2X_OK;
}

static s2x_status describe_tasks(s2x_context *context) {
    context->state = S2X_SCRATCH(context, s2x_map, 1); /* for task_filling's `reported` */
    task_list tasks = {0};
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        s2x_sql_task *task = context->run->files[index]->task;
        if (!(task->flags & S2X_TASK_CATALOG_ONLY)) {
            S2X_PUSH(context, tasks) = task;
        }
    }
    return apply_option(context, "tasks", &tasks) || apply_option(context, "destinations", &tasks)
               ? S2X_FAILED
               : S2X_OK;
}

static s2x_status start_if_given(s2x_context *context) {
    const s2x_host *host = context->host;
    return host->option(context, "tasks") || host->option(context, "destinations") ? S2X_OK
                                                                                   : S2X_DECLINED;
}

static const s2x_option options[] = {
    {.name = "tasks",
     .type = S2X_OPTION_TREE,
     .group = "Rules",
     .help = "How files ran: their values, destinations, predecessors and schedules, by path"},
    {.name = "destinations",
     .type = S2X_OPTION_TREE,
     .group = "Rules",
     .help = "Rules that give bare queries their tables, by path"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "TASK_PLACEHOLDER_KEPT",
     .harms_silently = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "placeholder in a task that nothing fills in",
     .meaning = "A project variable can stand only in a task's `table`, `default-project` and "
                "`default-dataset`. In any other value, braces that name no constant of the task "
                "reach the project as they are.",
     .example = "tasks:\n  - {path: day.sql, parameters: {day: \"'{{ ds }}'\"}}",
     .remedy = "Write the placeholder in the SQL file itself, or give it a value under the task's "
               "`vars`."},
    {0},
};

const s2x_stage tasks_stage = {
    .name = "rules.tasks",
    .summary = "Says how each file ran, and makes one file many tasks",
    .kind = S2X_STAGE_SOURCE,
    .options = options,
    .codes = codes,
    .start = start_if_given,
    .run = describe_tasks,
};
