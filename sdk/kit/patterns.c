#include <sql2sqlx/kit.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <assert.h>
#include <stdlib.h>

/* A sound pattern takes a few hundred steps on a path; (a+)+$ would take years. */
enum { MATCH_STEP_LIMIT = 1000000, MATCH_HEAP_LIMIT_KIB = 16 * 1024, MOST_GROUPS = 99 };

static void *allocate_for_run(size_t size, void *context) {
    return S2X_NEW((s2x_context *)context, char, size);
}

static void *allocate_scratch(size_t size, void *context) {
    return S2X_SCRATCH((s2x_context *)context, char, size);
}

static void leave_to_host(void *block, void *context) {
    (void)block;
    (void)context;
}

static const char *describe_error(s2x_context *context, int error) {
    enum { LONGEST_MESSAGE = 256 };
    PCRE2_UCHAR *message = S2X_SCRATCH(context, PCRE2_UCHAR, LONGEST_MESSAGE);
    pcre2_get_error_message(error, message, LONGEST_MESSAGE);
    return (const char *)message;
}

static pcre2_code *compile(s2x_context *context, const char *text, int *error, size_t *offset) {
    pcre2_compile_context *settings = pcre2_compile_context_create(
        pcre2_general_context_create(allocate_for_run, leave_to_host, context));
    /* A path need not be UTF-8, and may end in a line feed. */
    uint32_t flags = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY | PCRE2_DOTALL;
    return pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, flags, error, offset, settings);
}

s2x_status s2x_pattern_load(s2x_context *context, const s2x_value *source, s2x_pattern *compiled) {
    if (source->kind != S2X_VALUE_SCALAR || !*source->text) {
        return s2x_reject(context, source, "expected a pattern, such as '^staging/'");
    }
    int error = 0;
    size_t offset = 0;
    *compiled = (s2x_pattern){source, compile(context, source->text, &error, &offset)};
    if (!compiled->code) {
        return s2x_reject(context, source, "'%s' is not a PCRE2 pattern: %s at offset %zu%s",
                          source->text, describe_error(context, error), offset,
                          *source->text == '*' ? "; write .* where a glob has *" : "");
    }
    uint32_t groups = 0;
    pcre2_pattern_info(compiled->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups > MOST_GROUPS) {
        return s2x_reject(context, source, "a pattern may capture %d groups at most", MOST_GROUPS);
    }
    return S2X_OK;
}

s2x_pattern s2x_pattern_of(s2x_context *context, const char *text) {
    int error = 0;
    size_t offset = 0;
    s2x_pattern compiled = {NULL, compile(context, text, &error, &offset)};
    assert(compiled.code);
    return compiled;
}

bool s2x_pattern_has_group(const s2x_pattern *compiled, const char *name) {
    uint32_t groups = 0;
    pcre2_pattern_info(compiled->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    return s2x_is_digit(*name)
               ? strtoul(name, NULL, 10) <= groups
               : pcre2_substring_number_from_name(compiled->code, (PCRE2_SPTR)name) > 0;
}

void s2x_pattern_append_literal(s2x_buffer *buffer, s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        if (s2x_text_has(s2x_text_from("\\^$.|?*+()[]{}"), text.data[index])) {
            s2x_append_byte(buffer, '\\');
        }
        s2x_append_byte(buffer, text.data[index]);
    }
}

s2x_matcher s2x_matcher_create(s2x_context *context) {
    pcre2_general_context *memory =
        pcre2_general_context_create(allocate_scratch, leave_to_host, context);
    s2x_matcher search = {.context = context,
                          .limits = pcre2_match_context_create(memory),
                          .groups = pcre2_match_data_create(MOST_GROUPS + 1, memory)};
    pcre2_set_match_limit(search.limits, MATCH_STEP_LIMIT);
    pcre2_set_heap_limit(search.limits, MATCH_HEAP_LIMIT_KIB);
    return search;
}

