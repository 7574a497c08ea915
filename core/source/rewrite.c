/* Gives a file the text that a preprocessor made, and keeps what earlier ones found: their source
 * map, and the variables whose values were copied into the new text. */
#include "base/files.h"
#include "run/run.h"

typedef S2X_ARRAY(s2x_substitution) substitution_list;

static bool fits(s2x_span span, uint32_t start, size_t end) {
    return start <= span.start && span.start <= span.end && span.end <= end;
}

static const char *find_fault(s2x_text before, const s2x_rewriting *given) {
    uint32_t reached = 0;
    for (uint32_t index = 0; index < given->substitution_count; index++) {
        const s2x_substitution *next = &given->substitutions[index];
        if (!fits(next->span, reached, given->text.size) || !fits(next->original, 0, before.size)) {
            return "its substitutions are out of order or outside the text";
        }
        reached = next->span.end;
    }
    reached = 0;
    for (uint32_t index = 0; index < given->origin_count; index++) {
        const s2x_origin *next = &given->origins[index];
        if (!fits(next->span, reached, given->text.size) ||
            !fits(next->from, 0, next->document ? next->document->text.size : before.size)) {
            return "its origins are out of order or outside their texts";
        }
        reached = next->span.end;
    }
    return NULL;
}

/* The file's substitutions that lie wholly in copied text, at their new places. A loop may copy one
 * many times. */
static substitution_list carry_over(s2x_context *context, origin_list map, bool *carried) {
    const s2x_file *file = context->file;
    substitution_list moved = {0};
    const s2x_substitution *at_last_end = NULL;
    for (const s2x_origin *copy = map.items; copy < map.items + map.count; copy++) {
        if (copy->document || !(copy->flags & S2X_ORIGIN_COPIED)) {
            continue;
        }
        const s2x_substitution *skipped = at_last_end;
        at_last_end = NULL;
        for (uint32_t index = s2x_find_substitution(file, copy->from.start);
             index < file->substitution_count &&
             file->substitutions[index].span.end <= copy->from.end;
             index++) {
            s2x_substitution next = file->substitutions[index];
            /* An empty value between two copies lies in both, and must be in the text once. */
            if (next.span.start < copy->from.start ||
                (skipped && next.span.end == copy->from.start &&
                 next.span.end == skipped->span.end)) {
                continue;
            }
            at_last_end = next.span.start == copy->from.end ? &file->substitutions[index] : NULL;
            next.span.start += copy->span.start - copy->from.start;
            next.span.end += copy->span.start - copy->from.start;
            S2X_PUSH(context, moved) = next;
            carried[index] = true;
        }
    }
    return moved;
}

static void warn_of_lost_variables(s2x_context *context, const bool *carried) {
    const s2x_file *file = context->file;
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        const s2x_substitution *lost = &file->substitutions[index];
        if (!carried[index] && lost->kind >= S2X_SUBSTITUTION_VARIABLE &&
            !(lost->flags & S2X_SUBSTITUTION_INACTIVE)) {
            s2x_warn(context, "VARIABLE_REWRITTEN", s2x_at(file, lost->span.start),
                     "%s rewrote the value of %.*s here, so another value changes nothing",
                     worker_of(context)->step->stage->name, S2X_TEXT_ARGUMENTS(lost->name));
        }
    }
}

/* From a span of the file's text to one of its `original`. */
static s2x_span span_in_original(const s2x_file *file, s2x_span span) {
    uint32_t start = position_original_offset(file, span.start);
    uint32_t end = position_original_offset(file, span.end);
    return (s2x_span){start, end > start ? end : start};
}

static bool comes_first(s2x_span one, s2x_span other) {
    return one.start < other.start || (one.start == other.start && one.end <= other.end);
}

static substitution_list merge_substitutions(s2x_context *context, substitution_list earlier,
                                             const s2x_rewriting *given) {
    substitution_list all = {0};
    uint32_t taken = 0;
    for (uint32_t index = 0; index < given->substitution_count; index++) {
        s2x_substitution next = given->substitutions[index];
        while (taken < earlier.count && comes_first(earlier.items[taken].span, next.span)) {
            S2X_PUSH(context, all) = earlier.items[taken++];
        }
        next.original = span_in_original(context->file, next.original);
        next.name = next.name.size ? s2x_keep(context, next.name) : next.name;
        S2X_PUSH(context, all) = next;
    }
    while (taken < earlier.count) {
        S2X_PUSH(context, all) = earlier.items[taken++];
    }
    return all;
}

/* For each origin, how far the file's own text had got. For included text, that is where the
 * include stands. NULL if nothing is included. */
static const uint32_t *find_include_offsets(s2x_context *context, origin_list map) {
    uint32_t *offsets = NULL;
    uint32_t reached = 0;
    for (uint32_t index = 0; index < map.count; index++) {
        if (map.items[index].document) {
            offsets = offsets ? offsets : S2X_NEW(context, uint32_t, map.count);
            offsets[index] = reached;
        } else {
            reached = map.items[index].from.end;
        }
    }
    return offsets;
}

s2x_status rewrite_file(s2x_context *context, const s2x_rewriting *rewriting) {
    s2x_file *file = context->file;
    if (!file || context->tokens.items) {
        return step_fail(context, "rewrite is for a preprocessor");
    }
    if (rewriting->text.size > 4 * (size_t)LARGEST_FILE) {
        return parse_refuse_file(context, 0,
                                 "preprocessing made it larger than the limit of 1 GiB");
    }
    const char *fault = find_fault(file->text, rewriting);
    if (fault) {
        return step_fail(context, fault);
    }
    origin_list map = origins_of_rewriting(context, file->text, rewriting);
    bool *carried = S2X_SCRATCH(context, bool, file->substitution_count);
    substitution_list all =
        merge_substitutions(context, carry_over(context, map, carried), rewriting);
    warn_of_lost_variables(context, carried);
    findings_pin(context);

    map = origins_compose(context, map, file->origins, file->origin_count);
    source_of(file)->include_offsets = find_include_offsets(context, map);
    file->origins = s2x_keep_bytes(context, map.items, map.count * sizeof *map.items);
    file->origin_count = map.count;
    file->substitutions = s2x_keep_bytes(context, all.items, all.count * sizeof *all.items);
    file->substitution_count = all.count;
    if (!s2x_text_equal(file->text, rewriting->text)) {
        file->text = s2x_keep(context, rewriting->text);
    }
    worker_of(context)->before_preprocessor = *file;
    return S2X_OK;
}
