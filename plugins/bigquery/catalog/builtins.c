#include "catalog/builtins.h"

bool builtin_is_aggregate(s2x_text name) {
    static const char *const names[] = {"AGG",
                                        "ANY_VALUE",
                                        "APPROX_COUNT_DISTINCT",
                                        "APPROX_QUANTILES",
                                        "APPROX_TOP_COUNT",
                                        "APPROX_TOP_SUM",
                                        "ARRAY_AGG",
                                        "ARRAY_CONCAT_AGG",
                                        "AVG",
                                        "BIT_AND",
                                        "BIT_OR",
                                        "BIT_XOR",
                                        "CORR",
                                        "COUNT",
                                        "COUNTIF",
                                        "COVAR_POP",
                                        "COVAR_SAMP",
                                        "GROUPING",
                                        "LOGICAL_AND",
                                        "LOGICAL_OR",
                                        "MAX",
                                        "MAX_BY",
                                        "MIN",
                                        "MIN_BY",
                                        "STDDEV",
                                        "STDDEV_POP",
                                        "STDDEV_SAMP",
                                        "STRING_AGG",
                                        "ST_CENTROID_AGG",
                                        "ST_EXTENT",
                                        "ST_UNION_AGG",
                                        "SUM",
                                        "VARIANCE",
                                        "VAR_POP",
                                        "VAR_SAMP",
                                        NULL};
    return s2x_text_is_one_of(name, names);
}

#define PLAIN_TYPE(name)                                                                           \
    static const s2x_field name##_type = {                                                         \
        .type = {#name, sizeof #name - 1}, .base_type = #name, .flags = S2X_FIELD_SCALAR}

PLAIN_TYPE(BIGNUMERIC);
PLAIN_TYPE(BOOL);
PLAIN_TYPE(BYTES);
PLAIN_TYPE(DATE);
PLAIN_TYPE(DATETIME);
PLAIN_TYPE(FLOAT64);
PLAIN_TYPE(INT64);
PLAIN_TYPE(JSON);
PLAIN_TYPE(NUMERIC);
PLAIN_TYPE(STRING);
PLAIN_TYPE(TIME);
PLAIN_TYPE(TIMESTAMP);

/* Whether `name` is among `words`, which each end in a space. */
static bool is_listed(s2x_text name, const char *words) {
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        if (s2x_text_equal_folded(name, (s2x_text){words, (size_t)(end - words)})) {
            return true;
        }
    }
    return false;
}

/* Functions that give one type whatever their arguments, and the words before typed literals. */
static const s2x_field *type_by_name(s2x_text name) {
    static const struct {
        const s2x_field *type;
        const char *names;
    } groups[] = {
        {&INT64_type, "COUNT COUNTIF ROW_NUMBER RANK DENSE_RANK NTILE LENGTH ARRAY_LENGTH "
                      "DATE_DIFF DATETIME_DIFF TIMESTAMP_DIFF FARM_FINGERPRINT UNIX_DATE "
                      "UNIX_SECONDS UNIX_MILLIS UNIX_MICROS APPROX_COUNT_DISTINCT "},
        {&DATE_type, "DATE CURRENT_DATE PARSE_DATE LAST_DAY DATE_FROM_UNIX_DATE "},
        {&DATETIME_type, "DATETIME CURRENT_DATETIME PARSE_DATETIME "},
        {&TIME_type, "TIME CURRENT_TIME PARSE_TIME "},
        {&TIMESTAMP_type, "TIMESTAMP CURRENT_TIMESTAMP PARSE_TIMESTAMP TIMESTAMP_SECONDS "
                          "TIMESTAMP_MILLIS TIMESTAMP_MICROS "},
        {&STRING_type, "FORMAT FORMAT_DATE FORMAT_DATETIME FORMAT_TIMESTAMP GENERATE_UUID "
                       "JSON_VALUE JSON_EXTRACT_SCALAR TO_JSON_STRING TO_HEX SESSION_USER "},
        {&BOOL_type, "LOGICAL_AND LOGICAL_OR STARTS_WITH ENDS_WITH REGEXP_CONTAINS "},
        {&NUMERIC_type, "NUMERIC "},
        {&BIGNUMERIC_type, "BIGNUMERIC "},
        {&JSON_type, "JSON PARSE_JSON TO_JSON "},
    };
    for (size_t index = 0; index < S2X_COUNT(groups); index++) {
        if (is_listed(name, groups[index].names)) {
            return groups[index].type;
        }
    }
    return NULL;
}

/* The functions that give the type of their first argument, if that is one of these. */
static const s2x_field *type_by_argument(s2x_text name, const s2x_field *argument) {
    static const struct {
        const s2x_field *type;
        const char *names;
    } groups[] = {
        {&INT64_type, "MIN MAX ANY_VALUE SUM ABS "},
        {&FLOAT64_type, "MIN MAX ANY_VALUE SUM ABS AVG ROUND "},
        {&NUMERIC_type, "MIN MAX ANY_VALUE SUM ABS AVG ROUND "},
        {&STRING_type, "MIN MAX ANY_VALUE UPPER LOWER TRIM SUBSTR CONCAT REPLACE STRING_AGG "},
        {&DATE_type, "MIN MAX ANY_VALUE DATE_ADD DATE_SUB DATE_TRUNC "},
        {&DATETIME_type, "MIN MAX ANY_VALUE DATETIME_ADD DATETIME_SUB DATETIME_TRUNC "},
        {&TIMESTAMP_type, "MIN MAX ANY_VALUE TIMESTAMP_ADD TIMESTAMP_SUB TIMESTAMP_TRUNC "},
        {&BOOL_type, "MIN MAX ANY_VALUE "},
    };
    for (size_t index = 0; argument && index < S2X_COUNT(groups); index++) {
        if (strcmp(argument->base_type, groups[index].type->base_type) == 0) {
            return is_listed(name, groups[index].names) ? groups[index].type : NULL;
        }
    }
    return NULL;
}

const s2x_field *builtin_result_type(s2x_text name, const s2x_field *argument) {
    const s2x_field *fixed = type_by_name(name);
    return fixed ? fixed : type_by_argument(name, argument);
}

static const s2x_field *type_of_number(s2x_text digits) {
    bool hexadecimal = digits.size > 1 && s2x_fold(digits.data[1]) == 'x';
    bool fraction =
        s2x_text_has(digits, '.') || s2x_text_has(digits, 'e') || s2x_text_has(digits, 'E');
    return fraction && !hexadecimal ? &FLOAT64_type : &INT64_type;
}

const s2x_field *builtin_literal_type(const cursor *at) {
    s2x_text text = cursor_token_text(at, at->index);
    if (peek_kind(at) == S2X_TOKEN_NUMBER) {
        return type_of_number(text);
    }
    if (peek_kind(at) == S2X_TOKEN_STRING) {
        bool is_bytes =
            s2x_fold(text.data[strcspn(text.data, "bB'\"")]) == 'b'; /* b'', rb'' or br'' */
        return is_bytes ? &BYTES_type : &STRING_type;
    }
    return peek(at) == KEYWORD_TRUE || peek(at) == KEYWORD_FALSE ? &BOOL_type : NULL;
}
