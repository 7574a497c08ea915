#include "placeholders/filling.h"

#include "placeholders/relevance.h"

typedef struct filler {
    s2x_context *context;
    const template_options *options;
    s2x_text source;
    s2x_construct_reader reader;
    surroundings place;
    s2x_buffer out;
    const char *copied; /* the source before this is in `out` */
    mark_list marks;
    uint32_t next_mark; /* the first that is not yet passed */
    bool is_rendered;
    /* A bit for each brace that is open and no placeholder's, the innermost lowest. It is set for a
     * single one: the `}}` of '{"a": {"b": 1}}' is then no escape. */
    uint64_t single_braces;
    filling result;
} filler;

/* The host refuses a larger text, so filling stops there. */
enum { LARGEST_TEXT = 1 << 30 };

static const s2x_text LOGIC_STAND_IN = {"UNSET_logic", sizeof "UNSET_logic" - 1};

/* Puts `value` in the place of the source from `start` to `end`. */
static s2x_substitution *substitute(filler *state, const char *start, const char *end,
                                    s2x_text value, verdict found) {
    s2x_append_text(&state->out, (s2x_text){state->copied, (size_t)(start - state->copied)});
    s2x_substitution made = {
        .span = {(uint32_t)state->out.size, (uint32_t)(state->out.size + value.size)},
        .original = {(uint32_t)(start - state->source.data), (uint32_t)(end - state->source.data)},
    };
    s2x_append_text(&state->out, value);
    state->copied = end;
    state->result.unrendered |= found == VERDICT_DETECTED || found == VERDICT_LOGIC;
    S2X_PUSH(state->context, state->result.verdicts) = found;
    S2X_PUSH(state->context, state->result.substitutions) = made;
    return &state->result.substitutions.items[state->result.substitutions.count - 1];
}

/* Widens a construct by the white space that its trim marks remove. */
static void trim_around(const filler *state, const s2x_construct *found, const char **start,
                        const char **end) {
    /* A line end that closes a comment must stay, or what follows would join the comment. */
    while (found->trims_before && *start > state->copied && s2x_is_space((*start)[-1]) &&
           *start > state->place.comment_end) {
        --*start;
    }
    while (found->trims_after && s2x_is_space(**end)) {
        ++*end;
    }
}

static verdict judge_variable(const filler *state, const s2x_construct *found, bool given) {
    s2x_syntax language = found->language;
    bool in_string = state->place.region == IN_STRING;
    if (!s2x_syntax_is_on(state->options->enabled, language)) {
        if (!in_string) {
            return VERDICT_DETECTED;
        }
        return s2x_syntax_is_braced_twice(language) ? VERDICT_DETECTED_IN_STRING
                                                    : VERDICT_POSSIBLE_IN_STRING;
    }
    if (given) {
        return VERDICT_NONE;
    }
    if (in_string && !s2x_syntax_is_braced_twice(language)) {
        return VERDICT_UNSET_IN_STRING;
    }
    bool may_be_sql = language == S2X_SYNTAX_PATTERN && state->place.region == IN_CODE &&
                      !state->place.expects_table;
    return may_be_sql ? VERDICT_UNSET_IN_CODE : VERDICT_UNSET;
}

/* Whether a placeholder stands in a name, where no expression can. */
static bool is_in_name(const filler *state, const char *start, const char *end) {
    const char *before = start > state->source.data ? start - 1 : " ";
    if (state->place.region != IN_CODE) {
        return state->place.region == IN_QUOTED_NAME;
    }
    return state->place.expects_table || s2x_is_word_part(*before) || s2x_is_word_part(*end) ||
           *end == '.';
}

