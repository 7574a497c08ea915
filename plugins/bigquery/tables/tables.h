/* A table or an incremental is a query and settings, and nothing else. So before an INSERT, a MERGE
 * or a destination can be one, all that the table's DDL says has to move into those two:
 *
 *     CREATE OR REPLACE TABLE d.t (day DATE, total NUMERIC) PARTITION BY day;
 *     INSERT INTO d.t SELECT day, COUNT(*) FROM raw.orders GROUP BY day;
 *
 * becomes `SELECT day, CAST(COUNT(*) AS NUMERIC) AS total ...`, partitioned by `day`. A strategy
 * sees one file, and only proposes such an action. The code in this folder sees all files in their
 * order, and either completes the action or takes it back.
 *
 * A function here that returns a string returns NULL, or a reason that can follow "because". */
#ifndef BIGQUERY_TABLES_TABLES_H
#define BIGQUERY_TABLES_TABLES_H

#include "classifier/outputs.h"

typedef S2X_ARRAY(const s2x_statement *) statement_list;
typedef S2X_ARRAY(s2x_mention *) mention_list;
typedef S2X_ARRAY(uint32_t) index_list;

/* The switches that say which idioms become one action. */
typedef struct fold_options {
    bool rebuilds;
    bool appends;
    bool periods;
    bool upserts;
    bool assert_not_null;
    bool assert_primary_keys;
    s2x_map outside_views; /* of outside_views.c */
} fold_options;

/* stage.c: the `start` of a stage that runs only if some switch folds or splits statements. */
s2x_status start_if_native(s2x_context *context);

/* ---- outside_views.c ---- */

/* The materialized views of the catalogue that the input does not create, by what they read. */
s2x_map outside_views_list(s2x_context *context);

/* The name of one of them that reads `table`, or NULL. */
const s2x_name *outside_views_find(s2x_context *context, const s2x_map *views,
                                   const s2x_object *table);

/* ---- statements.c ---- */

static inline cursor cursor_for_node(s2x_context *context, const s2x_tree *tree,
                                     const s2x_node *node) {
    return (cursor){context, tree->file->text, tree->tokens, node->tokens.first, node->tokens.end};
}

/* "a.sql:3"; scratch. */
const char *statement_place(s2x_context *context, const s2x_statement *statement);

/* "the UPDATE at a.sql:3"; scratch. */
const char *statement_in_words(s2x_context *context, const s2x_statement *statement);

/* Whether it is a TRUNCATE, or a DELETE whose condition is TRUE or 1 = 1. */
bool statement_empties_table(s2x_context *context, const s2x_statement *statement);

/* Whether it only drops, creates or empties a plain table, and so leaves no row in it. */
bool statement_prepares_table(s2x_context *context, const s2x_statement *statement);

/* ---- variables.c ---- */

/* Whether the value of a variable lies in a span, or reaches into it. */
bool span_has_variable(const s2x_file *file, s2x_span span);

/* The same for a date such as Airflow's `ds`, which a later pass turns into SQL where it stands. */
bool span_has_run_date(const s2x_file *file, s2x_span span);

/* Whether an edit starts or ends inside a variable's value, as one between two of the columns of
 * `SELECT {{ columns }} FROM t` would. */
bool edits_cut_variable(const s2x_file *file, const edit_list *edits);

/* Whether two mentions of one object name the same object for any values of the variables. */
bool mentions_always_agree(s2x_context *context, const s2x_mention *one, const s2x_mention *other);

/* ---- history.c ---- */

/* All that the input does to one table. The DROP, CREATE and TRUNCATE at its start are its
 * "preparations", and the first action after those, which gives it rows, is its "filler". */
typedef struct table_history {
    s2x_object *table;
    mention_list changes;  /* in the order in which they run */
    uint32_t preparations; /* how many of the first changes only prepare the table */
} table_history;

table_history history_read(s2x_context *context, s2x_object *table);

/* The first action that does more than prepare the table, or NULL. */
s2x_action *history_filler(const table_history *history);

/* Why the filler can't take the place of the statements that prepare the table. */
const char *history_check_preparations(s2x_context *context, const table_history *history);

