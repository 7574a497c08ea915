/* The `destinations` option: where the result of a file's bare query goes. */
#ifndef RULES_DESTINATION_RULES_H
#define RULES_DESTINATION_RULES_H

#include "pattern.h"

typedef struct destination {
    const s2x_value *rule;     /* the whole map, which holds the settings */
    const s2x_value *selector; /* its `match` or its `path` */
    const s2x_value *table;    /* NULL for an operation, and for an assertion named by its file */
    const char *filled_table;  /* its text, with the values of variables */
    pattern match;             /* without code for an exact path */
    uint16_t type;
} destination;

typedef struct destination_rules {
    destination *items; /* in the order given */
    uint32_t count;
    s2x_map by_path;
    const destination **patterned; /* those with `match`, in order; ends with NULL */
    bool protect;
    s2x_map defined; /* by object, once it has been asked: whether SQL creates it */
} destination_rules;

static inline bool creates_in_sql(const s2x_mention *mention) {
    return mention->role == S2X_ROLE_CREATE && !(mention->flags & S2X_MENTION_IMPLIED);
}

/* S2X_DECLINED when there are none. They last for the run. */
s2x_status destinations_load(s2x_context *context, destination_rules *rules);

/* The first rule that fits a path; S2X_DECLINED when none does. */
s2x_status destinations_find(const destination_rules *rules, matcher *search, const char *path,
                             const destination **found);

/* Gives an action the partitioning, keys and tags of a rule. */
void destination_add_settings(s2x_context *context, const destination *rule, s2x_action *action);

/* The first statement of the draft's file that keeps its last from being a table's query. */
const s2x_statement *find_obstacle_in_file(const s2x_action *draft);

/* The last top-level statement of a file if that is a query, else NULL. */
const s2x_statement *final_query(const s2x_file *file);

#endif
