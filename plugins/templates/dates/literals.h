/* What the SQL around a string literal makes of it. BigQuery takes '2025-01-31' for a DATE where it
 * needs one, but never does that to an expression. So SQL that replaces the literal must have the
 * right type itself. */
#ifndef TEMPLATES_DATES_LITERALS_H
#define TEMPLATES_DATES_LITERALS_H

#include "dates/reader.h"

typedef enum literal_shape {
    SHAPE_TEXT,  /* it can be nothing but a STRING: '20250131' */
    SHAPE_DAY,   /* '2025-01-31' */
    SHAPE_MOMENT /* '2025-01-31 12:00:00', or a time alone */
} literal_shape;

/* Whether only a literal can stand at `token`. Ask about tokens in their order. */
bool literal_is_required(statement_reader *reader, uint32_t token);

/* The DATE of DATE '...', and the like; or NULL. */
const char *literal_prefix(const statement_reader *reader, uint32_t token);

/* The type of each script variable that a file declares with one, by name; scratch. */
s2x_map find_declared_types(s2x_context *context, const s2x_file *file);

/* "DATE", "DATETIME", "TIME", "TIMESTAMP" or "STRING"; NULL if nothing shows which. */
const char *literal_type(statement_reader *reader, const s2x_map *declared, uint32_t token,
                         literal_shape shape);

#endif
