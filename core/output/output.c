/* Takes what emitters write, and sees it to its destination. */
#include "base/files.h"
#include "run/run.h"

#define NOTHING_HELD "the result holds no outputs: the run wrote or discarded them"

const s2x_stage *output_emitter_of(s2x_context *context, const char *path) {
    const s2x_result *result = result_of(context);
    for (uint32_t index = 0; index < result->step_count; index++) {
        for (const step *each = &result->steps[index]; each; each = each->replaced) {
            const char *extension = each->stage->extension;
            if (each->active && extension && (!path || path_ends_with(path, extension))) {
                return each->stage;
            }
        }
    }
    return NULL;
}

bool output_is_generated(s2x_context *context, const char *path) {
    const char *folder = result_of(context)->destination.real_path;
    const char *real = folder && output_emitter_of(context, path) ? path_real(context, path) : NULL;
    return real && path_is_within(real, folder);
}

static bool is_read_only(s2x_context *context) {
    const s2x_session *session = result_of(context)->session;
    for (uint32_t index = 0; index < session->options.count; index++) {
        const s2x_option_info *info = &session->options.items[index]->info;
        if (info->in_pipeline && (info->option->flags & S2X_OPTION_READ_ONLY) &&
            s2x_option_on(context, info->option->name)) {
            return true;
        }
    }
    return false;
}

static delivery choose_delivery(s2x_context *context) {
    const s2x_result *result = result_of(context);
    if (result->destination.sole) {
        return HOLD;
    }
    if (s2x_option_on(context, "check")) {
        return COMPARE_WITH_FOLDER;
    }
    if (s2x_option_on(context, "dry-run") || is_read_only(context)) {
        return DISCARD;
    }
    return result->run.output_folder ? WRITE_TO_FOLDER : HOLD;
}

static bool has_outside_stage(const s2x_result *result) {
    for (uint32_t index = 0; index < result->step_count; index++) {
        if (!((const loaded_plugin *)result->steps[index].plugin)->builtin) {
            return true;
        }
    }
    return false;
}

s2x_status output_prepare(s2x_context *context) {
    s2x_result *result = result_of(context);
    destination *target = &result->destination;
    const char *folder = result->run.output_folder;
    target->keeps_texts = s2x_option_is(context, "report-format", "html");
    result->run.wants_passages = target->keeps_texts || has_outside_stage(result);
    target->lists_discards = target->keeps_texts || s2x_option_on(context, "verbose");
    target->delivery = choose_delivery(context);
    if (target->delivery == COMPARE_WITH_FOLDER || target->delivery == WRITE_TO_FOLDER) {
        return folder ? folder_open(context, target, folder)
                      : fail(context, "--check needs the folder to compare with: add -o DIR");
    }
    bool has_listed_inputs = context->host->option(context, "sources");
    if (target->delivery == HOLD && result->request.as_command &&
        (result->input_is_folder || has_listed_inputs) && output_emitter_of(context, NULL)) {
        return fail(context,
                    "%s%s: add -o DIR to say where its files go, or --dry-run to write "
                    "nothing",
                    has_listed_inputs ? "the pipeline lists sources" : result->run.input_path,
                    has_listed_inputs ? "" : " is a folder");
    }
    if (target->delivery == HOLD && result->request.as_command &&
        s2x_option_is(context, "report", "-")) {
        return fail(context, "the report and the output would both go to standard output; give "
                             "--report a file, or add -o DIR or --dry-run");
    }
    return S2X_OK;
}

static const char *check_output(s2x_context *context, const char *path, s2x_text content,
                                uint32_t flags) {
    if (content.size > UINT32_MAX) {
        return "an output is larger than 4 GiB";
    }
    bool must_be_bare = (flags & S2X_OUTPUT_BESIDE) && !(flags & S2X_OUTPUT_NESTED);
    if (!path || !path_stays_inside(path) || (must_be_bare && strchr(path, '/'))) {
        return s2x_format(context, "the path '%s' leaves the output folder", path ? path : "");
    }
    if (!strncmp(path, OWN_FILE_PREFIX, strlen(OWN_FILE_PREFIX))) {
        return s2x_format(context, "the path '%s' is reserved", path);
    }
    return NULL;
}

