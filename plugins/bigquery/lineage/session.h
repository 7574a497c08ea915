/* What a script keeps between its statements: variables and temporary tables. This part knows no
 * syntax. A variable is held as a value table. All of it is scratch. */
#ifndef BIGQUERY_LINEAGE_SESSION_H
#define BIGQUERY_LINEAGE_SESSION_H

#include "lineage/origins.h"

/* Its origins never change, since what read them earlier must not see a later write. */
typedef struct contents {
    relation rows;          /* without a row if there is no such table */
    uint32_t unseen_writes; /* the session's count when it was written */
    bool maybe_absent;
} contents;

/* One variable or temporary table. */
typedef struct script_slot {
    s2x_text name;
    contents held;
    bool ended; /* with the block that declared it */
} script_slot;

typedef struct slot_value {
    script_slot *target;
    contents value;
} slot_value;

typedef struct declaration {
    s2x_text name;
    script_slot *declared;
    script_slot *hidden;
} declaration;

typedef struct script_state {
    origin_store *work;
    s2x_map variables; /* slots by name, like the tables */
    s2x_map tables;
    S2X_ARRAY(declaration) declarations; /* of the open blocks */
    S2X_ARRAY(slot_value) overwritten;   /* the old values, to take a branch back */
    S2X_ARRAY(slot_value) history;       /* the new values, of every statement so far */
    uint32_t unseen_writes; /* how many statements may have written any temporary table */
} script_state;

/* Where a block began. */
typedef struct checkpoint {
    uint32_t declarations;
    uint32_t overwritten;
    uint32_t history;
} checkpoint;

typedef struct outcome outcome;

/* What the branches of a block leave behind. Zeroed but for `start`, it is ready. */
typedef struct outcomes {
    checkpoint start;
    S2X_ARRAY(outcome *) changed;
    s2x_map by_slot;
    uint32_t branch_count;
} outcomes;

/* ---- session.c ---- */

void session_declare(script_state *script, s2x_text name, origin *value);
void session_set(script_state *script, s2x_text name, origin *value);

/* NULL if there is no such variable. */
origin *session_variable(const script_state *script, s2x_text name);

/* `rows` without a row drops the table. */
void session_store_table(script_state *script, s2x_text name, relation rows);
contents session_table(script_state *script, s2x_text name);

checkpoint session_checkpoint(const script_state *script);
void session_end_variables(script_state *script, checkpoint start);

/* Records what the branch leaves, and takes it back. */
void session_end_branch(script_state *script, outcomes *block);

/* What the block leaves in the temporary table that is its `index`th change; no row for a variable.
 */
relation session_outcome_table(const outcomes *block, uint32_t index, s2x_text *name);

/* From here on, each slot holds what any of the branches left in it. */
void session_merge(script_state *script, const outcomes *block);

/* From here on, each slot may also hold what the block left in it. */
void session_admit(script_state *script, const outcomes *block);

/* From here on, each slot may also hold any value that it was given since `start`. */
void session_admit_history(script_state *script, checkpoint start);

/* Whether a merge since `start` gave some slot a new source. It spends the budget. */
bool session_has_grown(script_state *script, checkpoint start);

/* ---- alternatives.c ---- */

/* A table or variable that is one of the two. */
relation relation_either(origin_store *work, relation one, relation other);

/* `rows`, where `source` may also have got into any column. */
relation relation_in_doubt(origin_store *work, relation rows, origin *source, const char *reason);

#endif
