/* The project variables of a run: one for each name and value that was substituted. */
#ifndef DATAFORM_SQLX_VARIABLES_H
#define DATAFORM_SQLX_VARIABLES_H

#include <sql2sqlx/kit.h>

typedef struct project_variable {
    s2x_text name; /* in the templates */
    s2x_text value;
    const char *key; /* under `vars` */
    bool given;      /* the value is the user's, and no stand-in */
} project_variable;

typedef struct variable_table {
    S2X_ARRAY(project_variable *) all; /* sorted by key */
    /* By file, then by substitution. NULL for a file without any, and for other substitutions. */
    const project_variable ***uses;
} variable_table;

/* The table is scratch. */
variable_table collect_variables(s2x_context *context);

/* The variable that a file's substitution becomes, or NULL. */
static inline const project_variable *variable_at(const variable_table *table, const s2x_file *file,
                                                  uint32_t substitution) {
    return table->uses[file->index] ? table->uses[file->index][substitution] : NULL;
}

static inline bool has_variables(const variable_table *table, const s2x_file *file) {
    return file && table->uses[file->index];
}

#endif
