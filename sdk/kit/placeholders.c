#include <sql2sqlx/kit.h>

const char *s2x_syntax_name(s2x_syntax language) {
    static const char *const names[S2X_SYNTAX_COUNT] = {"jinja",  "go", "shell",
                                                        "format", "at", "pattern"};
    return names[language];
}

typedef enum { CLOSE_BRACES, CLOSE_TAG, CLOSE_COMMENT, CLOSE_BRACE, CLOSE_RAW } closer;

/* The next closer at or after `from`, or NULL. */
static const char *find_closer(s2x_construct_reader *reader, closer which, const char *from) {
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
static bool is_name(s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.data[index];
        bool starts_part = index == 0 || text.data[index - 1] == '.';
        bool fits = starts_part ? s2x_is_word_start(byte) : s2x_is_word_part(byte) || byte == '.';
        if (!fits) {
            return false;
        }
    }
    return text.size > 0 && text.data[text.size - 1] != '.';
}

/* The size of the key in `['key']`, or of `[key]` in Python's format; or zero. */
static size_t measure_key(s2x_text rest, bool quoted) {
    size_t size = 0;
    const char *key = rest.data + 1 + quoted;
    size_t marks = quoted ? 4 : 2;
    while (size + marks < rest.size && s2x_is_word_part(key[size])) {
        size++;
    }
    bool is_quoted = size && (key[-1] == '\'' || key[-1] == '"') && key[size] == key[-1];
    return size && is_quoted == quoted && key[size + quoted] == ']' ? size : 0;
}

/* Turns params['day'] into params.day, and says whether the text is then a name. */
static bool read_subscripts(s2x_context *context, s2x_text *text, bool quoted) {
    s2x_buffer name = {.context = context};
    if (!text->size || !s2x_is_word_start(text->data[0])) {
        return false;
    }
    for (size_t index = 0; index < text->size; index++) {
        s2x_text rest = {text->data + index, text->size - index};
        size_t size = *rest.data == '[' ? measure_key(rest, quoted) : 0;
        if (size) {
            s2x_append_format(&name, ".%.*s", (int)size, rest.data + 1 + quoted);
            index += size + (quoted ? 3 : 1);
        } else if (s2x_is_word_part(*rest.data) || *rest.data == '.') {
            s2x_append_byte(&name, *rest.data);
        } else {
            return false;
        }
    }
    if (!is_name(s2x_buffer_text(&name))) {
        return false;
    }
    *text = s2x_buffer_text(&name);
    return true;
}

static s2x_text first_word(s2x_text text) {
    size_t size = 0;
    while (size < text.size && s2x_is_word_part(text.data[size])) {
        size++;
    }
    return (s2x_text){text.data, size};
}

