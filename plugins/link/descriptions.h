/* Descriptions for tables that no query of the input builds. */
#ifndef LINK_DESCRIPTIONS_H
#define LINK_DESCRIPTIONS_H

#include <sql2sqlx/kit.h>

/* Gives each declaration, and each operation that creates a table, the descriptions that the
 * catalogue has for the table and its columns. Those that a rule or a task gave stay. */
void describe_sources(s2x_context *context);

#endif
