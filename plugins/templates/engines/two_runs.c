#include "engines/two_runs.h"

/* A run's tokens, comments too, and the places in them that matter. */
typedef struct run_outline {
    rendering *run;
    s2x_text text;
    s2x_tokens tokens;
    uint32_t first_code; /* the first token that is no comment */
    uint32_t setup_end;  /* the token after the setup's last `;`; zero if there is no setup */
    uint32_t query;      /* the first token of the last statement */
    uint32_t query_end;  /* its `;`, or the end token */
} run_outline;

static bool token_is(const run_outline *outline, uint32_t index, const char *word) {
    return s2x_text_is(s2x_token_text(outline->text, &outline->tokens.items[index]), word);
}

static run_outline outline_of(rendering *run) {
    s2x_context *context = run->text.context;
    s2x_text text = s2x_buffer_text(&run->text);
    s2x_tokens tokens = s2x_lex_text(context, text, true);
    run_outline outline = {run, text, tokens, tokens.count, 0, tokens.count, tokens.count};
    bool starts_statement = true;
    for (uint32_t index = 0; index < tokens.count; index++) {
        if (tokens.items[index].kind == S2X_TOKEN_COMMENT) {
            continue;
        }
        bool ends_statement = token_is(&outline, index, ";");
        if (starts_statement && !ends_statement) {
            outline.setup_end = outline.first_code < index ? outline.query_end + 1 : 0;
            outline.first_code = outline.first_code < index ? outline.first_code : index;
            outline.query = index;
            outline.query_end = tokens.count;
        } else if (!starts_statement && ends_statement) {
            outline.query_end = index;
        }
        starts_statement = ends_statement;
    }
    return outline;
}

bool ends_in_query(rendering *run) {
    run_outline outline = outline_of(run);
    return token_is(&outline, outline.query, "SELECT") ||
           token_is(&outline, outline.query, "WITH") || token_is(&outline, outline.query, "FROM") ||
           token_is(&outline, outline.query, "(");
}

static uint32_t start_of(const run_outline *outline, uint32_t token) {
    return outline->tokens.items[token].start;
}

/* From the start of one token to the start of another. */
static void copy_tokens(rendering *out, const run_outline *outline, uint32_t first, uint32_t end) {
    if (first < end) {
        s2x_span span = {start_of(outline, first), start_of(outline, end)};
        while (end == outline->tokens.count && s2x_is_space(outline->text.data[span.end - 1])) {
            span.end--;
        }
        rendering_copy(out, outline->run, span);
    }
}

/* `flags` say which runs have what follows. The text stands where token `before` does. */
static void add_mark(rendering *out, const char *text, uint32_t flags, const run_outline *outline,
                     uint32_t before) {
    uint32_t start = (uint32_t)out->text.size;
    rendering_append(out, s2x_text_from(text),
                     rendering_origin_at(outline->run, start_of(outline, before)));
    S2X_PUSH(out->text.context, out->substitutions) = (s2x_substitution){
        .span = {start, (uint32_t)out->text.size}, .kind = S2X_SUBSTITUTION_BRANCH, .flags = flags};
}

static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

static uint32_t count_shared_tokens(const run_outline *later, const run_outline *first) {
    uint32_t count = 0;
    while (count < least(later->query, first->query) &&
           s2x_text_equal(s2x_token_text(later->text, &later->tokens.items[count]),
                          s2x_token_text(first->text, &first->tokens.items[count]))) {
        count++;
    }
    return count;
}

static void join_setups(rendering *out, const run_outline *later, const run_outline *first,
                        uint32_t shared) {
    add_mark(out, " ", S2X_SUBSTITUTION_LATER_RUNS, later, shared);
    copy_tokens(out, later, shared, later->setup_end ? later->setup_end - 1 : 0);
    add_mark(out, later->setup_end && first->setup_end ? ";\n" : " ", S2X_SUBSTITUTION_FIRST_RUN,
             first, shared);
    copy_tokens(out, first, shared, first->setup_end ? first->setup_end - 1 : 0);
    /* If the file stays an operation, later runs need the `;` only after a setup of their own. */
    add_mark(out, later->setup_end ? " " : ";\n", 0, later, later->query);
    rendering_append(out, s2x_text_from(later->setup_end ? ";\n" : ""),
                     rendering_origin_at(later->run, start_of(later, later->query)));
}

/* With the comments before and after it, and without its `;`. */
static void copy_query(rendering *out, const run_outline *outline, uint32_t shared) {
    copy_tokens(out, outline, shared > outline->setup_end ? shared : outline->setup_end,
                outline->query_end);
    for (uint32_t index = outline->query_end; index < outline->tokens.count; index++) {
        if (outline->tokens.items[index].kind == S2X_TOKEN_COMMENT) {
            copy_tokens(out, outline, index, index + 1);
        }
    }
}

rendering join_runs(rendering *later_run, rendering *first_run) {
    run_outline later = outline_of(later_run);
    run_outline first = outline_of(first_run);
    uint32_t shared = count_shared_tokens(&later, &first);
    bool has_one_setup = later.setup_end == first.setup_end && shared >= later.setup_end;
    if (!has_one_setup) {
        shared = least(shared, least(later.first_code, first.first_code));
    }
    rendering out = {.text = {.context = later_run->text.context}};
    rendering_copy(&out, later_run, (s2x_span){0, start_of(&later, shared)});
    if (!has_one_setup) {
        join_setups(&out, &later, &first, shared);
    }
    add_mark(&out, "(", S2X_SUBSTITUTION_LATER_RUNS, &later, later.query);
    copy_query(&out, &later, shared);
    add_mark(&out, "\n) UNION ALL BY NAME (", S2X_SUBSTITUTION_FIRST_RUN, &first, first.query);
    copy_query(&out, &first, shared);
    add_mark(&out, "\n)", 0, &later, later.query_end);
    return out;
}
