/* Puts all actions in one order: that of the program which the graph must be equal to. */
#include "program.h"
#include "stages.h"

static const s2x_code codes[] = {
    {.name = "ORDER_ASSUMED",
     .harms_silently = true,
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "run order is a guess",
     .meaning = "Nothing says in which order these files ran, and what a table holds depends on "
                "it. They are taken in sorted order, where `10_a.sql` comes before `2_b.sql`, "
                "except that a file which uses a table before any file has created it moves after "
                "the creator. A file that only reads what one other file builds gets no warning.",
     .example = "-- a_load.sql\nINSERT INTO sales.log SELECT 'started';\n-- b_create.sql\nCREATE "
                "OR REPLACE TABLE sales.log (line STRING);",
     .remedy = "Check the order against your scheduler, or list the files in their run order with "
               "`--order`.",
     .option = "--order FILE"},
    {.name = "DEPENDENCY_CYCLE",
     .harms_silently = true,
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "statements that need each other",
     .meaning = "Each of these statements needs what another creates, so none can be first. They "
                "keep their sorted order, and the name that is used too early stays as written.",
     .example = "-- a.sql\nCREATE OR REPLACE TABLE d.a AS SELECT * FROM d.b;\n-- b.sql\nCREATE OR "
                "REPLACE TABLE d.b AS SELECT * FROM d.a;",
     .remedy = "If one is meant to read the previous run's table, list the files with `--order`. "
               "Otherwise break the cycle.",
     .option = "--order FILE"},
    {.name = "AMBIGUOUS_NAME",
     .severity = S2X_SEVERITY_WARNING,
     .title = "two names that may be one table",
     .meaning = "One name lacks the project or dataset that the other has, and no default says "
                "whether they are the same. They are ordered as if they were, and neither is "
                "rewritten as the other.",
     .example = "CREATE OR REPLACE TABLE acme.sales.a AS SELECT 1 AS n;\nCREATE OR REPLACE TABLE "
                "sales.b AS SELECT n FROM sales.a;",
     .remedy = "Give `--default-project`, and `--default-dataset` for names with no dataset.",
     .option = "--default-project ID"},
    {.name = "DYNAMIC_SIDE_EFFECTS",
     .harms_silently = true,
     .severity = S2X_SEVERITY_WARNING,
     .title = "effects that cannot be seen",
     .meaning = "SQL that is built at run time, or a procedure that the input does not define, may "
                "read and write tables that get no edges.",
     .example = "EXECUTE IMMEDIATE FORMAT('TRUNCATE TABLE sales.%s', 'log');",
     .remedy = "Add the procedure to the input, or name the files that must run first with `after` "
               "in `tasks`. Do the same for those that must run later."},
    {0},
};

static void warn_of_twins(const program *whole) {
    s2x_context *context = whole->context;
    for (uint32_t index = 0; whole->finder.twins.fuller && index < context->run->object_count;
         index++) {
        const s2x_object *object = context->run->objects[index];
        const twin *fuller = twins_fuller(&whole->finder.twins, object);
        const s2x_mention *mention = object->mentions;
        while (mention && mention->role == S2X_ROLE_REQUIRE) {
            mention = mention->next_of_object;
        }
        if (fuller && mention) {
            s2x_warn(context, "AMBIGUOUS_NAME",
                     s2x_at(mention->statement->action->file, mention->span.start),
                     "%s may be %s; --default-%s would tell",
                     s2x_name_string(context, &object->name),
                     s2x_name_string(context, &fuller->object->name),
                     object->name.dataset.size ? "project" : "dataset");
        }
    }
}

/* The procedure that a CALL names and the input does not define, or NULL. */
static const s2x_mention *find_unknown_procedure(const program *whole,
                                                 const s2x_statement *statement) {
    const s2x_mention *called = NULL;
    for (const s2x_mention *mention = statement->mentions; mention; mention = mention->next) {
        if (mention->kind == S2X_OBJECT_ROUTINE &&
            (!called || mention->span.start < called->span.start)) {
            called = mention; /* any later one is a function in the arguments */
        }
    }
    return called && called->object && !uses_knows_procedure(&whole->finder, called->object)
               ? called
               : NULL;
}

static bool warn_if_dynamic(const program *whole, const s2x_file *file,
                            const s2x_statement *statement) {
    s2x_context *context = whole->context;
    s2x_place place = s2x_at(file, statement->span.start);
    if (statement->kind == S2X_STATEMENT_EXECUTE) {
        s2x_warn(context, "DYNAMIC_SIDE_EFFECTS", place,
                 "this SQL is built at run time, so what it reads and writes has no edges");
        return true;
    }
    const s2x_mention *unknown =
        statement->kind == S2X_STATEMENT_CALL ? find_unknown_procedure(whole, statement) : NULL;
    if (unknown) {
        s2x_warn(context, "DYNAMIC_SIDE_EFFECTS", place,
                 "the input does not define %s, so what this CALL reads and writes has no edges",
                 s2x_name_string(context, &unknown->name));
    }
    return unknown != NULL;
}

/* Once for each top-level statement. */
static void warn_of_dynamic_sql(const program *whole) {
    const s2x_run *run = whole->context->run;
    for (uint32_t index = 0; index < run->file_count; index++) {
        const s2x_file *file = run->files[index];
        if (!s2x_file_has(file, S2X_STATEMENT_EXECUTE) && !s2x_file_has(file, S2X_STATEMENT_CALL)) {
            continue;
        }
        const s2x_statement *warned = NULL;
        for (const s2x_statement *statement = file->statements; statement;
             statement = statement->next) {
            const s2x_statement *top = statement->outer ? statement->outer : statement;
            if (top != warned && warn_if_dynamic(whole, file, statement)) {
                warned = top;
            }
        }
    }
}

static void list_actions(program *whole) {
    const predecessor_index *order = &whole->predecessors;
    for (uint32_t index = 0; index < whole->context->run->file_count; index++) {
        for (s2x_action *action = order->files[index]->actions; action; action = action->next) {
            action->position = whole->count;
            whole->actions[whole->count++] = action;
            whole->pinned_count += index < order->pinned_count;
        }
    }
}

static s2x_status schedule(s2x_context *context) {
    s2x_run *run = context->run;
    program whole = {.context = context,
                     .actions = S2X_NEW(context, s2x_action *, run->action_count),
                     .moves = S2X_SCRATCH(context, file_move, run->file_count),
                     .finder = uses_prepare(context)};
    if (predecessors_find(context, &whole.predecessors) != S2X_OK) {
        return S2X_FAILED;
    }
    list_actions(&whole);
    if (program_uses_before_creating(&whole)) {
        constraint_list constraints = program_constraints(&whole);
        program_reorder(&whole, &constraints);
    }
    run->schedule = whole.actions;
    run->schedule_count = whole.count;
    warn_of_twins(&whole);
    warn_of_dynamic_sql(&whole);
    return program_warn_of_assumptions(&whole);
}

const s2x_stage schedule_stage = {
    .name = "link.schedule",
    .summary = "Puts all statements in one order, as one program",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "objects",
    .provides = "schedule",
    .run = schedule,
    .brings = "link.order",
};
