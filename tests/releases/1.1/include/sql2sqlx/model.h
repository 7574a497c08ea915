/* What stages know about the input: files, statements, mentions, objects and actions.
 *
 * The host allocates every record, and it lives until the run's result is freed. Records grow at
 * the end in later minor versions, so hold them by pointer: never copy one, embed one or take its
 * size. Each group of fields names the stage that fills it; all other stages only read it. Lists
 * are linked through `next`, in the order in which they were added.
 *
 * Spans are offsets into a file's `text`. A name has the variables that stand in its mention's
 * span. Any other text has those of its `phrase`, or without one, if it is a slice of the file's
 * `text`, those that were substituted there. kit/pieces.h finds them all.
 *
 * What is not marked with a later version is there since 1.0. */
#ifndef SQL2SQLX_MODEL_H
#define SQL2SQLX_MODEL_H

#include "base.h"

typedef struct s2x_file s2x_file;
typedef struct s2x_statement s2x_statement;
typedef struct s2x_mention s2x_mention;
typedef struct s2x_object s2x_object;
typedef struct s2x_action s2x_action;
typedef struct s2x_guard s2x_guard;
typedef struct s2x_lineage s2x_lineage;   /* lineage.h */
typedef struct s2x_column s2x_column;     /* lineage.h */
typedef struct s2x_sql_task s2x_sql_task; /* sources.h */
typedef struct s2x_value s2x_value;       /* host.h */

/* ---- Files ---------------------------------------------------------------------------------- */

/* Substitution kinds. */
enum {
    S2X_SUBSTITUTION_TEXT = 0,      /* an escape or a comment of the template language */
    S2X_SUBSTITUTION_LOGIC = 1,     /* a construct that is not interpreted */
    S2X_SUBSTITUTION_VARIABLE = 2,  /* a template placeholder */
    S2X_SUBSTITUTION_PARAMETER = 3, /* a query parameter */
    /* In a file with S2X_FILE_BRANCHED, it says which runs have the text that follows: the first,
     * the later ones, or with neither flag all. Its own text is in none. Since 1.1. */
    S2X_SUBSTITUTION_BRANCH = 4
};

/* Substitution flags. */
enum {
    S2X_SUBSTITUTION_UNSET = 1 << 0,    /* the user gave no value */
    S2X_SUBSTITUTION_INACTIVE = 1 << 1, /* found, but not to become a variable in any output */
    /* Since 1.1. */
    S2X_SUBSTITUTION_RUN_DATE = 1 << 2,  /* a pass may put SQL in its place; see kit/run_dates.h */
    S2X_SUBSTITUTION_FIRST_RUN = 1 << 3, /* of a branch */
    S2X_SUBSTITUTION_LATER_RUNS = 1 << 4
};

/* One difference between a file as it was saved and the SQL that ran. Its layout is frozen. */
typedef struct s2x_substitution {
    s2x_span span;      /* the value, in `text`; it may be empty or cover many tokens */
    s2x_span original;  /* the placeholder, in `original` */
    s2x_text name;      /* of a variable or parameter */
    const char *syntax; /* as the `templates` option names it; NULL for a parameter */
    uint32_t kind;
    uint32_t flags;
} s2x_substitution;

/* A text in which the values of variables stand, such as "prod.orders" for `{{ env }}.orders`. The
 * spans of the variables are offsets in that text, in order. Its layout is frozen. Since 1.1. */
typedef struct s2x_phrase {
    s2x_text text;
    const s2x_substitution *variables;
    uint32_t variable_count;
} s2x_phrase;

/* A file that holds part of a task's SQL without being the task: an included template, or an export
 * with many queries. Since 1.1. */
typedef struct s2x_document {
    const char *path; /* as messages name it */
    s2x_text text;    /* UTF-8; a NUL follows */
} s2x_document;

/* Origin flags. */
enum {
    /* The bytes were copied, so each has a place of its own. Without this, as for a variable's
     * value, all of them are said to come from the start of `from`. */
    S2X_ORIGIN_COPIED = 1 << 0
};

