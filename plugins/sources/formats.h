/* Tells the formats of exports apart, so that a message can say which `--from` to use. */
#ifndef SOURCES_FORMATS_H
#define SOURCES_FORMATS_H

#include <sql2sqlx/kit.h>

#define FORMAT_SCHEDULED_QUERIES "scheduled-queries"
#define FORMAT_TERRAFORM "terraform"
#define FORMAT_CATALOG "catalog"
#define FORMAT_AIRFLOW "airflow"
/* Terraform's own files, which no stage reads. */
#define FORMAT_TERRAFORM_STATE "terraform-state"

/* Each gives one of the formats above, or NULL. */
const char *format_of_value(const s2x_value *value);
const char *format_of_file(const char *path, s2x_text text);

bool has_json_extension(const char *path);
bool has_export_extension(const char *path);

/* "a list of scheduled queries" */
const char *format_description(const char *format);

/* That, and how to read it; scratch. */
const char *format_advice(s2x_context *context, const char *format);

#endif
