/* Names that differ today and that other values would make one. */
#ifndef LINK_VARIABLES_COLLISIONS_H
#define LINK_VARIABLES_COLLISIONS_H

#include "variables/spellings.h"

typedef S2X_ARRAY(spelling) spelling_list;

/* Guards each such name, and sorts the list, which has each spelling of the run once. Returns false
 * if there are too many to compare. */
bool guard_collisions(s2x_context *context, spelling_list *spellings);

#endif
