/* What the host does for a stage. A plugin imports no symbol: it reaches all of this through the
 * context that each callback is given. Every function may be called from any callback, with that
 * callback's own context, unless its comment says otherwise. */
#ifndef SQL2SQLX_HOST_H
#define SQL2SQLX_HOST_H

#include "catalog.h"
#include "lineage.h"
#include "model.h"
#include "sources.h"

/* What a callback returns. */
typedef int32_t s2x_status;
enum {
    S2X_OK = 0,
    S2X_DECLINED = 1,   /* "not me": each callback's comment says what follows */
    S2X_FAILED = 2,     /* return what `fail`, `fail_file` or `reject` returned */
    S2X_GATE_FAILED = 3 /* from a check: the run is whole, but must not be trusted */
};

/* Lifetimes. */
enum {
    S2X_LIFETIME_SCRATCH = 0, /* until this file's stages, this task or this callback end */
    S2X_LIFETIME_RUN = 1      /* until the result is freed */
};

/* Value kinds. */
enum { S2X_VALUE_SCALAR = 0, S2X_VALUE_LIST = 1, S2X_VALUE_MAP = 2 };

/* What YAML 1.2's core schema, or JSON, takes a scalar for: `false` is a boolean, and `'false'` and
 * `no` are text. Since 1.1. */
enum {
    S2X_SCALAR_TEXT = 0,
    S2X_SCALAR_NULL = 1,
    S2X_SCALAR_BOOLEAN = 2,
    S2X_SCALAR_INTEGER = 3,
    S2X_SCALAR_FLOAT = 4
};

/* An option's value, what `read_data` read, or a part of either. The rules of model.h hold. */
struct s2x_value {
    const s2x_value *next;  /* in its list or map */
    const s2x_value *items; /* of a list or map */
    const char *key;        /* in a map */
    const char *text;       /* of a scalar, else ""; a switch is "true" or "false" */
    const char *source;     /* the pipeline file that gave it; NULL for a flag or a default */
    s2x_position position;  /* in `source`; that of the key, in a map */
    uint32_t kind;

    /* Since 1.1. */
    uint32_t type;                /* of a scalar; `text` keeps its spelling */
    s2x_span span;                /* from `read_data`: where it is written, with its quotes */
    const s2x_document *document; /* from `read_data`; else NULL */
};

/* Where a byte of a file's `text` is written. Its layout is frozen. Since 1.1. */
typedef struct s2x_location {
    const char *path; /* the file's own, or that of a document */
    s2x_text text;    /* all that is written there */
    uint32_t offset;  /* in that text */
    s2x_position position;
} s2x_location;

/* What a preprocessor makes of `context->file->text`. Its layout is frozen. Since 1.1. */
typedef struct s2x_rewriting {
    s2x_text text;
    /* In the order of `span`. `original` is in the text before, or empty for a placeholder that
     * stands in a document. The host adds those of earlier preprocessors. */
    const s2x_substitution *substitutions;
    /* With none, all but the substitutions is taken to be copied in order. With no substitutions
     * either, the host compares the two texts line by line. */
    const s2x_origin *origins;
    uint32_t substitution_count;
    uint32_t origin_count;
} s2x_rewriting;

/* Where a warning points. Its layout is frozen. */
typedef struct s2x_place {
    const s2x_file *file; /* NULL for the run as a whole */
    /* With a draft, the warning lapses when a claim replaces that draft, when the draft is a
     * claim that is undone, or when it is demoted. With NULL it always stands. */
    const s2x_action *draft;
    uint32_t offset; /* in the file's `text` */
} s2x_place;

/* Flags of `write`. */
enum {
    /* The path is a bare file name, and the file goes next to the output folder. */
    S2X_OUTPUT_BESIDE = 1 << 0,
    /* A starting point that users edit: an existing file stays unless `overwrite` is on, and the
     * file is never printed or pruned. `check` asks only that it exists. */
    S2X_OUTPUT_SCAFFOLD = 1 << 1,
    /* With S2X_OUTPUT_BESIDE: the path may lead into a folder there. Since 1.1. */
    S2X_OUTPUT_NESTED = 1 << 2
};

