/* The SQL of an incremental whose first run differs from later ones. Lines that both runs have are
 * written once, and the rest as ${when(incremental(), `later`, `first`)}. */
#ifndef DATAFORM_SQLX_TWO_RUNS_H
#define DATAFORM_SQLX_TWO_RUNS_H

#include "sqlx/page.h"

#include <sql2sqlx/kit/branches.h>

/* Each setup gets its last `;`. */
void write_setups_of_runs(sqlx_page *page, s2x_fork setup);

void write_queries_of_runs(sqlx_page *page, s2x_fork query);

#endif
