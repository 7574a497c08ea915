/* The review page, and what it says of the run as a whole. */
#include "report/review/review.h"

/* An action's own statements, or those of one that it absorbed. */
typedef struct action_part {
    const s2x_action *statements;
    uint32_t action; /* its index */
    uint32_t number; /* zero for its own */
} action_part;

typedef S2X_ARRAY(action_part) action_part_list;

/* The page before and after its data. */
extern const unsigned char review_page_head[];
extern const unsigned char review_page_tail[];

void review_add_row(s2x_buffer *out, json_t *value) {
    s2x_append(out, out->data[out->size - 1] == '[' ? "\n" : ",\n");
    report_append_json(out, value, JSON_COMPACT);
}

static json_t *describe_strings(s2x_context *context, const char *const *strings, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t index = 0; index < count; index++) {
        json_array_append_new(list, report_string(context, strings[index]));
    }
    return list;
}

static json_t *describe_verdict(s2x_context *context, const s2x_verdict *verdict) {
    if (!verdict) {
        return json_null();
    }
    return json_pack("{s:b, s:b, s:o, s:o}", "ready", verdict->ready != 0, "verified",
                     verdict->verified != 0, "sentence", report_string(context, verdict->sentence),
                     "reasons", describe_strings(context, verdict->reasons, verdict->reason_count));
}

static json_t *describe_run(s2x_context *context) {
    s2x_result *result = result_of(context);
    const s2x_totals *totals = totals_complete(result);
    json_t *figures = json_array();
    for (uint32_t index = 0; index < result->figures.count; index++) {
        const s2x_figure *figure = &result->figures.items[index];
        json_array_append_new(figures, json_pack("[o I]", report_string(context, figure->label),
                                                 (json_int_t)figure->value));
    }
    return json_pack(
        "{s:o, s:o, s:o, s:I, s:I, s:o, s:b}", "input",
        report_string(context, result->run.input_path), "verdict",
        describe_verdict(context, result->verdict), "failedGates",
        describe_strings(context, result->failed_gates.items, result->failed_gates.count), "files",
        (json_int_t)totals->files_read, "needyFiles", (json_int_t)totals->files_needing_attention,
        "figures", figures, "trialChecked", result->run.trial_checked != 0);
}

static json_t *describe_code(s2x_context *context, const s2x_code *code) {
    return json_pack("{s:s, s:s, s:b, s:o, s:o, s:o, s:o}", "name", code->name, "severity",
                     s2x_severity_name(code->severity), "blocks",
                     code->severity == S2X_SEVERITY_ERROR || code->denies_readiness, "title",
                     report_string(context, code->title), "meaning",
                     report_string(context, code->meaning), "remedy",
                     report_string(context, code->remedy), "option",
                     report_string(context, code->option));
}

static void add_codes(s2x_buffer *out) {
    const s2x_result *result = result_of(out->context);
    s2x_append(out, ",\n\"codes\": [");
    review_add_row(out, describe_code(out->context, &report_failed_file));
    for (uint32_t index = 0; index < result->causes.count; index++) {
        review_add_row(out, describe_code(out->context, result->causes.items[index].code));
    }
    s2x_append(out, "]");
}

/* Where a warning is in its file as that was saved. One about included text is at the include. */
static uint32_t saved_offset(const finding *raised) {
    const s2x_file *file = raised->place.file;
    if (!file) {
        return 0;
    }
    return raised->written.document == &source_of(file)->original.public
               ? raised->written.offset
               : position_original_offset(file, raised->place.offset);
}

/* Whether a preprocessor raised the warning and then rewrote the text, so that the warning's offset
 * is not one in the final text. */
static bool is_before_rewriting(const finding *raised) {
    spot now = position_spot(raised->place.file, raised->place.offset);
    return now.document != raised->written.document || now.offset != raised->written.offset ||
           raised->place.offset > raised->place.file->text.size;
}

static int compare_parts(const void *left, const void *right) {
    const s2x_action *one = ((const action_part *)left)->statements;
    const s2x_action *other = ((const action_part *)right)->statements;
    int order = S2X_COMPARE(one->file->index, other->file->index);
    return order ? order : S2X_COMPARE(one->first->extent.start, other->first->extent.start);
}

/* In corpus order. */
static action_part_list list_parts(s2x_context *context) {
    action_part_list parts = {0};
    for (uint32_t index = 0; index < context->run->action_count; index++) {
        const s2x_action *action = context->run->actions[index];
        uint32_t number = 0;
        if (action->file) {
            S2X_PUSH(context, parts) = (action_part){action, index, number++};
        }
        for (const s2x_action *other = action->rework->absorbed; other; other = other->next) {
            S2X_PUSH(context, parts) = (action_part){other, index, number++};
        }
    }
    S2X_SORT(parts, compare_parts);
    return parts;
}

/* Whether an action starts at or before the place of a warning. */
static bool starts_by(const s2x_action *action, const finding *raised) {
    const s2x_file *file = raised->place.file;
    if (action->file != file) {
        return action->file->index < file->index;
    }
    uint32_t start = action->first->extent.start;
    return start && is_before_rewriting(raised)
               ? position_original_offset(file, start) <= saved_offset(raised)
               : start <= raised->place.offset;
}

/* The part that a warning is about, or NULL. */
static const action_part *find_part(const action_part_list *parts, const finding *raised) {
    uint32_t after = 0;
    for (uint32_t high = raised->place.file ? parts->count : 0; after < high;) {
        uint32_t middle = after + (high - after) / 2;
        if (starts_by(parts->items[middle].statements, raised)) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    const action_part *found = after ? &parts->items[after - 1] : NULL;
    return found && found->statements->file == raised->place.file ? found : NULL;
}

static json_t *describe_finding(s2x_context *context, const finding *raised,
                                const action_part *part) {
    return json_pack("[s s o I b I I I]", raised->code->name, raised->message,
                     report_string(context, raised->written.document->path),
                     (json_int_t)position_in_document(context, raised->written).line,
                     raised->is_repeat, part ? (json_int_t)part->action : -1,
                     part ? (json_int_t)part->number : 0, (json_int_t)saved_offset(raised));
}

static void add_findings(s2x_buffer *out) {
    s2x_context *context = out->context;
    const s2x_result *result = result_of(context);
    s2x_append(out, ",\n\"warnings\": [");
    for (uint32_t index = 0; index < result->failures.count; index++) {
        const s2x_failure *failure = &result->failures.items[index];
        review_add_row(out, json_pack("[s o o I b i i i]", report_failed_file.name,
                                      report_string(context, failure->message),
                                      report_string(context, failure->path),
                                      (json_int_t)failure->position.line, false, -1, 0, 0));
    }
    action_part_list parts = list_parts(context);
    for (uint32_t index = 0; index < result->findings.count; index++) {
        const finding *raised = result->findings.items[index];
        review_add_row(out, describe_finding(context, raised, find_part(&parts, raised)));
    }
    s2x_append(out, "]");
}

s2x_status report_as_html(s2x_buffer *out) {
    s2x_buffer data = {.context = out->context};
    s2x_append(&data, "{\"run\": ");
    report_append_json(&data, describe_run(out->context), JSON_COMPACT);
    add_codes(&data);
    add_findings(&data);
    review_add_actions(&data);
    s2x_append(&data, "}");
    s2x_append(out, (const char *)review_page_head);
    s2x_append_page_data(out, s2x_buffer_text(&data));
    s2x_append(out, (const char *)review_page_tail);
    return actor_of(out->context)->error ? S2X_FAILED : S2X_OK;
}
