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

static void look_up_place(finding *raised) {
    static const document whole_run = {.public = {.path = ""}};
    if (!raised->written.document) {
        raised->written = raised->place.file
                              ? position_spot(raised->place.file, raised->place.offset)
                              : (spot){&whole_run.public, 0};
    }
}

void findings_pin(s2x_context *context) {
    const worker *self = worker_of(context);
    uint64_t now = (uint64_t)self->result->round << 32 | self->task;
    for (uint32_t index = self->findings.count;
         index-- && self->findings.items[index].moment == now;) {
        look_up_place(&self->findings.items[index]);
    }
}

static bool stands(const s2x_run *run, const finding *raised) {
    const s2x_action *draft = raised->place.draft;
    if (raised->place.file && source_of(raised->place.file)->is_dropped) {
        return false;
    }
    return !draft || (draft->index < run->action_count && run->actions[draft->index] == draft &&
                      draft->strategy == raised->draft_form);
}

static int compare_places(const void *left, const void *right) {
    const s2x_place *one = left;
    const s2x_place *other = right;
    int order =
        S2X_COMPARE(one->file ? one->file->index + 1 : 0, other->file ? other->file->index + 1 : 0);
    return order ? order : S2X_COMPARE(one->offset, other->offset);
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
    S2X_SORT(places, compare_places);
    *count = places.count;
    return places.items;
}

static int compare_spots(spot one, spot other) {
    int order =
        one.document == other.document ? 0 : strcmp(one.document->path, other.document->path);
    return order ? order : S2X_COMPARE(one.offset, other.offset);
}

static int compare_findings(const void *left, const void *right) {
    const finding *one = *(const finding *const *)left;
    const finding *other = *(const finding *const *)right;
    int order = compare_spots(one->written, other->written);
    order = order ? order : S2X_COMPARE(one->place.offset, other->place.offset);
    order = order ? order : S2X_COMPARE(one->moment, other->moment);
    return order ? order : S2X_COMPARE(one->order, other->order);
}

/* Every task of a file, and every file that includes it, may say the same about one place. `said`
 * holds the messages about that place, and the file that first gave each. */
static bool is_said_by_another(s2x_context *context, s2x_map *said, const finding *raised) {
    void **first = s2x_map_slot(context, said, s2x_text_from(raised->message));
    *first = *first ? *first : (void *)raised->place.file;
    return *first != raised->place.file;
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
    S2X_ARRAY(finding *) standing = {0};
    for (uint32_t number = 0; number < worker_count(result); number++) {
        const worker *each = worker_at(result, number);
        for (uint32_t index = 0; index < each->findings.count; index++) {
            if (stands(&result->run, &each->findings.items[index])) {
                look_up_place(&each->findings.items[index]);
                S2X_PUSH(context, standing) = &each->findings.items[index];
            }
        }
    }
    S2X_SORT(standing, compare_findings);
    result->warnings.items = S2X_NEW(context, s2x_warning, standing.count);
    s2x_map said = {0};
    for (uint32_t index = 0; index < standing.count; index++) {
        finding *raised = standing.items[index];
        if (index && compare_spots(standing.items[index - 1]->written, raised->written)) {
            said = (s2x_map){0};
        }
        raised->is_repeat = is_said_by_another(context, &said, raised);
        LASTING_PUSH(context, result->findings) = raised;
        if (!raised->is_repeat) {
            result->warnings.items[result->warnings.count++] = (s2x_warning){
                raised->code, raised->message, raised->written.document->path,
                position_in_document(context, raised->written), failed_a_check(result, raised)};
        }
    }
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

/* Takes whole characters of the failure's line from both sides of `offset`. */
static void set_excerpt(s2x_failure *failure, s2x_text text, size_t offset) {
    size_t start = offset;
    while (start && !is_line_end(text.data[start - 1]) &&
           (offset - start < EXCERPT_SIZE || s2x_is_continuation(text.data[start]))) {
        start--;
    }
    size_t end = offset;
    while (end < text.size && !is_line_end(text.data[end]) &&
           (end - offset < EXCERPT_SIZE || s2x_is_continuation(text.data[end]))) {
        end++;
    }
    failure->before = (s2x_text){text.data + start, offset - start};
    failure->after = (s2x_text){text.data + offset, end - offset};
}

/* The place alone does not say which of an export's queries, or of a file's tasks, is lost. */
static const char *describe_failure(s2x_context *context, const source *own) {
    const char *variant = own->task.variant;
    if (!variant && !strcmp(own->failure_spot.document->path, own->file.path)) {
        return own->failure;
    }
    return keep_string(context, s2x_format(context, "%s (in %s%s%s)", own->failure, own->file.path,
                                           variant ? " for " : "", variant ? variant : ""));
}

static int compare_failed(const void *left, const void *right) {
    const source *one = *(const source *const *)left;
    const source *other = *(const source *const *)right;
    int order = compare_spots(one->failure_spot, other->failure_spot);
    return order ? order : S2X_COMPARE(one->file.index, other->file.index);
}

static void gather_failures(s2x_context *context) {
    s2x_result *result = result_of(context);
    S2X_ARRAY(const source *) failed = {0};
    for (uint32_t index = 0; index < result->run.file_count; index++) {
        if (source_of(result->run.files[index])->failure) {
            S2X_PUSH(context, failed) = source_of(result->run.files[index]);
        }
    }
    S2X_SORT(failed, compare_failed);
    for (uint32_t index = 0; index < failed.count; index++) {
        spot at = failed.items[index]->failure_spot;
        s2x_failure failure = {at.document->path, describe_failure(context, failed.items[index]),
                               position_in_document(context, at), .before = {"", 0},
                               .after = {"", 0}};
        if (at.document->text.data) {
            set_excerpt(&failure, at.document->text, at.offset);
        }
        LASTING_PUSH(context, result->failures) = failure;
    }
}

void findings_gather(s2x_context *context) {
    gather_warnings(context);
    gather_failures(context);
}
