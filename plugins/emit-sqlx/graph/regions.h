/* The BigQuery location in which the project runs. */
#ifndef DATAFORM_GRAPH_REGIONS_H
#define DATAFORM_GRAPH_REGIONS_H

#include <sql2sqlx/kit.h>

/* The option `default-location`; or else where the first task that says so ran; or else US. */
const char *project_location(s2x_context *context);

#endif
