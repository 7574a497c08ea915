#include "templates/syntax.h"

const char *syntax_name(syntax language) {
    static const char *const names[SYNTAX_COUNT] = {"jinja", "go", "shell", "format", "at"};
    return names[language];
}

typedef enum { CLOSE_BRACES, CLOSE_TAG, CLOSE_COMMENT, CLOSE_BRACE, CLOSE_RAW } closer;

/* The next closer at or after `from`, or NULL. */
static const char *find_closer(construct_reader *reader, closer which, const char *from) {
    static const char *const spellings[] = {"}}", "%}", "#}", "}", "endraw"};
    const char **next = &reader->next_closers[which];
    if (!*next || *next < from) {
        const char *found = memmem(from, (size_t)(reader->limit - from), spellings[which],
                                   strlen(spellings[which]));
        *next = found ? found : reader->limit;
    }
    return *next == reader->limit ? NULL : *next;
}

/* name {"." name} */
static bool is_name(s2x_text text, bool dotted) {
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.data[index];
        bool starts_part = index == 0 || text.data[index - 1] == '.';
        bool fits = starts_part ? s2x_is_word_start(byte)
                                : s2x_is_word_part(byte) || (dotted && byte == '.');
        if (!fits) {
            return false;
        }
    }
    return text.size > 0 && text.data[text.size - 1] != '.';
}

static s2x_text first_word(s2x_text text) {
    size_t size = 0;
    while (size < text.size && s2x_is_word_part(text.data[size])) {
        size++;
    }
    return (s2x_text){text.data, size};
}

s2x_text construct_first_word(const construct *found) {
    return first_word(found->text);
}

static bool starts_with_one_of(s2x_text text, const char *const *words) {
    while (*words && !s2x_text_equal(first_word(text), s2x_text_from(*words))) {
        words++;
    }
    return *words != NULL;
}

/* What stands between an opener and a closer of two characters each, without the marks that
 * control white space. */
static construct read_delimited(const char *at, const char *close, syntax language) {
    construct found = {.language = language, .end = close + 2};
    s2x_text inside = {at + 2, (size_t)(close - at) - 2};
    found.trims_before = inside.size && inside.data[0] == '-';
    inside.data += found.trims_before;
    inside.size -= found.trims_before;
    found.trims_after = inside.size && inside.data[inside.size - 1] == '-';
    inside.size -= found.trims_after;
    found.text = s2x_text_trim(inside);
    return found;
}

/* {{ '{{' }} in Jinja and {{"{{"}} in Go are how each writes its own opener. */
static bool read_quoted_text(s2x_text inside, s2x_text *text) {
    if (inside.size < 2) {
        return false;
    }
    char quote = inside.data[0];
    if ((quote != '\'' && quote != '"') || inside.data[inside.size - 1] != quote) {
        return false;
    }
    s2x_text content = {inside.data + 1, inside.size - 2};
    if (s2x_text_has(content, quote) || s2x_text_has(content, '\\')) {
        return false;
    }
    *text = content;
    return true;
}

static construct read_double_braces(construct_reader *reader, const char *at) {
    static const char *const go_tags[] = {"if",    "else",   "end",      "range", "with",
                                          "block", "define", "template", NULL};
    const char *close = find_closer(reader, CLOSE_BRACES, at + 2);
    if (!close) {
        return (construct){0};
    }
    bool only_go = !syntax_is_on(reader->enabled, SYNTAX_JINJA) &&
                   (syntax_is_on(reader->enabled, SYNTAX_GO) || reader->has_go_fields);
    construct found = read_delimited(at, close, only_go ? SYNTAX_GO : SYNTAX_JINJA);
    s2x_text inside = found.text;
    found.kind = CONSTRUCT_EXPRESSION;
    if (s2x_text_starts_with(inside, s2x_text_from("."))) {
        found.language = SYNTAX_GO;
        found.text = (s2x_text){inside.data + 1, inside.size - 1};
        found.kind = is_name(found.text, true) ? CONSTRUCT_VARIABLE : CONSTRUCT_EXPRESSION;
    } else if (inside.size >= 4 && s2x_text_starts_with(inside, s2x_text_from("/*"))) {
        found = (construct){CONSTRUCT_COMMENT, SYNTAX_GO, found.end,
                            .text = {inside.data + 2, inside.size - 4}};
    } else if (starts_with_one_of(inside, go_tags) &&
               (only_go || !is_name(inside, true) || syntax_is_on(reader->enabled, SYNTAX_GO))) {
        found.language = SYNTAX_GO;
        found.kind = CONSTRUCT_TAG;
    } else if (read_quoted_text(inside, &found.text)) {
        found.kind = CONSTRUCT_ESCAPE;
    } else if (is_name(inside, true)) {
        found.language = SYNTAX_JINJA;
        found.kind = CONSTRUCT_VARIABLE;
    }
    return found;
}

