/* Lists what the user asked to read, and hands each input to the source stage that reads its
 * format. Those stages run first, so that the others, which say more about tasks, see all of them.
 */
#include "base/files.h"
#include "run/run.h"

#include <errno.h>
#include <sys/stat.h>

/* A stage that took another's place also takes its inputs. */
static bool reads(const step *reader, const char *format) {
    for (; reader; reader = reader->replaced) {
        if (reader->stage->reads && (!format || !strcmp(reader->stage->reads, format))) {
            return true;
        }
    }
    return false;
}

static s2x_status check_format(s2x_context *context, const s2x_value *format) {
    const s2x_result *result = result_of(context);
    s2x_buffer known = {.context = context};
    for (const step *each = result->steps; each < result->steps + result->step_count; each++) {
        if (reads(each, format->text)) {
            return S2X_OK;
        }
        if (each->stage->reads) {
            s2x_append_format(&known, "%s%s", known.size ? ", " : "; the formats are ",
                              each->stage->reads);
        }
    }
    return s2x_reject(context, format, "no stage of the pipeline reads '%s'%s", format->text,
                      s2x_buffer_text(&known).data);
}

static s2x_status add_input(s2x_context *context, s2x_input input, const s2x_value *format) {
    s2x_result *result = result_of(context);
    struct stat status = {0};
    if (strcmp(input.location, "-") != 0 && stat(input.location, &status)) {
        return fail_at(context, input.origin, "cannot read %s: %s", input.location,
                       strerror(errno));
    }
    input.is_folder = S_ISDIR(status.st_mode);
    input.format = format->text;
    LASTING_PUSH(context, result->inputs) = input;
    return check_format(context, format);
}

static s2x_status add_main_input(s2x_context *context) {
    s2x_result *result = result_of(context);
    const request *wanted = &result->request;
    bool is_named_dash = !wanted->as_command && !strcmp(wanted->path, "-");
    s2x_input input = {.location = is_named_dash ? "./-" : wanted->path, .prefix = ""};
    if (add_input(context, input, context->host->option(context, "from"))) {
        return S2X_FAILED;
    }
    result->input_is_folder = result->inputs.items[0].is_folder;
    if (result->input_is_folder ? wanted->needs_file : wanted->needs_folder) {
        return fail(context, "%s is %s folder", wanted->path, wanted->needs_file ? "a" : "not a");
    }
    return S2X_OK;
}

/* {path: exports/eu.json, from: scheduled-queries}: its tasks are then under "eu/". */
static s2x_status add_listed_input(s2x_context *context, const s2x_value *entry, s2x_map *names) {
    static const char *const keys[] = {"path", "from", "name"};
    const s2x_value *path = s2x_value_find(entry, "path");
    if (entry->kind == S2X_VALUE_MAP && layers_check_keys(context, entry, keys, S2X_COUNT(keys))) {
        return S2X_FAILED;
    }
    if (!path || !*path->text) {
        return fail_at(context, entry, "a source is a map such as {path: sql, from: files}");
    }
    const char *location = path_join(context, path_folder(context, path->source), path->text);
    const char *real = path_real(context, location);
    const char *last_part = path_name(real ? real : location);
    const s2x_value *given = s2x_value_find(entry, "name");
    const char *name =
        given ? given->text : s2x_format(context, "%.*s", (int)strcspn(last_part, "."), last_part);
    void **taken = s2x_map_slot(context, names, s2x_text_from(name));
    if (*taken || !path_stays_inside(name)) {
        return fail_at(context, entry, "the tasks of this source cannot go under '%s'; give it %s",
                       name, "a 'name' of its own");
    }
    *taken = names;
    const s2x_value *format = s2x_value_find(entry, "from");
    s2x_input input = {.location = keep_string(context, location),
                       .origin = entry,
                       .prefix = keep_string(context, s2x_format(context, "%s/", name))};
    return add_input(context, input, format ? format : &(s2x_value){.text = "files"});
}

s2x_status inputs_prepare(s2x_context *context) {
    const s2x_result *result = result_of(context);
    if (result->request.is_in_memory) {
        return S2X_OK;
    }
    const s2x_value *listed = context->host->option(context, "sources");
    if (listed && listed->kind != S2X_VALUE_LIST) {
        return fail_at(context, listed, "'sources' is a list: start each source with a dash");
    }
    if (*result->request.path && add_main_input(context)) {
        return S2X_FAILED;
    }
    s2x_map names = {0};
    for (const s2x_value *entry = listed ? listed->items : NULL; entry; entry = entry->next) {
        if (add_listed_input(context, entry, &names)) {
            return S2X_FAILED;
        }
    }
    return result->inputs.count ? S2X_OK : fail(context, "there is no input to read");
}

static s2x_status read_input(s2x_context *context, const s2x_input *input) {
    const s2x_result *result = result_of(context);
    s2x_status status = S2X_OK;
    context->input = input;
    for (const step *each = result->steps; each < result->steps + result->step_count; each++) {
        if (status != S2X_FAILED && each->active && reads(each, input->format)) {
            status = step_run(context, each);
        }
    }
    context->input = NULL;
    return status == S2X_FAILED ? status : S2X_OK;
}

static s2x_status find_tasks(s2x_context *context) {
    const s2x_result *result = result_of(context);
    for (size_t index = 0; index < result->request.source_count; index++) {
        const s2x_source *given = &result->request.sources[index];
        const char *name = given->name && *given->name ? given->name : "input.sql";
        tasks_add(context, name)->text = s2x_keep(context, given->sql);
    }
    for (uint32_t index = 0; index < result->inputs.count; index++) {
        if (read_input(context, &result->inputs.items[index])) {
            return S2X_FAILED;
        }
    }
    return tasks_list(context);
}

s2x_status inputs_read(s2x_context *context) {
    s2x_result *result = result_of(context);
    if (find_tasks(context)) {
        return S2X_FAILED;
    }
    for (const step *each = result->steps; each->stage->kind == S2X_STAGE_SOURCE; each++) {
        if (each->active && !reads(each, NULL) &&
            (step_run(context, each) == S2X_FAILED || tasks_list(context))) {
            return S2X_FAILED;
        }
    }
    if (result->sources.count && !result->run.file_count) {
        s2x_warn(context, "NO_INPUT_FILES", s2x_at(NULL, 0), "every file was left out");
    }
    result->sources_are_read = true;
    step_enter(context, NULL);
    return S2X_OK;
}
