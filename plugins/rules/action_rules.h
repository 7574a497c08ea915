/* The `rules` option: what to do to the actions and external tables that patterns pick. */
#ifndef RULES_ACTION_RULES_H
#define RULES_ACTION_RULES_H

#include "hook.h"

/* A value in a rule: written out, or asked of a hook for each subject. */
typedef struct answer {
    const s2x_value *given; /* NULL when the rule does not say */
    hook *hook;
    bool truth;
} answer;

typedef struct action_rule {
    const s2x_value *map;
    s2x_pattern path; /* each without code when the rule has none */
    s2x_pattern table;
    answer when;

    answer *tags;
    uint32_t tag_count;
    answer description;
    answer disable;
    answer keep_operation;
    answer declare; /* a rule that has it picks external tables, and has none of the above */
} action_rule;

typedef struct action_rules {
    action_rule *items;
    uint32_t count;
    hook *hooks; /* to close, even when loading failed */
} action_rules;

/* S2X_DECLINED when there are none. They last for the run. */
s2x_status action_rules_load(s2x_context *context, action_rules *rules);

#endif
