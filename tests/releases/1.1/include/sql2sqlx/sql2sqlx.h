/* The embedding API: everything that the sql2sqlx command does, as a library.
 *
 *     s2x_session *session = s2x_session_open(NULL, NULL);
 *     s2x_session_set(session, "default-project", "acme");
 *     s2x_result *result = s2x_convert_string(session, "orders.sql", sql, strlen(sql));
 *     const s2x_output *output = s2x_result_output(result, 0);
 *     s2x_result_free(result);
 *     s2x_session_free(session);
 *
 * The library has no global state, and it never prints or exits. Threads may share a session for
 * as long as none of them changes it; a result is for one thread at a time. What a call returns
 * belongs to the session or result that it came from. Free a session after its results.
 *
 * A NULL session or result means that memory ran out. Every function accepts one, so a caller may
 * test for errors once, on the result. A function that takes an index returns NULL past the end.
 * The structs that this header defines grow at the end: hold them by pointer. */
#ifndef SQL2SQLX_SQL2SQLX_H
#define SQL2SQLX_SQL2SQLX_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

S2X_EXPORT const char *s2x_version(void);

/* ---- Sessions: a loaded pipeline and its options -------------------------------------------- */

typedef struct s2x_session s2x_session;

/* Loads pipelines, given by name or path, as layers in order; with none, "convert". Both lists end
 * with NULL and may be NULL. */
S2X_EXPORT s2x_session *s2x_session_open(const char *const *pipelines,
                                         const char *const *plugin_folders);

/* A pipeline by its name or path, or with `text` one that is in no file. `name` is then what
 * messages call it, and paths in it are relative to the folder of that name. Its layout is frozen.
 * Since 1.1. */
typedef struct s2x_layer {
    const char *name;
    const char *text; /* YAML, of which JSON is a form; or NULL */
} s2x_layer;

/* Like s2x_session_open. Since 1.1. */
S2X_EXPORT s2x_session *s2x_session_open_layers(const s2x_layer *layers, size_t count,
                                                const char *const *plugin_folders);

S2X_EXPORT void s2x_session_free(s2x_session *session);

/* Why the session did not open or an option was refused, or NULL. From then on, every conversion
 * with the session fails with this message. */
S2X_EXPORT const char *s2x_session_error(const s2x_session *session);

/* Does what the flag --name=value does. A switch takes "true", "false" or NULL for "true". Each
 * call adds to a list or, with "NAME=VALUE", to a map. Returns S2X_OK or S2X_FAILED. */
S2X_EXPORT s2x_status s2x_session_set(s2x_session *session, const char *name, const char *value);

/* The value of an option, or its default, or NULL. */
S2X_EXPORT const s2x_value *s2x_session_get(const s2x_session *session, const char *name);

/* Phases of a run. */
enum {
    S2X_PHASE_READING = 0,
    S2X_PHASE_LINKING = 1,
    S2X_PHASE_WRITING = 2,
    S2X_PHASE_CHECKING = 3
};

/* Called often, on the thread that started the run. `total` may be zero. Anything but S2X_OK stops
 * the run; outputs that are not yet in place are then discarded. */
typedef s2x_status (*s2x_progress)(uint32_t phase, uint32_t done, uint32_t total, void *data);
S2X_EXPORT void s2x_session_watch(s2x_session *session, s2x_progress progress, void *data);

/* Says that the caller will not look at `s2x_result_run`. Stages may then leave out of the model
 * what no output needs, such as the column flows behind a tree of tables. Since 1.1. */
S2X_EXPORT void s2x_session_forgo_model(s2x_session *session);

typedef struct s2x_plugin_info {
    const char *name;
    const char *version;
    const char *path;
    uint16_t abi_major;
    uint16_t abi_minor;
} s2x_plugin_info;

typedef struct s2x_stage_info {
    const s2x_stage *stage;
    const s2x_plugin_info *plugin;
    uint32_t in_pipeline;
} s2x_stage_info;

typedef struct s2x_option_info {
    const s2x_option *option;
    uint32_t in_pipeline; /* the host or a stage of the pipeline declares it */
} s2x_option_info;

