/* One .sqlx file while it is being written, and the writers of its parts. */
#ifndef DATAFORM_SQLX_PAGE_H
#define DATAFORM_SQLX_PAGE_H

#include <sql2sqlx/kit.h>

/* What all pages share. It is read-only while they are written. */
typedef struct sqlx_project {
    s2x_variables variables;
    const uint8_t *depths; /* of the roster */
    s2x_name defaults;     /* the project and the dataset that config leaves out, if any */
    s2x_map functions;     /* by statement; see functions.c */
    bool annotate;
    bool short_references;
    bool omits_defaults;
    bool plain_comments;
} sqlx_project;

/* A task writes many actions on one page, so that they share its memory. */
typedef struct sqlx_page {
    s2x_context *context;
    const sqlx_project *project;
    const s2x_action *action;
    s2x_buffer out;
    s2x_buffer spare; /* for any writer, until it calls another */
    s2x_walk sql;     /* over the action's SQL */
    s2x_walk value;   /* over a name or a setting; for any writer, until it calls another */
    s2x_action_list referenced;
    s2x_carried carried;
} sqlx_page;

/* ---- config.c */

void write_config(sqlx_page *page);

/* ---- body.c */

/* All that follows the config block. */
void write_body(sqlx_page *page);

/* Drops the white space at the end of a span, but no variable, even if its value is empty. */
s2x_span trim_end(const s2x_file *file, s2x_span span);

/* ---- functions.c */

/* Finds the temporary functions that several files repeat, and writes them to includes/. */
s2x_status write_shared_functions(s2x_context *context, sqlx_project *project);

/* Like write_source, for one statement or for several, but a shared function is only named. */
void write_setup_statement(sqlx_page *page, const s2x_statement *statement);
void write_script(sqlx_page *page, s2x_span span);

/* ---- prelude.c */

/* The statements that the action borrows, each with its `;` and a line end. */
void write_borrowed(sqlx_page *page);

/* The DELETE that an incremental runs first on its later runs, likewise. */
bool has_clearing(const s2x_action *action);
void write_clearing(sqlx_page *page);

/* Like write_source, but as what stands between the backticks of a template literal. */
void write_template_source(sqlx_page *page, s2x_span span);

/* ---- sql.c */

/* A span of the action's file, with its edits, references and variables, safe from Dataform's
 * lexer. */
void write_source(sqlx_page *page, s2x_span span);

/* The same for SQL that has none of these. */
void write_sql(sqlx_page *page, s2x_text sql);

/* The action's file as it was saved, with each construct of its template in one piece. */
void write_template_file(sqlx_page *page);

void write_comment(sqlx_page *page, s2x_text comment);

/* ---- references.c */

/* The `database`, `schema` and `name` of an action's config; an empty part is left out. */
s2x_name config_name(sqlx_page *page, const s2x_action *action);

/* One part of config_name, such as S2X_PART_LEAF, as a JavaScript expression. */
void write_name_part(sqlx_page *page, const s2x_action *action, uint32_t part);

/* ${ref(...)}, ${resolve(...)} or ${self()}. */
void write_binding(sqlx_page *page, const s2x_mention *mention);

/* ` AS name`, to keep the implicit alias of a mention that is bound. */
void write_alias(sqlx_page *page, const s2x_mention *mention);

/* An entry of `dependencies`. */
void write_dependency(sqlx_page *page, const s2x_action *needed);

/* ---- spelled.c */

/* One part of a mention's own name as a JavaScript expression. One that it lacks is the default. */
void write_spelled_part(sqlx_page *page, const s2x_mention *mention, uint32_t part);

/* The same for "dataset.leaf", or with `with_project` for "project.dataset.leaf". */
void write_spelled_name(sqlx_page *page, const s2x_mention *mention, bool with_project);

/* The same for SQL that names the object without a reference. */
void write_spelled_path(sqlx_page *page, const s2x_mention *mention);

/* The project's default for S2X_PART_PROJECT or S2X_PART_DATASET. */
const char *default_part(uint32_t part);

/* The same for the assertion that Dataform makes of an action's `nonNull` and `rowConditions`. */
void write_assertion_dependency(sqlx_page *page, const s2x_action *checked);

/* ---- guards.c */

/* The `js` block that checks the action's guards, if it has any. */
void write_guards(sqlx_page *page);

/* ---- values.c */

/* What `page->value` walks, as a JavaScript expression. */
void write_value(sqlx_page *page);

/* The same as what stands between the backticks of a template literal. */
void write_template_content(sqlx_page *page);

/* A text as a JavaScript expression, with its variables if it is a slice of the action's file. */
void write_text_value(sqlx_page *page, s2x_text text);

void write_variable(sqlx_page *page, const s2x_piece *piece);
void write_variable_key(sqlx_page *page, const char *key);

#endif
