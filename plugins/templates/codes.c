/* The warnings about templates and parameters. */
#include "stages.h"

const s2x_code template_codes[] = {
    {.name = "TEMPLATE_DETECTED",
     .severity = S2X_SEVERITY_ERROR,
     .title = "template syntax that is not turned on",
     .meaning =
         "The file holds a placeholder, and `templates` does not list its syntax. In code or a "
         "name, the file is kept whole as a disabled operation. In a string, it stays text.",
     .example = "SELECT * FROM {{ dataset }}.orders;",
     .remedy = "Turn the syntax on with `--templates`, and give values with `--var`. `--suggest` "
               "lists both.",
     .option = "--suggest"},
    {.name = "TEMPLATE_LOGIC",
     .severity = S2X_SEVERITY_ERROR,
     .title = "template logic that was not rendered",
     .meaning =
         "The template's logic lacks a value or a macro, has an error, passes a limit, or "
         "needs an engine that is not installed; the message says which. Logic in `shell` "
         "and `format` templates has no engine. The file is kept whole as a disabled action.",
     .example = "SELECT * FROM sales.orders {% if recent %} WHERE day > '2024-01-01' {% endif %};",
     .remedy = "Give values under `vars`, and macros with `template-imports`. `--suggest` lists "
               "the values. Or port the .sqlx file by hand, and remove `disabled`.",
     .option = "--var NAME=VALUE"},
    {.name = "FIRST_RUN_IGNORED",
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "first-run branch that is left out",
     .meaning = "The template calls the function that `first-run` names. Only an incremental has a "
                "first run that differs from later ones, so here the function is false.",
     .example = "SELECT * FROM raw.events {% if not is_init() %} WHERE day = @day {% endif %};",
     .remedy = "If the file adds rows to a table, give it a destination of the type incremental. "
               "Otherwise check that the branch for later runs is the one that you want."},
    {.name = "VARIABLE_UNSET",
     .severity = S2X_SEVERITY_ERROR,
     .title = "variable with no value",
     .meaning = "A placeholder has no value under `vars`. Its variable is set to UNSET_ and its "
                "name, so the SQL compiles but cannot be mistaken for right.",
     .example = "SELECT * FROM {{ dataset }}.orders;",
     .remedy = "Give it a value with `--var name=value`, or under `vars`.",
     .option = "--var NAME=VALUE"},
    {.name = "PLACEHOLDER_IN_STRING",
     .severity = S2X_SEVERITY_WARNING,
     .title = "possible placeholder left in a string",
     .meaning = "A string holds @name, {name} or ${name}, that syntax is on, and the name has no "
                "value; or it holds a form such as {0} or $name. It may be an address, a pattern "
                "or JavaScript, so it stays text.",
     .example = "SELECT 'gs://${bucket}/orders.csv' AS uri;",
     .remedy = "If it is a placeholder, write it as a plain one and give it a value with `--var "
               "name=value`.",
     .option = "--var NAME=VALUE"},
    {.name = "PLACEHOLDER_UNSET",
     .severity = S2X_SEVERITY_WARNING,
     .title = "possible placeholder left in the SQL",
     .meaning = "A pattern of `placeholders` matches here, and the name has no value. It may be "
                "SQL, such as an array subscript, so it stays as it is.",
     .example = "SELECT * FROM sales.orders LIMIT [ROWS];",
     .remedy = "If it is a placeholder, give it a value. Otherwise make the pattern narrower.",
     .option = "--var NAME=VALUE"},
    {.name = "VALUE_IS_TEXT",
     .severity = S2X_SEVERITY_WARNING,
     .title = "flag that looks like a list, and is text",
     .meaning =
         "Template logic uses a value that starts with a bracket and was given with `--var`. "
         "Such a value is text, so a loop goes through its characters, and `in` looks for "
         "part of the text.",
     .example = "sql2sqlx sql --templates jinja --var 'kinds=[buy, sell]'",
     .remedy =
         "Give the value under `vars` in a pipeline file: as a list or a map, or in quotes if "
         "it is meant to be text.",
     .harms_silently = true},
    {.name = "VALUE_PLACEHOLDER_KEPT",
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "placeholder in a value that nothing fills in",
     .meaning =
         "A value of `vars`, `parameters`, `run-date` or `run-time` holds a placeholder or a "
         "query parameter. Values are put into the SQL as they are written, so the SQL gets "
         "that very text.",
     .example = "vars: {day: '{{ ds }}'}",
     .remedy = "Write the placeholder in the SQL file itself. With Jinja, you can also put it in a "
               "file, and name that under `rendered-vars`.",
     .harms_silently = true},
    {.name = "RUN_DATE_VARIABLE",
     .needs = "edges",
     .severity = S2X_SEVERITY_WARNING,
     .title = "date that the scheduler supplied",
     .meaning = "Airflow gave this variable a new value on each run. A Dataform variable keeps the "
                "value in workflow_settings.yaml unless the run passes another. With `run-date`, "
                "this is left only where a constant is needed, as in a table's name, or where the "
                "type is not known.",
     .example = "SELECT * FROM sales.orders WHERE day = '{{ ds }}';",
     .remedy = "Set `run-date`. To show the type, write DATE '{{ ds }}', or give the table's "
               "columns with `catalog`. Otherwise pass the variable on every run, as in `dataform "
               "run --vars=ds=2025-01-31`, or in the compilation request."},
    {.name = "PARAMETER_UNSET",
     .needs = "edges",
     .severity = S2X_SEVERITY_ERROR,
     .title = "query parameter with no value",
     .meaning = "Dataform passes no query parameters, so the statement fails as it is.",
     .example = "SELECT * FROM sales.orders WHERE day = @run_date;",
     .remedy = "Give the SQL that it stands for, as in `--parameter run_date='CURRENT_DATE()'`.",
     .option = "--parameter NAME=SQL"},
    {0},
};