/* Where one stretch of a text came from. A source map is a list of these in the order of `span`.
 * `from` may jump and repeat, as it does in a loop. Its layout is frozen. Since 1.1. */
typedef struct s2x_origin {
    s2x_span span;
    s2x_span from;
    const s2x_document *document; /* that `from` is in; NULL for the text that was rewritten */
    uint32_t flags;
} s2x_origin;

/* File flags. */
enum {
    S2X_FILE_FAILED = 1 << 0, /* unreadable or refused: it has no statements and no actions */
    /* `text` is only a guess at the SQL, good for finding names. The file becomes one disabled
     * action whose body is all of `original`, and invalid tokens do not fail it. */
    S2X_FILE_UNRENDERED = 1 << 1,
    /* It builds an incremental whose first run has other SQL than later ones. `text` holds both, as
     * `(later) UNION ALL BY NAME (first)`, so that both give edges and lineage. An emitter gets
     * each by itself from kit/branches.h. Since 1.1. */
    S2X_FILE_BRANCHED = 1 << 2
};

struct s2x_file {
    /* The host. */
    const char *path;  /* relative to the input folder, with forward slashes */
    s2x_text original; /* as saved, in UTF-8, without a byte order mark; a NUL follows */
    uint32_t index;    /* in `run->files` */
    uint32_t flags;

    /* Preprocessors, through the host's `rewrite`. Without one, `text` is `original`. */
    s2x_text text;                         /* the SQL that ran; a NUL follows */
    const s2x_substitution *substitutions; /* in source order */
    uint32_t substitution_count;

    /* The host, from what the stages found. */
    uint32_t comment_count;
    const s2x_span *comments;  /* in source order */
    s2x_statement *statements; /* in source order: a block, then what it holds at any depth */
    s2x_action *actions;

    /* The host. Since 1.1. */
    s2x_sql_task *task; /* never NULL. Several files have one path if they are variants of a task */
    /* From `text` to `original` and to what that includes, over all preprocessors. */
    const s2x_origin *origins;
    uint32_t origin_count; /* zero if the two texts are the same */
    /* For a task that only feeds the catalogue: its statements, once they are scanned. It then has
     * no `statements` and no `actions`, and their mentions get no objects. */
    s2x_statement *exported;
    /* For passes, which can then skip most files: the S2X_KIND of each of its `statements`. */
    uint64_t statement_kinds;

    /* Stages that run per file; a pass hands them on to an action. Since 1.1. */
    s2x_guard *guards;
};

/* ---- Statements ----------------------------------------------------------------------------- */

/* Statement kinds. A strategy subscribes with S2X_KIND(kind). */
enum {
    S2X_STATEMENT_UNKNOWN = 0,
    S2X_STATEMENT_QUERY = 1,
    S2X_STATEMENT_CREATE_TABLE = 2,
    S2X_STATEMENT_CREATE_VIEW = 3,
    S2X_STATEMENT_CREATE_FUNCTION = 4, /* table and aggregate functions too */
    S2X_STATEMENT_CREATE_PROCEDURE = 5,
    S2X_STATEMENT_CREATE_MODEL = 6,
    S2X_STATEMENT_CREATE_DATASET = 7,
    S2X_STATEMENT_INSERT = 8,
    S2X_STATEMENT_MERGE = 9,
    S2X_STATEMENT_UPDATE = 10,
    S2X_STATEMENT_DELETE = 11,
    S2X_STATEMENT_TRUNCATE = 12,
    S2X_STATEMENT_LOAD = 13,
    S2X_STATEMENT_EXPORT = 14,
    S2X_STATEMENT_ALTER = 15,
    S2X_STATEMENT_DROP = 16,
    S2X_STATEMENT_INDEX = 17,
    S2X_STATEMENT_POLICY = 18,
    S2X_STATEMENT_GRANT = 19, /* REVOKE too */
    S2X_STATEMENT_DECLARE = 20,
    S2X_STATEMENT_SET = 21,
    S2X_STATEMENT_CALL = 22,
    S2X_STATEMENT_EXECUTE = 23,
    S2X_STATEMENT_ASSERT = 24,
    S2X_STATEMENT_TRANSACTION = 25,
    S2X_STATEMENT_BLOCK = 26,       /* BEGIN, IF, a loop: its parts follow it as inner statements */
    S2X_STATEMENT_CONDITION = 27,   /* the part of a block that decides, such as `IF x > 0` */
    S2X_STATEMENT_JUMP = 28,        /* RETURN, RAISE, BREAK and the like */
    S2X_STATEMENT_OTHER = 29,       /* understood, and touches no object: a reservation, say */
    S2X_STATEMENT_CREATE_GRAPH = 30 /* a property graph, whose object is a table. Since 1.1 */
};

