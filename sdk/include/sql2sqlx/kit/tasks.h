/* Filling in the tasks of sources.h. */
#ifndef SQL2SQLX_KIT_TASKS_H
#define SQL2SQLX_KIT_TASKS_H

#include "../host.h"
#include "text.h"

/* A phrase with no variables. The string must last for the run. */
static inline s2x_phrase s2x_plain_phrase(const char *string) {
    return (s2x_phrase){s2x_text_from(string), NULL, 0};
}

/* Makes a string from `read_data` the task's SQL, so that messages point into the file that was
 * read, whatever escapes the string has there. */
void s2x_set_task_text(s2x_context *context, s2x_sql_task *task, const s2x_value *string);

/* Makes the task fail alone, at the place of a value from `read_data`. */
void s2x_fail_task(s2x_context *context, s2x_sql_task *task, const s2x_value *place,
                   const char *format, ...) S2X_PRINTF(4);

/* The texts are copied. */
void s2x_add_task_setting(s2x_context *context, s2x_sql_task *task, uint32_t key, uint32_t form,
                          s2x_text name, s2x_text value);

/* The cron that a schedule such as @daily stands for; any other schedule as it is. */
const char *s2x_expand_preset(const char *schedule);

#endif