typedef struct s2x_host s2x_host;

/* One stage on one thread. The rules of model.h hold for it. */
typedef struct s2x_context {
    const s2x_host *host;
    s2x_run *run;
    void *state;       /* what `start` left here; read-only while threads share it */
    s2x_file *file;    /* in a stage that runs per file; otherwise NULL */
    s2x_tokens tokens; /* of that file, without comments, from the splitter on; scratch */
    /* In the `run` of a source stage that `reads` a format; otherwise NULL. Since 1.1. */
    const s2x_input *input;
} s2x_context;

/* Runs on a worker thread, with a context and scratch memory of its own. */
typedef s2x_status (*s2x_task)(s2x_context *context, uint32_t index, void *data);

/* Anything but S2X_OK ends the walk. Since 1.1. */
typedef s2x_status (*s2x_folder_visitor)(s2x_context *context, const s2x_folder_entry *entry,
                                         void *data);

struct s2x_host {
    uint32_t size;
    uint16_t abi_major;
    uint16_t abi_minor;

    /* ---- Memory. Neither call returns NULL: when memory runs out the host leaves the callback,
     * frees all that it lent and fails the run. Release anything else in `finish`. */

    /* Zeroed, and aligned for any record of this SDK. */
    void *(*allocate)(s2x_context *context, uint32_t lifetime, size_t size);
    /* Like realloc, for a block from `grow` or NULL. The new bytes are not zeroed. */
    void *(*grow)(s2x_context *context, uint32_t lifetime, void *block, size_t old_size,
                  size_t new_size);

    /* ---- Options and input. */

    /* The value of any stage's option, or its default, or NULL. Look options up in `start`. */
    const s2x_value *(*option)(s2x_context *context, const char *name);
    /* Reads a UTF-8 file into scratch memory, without a byte order mark and followed by a NUL.
     * Returns NULL, or why it could not. */
    const char *(*read_text)(s2x_context *context, const char *path, s2x_text *text);
    /* Runs the pipeline's lexer on a span that starts and ends between tokens. A NUL must follow
     * `text`. The tokens are scratch. */
    s2x_tokens (*lex)(s2x_context *context, s2x_text text, s2x_span span, uint32_t keep_comments);
    /* Where an offset in the file's `text` is in its `original`. For included text that is the
     * place of the include; `trace` follows it. */
    s2x_position (*locate)(s2x_context *context, const s2x_file *file, uint32_t offset);

    /* ---- Findings. The host copies every message. */

    /* `code` is one that a loaded plugin declares. */
    void (*warn)(s2x_context *context, const char *code, s2x_place place, const char *message);
    /* Refuses `context->file`; the other files go on. */
    s2x_status (*fail_file)(s2x_context *context, uint32_t offset, const char *message);
    /* Ends the run over a value that the user gave, and says where it was given. */
    s2x_status (*reject)(s2x_context *context, const s2x_value *value, const char *message);
    /* Ends the run, and names the stage. Nothing is written. */
    s2x_status (*fail)(s2x_context *context, const char *message);
    /* A count for the report (`key`) and the summary (`label`). Main thread only. */
    void (*add_figure)(s2x_context *context, const char *key, const char *label, uint64_t value);

    /* ---- The model. Each call returns a zeroed record at the end of its list. Only one thread
     * may add to a list, and the texts that a record is given must last for the run. */

    /* In source order, from the splitter. `outer` is NULL for a top-level statement. */
    s2x_statement *(*add_statement)(s2x_context *context, s2x_statement *outer,
                                    uint32_t first_token, uint32_t token_count);
    s2x_mention *(*add_mention)(s2x_context *context, s2x_statement *statement);
    /* From the classifier: an operation that runs the top-level statements `first` to `last`.
     * Each statement needs exactly one. From a pass, with two NULLs: a declaration. */
    s2x_action *(*add_action)(s2x_context *context, s2x_statement *first, s2x_statement *last);
    s2x_setting *(*add_setting)(s2x_context *context, s2x_action *action);
    /* Edits that overlap, or that leave the action's setup and body, fail the run. */
    s2x_edit *(*add_edit)(s2x_context *context, s2x_action *action);
    /* From a pass, on the main thread. */
    s2x_object *(*add_object)(s2x_context *context);
    s2x_block *(*add_block)(s2x_context *context, s2x_statement *statement);
    s2x_flow *(*add_flow)(s2x_context *context, s2x_statement *statement);
    s2x_column *(*add_column)(s2x_context *context, s2x_object *object);

