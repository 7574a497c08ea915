/* The stage bigquery.columns: column lineage, round by round. */
#include "lineage/analysis.h"
#include "stages.h"

static s2x_status analyse_task(s2x_context *context, uint32_t index, void *round) {
    analyse_unit(context, ((unit **)round)[index]);
    return S2X_OK;
}

static void publish_columns(s2x_context *context, s2x_object *object, const outline *columns) {
    for (; columns; columns = columns->next) {
        if (!columns->open) {
            s2x_column *added = context->host->add_column(context, object);
            added->name = columns->name;
            added->type = columns->type;
        }
    }
}

static s2x_status trace_columns(s2x_context *context) {
    plan order = plan_make(context);
    for (uint32_t start = 0, end = 0; start < order.unit_count; start = end) {
        while (end < order.unit_count && order.units[end]->round == order.units[start]->round) {
            end++;
        }
        s2x_status status =
            context->host->run_tasks(context, end - start, analyse_task, &order.units[start]);
        if (status != S2X_OK) {
            return status;
        }
    }
    for (uint32_t index = 0; index < context->run->object_count; index++) {
        const definition *last = order.last_definitions[index];
        publish_columns(context, context->run->objects[index], last ? last->columns : NULL);
    }
    return S2X_OK;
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
