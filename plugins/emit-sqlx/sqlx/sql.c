/* Copies SQL into a page so that Dataform's compiler gives the same SQL back. A hazardous token T
 * goes inside a JavaScript literal, ${`T`}, and a variable's value becomes ${...vars.name}. */
#include "sqlx/hazards.h"
#include "sqlx/javascript.h"
#include "sqlx/page.h"

typedef struct sql_copier {
    sqlx_page *page;
    const s2x_file *file; /* NULL when `text` has no variables */
    s2x_text text;
    s2x_span span;
    s2x_token *token;      /* the first that is not yet dealt with; NULL when none can matter */
    uint32_t position;     /* all before it is written */
    uint32_t substitution; /* the first that is not yet dealt with */
} sql_copier;

typedef enum copy_mode { COPY_PLAIN, COPY_WRAPPED, COPY_WRAPPED_STRING } copy_mode;

static void append_in_mode(s2x_buffer *out, s2x_text text, copy_mode mode) {
    if (mode == COPY_PLAIN) {
        s2x_append_text(out, text);
    } else {
        append_template_text(out, text);
    }
}

/* Line ends become LF, except in a string, whose value they are part of. */
static void append_lines(s2x_buffer *out, s2x_text text, copy_mode mode) {
    const char *end = text.data + text.size;
    const char *found = NULL;
    while (mode != COPY_WRAPPED_STRING && text.size &&
           (found = memchr(text.data, '\r', text.size))) {
        append_in_mode(out, (s2x_text){text.data, (size_t)(found - text.data)}, mode);
        if (found + 1 == end || found[1] != '\n') {
            s2x_append_byte(out, '\n');
        }
        text = (s2x_text){found + 1, (size_t)(end - found - 1)};
    }
    append_in_mode(out, text, mode);
}

static void copy_text(sql_copier *copier, uint32_t end, copy_mode mode) {
    if (copier->position < end) {
        s2x_span span = {copier->position, end};
        append_lines(&copier->page->out, s2x_text_slice(copier->text, span), mode);
        copier->position = end;
    }
}

/* The next variable that lies wholly in what is left of the span, or NULL. */
static const s2x_span *peek_variable(sql_copier *copier) {
    for (; copier->file && copier->substitution < copier->file->substitution_count;
         copier->substitution++) {
        const s2x_substitution *next = &copier->file->substitutions[copier->substitution];
        if (next->span.end > copier->span.end) {
            break;
        }
        if (is_variable(next) && next->span.start >= copier->position) {
            return &next->span;
        }
    }
    return NULL;
}

/* Copies up to `end`, or past it if a variable does. `edge` takes in an empty variable at `end`. */
static void copy_with_variables(sql_copier *copier, uint32_t end, copy_mode mode, bool edge) {
    sqlx_page *page = copier->page;
    const s2x_span *value = NULL;
    while ((value = peek_variable(copier)) && (value->start < end || (edge && value->end == end))) {
        copy_text(copier, value->start, mode);
        s2x_append(&page->out, "${");
        write_variable(page,
                       variable_at(&page->project->variables, copier->file, copier->substitution));
        s2x_append_byte(&page->out, '}');
        mark_carried(page, copier->substitution++);
        copier->position = value->end;
    }
    copy_text(copier, end, mode);
}

static bool holds_quoting(s2x_text text) {
    return s2x_text_has(text, '\'') || s2x_text_has(text, '"') || s2x_text_has(text, '\\');
}

/* Dataform sees a token without its variables' values. That misleads it in a comment, where it
 * expands nothing, and in a string whose quotes or escapes are partly in a value. */
static bool is_hidden_by_variables(const sql_copier *copier, const s2x_token *token) {
    const s2x_file *file = copier->file;
    if (!file || (token->kind != S2X_TOKEN_STRING && token->kind != S2X_TOKEN_COMMENT)) {
        return false;
    }
    for (uint32_t index = s2x_find_substitution(file, token->start + 1);
         index < file->substitution_count && file->substitutions[index].span.start < token->end;
         index++) {
        s2x_span value = file->substitutions[index].span;
        if (!is_variable(&file->substitutions[index])) {
            continue;
        }
        /* '{{a}}' is plain; '\{{a}}' and ''{{a}}' are not. */
        const char *before = value.start > token->start ? &file->text.data[value.start - 1] : NULL;
        bool after_quotes = before && value.start > token->start + 1 && before[0] == before[-1] &&
                            holds_quoting((s2x_text){before, 1});
        if (token->kind == S2X_TOKEN_COMMENT || !before || *before == '\\' || after_quotes ||
            holds_quoting(s2x_file_slice(file, value)) ||
            (s2x_span_empty(value) && holds_quoting((s2x_text){before, 1}))) {
            return true;
        }
    }
    return false;
}

static void wrap_token(sql_copier *copier, const s2x_token *token) {
    copy_with_variables(copier, token->start, COPY_PLAIN, true);
    const s2x_span *value = peek_variable(copier);
    if (copier->position >= token->end ||
        (value && value->start <= copier->position && value->end >= token->end)) {
        return; /* all that is left of it is a variable's value */
    }
    s2x_append(&copier->page->out, "${`");
    copy_with_variables(copier, token->end,
                        token->kind == S2X_TOKEN_STRING ? COPY_WRAPPED_STRING : COPY_WRAPPED,
                        false);
    s2x_append(&copier->page->out, "`}");
}

