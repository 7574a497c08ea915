/* What the scanner's files share while one source file is scanned. */
#ifndef BIGQUERY_SCANNER_SCANNER_H
#define BIGQUERY_SCANNER_SCANNER_H

#include "resolver/resolver.h"

/* A table that was given no alias, so its last name is one. */
typedef struct {
    s2x_mention *mention;
    s2x_token_range path;
    bool used; /* whatever the statement holds */
} unaliased_table;

typedef struct scanner {
    s2x_context *context;
    parser parser;
    resolver names;
    s2x_statement *statement;
    S2X_ARRAY(unaliased_table) unaliased; /* in that statement */
    s2x_map impossible;                   /* the parts of names that have been reported */
} scanner;

/* mentions.c: adds a mention for each object that a statement's tree names. */
void find_mentions(scanner *state, const s2x_node *statement);

/* aliases.c: says which of the unaliased tables must keep their implicit aliases. */
void keep_implicit_aliases(scanner *state);

/* spellings.c: these look at the mentions of the current statement. */
void check_names(scanner *state);
void note_case_insensitivity(scanner *state, const s2x_node *statement);

/* unrendered.c: turns the reads that may be no tables into precautions. */
void doubt_unrendered_reads(s2x_context *context);

/* bare_calls.c: the dataset of the names in a file that give none; it may be empty. */
s2x_text default_dataset_of(s2x_context *context, const s2x_file *file);

/* session.c: corrects the mentions of a script for what it does to its own session. */
bool affects_session(const s2x_statement *statement);
void apply_session(s2x_context *context);

extern const s2x_code scanner_codes[];

#endif