#define S2X_KIND(kind) (UINT64_C(1) << (kind))

/* Statement flags. */
enum {
    S2X_STATEMENT_OR_REPLACE = 1 << 0,
    S2X_STATEMENT_GUARDED = 1 << 1,   /* IF EXISTS or IF NOT EXISTS */
    S2X_STATEMENT_TEMPORARY = 1 << 2, /* it makes something that ends with the script */
    /* It only prepares later statements: DECLARE, SET of a script variable, CREATE TEMP. */
    S2X_STATEMENT_SETUP = 1 << 3,
    S2X_STATEMENT_DEFERRED = 1 << 4, /* in a procedure's body: it runs when that is called */
    S2X_STATEMENT_OPAQUE = 1 << 5,   /* not fully understood: its mentions may be incomplete */
    /* It fails on purpose when the data is bad: ASSERT, or a call of ERROR(). In a view or a
     * function, that happens to whoever uses it. Since 1.1. */
    S2X_STATEMENT_CHECKS = 1 << 6,
    /* It defines a table by a list of columns, and not by a query alone. Since 1.1. */
    S2X_STATEMENT_LISTS_COLUMNS = 1 << 7,
    /* It creates a table that writes its rows to files outside its dataset. Since 1.1. */
    S2X_STATEMENT_STORES_OUTSIDE = 1 << 8,
    /* Ahead of its query it has only its target and settings, which the classifier has read. So the
     * scanner may start at the query. Since 1.1. */
    S2X_STATEMENT_PLAIN_HEAD = 1 << 9
};

struct s2x_statement {
    /* The host. */
    s2x_statement *next;
    s2x_statement *outer; /* the top-level statement that holds it; NULL at the top level */
    s2x_action *action;
    s2x_mention *mentions; /* what it names itself, without its inner statements */
    uint32_t line;
    uint32_t first_token; /* among the file's tokens without its comments: `context->tokens` */
    uint32_t token_count;
    s2x_span span; /* first token to last, without the terminator */
    /* At the top level: `span` with its terminator and its comments. Extents tile the file. A
     * comment after the terminator on the same line belongs to the statement before it. */
    s2x_span extent;

    /* The classifier. The scanner and lineage passes may add flags. */
    uint16_t kind;
    uint16_t flags;
    s2x_span query;      /* the query that it runs or stores; empty when it has none */
    const char *label;   /* its kind in words, for people: "CREATE TABLE" */
    s2x_mention *target; /* the one of its mentions that it creates or changes, or NULL */

    /* Lineage passes; NULL without them. */
    s2x_lineage *lineage;
};

/* ---- Mentions and objects ------------------------------------------------------------------- */

/* Object kinds. Each is a namespace of its own. */
enum {
    S2X_OBJECT_TABLE = 0, /* views too */
    S2X_OBJECT_ROUTINE = 1,
    S2X_OBJECT_MODEL = 2,
    S2X_OBJECT_DATASET = 3
};

/* Mention roles. From S2X_ROLE_WRITE up, the statement changes the object; that will hold for the
 * roles of later versions too. */