    /* ---- Drafts. */

    /* In `claim`: a copy of the draft `last` that also covers the statements of the drafts from
     * `first` on. It replaces them if the claim returns S2X_OK. One of the two is the draft that
     * was offered. */
    s2x_action *(*begin_trial)(s2x_context *context, const s2x_action *first,
                               const s2x_action *last);
    /* Turns an action back into an operation that runs its statements as written. It keeps its
     * tags and its disabled flag; an implied target is withdrawn. The caller says why. */
    void (*demote)(s2x_context *context, s2x_action *action);

    /* ---- Running and writing. */

    /* Calls `task` for each index below `count` on the run's threads, and returns the failure
     * with the lowest index, if any. Store results by index. Main thread only. */
    s2x_status (*run_tasks)(s2x_context *context, uint32_t count, s2x_task task, void *data);
    /* From a stage that took another's place: runs that one's `run` on the same file or graph. */
    s2x_status (*run_replaced)(s2x_context *context);
    /* From an emitter or its tasks. The host sends the file to disk, standard output or memory,
     * and refuses a path that leaves the output folder. `action` may be NULL. */
    s2x_status (*write)(s2x_context *context, const char *path, s2x_text content,
                        const s2x_action *action, uint32_t flags);

    /* ==== Since 1.1. */

    /* ---- Sources. The first five are for source stages, on the main thread. When a stage returns,
     * the host filters the tasks that it added, and lists the others in `run->files`. */

    /* `path` names the task in outputs, rules and reports, and gives its place in corpus order. */
    s2x_sql_task *(*add_task)(s2x_context *context, const char *path);
    /* Another task with the same path, text and facts. Give the two a `variant` each. */
    s2x_sql_task *(*copy_task)(s2x_context *context, const s2x_sql_task *task);
    s2x_setting *(*add_task_setting)(s2x_context *context, s2x_sql_task *task);
    s2x_predecessor *(*add_predecessor)(s2x_context *context, s2x_sql_task *task);
    /* Whether the filters would let a task with this path through. */
    uint32_t (*passes_filters)(s2x_context *context, const char *path);
    /* Gives `task->file` its `original` now, or S2X_FAILED if the task will fail. One thread for a
     * task; its SQL and its encoding are then settled. */
    s2x_status (*read_task)(s2x_context *context, s2x_sql_task *task);
    /* Visits all that lies under a folder, in no fixed order, except what sql2sqlx wrote itself. */
    s2x_status (*walk_folder)(s2x_context *context, const char *folder, s2x_folder_visitor visit,
                              void *data);
    /* Reads a file, or "-", in a format such as S2X_DATA_JSON. The values last for the run, and
     * know their places. If the file is malformed it fails the run, says where, and returns NULL.
     */
    const s2x_value *(*read_data)(s2x_context *context, const char *location, uint32_t format);
    /* The same for a text of JSON, whose values have no place in any file. If it is malformed, the
     * run goes on: the result is NULL, and `problem` says why. */
    const s2x_value *(*parse_json)(s2x_context *context, s2x_text text, const char **problem);
    /* An empty scalar at the end of a list or map; with NULL, one that stands alone. */
    s2x_value *(*add_value)(s2x_context *context, s2x_value *parent);

    /* ---- Source maps. */

