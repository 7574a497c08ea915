#include "templates/renderer.h"

#include "templates/relevance.h"

typedef struct {
    s2x_context *context;
    const template_options *options;
    s2x_text source;
    construct_reader reader;
    surroundings place;
    s2x_buffer out;
    const char *copied; /* the source before this is in `out` */
    bool changed;
    /* A bit for each brace that is open and no placeholder's, the innermost lowest. It is set for a
     * single one: the `}}` of '{"a": {"b": 1}}' is then no escape. */
    uint64_t single_braces;
    rendering result;
} renderer;

static const s2x_text LOGIC_STAND_IN = {"UNSET_logic", sizeof "UNSET_logic" - 1};

/* Puts `value` in the place of the source from `start` to `end`. */
static s2x_substitution *substitute(renderer *state, const char *start, const char *end,
                                    s2x_text value, finding found) {
    s2x_append_text(&state->out, (s2x_text){state->copied, (size_t)(start - state->copied)});
    s2x_substitution made = {
        .span = {(uint32_t)state->out.size, (uint32_t)(state->out.size + value.size)},
        .original = {(uint32_t)(start - state->source.data), (uint32_t)(end - state->source.data)},
    };
    s2x_append_text(&state->out, value);
    state->copied = end;
    state->changed |= value.data != start || value.size != (size_t)(end - start);
    state->result.unrendered |= found == FINDING_DETECTED || found == FINDING_LOGIC;
    S2X_PUSH(state->context, state->result.findings) = found;
    S2X_PUSH(state->context, state->result.substitutions) = made;
    return &state->result.substitutions.items[state->result.substitutions.count - 1];
}

static finding judge_variable(const renderer *state, syntax language, bool given) {
    bool in_string = state->place.region == IN_STRING;
    if (!syntax_is_on(state->options->enabled, language)) {
        if (!in_string) {
            return FINDING_DETECTED;
        }
        return syntax_is_braced_twice(language) ? FINDING_DETECTED_IN_STRING
                                                : FINDING_POSSIBLE_IN_STRING;
    }
    if (given) {
        return FINDING_NONE;
    }
    return in_string && !syntax_is_braced_twice(language) ? FINDING_UNSET_IN_STRING : FINDING_UNSET;
}

static const char *render_variable(renderer *state, const char *start, const construct *found) {
    const s2x_value *given = s2x_map_get(&state->options->variables, found->text);
    finding verdict = judge_variable(state, found->language, given != NULL);
    const char *end = found->end;
    bool active = verdict == FINDING_NONE || verdict == FINDING_UNSET;
    s2x_text value = {start, (size_t)(end - start)};
    if (verdict == FINDING_NONE && given) {
        value = s2x_text_from(given->text);
    } else if (active || verdict == FINDING_DETECTED) {
        value = s2x_stand_in(state->context, found->text);
    }
    /* A line end that closes a comment must stay, or the value would join the comment. */
    while (active && found->trims_before && start > state->copied && s2x_is_space(start[-1]) &&
           start > state->place.comment_end) {
        start--;
    }
    while (active && found->trims_after && s2x_is_space(*end)) {
        end++;
    }
    s2x_substitution *made = substitute(state, start, end, value, verdict);
    made->kind = S2X_SUBSTITUTION_VARIABLE;
    made->name = found->text;
    made->syntax = syntax_name(found->language);
    made->flags = (given ? 0 : S2X_SUBSTITUTION_UNSET) | (active ? 0 : S2X_SUBSTITUTION_INACTIVE);
    state->result.detected |= verdict == FINDING_DETECTED ? 1U << found->language : 0;
    surroundings_pass_value(&state->place);
    return end;
}

static const char *render_logic(renderer *state, const char *start, const construct *found) {
    bool on = syntax_is_on(state->options->enabled, found->language);
    /* One ahead of all SQL is a header, such as dbt's {{ config(...) }}. */
    bool yields_sql = found->kind == CONSTRUCT_EXPRESSION && state->place.has_code;
    s2x_text value = yields_sql ? LOGIC_STAND_IN : s2x_text_from(" ");
    s2x_substitution *made =
        substitute(state, start, found->end, found->kind == CONSTRUCT_RAW ? found->text : value,
                   on ? FINDING_LOGIC : FINDING_DETECTED);
    made->kind = S2X_SUBSTITUTION_LOGIC;
    made->syntax = syntax_name(found->language);
    made->flags = S2X_SUBSTITUTION_INACTIVE;
    state->result.detected |= on ? 0 : 1U << found->language;
    if (yields_sql) {
        surroundings_pass_value(&state->place);
    }
    return found->end;
}

/* In code a template's comment becomes SQL's, unless that would split a token: a{# #}b. */
static const char *render_comment(renderer *state, const char *start, const construct *found) {
    bool glued = start > state->source.data && !s2x_is_space(start[-1]) && *found->end &&
                 !s2x_is_space(*found->end);
    s2x_buffer value = {.context = state->context};
    if (state->place.region == IN_CODE && !glued) {
        s2x_append(&value, start > state->source.data && start[-1] == '/' ? " /* " : "/* ");
        s2x_text text = s2x_text_trim(found->text);
        for (size_t index = 0; index < text.size; index++) {
            const char *byte = text.data + index;
            s2x_append_byte(&value, *byte);
            s2x_append(&value, byte[0] == '*' && byte[1] == '/' ? " " : "");
        }
        s2x_append(&value, " */");
    }
    substitute(state, start, found->end, s2x_buffer_text(&value), FINDING_NONE)->syntax =
        syntax_name(found->language);
    return found->end;
}