/* Whether `name` is one of Airflow's dates, which is to become SQL. */
static bool is_computed_date(const filler *state, const char *start, const s2x_construct *found,
                             s2x_text name) {
    const template_options *options = state->options;
    if (!options->is_dated || found->language != S2X_SYNTAX_JINJA ||
        !s2x_syntax_is_on(options->enabled, S2X_SYNTAX_JINJA)) {
        return false;
    }
    const s2x_date_root *root = s2x_read_run_date(name, NULL);
    return root && root->is_airflow && !s2x_map_get(&options->constants, name) &&
           !is_in_name(state, start, found->end);
}

static const char *fill_variable(filler *state, const char *start, const s2x_construct *found) {
    const s2x_value *given = options_find_value(state->options, found->text);
    verdict judged = judge_variable(state, found, given != NULL);
    const char *end = found->end;
    bool active = judged == VERDICT_NONE || judged == VERDICT_UNSET;
    s2x_text value = {start, (size_t)(end - start)};
    if (judged == VERDICT_NONE && given) {
        value = s2x_text_from(given->text);
    } else if (active || judged == VERDICT_DETECTED) {
        value = s2x_stand_in(state->context, found->text);
    }
    bool is_date = is_computed_date(state, start, found, found->text);
    if (active) {
        trim_around(state, found, &start, &end);
    }
    s2x_substitution *made = substitute(state, start, end, value, is_date ? VERDICT_NONE : judged);
    made->syntax = s2x_syntax_name(found->language);
    if (!active || !s2x_map_get(&state->options->constants, found->text)) {
        made->kind = S2X_SUBSTITUTION_VARIABLE;
        made->name = found->text;
        made->flags = (given ? 0 : S2X_SUBSTITUTION_UNSET) |
                      (active ? 0 : S2X_SUBSTITUTION_INACTIVE) |
                      (is_date ? S2X_SUBSTITUTION_RUN_DATE : 0);
    }
    state->result.detected |= judged == VERDICT_DETECTED ? 1U << found->language : 0;
    surroundings_pass_value(&state->place);
    return end;
}

static const char *fill_logic(filler *state, const char *start, const s2x_construct *found) {
    bool on = s2x_syntax_is_on(state->options->enabled, found->language);
    /* An expression ahead of all SQL gives none: it is a header, such as dbt's {{ config(...) }}.
     */
    bool yields_sql = found->kind == S2X_CONSTRUCT_EXPRESSION && state->place.has_code;
    s2x_text value = yields_sql ? LOGIC_STAND_IN : s2x_text_from(" ");
    s2x_substitution *made =
        substitute(state, start, found->end, found->kind == S2X_CONSTRUCT_RAW ? found->text : value,
                   on ? VERDICT_LOGIC : VERDICT_DETECTED);
    made->kind = S2X_SUBSTITUTION_LOGIC;
    made->syntax = s2x_syntax_name(found->language);
    made->flags = S2X_SUBSTITUTION_INACTIVE;
    state->result.detected |= on ? 0 : 1U << found->language;
    if (yields_sql) {
        surroundings_pass_value(&state->place);
    }
    return found->end;
}

/* In code a template's comment becomes SQL's, unless that would split a token: a{# #}b. */
static const char *fill_comment(filler *state, const char *start, const s2x_construct *found) {
    const char *end = found->end;
    trim_around(state, found, &start, &end);
    bool glued =
        start > state->source.data && !s2x_is_space(start[-1]) && *end && !s2x_is_space(*end);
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
    substitute(state, start, end, s2x_buffer_text(&value), VERDICT_NONE)->syntax =
        s2x_syntax_name(found->language);
    return end;
}

static const char *fill_escape(filler *state, const char *start, const s2x_construct *found) {
    const char *end = found->end;
    trim_around(state, found, &start, &end);
    substitute(state, start, end, found->text, VERDICT_NONE)->syntax =
        s2x_syntax_name(found->language);
    const char *text_end = found->text.data + found->text.size;
    for (const char *at = found->text.data; found->kind == S2X_CONSTRUCT_RAW && at < text_end;) {
        at = surroundings_step(&state->place, at);
    }
    return end;
}

