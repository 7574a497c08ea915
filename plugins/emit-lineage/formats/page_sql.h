/* The SQL that the viewer's page holds: the selected statements of each file as they ran, and where
 * each of their lines is written. */
#ifndef LINEAGE_PAGE_SQL_H
#define LINEAGE_PAGE_SQL_H

#include "graph.h"

/* Where a step is in the page. Lines count from zero in the text that the page has of the file. */
typedef struct page_place {
    uint32_t file;
    uint32_t first_line;
    uint32_t last_line;
} page_place;

/* Appends a JSON row for each file that has a selected step. Returns the places, by step. */
const page_place *write_page_files(const graph *lineage, s2x_buffer *out);

#endif
