/* The stage bigquery.columns: column lineage, round by round. */
#include "lineage/analysis.h"
#include "stages.h"

static void trace_unit(s2x_context *context, const unit *next, void *goal) {
    analyse_unit(context, next, next->exported ? (analysis_goal){0} : *(analysis_goal *)goal);
}

static void publish_columns(s2x_context *context, s2x_object *object, s2x_field_list columns) {
    for (uint32_t index = 0; index < columns.count; index++) {
        const s2x_field *column = columns.items[index];
        if (!field_stands_for_rest(column)) {
            s2x_column *added = context->host->add_column(context, object);
            added->name = column->name;
            added->type = column->flags & S2X_FIELD_DECLARED ? column->type : (s2x_text){0};
        }
    }
}

/* `FROM d.s, payload.items` reads no table `payload.items` if d.s has the column `payload`. An
 * action may already wait for that table, so the mention is kept, but no longer as a read. */
static void correct_array_paths(const unit *analysed) {
    for (const object_use *use = analysed->uses; use->mention; use++) {
        if (use->is_array) {
            ((s2x_mention *)use->mention)->role = S2X_ROLE_REQUIRE;
        }
    }
}

static s2x_status trace_columns(s2x_context *context) {
    analysis_goal goal = {.flows = true,
                          .tables_only = context->host->is_forgone(context, "columns"),
                          .checks = !s2x_option_is(context, "check-columns", "none")};
    analysis_plan plan = plan_make(context);
    s2x_status status = plan_analyse(context, plan.units, plan.unit_count, trace_unit, &goal);
    for (uint32_t index = 0; index < plan.unit_count; index++) {
        correct_array_paths(plan.units[index]);
    }
    for (uint32_t index = 0; index < plan.object_count && !goal.tables_only; index++) {
        const object_version *last = final_version(&plan.histories[index]);
        if (last) {
            publish_columns(context, context->run->objects[index], last->table.columns);
        }
    }
    return status;
}

static const s2x_code codes[] = {
    {.name = "COLUMNS_NOT_TRACED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "statement without column lineage",
     .meaning = "The statement has syntax that is not understood, or is past a limit. The tables "
                "that were found in it are in the lineage, and what it writes has unknown sources.",
     .example = "CREATE TABLE d.t AS SELECT TOP 5 a FROM d.s",
     .remedy =
         "Check that BigQuery accepts the statement. The rest of the lineage is not affected."},
    {0},
};

const s2x_stage columns_stage = {
    .name = "bigquery.columns",
    .summary = "Traces each written column to the columns that it comes from.",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .needs = "objects schedule",
    .provides = "columns",
    .run = trace_columns,
};
