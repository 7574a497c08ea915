/* The lineage plugin: one emitter that writes the lineage in the format asked for. */
#include "formats/formats.h"
#include "selection.h"

#include <time.h>

typedef struct format {
    const char *name;
    const char *path;
    void (*write)(graph *lineage, s2x_buffer *out);
} format;

static const format formats[] = {
    {"json", "lineage.json", write_json},
    {"blocks", "lineage.blocks.txt", write_blocks},
    {"dot", "lineage.dot", write_dot},
    {"mermaid", "lineage.mmd", write_mermaid},
    {"openlineage", "lineage.jsonl", write_openlineage},
    {"cypher", "lineage.cypher", write_cypher},
    {"tree", "lineage.txt", write_tree},
    {"html", "lineage.html", write_html},
};

static const s2x_code codes[] = {
    {"DIAGRAM_TOO_LARGE", S2X_SEVERITY_WARNING, "diagram that Mermaid will not draw",
     "Unless it is configured otherwise, Mermaid refuses a diagram of more than 500 edges or "
     "50,000 characters. The file is written whole all the same.",
     "sql2sqlx sql/ --pipeline lineage --format mermaid",
     "Draw a part with `--select`, as in `--select 2+mart.sales`, or use `--format html` or "
     "`--format dot`.",
     .option = "--select"},
    {0},
};

static const s2x_option options[] = {
    {.name = "format",
     .type = S2X_OPTION_TEXT,
     .fallback = "json",
     .choices = "json|blocks|dot|mermaid|openlineage|cypher|tree|html",
     .value_name = "FORMAT",
     .group = "Lineage",
     .help = "The format of the lineage."},
    {.name = "select",
     .type = S2X_OPTION_LIST,
     .value_name = "SELECTOR",
     .group = "Lineage",
     .help =
         "Show only these tables or columns, in dbt's notation: +t, t+, 2+t, sales.*, +t.column."},
    {.name = "through-filters",
     .type = S2X_OPTION_SWITCH,
     .group = "Lineage",
     .help = "Follow a selected column through filters too: what picks a table's rows affects all "
             "that reads the table."},
    {.name = "event-time",
     .type = S2X_OPTION_TEXT,
     .fallback = "1970-01-01T00:00:00Z",
     .value_name = "TIME",
     .group = "Lineage",
     .help = "The time of OpenLineage events, such as 2025-01-31T09:00:00Z."},
    {.name = "job-namespace",
     .type = S2X_OPTION_TEXT,
     .fallback = "sql2sqlx",
     .value_name = "NAME",
     .group = "Lineage",
     .help = "The namespace of OpenLineage jobs."},
    {0},
};

/* Whether `text` is a time in the form of RFC 3339: it must read, and print the same again. */
static bool is_event_time(const char *text) {
    static const char pattern[] = "%Y-%m-%dT%H:%M:%S";
    struct tm parts = {0};
    char printed[32];
    const char *zone = strptime(text, pattern, &parts);
    if (!zone || timegm(&parts) == -1 || !strftime(printed, sizeof printed, pattern, &parts) ||
        !s2x_text_equal(s2x_text_from(printed), (s2x_text){text, (size_t)(zone - text)})) {
        return false;
    }
    if (zone[0] == '.' && s2x_is_digit(zone[1])) {
        zone += 1 + strspn(zone + 1, "0123456789");
    }
    const char *end = strptime(zone, "%z", &parts);
    return end && !*end && (strcmp(zone, "Z") == 0 || (end - zone == 6 && zone[3] == ':'));
}

static s2x_status start(s2x_context *context) {
    if (s2x_option_is(context, "format", "html") && !viewer_is_built()) {
        return s2x_reject(context, context->host->option(context, "format"),
                          "this build has no viewer, because its layout library was not installed; "
                          "install npm, then configure and build again");
    }
    const s2x_value *time = context->host->option(context, "event-time");
    if (!is_event_time(time->text)) {
        return s2x_reject(context, time, "'%s' is not a time such as 2025-01-31T09:00:00Z",
                          time->text);
    }
    if (s2x_option_is(context, "format", "tree") && !s2x_option_items(context, "select")) {
        context->host->forgo(context, "columns");
    }
    return S2X_OK;
}

static void add_figures(const graph *lineage) {
    uint64_t tables = 0;
    uint64_t known = 0;
    uint64_t unknown = 0;
    for (uint32_t index = 0; index < lineage->tables.vertices.count; index++) {
        const vertex *table = lineage->tables.vertices.items[index];
        tables += table->selected && table->kind == S2X_OBJECT_TABLE;
    }
    for (uint32_t index = 0; index < lineage->flows.count; index++) {
        const column_flow *entry = &lineage->flows.items[index];
        known += entry->selected && entry->flow->kind != S2X_FLOW_UNKNOWN;
        unknown += entry->selected && entry->flow->kind == S2X_FLOW_UNKNOWN;
    }
    uint64_t bare_queries = 0;
    for (uint32_t index = 0; index < lineage->steps.count; index++) {
        const lineage_step *current = &lineage->steps.items[index];
        const s2x_lineage *traced = current->statement->lineage;
        known += traced ? traced->omitted_known : 0;
        unknown += traced ? traced->omitted_unknown : 0;
        bare_queries += current->selected && current->statement->kind == S2X_STATEMENT_QUERY &&
                        !current->statement->outer && !current->writes.count;
    }
    s2x_context *context = lineage->context;
    context->host->add_figure(context, "lineage_tables", "tables in the lineage", tables);
    context->host->add_figure(context, "lineage_column_edges", "column edges", known);
    context->host->add_figure(context, "lineage_unknown_columns", "unknown column sources",
                              unknown);
    context->host->add_figure(context, "lineage_bare_queries", "queries with no destination",
                              bare_queries);
}

static s2x_status emit(s2x_context *context) {
    graph *lineage = graph_build(context);
    const s2x_value *selectors = s2x_option_items(context, "select");
    bool through_filters =
        s2x_option_on(context, "through-filters") || s2x_option_is(context, "format", "html");
    s2x_status status = selectors ? graph_select(lineage, selectors, through_filters) : S2X_OK;
    if (status != S2X_OK) {
        return status;
    }
    add_figures(lineage);
    const format *chosen = formats;
    while (!s2x_option_is(context, "format", chosen->name)) {
        chosen++; /* the host has checked the choice */
    }
    s2x_buffer out = {.context = context};
    chosen->write(lineage, &out);
    return context->host->write(context, chosen->path, s2x_buffer_text(&out), NULL, 0);
}

static const s2x_stage emit_stage = {
    .name = "lineage.emit",
    .summary = "Writes the lineage of tables and columns.",
    .kind = S2X_STAGE_EMITTER,
    .options = options,
    .codes = codes,
    .needs = "objects",
    .start = start,
    .run = emit,
};

static const s2x_stage *const stages[] = {&emit_stage, NULL};

S2X_PLUGIN("lineage", SQL2SQLX_VERSION, stages)
