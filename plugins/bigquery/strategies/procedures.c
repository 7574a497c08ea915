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
#include "stages.h"
#include "syntax/cursor.h"

enum { DEEPEST_CALL = 16 };

typedef struct saved_file saved_file;

typedef struct plain_procedure {
    saved_file *file;
    s2x_text path;   /* without backticks */
    s2x_span header; /* from CREATE up to BEGIN */
    s2x_span body;   /* between BEGIN and END */
    uint32_t end;    /* of the definition, with its `;` */
    uint32_t uses;   /* how often its name stands in the input */
    bool has_state;  /* variables or temporary objects, which end with the call */
    saved_file *caller;
    struct plain_procedure *holder; /* whose body has the call, or NULL */
    bool is_inlined;
} plain_procedure;

typedef struct plain_call {
    s2x_text path;
    s2x_text leaf;
    s2x_span span;
    plain_procedure *holder;
} plain_call;

struct saved_file {
    s2x_sql_task *task;
    s2x_text text;
    const s2x_document *document;
    S2X_ARRAY(plain_procedure *) procedures;
    S2X_ARRAY(plain_call) calls;
    uint32_t statement_count; /* outside procedures, and without their definitions */
    s2x_span begin;           /* of a block that holds the whole file; or empty */
    s2x_span end;
    bool has_state;
    bool is_plain; /* it can be rewritten, and all of it is understood */
};

typedef struct call_inliner {
    s2x_context *context;
    saved_file *files;
    s2x_map by_leaf;
    s2x_buffer text; /* of the file that is being rewritten */
    S2X_ARRAY(s2x_origin) origins;
} call_inliner;

/* ---- Reading a file ------------------------------------------------------------------------- */

static bool holds(s2x_text text, const char *part) {
    size_t size = strlen(part);
    for (size_t offset = 0; offset + size <= text.size; offset++) {
        if (s2x_fold(text.data[offset]) == part[0] &&
            s2x_text_is((s2x_text){text.data + offset, size}, part)) {
            return true;
        }
    }
    return false;
}

static bool at_word(const cursor *at, const char *word) {
    return !at_end(at) && s2x_text_is(cursor_token_text(at, at->index), word);
}

static bool take_word(cursor *at, const char *word) {
    bool found = at_word(at, word);
    at->index += found;
    return found;
}

/* path "(" ")". The leaf is the word at the end of the path. */
static bool take_name_without_arguments(cursor *at, s2x_text *path, s2x_text *leaf) {
    s2x_buffer out = {.context = at->context};
    for (; !at_end(at) && peek(at) != '(' && peek(at) != ';'; at->index++) {
        s2x_text text = cursor_token_text(at, at->index);
        uint32_t quote = peek_kind(at) == S2X_TOKEN_QUOTED_NAME;
        s2x_append_text(&out, (s2x_text){text.data + quote, text.size - 2 * (size_t)quote});
    }
    *path = s2x_buffer_text(&out);
    *leaf = (s2x_text){path->data + path->size, 0};
    while (leaf->data > path->data && s2x_is_word_part(leaf->data[-1])) {
        *leaf = (s2x_text){leaf->data - 1, leaf->size + 1};
    }
    return leaf->size && take_pair(at, '(', ')');
}

static bool starts_plain_statement(const cursor *at) {
    static const char *const words[] = {"CREATE", "INSERT", "MERGE",   "DELETE", "TRUNCATE",
                                        "UPDATE", "DROP",   "ALTER",   "ASSERT", "SELECT",
                                        "WITH",   "SET",    "DECLARE", "CALL",   NULL};
    return !at_end(at) && s2x_text_is_one_of(cursor_token_text(at, at->index), words);
}

/* Takes a statement with its `;`. Returns false if it may steer the script. */
static bool take_statement(saved_file *file, cursor *at, plain_procedure *holder) {
    bool *has_state = holder ? &holder->has_state : &file->has_state;
    bool is_plain = starts_plain_statement(at);
    cursor call = *at;
    *has_state |= at_word(at, "DECLARE") || at_word(at, "SET");
    for (; !at_end(at) && peek(at) != ';'; at->index++) {
        *has_state |= at_word(at, "TEMP") || at_word(at, "TEMPORARY") || at_word(at, "_SESSION");
        is_plain &= peek_kind(at) != S2X_TOKEN_INVALID && !at_word(at, "BEGIN") &&
                    peek_kind(at) != S2X_TOKEN_SYSTEM_VARIABLE;
    }
    uint32_t end = at->index;
    take(at, ';');
    plain_call found = {.span = cursor_span(at, (s2x_token_range){call.index, at->index}),
                        .holder = holder};
    if (take_word(&call, "CALL") && take_name_without_arguments(&call, &found.path, &found.leaf) &&
        call.index == end) {
        S2X_PUSH(at->context, file->calls) = found;
    }
    return is_plain;
}

