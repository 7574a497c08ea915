/* How one table of a trial run is compared with production's. All of it is scratch. */
#ifndef DATAFORM_COMPARE_COMPARISON_H
#define DATAFORM_COMPARE_COMPARISON_H

#include "sqlx/page.h"

#define COMPARE_TAG "compare"
#define CLONE_TAG "compare_clone"

typedef S2X_ARRAY(s2x_text) column_names;

typedef struct column_tolerance {
    s2x_text column; /* empty for every FLOAT64 column */
    s2x_text number;
} column_tolerance;

typedef struct table_comparison {
    const s2x_object *table;
    const s2x_table *facts; /* of the catalogue */
    bool skipped;           /* by a rule, or since it is a view */
    /* What it holds depends on earlier runs, so a trial must start from production's rows. */
    bool keeps_rows;
    s2x_action_list last_writers; /* when these are done, so is the table */

    column_names ignored;      /* neither their types nor their values are compared */
    column_names unrepeatable; /* only their types are */
    column_names key;
    S2X_ARRAY(column_tolerance) tolerances; /* a later one wins */
    s2x_text recent_days;
    s2x_text where;
} table_comparison;

/* plan.c: false, with a warning where one is due, if the table can't be compared. */
bool comparison_plan(s2x_context *context, const s2x_object *table, table_comparison *plan);

/* filter.c: the SQL condition for the rows to compare; empty for all rows. */
s2x_text comparison_filter(s2x_context *context, const table_comparison *plan);

/* query.c: a query that gives a row for each difference. It uses the JavaScript constants `trial`
 * and `production`, which have a `dataset` and a `name`. */
void write_comparison_query(sqlx_page *page, const table_comparison *plan);

#endif
