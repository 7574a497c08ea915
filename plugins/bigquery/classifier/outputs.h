/* The names of a query's output columns: reading them, and giving them other names in place. */
#ifndef BIGQUERY_CLASSIFIER_OUTPUTS_H
#define BIGQUERY_CLASSIFIER_OUTPUTS_H

#include "syntax/cursor.h"

typedef S2X_ARRAY(s2x_text) output_name_list;
typedef S2X_ARRAY(uint32_t) token_list;

typedef struct {
    s2x_span span;
    s2x_text replacement;
} pending_edit;

typedef S2X_ARRAY(pending_edit) edit_list;

/* The select list that names a query's outputs, and the clauses that can see those names. */
typedef struct naming_select {
    const s2x_node *first_select; /* NULL if pipe operators or BY NAME decide the columns */
    const s2x_node *select;       /* the same, if it lists every output */
    S2X_ARRAY(const s2x_node *) clauses;
    const s2x_node *own_query; /* the query whose ORDER BY also sees the select's FROM, or NULL */
    bool is_combined;          /* it is the first part of a set operation */
} naming_select;

/* What those clauses use. */
typedef struct used_names {
    s2x_context *context;
    s2x_map anywhere; /* the names that start a path */
    s2x_map outside;  /* those in a clause that sees only the outputs, as a union's ORDER BY does */
    s2x_map positions; /* the numbers in GROUP BY and ORDER BY */
    bool has_all;      /* GROUP BY ALL */
} used_names;

used_names outputs_used_names(const cursor *query, const naming_select *found);

/* Whether a clause may mean the output with this name or position. The first position is 1. */
bool outputs_clause_uses(const used_names *used, s2x_text name, uint32_t position);

/* The edit that gives a select item, or a bare expression, a name as it is spelled. */
pending_edit outputs_spell_rename(const cursor *query, const s2x_node *item, s2x_text spelling);

/* Whether a name needs no backticks. */
bool name_is_plain(s2x_text name);

/* Each of the next five returns NULL, or why it cannot be sure, as a clause that can follow
 * "because". */

const char *outputs_find_select(s2x_context *context, const s2x_node *query, naming_select *found);

/* The output names of a query. */
const char *outputs_read(cursor query, output_name_list *names);

/* Whether the query would mean the same if a select item had another name. */
const char *outputs_check_rename(const cursor *query, const used_names *used, const s2x_node *item,
                                 s2x_text new_name);

/* The edits after which the outputs have the names that the tokens `wanted` spell, and nothing
 * else about the query has changed. */
const char *outputs_rename(cursor query, const token_list *wanted, edit_list *edits);

/* Whether each name can be matched with a column by name. */
const char *names_check(s2x_context *context, const output_name_list *names);

/* "a, b, c", in scratch memory. */
const char *names_join(s2x_context *context, const output_name_list *names);

void edits_apply(s2x_context *context, const edit_list *edits, s2x_action *action);

#endif
