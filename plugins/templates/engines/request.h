/* Writes what protocol.md says that a helper is sent. The caller owns each result. */
#ifndef TEMPLATES_REQUEST_H
#define TEMPLATES_REQUEST_H

#include "engines/documents.h"

#include <jansson.h>

/* A line from malloc, or NULL if there is no memory. */
char *describe_setup(s2x_context *context);

/* With no documents, links or imports yet. */
json_t *describe_request(s2x_context *context, const template_options *options, bool both_runs);

/* Adds the documents that the request does not have yet. */
void describe_documents(const document_set *documents, json_t *request);

/* A list or a map on one line, as the value that a guard holds it to; scratch. */
s2x_text spell_value(s2x_context *context, const s2x_value *value);

#endif
