/* The warnings of the scanner. */
#include "scanner/scanner.h"

const s2x_code scanner_codes[] = {
    {.name = "UNKNOWN_SYNTAX",
     .severity = S2X_SEVERITY_WARNING,
     .title = "syntax that is not understood",
     .meaning = "Part of the statement is not GoogleSQL as this tool knows it. None of its names "
                "is rewritten, and any name in it that the input creates becomes a dependency. If "
                "its end or its target is in doubt, it is an operation that keeps its place among "
                "the other statements of its file.",
     .example = "CREATE OR REPLACE TABLE sales.t AS SELECT TOP 10 id FROM sales.orders;",
     .remedy = "Fix the SQL if it is wrong. If it is right, check the action's dependencies."},
    {.name = "MISSING_SEMICOLON",
     .severity = S2X_SEVERITY_ERROR,
     .title = "two statements with no semicolon",
     .meaning = "A statement starts before the one ahead of it has ended. BigQuery rejects that, "
                "so both are kept as they were written, in one operation.",
     .example = "CREATE TABLE sales.a AS SELECT 1 AS n\nCREATE TABLE sales.b AS SELECT 2 AS n",
     .remedy = "Add the semicolon, and convert again."},
    {.name = "IMPOSSIBLE_NAME",
     .severity = S2X_SEVERITY_WARNING,
     .title = "name that BigQuery does not allow",
     .meaning =
         "A project, a dataset or a table has a character in its name that BigQuery does not allow "
         "there. Most often the name is a placeholder that something filled in before the SQL ran.",
     .example = "SELECT * FROM `[MY_PROJECT].sales.orders`;",
     .remedy = "Correct the name. If it is a placeholder, describe its syntax under `placeholders` "
               "in a pipeline file; `--suggest` drafts that.",
     .option = "--suggest"},
    {.name = "SCRIPT_WRITES",
     .needs = "edges",
     .severity = S2X_SEVERITY_NOTE,
     .title = "tables written by a script",
     .meaning = "A script changes these tables. Other actions are ordered around it, but cannot "
                "refer to it as a table's owner.",
     .example = "BEGIN\n  CREATE OR REPLACE TABLE sales.t AS SELECT 1 AS n;\nEND;",
     .remedy = "Nothing, or move the statement to a file of its own."},
    {.name = "DEFAULT_DATASET_SET",
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "default dataset changed in a script",
     .meaning =
         "After SET @@dataset_id or @@dataset_project_id, short names mean other tables. They stay "
         "as written. If the value is not a constant that always applies, their edges are a guess.",
     .example = "SET @@dataset_id = 'staging';\nINSERT INTO log SELECT * FROM events;",
     .remedy = "Write the dataset into each name."},
    {0},
};
