#include "graph/settings.h"

/* ---- Partitioning. */

enum { MOST_CAPTURES = 4 };

typedef struct expression {
    s2x_text sql;
    const s2x_token *tokens;
    s2x_text captures[MOST_CAPTURES];
} expression;

/* A name, without backticks, or a whole number with its sign. */
static bool capture(const expression *value, const s2x_token **token, char wanted, s2x_text *text) {
    uint32_t start = (*token)->start;
    *token += wanted == '#' && s2x_text_is(s2x_token_text(value->sql, *token), "-");
    uint16_t kind = (*token)->kind;
    uint32_t quote = kind == S2X_TOKEN_QUOTED_NAME;
    *text = s2x_text_slice(value->sql, (s2x_span){start + quote, (*token)->end - quote});
    return wanted == '#' ? kind == S2X_TOKEN_NUMBER : kind == S2X_TOKEN_WORD || quote;
}

/* A pattern is tokens with a space after each. `?` captures a name, and `#` a number. */
static bool matches(expression *value, const char *pattern) {
    const s2x_token *token = value->tokens;
    uint32_t count = 0;
    for (; *pattern && token->kind != S2X_TOKEN_END; token++) {
        s2x_text wanted = {pattern, strcspn(pattern, " ")};
        bool fits = *pattern == '?' || *pattern == '#'
                        ? capture(value, &token, *pattern, &value->captures[count++])
                        : s2x_text_equal_folded(s2x_token_text(value->sql, token), wanted);
        if (!fits) {
            return false;
        }
        pattern += wanted.size + 1;
    }
    return !*pattern && token->kind == S2X_TOKEN_END;
}

static partitioning match_partitioning(expression *value) {
    const s2x_text *found = value->captures;
    if (matches(value, "? ")) {
        return (partitioning){.field = found[0], .data_type = "date"};
    }
    if (matches(value, "DATE ( ? ) ")) {
        return (partitioning){.field = found[0], .data_type = "timestamp"};
    }
    static const char *const truncations[][2] = {{"DATE_TRUNC ( ? , ? ) ", "date"},
                                                 {"DATETIME_TRUNC ( ? , ? ) ", "datetime"},
                                                 {"TIMESTAMP_TRUNC ( ? , ? ) ", "timestamp"}};
    for (size_t index = 0; index < S2X_COUNT(truncations); index++) {
        if (matches(value, truncations[index][0])) {
            return (partitioning){
                .field = found[0], .data_type = truncations[index][1], .granularity = found[1]};
        }
    }
    if (matches(value, "RANGE_BUCKET ( ? , GENERATE_ARRAY ( # , # , # ) ) ")) {
        return (partitioning){found[0], "int64", .range = {found[1], found[2], found[3]}};
    }
    if (matches(value, "RANGE_BUCKET ( ? , GENERATE_ARRAY ( # , # ) ) ")) {
        return (partitioning){found[0], "int64", .range = {found[1], found[2], s2x_text_from("1")}};
    }
    return (partitioning){0};
}

/* The setting as one line; empty if it has a variable, which could stand for anything. */
static s2x_text read_constant(s2x_context *context, const s2x_action *action,
                              const s2x_setting *setting) {
    s2x_walk walk = {.context = context};
    s2x_walk_setting(&walk, action, setting);
    return walk.variable_count ? s2x_text_from("") : s2x_buffer_text(&walk.text);
}

partitioning read_partitioning(s2x_context *context, const s2x_action *action,
                               const s2x_setting *setting) {
    expression value = {.sql = read_constant(context, action, setting)};
    value.tokens = s2x_lex_text(context, value.sql, false).items;
    partitioning found = match_partitioning(&value);
    bool by_ingestion_time =
        s2x_text_is(found.field, "_PARTITIONDATE") || s2x_text_is(found.field, "_PARTITIONTIME");
    return by_ingestion_time ? (partitioning){0} : found;
}

/* ---- Options. */

static bool consists_of(s2x_text text, const char *bytes) {
    return text.size && strspn(text.data, bytes) == text.size;
}

const char *find_native_option(s2x_context *context, const s2x_action *action,
                               const s2x_setting *option) {
    s2x_text value = read_constant(context, action, option);
    if (action->type == S2X_ACTION_VIEW || !value.size) {
        return NULL;
    }
    if (s2x_text_is(option->name, "partition_expiration_days")) {
        bool is_number = consists_of(value, "0123456789") && value.data[0] != '0';
        return is_number ? value.data : NULL;
    }
    if (s2x_text_is(option->name, "require_partition_filter")) {
        if (s2x_text_is(value, "false")) {
            return "false";
        }
        return s2x_text_is(value, "true") ? "true" : NULL;
    }
    /* A string without escapes is the same in Jinja. */
    bool is_plain_string = strchr("'\"", value.data[0]) &&
                           strcspn(value.data + 1, "'\"\\") + 2 == value.size && value.size > 2;
    return s2x_text_is(option->name, "kms_key_name") && is_plain_string ? value.data : NULL;
}