/* `found` is the construct at `brace`, or NULL if that is only text. */
static void count_braces(filler *state, char brace, const s2x_construct *found) {
    bool doubled =
        found && found->kind == S2X_CONSTRUCT_ESCAPE && found->language == S2X_SYNTAX_FORMAT;
    if (brace == '{' && (doubled || !found)) {
        state->single_braces = state->single_braces << 1 | !doubled;
    } else if (brace == '}') {
        state->single_braces >>= 1;
    }
}

static const char *fill_as_text(filler *state, const char *start, const s2x_construct *found) {
    s2x_text text = {start, (size_t)(found->end - start)};
    s2x_substitution *made = substitute(state, start, found->end, text, VERDICT_TEXT_IN_STRING);
    made->syntax = s2x_syntax_name(found->language);
    return found->end;
}

/* Where the next mark starts, or the end of the text. */
static const char *next_mark_start(const filler *state) {
    bool has_more = state->next_mark < state->marks.count;
    return state->source.data +
           (has_more ? state->marks.items[state->next_mark].span.start : state->source.size);
}

static s2x_construct read_construct(filler *state, const char *start) {
    s2x_construct found = s2x_read_construct(&state->reader, start);
    /* An engine has already dealt with every {{ ... }}, so any that is left is plain text. */
    if (found.kind && state->is_rendered &&
        (s2x_syntax_is_braced_twice(found.language) || found.end > next_mark_start(state) ||
         (*start == '{' && start > state->source.data && start[-1] == '{'))) {
        return (s2x_construct){0};
    }
    const s2x_value *given = found.kind == S2X_CONSTRUCT_VARIABLE
                                 ? options_find_value(state->options, found.text)
                                 : NULL;
    s2x_text word = s2x_construct_word(&found);
    bool is_date_field = found.kind == S2X_CONSTRUCT_VARIABLE && word.size < found.text.size &&
                         is_computed_date(state, start, &found, word);
    /* Only the engine knows what a list or `execution_date.year` prints. */
    if (is_date_field || (given && given->kind != S2X_VALUE_SCALAR)) {
        found.kind = S2X_CONSTRUCT_EXPRESSION;
    }
    return found;
}

/* ARRAY<STRING> is no <NAME>. */
static bool is_type_argument(const filler *state, const char *start) {
    s2x_text word = state->place.word;
    return *start == '<' && state->place.region == IN_CODE &&
           (s2x_text_is(word, "array") || s2x_text_is(word, "range") ||
            s2x_text_is(word, "struct"));
}

/* Returns where the next mark ends, or NULL if it is only text. */
static const char *fill_mark(filler *state, const char *start) {
    const placeholder_mark *mark = &state->marks.items[state->next_mark++];
    s2x_construct found = {mark->is_escape ? S2X_CONSTRUCT_ESCAPE : S2X_CONSTRUCT_VARIABLE,
                           mark->language, state->source.data + mark->span.end, .text = mark->text};
    const s2x_value *given = options_find_value(state->options, mark->text);
    if (in_comment(&state->place) || (!given && is_type_argument(state, start))) {
        return NULL;
    }
    if (mark->is_escape) {
        return fill_escape(state, start, &found);
    }
    if (given && given->kind != S2X_VALUE_SCALAR) {
        found.kind = S2X_CONSTRUCT_EXPRESSION;
        return fill_logic(state, start, &found);
    }
    return fill_variable(state, start, &found);
}

