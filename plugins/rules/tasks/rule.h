/* The options `tasks` and `destinations`: what a pipeline file says about how files ran. An entry
 * of either is a rule, which picks files by their path. A destination is a rule that must name one.
 */
#ifndef RULES_TASKS_RULE_H
#define RULES_TASKS_RULE_H

#include "form.h"
#include "pattern_index.h"

/* What a file that holds only a body is the body of. */
typedef enum { NO_ROUTINE, FUNCTION, TABLE_FUNCTION, PROCEDURE } routine_kind;

typedef struct task_rule task_rule;
struct task_rule {
    const s2x_value *map;
    const s2x_value *selector; /* its `match` or its `path` */
    s2x_pattern match;         /* without code for an exact path */
    uint32_t result;
    routine_kind routine;
    const s2x_value *for_each; /* a list of maps, or NULL */
    task_rule *same_file;      /* the next row of its CSV file with the same selector */
    bool is_used;
};

/* All of it is scratch, but for the values. */
typedef struct task_rules {
    S2X_ARRAY(task_rule *) items; /* in the order given */
    s2x_map by_path;              /* to the first place in `items` that has that `path` */
    pattern_index patterns;
} task_rules;

/* A key whose values become settings. */
typedef struct setting_key {
    const char *name;
    uint32_t key;
    uint32_t form;
    uint32_t results; /* a bit for each result that it goes with */
    enum { ONE_TEXT, LIST_OF_NAMES, MAP_OF_TEXTS, MAP_OF_LISTS } shape;
} setting_key;

/* rule.c: checks one entry. `setting_keys` ends with a zeroed row. */
extern const setting_key setting_keys[];
s2x_status task_rule_read(s2x_context *context, const s2x_value *map, bool is_destination,
                          task_rule *rule);
/* The `$` of a rule's `table` that starts the name of a partition, as in hits$20250131; or NULL. */
const char *find_decorator(const char *table);

/* list.c: all entries of an option, and the first that fits a path, or S2X_DECLINED. */
s2x_status task_rules_load(s2x_context *context, const char *option, task_rules *rules);
s2x_status task_rules_find(const task_rules *rules, s2x_matcher *search, const char *path,
                           task_rule **found);
/* "a.sql" for "./a.sql". */
const char *without_dot_folders(const char *path);

/* sheet.c: the rows of the CSV file that `name` names, or NULL after a failure. */
const s2x_value *sheet_read(s2x_context *context, const s2x_value *name);
/* A row of a CSV file of tasks, in the shape that it would have in YAML. */
const s2x_value *sheet_shape_task(s2x_context *context, const s2x_value *row);

#endif
