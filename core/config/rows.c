/* The options and warning codes of the host itself. */
#include "config/session.h"

#define INPUT "Input"
#define OUTPUT "Output"
#define GATES "Reports and gates"
#define RUNNING "Running"

const s2x_option host_options[] = {
    {"from", S2X_OPTION_TEXT, .fallback = "files", .value_name = "FORMAT", .group = INPUT,
     .help = "What INPUT is: SQL files, or a format that another source stage reads."},
    {"sources", S2X_OPTION_TREE, .group = INPUT,
     .help = "More inputs, each with a `path` and perhaps a `from` and a `name`."},
    {"encoding", S2X_OPTION_TEXT, .fallback = "utf-8", .value_name = "NAME", .group = INPUT,
     .help = "The encoding of the SQL files, such as latin-1 or utf-16."},
    {"output", S2X_OPTION_PATH, .value_name = "DIR", .group = OUTPUT,
     .help = "Write into this folder. Without it, the output of one file is printed."},
    {"overwrite", S2X_OPTION_SWITCH, .group = OUTPUT,
     .help =
         "Write into a folder that already holds such files, and keep a copy of each edited one."},
    {"update", S2X_OPTION_SWITCH, .group = OUTPUT,
     .help =
         "Write into such a folder, and keep or merge what people edited; a conflict is exit 3."},
    {"prune", S2X_OPTION_SWITCH, .group = OUTPUT,
     .help = "Remove the unedited files of an earlier run that this one does not yield."},
    {"dry-run", S2X_OPTION_SWITCH, .group = OUTPUT,
     .help = "Do everything in memory, and write only the report."},
    {"report", S2X_OPTION_PATH, .value_name = "FILE", .group = GATES,
     .help = "Write a report of the run; - is standard output."},
    {"report-format", S2X_OPTION_TEXT, .fallback = "json", .choices = "json|sarif|markdown|html",
     .group = GATES,
     .help = "For programs, for pull requests, as a checklist, or as a review page."},
    {"check", S2X_OPTION_SWITCH, S2X_OPTION_READ_ONLY, .group = GATES,
     .help = "Write no output. List the files in the output folder that differ, and exit 3."},
    {"fail-on", S2X_OPTION_LIST, S2X_OPTION_COMMAS, .value_name = "CODE,...", .group = GATES,
     .help = "Exit 3 on these warning codes, or from a severity up: note, warning or error."},
    {"baseline", S2X_OPTION_PATH, .value_name = "FILE", .group = GATES,
     .help = "Exit 3 only on warnings that this JSON report does not have."},
    {"jobs", S2X_OPTION_INTEGER, .fallback = "0", .value_name = "N", .group = RUNNING,
     .help = "The number of threads; 0 is one for each processor."},
    {"quiet", S2X_OPTION_SWITCH, .group = RUNNING,
     .help = "Print no summary. Failures are still listed."},
    {"verbose", S2X_OPTION_SWITCH, .group = RUNNING, .help = "List each warning and each output."},
    {"plugin-path", S2X_OPTION_LIST, .value_name = "DIR", .group = RUNNING,
     .help = "Look for plugins here too, before the folders in SQL2SQLX_PLUGIN_PATH."},
    {0},
};

