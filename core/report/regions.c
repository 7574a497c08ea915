/* Finds where the text that a warning points at ends. */
#include "report/regions.h"

#include "base/utf8.h"

enum { LONGEST_REST = 1000 };

static void add_span(s2x_context *context, s2x_map *ends, const s2x_span *span) {
    if (!s2x_span_empty(*span)) {
        *s2x_map_slot(context, ends, S2X_KEY(span->start)) = (void *)span;
    }
}

static const s2x_map *ends_of(region_cache *cache, const s2x_file *file) {
    s2x_context *context = cache->context;
    cache->ends =
        cache->ends ? cache->ends : S2X_SCRATCH(context, s2x_map, context->run->file_count);
    s2x_map *ends = &cache->ends[file->index];
    if (ends->count) {
        return ends;
    }
    s2x_map_add(context, ends, s2x_text_from("filled")); /* even a file with no name is read once */
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        add_span(context, ends, &file->substitutions[index].span);
    }
    for (const s2x_statement *next = file->statements; next; next = next->next) {
        for (const s2x_mention *mention = next->mentions; mention; mention = mention->next) {
            add_span(context, ends, &mention->span);
        }
    }
    return ends;
}

/* Where the text that gave the byte before `end` ends: after `}}`, if that is a variable's. */
static spot written_end(const s2x_file *file, uint32_t end) {
    spot last = position_spot(file, end - 1);
    const s2x_origin *origin =
        file->origin_count
            ? &file->origins[origins_find(file->origins, file->origin_count, end - 1)]
            : NULL;
    bool whole = origin && !(origin->flags & S2X_ORIGIN_COPIED);
    last.offset += whole ? origin->from.end - origin->from.start : 1;
    return last;
}

s2x_text region_rest_of_line(s2x_text text, uint32_t offset) {
    size_t end = offset;
    while (end < text.size && text.data[end] != '\n' && text.data[end] != '\r' &&
           (end - offset < LONGEST_REST || s2x_is_continuation(text.data[end]))) {
        end++;
    }
    while (end > offset && s2x_is_space(text.data[end - 1])) {
        end--;
    }
    return (s2x_text){text.data + offset, end - offset};
}

s2x_position region_end(region_cache *cache, const finding *raised) {
    const s2x_file *file = raised->place.file;
    spot start = raised->written;
    const s2x_span *named = s2x_map_get(ends_of(cache, file), S2X_KEY(raised->place.offset));
    spot end = named ? written_end(file, named->end) : start;
    if (end.document != start.document || end.offset <= start.offset ||
        end.offset > start.document->text.size) {
        end = start;
        end.offset += (uint32_t)region_rest_of_line(start.document->text, start.offset).size;
    }
    return position_in_document(cache->context, end);
}