static s2x_status list_output(worker *self, output item) {
    output_list *own = &self->outputs;
    if (own->count == own->capacity) {
        uint32_t capacity = 2 * own->capacity + 16;
        output *grown = arena_grow(&self->output_memory, own->items, own->capacity * sizeof item,
                                   capacity * sizeof item);
        if (!grown) {
            return fail(&self->self.context, OUT_OF_MEMORY);
        }
        *own = (output_list){grown, own->count, capacity};
    }
    own->items[own->count++] = item;
    return S2X_OK;
}

/* A scaffold that looks like an action's file is left out, or a later run could prune it. */
static bool is_tracked(const s2x_stage *emitter, const char *path, uint32_t flags) {
    return emitter->extension && !(flags && path_ends_with(path, emitter->extension));
}

void output_begin(s2x_context *context) {
    result_of(context)->destination.action_paths =
        S2X_NEW(context, const char *_Atomic, context->run->action_count);
}

/* Of several files for one action, the one that a pass planned counts, or else the first by path.
 */
static void note_action_path(const char *_Atomic *noted, const s2x_action *action,
                             const char *path) {
    const char *planned = action->output_path ? action->output_path : "";
    const char *known = atomic_load(noted);
    while ((!known || !strcmp(path, planned) ||
            (strcmp(known, planned) != 0 && strcmp(path, known) < 0)) &&
           !atomic_compare_exchange_weak(noted, &known, path)) {
    }
}

const char *output_path_of(const s2x_result *result, const s2x_action *action) {
    return result->destination.action_paths ? result->destination.action_paths[action->index]
                                            : NULL;
}

s2x_status output_write(s2x_context *context, const char *path, s2x_text content,
                        const s2x_action *action, uint32_t flags) {
    worker *self = worker_of(context);
    destination *target = &self->result->destination;
    const char *problem = self->step->stage->kind == S2X_STAGE_EMITTER
                              ? check_output(context, path, content, flags)
                              : "only an emitter may write";
    if (problem) {
        return step_fail(context, problem);
    }
    path = action && action->output_path == path ? path : keep_string(context, path);
    if (action && action->index < context->run->action_count) {
        note_action_path(&target->action_paths[action->index], action, path);
    }
    if (target->delivery == DISCARD && !target->lists_discards) {
        return S2X_OK;
    }
    output item = {.path = path,
                   .action = action,
                   .flags = (uint8_t)(flags & (S2X_OUTPUT_BESIDE | S2X_OUTPUT_SCAFFOLD)),
                   .tracked = is_tracked(self->step->stage, path, flags)};
    bool needed = target->delivery == HOLD || item.flags || item.tracked;
    if (target->keeps_texts || (needed && target->delivery != DISCARD)) {
        item.content = s2x_keep(context, content).data;
        item.size = (uint32_t)content.size;
    }
    if (target->delivery == DISCARD) {
        item.state = S2X_OUTPUT_DISCARDED;
        return list_output(self, item);
    }
    if (target->delivery != HOLD && !item.flags && folder_put(context, target, &item, content)) {
        return S2X_FAILED;
    }
    return list_output(self, item);
}

static int compare_outputs(const void *left, const void *right) {
    const output *one = left;
    const output *other = right;
    int order = strcmp(one->path, other->path);
    return order ? order : (one->flags & S2X_OUTPUT_BESIDE) - (other->flags & S2X_OUTPUT_BESIDE);
}

static s2x_status sort_outputs(s2x_context *context, output_list *all) {
    S2X_SORT(*all, compare_outputs);
    for (uint32_t index = 1; index < all->count; index++) {
        if (!compare_outputs(&all->items[index - 1], &all->items[index])) {
            return fail(context, "the emitters wrote %s twice", all->items[index].path);
        }
    }
    return S2X_OK;
}

/* Joins the lists of the workers, and sorts them. */
static s2x_status gather_outputs(s2x_context *context, output_list *all) {
    s2x_result *result = result_of(context);
    size_t count = 0;
    for (uint32_t index = 0; index < worker_count(result); index++) {
        count += worker_at(result, index)->outputs.count;
    }
    all->items = S2X_NEW(context, output, count);
    for (uint32_t index = 0; index < worker_count(result); index++) {
        worker *each = worker_at(result, index);
        for (uint32_t item = 0; item < each->outputs.count; item++) {
            all->items[all->count++] = each->outputs.items[item];
        }
        arena_release(&each->output_memory);
    }
    all->capacity = all->count;
    return sort_outputs(context, all);
}

