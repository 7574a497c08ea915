/* From the evidence to a few destination rules that explain the most of it. */
#ifndef RULES_SUGGEST_GUESSES_H
#define RULES_SUGGEST_GUESSES_H

#include "suggest/evidence.h"
#include "suggest/tally.h"

typedef enum guess_kind {
    GUESS_SUPPORTED,   /* other files read tables that it names */
    GUESS_UNSUPPORTED, /* only an example of a rule for these files; it is commented out */
    GUESS_SIDE_FILES   /* for files like checks.sql, which stand beside a table's own query */
} guess_kind;

/* One destination rule. */
typedef struct guess {
    guess_kind kind;
    uint32_t reading;   /* in `path_readings` */
    s2x_text dataset;   /* as the rule spells it */
    s2x_text file_name; /* of all its files, when their folders name the tables; else empty */
    s2x_text scope;     /* the folder that it is for, with its last slash */
    bool project_is_folder;
    tally projects; /* that the readers of its tables name */
    query_list queries;
    uint32_t confirmed; /* how many of the queries give a table that another file reads */
} guess;

typedef S2X_ARRAY(guess *) guess_list;

/* In the order that a pipeline file needs: each query's guess is the first that fits it. */
guess_list make_guesses(s2x_context *context, query_list queries);

/* Where the part of a path starts that a guess reads. */
size_t guess_start(const guess *rule, const bare_query *query);

/* Whether the rule's pattern matches the query's path. */
bool guess_fits(const guess *rule, const bare_query *query);

/* The name of the folder ahead of the part of the path that a reading reads; it may be empty. */
s2x_text folder_ahead(const bare_query *query, uint32_t reading);

/* exceptions.c: the queries that an active rule matches, and must not convert. */
typedef struct rule_exceptions {
    query_list self_readers; /* it would replace a table that the query reads */
    query_list strays;       /* the rule was made for other files */
} rule_exceptions;

rule_exceptions find_exceptions(s2x_context *context, guess_list guesses);

#endif
