/* Writes a file anew with the bodies of procedures in the place of their calls. Each piece keeps
 * its origin, so that a warning still points at the file where the SQL is written. */
#include "procedures/inliner.h"

/* Appends the span `from` of a file or, if `text` is not NULL, that text in its place. */
static void append_piece(call_inliner *inliner, saved_file *file, s2x_span from, const char *text) {
    s2x_context *context = inliner->context;
    if (!file->document) {
        file->document = context->host->add_document(context, file->task->file->path, file->text);
    }
    uint32_t start = (uint32_t)inliner->text.size;
    s2x_append_text(&inliner->text, text ? s2x_text_from(text) : s2x_text_slice(file->text, from));
    if (inliner->text.size > start) {
        S2X_PUSH(context, inliner->origins) = (s2x_origin){{start, (uint32_t)inliner->text.size},
                                                           from,
                                                           file->document,
                                                           text ? 0 : S2X_ORIGIN_COPIED};
    }
}

static bool is_emptied(const saved_file *file) {
    return file->is_plain && !file->statement_count && file->procedures.count == 1 &&
           file->procedures.items[0]->is_inlined;
}

/* Its header may have a description, so it stays as a comment. */
static void append_header(call_inliner *inliner, const plain_procedure *procedure) {
    s2x_text text = procedure->file->text;
    for (uint32_t start = procedure->header.start, end = start; start < procedure->header.end;
         start = ++end) {
        while (end < procedure->header.end && text.data[end] != '\n' && text.data[end] != '\r') {
            end++;
        }
        if (end > start) {
            append_piece(inliner, procedure->file, (s2x_span){start, start}, "-- ");
            append_piece(inliner, procedure->file, (s2x_span){start, end}, NULL);
            append_piece(inliner, procedure->file, (s2x_span){end, end}, "\n");
        }
    }
}

static void append_expanded(call_inliner *inliner, saved_file *file, s2x_span span,
                            const plain_procedure *holder);

static void append_procedure(call_inliner *inliner, const plain_procedure *procedure) {
    saved_file *file = procedure->file;
    bool takes_comments = is_emptied(file);
    append_piece(inliner, file, (s2x_span){0, takes_comments ? procedure->header.start : 0}, NULL);
    append_header(inliner, procedure);
    append_expanded(inliner, file, procedure->body, procedure);
    if (takes_comments) {
        append_piece(inliner, file, (s2x_span){procedure->end, (uint32_t)file->text.size}, NULL);
    }
    append_piece(inliner, file, (s2x_span){procedure->end, procedure->end}, "\n");
}

/* A span of a file, with bodies for its calls, and without the definitions that those replace. */
static void append_expanded(call_inliner *inliner, saved_file *file, s2x_span span,
                            const plain_procedure *holder) {
    uint32_t definition = holder ? file->procedures.count : 0;
    for (uint32_t index = 0; index <= file->calls.count; index++) {
        const plain_call *call = index < file->calls.count ? &file->calls.items[index] : NULL;
        const plain_procedure *called = call ? s2x_map_get(&inliner->by_leaf, call->leaf) : NULL;
        if (call && (call->holder != holder || !called || !called->is_inlined)) {
            continue;
        }
        uint32_t stop = call ? call->span.start : span.end;
        for (; definition < file->procedures.count &&
               file->procedures.items[definition]->header.start < stop;
             definition++) {
            const plain_procedure *defined = file->procedures.items[definition];
            if (defined->is_inlined) {
                append_piece(inliner, file, (s2x_span){span.start, defined->header.start}, NULL);
                span.start = defined->end;
            }
        }
        append_piece(inliner, file, (s2x_span){span.start, stop}, NULL);
        if (call) {
            append_procedure(inliner, called);
            span.start = call->span.end;
        }
    }
}

void inliner_rewrite(call_inliner *inliner, saved_file *file) {
    s2x_context *context = inliner->context;
    s2x_sql_task *task = file->task;
    if (is_emptied(file)) {
        task->flags |= S2X_TASK_WITHDRAWN;
        return;
    }
    inliner->text.size = inliner->origins.count = 0;
    uint32_t size = (uint32_t)file->text.size;
    if (s2x_span_empty(file->begin)) {
        append_expanded(inliner, file, (s2x_span){0, size}, NULL);
    } else {
        append_piece(inliner, file, (s2x_span){0, file->begin.start}, NULL);
        append_expanded(inliner, file, (s2x_span){file->begin.end, file->end.start}, NULL);
        append_piece(inliner, file, (s2x_span){file->end.end, size}, NULL);
    }
    task->location = NULL;
    task->text = s2x_keep(context, s2x_buffer_text(&inliner->text));
    task->origin_count = inliner->origins.count;
    task->origins =
        s2x_keep_bytes(context, inliner->origins.items, task->origin_count * sizeof(s2x_origin));
}
