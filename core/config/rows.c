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
     .help = "Write into a folder that already holds such files. Identical ones are not touched."},
    {"prune", S2X_OPTION_SWITCH, .group = OUTPUT,
     .help = "Remove the unedited files of an earlier run that this one does not yield."},
    {"dry-run", S2X_OPTION_SWITCH, .group = OUTPUT,
     .help = "Do everything in memory, and write only the report."},
    {"report", S2X_OPTION_PATH, .value_name = "FILE", .group = GATES,
     .help = "Write a report of the run; - is standard output."},
    {"report-format", S2X_OPTION_TEXT, .fallback = "json", .choices = "json|sarif|markdown",
     .group = GATES, .help = "For programs, for pull requests, or as a review sheet."},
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
     "stages:\n  - {use: acme.uppercase, after: templates.placeholders}",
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
    {0},
};
