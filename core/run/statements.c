/* Adds the statements that the splitter finds, and works out where each one is. */
#include "base/utf8.h"
#include "run/run.h"

static bool set_span(s2x_tokens tokens, s2x_statement *statement) {
    uint32_t count = statement->token_count;
    if (!tokens.items || (uint64_t)statement->first_token + count > tokens.count) {
        return false;
    }
    const s2x_token *first = &tokens.items[statement->first_token];
    statement->span = (s2x_span){first->start, count ? first[count - 1].end : first->start};
    return true;
}

s2x_statement *statements_add(s2x_context *context, s2x_statement *outer, uint32_t first_token,
                              uint32_t token_count) {
    worker *self = worker_of(context);
    s2x_statement *statement = S2X_NEW(context, s2x_statement, 1);
    if (self->step->stage->kind != S2X_STAGE_SPLITTER) {
        step_fail(context, "only a splitter may add statements");
        return statement;
    }
    statement->outer = outer && outer->outer ? outer->outer : outer;
    statement->first_token = first_token;
    statement->token_count = token_count;
    statement->label = "STATEMENT";
    set_span(context->tokens, statement);
    *(self->last_statement ? &self->last_statement->next : &context->file->statements) = statement;
    self->last_statement = statement;
    return statement;
}

/* Where the extent of `statement` ends: after its terminator and the comments on that line.
 * `comment` moves on through the file's comments. */
static uint32_t find_boundary(s2x_context *context, const s2x_statement *statement,
                              const s2x_statement *next, uint32_t *comment) {
    const s2x_file *file = context->file;
    uint32_t after = statement->first_token + statement->token_count;
    uint32_t end =
        after < next->first_token ? context->tokens.items[after].end : statement->span.end;
    for (; *comment < file->comment_count; ++*comment) {
        s2x_span span = file->comments[*comment];
        if (span.start < end) {
            continue;
        }
        if (span.start >= next->span.start ||
            utf8_count_lines(file->text.data + end, span.start - end)) {
            break;
        }
        end = span.end;
    }
    return end;
}

static bool follows(const s2x_statement *statement, const s2x_statement *top) {
    if (statement->outer || !top) {
        return statement->outer == top;
    }
    return statement->first_token >= top->first_token + top->token_count;
}

s2x_status statements_place(s2x_context *context) {
    const s2x_file *file = context->file;
    s2x_statement *top = NULL;
    uint32_t comment = 0;
    uint32_t counted = 0;
    uint32_t line = 1;
    for (s2x_statement *statement = file->statements; statement; statement = statement->next) {
        if (!set_span(context->tokens, statement) || !follows(statement, top)) {
            return step_fail(context, "its statements are out of order or outside the tokens");
        }
        uint32_t offset = position_original_offset(file, statement->span.start);
        /* A template's loop goes back to an earlier line. */
        line = offset < counted
                   ? position_locate(context, file, statement->span.start).line
                   : line + utf8_count_lines(file->original.data + counted, offset - counted);
        counted = offset;
        statement->line = line;
        if (statement->outer) {
            continue;
        }
        if (top) {
            top->extent.end = find_boundary(context, top, statement, &comment);
        }
        statement->extent = (s2x_span){top ? top->extent.end : 0, (uint32_t)file->text.size};
        top = statement;
        source_of(file)->statement_count++;
    }
    return S2X_OK;
}
