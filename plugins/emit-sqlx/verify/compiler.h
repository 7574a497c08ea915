/* Running `dataform compile`. */
#ifndef DATAFORM_VERIFY_COMPILER_H
#define DATAFORM_VERIFY_COMPILER_H

#include "verify/workspace.h"

#include <jansson.h>

/* The program that `name` stands for: a path, or a name on PATH. NULL if there is none. */
const char *find_program(s2x_context *context, const char *name);

/* Compiles the workspace's project, without a shell. Sets `graph`, which the caller releases, and
 * returns NULL; or returns why there is no graph. A graph may still list errors. */
const char *run_compiler(s2x_context *context, const char *program, const workspace *space,
                         uint64_t seconds, json_t **graph);

#endif