/* {% raw %} ... {% endraw %} */
static construct read_raw(construct_reader *reader, construct opener) {
    const char *word = find_closer(reader, CLOSE_RAW, opener.end);
    const char *close = word ? find_closer(reader, CLOSE_TAG, word) : NULL;
    const char *open = close ? memrchr(opener.end, '{', (size_t)(word - opener.end)) : NULL;
    if (!open || open[1] != '%') {
        return opener;
    }
    s2x_text content = {opener.end, (size_t)(open - opener.end)};
    return (construct){CONSTRUCT_RAW, SYNTAX_JINJA, close + 2, .text = content};
}

static construct read_jinja_tag(construct_reader *reader, const char *at) {
    const char *close = find_closer(reader, CLOSE_TAG, at + 2);
    if (!close) {
        return (construct){0};
    }
    construct found = read_delimited(at, close, SYNTAX_JINJA);
    /* In LIKE '{%' there is no tag, whatever follows. */
    bool has_word =
        found.text.size && (s2x_is_word_start(found.text.data[0]) || found.text.data[0] == '+');
    found.kind = has_word ? CONSTRUCT_TAG : CONSTRUCT_NONE;
    return s2x_text_is(found.text, "raw") ? read_raw(reader, found) : found;
}

static construct read_jinja_comment(construct_reader *reader, const char *at) {
    const char *close = find_closer(reader, CLOSE_COMMENT, at + 2);
    if (!close) {
        return (construct){0};
    }
    construct found = read_delimited(at, close, SYNTAX_JINJA);
    return (construct){CONSTRUCT_COMMENT, SYNTAX_JINJA, found.end, .text = found.text};
}

/* {name} and ${name}; {name!r}, {0} and ${name:-default} are logic. */
static construct read_single_braces(construct_reader *reader, const char *open, syntax language) {
    const char *close = find_closer(reader, CLOSE_BRACE, open);
    if (!close) {
        return (construct){0};
    }
    s2x_text inside = {open + 1, (size_t)(close - open) - 1};
    construct found = {CONSTRUCT_VARIABLE, language, close + 1, .text = inside};
    if (!is_name(inside, true)) {
        bool possible = language == SYNTAX_FORMAT || syntax_is_on(reader->enabled, language) ||
                        s2x_is_word_start(open[1]);
        found.kind = possible ? CONSTRUCT_EXPRESSION : CONSTRUCT_NONE;
    }
    return found;
}

static construct escape(syntax language, const char *at, size_t size) {
    return (construct){CONSTRUCT_ESCAPE, language, at + size, .text = {at + 1, size - 1}};
}

construct_reader construct_reader_for(uint32_t enabled, s2x_text source) {
    bool has_go_fields =
        memmem(source.data, source.size, "{{.", 3) || memmem(source.data, source.size, "{{ .", 4);
    return (construct_reader){enabled, has_go_fields, .limit = source.data + source.size};
}

construct construct_read(construct_reader *reader, const char *at) {
    uint32_t enabled = reader->enabled;
    bool doubles_braces = syntax_is_on(enabled, SYNTAX_FORMAT) &&
                          !syntax_is_on(enabled, SYNTAX_JINJA) && !syntax_is_on(enabled, SYNTAX_GO);
    if ((at[0] == '{' || at[0] == '}') && at[1] == at[0] && doubles_braces) {
        return escape(SYNTAX_FORMAT, at, 2);
    }
    if (at[0] == '$' && at[1] == '$' && at[2] == '{' && syntax_is_on(enabled, SYNTAX_SHELL)) {
        return escape(SYNTAX_SHELL, at, 3);
    }
    /* Elsewhere the $ is text, and a placeholder follows it: `t${{ ds_nodash }}`, '${price}'. */
    if (at[0] == '$' && at[1] == '{' && at[2] != '{' &&
        (syntax_is_on(enabled, SYNTAX_SHELL) || !syntax_is_on(enabled, SYNTAX_FORMAT))) {
        return read_single_braces(reader, at + 1, SYNTAX_SHELL);
    }
    /* envsubst's $name. The decorators t$20240101 and t$__NULL__ start with no letter. */
    if (at[0] == '$' && at[1] != '_' && s2x_is_word_start(at[1])) {
        s2x_text name = first_word((s2x_text){at + 1, (size_t)(reader->limit - at) - 1});
        return (construct){CONSTRUCT_VARIABLE, SYNTAX_SHELL, name.data + name.size, name,
                           .unbraced = true};
    }
    if (at[0] == '%' && at[1] == '{' && at[2] != '{' && syntax_is_on(enabled, SYNTAX_SHELL)) {
        /* Terraform's %{ if ... } */
        static const char *const directives[] = {"if", "else", "endif", "for", "endfor", NULL};
        construct found = read_single_braces(reader, at + 1, SYNTAX_SHELL);
        const char *word = at + 2 + strspn(at + 2, "~ ");
        bool known =
            starts_with_one_of((s2x_text){word, (size_t)(reader->limit - word)}, directives);
        found.kind = found.kind && known ? CONSTRUCT_TAG : CONSTRUCT_NONE;
        return found;
    }
    if (at[0] != '{') {
        return (construct){0};
    }
    switch (at[1]) {
    case '{':
        return read_double_braces(reader, at);
    case '%':
        return read_jinja_tag(reader, at);
    case '#':
        return read_jinja_comment(reader, at);
    default:
        return read_single_braces(reader, at, SYNTAX_FORMAT);
    }
}