/* What the host and the loaded plugins declare, in the order of loading. */
S2X_EXPORT const s2x_plugin_info *s2x_session_plugin(const s2x_session *session, size_t index);
S2X_EXPORT const s2x_stage_info *s2x_session_stage(const s2x_session *session, size_t index);
S2X_EXPORT const s2x_option_info *s2x_session_option(const s2x_session *session, size_t index);
S2X_EXPORT const s2x_code *s2x_session_code(const s2x_session *session, size_t index);

/* Loads the built-in plugins that the pipeline does not name, so that their rows can be listed. */
S2X_EXPORT s2x_status s2x_session_load_builtins(s2x_session *session);

/* One pipeline file that equals the session's layers and options, or NULL on an error. */
S2X_EXPORT const char *s2x_session_describe(s2x_session *session);

/* "lexer", "pass" and so on; "note", "warning" or "error". */
S2X_EXPORT const char *s2x_stage_kind_name(uint32_t kind);
S2X_EXPORT const char *s2x_severity_name(uint32_t severity);

/* ---- Running -------------------------------------------------------------------------------- */

typedef struct s2x_result s2x_result;

/* Runs as the command does: `input` is a file, a folder or "-" for standard input, and the options
 * `output` and `report` say what to write. Outputs that are to be printed stay in the result.
 * With the option `sources`, `input` may be NULL. */
S2X_EXPORT s2x_result *s2x_convert(const s2x_session *session, const char *input);

/* These three ignore the options `output` and `report`. With no `output_folder`, outputs stay in
 * the result. `sql` is UTF-8, and `name` is its path in outputs and reports, or NULL. */
S2X_EXPORT s2x_result *s2x_convert_string(const s2x_session *session, const char *name,
                                          const char *sql, size_t size);
S2X_EXPORT s2x_result *s2x_convert_file(const s2x_session *session, const char *path);
S2X_EXPORT s2x_result *s2x_convert_directory(const s2x_session *session, const char *folder,
                                             const char *output_folder);

/* SQL in memory, as for s2x_convert_string. Its layout is frozen. Since 1.1. */
typedef struct s2x_source {
    const char *name;
    s2x_text sql;
} s2x_source;

/* Converts several texts as if they were the files of one folder. Since 1.1. */
S2X_EXPORT s2x_result *s2x_convert_sources(const s2x_session *session, const s2x_source *sources,
                                           size_t count);

/* Runs only the stages that work on one file. s2x_result_run gives its statements and drafts. */
S2X_EXPORT s2x_result *s2x_parse(const s2x_session *session, const char *name, const char *sql,
                                 size_t size);

/* Runs only the lexer. s2x_result_tokens gives the tokens, whose offsets are those of `sql`. */
S2X_EXPORT s2x_result *s2x_tokenize(const s2x_session *session, const char *sql, size_t size,
                                    uint32_t keep_comments);

/* Calls `callback` for each block of each statement, in order, on the calling thread, until it
 * returns anything but S2X_OK. The pipeline must provide "blocks", as "lineage" does. */
typedef s2x_status (*s2x_block_callback)(const s2x_statement *statement, const s2x_block *block,
                                         void *data);
S2X_EXPORT s2x_result *s2x_scan(const s2x_session *session, const char *sql, size_t size,
                                s2x_block_callback callback, void *data);

/* ---- Results -------------------------------------------------------------------------------- */

/* Outcomes. They are the command's exit codes. */
enum {
    S2X_OUTCOME_DONE = 0,
    S2X_OUTCOME_FILES_FAILED = 1,
    S2X_OUTCOME_ERROR = 2, /* s2x_result_error says why */
    S2X_OUTCOME_GATE_FAILED = 3
};

/* What became of an output. */
enum {
    S2X_OUTPUT_HELD = 0,      /* it is in the result only */
    S2X_OUTPUT_NEW = 1,       /* the folder had no such file */
    S2X_OUTPUT_CHANGED = 2,   /* the folder's file differed */
    S2X_OUTPUT_UNCHANGED = 3, /* the folder's file was left alone */
    S2X_OUTPUT_DISCARDED = 4  /* by a dry run, which lists its outputs only with `verbose` */
};

typedef struct s2x_output {
    const char *path;
    s2x_text content;        /* of a held output or an action's file; a NUL follows */
    const char *action_type; /* "table" and so on; "" when the output is not one action */
    const char *action_name;
    const char *source_path; /* "" when no file gave it */
    uint32_t source_line;
    uint32_t flags; /* S2X_OUTPUT_BESIDE and S2X_OUTPUT_SCAFFOLD */
    uint32_t state;
} s2x_output;

