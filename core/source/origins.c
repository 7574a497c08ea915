/* Builds, follows and composes source maps. See s2x_origin in model.h. */
#include "source/source.h"

static uint32_t length(s2x_span span) {
    return span.end - span.start;
}

static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

uint32_t origins_find(const s2x_origin *origins, uint32_t count, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (origins[middle].span.start <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

spot origins_follow(const s2x_origin *origins, uint32_t count, uint32_t offset) {
    if (!count) {
        return (spot){NULL, offset};
    }
    const s2x_origin *found = &origins[origins_find(origins, count, offset)];
    if (offset >= found->span.end && offset > found->span.start) {
        return (spot){found->document, found->from.end};
    }
    bool inside = (found->flags & S2X_ORIGIN_COPIED) && offset > found->span.start;
    return (spot){found->document, found->from.start + (inside ? offset - found->span.start : 0)};
}

/* ---- Building a map ------------------------------------------------------------------------- */

/* How much of the new text the map covers so far. */
static uint32_t covered(const origin_list *map) {
    return map->count ? map->items[map->count - 1].span.end : 0;
}

/* Says where the next `size` bytes came from. Copies that continue each other become one. */
static void extend(s2x_context *context, origin_list *map, uint32_t size, s2x_origin origin) {
    s2x_origin *last = map->count ? &map->items[map->count - 1] : NULL;
    if (last && (last->flags & origin.flags & S2X_ORIGIN_COPIED) &&
        last->document == origin.document && last->from.end == origin.from.start) {
        last->span.end += size;
        last->from.end += size;
    } else if (size) {
        origin.span = (s2x_span){covered(map), covered(map) + size};
        S2X_PUSH(context, *map) = origin;
    }
}

static void extend_made(s2x_context *context, origin_list *map, uint32_t size, s2x_span from) {
    extend(context, map, size, (s2x_origin){.from = from});
}

/* Bytes that `from` has no room for are said to come from its end. */
static void extend_copied(s2x_context *context, origin_list *map, uint32_t size, s2x_span from,
                          const s2x_document *in) {
    uint32_t copied = least(size, length(from));
    s2x_span taken = {from.start, from.start + copied};
    extend(context, map, copied,
           (s2x_origin){.from = taken, .document = in, .flags = S2X_ORIGIN_COPIED});
    extend(context, map, size - copied,
           (s2x_origin){.from = {taken.end, taken.end}, .document = in});
}

/* Bytes that no origin speaks of belong to the end of what came before them. */
static void fill_gap(s2x_context *context, origin_list *map, uint32_t end) {
    s2x_origin last = map->count ? map->items[map->count - 1] : (s2x_origin){0};
    extend(context, map, end - covered(map),
           (s2x_origin){.from = {last.from.end, last.from.end}, .document = last.document});
}

static origin_list from_origins(s2x_context *context, const s2x_rewriting *given) {
    origin_list map = {0};
    for (uint32_t index = 0; index < given->origin_count; index++) {
        const s2x_origin *origin = &given->origins[index];
        fill_gap(context, &map, origin->span.start);
        if (origin->flags & S2X_ORIGIN_COPIED) {
            extend_copied(context, &map, length(origin->span), origin->from, origin->document);
        } else {
            extend(context, &map, length(origin->span), *origin);
        }
    }
    fill_gap(context, &map, (uint32_t)given->text.size);
    return map;
}

static origin_list from_substitutions(s2x_context *context, s2x_text before,
                                      const s2x_rewriting *given) {
    origin_list map = {0};
    uint32_t reached = 0;
    for (uint32_t index = 0; index < given->substitution_count; index++) {
        const s2x_substitution *next = &given->substitutions[index];
        s2x_span between = {least(reached, next->original.start), next->original.start};
        extend_copied(context, &map, next->span.start - covered(&map), between, NULL);
        extend_made(context, &map, length(next->span), next->original);
        reached = next->original.end;
    }
    extend_copied(context, &map, (uint32_t)given->text.size - covered(&map),
                  (s2x_span){reached, (uint32_t)before.size}, NULL);
    return map;
}

/* ---- Guessing a map from the two texts ------------------------------------------------------ */

typedef struct comparison {
    s2x_context *context;
    const char *before;
    const char *after;
    origin_list map;
} comparison;

/* Adds the start that two spans share to the map, narrows both to the part that differs, and
 * returns the end that they share, as a span of the text before. */
static s2x_span trim_common(comparison *texts, s2x_span *old, s2x_span *new) {
    s2x_span whole = *old;
    while (length(*old) && length(*new) && texts->before[old->start] == texts->after[new->start]) {
        old->start++;
        new->start++;
    }
    while (length(*old) && length(*new) &&
           texts->before[old->end - 1] == texts->after[new->end - 1]) {
        old->end--;
        new->end--;
    }
    s2x_span start = {whole.start, old->start};
    extend_copied(texts->context, &texts->map, length(start), start, NULL);
    return (s2x_span){old->end, whole.end};
}

static s2x_span take_line(const char *text, s2x_span *rest) {
    const char *line_end = memchr(text + rest->start, '\n', length(*rest));
    s2x_span line = {rest->start, line_end ? (uint32_t)(line_end + 1 - text) : rest->end};
    rest->start = line.end;
    return line;
}

/* Exact for one changed stretch, and for changes that each stay within their line. */
static origin_list from_comparison(s2x_context *context, s2x_text before, s2x_text after) {
    comparison texts = {context, before.data, after.data, {0}};
    s2x_span old = {0, (uint32_t)before.size};
    s2x_span new = {0, (uint32_t)after.size};
    s2x_span ending = trim_common(&texts, &old, &new);
    while (length(new)) {
        s2x_span old_line = take_line(before.data, &old);
        s2x_span new_line = take_line(after.data, &new);
        s2x_span line_ending = trim_common(&texts, &old_line, &new_line);
        extend_made(context, &texts.map, length(new_line), old_line);
        extend_copied(context, &texts.map, length(line_ending), line_ending, NULL);
    }
    extend_copied(context, &texts.map, length(ending), ending, NULL);
    return texts.map;
}

origin_list origins_of_rewriting(s2x_context *context, s2x_text before,
                                 const s2x_rewriting *rewriting) {
    if (rewriting->origin_count) {
        return from_origins(context, rewriting);
    }
    return rewriting->substitution_count ? from_substitutions(context, before, rewriting)
                                         : from_comparison(context, before, rewriting->text);
}

/* ---- Composing two maps --------------------------------------------------------------------- */

/* A copy takes the origins of all that it copies. */
static void compose_copy(s2x_context *context, origin_list *map, s2x_span copied,
                         const s2x_origin *earlier, uint32_t earlier_count) {
    for (uint32_t index = origins_find(earlier, earlier_count, copied.start); length(copied);
         index++) {
        s2x_origin part = earlier[index];
        uint32_t size = least(copied.end, part.span.end) - copied.start;
        if (part.flags & S2X_ORIGIN_COPIED) {
            part.from.start += copied.start - part.span.start;
            part.from.end = part.from.start + size;
        }
        extend(context, map, size, part);
        copied.start += size;
    }
}

origin_list origins_compose(s2x_context *context, origin_list later, const s2x_origin *earlier,
                            uint32_t earlier_count) {
    if (!earlier_count) {
        return later;
    }
    origin_list map = {0};
    for (uint32_t index = 0; index < later.count; index++) {
        s2x_origin next = later.items[index];
        if (next.document) {
            extend(context, &map, length(next.span), next);
        } else if (next.flags & S2X_ORIGIN_COPIED) {
            compose_copy(context, &map, next.from, earlier, earlier_count);
        } else {
            spot start = origins_follow(earlier, earlier_count, next.from.start);
            spot end = origins_follow(earlier, earlier_count, next.from.end);
            bool in_one_piece = end.document == start.document && end.offset > start.offset;
            s2x_span from = {start.offset, in_one_piece ? end.offset : start.offset};
            extend(context, &map, length(next.span),
                   (s2x_origin){.from = from, .document = start.document});
        }
    }
    return map;
}