enum {
    S2X_ROLE_NONE = 0,    /* withdrawn; every stage ignores it */
    S2X_ROLE_READ = 1,    /* reads a table, uses a model or calls a routine */
    S2X_ROLE_REQUIRE = 2, /* needs it to exist, as REFERENCES does */
    S2X_ROLE_WRITE = 16,  /* changes its rows */
    S2X_ROLE_CREATE = 17,
    S2X_ROLE_ALTER = 18,
    S2X_ROLE_DROP = 19,
    S2X_ROLE_ATTACH = 20 /* changes an index, a policy or a grant on it */
};

/* Mention flags. */
enum {
    S2X_MENTION_TEMPORARY = 1 << 0, /* local to its script; it has no object */
    S2X_MENTION_WILDCARD = 1 << 1,  /* the leaf ends in `*` */
    S2X_MENTION_METADATA = 1 << 2,  /* INFORMATION_SCHEMA and the like */
    S2X_MENTION_FIXED = 1 << 3,     /* no other spelling is known to be equal: never rewrite it */
    S2X_MENTION_DOUBTFUL = 1 << 4,  /* it could also be a path into a column */
    S2X_MENTION_GUESSED = 1 << 5,   /* the name depends on what is not known; it is fixed too */
    S2X_MENTION_IMPLIED = 1 << 6,   /* a stage gave it, not the file: its span is empty */
    /* Its statement says that the case of names does not matter in this dataset. Since 1.1. */
    S2X_MENTION_IGNORES_CASE = 1 << 7
};

/* How an output spells a mention. */
enum {
    S2X_BINDING_LITERAL = 0,   /* as written */
    S2X_BINDING_REFERENCE = 1, /* through its object's owner, which it then waits for */
    S2X_BINDING_SELF = 2,      /* as the output of its own action */
    S2X_BINDING_RESOLVED = 3   /* through its object's owner, without waiting for it */
};

/* The parts of a name. Since 1.1. */
enum { S2X_PART_PROJECT = 0, S2X_PART_DATASET = 1, S2X_PART_LEAF = 2, S2X_PART_COUNT = 3 };

/* One place where a statement names an object. */
struct s2x_mention {
    /* The host. */
    s2x_mention *next;
    s2x_statement *statement;

    /* The classifier, for targets, and the scanner. */
    s2x_name name; /* as spelled */
    s2x_span span;
    const char *alias; /* SQL for the implicit alias that a rewrite must keep, or NULL */
    uint8_t role;
    uint8_t kind; /* of object */
    uint16_t flags;

    /* Passes. */
    uint32_t binding;
    s2x_object *object;
    s2x_mention *next_of_object;

    /* Since 1.1. */
    const s2x_phrase *phrase; /* of an implied mention: its dotted name with variables; or NULL */
    /* The pass that provides "bindings": a bit, 1 << S2X_PART_LEAF and so on, for each part that is
     * equal to the owner's only with the present values, as `{{ env }}` is to `prod`. The binding
     * holds while they are equal, and otherwise the name stands as written. */
    uint32_t coinciding_parts;
};

/* Object flags. */
enum {
    S2X_OBJECT_CREATED = 1 << 0, /* some statement creates it */
    S2X_OBJECT_CHANGED = 1 << 1, /* some statement creates or changes it */
    S2X_OBJECT_DECLARE = 1 << 2, /* if it is external, declare it whatever the options say */
    S2X_OBJECT_NEVER_DECLARE = 1 << 3,
    S2X_OBJECT_UNIQUE_LEAF = 1 << 4 /* no other object, of any kind, has the same leaf */
};

/* A persistent table, routine, model or dataset, however its mentions spell it. */
struct s2x_object {
    uint32_t index; /* in `run->objects`; set by the host */
    uint16_t kind;
    uint16_t flags;
    s2x_name name;         /* with the default project and dataset, where they were given */
    s2x_mention *mentions; /* in corpus order, through `next_of_object` */
    s2x_action *owner;     /* the one action whose output it is, or NULL */
    s2x_column *columns;   /* what lineage passes know of them */
};

/* ---- Actions -------------------------------------------------------------------------------- */

