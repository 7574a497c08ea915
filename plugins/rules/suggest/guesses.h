/* From the evidence to a few destination rules that explain the most of it. */
#ifndef RULES_SUGGEST_GUESSES_H
#define RULES_SUGGEST_GUESSES_H

#include "suggest/evidence.h"
#include "suggest/tally.h"

typedef enum guess_kind {
    GUESS_SUPPORTED,   /* other files read tables that it names */
    GUESS_UNSUPPORTED, /* only an example of a rule for these files */
    GUESS_COMPANION    /* the files stand beside those that build the tables, like checks.sql */
} guess_kind;

typedef struct guess {
    guess_kind kind;
    uint32_t reading;
    s2x_text dataset;   /* as the rule spells it */
    s2x_text file_name; /* when the reading is by folder */
    s2x_text scope;     /* the folder that it is for, with its last slash */
    bool project_is_folder;
    tally projects; /* that the readers of its tables name */
    query_list queries;
    uint32_t confirmed; /* how many of the queries have a clue for it */
} guess;

typedef S2X_ARRAY(guess *) guess_list;

/* In the order that a pipeline file needs: each query's guess is the first that fits it. */
guess_list make_guesses(s2x_context *context, query_list queries);

/* Where the part of a path starts that a guess reads. */
size_t guess_start(const guess *rule, const bare_query *query);

#endif