s2x_status s2x_matcher_search(s2x_matcher *search, const s2x_pattern *wanted, s2x_text subject) {
    search->pattern = wanted;
    search->subject = subject.data ? subject : s2x_text_from("");
    int outcome = pcre2_match(wanted->code, (PCRE2_SPTR)search->subject.data, subject.size, 0, 0,
                              search->groups, search->limits);
    if (outcome >= 0) {
        return S2X_OK;
    }
    if (outcome == PCRE2_ERROR_NOMATCH || !wanted->source) {
        return S2X_DECLINED;
    }
    return s2x_reject(search->context, wanted->source,
                      "the pattern '%s' gave up on '%.*s': %s; look for a repeat inside a repeat",
                      wanted->source->text, S2X_TEXT_ARGUMENTS(subject),
                      describe_error(search->context, outcome));
}

s2x_status s2x_matcher_find_next(s2x_matcher *search, const s2x_pattern *wanted, s2x_text subject,
                                 s2x_span *span) {
    search->pattern = wanted;
    search->subject = subject;
    int outcome = pcre2_match(wanted->code, (PCRE2_SPTR)subject.data, subject.size, span->end,
                              PCRE2_NOTEMPTY | PCRE2_NO_UTF_CHECK, search->groups, search->limits);
    const size_t *bounds = pcre2_get_ovector_pointer(search->groups);
    if (outcome >= 0 && bounds[0] >= span->end && bounds[1] > bounds[0]) {
        *span = (s2x_span){(uint32_t)bounds[0], (uint32_t)bounds[1]};
        return S2X_OK;
    }
    if (outcome >= PCRE2_ERROR_NOMATCH || !wanted->source) {
        return S2X_DECLINED;
    }
    return s2x_reject(search->context, wanted->source,
                      "the pattern '%s' gave up: %s; look for a repeat inside a repeat",
                      wanted->source->text, describe_error(search->context, outcome));
}

s2x_text s2x_matcher_group(const s2x_matcher *search, const char *name) {
    int number = pcre2_substring_number_from_name(search->pattern->code, (PCRE2_SPTR)name);
    size_t size = 0;
    if (number < 0 || pcre2_substring_length_bynumber(search->groups, (uint32_t)number, &size)) {
        return (s2x_text){0};
    }
    size_t start = pcre2_get_ovector_pointer(search->groups)[2 * (size_t)number];
    return (s2x_text){search->subject.data + start, size};
}

/* Anchors would not do: PCRE2 takes a byte that is not UTF-8 for the end of the subject. */
bool s2x_matcher_covers(s2x_matcher *search, const s2x_pattern *wanted, s2x_text subject) {
    const size_t *bounds = pcre2_get_ovector_pointer(search->groups);
    return s2x_matcher_search(search, wanted, subject) == S2X_OK &&
           bounds[1] - bounds[0] == subject.size;
}

static int substitute(s2x_matcher *search, const char *replacement, char *result, size_t *size) {
    uint32_t flags = PCRE2_SUBSTITUTE_REPLACEMENT_ONLY | PCRE2_SUBSTITUTE_EXTENDED |
                     PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    return pcre2_substitute(search->pattern->code, (PCRE2_SPTR)search->subject.data,
                            search->subject.size, 0, flags, search->groups, search->limits,
                            (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result,
                            size);
}

s2x_status s2x_matcher_expand(s2x_matcher *search, const char *replacement, const s2x_value *source,
                              s2x_text *result) {
    /* The first call only measures. */
    char nothing = 0;
    char *text = &nothing;
    size_t size = 0;
    int outcome = substitute(search, replacement, text, &size);
    if (outcome == PCRE2_ERROR_NOMEMORY) {
        text = S2X_NEW(search->context, char, size);
        outcome = substitute(search, replacement, text, &size);
    }
    if (outcome < 0) {
        return s2x_reject(search->context, source, "'%s' cannot be filled in from '%s': %s",
                          source->text, search->pattern->source->text,
                          outcome == PCRE2_ERROR_NOSUBSTRING
                              ? "it names a group that the pattern does not have"
                              : describe_error(search->context, outcome));
    }
    *result = (s2x_text){text, size};
    return S2X_OK;
}
