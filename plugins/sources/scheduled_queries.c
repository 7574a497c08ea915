/* sources.scheduled-queries: reads the transfer configurations that `bq ls --transfer_config` or
 * the REST API lists. Each scheduled query is a task, named after its display name. */
#include "exports/export.h"
#include "exports/transfers.h"
#include "formats.h"
#include "stages.h"

typedef struct listing {
    s2x_context *context;
    value_list configs;
    s2x_map names;         /* of the configurations so far */
    value_list open_pages; /* those that say that another follows */
    s2x_map finished;      /* the places whose last page is there; "" for an empty page */
} listing;

static const char *text_of(const s2x_value *map, const char *name) {
    const s2x_value *field = find_field(map, name);
    return field ? field->text : "";
}

/* Pages may overlap, and a query that is listed twice must not append its rows twice. */
static void add_config(listing *list, const s2x_value *config) {
    const char *name = text_of(config, "name");
    void **seen = s2x_map_slot(list->context, &list->names, s2x_text_from(name));
    const s2x_value *earlier = *seen;
    if (*name && earlier &&
        !strcmp(text_of(find_field(earlier, "params"), "query"),
                text_of(find_field(config, "params"), "query")) &&
        !strcmp(text_of(earlier, "displayName"), text_of(config, "displayName"))) {
        return;
    }
    *seen = (void *)config;
    S2X_PUSH(list->context, list->configs) = config;
}

/* The project and location that a page lists, as in projects/1234/locations/eu. All the pages of
 * one listing have the same. */
static s2x_text place_of_page(const s2x_value *page) {
    const s2x_value *configs = find_field(page, "transferConfigs");
    const char *name = text_of(configs ? configs->items : NULL, "name");
    const char *end = strstr(name, "/transferConfigs/");
    return (s2x_text){name, end ? (size_t)(end - name) : 0};
}

static s2x_status add_page(listing *list, const s2x_value *page) {
    const s2x_value *configs = find_field(page, "transferConfigs");
    if (configs && configs->kind != S2X_VALUE_LIST) {
        return s2x_reject(list->context, configs, "'transferConfigs' must be a list");
    }
    for (const s2x_value *config = configs ? configs->items : NULL; config; config = config->next) {
        add_config(list, config);
    }
    if (*text_of(page, "nextPageToken")) {
        S2X_PUSH(list->context, list->open_pages) = page;
    } else {
        *s2x_map_slot(list->context, &list->finished, place_of_page(page)) = list;
    }
    return S2X_OK;
}

static bool is_page(const s2x_value *value) {
    return find_field(value, "transferConfigs") || find_field(value, "nextPageToken") ||
           (value->kind == S2X_VALUE_MAP && !value->items);
}

static void warn_of_missing_pages(listing *list) {
    for (uint32_t index = list->open_pages.count; index--;) {
        const s2x_value *page = list->open_pages.items[index];
        void **finished = s2x_map_slot(list->context, &list->finished, place_of_page(page));
        if (!*finished) {
            *finished = list;
            s2x_warn(list->context, "EXPORT_INCOMPLETE", s2x_at(NULL, 0),
                     "%s has a nextPageToken, and the last page is not in the input", page->source);
        }
    }
}

/* Without their IDs, the `marts.orders` of two projects would be taken for one table. */
static void warn_of_several_projects(const listing *list) {
    const char *first = NULL;
    for (uint32_t index = 0; index < list->configs.count; index++) {
        const char *project = resource_name_part(
            list->context, text_of(list->configs.items[index], "name"), "projects");
        if (!s2x_is_digit(*project)) {
            continue;
        }
        if (first && strcmp(first, project) != 0) {
            s2x_warn(list->context, "PROJECTS_MERGED", s2x_at(NULL, 0),
                     "the queries ran in the projects %s and %s, and all will run in the default "
                     "project",
                     first, project);
            return;
        }
        first = project;
    }
}

static const char *label_of(s2x_context *context, const s2x_value *config) {
    const char *name = text_of(config, "displayName");
    return *name ? name : resource_name_part(context, text_of(config, "name"), "transferConfigs");
}

