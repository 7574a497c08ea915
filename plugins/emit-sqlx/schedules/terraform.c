/* dataform.schedules: writes Terraform for the configurations with which hosted Dataform runs the
 * project: one release, and a workflow for the tag of each schedule. */
#include "stages.h"

#define FILE_NAME "schedules.tf"

typedef struct workflow {
    const s2x_sql_task *task; /* one of those with this schedule */
    bool is_enabled;          /* some action is */
} workflow;

typedef S2X_ARRAY(workflow *) workflow_list;

static const char preamble[] =
    "# Runs this project on the schedules that its SQL had. sql2sqlx wrote this file.\n"
    "# Stop the old schedules when you apply it, or each query will run twice.\n"
    "\n"
    "variable \"dataform_project\" {\n"
    "  description = \"The Google Cloud project of the Dataform repository\"\n"
    "  type        = string\n"
    "}\n"
    "\n"
    "variable \"dataform_region\" {\n"
    "  description = \"The region of the repository\"\n"
    "  type        = string\n"
    "}\n"
    "\n"
    "variable \"dataform_repository\" {\n"
    "  description = \"The name of the repository\"\n"
    "  type        = string\n"
    "}\n"
    "\n"
    "variable \"dataform_service_account\" {\n"
    "  description = \"The email address of the service account that runs the SQL\"\n"
    "  type        = string\n"
    "}\n"
    "\n"
    "variable \"dataform_branch\" {\n"
    "  description = \"The branch, tag or commit to run\"\n"
    "  type        = string\n"
    "  default     = \"main\"\n"
    "}\n";

static const char repository_arguments[] = "  provider   = google-beta\n"
                                           "  project    = var.dataform_project\n"
                                           "  region     = var.dataform_region\n"
                                           "  repository = var.dataform_repository\n"
                                           "\n";

/* In a string of HCL, ${ and %{ start code. */
static const char *hcl_string(s2x_context *context, const char *text) {
    s2x_buffer out = {.context = context};
    s2x_append_byte(&out, '"');
    for (const char *byte = text; *byte; byte++) {
        if ((unsigned char)*byte < ' ' || (strchr("$%", *byte) && strchr("$%{", byte[1]))) {
            s2x_append_format(&out, "\\u%04x", (unsigned)*byte);
        } else {
            s2x_append(&out, *byte == '"' || *byte == '\\' ? "\\" : "");
            s2x_append_byte(&out, *byte);
        }
    }
    s2x_append_byte(&out, '"');
    return s2x_buffer_text(&out).data;
}

static void append_release(s2x_buffer *out) {
    s2x_append_format(out,
                      "\n# Compiles the branch every hour. A workflow runs the latest result.\n"
                      "resource \"google_dataform_repository_release_config\" \"production\" {\n"
                      "%s"
                      "  name          = \"production\"\n"
                      "  git_commitish = var.dataform_branch\n"
                      "  cron_schedule = \"45 * * * *\"\n"
                      "  time_zone     = \"UTC\"\n"
                      "}\n",
                      repository_arguments);
}

/* A tag has only letters, digits and underscores. */
static void append_workflow(s2x_buffer *out, const workflow *each) {
    s2x_context *context = out->context;
    const s2x_sql_task *task = each->task;
    s2x_append(out, "\n");
    if (!task->cron) {
        s2x_append_format(out, "# Nothing starts this one: cron cannot say %s.\n",
                          hcl_string(context, task->schedule));
    }
    s2x_append_format(
        out,
        "resource \"google_dataform_repository_workflow_config\" \"%s\" {\n"
        "%s"
        "  name           = \"%s\"\n"
        "  release_config = google_dataform_repository_release_config.production.id\n",
        task->schedule_tag, repository_arguments, task->schedule_tag);
    if (task->cron) {
        s2x_append_format(out, "  cron_schedule  = %s\n", hcl_string(context, task->cron));
        s2x_append_format(out, "  time_zone      = %s\n",
                          hcl_string(context, task->time_zone ? task->time_zone : "UTC"));
    }
    s2x_append_format(out,
                      "%s"
                      "\n"
                      "  invocation_config {\n"
                      "    included_tags   = [\"%s\"]\n"
                      "    service_account = var.dataform_service_account\n"
                      "  }\n"
                      "}\n",
                      each->is_enabled ? "" : "  disabled       = true\n", task->schedule_tag);
}

static int compare_workflows(const void *left, const void *right) {
    return strcmp((*(workflow *const *)left)->task->schedule_tag,
                  (*(workflow *const *)right)->task->schedule_tag);
}

static workflow_list find_workflows(s2x_context *context, uint32_t *unscheduled_count) {
    workflow_list found = {0};
    s2x_map by_tag = {0};
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        const s2x_action *action = context->run->actions[index];
        if (!action->file || action->type == S2X_ACTION_DECLARATION) {
            continue;
        }
        const s2x_sql_task *task = action->file->task;
        bool is_enabled = !(action->flags & S2X_ACTION_DISABLED);
        if (!task->schedule_tag) {
            *unscheduled_count += is_enabled;
            continue;
        }
        void **slot = s2x_map_slot(context, &by_tag, s2x_text_from(task->schedule_tag));
        if (!*slot) {
            *slot = S2X_SCRATCH(context, workflow, 1);
            S2X_PUSH(context, found) = *slot;
        }
        workflow *own = *slot;
        *own = (workflow){task, own->is_enabled || is_enabled};
    }
    return found;
}

static bool any_task_has_schedule(const s2x_run *run) {
    for (uint32_t index = 0; index < run->file_count; index++) {
        if (run->files[index]->task->schedule_tag) {
            return true;
        }
    }
    return false;
}

static s2x_status write_schedules(s2x_context *context) {
    /* Without a folder, the output is printed, and must be SQLX alone. */
    if (!context->run->output_folder || !any_task_has_schedule(context->run)) {
        return S2X_OK;
    }
    uint32_t unscheduled_count = 0;
    workflow_list workflows = find_workflows(context, &unscheduled_count);
    if (!workflows.count) {
        return S2X_OK;
    }
    S2X_SORT(workflows, compare_workflows);
    s2x_buffer out = {.context = context};
    s2x_append(&out, preamble);
    append_release(&out);
    for (uint32_t index = 0; index < workflows.count; index++) {
        append_workflow(&out, workflows.items[index]);
    }
    context->host->add_figure(context, "schedules", "schedules in " FILE_NAME, workflows.count);
    if (unscheduled_count) {
        s2x_warn(context, "NO_SCHEDULE", s2x_at(NULL, 0),
                 "%u %s no schedule, so no workflow in " FILE_NAME " runs %s", unscheduled_count,
                 unscheduled_count == 1 ? "action has" : "actions have",
                 unscheduled_count == 1 ? "it" : "them");
    }
    return context->host->write(context, FILE_NAME, s2x_buffer_text(&out), NULL, 0);
}

static const s2x_code codes[] = {
    {.name = "NO_SCHEDULE",
     .severity = S2X_SEVERITY_NOTE,
     .title = "actions that no schedule runs",
     .meaning = "Some actions have a schedule and these have none, as is usual for views, routines "
                "and queries that were run on demand.",
     .example = "tasks:\n  - {path: load.sql, schedule: 0 5 * * *}",
     .remedy = "Run them once, and after each change. Or give them a `schedule` under `tasks`."},
    {0},
};

const s2x_stage schedules_stage = {
    .name = "dataform.schedules",
    .summary = "Writes Terraform that runs each schedule's tag",
    .kind = S2X_STAGE_EMITTER,
    .codes = codes,
    .needs = "timetables",
    .run = write_schedules,
};
