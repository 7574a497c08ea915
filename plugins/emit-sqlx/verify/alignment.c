#include "verify/alignment.h"

static uint32_t *list_no_groups(s2x_context *context, uint32_t count) {
    uint32_t *groups = S2X_SCRATCH(context, uint32_t, count + 1);
    for (uint32_t index = 0; index <= count; index++) {
        groups[index] = NO_TOKEN;
    }
    return groups;
}

static probe_marks drop_marks_in_comments(s2x_context *context, s2x_text sql, probe_marks marks) {
    probe_marks kept = {0};
    s2x_tokens all = s2x_lex_text(context, sql, true);
    for (uint32_t index = 0; index < marks.count; index++) {
        uint32_t next = s2x_find_token(all, marks.items[index].offset);
        const s2x_token *before = next ? &all.items[next - 1] : NULL;
        if (!before || before->kind != S2X_TOKEN_COMMENT ||
            before->end < marks.items[index].offset) {
            S2X_PUSH(context, kept) = marks.items[index];
        }
    }
    return kept;
}

token_alignment *begin_alignment(s2x_context *context, expected_tokens expected, s2x_text sql,
                                 s2x_tokens actual, probe_marks marks) {
    token_alignment *both = S2X_SCRATCH(context, token_alignment, 1);
    *both = (token_alignment){
        .expected = expected,
        .sql = sql,
        .actual = actual,
        .marks = marks.count ? drop_marks_in_comments(context, sql, marks) : marks,
        .expected_groups = list_no_groups(context, expected.count),
        .actual_groups = list_no_groups(context, actual.count),
        .is_full_name = S2X_SCRATCH(context, bool, expected.count + 1),
    };
    return both;
}

void align_tokens(token_alignment *both, token_pair first, token_pair end, bool is_full_name) {
    if (!both) {
        return;
    }
    both->is_full_name[first.expected] = is_full_name;
    for (uint32_t index = first.expected; index < end.expected; index++) {
        both->expected_groups[index] = first.expected;
    }
    for (uint32_t index = first.actual; index < end.actual; index++) {
        both->actual_groups[index] = index == first.actual ? first.expected : ADDED_ALIAS;
    }
}

static void fill_groups(uint32_t *groups, uint32_t count) {
    uint32_t last = 0;
    for (uint32_t index = 0; index < count; index++) {
        groups[index] = groups[index] == NO_TOKEN ? last : groups[index];
        last = groups[index] == ADDED_ALIAS ? last : groups[index];
    }
}

void finish_alignment(token_alignment *both) {
    fill_groups(both->expected_groups, both->expected.count);
    fill_groups(both->actual_groups, both->actual.count);
}

uint32_t token_of_mark(const token_alignment *both, probe_mark mark) {
    uint32_t next = s2x_find_token(both->actual, mark.offset);
    return next ? next - 1 : NO_TOKEN;
}

uint32_t first_actual_of(const token_alignment *both, uint32_t group) {
    uint32_t index = 0;
    while (index < both->actual.count && both->actual_groups[index] != group) {
        index++;
    }
    return index;
}