/* Returns where it ends, or NULL if there is no construct at `start`. */
static const char *fill_construct(filler *state, const char *start) {
    s2x_construct found = read_construct(state, start);
    bool counts = construct_counts(state->options, &state->place, &found) &&
                  !(*start == '}' && (state->single_braces & 1));
    count_braces(state, *start, counts ? &found : NULL);
    if (!counts) {
        return NULL;
    }
    if (construct_is_doubtful(state->options, &state->place, &found)) {
        return fill_as_text(state, start, &found);
    }
    if (found.kind == S2X_CONSTRUCT_VARIABLE) {
        return fill_variable(state, start, &found);
    }
    if (found.kind == S2X_CONSTRUCT_EXPRESSION || found.kind == S2X_CONSTRUCT_TAG ||
        !s2x_syntax_is_on(state->options->enabled, found.language)) {
        return fill_logic(state, start, &found);
    }
    return found.kind == S2X_CONSTRUCT_COMMENT ? fill_comment(state, start, &found)
                                               : fill_escape(state, start, &found);
}

/* `LIMIT@rows` needs a space, and so does `1-@delta` with a negative value. */
static void separate_parameter(filler *state, const char *start) {
    if (start > state->source.data && (s2x_is_word_part(start[-1]) || start[-1] == '-')) {
        substitute(state, start, start, s2x_text_from(" "), VERDICT_NONE);
    }
}

/* Puts SQL that holds variables in the place of the source from `start` to `end`. */
static void substitute_phrase(filler *state, const char *start, const char *end, s2x_phrase sql) {
    uint32_t done = 0;
    for (uint32_t index = 0; index < sql.variable_count; index++) {
        const s2x_substitution *use = &sql.variables[index];
        s2x_text before = s2x_text_slice(sql.text, (s2x_span){done, use->span.start});
        substitute(state, start, start, before, VERDICT_NONE);
        s2x_substitution *made =
            substitute(state, start, start, s2x_text_slice(sql.text, use->span), VERDICT_NONE);
        made->kind = use->kind;
        made->name = use->name;
        done = use->span.end;
    }
    substitute(state, start, end, (s2x_text){sql.text.data + done, sql.text.size - done},
               VERDICT_NONE);
}

/* The SQL for @run_date or @run_time; empty for any other name. */
static s2x_phrase scheduled_parameter(const filler *state, s2x_text name) {
    bool is_date = s2x_text_is(name, "run_date");
    if (!state->options->is_dated || (!is_date && !s2x_text_is(name, "run_time"))) {
        return (s2x_phrase){0};
    }
    return s2x_run_date_sql(state->context, state->context->file->task,
                            s2x_text_from(is_date ? "run_date" : "run_time"),
                            is_date ? "DATE" : "TIMESTAMP")
        .phrase;
}

static const char *fill_parameter(filler *state, const char *start, const char *end,
                                  s2x_text name) {
    const s2x_value *constant = s2x_map_get(&state->options->constant_parameters, name);
    const s2x_value *given = constant ? NULL : s2x_map_get(&state->options->parameters, name);
    s2x_phrase sql = given ? (s2x_phrase){0} : scheduled_parameter(state, name);
    /* A task's own `run_date` is the value of that variable, and no constant. */
    if (constant && (!sql.text.size || s2x_text_is(name, "run_time"))) {
        sql = s2x_plain_phrase(constant->text);
    }
    if (given || sql.text.data) {
        separate_parameter(state, start);
    }
    surroundings_pass_value(&state->place);
    if (sql.text.data) {
        substitute_phrase(state, start, end, sql);
        return end;
    }
    s2x_text value = given ? s2x_text_from(given->text) : (s2x_text){start, (size_t)(end - start)};
    s2x_substitution *made =
        substitute(state, start, end, value, given ? VERDICT_NONE : VERDICT_PARAMETER_UNSET);
    made->kind = S2X_SUBSTITUTION_PARAMETER;
    made->name = given ? s2x_value_name(given) : name; /* every spelling is one variable */
    made->flags = given ? 0 : S2X_SUBSTITUTION_UNSET | S2X_SUBSTITUTION_INACTIVE;
    return end;
}

