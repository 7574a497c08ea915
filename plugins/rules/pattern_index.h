/* Finds, among thousands of patterns, the few that could match a subject. Most patterns hold text
 * that every match must hold too, as '^marts/.*_daily\.sql$' holds "marts/" and "_daily.sql". */
#ifndef RULES_PATTERN_INDEX_H
#define RULES_PATTERN_INDEX_H

#include <sql2sqlx/kit.h>

typedef S2X_ARRAY(uint32_t) number_list;

/* It is scratch. */
typedef struct pattern_index {
    s2x_map by_text;    /* such a text, to the number_list of the patterns filed under it */
    number_list sizes;  /* of those texts, each once */
    number_list always; /* the patterns that have no such text */
} pattern_index;

/* A pattern's number is its place in `patterns`. NULL is left out, and one without code matches
 * everything. */
pattern_index pattern_index_create(s2x_context *context, const s2x_pattern *const *patterns,
                                   uint32_t count);

/* Adds the numbers of the patterns that could match, in no order and perhaps more than once. */
void pattern_index_search(s2x_context *context, const pattern_index *index, s2x_text subject,
                          number_list *found);

/* Sorts the numbers, and keeps each once. */
void numbers_settle(number_list *numbers);

#endif
