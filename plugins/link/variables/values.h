/* Variables whose values are SQL, and so could name a table that their action does not wait for. */
#ifndef LINK_VARIABLES_VALUES_H
#define LINK_VARIABLES_VALUES_H

#include <sql2sqlx/kit.h>

void guard_values(s2x_context *context);

#endif
