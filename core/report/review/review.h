/* The review page: a web page, which the build embeds, around the run as JSON. page/model.js
 * describes that JSON; only the page that holds it reads it. It shows nothing but the model, so it
 * serves any dialect and any target. */
#ifndef CORE_REPORT_REVIEW_REVIEW_H
#define CORE_REPORT_REVIEW_REVIEW_H

#include "report/report.h"

/* html.c: starts the next item of the JSON list that `out` is in, and appends `value` there. */
void review_add_row(s2x_buffer *out, json_t *value);

/* actions.c: a row for each text that actions come from, and then a row for each action. */
void review_add_actions(s2x_buffer *out);

/* stretches.c: what became of each part of an action's source. Unlike the action's passages, these
 * are spans of the file as it was saved, and mark no more than what changed. */
typedef S2X_ARRAY(s2x_passage) stretch_list;

/* Beside the kinds of passages: text that a template printed or included. */
enum { STRETCH_RENDERED = 100 };

void review_find_stretches(s2x_context *context, const s2x_action *action, s2x_text written,
                           stretch_list *found);

/* The part of the saved file that an action comes from. */
s2x_span review_saved_extent(const s2x_action *action);

#endif
