/* dbt.gaps: reports what dbt will not run, and what it will not run in the right order. dbt orders
 * models and tests, and has no place in its graph for any other statement. */
#include "stages.h"

typedef struct gap_search {
    s2x_context *context;
    const s2x_action **blockers; /* by action: one that it needs and that dbt does not run */
    const s2x_action **marks;    /* by action: the last that was seen to wait for it */
    s2x_action_list awaited;
    s2x_action_list tested;
    s2x_map left_bare; /* the objects that an action has been warned of, as for s2x_mark_object */
} gap_search;

void collect_awaited(s2x_context *context, const s2x_action *action, s2x_action_list *list) {
    s2x_collect_referenced(context, action, list);
    uint32_t referenced = list->count;
    for (uint32_t index = 0; index < action->need_count; index++) {
        s2x_action_list sorted = {list->items, referenced, referenced};
        if (!s2x_is_referenced(&sorted, action->needs[index])) {
            S2X_PUSH(context, *list) = action->needs[index];
        }
    }
}

static bool runs_by_itself(const s2x_action *action) {
    return resource_of(action) != DBT_MACRO && !(action->flags & S2X_ACTION_DISABLED);
}

/* `dbt build` holds a model back for a test only if it comes after all the models of that test. */
static bool is_held_back_by(gap_search *search, const s2x_action *action, const s2x_action *test) {
    collect_awaited(search->context, test, &search->tested);
    bool has_model = false;
    for (uint32_t index = 0; index < search->tested.count; index++) {
        const s2x_action *tested = search->tested.items[index];
        if (resource_of(tested) == DBT_MODEL || resource_of(tested) == DBT_SOURCE) {
            has_model = true;
            if (search->marks[tested->index] != action) {
                return false;
            }
        }
    }
    return has_model;
}

static void check_tests_of(gap_search *search, const s2x_action *model) {
    for (uint32_t index = 0; index < search->awaited.count; index++) {
        const s2x_action *test = search->awaited.items[index];
        if (resource_of(test) == DBT_TEST && !is_held_back_by(search, model, test)) {
            s2x_warn(search->context, "DBT_TEST_NOT_AWAITED", s2x_at_action(model),
                     "%s ran only after the check %s had passed, and dbt may build it anyway",
                     model->name, test->name);
        }
    }
}

static void check_order(gap_search *search, const s2x_action *action) {
    collect_awaited(search->context, action, &search->awaited);
    const s2x_action **blocker = &search->blockers[action->index];
    for (uint32_t index = 0; index < search->awaited.count; index++) {
        const s2x_action *needed = search->awaited.items[index];
        search->marks[needed->index] = action;
        if (!runs_by_itself(needed)) {
            *blocker = needed;
        } else if (!*blocker) {
            *blocker = search->blockers[needed->index];
        }
    }
    if (*blocker && runs_by_itself(action)) {
        s2x_warn(search->context, "DBT_WAITS_FOR_MACRO", s2x_at_action(action),
                 "%s must run after %s (%s:%u), which dbt does not run", action->name,
                 (*blocker)->name, (*blocker)->file->path, (*blocker)->first->line);
    }
    if (resource_of(action) == DBT_MODEL) {
        check_tests_of(search, action);
    }
}

static void check_bare_names(gap_search *search, const s2x_action *action) {
    enum { NOT_PLAIN = S2X_MENTION_METADATA | S2X_MENTION_DOUBTFUL | S2X_MENTION_GUESSED };
    for (const s2x_mention *mention = NULL; (mention = s2x_next_mention(action, mention));) {
        if (mention->object && mention->binding == S2X_BINDING_LITERAL &&
            !(mention->flags & NOT_PLAIN) && !s2x_mention_name(mention).dataset.size &&
            s2x_mention_is_in_output(action, mention) &&
            s2x_mark_object(search->context, &search->left_bare, mention->object, action)) {
            s2x_warn(search->context, "DBT_BARE_NAME", s2x_at(action->file, mention->span.start),
                     "%s has no dataset, and dbt runs SQL without a default one",
                     s2x_name_string(search->context, &mention->name));
        }
    }
}

static s2x_status report_gaps(s2x_context *context) {
    const s2x_run *run = context->run;
    gap_search search = {.context = context,
                         .blockers = S2X_SCRATCH(context, const s2x_action *, run->action_count),
                         .marks = S2X_SCRATCH(context, const s2x_action *, run->action_count)};
    for (uint32_t position = 0; position < run->schedule_count; position++) {
        const s2x_action *action = run->schedule[position];
        if (resource_of(action) == DBT_MACRO) {
            s2x_warn(context, "DBT_MACRO", s2x_at_action(action),
                     "this %s is kept as the macro %s, which does not run by itself",
                     action->label ? action->label : "statement", action->name);
        }
        check_order(&search, action);
        check_bare_names(&search, action);
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "DBT_MACRO",
     .severity = S2X_SEVERITY_WARNING,
     .title = "statement that dbt has no model for",
     .meaning = "dbt runs models and tests, and can't order any other statement among them. This "
                "SQL is kept in a macro, and nothing runs that macro.",
     .example = "DELETE FROM sales.orders WHERE id IS NULL;",
     .remedy = "Rewrite it as a model, call the macro from a hook, or run it at the right time "
               "with `dbt run-operation`.",
     .denies_readiness = true},
    {.name = "DBT_WAITS_FOR_MACRO",
     .severity = S2X_SEVERITY_WARNING,
     .title = "model that needs something that dbt does not run",
     .meaning = "This model or test must run after a macro or a disabled model, if only through "
                "others. dbt does not know that, so it may fail or use stale rows.",
     .example = "CREATE OR REPLACE FUNCTION lib.twice(x INT64) AS (2 * x);\n"
                "CREATE OR REPLACE VIEW sales.doubled AS SELECT lib.twice(1) AS n;",
     .remedy = "See to the macro that the message names. Run it once if it only creates something, "
               "and otherwise before each build of this model."},
    {.name = "DBT_TEST_NOT_AWAITED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "model that a failing test may not stop",
     .meaning = "In your SQL, a failing check stopped this statement. `dbt build` stops a model "
                "only if it depends on everything that the test reads.",
     .example = "ASSERT (SELECT COUNT(*) FROM raw.a) > 0;\n"
                "CREATE OR REPLACE TABLE sales.b AS SELECT * FROM raw.b;",
     .remedy = "Add a `-- depends_on` line to the model for each table that the test reads, or run "
               "the test first."},
    {.name = "DBT_BARE_NAME",
     .severity = S2X_SEVERITY_WARNING,
     .title = "name without a dataset in a dbt project",
     .meaning = "This name stays as written. dbt runs SQL without a default dataset, so BigQuery "
                "will not find it.",
     .example = "CREATE OR REPLACE VIEW sales.recent AS SELECT * FROM orders;",
     .remedy = "Write the dataset in the SQL, or give --default-dataset so that the table becomes "
               "a source."},
    {0},
};

const s2x_stage gaps_stage = {
    .name = "dbt.gaps",
    .summary = "Reports what dbt will not run, and all that depends on it",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "schedule edges bindings names",
    .run = report_gaps,
};
