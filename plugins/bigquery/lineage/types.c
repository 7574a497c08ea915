/* The types of expressions, where they are plain. The catalogue asks for them, and lineage doesn't.
 * A wrong type could make a conversion change a table, so any doubt means no type. */
#include "catalog/catalog.h"
#include "lineage/analysis.h"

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

/* What has one type whatever its arguments: functions, and the words before typed literals. */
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

const s2x_field *type_of_node(analysis *state, const s2x_node *type) {
    s2x_field *made = S2X_NEW(state->work.context, s2x_field, 1);
    field_set_type(&state->reader, made, type);
    return made;
}

const s2x_field *type_of_call(analysis *state, s2x_text name, const s2x_node *call,
                              const origin *first_argument) {
    const s2x_node *cast = s2x_node_child(call, S2X_NODE_TYPE);
    if (cast) {
        return is_listed(name, "CAST SAFE_CAST ") ? type_of_node(state, cast) : NULL;
    }
    const s2x_field *fixed = type_by_name(name);
    return fixed || !first_argument ? fixed : type_by_argument(name, first_argument->typed);
}

static const s2x_field *type_of_number(s2x_text digits) {
    bool hexadecimal = digits.size > 1 && s2x_fold(digits.data[1]) == 'x';
    bool fraction =
        s2x_text_has(digits, '.') || s2x_text_has(digits, 'e') || s2x_text_has(digits, 'E');
    return fraction && !hexadecimal ? &FLOAT64_type : &INT64_type;
}

/* ["-"] number  |  [type] string  |  TRUE  |  FALSE  |  CURRENT_DATE and its kin */
static const s2x_field *type_of_constant(cursor at) {
    bool negative = take(&at, '-');
    s2x_text text = cursor_token_text(&at, at.index);
    uint32_t size = at.end - at.index;
    if (size == 1 && peek_kind(&at) == S2X_TOKEN_NUMBER) {
        return type_of_number(text);
    }
    if (size == 1 && peek_kind(&at) == S2X_TOKEN_STRING) {
        return s2x_fold(text.data[strcspn(text.data, "bB'\"")]) == 'b' ? &BYTES_type : &STRING_type;
    }
    if (size == 1 && (peek(&at) == KEYWORD_TRUE || peek(&at) == KEYWORD_FALSE)) {
        return &BOOL_type;
    }
    bool named = size == 1 || (size == 2 && peek_kind_at(&at, 1) == S2X_TOKEN_STRING);
    return named && !negative ? type_by_name(text) : NULL;
}

origin *origin_with_type(analysis *state, origin *value, const s2x_field *type) {
    if (!state->facts || value->typed == type) {
        return value;
    }
    origin *retyped = origin_wrap(&state->work, ORIGIN_CARRIED, value);
    retyped->typed = type;
    return retyped;
}

origin *trace_constant(analysis *state, const s2x_node *constant) {
    const s2x_field *type =
        state->facts ? type_of_constant(cursor_within(&state->at, constant->tokens)) : NULL;
    return origin_with_type(state, state->work.constant, type);
}

void note_column(analysis *state, const s2x_node *column, const origin *value) {
    if (state->facts && value->typed) {
        s2x_context *context = state->work.context;
        const uint32_t *offset =
            s2x_keep_bytes(context, &state->at.tokens[column->tokens.first].start, sizeof *offset);
        *s2x_map_slot(context, &state->facts->columns, S2X_KEY(*offset)) = (void *)value->typed;
    }
}

void note_query(analysis *state, const shape *columns) {
    if (state->facts && columns) {
        table_set_columns(&state->facts->query, fields_of_shape(&state->work, columns));
        state->facts->query.source = state->statement;
    }
}