/* Queries with one display name each get their ID too, so that no path depends on their order. */
static const char **choose_stems(const listing *list) {
    s2x_context *context = list->context;
    const char **stems = S2X_SCRATCH(context, const char *, list->configs.count);
    s2x_map shared = {.folded = true};
    s2x_map seen = {.folded = true};
    for (uint32_t index = 0; index < list->configs.count; index++) {
        stems[index] = export_path_part(context, label_of(context, list->configs.items[index]));
        s2x_text stem = s2x_text_from(stems[index]);
        *s2x_map_slot(context, s2x_map_get(&seen, stem) ? &shared : &seen, stem) = stems;
    }
    for (uint32_t index = 0; index < list->configs.count; index++) {
        const char *id = resource_name_part(context, text_of(list->configs.items[index], "name"),
                                            "transferConfigs");
        if (*id && s2x_map_get(&shared, s2x_text_from(stems[index]))) {
            stems[index] =
                s2x_format(context, "%s_%.40s", stems[index], export_path_part(context, id));
        }
    }
    return stems;
}

static s2x_status read_scheduled_queries(s2x_context *context) {
    value_list values = {0};
    listing list = {.context = context};
    if (export_read(context, context->input->location, FORMAT_SCHEDULED_QUERIES, &values)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < values.count; index++) {
        if (!is_page(values.items[index])) {
            add_config(&list, values.items[index]);
        } else if (add_page(&list, values.items[index])) {
            return S2X_FAILED;
        }
    }
    if (!s2x_map_get(&list.finished, s2x_text_from(""))) {
        warn_of_missing_pages(&list);
    }
    warn_of_several_projects(&list);
    const char **stems = choose_stems(&list);
    s2x_map taken = {0};
    uint32_t query_count = 0;
    for (uint32_t index = 0; index < list.configs.count; index++) {
        const s2x_value *config = list.configs.items[index];
        export_entry entry = {context, config, .label = label_of(context, config)};
        s2x_sql_task *task = export_add_task(context, &taken, stems[index]);
        query_count += define_transfer(&entry, config, task);
        entry_settle(&entry, task);
    }
    if (!query_count) {
        s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0), "the export holds no scheduled query");
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "EXPORT_INCOMPLETE",
     .severity = S2X_SEVERITY_WARNING,
     .title = "export with pages missing",
     .meaning = "The export says that more pages follow. The queries on those are missing from the "
                "project.",
     .example = "{\"transferConfigs\": [...], \"nextPageToken\": \"abc\"}",
     .remedy =
         "Fetch the other pages. Put them all in one file, one after the other, or in one folder.",
     .denies_readiness = true},
    {.name = "PROJECTS_MERGED",
     .severity = S2X_SEVERITY_WARNING,
     .title = "scheduled queries of several projects",
     .meaning = "The export names each project by its number, which SQL cannot use. A name with no "
                "project is therefore taken to be in the default project, whichever it ran in.",
     .example =
         "projects/111/locations/us/transferConfigs/a\nprojects/222/locations/us/transferConfigs/b",
     .remedy = "Convert each project's export by itself, or replace each number in the export with "
               "the project's ID.",
     .denies_readiness = true},
    {.name = "TRANSFER_STAYS",
     .severity = S2X_SEVERITY_NOTE,
     .title = "transfer that is not a query",
     .meaning = "This transfer loads data from elsewhere, which Dataform does not do. The tables "
                "that it fills are declared where the project reads them.",
     .example = "{\"dataSourceId\": \"google_cloud_storage\", \"destinationDatasetId\": \"raw\"}",
     .remedy = "Keep the transfer running."},
    {.name = "SCHEDULE_START_ASSUMED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "interval with no known start",
     .meaning = "An interval counts from the query's first run. The export has neither a start "
                "time nor a next run, so the interval now counts from midnight, UTC.",
     .example = "{\"schedule\": \"every 24 hours\"}",
     .remedy = "If the time matters, give the task a `schedule` under `tasks`.",
     .needs = "timetables"},
    {.name = "SCHEDULE_ENDS",
     .severity = S2X_SEVERITY_WARNING,
     .title = "schedule with an end",
     .meaning = "The query does not run after a certain time, which may have passed. Its action "
                "would go on running.",
     .example = "{\"scheduleOptions\": {\"endTime\": \"2024-01-01T00:00:00Z\"}}",
     .remedy = "If the time has passed, leave the query out with `--exclude`.",
     .option = "--exclude PATTERN",
     .needs = "timetables"},
    {0},
};

const s2x_stage scheduled_queries_stage = {
    .name = "sources.scheduled-queries",
    .summary = "Reads a list of BigQuery's scheduled queries",
    .kind = S2X_STAGE_SOURCE,
    .codes = codes,
    .run = read_scheduled_queries,
    .reads = FORMAT_SCHEDULED_QUERIES,
};
