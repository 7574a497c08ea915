#include "verify/expected.h"

static bool ends_in_comment(const s2x_file *file, uint32_t end) {
    uint32_t index = end ? s2x_find_comment(file, end - 1) : file->comment_count;
    return index < file->comment_count && file->comments[index].start < end;
}

/* The variables whose values end within `span` of a text. */
static variable_use *list_uses(s2x_context *context, const s2x_file *file, s2x_phrase whole,
                               s2x_span span) {
    variable_use *first = NULL;
    variable_use **link = &first;
    for (uint32_t index = file ? s2x_find_substitution(file, span.start) : 0;
         index < whole.variable_count && whole.variables[index].span.end <= span.end; index++) {
        const s2x_substitution *found = &whole.variables[index];
        bool is_before = found->span.end == span.start && found->span.start < span.start;
        if (is_before || !s2x_is_variable(found) ||
            (file && ends_in_comment(file, found->span.end))) {
            continue;
        }
        *link = S2X_SCRATCH(context, variable_use, 1);
        **link = (variable_use){NULL, found, file, s2x_text_slice(whole.text, found->span),
                                found->span.end - span.start};
        link = &(*link)->next;
    }
    return first;
}

variable_use *uses_in_phrase(s2x_context *context, const s2x_phrase *phrase) {
    return list_uses(context, NULL, *phrase, (s2x_span){0, (uint32_t)phrase->text.size});
}

variable_use *uses_in_value(s2x_context *context, const s2x_file *file, s2x_text text,
                            const s2x_phrase *phrase) {
    if (phrase) {
        return uses_in_phrase(context, phrase);
    }
    uintptr_t start = file ? (uintptr_t)text.data - (uintptr_t)file->text.data : 0;
    if (!file || !text.size || start > file->text.size) {
        return NULL;
    }
    return list_uses(context, file,
                     (s2x_phrase){file->text, file->substitutions, file->substitution_count},
                     (s2x_span){(uint32_t)start, (uint32_t)(start + text.size)});
}

variable_use *uses_in_name(s2x_context *context, const s2x_mention *mention) {
    const s2x_file *file = mention->statement->action->file;
    variable_use *parts[] = {
        mention->name.project.size ? NULL : uses_in_phrase(context, &file->task->default_project),
        mention->name.dataset.size ? NULL : uses_in_phrase(context, &file->task->default_dataset),
        uses_in_value(context, file, s2x_file_slice(file, mention->span), mention->phrase),
    };
    variable_use *first = NULL;
    variable_use **link = &first;
    for (size_t index = 0; index < S2X_COUNT(parts); index++) {
        for (*link = parts[index]; *link; link = &(*link)->next) {
            (*link)->end = 0;
        }
    }
    return first;
}

/* Takes the uses that end at or before `limit` off a list. */
static variable_use *take_uses(variable_use **uses, uint32_t limit) {
    variable_use *taken = *uses;
    variable_use **link = &taken;
    while (*link && (*link)->end <= limit) {
        link = &(*link)->next;
    }
    *uses = *link;
    *link = NULL;
    return taken;
}

/* Adds a token of a text, with the uses of that text that end before the next token starts.
 * `origin` is the offset that their ends are counted from. */
static void add_token(s2x_context *context, expected_tokens *tokens, expected_token token,
                      const s2x_token *lexed, uint32_t origin, variable_use **uses) {
    uint32_t start = lexed->start - origin;
    take_uses(uses, start); /* ahead of the first token, or in one that an edit replaces */
    token.uses =
        take_uses(uses, lexed[1].kind == S2X_TOKEN_END ? UINT32_MAX : lexed[1].start - origin);
    for (variable_use *use = token.uses; use; use = use->next) {
        use->end -= start;
    }
    S2X_PUSH(context, *tokens) = token;
}

void expect_with_uses(s2x_context *context, expected_tokens *tokens, s2x_text sql, uint32_t offset,
                      variable_use *uses) {
    s2x_buffer copy = {.context = context};
    s2x_append_text(&copy, sql);
    s2x_text text = s2x_buffer_text(&copy);
    s2x_tokens lexed = s2x_lex_text(context, text, false);
    for (const s2x_token *token = lexed.items; token->kind != S2X_TOKEN_END; token++) {
        add_token(context, tokens,
                  (expected_token){s2x_token_text(text, token), offset, .is_from_edit = true},
                  token, 0, &uses);
    }
}

void expect_text(s2x_context *context, expected_tokens *tokens, s2x_text sql, uint32_t offset) {
    expect_with_uses(context, tokens, sql, offset, NULL);
}

static int compare_edits(const void *left_item, const void *right_item) {
    const ordered_edit *left = left_item;
    const ordered_edit *right = right_item;
    int order = S2X_COMPARE((uint64_t)left->edit->span.start + left->edit->span.end,
                            (uint64_t)right->edit->span.start + right->edit->span.end);
    return order ? order : S2X_COMPARE(left->arrival, right->arrival);
}

/* Edits never overlap, so their midpoints order them. Insertions at one place keep their order. */
ordered_edits list_edits(s2x_context *context, const s2x_action *action, s2x_span span) {
    ordered_edits edits = {0};
    uint32_t arrival = 0;
    for (const s2x_edit *edit = action->edits; edit; edit = edit->next) {
        if (s2x_span_holds(span, edit->span)) {
            S2X_PUSH(context, edits) = (ordered_edit){edit, arrival++};
        }
    }
    S2X_SORT(edits, compare_edits);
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
    ordered_edits edits = list_edits(context, action, span);
    variable_use *uses = uses_in_value(context, action->file, s2x_text_slice(text, span), NULL);
    expected_tokens tokens = {0};
    uint32_t next_edit = 0;
    uint32_t replaced_end = 0;
    for (uint32_t index = 0; index <= source.count; index++) {
        const s2x_token *token = &source.items[index];
        for (; next_edit < edits.count &&
               (index == source.count || edits.items[next_edit].edit->span.start <= token->start);
             next_edit++) {
            const s2x_edit *edit = edits.items[next_edit].edit;
            expect_with_uses(context, &tokens, edit->replacement, edit->span.start,
                             uses_in_value(context, action->file, edit->replacement, edit->phrase));
            replaced_end = edit->span.end;
        }
        if (index < source.count && token->start >= replaced_end) {
            expected_token kept = {s2x_token_text(text, token), token->start,
                                   .mention = starts[index]};
            add_token(context, &tokens, kept, token, span.start, &uses);
        }
    }
    return tokens;
}

expected_tokens expect_run(s2x_context *context, const s2x_file *file, expected_tokens tokens,
                           bool is_first_run) {
    if (!(file->flags & S2X_FILE_BRANCHED)) {
        return tokens;
    }
    s2x_forks forks = s2x_find_forks(file);
    expected_tokens kept = {0};
    for (uint32_t index = 0; index < tokens.count; index++) {
        const expected_token *token = &tokens.items[index];
        /* What an edit adds at the very end of a branch belongs to that branch. */
        bool ends_branch =
            token->is_from_edit && token->offset &&
            (token->offset == forks.query.first.end || token->offset == forks.query.later.end);
        if (s2x_is_in_run(&forks, token->offset - ends_branch, is_first_run)) {
            S2X_PUSH(context, kept) = *token;
        }
    }
    return kept;
}
