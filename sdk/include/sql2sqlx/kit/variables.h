/* The variables that an output project has, and whether each use of one reached it. Since 1.1. */
#ifndef SQL2SQLX_KIT_VARIABLES_H
#define SQL2SQLX_KIT_VARIABLES_H

#include "map.h"
#include "pieces.h"

/* There is one for each name and value. */
typedef struct s2x_variable {
    s2x_text name; /* in the templates */
    s2x_text value;
    const char *key;               /* in the output: an identifier that no other variable has */
    bool given;                    /* the value is the user's, and no stand-in */
    struct s2x_variable *namesake; /* the next with this name and another value */
} s2x_variable;

typedef struct s2x_variables {
    S2X_ARRAY(s2x_variable *) all; /* sorted by key */
    s2x_map by_name;
} s2x_variables;

/* Those of all SQL, names, settings, edits and guards; scratch. Call it on the main thread.
 * The others may then share the result. */
s2x_variables s2x_collect_variables(s2x_context *context);

/* The variable with this name and value, or else one with this name, or else NULL. */
const s2x_variable *s2x_find_variable(const s2x_variables *variables, s2x_text name,
                                      s2x_text value);

static inline const s2x_variable *s2x_variable_of_piece(const s2x_variables *variables,
                                                        const s2x_piece *piece) {
    return s2x_find_variable(variables, piece->variable->name, piece->value);
}

/* The key of a guard's `variable`, also of one that is unset; scratch. */
const char *s2x_guard_key(s2x_context *context, const s2x_variables *variables,
                          const s2x_guard *guard);

/* Keeps count of the variables in one action's SQL that its output carries. One that it does not
 * carry is there only as its present value, as `kind` is in `CREATE {{ kind }} d.t AS ...`. */
typedef struct s2x_carried {
    const s2x_action *action;
    uint32_t first; /* the action's first substitution */
    S2X_ARRAY(bool) done;
} s2x_carried;

/* Starts on an action. */
void s2x_expect_variables(s2x_context *context, s2x_carried *carried, const s2x_action *action);

/* The output has the variable of a piece. */
void s2x_note_carried(s2x_carried *carried, const s2x_substitution *variable);

/* The output has, in some other way, all the variables of a span. */
void s2x_note_carried_span(s2x_carried *carried, s2x_span span);

/* Once the action is written: warns of each variable that its output lacks (VARIABLE_INLINED), and
 * guards its value. Returns whether it added a guard, so that the action must be written again. */
bool s2x_guard_lost_variables(s2x_context *context, const s2x_carried *carried, s2x_action *action);

#endif