/* Setting keys. A key may repeat; its settings then form a list or, with names, a map. */
enum {
    S2X_SETTING_CUSTOM = 0, /* `name` is "<plugin>.<key>", for the emitter that knows it */
    S2X_SETTING_DESCRIPTION = 1,
    S2X_SETTING_COLUMN = 2, /* the description of the column `name` */
    S2X_SETTING_TAG = 3,
    S2X_SETTING_LABEL = 4,
    S2X_SETTING_PARTITION_BY = 5,
    S2X_SETTING_CLUSTER_BY = 6,
    S2X_SETTING_UNIQUE_KEY = 7,
    S2X_SETTING_OPTION = 8, /* the warehouse's option `name`, as SQL */
    S2X_SETTING_INCREMENTAL_STRATEGY = 9,
    /* What the rows must satisfy. `name` is "non-null" or "unique-key", with one setting for each
     * column, or "row-condition", with SQL. Since 1.1. */
    S2X_SETTING_ASSERTION = 10,
    /* SQL: the rows that an incremental deletes first, on every run but its first. Since 1.1. */
    S2X_SETTING_DELETE_WHERE = 11,
    /* SQL that starts with a column's name: a unique key matches only the rows of the table that
     * meet it, as in "day >= '2025-01-01'". Since 1.1. */
    S2X_SETTING_MATCH_FILTER = 12,
    /* What an Iceberg table reaches its files through: "acme.eu.lake", or "DEFAULT". Its options
     * say where they are. Since 1.1. */
    S2X_SETTING_CONNECTION = 13
};

/* What a setting's value is. */
enum {
    S2X_FORM_TEXT = 0,
    S2X_FORM_SQL = 1 /* a slice of the file may hold comments and line ends */
};

typedef struct s2x_setting s2x_setting;
struct s2x_setting {
    s2x_setting *next;
    uint32_t key;
    uint32_t form;
    s2x_text name;
    s2x_text value;
    const s2x_phrase *phrase; /* `value` with its variables; or NULL. Since 1.1 */
};

/* Replaces a span of an action's setup or body with SQL; an empty span inserts. The SQL is
 * not scanned. If it names an object, add a mention with S2X_MENTION_IMPLIED, which gives the edge;
 * if it takes a name away, give that mention S2X_ROLE_NONE. A name that an edit touches stays
 * literal. */
typedef struct s2x_edit s2x_edit;
struct s2x_edit {
    s2x_edit *next;
    s2x_span span;
    s2x_text replacement;
    const s2x_phrase *phrase; /* `replacement` with its variables; or NULL. Since 1.1 */
};

/* Action types. */
enum {
    S2X_ACTION_OPERATION = 0, /* runs its statements as they were written */
    S2X_ACTION_TABLE = 1,
    S2X_ACTION_VIEW = 2,
    S2X_ACTION_INCREMENTAL = 3,
    S2X_ACTION_ASSERTION = 4, /* fails if its query gives a row */
    S2X_ACTION_DECLARATION = 5
};

/* Action flags. */
enum {
    S2X_ACTION_SCRIPT = 1 << 0, /* a whole file whose statements share state */
    S2X_ACTION_DISABLED = 1 << 1,
    S2X_ACTION_MATERIALIZED = 1 << 2,
    S2X_ACTION_PROTECTED = 1 << 3, /* a full refresh must not rebuild it */
    S2X_ACTION_MAY_OWN = 1 << 4,   /* an operation that does nothing but create its target */

    /* Since 1.1. */
    S2X_ACTION_TENTATIVE = 1 << 5, /* a claim that a pass may still `retract` */
    /* It was rebuilt from statements of another form, and its edits are part of that. */
    S2X_ACTION_FOLDED = 1 << 6,
    /* Whatever waits for it also waits for the assertions in its settings. */
    S2X_ACTION_ASSERTIONS_BLOCK = 1 << 7,
    S2X_ACTION_LENDS = 1 << 8, /* a setup statement that runs only where an action borrows it */
    /* A table or an incremental that reads what it changes, if only through a view. The pass that
     * provides "followers" sets this. */
    S2X_ACTION_READS_TARGET = 1 << 9,
    S2X_ACTION_KEPT = 1 << 10 /* the user wants it to stay an operation, so nothing absorbs it */
};

