/* rules.suggest: prints a pipeline file to start a migration from. It loads as it is, and marks
 * with TODO all that the SQL cannot tell. */
#include "stages.h"
#include "suggest/sections.h"
#include "variables.h"

/* The project that holds most of what the input builds; empty when it names none. */
static s2x_text find_home_project(s2x_context *context, guess_list guesses) {
    tally projects = {0};
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        const s2x_object *object = context->run->objects[index];
        if ((object->flags & S2X_OBJECT_CHANGED) && object->name.project.size &&
            is_plain_name(object->name.project)) {
            tally_add(context, &projects, object->name.project, NULL);
        }
    }
    for (uint32_t index = 0; index < guesses.count; index++) {
        const tally_row *project = tally_rank(&guesses.items[index]->projects);
        for (uint32_t count = 0; project && count < project->count; count++) {
            tally_add(context, &projects, project->name, NULL);
        }
    }
    const tally_row *home = tally_rank(&projects);
    return home ? home->name : (s2x_text){0};
}

/* `default-project` takes no placeholder, so a project that is a variable goes into each rule. */
static void write_project(s2x_buffer *out, s2x_text project) {
    if (!project.size || has_stand_in(project)) {
        s2x_append(out, "  # TODO: name the project of the tables whose names give none.\n"
                        "  # default-project: PROJECT\n");
        return;
    }
    s2x_append(out, "  # The project of most tables that the input builds.\n");
    s2x_append_format(out, "  default-project: '%.*s'\n", S2X_TEXT_ARGUMENTS(project));
}

static s2x_status suggest_pipeline(s2x_context *context) {
    query_list queries = gather_evidence(context);
    guess_list guesses = make_guesses(context, queries);
    s2x_text project = find_home_project(context, guesses);

    s2x_buffer out = {.context = context};
    s2x_append_format(&out,
                      "# A pipeline file suggested by sql2sqlx from %s. Pass it with --pipeline.\n"
                      "# It loads as it is. Each TODO marks what the SQL cannot tell.\n"
                      "extends: migrate\n"
                      "options:\n",
                      s2x_count_string(context, context->run->file_count, "file"));
    write_project(&out, project);
    write_placeholders(&out);
    write_destinations(&out, guesses, project);
    s2x_append(&out, "\n  # If a runner fixes the order of the files, list their paths in that "
                     "order, one a line.\n"
                     "  # order: order.txt\n");
    return context->host->write(context, "sql2sqlx.yaml", s2x_buffer_text(&out), NULL, 0);
}

static s2x_status start_if_asked(s2x_context *context) {
    return s2x_option_on(context, "suggest") ? S2X_OK : S2X_DECLINED;
}

static const s2x_option options[] = {
    {.name = "suggest",
     .type = S2X_OPTION_SWITCH,
     .flags = S2X_OPTION_SOLE_OUTPUT,
     .group = "Rules",
     .help = "Convert nothing, and print a pipeline file that suits the input"},
    {0},
};

const s2x_stage suggest_stage = {
    .name = "rules.suggest",
    .summary = "Prints a pipeline file to start from",
    .kind = S2X_STAGE_EMITTER,
    .options = options,
    .needs = "objects",
    .start = start_if_asked,
    .run = suggest_pipeline,
};