s2x_status output_commit(s2x_context *context) {
    destination *target = &result_of(context)->destination;
    if (gather_outputs(context, &target->outputs)) {
        return S2X_FAILED;
    }
    if (target->open && folder_commit(context, target)) {
        return S2X_FAILED;
    }
    if (target->conflicts) {
        const char *reason =
            keep_string(context, s2x_format(context, "%u edited file%s could not be updated",
                                            target->conflicts, target->conflicts > 1 ? "s" : ""));
        LASTING_PUSH(context, result_of(context)->failed_gates) = reason;
    }
    return S2X_OK;
}

s2x_status output_publish(s2x_context *context, void *data) {
    (void)data;
    s2x_result *result = result_of(context);
    const output_list *all = &result->destination.outputs;
    s2x_output *published = S2X_NEW(context, s2x_output, all->count);
    for (uint32_t index = 0; index < all->count; index++) {
        const output *item = &all->items[index];
        const s2x_action *action = item->action;
        published[index] =
            (s2x_output){.path = item->path,
                         .content = item->content ? output_content(item) : (s2x_text){"", 0},
                         .action_type = action ? s2x_action_type_name(action->type) : "",
                         .action_name = action && action->name ? action->name : "",
                         .source_path = action && action->file ? action->file->path : "",
                         .source_line = action && action->first ? action->first->line : 0,
                         .flags = item->flags,
                         .state = item->state};
    }
    result->outputs = published;
    return S2X_OK;
}

/* `data` is an s2x_output with a path, a content and flags. */
s2x_status output_hold(s2x_context *context, void *data) {
    const s2x_output *given = data;
    destination *target = &result_of(context)->destination;
    const char *problem = target->delivery == HOLD
                              ? check_output(context, given->path, given->content, given->flags)
                              : NOTHING_HELD;
    if (problem) {
        return fail(context, "%s", problem);
    }
    output item = {.path = keep_string(context, given->path),
                   .content = s2x_keep(context, given->content).data,
                   .size = (uint32_t)given->content.size,
                   .flags = (uint8_t)(given->flags & (S2X_OUTPUT_BESIDE | S2X_OUTPUT_SCAFFOLD)),
                   .tracked = output_emitter_of(context, NULL) != NULL};
    LASTING_PUSH(context, target->outputs) = item;
    result_of(context)->outputs = NULL;
    return S2X_OK;
}

static s2x_status deliver_held(s2x_context *context, void *data) {
    destination *target = data;
    if (sort_outputs(context, &target->outputs) || folder_open(context, target, target->path)) {
        return S2X_FAILED;
    }
    for (uint32_t index = 0; index < target->outputs.count; index++) {
        output *item = &target->outputs.items[index];
        if (!item->flags && folder_put(context, target, item, output_content(item))) {
            return S2X_FAILED;
        }
    }
    if (folder_commit(context, target)) {
        return S2X_FAILED;
    }
    return target->conflicts
               ? fail(context,
                      "%s has edited files that could not be updated; the new text of "
                      "each is beside it, in a file that ends in .new",
                      target->path)
               : S2X_OK;
}

/* The run's warnings are gathered already, so those from `first` on are added by hand. */
static void add_late_warnings(s2x_context *context, uint32_t first) {
    s2x_result *result = result_of(context);
    for (uint32_t index = first; index < result->main.findings.count; index++) {
        s2x_warning warning = {result->main.findings.items[index].code,
                               result->main.findings.items[index].message, .path = ""};
        LASTING_PUSH(context, result->warnings) = warning;
    }
}

/* `data` points to the folder's path. */
s2x_status output_write_held(s2x_context *context, void *data) {
    const destination *held = &result_of(context)->destination;
    if (held->delivery != HOLD) {
        return fail(context, NOTHING_HELD);
    }
    const char *const *folder = data;
    destination target = {.delivery = WRITE_TO_FOLDER, .path = *folder ? *folder : ""};
    target.outputs.count = held->outputs.count;
    target.outputs.items =
        s2x_keep_bytes(context, held->outputs.items, held->outputs.count * sizeof(output));
    uint32_t warned = result_of(context)->main.findings.count;
    s2x_status status = actor_protect(context, deliver_held, &target);
    output_close(&target);
    add_late_warnings(context, warned);
    return status;
}