/* Why an action waits for another. Since 1.1. */
enum {
    S2X_REASON_UNKNOWN = 0,     /* a stage added the edge, and gave no reason */
    S2X_REASON_READS = 1,       /* it reads or needs `object`, which the other changes */
    S2X_REASON_READS_BELOW = 2, /* the other changes what the view or function `object` reads */
    S2X_REASON_OVERWRITES = 3,  /* it changes `object`, which the other reads */
    S2X_REASON_CHANGES = 4,     /* both change `object` */
    S2X_REASON_OPAQUE = 5,      /* they are in one file, and one of them is not fully understood */
    /* Running again would not undo it, so it waits for what comes before it in its file. */
    S2X_REASON_IRREVERSIBLE = 6,
    S2X_REASON_CHECK = 7, /* the other is a check that comes before it in its file */
    S2X_REASON_AFTER = 8, /* its task ran after the other's */
    /* It waits on behalf of a later action, which would otherwise wait for too many. */
    S2X_REASON_RELAY = 9,
    S2X_REASON_SAME_EXPORT = 10, /* both export to the same place */
    /* It waits for that action through others, which a run of their schedule leaves out. */
    S2X_REASON_SAME_RUN = 11
};

/* One edge with its reason. Its layout is frozen. Since 1.1. */
typedef struct s2x_reason {
    s2x_action *needed;
    const s2x_object *object; /* or NULL */
    uint32_t kind;
} s2x_reason;

/* Something in production that an action would still touch in a trial run, which moves what the
 * project builds into datasets with a suffix. Its layout is frozen. Since 1.1. */
typedef struct s2x_trial_risk s2x_trial_risk;
struct s2x_trial_risk {
    s2x_trial_risk *next;
    const s2x_object *object; /* NULL for an effect with no name, such as an export */
    const char *description;
    uint32_t offset; /* in the file's `text` */
    uint32_t only_reads;
};

/* Passage kinds. Since 1.1. */
enum {
    S2X_PASSAGE_COPIED = 0,
    S2X_PASSAGE_ESCAPED = 1, /* copied, with what the target needs to read it back as it was */
    S2X_PASSAGE_VARIABLE = 2,
    S2X_PASSAGE_REFERENCE = 3,
    S2X_PASSAGE_EDIT = 4
};

/* What a stretch of SQL became in its action's output file. Its layout is frozen. Since 1.1. */
typedef struct s2x_passage {
    s2x_span source; /* in the file's `text` */
    s2x_span output; /* in the bytes that the emitter wrote */
    uint32_t kind;
} s2x_passage;

/* What it takes to make one action of several statements, as of a DELETE and an INSERT. Most
 * actions need none of this, and share one empty record. Since 1.1. */
typedef struct s2x_rework s2x_rework;
struct s2x_rework {
    /* Strategies, and the passes that complete their claims. */
    /* Setup statements from elsewhere in its file, in order. They run first, in the same script. */
    const s2x_statement **borrowed;
    uint32_t borrowed_count;
    /* A DELETE that an incremental runs after its setup, on every run but its first. */
    s2x_span clearing;
    const char *fallback; /* the code to raise if a tentative claim is retracted; or NULL */

    /* The pass that provides "followers": the first later action that could tell whether this one
     * has run, or NULL. */
    s2x_action *follower;

    /* The host, through `retract` and `absorb`. */
    const char *obstacle;    /* why the claim on the action was taken back; or NULL */
    s2x_action *absorbed;    /* those whose work it does too, through `next`, in their old order */
    s2x_action *absorbed_by; /* with this it is in no list of actions, and has no output */
};

/* One node of the graph: consecutive statements of one file, and what to make of them. Until the
 * passes start it is called a draft. */
