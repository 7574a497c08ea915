/* Says what a person must do about a template: once for each name or syntax in a file. */
#ifndef TEMPLATES_VERDICTS_H
#define TEMPLATES_VERDICTS_H

#include "placeholders/filling.h"

/* Call it once `context->file` has the filled text. With `explained`, the caller has said why the
 * file's logic was not rendered. */
void report_verdicts(s2x_context *context, const filling *result, bool explained);

/* The start of a construct, on one line, for a message. */
s2x_text excerpt_of(const filling *result, const s2x_substitution *found);

/* Whether Airflow gives this variable a new value on every run. */
bool changes_with_each_run(s2x_text name);

#endif