    /* The host copies the path and the text. A preprocessor adds all that the file includes, at any
     * depth; a file of the input with such a path is then no task, unless a stage said that it ran.
     */
    const s2x_document *(*add_document)(s2x_context *context, const char *path, s2x_text text);
    /* From a preprocessor: gives `context->file` a new text. The host copies all that it is given,
     * and composes the source map with those of earlier calls. */
    s2x_status (*rewrite)(s2x_context *context, const s2x_rewriting *rewriting);
    /* Where an offset in the file's `text` is written, through includes and exports. */
    s2x_location (*trace)(s2x_context *context, const s2x_file *file, uint32_t offset);

    /* ---- Long work, and checks. Main thread only. */

    /* Shows how far the stage is; call it several times a second, and with two zeros at the end.
     * S2X_FAILED means that the user has stopped the run: return it. */
    s2x_status (*report_progress)(s2x_context *context, uint32_t done, uint32_t total);
    /* The places of the warnings with this code that stages have raised so far, sorted by file and
     * offset; scratch. A check can so tell what was reported from what went wrong in silence. */
    const s2x_place *(*warned_places)(s2x_context *context, const char *code, uint32_t *count);

    /* ---- Syntax and tables. The pipeline's scanner gives the answers. */

    /* The tree of a statement, from any stage after the splitter; scratch. NULL if the scanner has
     * no trees. A pass that parses many should use tasks, whose scratch memory is reused. */
    const s2x_tree *(*parse)(s2x_context *context, const s2x_statement *statement);
    /* The other four are for the main thread, once "objects" are provided. The tables are never
     * NULL. This is a table as it is when all of the input has run. */
    const s2x_table *(*describe_table)(s2x_context *context, const s2x_object *table);
    /* For a mention that creates or alters a table, what its statement makes of it, even if IF NOT
     * EXISTS would find it there. For any other, and for a destination, the table as it is when the
     * statement runs. */
    const s2x_table *(*describe_mention)(s2x_context *context, const s2x_mention *mention);
    /* The columns of the query that a statement runs, stores or inserts, or of MERGE's source. One
     * that has no name of its own has an empty name. */
    const s2x_table *(*describe_query)(s2x_context *context, const s2x_statement *statement);
    /* A field that has the type of the COLUMN node, or of the PATH into an array, which starts at
     * `offset`; NULL if that type is not known. */
    const s2x_field *(*describe_column)(s2x_context *context, const s2x_statement *statement,
                                        uint32_t offset);

    /* ---- Lineage. */

    s2x_storage_use *(*add_storage_use)(s2x_context *context, s2x_statement *statement);
    /* From `start`: in this run the stage has no use for the details of what a pass provides under
     * `name`, as a tree of tables has none for "columns". */
    void (*forgo)(s2x_context *context, const char *name);
    /* For the pass that provides `name`: whether a later stage has forgone it, and nothing else can
     * want it: a stage that `needs` that name or was built for 1.0, or an embedding program. */
    uint32_t (*is_forgone)(s2x_context *context, const char *name);

    /* ---- Regrouping statements. After `retract` and `absorb`, `run->actions` and
     * `run->schedule` change when the pass returns. */

    /* In `claim`, in place of a trial: turns the offered draft, an operation that no strategy has
     * claimed, into one operation for each top-level statement. Returns the first, for good. */
    s2x_action *(*split)(s2x_context *context, const s2x_action *draft);
    /* From a pass that precedes "owners": brings back the drafts that a tentative claim replaced.
     * The reason, a clause that can follow "because", becomes their `obstacle`. */
    void (*retract)(s2x_context *context, s2x_action *action, const char *reason);
    /* From a pass that precedes "edges": drops an action whose work `into` does, and withdraws its
     * mentions. An emitter writes its comments with `into`. */
    void (*absorb)(s2x_context *context, s2x_action *action, s2x_action *into);
    /* `action->rework`, for a stage that may change the action. */
    s2x_rework *(*change_rework)(s2x_context *context, s2x_action *action);

    /* ---- The output folder. */

    /* For a check: the files that the folder's manifest says were generated, by this run or an
     * earlier one. The paths are relative to the folder, and scratch. */
    const char *const *(*list_generated)(s2x_context *context, uint32_t *count);
};

#endif
