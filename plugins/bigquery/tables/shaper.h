/* What places.c and shape.c know of the query that they are fitting to a table. */
#ifndef BIGQUERY_TABLES_SHAPER_H
#define BIGQUERY_TABLES_SHAPER_H

#include "syntax/parser.h"
#include "tables/tables.h"

/* One column of a source. */
typedef struct source_output {
    const s2x_node *item;       /* NULL if it comes from a `*`, or from a row of VALUES */
    const s2x_node *expression; /* NULL if it comes from a `*` */
    s2x_text name;              /* empty if it has none that can be relied on */
    const s2x_field *known;     /* a field with its type, or NULL */
    const s2x_field *column;    /* that it fills */
    bool needs_cast;
} source_output;

typedef struct query_shaper {
    s2x_context *context;
    const s2x_table *table;
    edit_list edits;
    bool is_union;

    /* The source in hand. */
    const row_source *source;
    bool is_first; /* its names are those of the whole query */
    cursor at;
    naming_select naming; /* its `select` is NULL unless that lists every output */
    used_names used;
    S2X_ARRAY(source_output) outputs; /* empty if they are not known */
    index_list places;
    edit_list inner; /* the edits inside it */
} query_shaper;

/* Fills `naming`, `used` and `outputs`, from the select list and from the catalogue. */
void shaper_read_outputs(query_shaper *shaper);

/* Fills `places`, and gives each output its `column` and `needs_cast`. Returns NULL, or why the
 * outputs don't fit the table. */
const char *shaper_place_outputs(query_shaper *shaper);

#endif
