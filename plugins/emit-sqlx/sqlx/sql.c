/* Copies SQL into a page so that Dataform's compiler gives the same SQL back.
 *
 * The kit cuts the SQL into pieces. A variable becomes ${dataform.projectConfig.vars.name}, a
 * reference becomes ${ref(...)}, and the rest is copied. A token T that Dataform would misread, a
 * "hazard", is copied inside a JavaScript literal: ${`T`}. One such wrapper may cover several
 * pieces, because a string or a comment may hold variables. */
#include "sqlx/hazards.h"
#include "sqlx/javascript.h"
#include "sqlx/page.h"

typedef struct sql_copier {
    s2x_buffer *out;
    s2x_text sql;
    uint32_t position;       /* all before it is written */
    const s2x_token *hazard; /* the next one; the list ends with an end token */
    bool plain_comments;     /* the option */
    bool in_wrapper;         /* of that hazard */
} sql_copier;

static const s2x_token NO_HAZARDS = {.kind = S2X_TOKEN_END};

/* ---- Finding hazards. */

static bool is_quoting(char byte) {
    return byte == '\'' || byte == '"' || byte == '\\';
}

/* Dataform sees a string without its variables' values. '{{ a }}' does no harm. But it misreads
 * '\{{ a }}', ''{{ a }}', and any string whose quotes or escapes come from a value. */
static bool hides_quoting(s2x_text sql, const s2x_token *string, const s2x_piece *variable) {
    uint32_t start = variable->span.start;
    if (start <= string->start) {
        return true;
    }
    for (size_t index = 0; index < variable->text.size; index++) {
        if (is_quoting(variable->text.data[index])) {
            return true;
        }
    }
    char before = sql.data[start - 1];
    bool doubled = start > string->start + 1 && sql.data[start - 2] == before;
    return before == '\\' || (is_quoting(before) && (doubled || !variable->text.size));
}

/* Whether a variable makes a hazard of a token. In a comment it always does, since Dataform expands
 * nothing there. `first` is the index of the first piece that may lie in the token. */
static bool is_upset_by_variable(const s2x_walk *walk, s2x_text sql, const s2x_token *token,
                                 uint32_t *first) {
    if (token->kind != S2X_TOKEN_STRING && token->kind != S2X_TOKEN_COMMENT) {
        return false;
    }
    const s2x_piece *pieces = walk->pieces.items;
    while (*first < walk->pieces.count && pieces[*first].span.end <= token->start) {
        ++*first;
    }
    for (uint32_t index = *first;
         index < walk->pieces.count && pieces[index].span.start < token->end; index++) {
        if (pieces[index].kind == S2X_PIECE_VARIABLE &&
            (token->kind == S2X_TOKEN_COMMENT || hides_quoting(sql, token, &pieces[index]))) {
            return true;
        }
    }
    return false;
}

/* Removes every token but the hazards and the end. `walk` is NULL for SQL without variables. */
static const s2x_token *keep_hazards(s2x_text sql, s2x_token *tokens, const s2x_walk *walk) {
    s2x_token *kept = tokens;
    uint32_t piece = 0;
    for (const s2x_token *token = tokens; token->kind != S2X_TOKEN_END; token++) {
        if (is_hazardous(token->kind, s2x_token_text(sql, token)) ||
            (walk && is_upset_by_variable(walk, sql, token, &piece))) {
            *kept++ = *token;
        }
    }
    *kept = NO_HAZARDS;
    return tokens;
}

static s2x_token *lex(s2x_context *context, s2x_text sql, s2x_span span) {
    return context->host->lex(context, sql, span, true).items;
}

/* ---- Copying text. */

static bool has_hazard_before(const sql_copier *copier, uint32_t offset) {
    return copier->hazard->kind != S2X_TOKEN_END && copier->hazard->start < offset;
}

static void open_wrapper(sql_copier *copier) {
    s2x_append(copier->out, copier->in_wrapper ? "" : "${`");
    copier->in_wrapper = true;
}

/* Moves on to `offset`, and closes the wrapper if its hazard ends on the way. */
static void advance(sql_copier *copier, uint32_t offset) {
    copier->position = offset;
    for (; copier->hazard->kind != S2X_TOKEN_END && copier->hazard->end <= offset;
         copier->hazard++) {
        s2x_append(copier->out, copier->in_wrapper ? "`}" : "");
        copier->in_wrapper = false;
    }
}

static void append(const sql_copier *copier, s2x_text text) {
    if (copier->in_wrapper) {
        append_template_text(copier->out, text);
    } else {
        s2x_append_text(copier->out, text);
    }
}

/* Copies a stretch that lies wholly inside a hazard or wholly outside. Line ends become LF, except
 * in a string, whose value they are part of. */
