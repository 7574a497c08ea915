/* What is said about a finished run: its totals, its gates and its report. */
#ifndef CORE_REPORT_REPORT_H
#define CORE_REPORT_REPORT_H

#include "run/run.h"

#include <jansson.h>

enum { REPORT_FORMAT_VERSION = 1 };

/* totals.c: the counts that take a walk of the model are made when they are first asked for. */
void totals_find_causes(s2x_context *context);
const s2x_totals *totals_complete(s2x_result *result);
bool totals_is_unresolved(const s2x_object *object);

/* verdict.c: once the causes are known. */
void verdict_reach(s2x_context *context);

/* gates.c: gates_prepare checks the options and reads the baseline, before any work is done. */
s2x_status gates_prepare(s2x_context *context);
void gates_apply(s2x_context *context);

/* report.c */
s2x_status report_render(s2x_buffer *out, const char *format);
s2x_status report_save(s2x_context *context);

/* Whether `report` and `baseline` are one file. A run that fails a gate then withholds its report,
 * or the next run would pass. */
bool report_is_baseline(s2x_context *context);
bool report_is_withheld(s2x_context *context);

/* Appends `value` and releases it. NULL stands for a value that memory ran out for. */
s2x_status report_append_json(s2x_buffer *out, json_t *value, size_t flags);

/* NULL gives "". An escape in a quoted name can spell bytes that are not UTF-8; those are mended.
 */
json_t *report_string(s2x_context *context, const char *string);

/* The code under which formats that list warnings show a file that failed. */
extern const s2x_code report_failed_file;

/* "line 3, column 5: this string is never closed". */
const char *report_failure_text(s2x_context *context, const s2x_failure *failure);

/* One file for each format. */
s2x_status report_as_json(s2x_buffer *out);
s2x_status report_as_sarif(s2x_buffer *out);
s2x_status report_as_markdown(s2x_buffer *out);
s2x_status report_as_html(s2x_buffer *out);

#endif
