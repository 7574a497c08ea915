/* One .sqlx file while it is being written, and the writers of its parts. */
#ifndef DATAFORM_SQLX_PAGE_H
#define DATAFORM_SQLX_PAGE_H

#include "graph/rewrites.h"
#include "sqlx/variables.h"

/* What all pages share. It is read-only while they are written. */
typedef struct sqlx_project {
    variable_table variables;
    const uint8_t *depths; /* of the roster */
    const s2x_value *tags;
    bool annotate;
} sqlx_project;

/* A run of text, or a variable, in a JavaScript value. */
typedef struct value_piece {
    s2x_text text;
    const project_variable *variable;
    uint32_t segment; /* from 1: which of the variable's dotted parts; 0 for all of it */
} value_piece;

/* A task writes many actions on one page, so that they share its memory. */
typedef struct sqlx_page {
    s2x_context *context;
    const sqlx_project *project;
    const s2x_action *action;
    s2x_buffer out;
    s2x_buffer spare; /* for any writer, until it calls another */
    rewrite_list rewrites;
    action_list referenced;
    S2X_ARRAY(value_piece) pieces;
    /* For each substitution of the action, from `first_substitution` on: whether it is done. */
    S2X_ARRAY(bool) carried;
    uint32_t first_substitution;
} sqlx_page;

/* ---- config.c */

void write_config(sqlx_page *page);

/* ---- body.c */

/* All that follows the config block. */
void write_body(sqlx_page *page);

/* ---- sql.c */

/* A span of the action's file, with its rewrites and variables, safe from Dataform's lexer. */
void write_source(sqlx_page *page, s2x_span span);

/* The same for SQL that has no rewrites and no variables. */
void write_sql(sqlx_page *page, s2x_text sql);

/* The action's file as it was saved, with each construct of its template in one piece. */
void write_template_file(sqlx_page *page);

void write_comment(sqlx_page *page, s2x_text comment);

/* ---- references.c */

/* The `database`, `schema` and `name` of an action's config; an empty part is left out. */
s2x_name config_name(const s2x_action *action);

/* One part of config_name(action), as a JavaScript expression. */
void write_name_part(sqlx_page *page, const s2x_action *action, s2x_text part);

/* ${ref(...)}, ${resolve(...)} or ${self()}. */
void write_binding(sqlx_page *page, const s2x_mention *mention);

/* ` AS name`, to keep the implicit alias of a mention that is bound. */
void write_alias(sqlx_page *page, const s2x_mention *mention);

/* An entry of `dependencies`. */
void write_dependency(sqlx_page *page, const s2x_action *needed);

/* ---- values.c */

/* Text as a JavaScript expression, with the variables that it carries if it lies in `file`. */
void write_text_value(sqlx_page *page, const s2x_file *file, s2x_text text);

/* The same for SQL of the action, which loses its comments and is put on one line. */
void write_sql_value(sqlx_page *page, s2x_text sql);

bool carries_variable(const sqlx_page *page, const s2x_file *file, s2x_text text);

void write_variable(sqlx_page *page, const project_variable *variable);

/* Records that the output has a substitution of the action's file as a variable. */
void mark_carried(sqlx_page *page, uint32_t substitution);

#endif
