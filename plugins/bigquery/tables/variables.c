/* Where variables stand in SQL. Whatever an edit does to their values must be right for any other
 * values too. */
#include "tables/tables.h"

/* Whether a variable that has all of `flags` lies in a span, or reaches into it. */
static bool span_has(const s2x_file *file, s2x_span span, uint32_t flags) {
    for (uint32_t index = s2x_find_substitution(file, span.start);
         index < file->substitution_count && file->substitutions[index].span.start <= span.end;
         index++) {
        const s2x_substitution *use = &file->substitutions[index];
        bool overlaps =
            s2x_span_empty(use->span) || (use->span.start < span.end && use->span.end > span.start);
        if (overlaps && s2x_is_variable(use) && (use->flags & flags) == flags) {
            return true;
        }
    }
    return false;
}

bool span_has_variable(const s2x_file *file, s2x_span span) {
    return span_has(file, span, 0);
}

bool span_has_run_date(const s2x_file *file, s2x_span span) {
    return span_has(file, span, S2X_SUBSTITUTION_RUN_DATE);
}

bool edits_cut_variable(const s2x_file *file, const edit_list *edits) {
    uint32_t index = 0;
    while (index < edits->count && !s2x_is_inside_variable(file, edits->items[index].span.start) &&
           !s2x_is_inside_variable(file, edits->items[index].span.end)) {
        index++;
    }
    return index < edits->count;
}

/* The parts of a name that hold variables, with those by name: "1:raw_{env}". */
static s2x_text spell_variables(s2x_context *context, const s2x_mention *mention) {
    static const uint32_t parts[] = {S2X_PART_PROJECT, S2X_PART_DATASET, S2X_PART_LEAF};
    s2x_buffer out = {.context = context};
    s2x_walk walk = {.context = context};
    for (size_t index = 0; index < S2X_COUNT(parts); index++) {
        s2x_walk_name(&walk, mention, parts[index]);
        s2x_append_format(&out, " %zu:", index);
        for (const s2x_piece *piece; walk.variable_count && (piece = s2x_next_piece(&walk));) {
            if (piece->kind == S2X_PIECE_VARIABLE) {
                s2x_append_format(&out, "{%.*s %u}", S2X_TEXT_ARGUMENTS(piece->variable->name),
                                  piece->part);
            } else {
                s2x_append_text(&out, piece->text);
            }
        }
    }
    return s2x_buffer_text(&out);
}

bool mentions_always_agree(s2x_context *context, const s2x_mention *one, const s2x_mention *other) {
    return s2x_text_equal(spell_variables(context, one), spell_variables(context, other));
}
