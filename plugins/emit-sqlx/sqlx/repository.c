#include "sqlx/repository.h"

#include "graph/roster.h"
#include "sqlx/workflow.h"

#include <unistd.h>

static const char ignored[] = "# Dataform's credentials, and what it installs.\n"
                              ".df-credentials.json\n"
                              "node_modules/\n"
                              "\n"
                              "# Copies that sql2sqlx keeps of files that it replaced.\n"
                              "*.bak\n";

static const char introduction[] =
    "# Dataform project\n"
    "\n"
    "Each file under `definitions/` is one action: a table, a view, an assertion, a source, or "
    "SQL\n"
    "to run. " WORKFLOW_FILE " has the default project, the location and the variables.\n"
    "\n"
    "| To | Run |\n"
    "|---|---|\n"
    "| Check the project, offline | `dataform compile` |\n"
    "| Sign in | `dataform init-creds` |\n"
    "| Try it, in datasets whose names end in `_dev` | `dataform run --schema-suffix dev` |\n"
    "| Run it | `dataform run` |\n"
    "\n"
    "Before a trial, see to each `SUFFIX_UNSAFE` warning of the conversion: those statements "
    "still\n"
    "use production. To run on a schedule, push this folder and connect it to a Dataform "
    "repository\n"
    "in Google Cloud.\n";

static s2x_text render_readme(s2x_context *context, const s2x_variables *variables) {
    s2x_buffer out = {.context = context};
    s2x_append(&out, introduction);
    if (variables->all.count) {
        s2x_append_format(
            &out, "\nTo give a variable another value for one run, add `--vars %s=VALUE`.\n",
            variables->all.items[0]->key);
    }
    return s2x_buffer_text(&out);
}

/* Even --overwrite leaves these alone: a repository's own README is not ours to replace. */
static s2x_status write_if_missing(s2x_context *context, const char *name, s2x_text content) {
    const char *path = project_file_path(context, name);
    return path && !access(path, F_OK) ? S2X_OK : write_project_file(context, name, content);
}

static void note_what_is_missing(s2x_context *context) {
    if (context->run->output_folder && !output_is_definitions(context->run)) {
        s2x_warn(context, "PROJECT_INCOMPLETE", s2x_at(NULL, 0),
                 "Dataform reads only a folder named definitions: give -o %s/definitions",
                 context->run->output_folder);
    }
    if (!s2x_option_text(context, "default-project")) {
        s2x_warn(context, "PROJECT_INCOMPLETE", s2x_at(NULL, 0),
                 WORKFLOW_FILE " has " FALLBACK_PROJECT " for its project: give --default-project");
    }
}

s2x_status write_repository(s2x_context *context, const s2x_variables *variables) {
    note_what_is_missing(context);
    s2x_status status = write_if_missing(context, ".gitignore", s2x_text_from(ignored));
    return status == S2X_OK
               ? write_if_missing(context, "README.md", render_readme(context, variables))
               : status;
}
