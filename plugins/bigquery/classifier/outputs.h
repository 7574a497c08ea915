/* The names of a query's output columns: reading them, and giving them other names in place. */
#ifndef BIGQUERY_CLASSIFIER_OUTPUTS_H
#define BIGQUERY_CLASSIFIER_OUTPUTS_H

#include "syntax/cursor.h"

typedef S2X_ARRAY(s2x_text) name_list;
typedef S2X_ARRAY(uint32_t) token_list;

typedef struct {
    s2x_span span;
    s2x_text replacement;
} pending_edit;

typedef S2X_ARRAY(pending_edit) edit_list;

/* Each of these returns NULL, or why it cannot be sure, as a clause that can follow "because". */

/* The output names of a query. */
const char *outputs_read(cursor query, name_list *names);

/* For each output, the type that it has on its own if it is a literal which would give way to a
 * column's type, as NULL and '2024-01-01' do; otherwise an empty text. */
const char *outputs_read_literals(cursor query, name_list *types);

/* The edits after which the outputs have the names that the tokens `wanted` spell, and nothing
 * else about the query has changed. */
const char *outputs_rename(cursor query, const token_list *wanted, edit_list *edits);

/* Whether each name can be matched with a column by name. */
const char *names_check(s2x_context *context, const name_list *names);

/* "a, b, c", in scratch memory. */
const char *names_join(s2x_context *context, const name_list *names);

void edits_apply(s2x_context *context, const edit_list *edits, s2x_action *action);

#endif
