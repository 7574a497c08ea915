/* What source stages add: tasks. A task is SQL that ran, with what is known of its runs. A plain
 * file is the simplest task, and one file that ran with three sets of values is three.
 *
 *     s2x_sql_task *task = context->host->add_task(context, "orders.sql");
 *     task->text = s2x_text_from("SELECT * FROM raw.orders");
 *     task->result = S2X_RESULT_REPLACE;
 *     task->table.text = s2x_text_from("marts.orders");
 *
 * The rules of model.h hold for these records. All of this is since 1.1. */
#ifndef SQL2SQLX_SOURCES_H
#define SQL2SQLX_SOURCES_H

#include "model.h"

/* One thing that the user asked to read: the command's INPUT, or an entry of `sources`. */
typedef struct s2x_input {
    const char *location;    /* a file or a folder; "-" is standard input */
    const char *format;      /* what `--from` says; "files" when nothing does */
    const s2x_value *origin; /* its entry in `sources`, for `reject`; or NULL */
    /* The host puts this before the path of each task, to tell inputs apart: "" or "name/". */
    const char *prefix;
    uint32_t is_folder;
} s2x_input;

/* Task flags. */
enum {
    S2X_TASK_WITHDRAWN = 1 << 0, /* the host drops it when the stage returns */
    S2X_TASK_PAUSED = 1 << 1,    /* it does not run today, so its actions are disabled */
    /* It only tells what exists in the warehouse. It feeds the catalogue, and gives no action. */
    S2X_TASK_CATALOG_ONLY = 1 << 2,
    /* Its scheduler gave it the date of each run, as Airflow's `ds` or as @run_date. */
    S2X_TASK_DATED = 1 << 3,
    S2X_TASK_STREAM = 1 << 4, /* `location` may be a pipe, or "-" for standard input */
    /* It stands for a folder that could not be read, so filters see its path with a slash. */
    S2X_TASK_FOLDER = 1 << 5,
    S2X_TASK_RAN_ALONE = 1 << 6, /* it is a task even if another file includes its file */
    /* `closing` goes right after the last token, in place of a final `;` and ahead of comments. */
    S2X_TASK_CLOSES_AT_LAST_TOKEN = 1 << 7,
    /* Its text is the SQL as the warehouse got it, and no template. It may have parameters. */
    S2X_TASK_LITERAL = 1 << 8,
    /* It has no SQL, but loads `table` from elsewhere; without one, any table of
     * `default_dataset`. Such a task is also S2X_TASK_CATALOG_ONLY. */
    S2X_TASK_LOADS = 1 << 9
};

/* What became of the rows of a task's last query. */
enum {
    S2X_RESULT_UNKNOWN = 0,
    S2X_RESULT_DISCARD = 1,   /* nothing: it ran for its effects */
    S2X_RESULT_REPLACE = 2,   /* they replaced the rows of `table` */
    S2X_RESULT_APPEND = 3,    /* they were added to it, or merged into it as the settings say */
    S2X_RESULT_PARTITION = 4, /* they replaced one `partition` of it, as in `table$20250131` */
    S2X_RESULT_VIEW = 5,      /* the query was stored as the view `table` */
    S2X_RESULT_ASSERT = 6     /* any row failed the run */
};

/* A task that had to finish first. */
typedef struct s2x_predecessor s2x_predecessor;
struct s2x_predecessor {
    s2x_predecessor *next;
    const s2x_sql_task *task; /* that one task; or NULL, and then */
    const char *path;         /* every task with this path */
    const s2x_value *origin;  /* where the user said so, for `reject`; or NULL */
};

/* Any source stage may fill or change any field but the host's. Zero means that it is not known. */
struct s2x_sql_task {
    /* The host. */
    s2x_file *file;         /* it has the task's path, and later its text and statements */
    const s2x_input *input; /* that it was read from; NULL for SQL in memory */

    uint32_t flags;
    const char *variant; /* tells the tasks of one path apart, in names and messages: "orders" */

    /* The SQL: a file for the host to read, */
    const char *location;
    const s2x_value *encoding; /* the name of its encoding; NULL for the option `encoding` */
    /* or UTF-8 text, and where that stands in documents. s2x_set_task_text fills all three. */
    s2x_text text;
    const s2x_origin *origins;
    uint32_t origin_count;
    /* Why there is no SQL. The task then fails alone, at its first origin. */
    const char *failure;

    /* SQL for the host to put around the text once it is preprocessed. A file that holds only a
     * function's body gets "CREATE FUNCTION d.f(x INT64) AS (" and ")". */
    s2x_phrase opening;
    s2x_phrase closing;

    /* How its template was filled in. */
    const char *templates;       /* syntaxes to turn on besides the option's: "jinja shell" */
    const s2x_value *values;     /* a map like `vars`, of constants: they become no variables */
    const s2x_value *parameters; /* a map like `parameters` */

    /* What its names mean when they leave these out. */
    s2x_phrase default_project;
    s2x_phrase default_dataset;

    /* Its destination. */
    uint32_t result;
    s2x_phrase table;        /* [[project.]dataset.]table; an assertion needs none */
    s2x_phrase partition;    /* what follows the `$` */
    s2x_setting *settings;   /* partitioning, keys, descriptions, tags */
    const s2x_value *origin; /* where the user described the task, for messages; or NULL */

    /* When it ran. */
    s2x_predecessor *after;
    uint32_t rank;         /* its place in an order that the user gave, from 1 */
    const char *schedule;  /* as cron, or else as its scheduler spells it */
    const char *time_zone; /* of the schedule: "Europe/Berlin" */
    const char *region;    /* where the warehouse ran it: "EU" */

    /* The pass that provides "timetables". Both are NULL for a task with no schedule. */
    const char *schedule_tag; /* that its actions have, and those of no other schedule */
    const char *cron;         /* five fields; NULL if cron cannot say the schedule */
};

/* Kinds of folder entries. */
enum {
    S2X_ENTRY_FILE = 0,
    S2X_ENTRY_UNREADABLE = 1,  /* a folder; `problem` says why */
    S2X_ENTRY_OUTSIDE_LINK = 2 /* a link to a folder elsewhere, which is not followed */
};

/* What `walk_folder` found. It and its texts are valid during the call. */
typedef struct s2x_folder_entry {
    const char *path;     /* relative to the folder */
    const char *location; /* to open it by */
    const char *problem;
    uint32_t kind;
} s2x_folder_entry;

/* Formats of `read_data`. */
enum {
    S2X_DATA_JSON = 0, /* several values in a row, as in JSON Lines, are linked through `next` */
    S2X_DATA_CSV = 1,  /* a list with a map for each row, whose keys are the header's */
    S2X_DATA_JSON_OR_CSV = 2 /* JSON if it starts with a bracket or a brace */
};

#endif