/* `@name` is a placeholder in a path, or where the user gave it a value; else a parameter. */
static const char *fill_at_sign(filler *state, const char *start) {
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
    s2x_construct found = {S2X_CONSTRUCT_VARIABLE, S2X_SYNTAX_AT, end,
                           .text = {first, (size_t)(end - first)}};
    if (state->options->is_literal) {
        return state->place.region == IN_CODE
                   ? fill_parameter(state, start, end + quoted, found.text)
                   : NULL;
    }
    bool given = s2x_syntax_is_on(state->options->enabled, S2X_SYNTAX_AT) &&
                 construct_has_value(state->options, &found);
    if (!quoted && (given || state->place.region == IN_STRING ||
                    surroundings_is_path(&state->place, start, end))) {
        return fill_variable(state, start, &found);
    }
    return fill_parameter(state, start, end + quoted, found.text);
}

/* Deals with what starts at `at`, and returns where to go on. */
static const char *fill_next(filler *state, const char *at) {
    while (next_mark_start(state) < at) { /* it stood inside another construct */
        state->next_mark++;
    }
    const char *end = NULL;
    if (at == next_mark_start(state)) {
        end = fill_mark(state, at);
    } else if (*at == '@') {
        end = fill_at_sign(state, at);
    } else if (!state->options->is_literal &&
               (*at == '{' || *at == '}' || *at == '$' || *at == '%')) {
        end = fill_construct(state, at);
    }
    if (end) {
        return end;
    }
    end = surroundings_step(&state->place, at);
    return end < next_mark_start(state) ? end : next_mark_start(state);
}

static bool is_detected(const filling *result, const char *syntax) {
    for (s2x_syntax language = 0; language < S2X_SYNTAX_COUNT; language++) {
        if (s2x_syntax_name(language) == syntax) {
            return s2x_syntax_is_on(result->detected, language);
        }
    }
    return false;
}

/* 'me@host' and '{a}' in a string may be plain text. They count as placeholders only if the file
 * also uses that syntax outside strings. */
static void drop_weak_evidence(filling *result) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < result->substitutions.count; index++) {
        if (result->verdicts.items[index] != VERDICT_POSSIBLE_IN_STRING ||
            is_detected(result, result->substitutions.items[index].syntax)) {
            result->substitutions.items[kept] = result->substitutions.items[index];
            result->verdicts.items[kept++] = result->verdicts.items[index];
        }
    }
    result->substitutions.count = result->verdicts.count = kept;
}

filling fill_placeholders(s2x_context *context, const template_options *options, mark_list marks,
                          bool is_rendered) {
    s2x_text source = context->file->text;
    const char *limit = source.data + source.size;
    filler state = {context,
                    options,
                    source,
                    .reader = s2x_start_reading(context, options->enabled, source),
                    .place = {.comment_end = source.data},
                    .out = {.context = context},
                    .copied = source.data,
                    .marks = marks,
                    .is_rendered = is_rendered,
                    .result = {.source = source, .text = source}};
    for (const char *at = source.data; at < limit && state.out.size <= LARGEST_TEXT;) {
        at = fill_next(&state, at);
    }
    if (state.result.substitutions.count) {
        s2x_append_text(&state.out, (s2x_text){state.copied, (size_t)(limit - state.copied)});
        /* A file that is all logic still needs a statement, to become an action. */
        if (state.result.unrendered && !state.place.has_code) {
            s2x_append_byte(&state.out, '\n');
            s2x_append_text(&state.out, LOGIC_STAND_IN);
        }
        state.result.text = s2x_buffer_text(&state.out);
    }
    drop_weak_evidence(&state.result);
    return state.result;
}

s2x_status apply_filling(s2x_context *context, const filling *result) {
    context->file->flags |= result->unrendered ? S2X_FILE_UNRENDERED : 0;
    if (!result->substitutions.count) {
        return S2X_OK;
    }
    s2x_rewriting rewriting = {.text = result->text,
                               .substitutions = result->substitutions.items,
                               .substitution_count = result->substitutions.count};
    return context->host->rewrite(context, &rewriting);
}
