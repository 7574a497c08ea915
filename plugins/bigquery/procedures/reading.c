/* Finds the procedures that a saved file defines and calls, and whether it is plain enough to be
 * rewritten. */
#include "procedures/inliner.h"

/* Whether `part`, which is in small letters, stands anywhere in a text, in any case. */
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

/* Reads the file itself, because a task that the host has read can no longer be given another text.
 * That is possible only for a UTF-8 file on disk. */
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

/* A test that is cheaper than lexing, and that most files fail. */
static bool may_have_procedure(s2x_text text) {
    return holds(text, "procedure") || holds(text, "call") || holds(text, "begin");
}

/* A tag or a comment of Jinja, or the end of a block in a Go template. */
static bool may_have_logic(s2x_text text) {
    return holds(text, "{%") || holds(text, "{#") || holds(text, "end }}") ||
           holds(text, "end}}") || holds(text, "end -}}");
}

void inliner_read(call_inliner *inliner, saved_file *file) {
    s2x_context *context = inliner->context;
    const s2x_sql_task *task = file->task;
    bool may_rewrite = read_for_rewriting(context, file);
    if (!may_rewrite && context->host->read_task(context, file->task) == S2X_OK) {
        file->text = task->file->original;
    }
    file->is_plain = may_rewrite && !task->variant && !task->values && !task->parameters &&
                     !task->opening.text.size && !task->result && !task->flags &&
                     may_have_procedure(file->text) && !may_have_logic(file->text);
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
