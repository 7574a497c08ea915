/* Fills in the texts of a rule for one task: ${name} is a group of the rule's pattern, and
 * {{ name }} a constant of the task. In a name, {{ name }} may also be a project variable. */
#ifndef RULES_TASKS_FILLING_H
#define RULES_TASKS_FILLING_H

#include "tasks/rule.h"

/* A mistake is reported through `sheet`. All results last for the run. */
typedef struct task_filling {
    form sheet;
    const task_rule *rule;
    s2x_matcher *search; /* holds the match of the rule's pattern, if it has one */
    s2x_sql_task *task;
    s2x_map *reported; /* the texts whose placeholders have had their warning */
} task_filling;

const char *fill_text(task_filling *job, const s2x_value *value);

/* A copy of `value`, at the end of `parent`, with each text in it filled in. */
s2x_value *fill_value(task_filling *job, s2x_value *parent, const s2x_value *value);

/* `text` is `value`'s, or a part of that. */
s2x_phrase fill_name(task_filling *job, const s2x_value *value, s2x_text text);

/* routines.c: gives the task the SQL that makes its body a function or a procedure. */
void enclose_routine(task_filling *job);

#endif
