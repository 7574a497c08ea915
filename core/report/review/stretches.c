/* Leads from an action's output back to its file as that was saved, through the emitter's passages
 * and then the source map. */
#include "report/review/review.h"

typedef struct mapper {
    s2x_context *context;
    const s2x_file *file;
    s2x_text written;
    stretch_list *found;
} mapper;

static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

static uint32_t most(uint32_t one, uint32_t other) {
    return one > other ? one : other;
}

/* Where `part` of an origin's span was saved. Included text is at the place of its include. */
static s2x_span saved_part(const s2x_file *file, const s2x_origin *origin, s2x_span part) {
    if (origin->document) {
        uint32_t place = position_original_offset(file, part.start);
        return (s2x_span){place, place};
    }
    if (!(origin->flags & S2X_ORIGIN_COPIED)) {
        return origin->from;
    }
    uint32_t start = origin->from.start + (part.start - origin->span.start);
    return (s2x_span){start, start + (part.end - part.start)};
}

static s2x_span overlap(s2x_span one, s2x_span other) {
    uint32_t start = most(one.start, other.start);
    return (s2x_span){start, most(start, least(one.end, other.end))};
}

/* The least span of the saved file that holds all that gave a span of its `text`. */
static s2x_span saved_span(const s2x_file *file, s2x_span span) {
    if (!file->origin_count) {
        return span;
    }
    uint32_t start = position_original_offset(file, span.start);
    s2x_span saved = {start, start};
    for (uint32_t index = origins_find(file->origins, file->origin_count, span.start);
         index < file->origin_count && file->origins[index].span.start < span.end; index++) {
        const s2x_origin *origin = &file->origins[index];
        s2x_span part = saved_part(file, origin, overlap(origin->span, span));
        saved = (s2x_span){least(saved.start, part.start), most(saved.end, part.end)};
    }
    return saved;
}

s2x_span review_saved_extent(const s2x_action *action) {
    const s2x_file *file = action->file;
    s2x_span extent = s2x_action_extent(action);
    s2x_span saved = saved_span(file, extent);
    saved.start = extent.start ? saved.start : 0;
    saved.end = extent.end < file->text.size ? saved.end : (uint32_t)file->original.size;
    return saved;
}

static void add_stretch(const mapper *map, s2x_passage stretch) {
    s2x_passage *last = map->found->count ? &map->found->items[map->found->count - 1] : NULL;
    if (last && last->kind == S2X_PASSAGE_COPIED && stretch.kind == S2X_PASSAGE_COPIED &&
        last->source.end == stretch.source.start && last->output.end == stretch.output.start) {
        last->source.end = stretch.source.end;
        last->output.end = stretch.output.end;
    } else if (!s2x_span_empty(stretch.source) || !s2x_span_empty(stretch.output)) {
        S2X_PUSH(map->context, *map->found) = stretch;
    }
}

static void add_changed(const mapper *map, s2x_passage passage) {
    passage.source = saved_span(map->file, passage.source);
    add_stretch(map, passage);
}

/* In `{% for x in ['a'] %}SUM({{ x }})`, the `a` of the output leads back to the list. It is a
 * copy, but not of the place where it stands. */
static bool is_copied_in_place(const s2x_file *file, uint32_t index) {
    const s2x_origin *origin = &file->origins[index];
    bool jumps_back = index && !origin[-1].document && origin->from.end <= origin[-1].from.start;
    return (origin->flags & S2X_ORIGIN_COPIED) && !origin->document &&
           (!jumps_back || s2x_text_has(s2x_file_slice(file, origin->span), '\n'));
}

/* The emitter copied `taken` to the offset `copy`. A template may have made it of many pieces. */
static void add_copied(const mapper *map, s2x_span taken, uint32_t copy) {
    const s2x_file *file = map->file;
    if (!file->origin_count) {
        s2x_span written = {copy, copy + (taken.end - taken.start)};
        add_stretch(map, (s2x_passage){taken, written, S2X_PASSAGE_COPIED});
        return;
    }
    for (uint32_t index = origins_find(file->origins, file->origin_count, taken.start);
         !s2x_span_empty(taken) && index < file->origin_count &&
         file->origins[index].span.start < taken.end;
         index++) {
        const s2x_origin *origin = &file->origins[index];
        s2x_span part = overlap(origin->span, taken);
        s2x_span written = {copy + (part.start - taken.start), copy + (part.end - taken.start)};
        bool copied = is_copied_in_place(file, index);
        add_stretch(map, (s2x_passage){saved_part(file, origin, part), written,
                                       copied ? S2X_PASSAGE_COPIED : STRETCH_RENDERED});
    }
}

/* Removes the first line from `rest`, and returns it with its line end. */
static s2x_span take_line(s2x_text text, s2x_span *rest) {
    const char *end = memchr(text.data + rest->start, '\n', rest->end - rest->start);
    s2x_span line = {rest->start, end ? (uint32_t)(end + 1 - text.data) : rest->end};
    rest->start = line.end;
    return line;
}

/* Marks only the middle of a line as escaped: its start and its end were copied as far as they are
 * the same in the output. */
static void add_escaped_line(const mapper *map, s2x_span taken, s2x_span written) {
    s2x_text before = s2x_file_slice(map->file, taken);
    s2x_text after = s2x_text_slice(map->written, written);
    uint32_t shorter = least((uint32_t)before.size, (uint32_t)after.size);
    uint32_t head = 0;
    uint32_t tail = 0;
    while (head < shorter && before.data[head] == after.data[head]) {
        head++;
    }
    while (head + tail < shorter &&
           before.data[before.size - tail - 1] == after.data[after.size - tail - 1]) {
        tail++;
    }
    add_copied(map, (s2x_span){taken.start, taken.start + head}, written.start);
    s2x_passage middle = {{taken.start + head, taken.end - tail},
                          {written.start + head, written.end - tail},
                          S2X_PASSAGE_ESCAPED};
    add_changed(map, middle);
    add_copied(map, (s2x_span){taken.end - tail, taken.end}, written.end - tail);
}

static bool lies_within(s2x_span span, s2x_text text) {
    return span.start <= span.end && span.end <= text.size;
}

void review_find_stretches(s2x_context *context, const s2x_action *action, s2x_text written,
                           stretch_list *found) {
    mapper map = {context, action->file, written, found};
    found->count = 0;
    for (uint32_t index = 0; action->file && index < action->passage_count; index++) {
        s2x_passage passage = action->passages[index];
        if (!lies_within(passage.source, action->file->text) ||
            !lies_within(passage.output, written)) {
            continue;
        }
        if (passage.kind == S2X_PASSAGE_COPIED) {
            add_copied(&map, passage.source, passage.output.start);
        } else if (passage.kind != S2X_PASSAGE_ESCAPED) {
            add_changed(&map, passage);
        } else {
            while (!s2x_span_empty(passage.source) || !s2x_span_empty(passage.output)) {
                s2x_span line = take_line(action->file->text, &passage.source);
                add_escaped_line(&map, line, take_line(written, &passage.output));
            }
        }
    }
}