/* CREATE [OR REPLACE] PROCEDURE path "(" ")" [OPTIONS "(" ... ")"] BEGIN {statement} END [";"] */
static bool take_procedure(call_inliner *inliner, saved_file *file, cursor *at) {
    cursor next = *at;
    plain_procedure read = {.file = file};
    s2x_text leaf;
    s2x_token_range options;
    bool creates =
        take_word(&next, "CREATE") && (!take_word(&next, "OR") || take_word(&next, "REPLACE"));
    if (!creates || !take_word(&next, "PROCEDURE") || at_word(&next, "IF") ||
        !take_name_without_arguments(&next, &read.path, &leaf) ||
        (take_word(&next, "OPTIONS") && !take_group(&next, &options)) || !at_word(&next, "BEGIN")) {
        return false;
    }
    plain_procedure *procedure = S2X_SCRATCH(at->context, plain_procedure, 1);
    *procedure = read;
    procedure->header = cursor_span(at, (s2x_token_range){at->index, next.index});
    procedure->body.start = next.tokens[next.index++].end;
    while (file->is_plain && !at_word(&next, "END")) {
        file->is_plain = take_statement(file, &next, procedure);
    }
    procedure->body.end = next.tokens[next.index].start;
    file->is_plain =
        file->is_plain && take_word(&next, "END") && (take(&next, ';') || at_end(&next));
    procedure->end = next.tokens[next.index - 1].end;
    S2X_PUSH(at->context, file->procedures) = procedure;
    *s2x_map_slot(at->context, &inliner->by_leaf, leaf) = procedure;
    *at = next;
    return true;
}

/* A task that was read through the host can no longer be given another text. */
static bool read_for_rewriting(s2x_context *context, saved_file *file) {
    const s2x_sql_task *task = file->task;
    const char *encoding = s2x_option_text(context, "encoding");
    bool is_utf8 = !task->encoding && (!encoding || s2x_text_is(s2x_text_from(encoding), "utf-8"));
    return task->location && !task->text.data && !task->failure && is_utf8 &&
           !task->file->original.data && !(task->flags & (S2X_TASK_STREAM | S2X_TASK_FOLDER)) &&
           !context->host->read_text(context, task->location, &file->text);
}

/* Narrows the cursor to the statements of a BEGIN ... END that is all of the file. */
static void enter_block(saved_file *file, cursor *at) {
    cursor last = *at;
    last.index = at->end > 3 ? at->end - 1 - (at->tokens[at->end - 1].code == ';') : 0;
    if (at_word(at, "BEGIN") && at_word(&last, "END") && at->tokens[last.index - 1].code == ';' &&
        s2x_option_on(at->context, "split-scripts")) {
        file->begin = cursor_span(at, (s2x_token_range){0, 1});
        file->end = cursor_span(at, cursor_rest(&last));
        at->index = 1;
        at->end = last.index;
    }
}

static void read_file(call_inliner *inliner, saved_file *file) {
    s2x_context *context = inliner->context;
    const s2x_sql_task *task = file->task;
    bool may_rewrite = read_for_rewriting(context, file);
    if (!may_rewrite && context->host->read_task(context, file->task) == S2X_OK) {
        file->text = task->file->original;
    }
    file->is_plain = may_rewrite && !task->variant && !task->values && !task->parameters &&
                     !task->opening.text.size && !task->result && !task->flags &&
                     (holds(file->text, "procedure") || holds(file->text, "call") ||
                      holds(file->text, "begin")) &&
                     !holds(file->text, "{%") && !holds(file->text, "{#") &&
                     !holds(file->text, "end }}") && !holds(file->text, "end}}") &&
                     !holds(file->text, "end -}}");
    if (!file->is_plain) {
        return;
    }
    s2x_tokens tokens = s2x_lex_text(context, file->text, false);
    cursor at = {context, file->text, tokens.items, 0, tokens.count};
    enter_block(file, &at);
    bool may_define = s2x_span_empty(file->begin) && s2x_option_on(context, "inline-procedures");
    while (file->is_plain && !at_end(&at)) {
        if (!may_define || !take_procedure(inliner, file, &at)) {
            file->is_plain = take_statement(file, &at, NULL);
            file->statement_count++;
        }
    }
}

/* In code and in strings, which EXECUTE IMMEDIATE may run. */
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

/* ---- Deciding ------------------------------------------------------------------------------- */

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

/* ---- Rewriting ------------------------------------------------------------------------------ */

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

static void rewrite_file(call_inliner *inliner, saved_file *file) {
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

static s2x_status inline_procedures(s2x_context *context) {
    const s2x_run *run = context->run;
    call_inliner inliner = {context, S2X_SCRATCH(context, saved_file, run->file_count),
                            .by_leaf = {.folded = true}, .text = {.context = context}};
    saved_file *end = inliner.files + run->file_count;
    for (saved_file *file = inliner.files; file < end; file++) {
        file->task = run->files[file - inliner.files]->task;
        read_file(&inliner, file);
    }
    for (saved_file *file = inliner.files; inliner.by_leaf.count && file < end; file++) {
        if (file->text.size && !(file->task->flags & S2X_TASK_CATALOG_ONLY)) {
            count_uses(&inliner, file->text);
        }
    }
    for (saved_file *file = inliner.files; file < end; file++) {
        match_calls(&inliner, file);
    }
    bool *is_changed = S2X_SCRATCH(context, bool, run->file_count);
    for (saved_file *file = inliner.files; file < end; file++) {
        for (uint32_t index = 0; index < file->procedures.count; index++) {
            plain_procedure *procedure = file->procedures.items[index];
            procedure->is_inlined = may_inline(procedure);
            if (procedure->is_inlined) {
                is_changed[file - inliner.files] = is_changed[procedure->caller - inliner.files] =
                    true;
                s2x_warn(context, "PROCEDURE_INLINED", s2x_at(NULL, 0),
                         "the body of %s, from %s, takes the place of its call in %s",
                         procedure->path.data, file->task->file->path,
                         procedure->caller->task->file->path);
            }
        }
    }
    for (saved_file *file = inliner.files; file < end; file++) {
        if (is_changed[file - inliner.files] || (file->is_plain && !s2x_span_empty(file->begin))) {
            rewrite_file(&inliner, file);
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
