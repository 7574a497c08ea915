/* A view or a function that only the catalogue has may read a table that the project changes:
 *
 *     CREATE OR REPLACE TABLE d.t AS ...;
 *     CREATE OR REPLACE TABLE d.top AS SELECT * FROM d.view_of_t;
 *
 * No action defines that view, so d.top gets no edge to d.t, and a trial can't move the view. */
#ifndef LINK_OUTSIDE_H
#define LINK_OUTSIDE_H

#include <sql2sqlx/kit.h>

/* Raises HIDDEN_READ for each action that reads through such a view or function. */
void outside_warn_of_hidden_reads(s2x_context *context);

#endif
