/* Adding guards: what the project's variables must satisfy for the output to be right. Since 1.1.
 *
 * `guards` is the list of a file or of an action. A reason is a clause that can follow "because":
 * "it decides what SQL daily.sql holds". The texts are copied. */
#ifndef SQL2SQLX_KIT_GUARDS_H
#define SQL2SQLX_KIT_GUARDS_H

#include "variables.h"

/* How the message of every guard that fails starts, in any target. The keys of its variables
 * follow.
 */
#define S2X_GUARD_PREFIX "sql2sqlx guard: "

/* The variable must keep this value. It becomes a project variable even if no SQL prints it. */
s2x_guard *s2x_guard_value(s2x_context *context, s2x_guard **guards, s2x_text variable,
                           s2x_text value, const char *reason);

/* The variable has no value, and must not be given one. */
s2x_guard *s2x_guard_unset(s2x_context *context, s2x_guard **guards, s2x_text variable,
                           const char *reason);

/* A guard on the names of mentions, such as S2X_GUARD_SAME_NAME. */
s2x_guard *s2x_guard_names(s2x_context *context, s2x_guard **guards, uint32_t kind,
                           const s2x_mention *const *mentions, uint32_t count, const char *reason);

/* ---- For emitters. */

/* A pattern, in any dialect of regular expressions, for a value that reads a table. */
#define S2X_QUERY_PATTERN "\\b(from|join)[\\s(]*[\\w\\x60:-]+\\."

/* "x.x" for "acme.sales": what S2X_GUARD_DOTS compares; scratch. */
s2x_text s2x_dotted_form(s2x_context *context, s2x_text value);

/* The error for a guard that fails; scratch. */
s2x_text s2x_guard_message(s2x_context *context, const s2x_variables *variables,
                           const s2x_guard *guard);

#endif
