/* What a plugin gives the host: one exported function that returns a static description.
 *
 *     static const s2x_stage stage = {.name = "acme.audit", .kind = S2X_STAGE_PASS, .run = audit};
 *     static const s2x_stage *const stages[] = {&stage, NULL};
 *     S2X_PLUGIN("acme", "1.0.0", stages)
 *
 * These structs grow at the end in later minor versions, and a zero there means the behaviour of
 * the older version. The description carries their sizes, so a compiled plugin keeps loading. */
#ifndef SQL2SQLX_PLUGIN_H
#define SQL2SQLX_PLUGIN_H

#include "host.h"

/* Option types. */
enum {
    S2X_OPTION_SWITCH = 0, /* --name and --no-name */
    S2X_OPTION_TEXT = 1,
    S2X_OPTION_INTEGER = 2, /* zero or more */
    S2X_OPTION_PATH = 3,    /* in a pipeline file, relative to that file */
    S2X_OPTION_LIST = 4,    /* of texts; the flag may repeat */
    S2X_OPTION_MAP = 5,     /* of texts; the flag takes NAME=VALUE and may repeat */
    S2X_OPTION_TREE = 6     /* any YAML, which the stage checks; it has no flag */
};

/* Option flags. */
enum {
    S2X_OPTION_COMMAS = 1 << 0,      /* a list whose flag also splits at commas */
    S2X_OPTION_READ_ONLY = 1 << 1,   /* a switch: when it is on, the host writes no output */
    S2X_OPTION_SOLE_OUTPUT = 1 << 2, /* a switch: when it is on, no other emitter or check runs */
    S2X_OPTION_NESTED = 1 << 3,      /* a map whose items may be lists and maps too. Since 1.1 */
    /* Its flag is an error if its stage is not in the pipeline, where it would do nothing. Since
     * 1.1. */
    S2X_OPTION_NEEDS_STAGE = 1 << 4
};

/* One row gives the flag, the key in pipeline files, their validation, and the help. The options
 * of a plugin that does not ship with sql2sqlx start with its name and a dash. */
typedef struct s2x_option {
    const char *name;
    uint32_t type;
    uint32_t flags;
    const char *fallback;   /* the default, or NULL */
    const char *choices;    /* "a|b|c": all that a text or a list item may be; or NULL */
    const char *value_name; /* in the help: "DIR" */
    const char *flag;       /* a second spelling of the flag: "var" for `vars`; or NULL */
    const char *group;      /* the heading in the help */
    const char *help;
} s2x_option;

/* Severities. */
enum {
    S2X_SEVERITY_NOTE = 0,    /* what was done, for the record */
    S2X_SEVERITY_WARNING = 1, /* a person should look */
    S2X_SEVERITY_ERROR = 2    /* it will not work until a person acts */
};

/* One row gives a warning code, `--explain`, the review sheet and the reference. The codes of a
 * plugin that does not ship with sql2sqlx start with its name in capitals and an underscore. */
typedef struct s2x_code {
    const char *name;
    uint32_t severity;
    const char *title;   /* a few words in lower case: "query with no destination" */
    const char *meaning; /* whole sentences */
    const char *example; /* input that raises it */
    const char *remedy;  /* whole sentences */
    const char *option;  /* the option that would help, as it is typed; or NULL */
    /* It is reported only in a pipeline where a pass provides this; or NULL. A code that matters
     * only when actions are built needs "edges", and so stays out of a run for lineage. */
    const char *needs;
    /* While it stands the project is not ready to run, as with any error. Since 1.1. */
    uint32_t denies_readiness;
    /* If nobody acts, data may go wrong with no error. Reports put it ahead of those that a run
     * would show by failing. Since 1.1. */
    uint32_t harms_silently;
    /* The summary lists its messages, although it is only a note. Since 1.1. */
    uint32_t is_summarized;
} s2x_code;

/* Stage kinds, in the order in which they run. Stages of one kind run in the pipeline's order. */
enum {
    /* On the main thread. */
    S2X_STAGE_SOURCE = 11, /* adds tasks, or says more about those in `run->files`. Since 1.1 */
    S2X_STAGE_FILTER = 1,  /* sees one file's path only; S2X_DECLINED leaves the file out */
    /* Per file, on a worker thread. */
    S2X_STAGE_PREPROCESSOR = 2, /* rewrites the file's text */
    S2X_STAGE_LEXER = 3,        /* exactly one, like the next three */
    S2X_STAGE_SPLITTER = 4,     /* adds statements */
    S2X_STAGE_CLASSIFIER = 5,   /* gives them kinds and targets, and adds the safe drafts */
    S2X_STAGE_SCANNER = 6,      /* adds all other mentions */
    S2X_STAGE_STRATEGY = 7,     /* offers better drafts */
    /* Once, on the main thread. */
    S2X_STAGE_PASS = 8,    /* links the graph */
    S2X_STAGE_EMITTER = 9, /* writes outputs */
    S2X_STAGE_CHECK = 10   /* runs when the outputs are in place; may return S2X_GATE_FAILED */
};

