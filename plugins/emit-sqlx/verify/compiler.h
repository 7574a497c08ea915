/* Compiling the copy of a project, once or several times. There are two ways, which give the same
 * graph: @dataform/core in one Node process (compile.cjs), and the slower `dataform compile`. */
#ifndef DATAFORM_VERIFY_COMPILER_H
#define DATAFORM_VERIFY_COMPILER_H

#include "verify/copy.h"

#include <jansson.h>

typedef struct dataform_compiler {
    const char *node;              /* NULL if the core is not to be called directly */
    const char *command_line_tool; /* NULL if there is none */
    uint64_t seconds;              /* for each compile; 0 for a limit that grows with the project */
    s2x_process process;
    json_t *graph;       /* of the last compile. It may list errors */
    const char *failure; /* why the last compile gave no graph */
    bool out_of_time;

    /* For the progress line, where each compile counts for as many steps as there are actions. */
    uint32_t compiles_done;
    uint32_t compiles_planned;
} dataform_compiler;

/* From `start`: finds the programs that the options ask for, or says how to install them. */
s2x_status compiler_choose(s2x_context *context, const s2x_value *asked,
                           dataform_compiler *compiler);

/* S2X_OK sets `graph`, S2X_GATE_FAILED sets `failure`, and S2X_FAILED means that the user has
 * stopped the run. */
s2x_status compiler_run(s2x_context *context, dataform_compiler *compiler,
                        const project_copy *copy);

/* It does not call the host. */
void compiler_release(dataform_compiler *compiler);

#endif
