/* The comparison of a compiled graph with the source. It shares no code with the emitter: what it
 * expects comes from the source's tokens, the declared edits and the settings. */
#ifndef DATAFORM_VERIFY_AUDIT_H
#define DATAFORM_VERIFY_AUDIT_H

#include "verify/alignment.h"
#include "verify/copy.h"

#include <jansson.h>

/* One action as the compiler printed it. */
typedef struct compiled_action {
    const json_t *json;
    const char *type; /* as in a config block */
    s2x_text target;  /* project.dataset.name, after any suffix or prefix */
    bool has_probe_suffix;
    const s2x_action *needed_by;
} compiled_action;

typedef struct audit_totals {
    uint64_t equal;      /* statements */
    uint64_t edited;     /* statements */
    uint64_t rebuilt;    /* statements */
    uint64_t unrendered; /* files */
    uint64_t edges;
    uint64_t differences;
} audit_totals;

/* Where earlier stages have raised one warning code. */
typedef struct warned_places {
    const s2x_place *places;
    uint32_t count;
} warned_places;

typedef struct graph_audit {
    s2x_context *context;
    const project_copy *copy;
    const json_t *graph;
    const s2x_variables *variables;
    const compile_probe *probe; /* NULL for the project as it is */
    warned_places inlined;      /* VARIABLE_INLINED */
    warned_places unmoved;      /* SUFFIX_UNSAFE */
    S2X_ARRAY(compiled_action *) compiled;
    s2x_map by_name; /* before any suffix or prefix */
    s2x_map by_target;
    s2x_map by_file;
    s2x_map moved_by_stem; /* moved tables, by each start of their names that a wildcard can have */
    s2x_map row_assertions; /* by target: what Dataform made of its `nonNull` and `rowConditions` */
    s2x_map files_read;
    compiled_action **matches; /* by action index; NULL where the project lacks the action */
    audit_totals totals;
} graph_audit;

/* ---- audit.c */

/* Compares `audit->graph` with the source, and reports each difference. */
void audit_graph(graph_audit *audit);

/* Whether one of the places lies in a span of the file, its end included. */
bool was_warned(const warned_places *warned, const s2x_file *file, s2x_span span);

/* ---- compiled.c */

const json_t *compile_errors(const json_t *graph);

/* Indexes the compiler's actions, and matches ours with them. */
void match_actions(graph_audit *audit);

/* Empty unless `json` is a string. A NUL follows it. */
s2x_text text_of(const json_t *json);
s2x_text member_text(const json_t *object, const char *key);

/* project.dataset.name of one of the compiler's targets; scratch. */
s2x_text target_text(s2x_context *context, const json_t *target);

/* The same for what the source calls `name`, with the project's defaults. */
s2x_text complete_name(const graph_audit *audit, s2x_name name);
s2x_text expected_name(const graph_audit *audit, const s2x_action *action);

/* ---- differences.c */

/* A place in the compiled SQL of an action. */
typedef struct compiled_place {
    s2x_text sql;
    s2x_span token;
    bool in_setup;
} compiled_place;

/* Where something is in the project, as "definitions/a.sqlx:12"; scratch. */
const char *locate_sql(graph_audit *audit, const compiled_action *compiled, compiled_place place);
const char *locate_key(graph_audit *audit, const compiled_action *compiled, const char *key);

s2x_place source_place(const s2x_action *action);

/* The start of a text, on one line and in quotes; scratch. */
const char *excerpt(s2x_context *context, s2x_text text);

void report_difference(graph_audit *audit, const char *code, s2x_place source, const char *where,
                       const char *format, ...) S2X_PRINTF(5);

/* ---- moves.c */

void index_moves(graph_audit *audit);

/* The object's owner if a suffix or a prefix has moved it, or else NULL. */
const compiled_action *find_move(const graph_audit *audit, const s2x_object *object);

/* Sets `moved_to` in the tokens of the action's setup or its body. */
void mark_moved_names(const graph_audit *audit, const s2x_action *action, s2x_span span,
                      expected_tokens *tokens);

/* In a probe of the suffix: why a name is wrongly moved or wrongly not, or NULL. It sets `at`. */
const char *compare_moves(const graph_audit *audit, const s2x_action *action,
                          const token_alignment *both, token_pair *at);

/* ---- guards.c */

/* A probe that gives each variable of the run another value than `graph` was compiled with. */
compile_probe probe_of_variables(s2x_context *context, const s2x_variables *variables,
                                 const json_t *graph);

/* Holds the variables that the guards' errors in `graph` name. Returns how many are new. */
uint32_t hold_guarded_variables(compile_probe *probe, const json_t *graph);

void audit_guards(graph_audit *audit, const s2x_action *action, const compiled_action *compiled);

/* ---- variables.c */

/* Whether the probe gives this variable another value. */
bool is_varied(const graph_audit *audit, const char *key);

/* The first value that comes from the wrong variable, in words, or NULL. It sets `at`. */
const char *compare_variables_in_sql(const graph_audit *audit, const token_alignment *both,
                                     token_pair *at);

void audit_variables_of_setting(graph_audit *audit, const s2x_action *action, const char *key,
                                const s2x_setting *setting, const json_t *value);
void audit_variables_of_name(graph_audit *audit, const s2x_action *action,
                             const compiled_action *compiled);

/* ---- counts.c */

static inline s2x_text statement_key(const s2x_statement *statement) {
    return S2X_KEY(statement->span);
}

/* `faulty` holds the statement_key of each statement that differs. Those are not counted. */
void count_statements(graph_audit *audit, const s2x_action *action, const s2x_map *faulty);

/* ---- statements.c */

void audit_statements(graph_audit *audit, const s2x_action *action,
                      const compiled_action *compiled);

/* ---- config.c */

/* The table options that have a key of their own under `bigquery`. */
typedef struct native_option {
    const char *name;
    const char *key;
} native_option;
extern const native_option native_options[2];

void audit_config(graph_audit *audit, const s2x_action *action, const compiled_action *compiled);

/* ---- additions.c */

void audit_additions(graph_audit *audit, const s2x_action *action, const compiled_action *compiled);

/* ---- rebuilt.c */

void index_row_assertions(graph_audit *audit);

/* After audit_config, which notes what the action waits for. */
void audit_rebuilt(graph_audit *audit, const s2x_action *action, const compiled_action *compiled);

/* ---- leftovers.c */

void audit_leftovers(graph_audit *audit);

#endif