s2x_text s2x_construct_word(const s2x_construct *found) {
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
static s2x_construct read_delimited(const char *at, const char *close, s2x_syntax language) {
    s2x_construct found = {.language = language, .end = close + 2};
    s2x_text inside = {at + 2, (size_t)(close - at) - 2};
    bool keeps_before = inside.size && inside.data[0] == '+' && at[1] != '{';
    inside = (s2x_text){inside.data + keeps_before, inside.size - keeps_before};
    inside.size -= inside.size && inside.data[inside.size - 1] == '+' && at[1] == '%';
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

static s2x_construct read_double_braces(s2x_construct_reader *reader, const char *at) {
    static const char *const go_tags[] = {"if",    "else",   "end",      "range", "with",
                                          "block", "define", "template", NULL};
    const char *close = find_closer(reader, CLOSE_BRACES, at + 2);
    if (!close) {
        return (s2x_construct){0};
    }
    bool only_go = !s2x_syntax_is_on(reader->enabled, S2X_SYNTAX_JINJA) &&
                   (s2x_syntax_is_on(reader->enabled, S2X_SYNTAX_GO) || reader->has_go_fields);
    s2x_construct found = read_delimited(at, close, only_go ? S2X_SYNTAX_GO : S2X_SYNTAX_JINJA);
    s2x_text inside = found.text;
    found.kind = S2X_CONSTRUCT_EXPRESSION;
    if (s2x_text_starts_with(inside, s2x_text_from("."))) {
        found.language = S2X_SYNTAX_GO;
        found.text = (s2x_text){inside.data + 1, inside.size - 1};
        found.kind = is_name(found.text) ? S2X_CONSTRUCT_VARIABLE : S2X_CONSTRUCT_EXPRESSION;
    } else if (inside.size >= 4 && s2x_text_starts_with(inside, s2x_text_from("/*"))) {
        found.kind = S2X_CONSTRUCT_COMMENT;
        found.language = S2X_SYNTAX_GO;
        found.text = (s2x_text){inside.data + 2, inside.size - 4};
    } else if (starts_with_one_of(inside, go_tags) &&
               (only_go || !is_name(inside) || s2x_syntax_is_on(reader->enabled, S2X_SYNTAX_GO))) {
        found.language = S2X_SYNTAX_GO;
        found.kind = S2X_CONSTRUCT_TAG;
    } else if (read_quoted_text(inside, &found.text)) {
        found.kind = S2X_CONSTRUCT_ESCAPE;
    } else if (is_name(inside) || read_subscripts(reader->context, &found.text, true)) {
        found.language = S2X_SYNTAX_JINJA;
        found.kind = S2X_CONSTRUCT_VARIABLE;
    }
    return found;
}

/* {% raw %} ... {% endraw %} */
static s2x_construct read_raw(s2x_construct_reader *reader, s2x_construct opener) {
    const char *word = find_closer(reader, CLOSE_RAW, opener.end);
    const char *close = word ? find_closer(reader, CLOSE_TAG, word) : NULL;
    const char *open =
        close ? s2x_text_find_last((s2x_text){opener.end, (size_t)(word - opener.end)}, '{') : NULL;
    if (!open || open[1] != '%') {
        return opener;
    }
    s2x_text content = {opener.end, (size_t)(open - opener.end)};
    s2x_construct ending = read_delimited(open, close, S2X_SYNTAX_JINJA);
    while (opener.trims_after && content.size && s2x_is_space(content.data[0])) {
        content = (s2x_text){content.data + 1, content.size - 1};
    }
    while (ending.trims_before && content.size && s2x_is_space(content.data[content.size - 1])) {
        content.size--;
    }
    return (s2x_construct){S2X_CONSTRUCT_RAW,
                           S2X_SYNTAX_JINJA,
                           ending.end,
                           content,
                           .trims_before = opener.trims_before,
                           .trims_after = ending.trims_after};
}

static s2x_construct read_jinja_tag(s2x_construct_reader *reader, const char *at) {
    const char *close = find_closer(reader, CLOSE_TAG, at + 2);
    if (!close) {
        return (s2x_construct){0};
    }
    s2x_construct found = read_delimited(at, close, S2X_SYNTAX_JINJA);
    /* In LIKE '{%' there is no tag, whatever follows. */
    bool has_word = found.text.size && s2x_is_word_start(found.text.data[0]);
    found.kind = has_word ? S2X_CONSTRUCT_TAG : S2X_CONSTRUCT_NONE;
    return s2x_text_is(found.text, "raw") ? read_raw(reader, found) : found;
}

static s2x_construct read_jinja_comment(s2x_construct_reader *reader, const char *at) {
    const char *close = find_closer(reader, CLOSE_COMMENT, at + 2);
    if (!close) {
        return (s2x_construct){0};
    }
    s2x_construct found = read_delimited(at, close, S2X_SYNTAX_JINJA);
    found.kind = S2X_CONSTRUCT_COMMENT;
    return found;
}

/* {name} and ${name}; {name!r}, {0} and ${name:-default} are logic. */
static s2x_construct read_single_braces(s2x_construct_reader *reader, const char *open,
                                        s2x_syntax language) {
    const char *close = find_closer(reader, CLOSE_BRACE, open);
    if (!close) {
        return (s2x_construct){0};
    }
    s2x_text inside = {open + 1, (size_t)(close - open) - 1};
    s2x_construct found = {S2X_CONSTRUCT_VARIABLE, language, close + 1, .text = inside};
    bool has_keys = language == S2X_SYNTAX_FORMAT && s2x_syntax_is_on(reader->enabled, language);
    if (!is_name(inside) && !(has_keys && read_subscripts(reader->context, &found.text, false))) {
        bool possible = language == S2X_SYNTAX_FORMAT ||
                        s2x_syntax_is_on(reader->enabled, language) || s2x_is_word_start(open[1]);
        found.kind = possible ? S2X_CONSTRUCT_EXPRESSION : S2X_CONSTRUCT_NONE;
    }
    return found;
}

static s2x_construct escape(s2x_syntax language, const char *at, size_t size) {
    return (s2x_construct){S2X_CONSTRUCT_ESCAPE, language, at + size, .text = {at + 1, size - 1}};
}

s2x_construct_reader s2x_start_reading(s2x_context *context, uint32_t enabled, s2x_text source) {
    bool has_go_fields =
        memmem(source.data, source.size, "{{.", 3) || memmem(source.data, source.size, "{{ .", 4);
    return (s2x_construct_reader){context, enabled, has_go_fields,
                                  .limit = source.data + source.size};
}

s2x_construct s2x_read_construct(s2x_construct_reader *reader, const char *at) {
    uint32_t enabled = reader->enabled;
    bool doubles_braces = s2x_syntax_is_on(enabled, S2X_SYNTAX_FORMAT) &&
                          !s2x_syntax_is_on(enabled, S2X_SYNTAX_JINJA) &&
                          !s2x_syntax_is_on(enabled, S2X_SYNTAX_GO);
    if ((at[0] == '{' || at[0] == '}') && at[1] == at[0] && doubles_braces) {
        return escape(S2X_SYNTAX_FORMAT, at, 2);
    }
    if (at[0] == '$' && at[1] == '$' && at[2] == '{' &&
        s2x_syntax_is_on(enabled, S2X_SYNTAX_SHELL)) {
        return escape(S2X_SYNTAX_SHELL, at, 3);
    }
    /* Elsewhere the $ is text, and a placeholder follows it: `t${{ ds_nodash }}`, '${price}'. */
    if (at[0] == '$' && at[1] == '{' && at[2] != '{' &&
        (s2x_syntax_is_on(enabled, S2X_SYNTAX_SHELL) ||
         !s2x_syntax_is_on(enabled, S2X_SYNTAX_FORMAT))) {
        return read_single_braces(reader, at + 1, S2X_SYNTAX_SHELL);
    }
    /* envsubst's $name. The decorators t$20240101 and t$__NULL__ are none. */
    if (at[0] == '$' && s2x_is_word_start(at[1]) &&
        (at[1] != '_' || (at[2] != '_' && s2x_is_word_part(at[2])))) {
        s2x_text name = first_word((s2x_text){at + 1, (size_t)(reader->limit - at) - 1});
        return (s2x_construct){S2X_CONSTRUCT_VARIABLE, S2X_SYNTAX_SHELL, name.data + name.size,
                               name, .unbraced = true};
    }
    if (at[0] == '%' && at[1] == '{' && at[2] != '{' &&
        s2x_syntax_is_on(enabled, S2X_SYNTAX_SHELL)) {
        /* Terraform's %{ if ... } */
        static const char *const directives[] = {"if", "else", "endif", "for", "endfor", NULL};
        s2x_construct found = read_single_braces(reader, at + 1, S2X_SYNTAX_SHELL);
        const char *word = at + 2 + strspn(at + 2, "~ ");
        bool known =
            starts_with_one_of((s2x_text){word, (size_t)(reader->limit - word)}, directives);
        found.kind = found.kind && known ? S2X_CONSTRUCT_TAG : S2X_CONSTRUCT_NONE;
        return found;
    }
    if (at[0] != '{') {
        return (s2x_construct){0};
    }
    switch (at[1]) {
    case '{':
        return read_double_braces(reader, at);
    case '%':
        return read_jinja_tag(reader, at);
    case '#':
        return read_jinja_comment(reader, at);
    default:
        return read_single_braces(reader, at, S2X_SYNTAX_FORMAT);
    }
}
