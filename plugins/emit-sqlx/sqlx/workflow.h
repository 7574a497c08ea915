/* workflow_settings.yaml, the file that makes a folder a Dataform project. */
#ifndef DATAFORM_SQLX_WORKFLOW_H
#define DATAFORM_SQLX_WORKFLOW_H

#include <sql2sqlx/kit.h>

#define WORKFLOW_FILE "workflow_settings.yaml"
#define CORE_VERSION "3.0.62"

/* Whether the output folder is a project's `definitions`, so that the file belongs beside it. */
bool output_is_definitions(const s2x_run *run);

/* Where --init-project puts the file, or NULL without an output folder; scratch. */
const char *workflow_path(s2x_context *context);

/* The same for any file that belongs beside it. */
const char *project_file_path(s2x_context *context, const char *name);

/* Writes such a file, as a starting point that users edit. */
s2x_status write_project_file(s2x_context *context, const char *name, s2x_text content);

/* The file as --init-project writes it; scratch. It is empty if a value is not UTF-8. */
s2x_text render_workflow(s2x_context *context, const s2x_variables *variables);

/* What is needed of a file on disk. A file that is not valid YAML has none of it. */
typedef struct workflow_facts {
    s2x_map variables;          /* `vars`, as strings */
    s2x_name defaults;          /* its project and its dataset */
    s2x_text core_version;      /* empty when the file pins none */
    s2x_span core_version_line; /* the key and its value */
} workflow_facts;

workflow_facts read_workflow(s2x_context *context, s2x_text yaml);

#endif
