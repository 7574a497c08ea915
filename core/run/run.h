/* One run of a pipeline: its workers, its steps, its sources and what they found. */
#ifndef CORE_RUN_RUN_H
#define CORE_RUN_RUN_H

#include "config/session.h"
#include "output/output.h"
#include "source/source.h"

enum { MOST_WORKERS = 256 };

/* A slot of the pipeline in this run. */
struct step {
    const s2x_stage *stage;
    const s2x_plugin_info *plugin;
    step *replaced;
    void *state;
    const char *forgone; /* what its `start` gave to `forgo` */
    uint32_t ready;
    bool started;
    bool active;
};

/* A trial that a strategy claimed, with all that it takes to undo it. */
typedef struct claim claim;
struct claim {
    s2x_action *action;
    const step *strategy;
    claim *replaced_by;
    s2x_action **drafts; /* those that it replaced */
    claim **earlier;     /* for each of them, its own claim or NULL */
    uint32_t draft_count;
    bool confirmed;
    bool undone;
};

/* A task and its file, with what only the host knows of them. */
typedef struct source {
    s2x_file file; /* first, so that a file leads to its source */
    s2x_sql_task task;
    document original;
    const uint32_t *include_offsets;          /* for each of the file's origins; see rewrite.c */
    S2X_ARRAY(const s2x_document *) included; /* fragments.c */
    uint32_t number;                          /* in the order of adding */
    bool is_filtered;                         /* the filters have seen it */
    bool is_dropped;                          /* it is not in `run.files`, and its warnings lapse */
    const char *failure;                      /* why it was refused */
    spot failure_spot;
    uint32_t statement_count;  /* at the top level */
    uint32_t action_count;     /* of standing drafts */
    size_t size;               /* as saved */
    S2X_ARRAY(claim *) claims; /* in the order in which they were made */
} source;

/* A warning as it was raised. */
typedef struct finding {
    const s2x_code *code;
    const char *message;
    const step *raiser;
    s2x_place place;
    spot written;           /* where that is; no document until it is looked up */
    const char *draft_form; /* the draft's `strategy` then; demoting it changes that */
    uint64_t moment;        /* the round, then the task */
    uint32_t order;         /* within the worker */
    bool is_repeat;         /* another file or task has said the same about this place */
} finding;

/* One thread's part of a run. The main thread has two: its own, and one for running tasks. */
typedef struct worker {
    actor self;
    s2x_result *result;
    const step *step; /* whose callback is running */
    bool lexing;      /* `step` is a lexer in the middle of its work */
    uint32_t task;

    s2x_file before_preprocessor;  /* `context.file`, as the host last left it */
    s2x_statement *last_statement; /* of `context.file` */
    s2x_action *last_draft;
    s2x_action *offered; /* during a `claim` */
    s2x_action *trial;
    const s2x_action *trial_first;
    const s2x_action *trial_last;
    bool has_split; /* the `claim` in hand has split its draft */
    bool edited;    /* it added an edit that has not been checked */
    s2x_map tails;  /* records.c */

    S2X_ARRAY(finding) findings;
    output_list outputs;
    arena output_memory;        /* of that list, until the lists are joined */
    const char *checked_folder; /* folder.c */
    char padding[64];           /* so that two workers share no cache line */
} worker;

/* How far a run goes. */
typedef enum { REACH_TOKENS, REACH_DRAFTS, REACH_BLOCKS, REACH_END } reach;

typedef struct request {
    reach reach;
    const char *path; /* the input, or the name of the first of `sources` */
    const s2x_source *sources;
    size_t source_count;
    bool is_in_memory;
    const char *output_folder;
    bool as_command; /* see s2x_convert */
    bool needs_file;
    bool needs_folder;
    bool keep_comments;
    s2x_block_callback on_block;
    void *block_data;
} request;

struct s2x_result {
    worker main;
    worker *helpers[MOST_WORKERS];
    uint32_t helper_count;
    uint32_t jobs;
    uint32_t round; /* grows before and after each run_tasks */
    uint32_t phase;

    const s2x_session *session;
    request request;
    step *steps;
    uint32_t step_count;
    const step *lexer;

    S2X_ARRAY(s2x_input) inputs;
    bool input_is_folder; /* the one that the request names */
    S2X_ARRAY(source *) sources;
    bool sources_are_read;
    const char *encoding; /* for iconv; NULL for UTF-8 */
    s2x_run run;
    uint32_t action_capacity;
    uint32_t object_capacity;
    s2x_map claims_by_action; /* of the files in which one was retracted */
    bool is_regrouped;        /* by the pass in hand; see regroup.c */
    s2x_tokens tokens;

    destination destination;
    struct gates *gates;
    S2X_ARRAY(const step *) failed_checks;

    /* Those that stand, in order. Each that is no repeat gives one of the warnings. */
    S2X_ARRAY(const finding *) findings;

    /* What the caller sees. */
    const char *error;
    S2X_ARRAY(s2x_warning) warnings;
    S2X_ARRAY(s2x_failure) failures;
    S2X_ARRAY(s2x_figure) figures;
    S2X_ARRAY(s2x_cause) causes;
    name_list failed_gates;
    s2x_verdict *verdict;
    s2x_output *outputs; /* made when first asked for */
    s2x_totals totals;
    bool totals_complete;
};

static inline worker *worker_of(s2x_context *context) {
    return (worker *)context;
}

static inline s2x_result *result_of(s2x_context *context) {
    return worker_of(context)->result;
}

static inline source *source_of(const s2x_file *file) {
    return (source *)file;
}