static const char *render_escape(renderer *state, const char *start, const construct *found) {
    substitute(state, start, found->end, found->text, FINDING_NONE)->syntax =
        syntax_name(found->language);
    const char *end = found->text.data + found->text.size;
    for (const char *at = found->text.data; found->kind == CONSTRUCT_RAW && at < end;) {
        at = surroundings_step(&state->place, at);
    }
    return found->end;
}

/* `found` is the construct at `brace`, or NULL if that is only text. */
static void count_braces(renderer *state, char brace, const construct *found) {
    bool doubled = found && found->kind == CONSTRUCT_ESCAPE && found->language == SYNTAX_FORMAT;
    if (brace == '{' && (doubled || !found)) {
        state->single_braces = state->single_braces << 1 | !doubled;
    } else if (brace == '}') {
        state->single_braces >>= 1;
    }
}

static const char *render_as_text(renderer *state, const char *start, const construct *found) {
    s2x_text text = {start, (size_t)(found->end - start)};
    s2x_substitution *made = substitute(state, start, found->end, text, FINDING_TEXT_IN_STRING);
    made->syntax = syntax_name(found->language);
    return found->end;
}

/* Returns where it ends, or NULL if there is no construct at `start`. */
static const char *render_construct(renderer *state, const char *start) {
    construct found = construct_read(&state->reader, start);
    bool counts = construct_counts(state->options, &state->place, &found) &&
                  !(*start == '}' && (state->single_braces & 1));
    count_braces(state, *start, counts ? &found : NULL);
    if (!counts) {
        return NULL;
    }
    if (construct_is_doubtful(state->options, &state->place, &found)) {
        return render_as_text(state, start, &found);
    }
    if (found.kind == CONSTRUCT_VARIABLE) {
        return render_variable(state, start, &found);
    }
    if (found.kind == CONSTRUCT_EXPRESSION || found.kind == CONSTRUCT_TAG ||
        !syntax_is_on(state->options->enabled, found.language)) {
        return render_logic(state, start, &found);
    }
    return found.kind == CONSTRUCT_COMMENT ? render_comment(state, start, &found)
                                           : render_escape(state, start, &found);
}

static const char *render_parameter(renderer *state, const char *start, const char *end,
                                    s2x_text name) {
    const s2x_value *given = s2x_map_get(&state->options->parameters, name);
    s2x_text value = given ? s2x_text_from(given->text) : (s2x_text){start, (size_t)(end - start)};
    /* `LIMIT@rows` needs a space, and so does `1-@delta` with a negative value. */
    if (given && start > state->source.data && (s2x_is_word_part(start[-1]) || start[-1] == '-')) {
        substitute(state, start, start, s2x_text_from(" "), FINDING_NONE);
    }
    s2x_substitution *made =
        substitute(state, start, end, value, given ? FINDING_NONE : FINDING_PARAMETER_UNSET);
    made->kind = S2X_SUBSTITUTION_PARAMETER;
    /* Every spelling of a name is one variable. */
    made->name = given ? s2x_text_from(given->key + (given->key[0] == '@')) : name;
    made->flags = given ? 0 : S2X_SUBSTITUTION_UNSET | S2X_SUBSTITUTION_INACTIVE;
    surroundings_pass_value(&state->place);
    return end;
}

/* `@name` is a placeholder in a path, or where the user gave it a value; else a parameter. */
static const char *render_at_sign(renderer *state, const char *start) {
    bool quoted = start[1] == '`' && state->place.region == IN_CODE;
    const char *first = start + 1 + quoted;
    const char *end = first;
    while (s2x_is_word_part(*end)) {
        end++;
    }
    if (!s2x_is_word_start(*first) || in_comment(&state->place) || (quoted && *end != '`') ||
        (start > state->source.data && start[-1] == '@')) {
        return NULL;
    }
    construct found = {CONSTRUCT_VARIABLE, SYNTAX_AT, end, .text = {first, (size_t)(end - first)}};
    bool given = syntax_is_on(state->options->enabled, SYNTAX_AT) &&
                 construct_has_value(state->options, &found);
    if (!quoted && (given || state->place.region == IN_STRING ||
                    surroundings_is_path(&state->place, start, end))) {
        return render_variable(state, start, &found);
    }
    return render_parameter(state, start, end + quoted, found.text);
}

rendering render_template(s2x_context *context, const template_options *options, s2x_text source) {
    const char *limit = source.data + source.size;
    renderer state = {context,
                      options,
                      source,
                      .reader = construct_reader_for(options->enabled, source),
                      .out = {.context = context},
                      .copied = source.data};
    state.place.comment_end = source.data;
    for (const char *at = source.data; at < limit;) {
        const char *end = NULL;
        if (*at == '@') {
            end = render_at_sign(&state, at);
        } else if (*at == '{' || *at == '}' || *at == '$' || *at == '%') {
            end = render_construct(&state, at);
        }
        at = end ? end : surroundings_step(&state.place, at);
    }
    if (state.changed) {
        s2x_append_text(&state.out, (s2x_text){state.copied, (size_t)(limit - state.copied)});
        /* A file that is all logic still needs a statement, to become an action. */
        if (state.result.unrendered && !state.place.has_code) {
            s2x_append_byte(&state.out, '\n');
            s2x_append_text(&state.out, LOGIC_STAND_IN);
        }
        state.result.text = s2x_buffer_text(&state.out);
    }
    return state.result;
}
