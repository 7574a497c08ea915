#include "placeholders/relevance.h"

static bool has_word(const s2x_construct *found) {
    return found->text.size && s2x_is_word_start(found->text.data[0]);
}

/* In a comment, a placeholder is left alone, but `-- {% if prod %}` still decides what runs. */
static bool counts_in_comment(const template_options *options, const s2x_construct *found) {
    static const char *const openers[] = {"if ", "for "};
    if (s2x_syntax_is_on(options->enabled, found->language)) {
        return found->kind != S2X_CONSTRUCT_VARIABLE && found->kind != S2X_CONSTRUCT_EXPRESSION;
    }
    for (size_t index = 0; index < S2X_COUNT(openers) && found->kind == S2X_CONSTRUCT_TAG;
         index++) {
        if (s2x_text_starts_with(found->text, s2x_text_from(openers[index]))) {
            return true;
        }
    }
    return false;
}

bool construct_has_value(const template_options *options, const s2x_construct *found) {
    return options_find_value(options, s2x_construct_word(found)) != NULL;
}

/* {} and {0} */
static bool is_positional(const s2x_construct *found) {
    return found->language == S2X_SYNTAX_FORMAT &&
           (!found->text.size || s2x_text_is(found->text, "0"));
}

/* {day:%Y%m%d}, {day!s}, {days[0]} and ${day:-x}, but not JavaScript's {day: 1}. */
static bool is_modified_name(const s2x_construct *found) {
    s2x_text name = s2x_construct_word(found);
    const char *rest = name.data + name.size;
    return has_word(found) && *rest &&
           strchr(found->language == S2X_SYNTAX_SHELL ? ":-#%/^," : ":![", *rest) &&
           !s2x_is_space(rest[1]);
}

/* Strings hold JSON, patterns and JavaScript, so there it takes more to be a construct. */
static bool counts_in_string(const template_options *options, const surroundings *place,
                             const s2x_construct *found) {
    bool on = s2x_syntax_is_on(options->enabled, found->language);
    if (found->kind == S2X_CONSTRUCT_VARIABLE) {
        return !found->unbraced || (on && construct_has_value(options, found));
    }
    if (on) {
        return found->kind != S2X_CONSTRUCT_EXPRESSION ||
               s2x_syntax_is_braced_twice(found->language) || is_positional(found) ||
               is_modified_name(found);
    }
    /* '{{ macros.ds_add(ds, -1) }}' and '{% if a %}' are hardly anything else. */
    bool is_logic = found->kind == S2X_CONSTRUCT_TAG || found->kind == S2X_CONSTRUCT_EXPRESSION;
    return is_logic && s2x_syntax_is_braced_twice(found->language) && has_word(found) &&
           !place->triple && found->text.size < 200 && !s2x_text_has(found->text, '\n') &&
           (found->kind == S2X_CONSTRUCT_TAG || s2x_text_has(found->text, '(') ||
            s2x_text_has(found->text, '|'));
}

bool construct_counts(const template_options *options, const surroundings *place,
                      const s2x_construct *found) {
    if (found->kind == S2X_CONSTRUCT_NONE) {
        return false;
    }
    if (in_comment(place)) {
        return counts_in_comment(options, found);
    }
    if (place->region == IN_STRING) {
        return counts_in_string(options, place, found);
    }
    bool on = s2x_syntax_is_on(options->enabled, found->language);
    bool quoted = place->region == IN_QUOTED_NAME;
    bool in_quoted_path = quoted && place->quotes_path;
    if (found->unbraced) { /* a field may be called `$time` */
        return !quoted || in_quoted_path || (on && construct_has_value(options, found));
    }
    /* Without the option, `a{2}` and `{key: 1}` are GoogleSQL. But no path holds a brace. */
    bool may_be_sql =
        found->language == S2X_SYNTAX_FORMAT && found->kind == S2X_CONSTRUCT_EXPRESSION;
    return !may_be_sql || on || in_quoted_path;
}

bool construct_is_doubtful(const template_options *options, const surroundings *place,
                           const s2x_construct *found) {
    if (place->region != IN_STRING || s2x_syntax_is_braced_twice(found->language)) {
        return false;
    }
    return found->unbraced ||
           (found->kind == S2X_CONSTRUCT_EXPRESSION && !construct_has_value(options, found));
}