const s2x_code host_codes[] = {
    {"NO_INPUT_FILES", S2X_SEVERITY_WARNING, "no file to read",
     "No file in the input folder has a name that `include` matches, or all were left out.",
     "sql2sqlx queries --dry-run    # the files are named *.bq",
     "Check the folder, or give the pattern that your files have.", .option = "--include GLOB"},
    {"FRAGMENT", S2X_SEVERITY_NOTE, "file that is only included",
     "Another file includes or imports this one, so it is taken not to have run by itself.",
     "CREATE OR REPLACE TABLE d.top AS {% include 'parts/top.sql' %}",
     "If it also ran by itself, list it under `tasks`.", .needs = "edges"},
    {"VARIABLE_REWRITTEN", S2X_SEVERITY_WARNING, "variable that a later preprocessor undid",
     "One preprocessor filled in a variable, and a later one changed or removed its value. The "
     "SQL is right for today's value, but it no longer follows the variable there.",
     "stages:\n  - {use: acme.uppercase, after: templates.render}",
     "Put the other preprocessor first, so that the variable is filled in last.", .needs = "edges"},
    {"STALE_OUTPUT", S2X_SEVERITY_WARNING, "output that the input no longer yields",
     "An earlier run wrote this file and this run does not. It is unedited, and whatever runs the "
     "output folder would still run it.",
     "rm legacy_sql/old.sql && sql2sqlx legacy_sql -o definitions --overwrite",
     "Run again with `--prune`. Nothing is pruned while an input file fails or none is found.",
     .option = "--prune"},
    {"STALE_OUTPUT_KEPT", S2X_SEVERITY_WARNING, "leftover output that may hold your work",
     "This run does not yield this generated file. It was edited, or the output folder's manifest "
     "does not list it, so `--prune` leaves it.",
     "echo '-- reviewed' >> definitions/old.sqlx && rm legacy_sql/old.sql",
     "Delete the file if it is obsolete. To keep it as your own, remove the line that marks it as "
     "generated.",
     .option = NULL},
    {"NOT_READY", S2X_SEVERITY_NOTE, "project that is not ready to run",
     "This is the verdict of `--verify`, or of any run whose `--fail-on` names it. A project is "
     "not ready while a file has failed or is disabled, a variable has no value, a query's result "
     "is thrown away, or any other error stands.",
     "-- with --verify\nSELECT * FROM sales.orders;",
     "Deal with each cause that the message lists. `--fail-on NOT_READY` makes this exit 3.",
     .option = NULL},
    {"OUTPUT_BACKED_UP", S2X_SEVERITY_WARNING, "replaced file that held your work",
     "The run replaced or removed a file that was edited or written by hand. A copy of it lies "
     "beside it, under a name that ends in .bak.",
     "echo '-- reviewed' >> definitions/a.sqlx && sql2sqlx sql -o definitions --overwrite",
     "Take from the copy what you still need, and delete it. `--update` keeps edits where they "
     "are.",
     .option = "--update"},
    {"UPDATE_CONFLICT", S2X_SEVERITY_ERROR, "edit that conflicts with a change of the source",
     "The file was edited, written or deleted by hand, and that can't be merged with what is "
     "generated now. Your version stays live, so it lacks the change of the source. The generated "
     "text is beside it, under a name that ends in .new.",
     "-- after 100 was changed to 200 in a.sqlx, and to 300 in a.sql\n"
     "sql2sqlx sql -o definitions --update",
     "Bring what you want from the .new file into the live one, and delete the .new file. Until "
     "then each update reports the conflict again.",
     .option = NULL},
    {"UPDATE_LEFT_DELETED", S2X_SEVERITY_WARNING, "generated file that was deleted by hand",
     "The source still yields this file, and has not changed since the file was deleted. So the "
     "update takes the deletion for an edit, and keeps it.",
     "rm definitions/a.sqlx && sql2sqlx sql -o definitions --update",
     "Leave the source out with `--exclude`. To get the file back, remove its line from the list "
     "at the top of .sql2sqlx-manifest, and update again.",
     .option = NULL},
    {"UPDATE_SETTING_KEPT", S2X_SEVERITY_WARNING, "edited setting that the run would change too",
     "A value in the project's settings was edited by hand, and this run has a new value for it as "
     "well. The edited one stays.",
     "-- after env was set to dev in workflow_settings.yaml\n"
     "sql2sqlx sql -o definitions --update --var env=staging",
     "Put the value that you want into the settings.", .option = NULL},
    {"UPDATE_KEPT_EDITS", S2X_SEVERITY_NOTE, "edited file that was kept or merged",
     "The file differs from what is generated, because it was edited by hand. The edits stay, and "
     "any change of the source was merged in.",
     "echo '-- reviewed' >> definitions/a.sqlx && sql2sqlx sql -o definitions --update",
     "Nothing. `--verify` shows whether the edits change what runs.", .option = NULL},
    {"UPDATE_MOVED", S2X_SEVERITY_NOTE, "generated file that followed its source",
     "The action has a new path, as when its source is renamed. Its file was moved there, with any "
     "edits.",
     "mv sql/a.sql sql/marts/a.sql && sql2sqlx sql -o definitions --update", "Nothing.",
     .option = NULL},
    {0},
};