static void copy_until(sql_copier *copier, uint32_t end, bool edge) {
    for (; copier->token && copier->token->kind != S2X_TOKEN_END && copier->token->end <= end;
         copier->token++) {
        const s2x_token *token = copier->token;
        if (token->end > copier->position &&
            (is_hazardous(token->kind, s2x_token_text(copier->text, token)) ||
             is_hidden_by_variables(copier, token))) {
            wrap_token(copier, token);
        }
    }
    copy_with_variables(copier, end, COPY_PLAIN, edge);
}

static void find_tokens(sql_copier *copier) {
    s2x_context *context = copier->page->context;
    copier->token = context->host->lex(context, copier->text, copier->span, true).items;
}

void write_sql(sqlx_page *page, s2x_text sql) {
    s2x_buffer copy = {.context = page->context};
    s2x_append_text(&copy, sql);
    sql_copier copier = {
        .page = page, .text = s2x_buffer_text(&copy), .span = {0, (uint32_t)sql.size}};
    find_tokens(&copier);
    copy_until(&copier, copier.span.end, true);
}

/* Joins the tokens that each construct touches into one, which is then wrapped as a whole. */
static void join_constructs(const s2x_file *file, s2x_token *tokens) {
    const s2x_substitution *construct = file->substitutions;
    const s2x_substitution *end = construct ? construct + file->substitution_count : NULL;
    s2x_token *last = tokens;
    for (const s2x_token *token = tokens + 1; last->kind != S2X_TOKEN_END; token++) {
        while (construct != end && construct->original.end <= token->start) {
            construct++;
        }
        if (construct != end && construct->original.start < last->end &&
            token->kind != S2X_TOKEN_END) {
            *last = (s2x_token){last->start, token->end, S2X_TOKEN_INVALID, 0};
        } else {
            *++last = *token;
        }
    }
}

void write_template_file(sqlx_page *page) {
    const s2x_file *file = page->action->file;
    s2x_text trimmed = s2x_text_trim(file->original);
    uint32_t start = (uint32_t)(trimmed.data - file->original.data);
    sql_copier copier = {.page = page,
                         .text = file->original,
                         .span = {start, start + (uint32_t)trimmed.size},
                         .position = start};
    find_tokens(&copier);
    join_constructs(file, copier.token);
    copy_until(&copier, copier.span.end, true);
}

void write_comment(sqlx_page *page, s2x_text comment) {
    bool wrapped = is_hazardous(S2X_TOKEN_COMMENT, comment);
    s2x_append(&page->out, wrapped ? "${`" : "");
    append_lines(&page->out, comment, wrapped ? COPY_WRAPPED : COPY_PLAIN);
    s2x_append(&page->out, wrapped ? "`}" : "");
}

/* As in `project . dataset -- why`, with the rest of the path on the next line. */
static void write_comments_of_path(sqlx_page *page, s2x_span path) {
    const s2x_file *file = page->action->file;
    if (!may_hold_comment(s2x_file_slice(file, path))) {
        return;
    }
    for (uint32_t index = find_comment(file, path.start);
         index < file->comment_count && file->comments[index].start < path.end; index++) {
        s2x_text comment = s2x_file_slice(file, file->comments[index]);
        s2x_append_byte(&page->out, ' ');
        write_comment(page, comment);
        s2x_append(&page->out, comment.data[0] == '/' ? "" : "\n");
    }
}

/* An empty variable at the edge of a bare path is part of the name: d.users{{ suffix }}. */
static void replace_mention(sql_copier *copier, const s2x_mention *mention) {
    sqlx_page *page = copier->page;
    const char *text = copier->text.data;
    s2x_span span = mention->span;
    copy_until(copier, span.start, text[span.start] == '`');
    write_binding(page, mention);
    write_comments_of_path(page, span);
    if (mention->alias) {
        write_alias(page, mention);
    }
    /* FROM `d`.`t`WHERE and FROM d.t`u` need a space now. */
    if (text[span.end] == '`' || (mention->alias && s2x_is_word_part(text[span.end]))) {
        s2x_append_byte(&page->out, ' ');
    }
    /* Other spellings give way to the owner's, whose variables are marked as they are written. */
    bool gives_way = mention != mention->object->owner->target;
    const s2x_span *value = NULL;
    while ((value = peek_variable(copier)) && value->end <= span.end &&
           (value->start < span.end || text[span.end - 1] != '`')) {
        if (gives_way) {
            mark_carried(page, copier->substitution);
        }
        copier->substitution++;
    }
    copier->position = span.end;
}

static void apply_edit(sql_copier *copier, const s2x_edit *edit) {
    /* A variable that the edit cuts into can only be there as its value. */
    uint32_t end = copier->span.end;
    copier->span.end = edit->span.start;
    copy_until(copier, edit->span.start, true);
    copier->span.end = end;
    write_sql(copier->page, edit->replacement);
    copier->position = edit->span.end;
}

void write_source(sqlx_page *page, s2x_span span) {
    const s2x_file *file = page->action->file;
    sql_copier copier = {.page = page, .text = file->text, .span = span, .position = span.start};
    if (has_variables(&page->project->variables, file)) {
        copier.file = file;
        copier.substitution = s2x_find_substitution(file, span.start);
    }
    if (peek_variable(&copier) || may_hold_hazard(s2x_file_slice(file, span))) {
        find_tokens(&copier);
    }
    for (uint32_t index = find_rewrite(&page->rewrites, span.start);
         index < page->rewrites.count && page->rewrites.items[index].span.start <= span.end;
         index++) {
        const rewrite *next = &page->rewrites.items[index];
        if (!s2x_span_holds(span, next->span)) {
            continue;
        }
        if (next->mention) {
            replace_mention(&copier, next->mention);
        } else {
            apply_edit(&copier, next->edit);
        }
    }
    copy_until(&copier, span.end, true);
}