static inline uint32_t worker_count(const s2x_result *result) {
    return 1 + result->helper_count;
}

/* The main worker, then the helpers. */
static inline worker *worker_at(s2x_result *result, uint32_t index) {
    return index ? result->helpers[index - 1] : &result->main;
}

/* run.c */
s2x_result *run_request(const s2x_session *session, request wanted);

/* host.c: the table that stages are given. */
extern const s2x_host host_table;

/* steps.c: calling stages. */
s2x_status steps_start(s2x_context *context);
void steps_finish(s2x_result *result);
void step_enter(s2x_context *context, const step *entered);
s2x_status step_judge(s2x_context *context, s2x_status status);
s2x_status step_run(s2x_context *context, const step *called);
s2x_status step_run_replaced(s2x_context *context);
void step_forgo(s2x_context *context, const char *name);
uint32_t step_is_forgone(s2x_context *context, const char *name);
s2x_status step_fail(s2x_context *context, const char *message);
s2x_tokens step_lex(s2x_context *context, s2x_text text, s2x_span span);

/* pool.c */
s2x_status pool_run(s2x_context *context, uint32_t count, s2x_task task, void *data);
s2x_status pool_report_progress(s2x_context *context, uint32_t done, uint32_t total);
uint32_t pool_default_jobs(void);

/* parse.c: the stages of one file, as a task. */
s2x_status parse_source(s2x_context *context, uint32_t index, void *data);
s2x_status parse_refuse_file(s2x_context *context, uint32_t offset, const char *message);

/* dialect.c: `parse` and the `describe_` functions of s2x_host. */
const s2x_tree *dialect_parse(s2x_context *context, const s2x_statement *statement);
const s2x_table *dialect_describe_table(s2x_context *context, const s2x_object *table);
const s2x_table *dialect_describe_mention(s2x_context *context, const s2x_mention *mention);
const s2x_table *dialect_describe_query(s2x_context *context, const s2x_statement *statement);
const s2x_field *dialect_describe_column(s2x_context *context, const s2x_statement *statement,
                                         uint32_t offset);

/* statements.c */
s2x_statement *statements_add(s2x_context *context, s2x_statement *outer, uint32_t first_token,
                              uint32_t token_count);
s2x_status statements_place(s2x_context *context);

/* records.c: the other `add_` functions of s2x_host. */
s2x_mention *records_add_mention(s2x_context *context, s2x_statement *statement);
s2x_setting *records_add_setting(s2x_context *context, s2x_action *action);
s2x_edit *records_add_edit(s2x_context *context, s2x_action *action);
s2x_setting *records_add_task_setting(s2x_context *context, s2x_sql_task *task);
s2x_predecessor *records_add_predecessor(s2x_context *context, s2x_sql_task *task);
s2x_value *records_add_value(s2x_context *context, s2x_value *parent);
s2x_object *records_add_object(s2x_context *context);
s2x_block *records_add_block(s2x_context *context, s2x_statement *statement);
s2x_flow *records_add_flow(s2x_context *context, s2x_statement *statement);
s2x_storage_use *records_add_storage_use(s2x_context *context, s2x_statement *statement);
s2x_column *records_add_column(s2x_context *context, s2x_object *object);

/* actions.c */
extern const s2x_rework no_rework; /* of every action until a stage changes its own */
s2x_rework *actions_change_rework(s2x_context *context, s2x_action *action);
s2x_action *actions_add(s2x_context *context, s2x_statement *first, s2x_statement *last);
void actions_demote(s2x_context *context, s2x_action *action);
void actions_adopt_statements(s2x_action *action);
void actions_withdraw_implied_target(s2x_action *action);
/* Fills `run->actions` anew from the files, and keeps the declarations at its end. */
s2x_status actions_gather(s2x_context *context);

/* integrity.c: each fails the run in the name of the stage that has just worked. */
s2x_status integrity_check_action(s2x_context *context, const s2x_action *action);
s2x_status integrity_check_drafts(s2x_context *context);
s2x_status integrity_check_graph(s2x_context *context, const step *done);

/* late_changes.c: what to compare with after a pass, which is scratch; or NULL if there is no need.
 */
typedef struct graph_before graph_before;
graph_before *late_changes_watch(s2x_context *context, const step *pass);
s2x_status late_changes_check(s2x_context *context, graph_before *before);

/* claims.c */
s2x_action *claims_begin_trial(s2x_context *context, const s2x_action *first,
                               const s2x_action *last);
s2x_status claims_offer(s2x_context *context, const step *strategy);

/* confirmation.c: for each strategy whose needs the first `steps_done` steps provide. */
s2x_status claims_confirm(s2x_context *context, uint32_t steps_done);
/* Undoes the claim that made an action, and any tentative one below it. False if there is none. */
bool claims_retract(s2x_context *context, const s2x_action *action);

/* regroup.c */
s2x_action *regroup_split(s2x_context *context, const s2x_action *draft);
void regroup_retract(s2x_context *context, s2x_action *action, const char *reason);
void regroup_absorb(s2x_context *context, s2x_action *action, s2x_action *into);
/* Makes a file's list of actions anew from its statements. */
void regroup_relink(source *own);
s2x_status regroup_finish(s2x_context *context);

/* findings.c */
void findings_warn(s2x_context *context, const char *code, s2x_place place, const char *message);
const s2x_place *findings_list_places(s2x_context *context, const char *code, uint32_t *count);
/* Looks up the places of this worker's warnings about `context->file`, before its text changes. */
void findings_pin(s2x_context *context);
void findings_gather(s2x_context *context);

#endif
