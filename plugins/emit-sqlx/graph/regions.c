/* dataform.regions: a Dataform project runs in one location, and tasks may have run in several. */
#include "graph/regions.h"

#include "stages.h"

static const char *region_of(const s2x_file *file) {
    return file->actions ? file->task->region : NULL;
}

const char *project_location(s2x_context *context) {
    const char *location = s2x_option_text(context, "default-location");
    for (uint32_t index = 0; (!location || !*location) && index < context->run->file_count;
         index++) {
        location = region_of(context->run->files[index]);
    }
    return location && *location ? location : "US";
}

static s2x_status check_regions(s2x_context *context) {
    const char *location = project_location(context);
    for (uint32_t index = 0; index < context->run->file_count; index++) {
        const s2x_file *file = context->run->files[index];
        if (region_of(file) && !s2x_text_is(s2x_text_from(region_of(file)), location)) {
            s2x_warn(context, "REGIONS_DIFFER", s2x_at_action(file->actions),
                     "this ran in %s, and the project runs in %s", region_of(file), location);
        }
    }
    return S2X_OK;
}

static const s2x_code codes[] = {
    {.name = "REGIONS_DIFFER",
     .severity = S2X_SEVERITY_WARNING,
     .title = "task from another location",
     .meaning = "Dataform runs all actions in one location, and BigQuery does not find a dataset "
                "that is in another.",
     .example = "projects/1234/locations/eu/transferConfigs/a\nprojects/1234/locations/us/"
                "transferConfigs/b",
     .remedy = "Make one project for each location.",
     .option = "--default-location LOCATION",
     .denies_readiness = true},
    {0},
};

const s2x_stage regions_stage = {
    .name = "dataform.regions",
    .summary = "Reports the tasks that ran in another location than the project will",
    .kind = S2X_STAGE_PASS,
    .codes = codes,
    .run = check_regions,
};
