/* The options and warning codes of the host itself. */
#include "config/session.h"

#define INPUT "Input"
#define OUTPUT "Output"
#define GATES "Reports and gates"
#define RUNNING "Running"

const s2x_option host_options[] = {
    {"include", S2X_OPTION_LIST, .fallback = "*.sql", .value_name = "GLOB", .group = INPUT,
     .help = "Read the files of a folder whose names match, in any case."},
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
    {"HIDDEN_INPUT", S2X_SEVERITY_WARNING, "hidden file was read",
     "The name of this file, or of a folder above it, starts with a dot. Editors and notebooks "
     "keep "
     "copies in such places, and a copy of an INSERT would run as a second one.",
     "cp load.sql .ipynb_checkpoints/load-checkpoint.sql",
     "If the file never ran, leave hidden files out with `--exclude '(^|/)\\.'`.",
     .option = "--exclude '(^|/)\\.'"},
    {"LINK_NOT_FOLLOWED", S2X_SEVERITY_WARNING, "link to a folder outside the input",
     "The input holds a symbolic link to a folder elsewhere. Links to folders are not followed, so "
     "the SQL there was not read.",
     "ln -s ../common legacy_sql/common",
     "If that SQL belongs to the estate, copy the folder in, or convert a folder that holds both.",
     .option = NULL},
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
