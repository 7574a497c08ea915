#include "suggest/own_syntaxes.h"

typedef struct own_syntax {
    const char *pattern;
    const char *escape; /* a second pattern that goes with it, or NULL */
    bool is_never_sql;
} own_syntax;

static const own_syntax syntaxes[] = {
    {"\\[(?<name>[A-Z][A-Z0-9_]*)\\]", NULL, false},
    {"\\[(?<name>[A-Z_]*[a-z]\\w*)\\]", NULL, false},
    {"<(?<name>[A-Z][A-Z0-9_]*)>", NULL, false},
    {"<(?<name>[A-Z_]*[a-z]\\w*)>", NULL, false},
    {"%\\((?<name>[A-Za-z_]\\w*)\\)[sd]", "%(?<text>%)", true},
};

/* The token that holds the byte at `offset`. */
static const s2x_token *token_at(s2x_tokens tokens, uint32_t offset) {
    uint32_t next = s2x_find_token(tokens, offset + 1);
    return &tokens.items[next ? next - 1 : 0];
}

static bool follows_table_keyword(s2x_text text, s2x_tokens tokens, const s2x_token *token) {
    s2x_text word = token > tokens.items ? s2x_token_text(text, token - 1) : (s2x_text){0};
    return s2x_text_is_one_of(word, S2X_WORDS("FROM", "JOIN", "INTO", "TABLE"));
}

/* xs[N], ARRAY<STRING> and '[ABC]' are SQL. So brackets count only in the name of a table, as in
 * `FROM [DATASET].t`. */
static bool is_placeholder(const own_syntax *syntax, s2x_text text, s2x_tokens tokens,
                           s2x_span match) {
    const s2x_token *token = token_at(tokens, match.start);
    if (token->kind == S2X_TOKEN_COMMENT || syntax->is_never_sql) {
        return token->kind != S2X_TOKEN_COMMENT;
    }
    if (token->kind != S2X_TOKEN_SYMBOL) {
        return token->kind == S2X_TOKEN_QUOTED_NAME &&
               s2x_text_has(s2x_token_text(text, token), '.');
    }
    const char *before = match.start ? &text.data[match.start - 1] : " ";
    return *before == '.' || (s2x_is_space(*before) && text.data[match.end] == '.') ||
           follows_table_keyword(text, tokens, token);
}

static uint32_t count_in_file(s2x_matcher *search, const own_syntax *syntax,
                              const s2x_pattern *pattern, const s2x_file *file, tally *variables) {
    s2x_context *context = search->context;
    s2x_tokens tokens = {0};
    uint32_t count = 0;
    for (s2x_span match = {0, 0};
         s2x_matcher_find_next(search, pattern, file->text, &match) == S2X_OK;) {
        if (!tokens.items) {
            tokens = s2x_lex_text(context, file->text, true);
        }
        if (is_placeholder(syntax, file->text, tokens, match)) {
            tally_add(context, variables, s2x_matcher_group(search, "name"), file);
            count++;
        }
    }
    return count;
}

void write_own_syntaxes(s2x_buffer *out, tally *variables) {
    s2x_context *context = out->context;
    s2x_matcher search = s2x_matcher_create(context);
    const char *heading = "\n  # Placeholders in a syntax of your own.\n  placeholders:\n";
    for (const own_syntax *syntax = syntaxes; syntax < syntaxes + S2X_COUNT(syntaxes); syntax++) {
        s2x_pattern pattern = s2x_pattern_of(context, syntax->pattern);
        uint32_t count = 0;
        for (uint32_t index = 0; index < context->run->file_count; index++) {
            const s2x_file *file = context->run->files[index];
            if (!(file->flags & S2X_FILE_FAILED) && file->text.size) {
                count += count_in_file(&search, syntax, &pattern, file, variables);
            }
        }
        if (count) {
            s2x_append_format(out, "%s    - '%s'  # %s\n", heading, syntax->pattern,
                              s2x_count_string(context, count, "use"));
            heading = "";
        }
        if (count && syntax->escape) {
            s2x_append_format(out, "    - '%s'  # its escape\n", syntax->escape);
        }
    }
}
