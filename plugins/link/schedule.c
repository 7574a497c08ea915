/* Puts all actions in one order: that of the program which the graph must be equal to. */
#include "program.h"
#include "stages.h"

static const s2x_option options[] = {
    {.name = "order",
     .type = S2X_OPTION_PATH,
     .value_name = "FILE",
     .group = "Names and order",
     .help =
         "A list of input files, one a line, in the order in which they ran; the others follow"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "ORDER_ASSUMED",
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "run order is a guess",
     .meaning = "Nothing says in which order these files ran. They are taken in sorted order, "
                "except that a file which uses a table before any file has created it moves after "
                "the creator. The warning marks each such move, and each table whose contents "
                "depend on the order of two files.",
     .example = "-- a_load.sql\nINSERT INTO sales.log SELECT 'started';\n-- b_create.sql\nCREATE "
                "OR REPLACE TABLE sales.log (line STRING);",
     .remedy = "Check the order against your scheduler, or list the files in their run order with "
               "`--order`.",
     .option = "--order FILE"},
    {.name = "DEPENDENCY_CYCLE",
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
    {.name = "ORDER_FILE_MISSING",
     .severity = S2X_SEVERITY_WARNING,
     .title = "listed file is not in the input",
     .meaning = "The order file lists a path that is not among the input files: it is misspelled, "
                "excluded, or not relative to the input folder.",
     .example = "--order order.txt, where order.txt lists `old/removed.sql`",
     .remedy = "Correct or remove the line."},
    {.name = "ORDER_FILE_REPEATED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "file listed twice in the order",
     .meaning = "The order file lists one file twice, but an action runs once in a run. It keeps "
                "its first place.",
     .example = "--order order.txt, where order.txt lists `load.sql` on two lines",
     .remedy = "Remove the repeat, or copy the file if it must run twice."},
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

static const s2x_action *running_action(const s2x_mention *mention) {
    const s2x_action *action = mention->statement->action;
    bool runs = mention->role != S2X_ROLE_NONE && mention->role != S2X_ROLE_REQUIRE &&
                !(mention->statement->flags & S2X_STATEMENT_DEFERRED) &&
                action->type != S2X_ACTION_DECLARATION;
    return runs ? action : NULL;
}

static const s2x_mention *find_last_change(const s2x_object *object) {
    const s2x_mention *last = NULL;
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        if (s2x_mention_changes(mention) && running_action(mention) &&
            (!last || mention->statement->action->position > last->statement->action->position)) {
            last = mention;
        }
    }
    return last;
}

/* That a reader follows the only writer is no guess. That a change follows another file's is. */
static void warn_of_assumed_order(s2x_context *context, const program *whole,
                                  const s2x_object *object) {
    const s2x_mention *last = find_last_change(object);
    const s2x_action *changer = last ? last->statement->action : NULL;
    const s2x_mention *moved_for = changer ? whole->moved_for[changer->file->index] : NULL;
    if (!changer || (moved_for && moved_for->object == object)) {
        return; /* the move has said so */
    }
    for (const s2x_mention *mention = object->mentions; mention;
         mention = mention->next_of_object) {
        const s2x_action *earlier = running_action(mention);
        if (earlier && earlier->position < changer->position && earlier->file != changer->file &&
            !(whole->listed[earlier->file->index] && whole->listed[changer->file->index]) &&
            (s2x_mention_changes(mention) || last->role != S2X_ROLE_CREATE)) {
            s2x_warn(context, "ORDER_ASSUMED", s2x_at(changer->file, last->span.start),
                     "this change to %s is taken to come after %s:%u, which %s it",
                     s2x_name_string(context, &object->name), earlier->file->path,
                     mention->statement->line,
                     s2x_mention_changes(mention) ? "also changes" : "reads");
            return;
        }
    }
}

static s2x_status review_objects(s2x_context *context, uint32_t first, uint32_t end, void *whole) {
    for (uint32_t index = first; index < end; index++) {
        const s2x_object *object = context->run->objects[index];
        if ((object->flags & S2X_OBJECT_CHANGED) && object->kind != S2X_OBJECT_DATASET) {
            warn_of_assumed_order(context, whole, object);
        }
    }
    return S2X_OK;
}

static void list_actions(program *whole, s2x_file *const *files) {
    for (uint32_t index = 0; index < whole->context->run->file_count; index++) {
        for (s2x_action *action = files[index]->actions; action; action = action->next) {
            action->position = whole->count;
            whole->actions[whole->count++] = action;
            whole->pinned_count += whole->listed[files[index]->index];
        }
    }
}

static s2x_status schedule(s2x_context *context) {
    s2x_run *run = context->run;
    program whole = {.context = context,
                     .actions = S2X_NEW(context, s2x_action *, run->action_count),
                     .listed = S2X_SCRATCH(context, bool, run->file_count),
                     .moved_for = S2X_SCRATCH(context, const s2x_mention *, run->file_count),
                     .finder = uses_prepare(context)};
    s2x_file **files = S2X_SCRATCH(context, s2x_file *, run->file_count);
    s2x_status status = read_file_order(context, files, whole.listed);
    if (status != S2X_OK) {
        return status;
    }
    list_actions(&whole, files);
    if (program_uses_before_creating(&whole)) {
        constraint_list constraints = program_constraints(&whole);
        program_reorder(&whole, &constraints);
    }
    run->schedule = whole.actions;
    run->schedule_count = whole.count;
    warn_of_twins(&whole);
    return s2x_run_ranges(context, run->object_count, review_objects, &whole);
}

const s2x_stage schedule_stage = {
    .name = "link.schedule",
    .summary = "Puts all statements in one order, as one program",
    .kind = S2X_STAGE_PASS,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .provides = "schedule",
    .run = schedule,
};