struct s2x_action {
    /* The host. A declaration that a pass adds has no file and no statements. */
    s2x_action *next;
    s2x_file *file;
    s2x_statement *first;
    s2x_statement *last;  /* the last at any depth */
    const char *strategy; /* the name of the stage that gave it this form */
    s2x_setting *settings;
    s2x_edit *edits;
    uint32_t index; /* in `run->actions` */

    /* The classifier and strategies. */
    uint16_t type;
    uint16_t flags;
    const char *label;   /* what it was, for people: "CREATE TABLE", "SCRIPT" */
    s2x_mention *target; /* what it builds or changes, or NULL */
    s2x_span setup;      /* statements to run first, in the same script, without the last `;` */
    s2x_span body;       /* an operation's statements, or the query of any other type */

    /* Passes. */
    uint32_t position; /* in `run->schedule` */
    uint32_t need_count;
    s2x_action **needs;      /* all that must finish first; each has an earlier position */
    const char *name;        /* in the output */
    const char *output_path; /* relative to the output folder */

    /* All that follows is there since 1.1. */
    const s2x_rework *rework; /* never NULL; the host's `change_rework` gives it for writing */

    /* The pass that provides "edges". Later passes may add needs that have no reason here, so look
     * one up with s2x_find_reason. */
    const s2x_reason *reasons;
    uint32_t reason_count;

    /* An emitter of one file per action, in the order of the output. */
    uint32_t passage_count;
    const s2x_passage *passages;

    /* Passes. */
    s2x_guard *guards;

    /* The pass that provides "bindings", if `run->trial_checked`. */
    s2x_trial_risk *trial_risks;
};

/* ---- Guards, since 1.1 ---------------------------------------------------------------------- */

/* Guard kinds: what must hold. */
enum {
    S2X_GUARD_VALUE = 0,     /* `variable` is `value` */
    S2X_GUARD_UNSET = 1,     /* `variable` has no value */
    S2X_GUARD_DOTS = 2,      /* `variable` has the dotted parts that `value` has, such as two */
    S2X_GUARD_NO_QUERY = 3,  /* `variable` holds no query of a table */
    S2X_GUARD_NO_TABLES = 4, /* `variable` is `value`, or names none of the mentions' objects */
    S2X_GUARD_SAME_NAME = 5, /* the two mentions give one name */
    /* The first mention's name is none of the others'. A wildcard or a dataset covers none. */
    S2X_GUARD_DISTINCT_NAMES = 6
};

/* A condition on the project's variables, which their present values meet. The output is right only
 * while it holds, so an emitter makes the target refuse to compile otherwise. kit/guards.h adds
 * them. Its layout is frozen. */
struct s2x_guard {
    s2x_guard *next;
    uint32_t kind;
    uint32_t mention_count;
    const s2x_mention *const *mentions;
    s2x_text variable; /* its name, as in a substitution */
    s2x_text value;    /* its present value */
    const char *reason;
};

/* ---- The run -------------------------------------------------------------------------------- */

/* Corpus order is by path, comparing bytes, and then by position in the file. The arrays are
 * filled once every file has been through its own stages. */
typedef struct s2x_run {
    /* The host. */
    const char *version;       /* of sql2sqlx */
    const char *input_path;    /* as the user gave it */
    const char *output_folder; /* as the user gave it; NULL when there is none */
    s2x_file **files;          /* in corpus order */
    s2x_action **actions;      /* in corpus order, then the declarations that passes added */
    s2x_object **objects;      /* in the order of their first mentions */
    uint32_t file_count;
    uint32_t action_count;
    uint32_t object_count;

    /* The pass that provides "schedule": the actions that come from files, as one program. */
    uint32_t schedule_count;
    s2x_action **schedule;

    /* The pass that provides "bindings" has listed every action's `trial_risks`. Since 1.1. */
    uint32_t trial_checked;

    /* The host: something may read the actions' `passages`. If not, they can stay empty. Since 1.1.
     */
    uint32_t wants_passages;
} s2x_run;

#endif
