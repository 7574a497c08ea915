#include "engines/assembly.h"

#include <stdlib.h>

static uint32_t number_at(const json_t *list, size_t index, size_t most) {
    json_int_t number = json_integer_value(json_array_get(list, index));
    return (uint32_t)(number < 0 ? 0 : (size_t)number < most ? (size_t)number : most);
}

static const template_document *document_of(const document_set *documents, const json_t *entry) {
    uint32_t number = number_at(json_object_get(entry, "at"), 0, documents->all.count - 1);
    return &documents->all.items[number];
}

s2x_origin origin_of(const document_set *documents, const json_t *entry) {
    const json_t *at = json_object_get(entry, "at");
    const template_document *in = document_of(documents, entry);
    uint32_t end = number_at(at, 2, in->text.size);
    return (s2x_origin){.from = {number_at(at, 1, end), end}, .document = in->document};
}

void rendering_append(rendering *out, s2x_text text, s2x_origin origin) {
    if (text.size) {
        origin.span = (s2x_span){(uint32_t)out->text.size, (uint32_t)(out->text.size + text.size)};
        S2X_PUSH(out->text.context, out->origins) = origin;
        s2x_append_text(&out->text, text);
    }
}

/* The index of the origin that holds `offset`, or of the last. There must be one. */
static uint32_t find_origin(const rendering *made, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = made->origins.count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (made->origins.items[middle].span.end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

s2x_origin rendering_origin_at(const rendering *made, uint32_t offset) {
    s2x_origin origin = made->origins.items[find_origin(made, offset)];
    origin.from.start += origin.flags & S2X_ORIGIN_COPIED ? offset - origin.span.start : 0;
    return (s2x_origin){.from = {origin.from.start, origin.from.start},
                        .document = origin.document};
}

void rendering_copy(rendering *out, const rendering *from, s2x_span span) {
    uint32_t start = (uint32_t)out->text.size;
    for (uint32_t index = 0; index < from->marks.count; index++) {
        placeholder_mark mark = from->marks.items[index];
        if (s2x_span_holds(span, mark.span)) {
            mark.span.start += start - span.start;
            mark.span.end += start - span.start;
            S2X_PUSH(out->text.context, out->marks) = mark;
        }
    }
    for (uint32_t index = find_origin(from, span.start); span.start < span.end; index++) {
        s2x_origin origin = from->origins.items[index];
        uint32_t size = (span.end < origin.span.end ? span.end : origin.span.end) - span.start;
        if (origin.flags & S2X_ORIGIN_COPIED) {
            origin.from.start += span.start - origin.span.start;
            origin.from.end = origin.from.start + size;
        }
        rendering_append(out, (s2x_text){from->text.data + span.start, size}, origin);
        span.start += size;
    }
}

uint32_t rendering_add_landmark(rendering *out, s2x_origin origin) {
    rendering_append(out, s2x_text_from(" "), origin);
    return (uint32_t)out->text.size - 1;
}

static void append_folded(s2x_buffer *out, const char *word) {
    for (; word && *word; word++) {
        s2x_append_byte(out, s2x_fold(*word));
    }
}

/* The name that run_dates.h gives to a date with these steps and this format. */
static s2x_text name_date(s2x_context *context, const json_t *piece) {
    s2x_buffer name = {.context = context};
    s2x_append(&name, json_string_value(json_object_get(piece, "date")));
    s2x_text usual = {0};
    s2x_read_run_date(s2x_buffer_text(&name), &usual);
    const json_t *steps = json_object_get(piece, "steps");
    for (size_t index = 0; index < json_array_size(steps); index++) {
        const json_t *how = json_array_get(json_array_get(steps, index), 0);
        long long amount = json_integer_value(how);
        if (json_is_integer(how)) {
            s2x_append_format(&name, "_%s_%lld_", amount < 0 ? "minus" : "plus", llabs(amount));
        } else {
            s2x_append_format(&name, "_%s_of_", json_string_value(how));
        }
        append_folded(&name, json_string_value(json_array_get(json_array_get(steps, index), 1)));
        s2x_append(&name, json_is_integer(how) && llabs(amount) != 1 ? "s" : "");
    }
    s2x_text format = s2x_text_from(json_string_value(json_object_get(piece, "format")));
    if (!s2x_text_equal(format, usual)) {
        s2x_append_format(&name, "_as_%.*s", S2X_TEXT_ARGUMENTS(format));
    }
    return s2x_buffer_text(&name);
}

static void append_variable(rendering *out, s2x_text name, s2x_syntax language, s2x_origin origin) {
    s2x_context *context = out->text.context;
    uint32_t start = (uint32_t)out->text.size;
    const char *form = language == S2X_SYNTAX_GO ? "{{.%s}}" : "{{ %s }}";
    rendering_append(out, s2x_text_from(s2x_format(context, form, name.data)), origin);
    S2X_PUSH(context, out->marks) =
        (placeholder_mark){{start, (uint32_t)out->text.size}, name, language, false};
}

rendering assemble(const document_set *documents, s2x_syntax language, const json_t *pieces) {
    s2x_context *context = documents->context;
    rendering out = {.text = {.context = context}};
    for (size_t index = 0; index < json_array_size(pieces); index++) {
        const json_t *piece = json_array_get(pieces, index);
        const json_t *text = json_object_get(piece, "text");
        const char *variable = json_string_value(json_object_get(piece, "variable"));
        s2x_origin origin = origin_of(documents, piece);
        if (text) {
            rendering_append(&out, (s2x_text){json_string_value(text), json_string_length(text)},
                             origin);
        } else if (variable) {
            append_variable(&out, s2x_text_from(s2x_format(context, "%s", variable)), language,
                            origin);
        } else if (json_object_get(piece, "date")) {
            append_variable(&out, name_date(context, piece), language, origin);
        } else {
            origin.flags = S2X_ORIGIN_COPIED;
            rendering_append(&out, s2x_text_slice(document_of(documents, piece)->text, origin.from),
                             origin);
        }
    }
    return out;
}

s2x_status apply_rendering(rendering *made) {
    s2x_context *context = made->text.context;
    s2x_rewriting rewriting = {s2x_buffer_text(&made->text), made->substitutions.items,
                               made->origins.items, made->substitutions.count, made->origins.count};
    return context->host->rewrite(context, &rewriting);
}
