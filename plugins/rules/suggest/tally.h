/* Counts how often each name occurs, and in how many files. It is all scratch memory. */
#ifndef RULES_SUGGEST_TALLY_H
#define RULES_SUGGEST_TALLY_H

#include <sql2sqlx/kit.h>

typedef struct tally_row {
    s2x_text name;
    uint32_t count;
    uint32_t file_count;
    const s2x_file *latest_file;
} tally_row;

/* Zeroed, it is empty. It borrows its names. */
typedef struct tally {
    s2x_map by_name;
    S2X_ARRAY(tally_row *) rows;
} tally;

/* Add one file's occurrences before the next file's. */
void tally_add(s2x_context *context, tally *counts, s2x_text name, const s2x_file *file);

uint32_t tally_count(const tally *counts, s2x_text name);

/* Sorts the rows, most frequent first and then by name, and returns the first or NULL. */
const tally_row *tally_rank(tally *counts);

#endif
