/* What the host does for a stage. A plugin imports no symbol: it reaches all of this through the
 * context that each callback is given. Every function may be called from any callback, with that
 * callback's own context, unless its comment says otherwise. */
#ifndef SQL2SQLX_HOST_H
#define SQL2SQLX_HOST_H

#include "lineage.h"
#include "model.h"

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

/* An option's value, or a part of one. The rules of model.h hold for it. */
typedef struct s2x_value s2x_value;
struct s2x_value {
    const s2x_value *next;  /* in its list or map */
    const s2x_value *items; /* of a list or map */
    const char *key;        /* in a map */
    const char *text;       /* of a scalar, else ""; a switch is "true" or "false" */
    const char *source;     /* the pipeline file that gave it; NULL for a flag or a default */
    s2x_position position;  /* in `source`; that of the key, in a map */
    uint32_t kind;
};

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
    S2X_OUTPUT_SCAFFOLD = 1 << 1
};

typedef struct s2x_host s2x_host;

/* One stage on one thread. The rules of model.h hold for it. */
typedef struct s2x_context {
    const s2x_host *host;
    s2x_run *run;
    void *state;       /* what `start` left here; read-only while threads share it */
    s2x_file *file;    /* in a stage that runs per file; otherwise NULL */
    s2x_tokens tokens; /* of that file, without comments, from the splitter on; scratch */
} s2x_context;

/* Runs on a worker thread, with a context and scratch memory of its own. */
typedef s2x_status (*s2x_task)(s2x_context *context, uint32_t index, void *data);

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
    /* Where an offset in the file's `text` is in the file as it was saved. */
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
};

#endif
