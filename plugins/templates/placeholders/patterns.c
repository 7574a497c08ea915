#include "placeholders/patterns.h"

struct placeholder_pattern {
    const placeholder_pattern *next;
    s2x_pattern compiled;
};

s2x_status patterns_load(s2x_context *context, const placeholder_pattern **patterns) {
    for (const s2x_value *item = s2x_option_items(context, "placeholders"); item;
         item = item->next) {
        placeholder_pattern *added = S2X_NEW(context, placeholder_pattern, 1);
        if (s2x_pattern_load(context, item, &added->compiled)) {
            return S2X_FAILED;
        }
        if (!s2x_pattern_has_group(&added->compiled, "name") &&
            !s2x_pattern_has_group(&added->compiled, "text")) {
            return s2x_reject(context, item,
                              "'%s' must say which part is the variable's name, as "
                              "'<(?<name>[A-Z_]+)>' does",
                              item->text);
        }
        *patterns = added;
        patterns = &added->next;
    }
    return S2X_OK;
}

static s2x_status mark_matches(s2x_matcher *search, const s2x_pattern *pattern, mark_list *marks) {
    s2x_span span = {0, 0};
    s2x_status status = S2X_OK;
    while ((status = s2x_matcher_find_next(search, pattern, search->context->file->text, &span)) ==
           S2X_OK) {
        s2x_text name = s2x_matcher_group(search, "name");
        s2x_text text = name.size ? name : s2x_matcher_group(search, "text");
        if (text.size) {
            S2X_PUSH(search->context, *marks) =
                (placeholder_mark){span, text, S2X_SYNTAX_PATTERN, !name.size};
        }
    }
    return status == S2X_FAILED ? status : S2X_OK;
}

static int compare_marks(const void *left, const void *right) {
    const placeholder_mark *one = left;
    const placeholder_mark *other = right;
    if (one->span.start != other->span.start) {
        return one->span.start < other->span.start ? -1 : 1;
    }
    if (one->language != other->language) {
        return one->language < other->language ? -1 : 1;
    }
    if (one->span.end != other->span.end) {
        return one->span.end > other->span.end ? -1 : 1;
    }
    return s2x_text_compare(one->text, other->text);
}

static void drop_overlaps(mark_list *marks) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < marks->count; index++) {
        placeholder_mark next = marks->items[index];
        bool overlaps = kept && next.span.start < marks->items[kept - 1].span.end;
        if (!overlaps || next.language != S2X_SYNTAX_PATTERN) {
            kept -= overlaps; /* what an engine printed is certain */
            marks->items[kept++] = next;
        }
    }
    marks->count = kept;
}

/* `%%` is an escape only in a file that was filled in. In any other it is two percent signs. */
static void drop_lone_escapes(const template_options *options, mark_list *marks) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < marks->count; index++) {
        const placeholder_mark *next = &marks->items[index];
        if (next->language == S2X_SYNTAX_PATTERN && !next->is_escape &&
            options_find_value(options, next->text)) {
            return;
        }
    }
    for (uint32_t index = 0; index < marks->count; index++) {
        if (!marks->items[index].is_escape) {
            marks->items[kept++] = marks->items[index];
        }
    }
    marks->count = kept;
}

s2x_status patterns_mark(s2x_context *context, const template_options *options, mark_list *marks) {
    if (!options->patterns) {
        return S2X_OK;
    }
    s2x_matcher search = s2x_matcher_create(context);
    for (const placeholder_pattern *each = options->patterns; each; each = each->next) {
        if (mark_matches(&search, &each->compiled, marks)) {
            return S2X_FAILED;
        }
    }
    S2X_SORT(*marks, compare_marks);
    drop_overlaps(marks);
    drop_lone_escapes(options, marks);
    return S2X_OK;
}
