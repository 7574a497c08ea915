/* Runs preprocessors one after the other, and then puts a task's opening and closing around the
 * text. A preprocessor of ABI 1.0 has no `rewrite` to call: it sets the file's text and
 * substitutions itself, and may well start from `original`. */
#include "run/run.h"

static bool is_same_text(s2x_text one, s2x_text other) {
    return one.data == other.data && one.size == other.size;
}

static s2x_rewriting rewriting_in(const s2x_file *file) {
    return (s2x_rewriting){.text = file->text,
                           .substitutions = file->substitutions,
                           .substitution_count = file->substitution_count};
}

/* Puts the file's text back as it was, and applies what the stage set as a rewriting. The stage's
 * warnings, from `first_finding` on, already point into the new text. */
static s2x_status adopt_rewriting(s2x_context *context, const s2x_file *before,
                                  uint32_t first_finding) {
    worker *self = worker_of(context);
    s2x_file *file = context->file;
    s2x_rewriting made = rewriting_in(file);
    uint32_t flags = file->flags;
    *file = *before;
    file->flags = flags;
    uint32_t count = self->findings.count - first_finding;
    const finding *raised =
        s2x_keep_bytes(context, self->findings.items + first_finding, count * sizeof *raised);
    self->findings.count = first_finding;
    s2x_status status = rewrite_file(context, &made);
    for (uint32_t index = 0; index < count; index++) {
        LASTING_PUSH(context, self->findings) = raised[index];
    }
    return status;
}

/* Runs the stage again, on a file that looks as if it had been saved with the text so far. */
static s2x_status rerun_on_text(s2x_context *context, const step *preprocessor,
                                const s2x_file *before) {
    s2x_file *file = context->file;
    *file = *before;
    file->original = file->text;
    file->substitutions = NULL;
    file->substitution_count = 0;
    s2x_status status = step_run(context, preprocessor);
    file->original = before->original;
    return status;
}

s2x_status preprocess_run(s2x_context *context, const step *preprocessor) {
    worker *self = worker_of(context);
    s2x_file *file = context->file;
    uint32_t first_finding = self->findings.count;
    self->before_preprocessor = *file;
    if (step_run(context, preprocessor) == S2X_FAILED) {
        return S2X_FAILED;
    }
    /* `rewrite` brings this up to date, so a difference is one that the stage made by hand. */
    s2x_file before = self->before_preprocessor;
    bool is_first = !before.origin_count;
    if (is_same_text(file->text, before.text) &&
        (!is_first || file->substitutions == before.substitutions)) {
        return S2X_OK;
    }
    if (!is_first) {
        self->findings.count = first_finding;
        if (rerun_on_text(context, preprocessor, &before) == S2X_FAILED) {
            return S2X_FAILED;
        }
    }
    return adopt_rewriting(context, &before, first_finding);
}

/* The part of the text that a task's closing takes the place of: its final `;`, or nothing. */
static s2x_span find_closing_place(s2x_context *context) {
    const s2x_file *file = context->file;
    uint32_t size = (uint32_t)file->text.size;
    if (!(file->task->flags & S2X_TASK_CLOSES_AT_LAST_TOKEN)) {
        return (s2x_span){size, size};
    }
    s2x_tokens tokens = context->host->lex(context, file->text, (s2x_span){0, size}, false);
    const s2x_token *last = &tokens.items[tokens.count ? tokens.count - 1 : 0];
    bool is_terminator = s2x_text_is(s2x_token_text(file->text, last), ";");
    return (s2x_span){is_terminator ? last->start : last->end, last->end};
}

static s2x_origin append_copy(s2x_buffer *out, s2x_text text, s2x_span from) {
    uint32_t start = (uint32_t)out->size;
    s2x_append_text(out, s2x_text_slice(text, from));
    return (s2x_origin){{start, (uint32_t)out->size}, from, .flags = S2X_ORIGIN_COPIED};
}

s2x_status preprocess_enclose(s2x_context *context) {
    const s2x_file *file = context->file;
    const s2x_sql_task *task = file->task;
    if (!task->opening.text.size && !task->closing.text.size) {
        return S2X_OK;
    }
    s2x_span place = find_closing_place(context);
    s2x_phrase_builder out = {.text = {.context = context}};
    s2x_origin copies[2];
    s2x_append_phrase(&out, task->opening);
    copies[0] = append_copy(&out.text, file->text, (s2x_span){0, place.start});
    s2x_append_phrase(&out, task->closing);
    copies[1] =
        append_copy(&out.text, file->text, (s2x_span){place.end, (uint32_t)file->text.size});
    return rewrite_file(context, &(s2x_rewriting){.text = s2x_buffer_text(&out.text),
                                                  .substitutions = out.variables.items,
                                                  .substitution_count = out.variables.count,
                                                  .origins = copies,
                                                  .origin_count = S2X_COUNT(copies)});
}