static void copy_stretch(sql_copier *copier, uint32_t end) {
    s2x_text rest = s2x_text_slice(copier->sql, (s2x_span){copier->position, end});
    bool in_string = copier->in_wrapper && copier->hazard->kind == S2X_TOKEN_STRING;
    for (const char *found = NULL; !in_string && (found = memchr(rest.data, '\r', rest.size));) {
        size_t line_size = (size_t)(found - rest.data);
        append(copier, (s2x_text){rest.data, line_size});
        s2x_append(copier->out, found[1] == '\n' ? "" : "\n");
        rest = (s2x_text){found + 1, rest.size - line_size - 1};
    }
    append(copier, rest);
    advance(copier, end);
}

/* `# it's` needs a wrapper and `-- it's` does not. Returns whether the hazard at the position was
 * such a comment, which now starts with `--` and is a hazard no more. */
static bool respell_comment(sql_copier *copier, uint32_t end) {
    const s2x_token *hazard = copier->hazard;
    s2x_text comment = s2x_token_text(copier->sql, hazard);
    if (!copier->plain_comments || hazard->kind != S2X_TOKEN_COMMENT || comment.data[0] != '#' ||
        hazard->start != copier->position || hazard->end > end) {
        return false;
    }
    const char *dashed =
        s2x_format(copier->out->context, "--%.*s", (int)comment.size - 1, comment.data + 1);
    /* After a minus sign, the comment would start one byte early. */
    bool after_minus = copier->out->size && copier->out->data[copier->out->size - 1] == '-';
    if (after_minus || is_hazardous(S2X_TOKEN_COMMENT, s2x_text_from(dashed))) {
        return false;
    }
    s2x_append(copier->out, "--");
    copier->position++;
    copier->hazard++;
    return true;
}

static void copy_text(sql_copier *copier, uint32_t end) {
    while (copier->position < end) {
        const s2x_token *hazard = copier->hazard;
        if (!has_hazard_before(copier, end)) {
            copy_stretch(copier, end);
        } else if (copier->position < hazard->start) {
            copy_stretch(copier, hazard->start);
        } else if (!respell_comment(copier, end)) {
            open_wrapper(copier);
            copy_stretch(copier, hazard->end < end ? hazard->end : end);
        }
    }
}

/* ---- Copying pieces. */

/* A value that takes up all that is left of a hazard needs no wrapper: Dataform never sees it. */
static void copy_variable(sqlx_page *page, sql_copier *copier, const s2x_piece *variable) {
    uint32_t first_byte_end = variable->span.start + (variable->text.size ? 1 : 0);
    if (has_hazard_before(copier, first_byte_end) && variable->span.end < copier->hazard->end) {
        open_wrapper(copier);
    }
    s2x_append(copier->out, "${");
    write_variable(page, variable);
    s2x_append_byte(copier->out, '}');
}

/* For SQL with no variable, no hazard and no carriage return. */
static void copy_plain_pieces(sqlx_page *page, s2x_walk *walk) {
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
        if (piece->kind == S2X_PIECE_REFERENCE) {
            write_binding(page, piece->mention);
        } else if (piece->kind == S2X_PIECE_ALIAS) {
            write_alias(page, piece->mention);
        } else {
            s2x_append_text(&page->out, piece->text);
        }
    }
}

static void copy_pieces(sqlx_page *page, s2x_walk *walk) {
    s2x_text sql = s2x_buffer_text(&walk->text);
    if (!walk->variable_count && !may_hold_hazard(sql.data)) {
        copy_plain_pieces(page, walk);
        return;
    }
    s2x_token *tokens = lex(page->context, sql, (s2x_span){0, (uint32_t)sql.size});
    sql_copier copier = {.out = &page->out,
                         .sql = sql,
                         .hazard = keep_hazards(sql, tokens, walk->variable_count ? walk : NULL),
                         .plain_comments = page->project->plain_comments};
    for (const s2x_piece *piece = NULL; (piece = s2x_next_piece(walk));) {
        switch (piece->kind) {
        case S2X_PIECE_VARIABLE:
            copy_variable(page, &copier, piece);
            break;
        case S2X_PIECE_REFERENCE:
            write_binding(page, piece->mention);
            break;
        case S2X_PIECE_ALIAS:
            write_alias(page, piece->mention);
            break;
        default:
            copy_text(&copier, piece->span.end);
            break;
        }
        advance(&copier, piece->span.end);
    }
}

void write_source(sqlx_page *page, s2x_span span) {
    s2x_walk_sql(&page->sql, page->action, span);
    copy_pieces(page, &page->sql);
}

void write_sql(sqlx_page *page, s2x_text sql) {
    s2x_walk_text(&page->value, NULL, sql);
    copy_pieces(page, &page->value);
}

void write_comment(sqlx_page *page, s2x_text comment) {
    if (!is_hazardous(S2X_TOKEN_COMMENT, comment) && !s2x_text_has(comment, '\r')) {
        s2x_append_text(&page->out, comment);
        return;
    }
    uint32_t size = (uint32_t)comment.size;
    s2x_token tokens[] = {{0, size, S2X_TOKEN_COMMENT, 0}, NO_HAZARDS};
    sql_copier copier = {&page->out, comment, .hazard = keep_hazards(comment, tokens, NULL),
                         .plain_comments = page->project->plain_comments};
    copy_text(&copier, size);
}
