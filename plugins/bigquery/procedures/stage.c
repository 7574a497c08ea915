/* bigquery.procedures: puts the body of a procedure in the place of its only call.
 *
 *     CREATE OR REPLACE PROCEDURE d.refresh() BEGIN CREATE OR REPLACE TABLE d.t AS ...; END;
 *     CALL d.refresh();
 *
 * This happens before any file is parsed, so every strategy then sees plain statements. That early
 * there are only the tokens of each file as it was saved. So it is done only where those leave no
 * doubt: the procedure's name is in the input exactly twice, and neither file has control flow or
 * template logic.
 *
 * A file that is all one BEGIN ... END is a procedure without a name, and loses those two words. */
#include "procedures/inliner.h"
#include "stages.h"

enum { DEEPEST_CALL = 16 };

/* Counts where each procedure's name stands, even in a string: EXECUTE IMMEDIATE may run that. */
static void count_uses(const call_inliner *inliner, s2x_text text) {
    s2x_context *context = inliner->context;
    s2x_tokens tokens = s2x_lex_text(context, text, false);
    for (const s2x_token *token = tokens.items; token->kind != S2X_TOKEN_END; token++) {
        for (uint32_t start = token->start, end = start; start < token->end; start = ++end) {
            while (end < token->end && s2x_is_word_part(text.data[end])) {
                end++;
            }
            plain_procedure *named =
                s2x_map_get(&inliner->by_leaf, s2x_text_slice(text, (s2x_span){start, end}));
            /* A table may have the same name, but no parenthesis follows it in a FROM. */
            bool may_call = token->kind == S2X_TOKEN_STRING || token[1].code == '(' ||
                            token[1].code == ';' || token[1].kind == S2X_TOKEN_END;
            if (named && may_call) {
                named->uses++;
            }
        }
    }
}

/* Whether SQL means the same in both tasks: they have the same defaults and templates. */
static bool mean_the_same(const s2x_sql_task *one, const s2x_sql_task *other) {
    return s2x_text_equal(one->default_project.text, other->default_project.text) &&
           s2x_text_equal(one->default_dataset.text, other->default_dataset.text) &&
           s2x_text_equal(s2x_text_from(one->templates), s2x_text_from(other->templates));
}

static void match_calls(const call_inliner *inliner, saved_file *file) {
    for (uint32_t index = 0; file->is_plain && index < file->calls.count; index++) {
        const plain_call *call = &file->calls.items[index];
        plain_procedure *called = s2x_map_get(&inliner->by_leaf, call->leaf);
        if (called && called->uses == 2 && called->file->is_plain &&
            s2x_text_equal(called->path, call->path) &&
            mean_the_same(file->task, called->file->task) &&
            (called->file != file || call->holder || called->end <= call->span.start)) {
            called->caller = file;
            called->holder = call->holder;
        }
    }
}

/* Variables can be declared only at the start of a script, and a body must not see its caller's. So
 * a procedure with state must be all that its file runs, and one without must be called from where
 * there is none. */
static bool may_inline(const plain_procedure *procedure) {
    uint32_t depth = 0;
    const plain_procedure *outermost = procedure;
    for (; outermost->caller && outermost->holder && depth < DEEPEST_CALL; depth++) {
        if (outermost->has_state || outermost->holder->has_state) {
            return false;
        }
        outermost = outermost->holder;
    }
    const saved_file *file = outermost->caller;
    return file && !outermost->holder && !file->has_state &&
           (!outermost->has_state || (file->statement_count == 1 && file->procedures.count <= 1 &&
                                      (!file->procedures.count || outermost->file == file)));
}

static void choose_inlined(s2x_context *context, saved_file *file) {
    for (uint32_t index = 0; index < file->procedures.count; index++) {
        plain_procedure *procedure = file->procedures.items[index];
        procedure->is_inlined = may_inline(procedure);
        if (procedure->is_inlined) {
            file->is_changed = procedure->caller->is_changed = true;
            s2x_warn(context, "PROCEDURE_INLINED", s2x_at(NULL, 0),
                     "the body of %s, from %s, takes the place of its call in %s",
                     procedure->path.data, file->task->file->path,
                     procedure->caller->task->file->path);
        }
    }
}

static s2x_status inline_procedures(s2x_context *context) {
    const s2x_run *run = context->run;
    call_inliner inliner = {context, .by_leaf = {.folded = true}, .text = {.context = context}};
    saved_file *files = S2X_SCRATCH(context, saved_file, run->file_count);
    saved_file *end = files + run->file_count;
    for (saved_file *file = files; file < end; file++) {
        file->task = run->files[file - files]->task;
        inliner_read(&inliner, file);
    }
    for (saved_file *file = files; inliner.by_leaf.count && file < end; file++) {
        if (file->text.size && !(file->task->flags & S2X_TASK_CATALOG_ONLY)) {
            count_uses(&inliner, file->text);
        }
    }
    for (saved_file *file = files; file < end; file++) {
        match_calls(&inliner, file);
    }
    for (saved_file *file = files; file < end; file++) {
        choose_inlined(context, file);
    }
    for (saved_file *file = files; file < end; file++) {
        if (file->is_changed || (file->is_plain && !s2x_span_empty(file->begin))) {
            inliner_rewrite(&inliner, file);
        }
    }
    return S2X_OK;
}

static s2x_status start(s2x_context *context) {
    bool is_on =
        s2x_option_on(context, "inline-procedures") || s2x_option_on(context, "split-scripts");
    return is_on ? S2X_OK : S2X_DECLINED;
}

static const s2x_option options[] = {
    {.name = "inline-procedures",
     .type = S2X_OPTION_SWITCH,
     .fallback = "false",
     .group = "Native",
     .help = "Put the body of a procedure with no arguments in the place of its only call"},
    {0},
};

static const s2x_code codes[] = {
    {.name = "PROCEDURE_INLINED",
     .severity = S2X_SEVERITY_NOTE,
     .title = "procedure replaced by its statements",
     .meaning =
         "The procedure has no arguments and one call, so its statements are converted where "
         "that call stood. The project neither defines nor calls it.",
     .example = "CREATE OR REPLACE PROCEDURE sales.refresh() BEGIN\n  CREATE OR REPLACE TABLE "
                "sales.t AS SELECT 1 AS n;\nEND;\nCALL sales.refresh();",
     .remedy = "Drop the procedure in BigQuery once nothing else calls it."},
    {0},
};

const s2x_stage procedures_stage = {
    .name = "bigquery.procedures",
    .summary = "Puts the body of a procedure in the place of its only call",
    .kind = S2X_STAGE_SOURCE,
    .options = options,
    .codes = codes,
    .start = start,
    .run = inline_procedures,
};
