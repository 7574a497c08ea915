/* Collects warnings from the workers, and at the end turns those that stand, and the failed files,
 * into lists whose order does not depend on the threads. */
#include "base/utf8.h"
#include "run/run.h"

enum { EXCERPT_SIZE = 100 };

static bool matters(const s2x_result *result, const s2x_code *code) {
    for (uint32_t index = 0; code->needs && index < result->step_count; index++) {
        if (stage_provides(result->steps[index].stage, s2x_text_from(code->needs))) {
            return true;
        }
    }
    return !code->needs;
}

void findings_warn(s2x_context *context, const char *code, s2x_place place, const char *message) {
    worker *self = worker_of(context);
    const s2x_code *row = catalog_code(self->result->session, code);
    if (!row) {
        step_fail(context, s2x_format(context, "it raised the code %s, which no plugin declares",
                                      code ? code : "NULL"));
        return;
    }
    if (!matters(self->result, row)) {
        return;
    }
    finding raised = {.code = row,
                      .message = utf8_keep_repaired(context, message),
                      .raiser = self->step,
                      .place = place,
                      .draft_form = place.draft ? place.draft->strategy : NULL,
                      .moment = (uint64_t)self->result->round << 32 | self->task,
                      .order = self->findings.count};
    LASTING_PUSH(context, self->findings) = raised;
}

static bool stands(const s2x_run *run, const finding *raised) {
    const s2x_action *draft = raised->place.draft;
    return !draft || (draft->index < run->action_count && run->actions[draft->index] == draft &&
                      draft->strategy == raised->draft_form);
}

static int compare_places(const void *left, const void *right) {
    const s2x_place *one = left;
    const s2x_place *other = right;
    int order =
        COMPARE(one->file ? one->file->index + 1 : 0, other->file ? other->file->index + 1 : 0);
    return order ? order : COMPARE(one->offset, other->offset);
}

const s2x_place *findings_list_places(s2x_context *context, const char *code, uint32_t *count) {
    s2x_result *result = result_of(context);
    S2X_ARRAY(s2x_place) places = {0};
    *count = 0;
    if (worker_of(context) != &result->main) {
        step_fail(context, "it called warned_places off the main thread");
        return NULL;
    }
    for (uint32_t number = 0; number < worker_count(result); number++) {
        const worker *each = worker_at(result, number);
        for (uint32_t index = 0; index < each->findings.count; index++) {
            const finding *raised = &each->findings.items[index];
            if (!strcmp(raised->code->name, code) && stands(&result->run, raised)) {
                S2X_PUSH(context, places) = raised->place;
            }
        }
    }
    sort_items(places.items, places.count, sizeof(s2x_place), compare_places);
    *count = places.count;
    return places.items;
}

static const char *path_of(const finding *raised) {
    return raised->place.file ? raised->place.file->path : "";
}

static int compare_findings(const void *left, const void *right) {
    const finding *one = *(const finding *const *)left;
    const finding *other = *(const finding *const *)right;
    int order = one->place.file == other->place.file ? 0 : strcmp(path_of(one), path_of(other));
    order = order ? order : COMPARE(one->place.offset, other->place.offset);
    order = order ? order : COMPARE(one->moment, other->moment);
    return order ? order : COMPARE(one->order, other->order);
}

static bool failed_a_check(const s2x_result *result, const finding *raised) {
    for (uint32_t index = 0; index < result->failed_checks.count; index++) {
        if (result->failed_checks.items[index] == raised->raiser) {
            return raised->code->severity > S2X_SEVERITY_NOTE;
        }
    }
    return false;
}

static void gather_warnings(s2x_context *context) {
    s2x_result *result = result_of(context);
    S2X_ARRAY(const finding *) standing = {0};
    for (uint32_t number = 0; number < worker_count(result); number++) {
        const worker *each = worker_at(result, number);
        for (uint32_t index = 0; index < each->findings.count; index++) {
            if (stands(&result->run, &each->findings.items[index])) {
                S2X_PUSH(context, standing) = &each->findings.items[index];
            }
        }
    }
    sort_items(standing.items, standing.count, sizeof *standing.items, compare_findings);
    s2x_warning *warnings = S2X_NEW(context, s2x_warning, standing.count);
    for (uint32_t index = 0; index < standing.count; index++) {
        const finding *raised = standing.items[index];
        warnings[index] =
            (s2x_warning){raised->code, raised->message, path_of(raised),
                          position_locate(context, raised->place.file, raised->place.offset),
                          failed_a_check(result, raised)};
    }
    result->warnings.items = warnings;
    result->warnings.count = standing.count;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

/* Takes whole characters of the failure's line from both sides of `offset`. */
static void set_excerpt(s2x_failure *failure, s2x_text text, size_t offset) {
    size_t start = offset;
    while (start && !is_line_end(text.data[start - 1]) &&
           (offset - start < EXCERPT_SIZE || utf8_continues(text.data[start]))) {
        start--;
    }
    size_t end = offset;
    while (end < text.size && !is_line_end(text.data[end]) &&
           (end - offset < EXCERPT_SIZE || utf8_continues(text.data[end]))) {
        end++;
    }
    failure->before = (s2x_text){text.data + start, offset - start};
    failure->after = (s2x_text){text.data + offset, end - offset};
}

static void gather_failures(s2x_context *context) {
    s2x_result *result = result_of(context);
    for (uint32_t index = 0; index < result->run.file_count; index++) {
        const s2x_file *file = result->run.files[index];
        const source *own = source_of(file);
        if (!own->failure) {
            continue;
        }
        s2x_failure failure = {file->path, own->failure,
                               position_in_original(context, file, own->failure_offset),
                               .before = {"", 0}, .after = {"", 0}};
        if (file->original.data) {
            set_excerpt(&failure, file->original, own->failure_offset);
        }
        LASTING_PUSH(context, result->failures) = failure;
    }
}

void findings_gather(s2x_context *context) {
    gather_warnings(context);
    gather_failures(context);
}
