/* What a script keeps between its statements: variables and temporary tables. This part knows no
 * syntax. A variable is held as a value table. All of it is scratch. */
#ifndef BIGQUERY_LINEAGE_SCRIPT_H
#define BIGQUERY_LINEAGE_SCRIPT_H

#include "lineage/origins.h"

/* What a variable or a temporary table holds. A write makes new origins and never changes these, so
 * that an earlier read does not see it. */
typedef struct slot_contents {
    relation rows;          /* without a row if there is no such table */
    uint32_t unseen_writes; /* the script's count when it was written */
    bool maybe_absent;      /* only some branches created it */
} slot_contents;

/* One variable or temporary table. */
typedef struct script_slot {
    s2x_text name;
    slot_contents held;
    bool ended; /* with the block that declared it */
} script_slot;

typedef struct slot_value {
    script_slot *target;
    slot_contents value;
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

typedef struct slot_outcome slot_outcome;

/* What the branches of a block leave behind. Zeroed but for `start`, it is ready. */
typedef struct block_outcomes {
    checkpoint start;
    S2X_ARRAY(slot_outcome *) changed;
    s2x_map by_slot;
    uint32_t branch_count;
} block_outcomes;

/* ---- script.c ---- */

void script_declare(script_state *script, s2x_text name, origin *value);
void script_set(script_state *script, s2x_text name, origin *value);

/* NULL if there is no such variable. */
origin *script_variable(const script_state *script, s2x_text name);

/* `rows` without a row drops the table. */
void script_store_table(script_state *script, s2x_text name, relation rows);
slot_contents script_table(script_state *script, s2x_text name);

checkpoint script_checkpoint(const script_state *script);
void script_end_variables(script_state *script, checkpoint start);

/* Records what the branch assigned, and restores each slot to what it held before the block. */
void script_end_branch(script_state *script, block_outcomes *block);

/* The name and the rows of `block->changed.items[index]`. There is no row if that is a variable. */
relation script_outcome_table(const block_outcomes *block, uint32_t index, s2x_text *name);

/* From here on, each slot holds what any of the branches left in it. */
void script_merge(script_state *script, const block_outcomes *block);

/* Of the temporary tables that a procedure writes, a call follows this many, and only marks the
 * others unknown. That keeps many calls of one procedure linear. */
enum { MOST_PASSED_TABLES = 64 };

/* From here on, each slot may also hold what the block left in it. */
void script_admit(script_state *script, const block_outcomes *block);

/* From here on, each slot may also hold any value that it was given since `start`. */
void script_admit_history(script_state *script, checkpoint start);

/* Whether a merge since `start` gave some slot a new source. It spends the budget. */
bool script_has_grown(script_state *script, checkpoint start);

/* ---- alternatives.c ---- */

/* What a table or a variable holds after an IF that gave it either of the two. */
relation relation_either(origin_store *work, relation one, relation other);

/* `rows`, where `source` may also have got into any column. */
relation relation_in_doubt(origin_store *work, relation rows, origin *source, const char *reason);

#endif