typedef struct s2x_stage {
    const char *name; /* "<plugin>.<stage>" */
    const char *summary;
    uint32_t kind;
    const s2x_option *options; /* ends with a zeroed row; or NULL */
    const s2x_code *codes;     /* likewise */

    /* Names, separated by spaces, for what passes establish. The built-in ones are "objects",
     * "schedule", "owners", "edges", "bindings", "names", "blocks" and "columns". The host refuses
     * a pipeline in which a stage needs what no earlier pass provides. A check that compiles the
     * output and compares it with the source provides "verification". */
    const char *needs;
    const char *provides;

    /* Main thread, before any file is read. Checks options and sets `context->state`.
     * S2X_DECLINED leaves the stage out of this run. May be NULL. */
    s2x_status (*start)(s2x_context *context);
    /* The work of every kind but lexers and strategies. */
    s2x_status (*run)(s2x_context *context);
    /* Main thread, last of all, whenever `start` was called. Releases what the host did not lend,
     * and must not call the host. May be NULL. */
    void (*finish)(s2x_context *context);

    /* A lexer; any thread. Returns every token of the span, comments and invalid ones too, and an
     * end token, in scratch memory. */
    s2x_tokens (*lex)(s2x_context *context, s2x_text text, s2x_span span);

    /* A strategy is offered each draft whose last top-level statement is of one of these kinds. */
    uint64_t statement_kinds;
    /* Worker thread. To claim, edit the result of `begin_trial` and return S2X_OK. To leave the
     * drafts as they are, return S2X_DECLINED, with a warning if the user expected otherwise. */
    s2x_status (*claim)(s2x_context *context, const s2x_action *draft);
    /* Main thread, for each claim that stands, as soon as the stage's `needs` are provided.
     * S2X_DECLINED brings back the drafts that the claim replaced. May be NULL. */
    s2x_status (*confirm)(s2x_context *context, s2x_action *action);

    /* An emitter of one file per action gives their extension, such as ".sqlx". A folder then
     * converts only into an output folder, and one that holds such files needs `overwrite`. */
    const char *extension;
    /* Text by which a file of this emitter can be told from a hand-written one; or NULL. */
    const char *signature;

    /* ---- Since 1.1. Each may be NULL. */

    /* A source stage that reads a format names it here, and `--from` then takes that name. Its
     * `run` is called for each such input. Any other source stage runs once. */
    const char *reads;
    /* A pass that changes what others build on names what must not be established yet, as `needs`
     * names what must: "objects" if it adds or renames mentions, "owners" if it changes an action's
     * type, "bindings" if it edits names. The host moves it ahead of the passes that provide those,
     * or refuses the pipeline. */
    const char *precedes;
    /* What pipeline files of an earlier release call this stage. */
    const char *former_name;
    /* Stages that now do part of what this one once did, separated by spaces. The host puts each
     * ahead of this one, unless a pipeline file has used or removed it. */
    const char *brings;
    /* With this a scanner answers other stages' questions about syntax and tables. Its callbacks
     * get the scanner's own `state`. */
    const s2x_dialect *dialect;
} s2x_stage;

typedef struct s2x_plugin {
    uint32_t size;
    uint16_t abi_major;
    uint16_t abi_minor;
    uint32_t stage_size;
    uint32_t option_size;
    uint32_t code_size;
    const char *name;
    const char *version;
    const s2x_stage *const *stages; /* ends with NULL */
} s2x_plugin;

#ifdef __cplusplus
extern "C" {
#endif

/* The one symbol that a plugin exports. */
S2X_EXPORT const s2x_plugin *s2x_plugin_describe(void);

#ifdef __cplusplus
}
#endif

#define S2X_PLUGIN(plugin_name, plugin_version, plugin_stages)                                     \
    const s2x_plugin *s2x_plugin_describe(void) {                                                  \
        static const s2x_plugin plugin = {                                                         \
            sizeof(s2x_plugin), S2X_ABI_MAJOR,      S2X_ABI_MINOR,                                 \
            sizeof(s2x_stage),  sizeof(s2x_option), sizeof(s2x_code),                              \
            (plugin_name),      (plugin_version),   (plugin_stages)};                              \
        return &plugin;                                                                            \
    }

#endif
