/* The warning codes of verification. */
#include "verify/codes.h"
#include "sqlx/workflow.h"

#define RUN_AGAIN                                                                                  \
    "If the edit was meant, make it in the source too. Otherwise convert again with --overwrite."

const s2x_code verify_codes[] = {
    {.name = "VERIFY_SQL_DIFFERS",
     .severity = S2X_SEVERITY_ERROR,
     .title = "compiled SQL that differs from the source",
     .meaning = "A statement is missing, added or changed in what Dataform compiled, or a ref() "
                "gives another table than the source names, or a name stays behind when a suffix "
                "or a prefix moves its table, or a value comes from another variable than in the "
                "source. White space and comments don't count.",
     .example = "-- and then 100 is changed in the .sqlx file\n"
                "CREATE VIEW sales.large AS SELECT * FROM sales.orders WHERE total > 100;",
     .remedy = RUN_AGAIN " For a name that stays behind, add --resolve-targets."},
    {.name = "VERIFY_CONFIG_DIFFERS",
     .severity = S2X_SEVERITY_ERROR,
     .title = "compiled config that differs from the source",
     .meaning = "The action's name, type, partitioning, clustering or keys are not the source's, "
                "an option, a label, a description or a tag did not arrive, or config was added "
                "that may change the data, such as an expiry.",
     .example = "-- and then partitionBy is removed from the .sqlx file\n"
                "CREATE TABLE sales.daily PARTITION BY day AS SELECT CURRENT_DATE() AS day;",
     .remedy =
         RUN_AGAIN " If many names differ, compare the defaults and variables of " WORKFLOW_FILE
                   " with those of this run."},
    {.name = "VERIFY_EDGE_MISSING",
     .severity = S2X_SEVERITY_ERROR,
     .title = "ordering edge that the project lacks",
     .meaning = "The source needs one action to finish before another starts, and the compiled "
                "graph does not say so.",
     .example = "-- and then `dependencies` is removed from the second .sqlx file\n"
                "CREATE TABLE sales.t AS SELECT 1 AS id;\nDELETE FROM sales.t WHERE id = 1;",
     .remedy = "Put the action back in `dependencies`, or convert again with --overwrite."},
    {.name = "VERIFY_ACTION_MISSING",
     .severity = S2X_SEVERITY_ERROR,
     .title = "action that the project lacks",
     .meaning = "The compiled graph has no action of this name. Its file was removed, was never "
                "written, or did not compile.",
     .example = "-- and then the .sqlx file is removed\nCREATE TABLE sales.t AS SELECT 1 AS id;",
     .remedy = "Mend any compile error, or convert again with --overwrite."},
    {.name = "VERIFY_ACTION_STALE",
     .severity = S2X_SEVERITY_ERROR,
     .title = "generated action that the source no longer yields",
     .meaning = "An earlier run generated this action and Dataform would still run it, but its "
                "SQL has since been removed, renamed or excluded, or could not be read.",
     .example = "rm sql/old.sql && sql2sqlx sql -o definitions --verify-only",
     .remedy = "Delete the file, or convert again with --overwrite --prune. To keep it as your "
               "own, remove its `-- source:` line and its line in .sql2sqlx-manifest.",
     .option = "--prune"},
    {.name = "VERIFY_COMPILE_ERROR",
     .severity = S2X_SEVERITY_ERROR,
     .title = "error from the Dataform compiler",
     .meaning = "Dataform rejects the project. The error may be in a file that was written by "
                "hand, since the whole project is compiled.",
     .example = "-- when another file of the project already builds sales.t\n"
                "CREATE TABLE sales.t AS SELECT 1 AS id;",
     .remedy = "Mend the file that the message names; `dataform compile` shows the whole error."},
    {.name = "VERIFY_NOT_RUN",
     .severity = S2X_SEVERITY_ERROR,
     .title = "verification that could not run",
     .meaning = "The input yields no action, the project could not be copied, or the compiler "
                "crashed, ran out of time or printed no graph. Nothing was proved.",
     .example = "sql2sqlx sql -o definitions --verify --verify-timeout 1",
     .remedy = "Run `dataform compile` on the project to see the cause. For a large project, "
               "raise --verify-timeout.",
     .option = "--verify-timeout"},
    {.name = "VERIFY_REBUILT",
     .severity = S2X_SEVERITY_NOTE,
     .title = "statement that a strategy rebuilt",
     .meaning = "Dataform builds its own statement in place of this one, so only the query and "
                "the config could be compared.",
     .example = "-- with --insert-strategy incremental\n"
                "INSERT INTO sales.log (id) SELECT id FROM sales.orders;",
     .remedy = "Read the strategy's own warning for what changes at run time."},
    {.name = "VERIFY_EDITED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "statement that a stage edited",
     .meaning = "A stage changed this statement on purpose. The project has exactly that change, "
                "but nothing shows that the statement still computes the same.",
     .example = "-- the column list becomes aliases in the query\n"
                "CREATE VIEW sales.ids (id) AS SELECT order_id FROM sales.orders;",
     .remedy = "Read the change, which the message shows."},
    {.name = "VERIFY_FELL_BACK",
     .severity = S2X_SEVERITY_NOTE,
     .title = "verified with the slower compiler",
     .meaning = "Calling @dataform/core directly gave no graph, so `dataform compile` was run. The "
                "result is as good, and takes about ten times as long.",
     .example = "-- when the `node` on PATH is older than version 18",
     .remedy = "Mend what the message names, or add `--verify-with cli` to skip the first try.",
     .option = "--verify-with cli"},
    {.name = "VERIFY_OTHER_CORE",
     .severity = S2X_SEVERITY_NOTE,
     .title = "verified with another version of Dataform",
     .meaning = "Verification uses the @dataform/core that is installed, so that it needs no "
                "network. It is not the version that " WORKFLOW_FILE " asks for.",
     .example = "dataformCoreVersion: 3.0.0",
     .remedy = "Install the project's version of @dataform/core beside the compiler."},
    {0},
};
