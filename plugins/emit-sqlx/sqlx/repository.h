/* The files that make a project a repository that is ready to push. */
#ifndef DATAFORM_SQLX_REPOSITORY_H
#define DATAFORM_SQLX_REPOSITORY_H

#include <sql2sqlx/kit.h>

/* Writes .gitignore and README.md beside the project's settings, unless they are there. */
s2x_status write_repository(s2x_context *context, const s2x_variables *variables);

#endif
