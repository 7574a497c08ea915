/* Finding the files that are installed with a plugin. Since 1.1. */
#ifndef SQL2SQLX_KIT_PLACES_H
#define SQL2SQLX_KIT_PLACES_H

#include "../host.h"

/* A path relative to the folder of the calling plugin; scratch. The helper programs that ship with
 * sql2sqlx are in "../helpers". */
const char *s2x_beside_plugin(s2x_context *context, const char *path);

#endif
