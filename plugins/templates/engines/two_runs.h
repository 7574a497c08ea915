/* Makes one text of what a template gives on an incremental's first run and on later ones.
 * S2X_FILE_BRANCHED in model.h says why. */
#ifndef TEMPLATES_TWO_RUNS_H
#define TEMPLATES_TWO_RUNS_H

#include "engines/assembly.h"

/* Whether its last statement is a query. */
bool ends_in_query(rendering *run);

/* Both must end in a query. */
rendering join_runs(rendering *later, rendering *first);

#endif
