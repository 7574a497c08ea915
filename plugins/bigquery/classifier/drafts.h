/* The safe drafts of a file whose statements have been classified. */
#ifndef BIGQUERY_CLASSIFIER_DRAFTS_H
#define BIGQUERY_CLASSIFIER_DRAFTS_H

#include "classifier/definition.h"

/* One action for one top-level statement. */
void draft_statement(s2x_context *context, s2x_statement *statement);

/* If the file's statements cannot run apart, adds one action for all of them and returns true. */
bool draft_whole_file(s2x_context *context);

extern const s2x_code classifier_codes[];

#endif
