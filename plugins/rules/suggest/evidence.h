/* The evidence for where bare queries go. A table that files read and no file creates must come
 * from somewhere, and a bare query whose path spells that table's name is the likely source. */
#ifndef RULES_SUGGEST_EVIDENCE_H
#define RULES_SUGGEST_EVIDENCE_H

#include <sql2sqlx/kit.h>

/* One way to read the end of a path as a table's name. */
typedef struct path_reading {
    const char *pattern; /* with the group `table`, and perhaps `dataset` */
    bool by_folder;      /* the pattern stops short of the file's name, which is always the same */
    bool has_dataset;
} path_reading;

/* Of two readings that explain as much, the earlier one is the likelier. */
enum { READING_OF_FILE = 4, READING_OF_FOLDER = 9, READING_COUNT = 10 };
extern const path_reading path_readings[READING_COUNT];

/* A table that is read and never created. */
typedef struct missing_table {
    s2x_name name;
    const s2x_file *reader; /* the first */
    size_t nearest; /* the longest folder that holds both `reader` and a query with its leaf */
    struct missing_table *same_leaf;    /* the next one, in another dataset */
    uint32_t counted_in[READING_COUNT]; /* the latest round that counted it for each reading */
    bool explained;                     /* by a guess that was already made */
} missing_table;

/* Under one reading, a query's path names a missing table. */
typedef struct clue {
    uint32_t reading;
    s2x_text dataset; /* as a rule would spell it: sales, ${dataset} or ${dataset}_derived */
    missing_table *table;
} clue;

/* Under one reading, a query's path may name a table that the query itself reads. */
typedef struct own_source {
    uint32_t reading;
    s2x_text project;
    s2x_text dataset; /* as in a clue; empty if the query gives none */
} own_source;

#define READING_MISFITS UINT32_MAX

typedef struct bare_query {
    const s2x_file *file;
    s2x_text path;
    s2x_text folder; /* with its last slash */
    s2x_text file_name;
    uint32_t starts[READING_COUNT]; /* where each reading starts in the path, or READING_MISFITS */
    S2X_ARRAY(clue) clues;
    S2X_ARRAY(own_source) own_sources;
    struct guess *guess; /* the one that covers it, or NULL */
} bare_query;

typedef S2X_ARRAY(bare_query *) query_list;

/* The files that could take a destination, in corpus order, each with its clues. All is scratch. */
query_list gather_evidence(s2x_context *context);

/* Whether a project or a dataset can stand in a rule's `table` as it is. */
bool is_plain_name(s2x_text name);

#endif
