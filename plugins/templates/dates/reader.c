#include "dates/reader.h"

s2x_text reader_text(const statement_reader *reader, uint32_t token) {
    return token < reader->tokens.count
               ? s2x_token_text(reader->file->text, &reader->tokens.items[token])
               : (s2x_text){0};
}

uint16_t reader_kind(const statement_reader *reader, uint32_t token) {
    return token < reader->tokens.count ? reader->tokens.items[token].kind : S2X_TOKEN_END;
}

bool reader_is(const statement_reader *reader, uint32_t token, const char *words) {
    s2x_text text = reader_text(reader, token);
    for (; *words; words += strspn(words, " ")) {
        s2x_text word = {words, strcspn(words, " ")};
        if (s2x_text_equal_folded(text, word)) {
            return true;
        }
        words += word.size;
    }
    return false;
}

statement_reader reader_start(s2x_context *context, const s2x_file *file,
                              const s2x_statement *statement) {

    statement_reader reader = {context, statement, file,
                               .tokens =
                                   context->host->lex(context, file->text, statement->span, false)};
    reader.partners = S2X_SCRATCH(context, uint32_t, reader.tokens.count + 1);
    reader.unites = S2X_SCRATCH(context, bool, reader.tokens.count + 1);
    S2X_ARRAY(uint32_t) open = {0};
    for (uint32_t token = 0; token < reader.tokens.count; token++) {
        if (reader_is(&reader, token, "( [")) {
            S2X_PUSH(context, open) = token;
        } else if (reader_is(&reader, token, ") ]") && open.count) {
            reader.partners[token] = open.items[--open.count];
            reader.partners[reader.partners[token]] = token;
        } else if (reader_is(&reader, token, "UNION INTERSECT EXCEPT") &&
                   !reader_is(&reader, token + 1, "(")) {
            reader.unites[open.count ? open.items[open.count - 1] : reader.tokens.count] = true;
        }
    }
    S2X_PUSH(context, reader.brackets) = (bracket){.open = reader.tokens.count};
    return reader;
}

static void read_token(statement_reader *reader, uint32_t token) {
    bracket *inner = &reader->brackets.items[reader->brackets.count - 1];
    if (reader_is(reader, token, "( [")) {
        bool needs_constants =
            inner->needs_constants ||
            reader_is(reader, token - 1, "OPTIONS FILES PIVOT UNPIVOT EXTERNAL_QUERY");
        S2X_PUSH(reader->context, reader->brackets) =
            (bracket){.open = token, .needs_constants = needs_constants};
    } else if (reader_is(reader, token, ") ]")) {
        reader->brackets.count -= reader->brackets.count > 1;
    } else if (reader_is(reader, token, ",")) {
        inner->item++;
    } else if (reader_is(reader, token, "*")) {
        inner->has_star |= reader_is(reader, token - 1, "SELECT DISTINCT ALL , .");
    } else if (reader_is(reader, token, "BETWEEN")) {
        inner->between = token;
        inner->upper_bound = 0;
    } else if (reader_is(reader, token, "AND") && inner->between && !inner->upper_bound) {
        inner->upper_bound = token + 1;
    } else if (reader_is(reader, token,
                         "SELECT FROM WHERE GROUP HAVING QUALIFY ORDER VALUES SET |>") &&
               !reader_is(reader, token - 1, ". DISTINCT")) {
        *inner =
            (bracket){inner->open, .clause = token + 1, .needs_constants = inner->needs_constants};
    }
}

const bracket *reader_advance(statement_reader *reader, uint32_t token) {
    while (reader->position < token) {
        read_token(reader, reader->position++);
    }
    return &reader->brackets.items[reader->brackets.count - 1];
}
