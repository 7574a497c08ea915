/* The safe drafts of a file whose statements have been classified. */
#ifndef BIGQUERY_CLASSIFIER_DRAFTS_H
#define BIGQUERY_CLASSIFIER_DRAFTS_H

#include "classifier/definition.h"

/* A top-level statement, with what `parse_outline` gave for it. */
typedef struct outlined_statement {
    s2x_statement *statement;
    const s2x_node *outline;
} outlined_statement;

typedef S2X_ARRAY(outlined_statement) outline_list;

/* One action for one top-level statement. */
void draft_statement(s2x_context *context, outlined_statement drafted);

/* Gives an operation of one top-level statement the form that draft_statement would. */
void draft_settle(s2x_context *context, s2x_action *draft, const s2x_node *outline);

/* If the file's statements cannot run apart, adds one action for all of them and returns true. */
bool draft_whole_file(s2x_context *context, const outline_list *outlines);

extern const s2x_code classifier_codes[];

#endif
