#include "verify/expected.h"

#include <stdlib.h>

typedef struct ordered_edit {
    const s2x_edit *edit;
    uint32_t arrival;
} ordered_edit;

typedef S2X_ARRAY(ordered_edit) edit_list;

void expect_text(s2x_context *context, expected_tokens *tokens, s2x_text sql, uint32_t offset) {
    s2x_buffer copy = {.context = context};
    s2x_append_text(&copy, sql);
    s2x_text text = s2x_buffer_text(&copy);
    s2x_tokens lexed = context->host->lex(context, text, (s2x_span){0, (uint32_t)text.size}, false);
    for (const s2x_token *token = lexed.items; token->kind != S2X_TOKEN_END; token++) {
        S2X_PUSH(context, *tokens) =
            (expected_token){s2x_token_text(text, token), offset, NULL, NULL};
    }
}

static int compare_edits(const void *left_item, const void *right_item) {
    const ordered_edit *left = left_item;
    const ordered_edit *right = right_item;
    int64_t order = ((int64_t)left->edit->span.start + left->edit->span.end) -
                    ((int64_t)right->edit->span.start + right->edit->span.end);
    order = order ? order : (int64_t)left->arrival - right->arrival;
    return (order > 0) - (order < 0);
}

/* Edits never overlap, so their midpoints order them. */
static edit_list list_edits(s2x_context *context, const s2x_action *action, s2x_span span) {
    edit_list edits = {0};
    uint32_t arrival = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        if (s2x_span_holds(span, edit->span)) {
            S2X_PUSH(context, edits) = (ordered_edit){edit, arrival++};
        }
    }
    if (edits.count) {
        qsort(edits.items, edits.count, sizeof(ordered_edit), compare_edits);
    }
    return edits;
}

/* By token index, the mention that starts there. */
static const s2x_mention **place_mentions(s2x_context *context, const s2x_action *action,
                                          s2x_tokens tokens) {
    const s2x_mention **starts = S2X_SCRATCH(context, const s2x_mention *, tokens.count + 1);
    for (const s2x_mention *mention = s2x_next_mention(action, NULL); mention;
         mention = s2x_next_mention(action, mention)) {
        uint32_t index = s2x_find_token(tokens, mention->span.start);
        if (mention->object && !(mention->flags & S2X_MENTION_FIXED) &&
            !s2x_span_empty(mention->span) && tokens.items[index].start == mention->span.start) {
            starts[index] = mention;
        }
    }
    return starts;
}

expected_tokens expect_span(s2x_context *context, const s2x_action *action, s2x_span span) {
    s2x_text text = action->file->text;
    s2x_tokens source = context->host->lex(context, text, span, false);
    const s2x_mention **starts = place_mentions(context, action, source);
    edit_list edits = list_edits(context, action, span);
    expected_tokens tokens = {0};
    uint32_t next_edit = 0;
    uint32_t replaced_end = 0;
    for (uint32_t index = 0; index <= source.count; index++) {
        const s2x_token *token = &source.items[index];
        for (; next_edit < edits.count &&
               (index == source.count || edits.items[next_edit].edit->span.start <= token->start);
             next_edit++) {
            const s2x_edit *edit = edits.items[next_edit].edit;
            expect_text(context, &tokens, edit->replacement, edit->span.start);
            replaced_end = edit->span.end;
        }
        if (index < source.count && token->start >= replaced_end) {
            S2X_PUSH(context, tokens) =
                (expected_token){s2x_token_text(text, token), token->start, starts[index], NULL};
        }
    }
    return tokens;
}