typedef struct s2x_warning {
    const s2x_code *code;
    const char *message;
    const char *path;      /* "" for the run as a whole */
    s2x_position position; /* zeros for the run as a whole */
    uint32_t fails_gate;
} s2x_warning;

/* A file that was left out. */
typedef struct s2x_failure {
    const char *path;
    const char *message;
    s2x_position position; /* zeros when the file could not be read */
    s2x_text before;       /* the end of the line ahead of the position */
    s2x_text after;        /* the start of the rest of that line */
} s2x_failure;

/* A count that a stage reported. */
typedef struct s2x_figure {
    const char *key;
    const char *label;
    uint64_t value;
} s2x_figure;

/* The warnings of one code. */
typedef struct s2x_cause {
    const s2x_code *code;
    uint64_t files;
    uint64_t warnings;
} s2x_cause;

typedef struct s2x_totals {
    uint64_t files_read; /* failed ones too */
    uint64_t files_failed;
    uint64_t files_needing_attention; /* failed, or with a warning that is more than a note */
    uint64_t input_bytes;
    uint64_t statements;
    uint64_t actions;
    uint64_t actions_by_type[16]; /* indexed by S2X_ACTION_TABLE and the like */
    uint64_t refs_rewritten;
    uint64_t refs_unresolved;
    uint64_t warnings;
    uint64_t outputs_written;
    uint64_t outputs_unchanged;
    uint64_t outputs_pruned;
    double elapsed_seconds;
} s2x_totals;

/* Whether the project that the run yields is ready to run. Since 1.1. */
typedef struct s2x_verdict {
    uint32_t ready;
    uint32_t verified;          /* a check has compiled it, or has tried to */
    const char *sentence;       /* all of the verdict, for people */
    const char *const *reasons; /* why it is not ready: "2 files are disabled" */
    uint32_t reason_count;
} s2x_verdict;

S2X_EXPORT void s2x_result_free(s2x_result *result);
S2X_EXPORT uint32_t s2x_result_outcome(const s2x_result *result);
S2X_EXPORT const char *s2x_result_error(const s2x_result *result);

/* Outputs and failures are sorted by path, warnings by place, and causes by urgency. */
S2X_EXPORT const s2x_output *s2x_result_output(s2x_result *result, size_t index);
S2X_EXPORT const s2x_warning *s2x_result_warning(const s2x_result *result, size_t index);
S2X_EXPORT const s2x_failure *s2x_result_failure(const s2x_result *result, size_t index);
S2X_EXPORT const s2x_figure *s2x_result_figure(const s2x_result *result, size_t index);
S2X_EXPORT const s2x_cause *s2x_result_cause(const s2x_result *result, size_t index);

/* Why a gate failed, as one line. */
S2X_EXPORT const char *s2x_result_gate(const s2x_result *result, size_t index);

/* NULL after an error, and for a run that yields no project, such as one for lineage. Since 1.1. */
S2X_EXPORT const s2x_verdict *s2x_result_verdict(const s2x_result *result);

/* Both are NULL after an error. */
S2X_EXPORT const s2x_totals *s2x_result_totals(s2x_result *result);
S2X_EXPORT const s2x_run *s2x_result_run(const s2x_result *result);

S2X_EXPORT s2x_tokens s2x_result_tokens(const s2x_result *result);

/* The report as "json", "sarif" or "markdown". NULL after an error, and for any other format. */
S2X_EXPORT const char *s2x_result_report(s2x_result *result, const char *format);

/* Adds an output to those that the result holds, such as a file that the caller has changed.
 * Returns NULL, or why it could not. Since 1.1. */
S2X_EXPORT const char *s2x_result_hold(s2x_result *result, const char *path, s2x_text content,
                                       uint32_t flags);

/* Writes the held outputs as the options `overwrite`, `update` and `prune` say. Returns NULL, or
 * why it could not; the result is then as good as before. What it warns of is added to the
 * result's warnings. */
S2X_EXPORT const char *s2x_result_write(s2x_result *result, const char *folder);

#ifdef __cplusplus
}
#endif

#endif
