/* One file of the dbt project while it is being written, and the writers of its parts. */
#ifndef DBT_PROJECT_PAGE_H
#define DBT_PROJECT_PAGE_H

#include "stages.h"

/* What dbt adds to the name of each dataset that the project builds in, for a trial. */
#define SUFFIX_EXPRESSION "var(\"dataset_suffix\", \"\")"

/* How source() names a declaration. */
typedef struct source_name {
    const char *source;
    const char *table;
} source_name;

/* What all pages share. It is read-only while they are written. */
typedef struct dbt_project {
    s2x_variables variables;
    source_name *sources; /* by action */
} dbt_project;

typedef struct dbt_page {
    s2x_context *context;
    const dbt_project *project;
    const s2x_action *action;
    s2x_buffer out;
    s2x_walk sql;   /* over the action's SQL */
    s2x_walk value; /* over a name or a setting; for any writer, until it calls another */
    s2x_carried carried;
    /* dbt settles a header while it parses the project, when ref() does not work yet. */
    bool in_header;
} dbt_page;

/* ---- jinja.c */

void write_code(dbt_page *page, const char *jinja);

/* Text that Jinja gives back as it is. */
void write_text(dbt_page *page, s2x_text text);

void write_string(dbt_page *page, s2x_text text);

/* A variable as an expression that is a string, whatever type YAML gave it. */
void write_variable_key(dbt_page *page, const char *key);

/* A piece of text or a variable, as part of a template. */
void write_piece(dbt_page *page, const s2x_piece *piece);

/* What `page->value` walks, as part of a template or as an expression. */
void write_template(dbt_page *page);
void write_expression(dbt_page *page);

/* Takes back all that was written from `start` on, and returns it; scratch. */
s2x_text take_written(dbt_page *page, size_t start);

/* ---- sql.c */

/* A span of the action's file, with its edits, references and variables. */
void write_source(dbt_page *page, s2x_span span);

void write_ref(dbt_page *page, const s2x_action *model);

/* One part of a mention's name as an expression. One that it lacks is the profile's. */
void write_name_part(dbt_page *page, const s2x_mention *mention, uint32_t part);

/* The statements that the action borrows from elsewhere in its file, each with its `;`. */
void write_borrowed(dbt_page *page);

/* ---- config.c */

void write_config(dbt_page *page);

/* ---- actions.c */

/* The file of a model, a test or a macro. */
void write_action(dbt_page *page);

/* The tests that a model's settings ask for and that dbt has none of its own for. */
s2x_status write_tests_of_model(dbt_page *page);

/* ---- guards.c */

#define GUARDS_MACRO "check_variables"

/* The macro that checks the guards of all actions. It writes nothing if there are none. */
void write_guards(dbt_page *page);

/* ---- properties.c. Each writes nothing if there is nothing to say. */

source_name *name_sources(s2x_context *context);
s2x_status write_sources(dbt_page *page);
s2x_status write_model_properties(dbt_page *page);

#endif
