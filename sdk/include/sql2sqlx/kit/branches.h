/* The two runs of a file with S2X_FILE_BRANCHED: the first, which builds its incremental, and the
 * later ones. s2x_walk_sql gives the SQL of later runs, unless its span lies in the first's. An
 * emitter that has a test such as is_incremental() writes the parts that s2x_compare_runs gives.
 * Since 1.1. */
#ifndef SQL2SQLX_KIT_BRANCHES_H
#define SQL2SQLX_KIT_BRANCHES_H

#include "pieces.h"

/* A stretch of the file's text that holds the SQL of both runs, and some that is in neither. */
typedef struct s2x_fork {
    s2x_span whole;
    s2x_span later;
    s2x_span first;
} s2x_fork;

typedef struct s2x_forks {
    s2x_fork setup; /* all empty if the runs have the same; else each is without its last `;` */
    s2x_fork query;
} s2x_forks;

/* All is empty for a file without branches. */
s2x_forks s2x_find_forks(const s2x_file *file);

/* Whether a run has the byte at `offset`. */
bool s2x_is_in_run(const s2x_forks *forks, uint32_t offset, bool first_run);

/* Whole lines of the two queries. If they are shared, either span gives the same pieces. */
typedef struct s2x_run_part {
    s2x_span later;
    s2x_span first;
    bool is_shared;
} s2x_run_part;

typedef S2X_ARRAY(s2x_run_part) s2x_run_parts;

/* The parts tile both queries, in order; scratch. Call it once the bindings are settled. */
s2x_run_parts s2x_compare_runs(s2x_context *context, const s2x_action *action, s2x_fork query);

#endif