/* What the preparations leave for the filler. */
typedef struct table_start {
    bool is_empty;   /* the rows of the last run are gone */
    bool is_new;     /* and so are its options, policies and indexes */
    bool is_missing; /* it was dropped, and not created again */
} table_start;

table_start history_find_start(const table_history *history);

/* ---- schema.c ---- */

/* The first thing that a definition says, and that no query or setting can. NOT NULL on a column
 * and a primary key are left to the functions below. */
const char *schema_find_loss(s2x_context *context, const s2x_action *action,
                             const s2x_table *table);
const s2x_field *schema_find_not_null(const s2x_table *table);
output_name_list schema_primary_key(s2x_context *context, const s2x_table *table);
void schema_note_primary_key(s2x_context *context, const s2x_action *action,
                             const s2x_table *table);

/* Whether two definitions give the same partitioning and clustering, and the same columns. */
bool schemas_are_arranged_alike(s2x_context *context, const s2x_table *one, const s2x_table *other);
bool schemas_have_same_columns(s2x_context *context, const s2x_table *one, const s2x_table *other);

/* Gives an action the partitioning, options and descriptions of its table. Where the action has
 * an option or a description already, it keeps its own. */
void schema_carry(s2x_context *context, s2x_action *action, const s2x_table *table);

/* The type of a field as CAST takes it, or "" if it is not known; scratch. */
const char *schema_spell_type(s2x_context *context, const s2x_field *field);

/* ---- shape.c and places.c ---- */

/* One query, or one row of VALUES, that gives rows to a table. */
typedef struct row_source {
    const s2x_statement *statement;
    const s2x_tree *tree;
    const s2x_node *node;
    /* For each of its outputs, the index of the column that it fills. If this is empty, they fill
     * the columns that have their names. */
    index_list places;
} row_source;

/* Makes one query of the sources, with the names, the order and the types of the table's columns.
 * That query becomes the action's body. If there is a reason, the action is left as it was. */
const char *shape_body(s2x_context *context, s2x_action *action, const s2x_table *table,
                       const row_source *sources, uint32_t source_count);

/* The columns that an INSERT fills, by its list of names or, with NULL, by position. */
const char *shape_find_places(cursor at, const s2x_node *names, const s2x_table *table,
                              index_list *places);

/* ---- casts.c ---- */

/* Whether an expression takes its type from the column that it is inserted into, as NULL and
 * '2024-01-01' do. In a subquery it would settle on a type of its own. */
bool value_is_literal(cursor at, const s2x_node *expression);

/* Whether a value that BigQuery accepts for a column may have another type than that column.
 * `expression` and `known`, a field that has the value's type, may each be NULL. */
bool value_needs_cast(cursor at, const s2x_node *expression, const s2x_field *known,
                      const s2x_field *column);

/* A column's name, in backticks if it needs them; scratch. */
s2x_text spell_column_name(s2x_context *context, s2x_text name);

/* "SELECT a, b", on one line or several, and the white space that leads to a FROM; scratch. */
const char *spell_select_list(s2x_context *context, const output_name_list *items);

/* One item of such a list: the value, cast if that is asked for, under the column's name. */
s2x_text spell_select_item(s2x_context *context, s2x_text value, bool cast,
                           const s2x_field *column);

/* CAST(NULL AS INT64) AS id */
s2x_text spell_null_item(s2x_context *context, const s2x_field *column);

/* ---- One file for each way in which an action arises ---- */

/* fold.c: the filler of a table, in place of all that prepares the table. */
const char *fold_table(s2x_context *context, const fold_options *options,
                       const table_history *history);

/* upsert.c: gives the action the body, and unless it is a table the keys, of its MERGE. */
const char *fold_upsert(s2x_context *context, s2x_action *action, const s2x_table *table,
                        bool is_table);

/* incremental.c: what `insert-strategy` and `merge-strategy` have proposed. */
const char *complete_incremental(s2x_context *context, s2x_action *action);

/* destination.c: a bare query whose task says where its rows went. */
const char *complete_destination(s2x_context *context, s2x_action *action);

#endif
