#include "suggest/strings.h"

/* ---- Single braces -------------------------------------------------------------------------- */

/* The name in {name}, {name!r} or {name:%Y}; empty for JSON, or for a count in a pattern. */
static s2x_text read_field(s2x_construct_reader *reader, const char *open) {
    s2x_construct found = s2x_read_construct(reader, open);
    s2x_text name = s2x_construct_word(&found);
    if (found.language != S2X_SYNTAX_FORMAT || !name.size || !s2x_is_word_start(name.data[0])) {
        return (s2x_text){0};
    }
    const char *rest = name.data + name.size;
    if (found.kind == S2X_CONSTRUCT_VARIABLE) {
        return found.text;
    }
    return *rest == '!' || !strncmp(rest, ":%", 2) ? name : (s2x_text){0};
}

/* \p{Greek} and \x{FEFF} belong to regular expressions. */
static bool follows_pattern_escape(s2x_text text, uint32_t offset) {
    return offset >= 2 && text.data[offset - 2] == '\\' && strchr("pPx", text.data[offset - 1]);
}

static bool is_substituted(const s2x_file *file, uint32_t offset) {
    uint32_t index = s2x_find_substitution(file, offset + 1);
    return index < file->substitution_count && file->substitutions[index].span.start <= offset;
}

static void survey_string(s2x_context *context, string_survey *survey, const s2x_token *string) {
    s2x_text text = survey->file->text;
    for (uint32_t offset = string->start + 1; offset < string->end; offset++) {
        if (text.data[offset] != '{' || text.data[offset - 1] == '{' ||
            follows_pattern_escape(text, offset) || is_substituted(survey->file, offset)) {
            continue;
        }
        s2x_text name = read_field(&survey->reader, text.data + offset);
        if (name.size) {
            S2X_PUSH(context, survey->possible) =
                (possible_placeholder){name, text.data[offset - 1] == '$'};
        }
    }
}

string_survey survey_strings(s2x_context *context, const s2x_file *file) {
    string_survey survey = {.file = file};
    if ((file->flags & S2X_FILE_FAILED) || !s2x_text_has(file->original, '{')) {
        return survey;
    }
    s2x_text text = file->text;
    survey.reader = s2x_start_reading(context, 0, text);
    survey.tokens = s2x_lex_text(context, text, false);
    for (uint32_t index = 0; index < survey.tokens.count; index++) {
        const s2x_token *token = &survey.tokens.items[index];
        /* A string after AS is a function's body, and JavaScript has its own ${name}. */
        bool is_program = index && s2x_text_is(s2x_token_text(text, token - 1), "AS");
        if (token->kind == S2X_TOKEN_STRING && !is_program) {
            survey_string(context, &survey, token);
        }
    }
    return survey;
}

/* ---- Doubled braces ------------------------------------------------------------------------- */

static bool is_in_string(const string_survey *survey, const s2x_substitution *use) {
    uint32_t next = survey->tokens.count ? s2x_find_token(survey->tokens, use->span.start) : 0;
    const s2x_token *token = next ? &survey->tokens.items[next - 1] : NULL;
    return token && token->kind == S2X_TOKEN_STRING && use->span.start < token->end;
}

static bool is_braced_twice(const s2x_file *file, const s2x_substitution *use) {
    return (use->flags & S2X_SUBSTITUTION_INACTIVE) &&
           s2x_text_starts_with(s2x_text_slice(file->original, use->original), s2x_text_from("{{"));
}

typedef enum format_evidence {
    FORMAT_REFUTED, /* there are doubled braces outside the strings too */
    FORMAT_UNKNOWN,
    FORMAT_POSSIBLE, /* fields, but only in strings */
    FORMAT_CERTAIN
} format_evidence;

static format_evidence weigh_format(const string_survey *survey) {
    const s2x_file *file = survey->file;
    format_evidence weight = FORMAT_UNKNOWN;
    for (uint32_t index = 0; index < survey->possible.count; index++) {
        weight = survey->possible.items[index].is_shell ? weight : FORMAT_POSSIBLE;
    }
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        const s2x_substitution *use = &file->substitutions[index];
        if (is_braced_twice(file, use) && !is_in_string(survey, use)) {
            return FORMAT_REFUTED;
        }
        weight = s2x_text_is(s2x_text_from(use->syntax), "format") ? FORMAT_CERTAIN : weight;
    }
    return weight;
}

static bool is_escape(const s2x_file *file, const s2x_substitution *use, format_evidence weight) {
    if (weight == FORMAT_REFUTED || !is_braced_twice(file, use)) {
        return false;
    }
    /* Spaces, as in '{{ ds }}', are a habit of Jinja's, so only a certain field outweighs them. */
    bool is_spaced = file->original.data[use->original.start + 2] == ' ';
    return weight == FORMAT_CERTAIN || (weight == FORMAT_POSSIBLE && !is_spaced) ||
           follows_pattern_escape(file->original, use->original.start);
}

const bool *find_format_escapes(s2x_context *context, const string_survey *survey) {
    const s2x_file *file = survey->file;
    format_evidence weight = weigh_format(survey);
    bool *escapes = S2X_SCRATCH(context, bool, file->substitution_count);
    for (uint32_t index = 0; index < file->substitution_count; index++) {
        escapes[index] = is_escape(file, &file->substitutions[index], weight);
    }
    return escapes;
}
