#include "placeholders/surroundings.h"

#define CONSTRUCT_STARTS "{}$@%"

static bool is_one_of(s2x_text word, const char *const *words) {
    while (*words && (s2x_fold(word.data[0]) != **words || !s2x_text_is(word, *words))) {
        words++;
    }
    return *words != NULL;
}

static void pass_keyword(surroundings *place, s2x_text word) {
    static const char *const before_paths[] = {
        "call",  "clone", "copy",      "delete", "exists", "function", "insert", "into", "join",
        "merge", "model", "procedure", "schema", "table",  "update",   "view",   NULL};
    static const char *const after_from[] = {"group",  "having", "order",  "qualify",
                                             "select", "where",  "window", NULL};
    /* The FROM of EXTRACT and of IS DISTINCT FROM comes before a value. */
    bool from = s2x_text_is(word, "from") && !place->after_distinct && !(place->in_extract & 1);
    place->expects_table = from || is_one_of(word, before_paths);
    if (from || ((place->in_from & 1) && is_one_of(word, after_from))) {
        place->in_from = (place->in_from & ~UINT64_C(1)) | from;
    }
    place->after_distinct = s2x_text_is(word, "distinct");
    place->after_extract = s2x_text_is(word, "extract");
}

/* After a dot, as in `mail.from`, no word is a keyword. */
static void pass_word(surroundings *place, s2x_text word) {
    if (place->after_dot) {
        surroundings_pass_value(place);
    } else {
        pass_keyword(place, word);
    }
    place->word = word;
}

static void pass_symbol(surroundings *place, char symbol) {
    if (symbol == '(' || symbol == '[') {
        place->in_from <<= 1;
        place->in_extract = place->in_extract << 1 | place->after_extract;
    } else if (symbol == ')' || symbol == ']') {
        place->in_from >>= 1;
        place->in_extract >>= 1;
    } else if (symbol == ';' || symbol == '|') { /* a statement or a pipe operator ends */
        place->in_from &= ~UINT64_C(1);
    }
    surroundings_pass_value(place);
    place->after_dot = symbol == '.';
    place->expects_table = symbol == '.' || (symbol == ',' && (place->in_from & 1));
}

void surroundings_pass_value(surroundings *place) {
    if (place->region == IN_CODE) {
        place->has_code = true;
        place->expects_table = place->after_dot = place->after_distinct = place->after_extract =
            false;
        place->word = (s2x_text){0};
    }
}

static const char *step_in_code(surroundings *place, const char *at) {
    if (s2x_is_space(*at)) {
        return at + strspn(at, " \t\n\v\f\r");
    }
    if (*at == '#' || (at[0] == '-' && at[1] == '-')) {
        place->region = IN_LINE_COMMENT;
        return at + 1;
    }
    if (at[0] == '/' && at[1] == '*') {
        place->region = IN_BLOCK_COMMENT;
        return at + 2;
    }
    const char *end = at;
    while (s2x_is_word_part(*end)) {
        end++;
    }
    if (end > at) {
        place->has_code = true;
        pass_word(place, (s2x_text){at, (size_t)(end - at)});
        return end;
    }
    place->quotes_path = place->expects_table && !place->after_dot;
    pass_symbol(place, *at);
    if (*at == '\'' || *at == '"' || *at == '`') {
        place->region = *at == '`' ? IN_QUOTED_NAME : IN_STRING;
        place->quote = *at;
        place->triple = *at != '`' && at[1] == *at && at[2] == *at;
        return at + (place->triple ? 3 : 1);
    }
    return at + (at[0] == '@' && at[1] == '@' ? 2 : 1);
}

/* A backslash hides a quote from SQL, but not a placeholder from the template. */
static const char *step_in_quotes(surroundings *place, const char *at) {
    if (*at == '\\') {
        return at + (at[1] && !strchr(CONSTRUCT_STARTS, at[1]) ? 2 : 1);
    }
    if (*at == place->quote && (!place->triple || (at[1] == *at && at[2] == *at))) {
        place->region = IN_CODE;
        return at + (place->triple ? 3 : 1);
    }
    if ((*at == '\n' || *at == '\r') && !place->triple) {
        place->region = IN_CODE;
        return at + 1;
    }
    return at + 1 + strcspn(at + 1, CONSTRUCT_STARTS "'\"`\\\r\n");
}

const char *surroundings_step(surroundings *place, const char *at) {
    switch (place->region) {
    case IN_CODE:
        return step_in_code(place, at);
    case IN_LINE_COMMENT:
        if (*at == '\n' || *at == '\r') {
            place->region = IN_CODE;
            place->comment_end = at + 1;
            return at + 1;
        }
        return at + 1 + strcspn(at + 1, CONSTRUCT_STARTS "\r\n");
    case IN_BLOCK_COMMENT:
        if (at[0] == '*' && at[1] == '/') {
            place->region = IN_CODE;
            return at + 2;
        }
        return at + 1 + strcspn(at + 1, CONSTRUCT_STARTS "*");
    default:
        return step_in_quotes(place, at);
    }
}

/* A parameter may be a struct, so a dot alone proves nothing: `@range.start`. But no parameter is
 * called (`@dataset.fn(x)`), is glued to a name (`t_@suffix`) or has `.@` after it. */
bool surroundings_is_path(const surroundings *place, const char *at, const char *end) {
    static const char *const before_values[] = {
        "all",  "and",    "between", "by",       "case", "distinct", "else", "escape",
        "from", "having", "in",      "interval", "like", "limit",    "not",  "of",
        "on",   "or",     "qualify", "range",    "rows", "select",   "then", "using",
        "when", "where",  "default", "as",       "set",  "if",       NULL};
    if (place->region != IN_CODE) {
        return place->region == IN_QUOTED_NAME;
    }
    s2x_text word = place->word;
    if (place->expects_table ||
        (word.size && word.data + word.size == at && !is_one_of(word, before_values))) {
        return true;
    }
    if (*end != '.') {
        return false;
    }
    const char *next = end + 1;
    while (s2x_is_word_part(*next) || *next == '.') {
        next++;
    }
    return *next == '@' || *next == '(' || s2x_text_is(word, "using");
}
