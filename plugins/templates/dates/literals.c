#include "dates/literals.h"

static const char *const TYPES[] = {"DATE", "DATETIME", "TIME", "TIMESTAMP", "STRING"};
#define COMPARISONS "= != <> < > <= >="
#define ARITHMETIC "+ - * / . [ & | ^ ~"

static const char *type_named(s2x_text name) {
    for (size_t index = 0; index < S2X_COUNT(TYPES); index++) {
        if (s2x_text_is(name, TYPES[index])) {
            return TYPES[index];
        }
    }
    return NULL;
}

static const char *type_of_field(const s2x_field *field) {
    return field ? type_named(s2x_text_from(field->base_type)) : NULL;
}

const char *literal_prefix(const statement_reader *reader, uint32_t token) {
    return reader_is(reader, token - 1, "DATE DATETIME TIME TIMESTAMP")
               ? type_named(reader_text(reader, token - 1))
               : NULL;
}

bool literal_is_required(statement_reader *reader, uint32_t token) {
    const bracket *inner = reader_advance(reader, token);
    bool is_path_or_delimiter =
        inner->item && reader_is(reader, inner->open - 1,
                                 "JSON_EXTRACT JSON_EXTRACT_SCALAR JSON_EXTRACT_ARRAY JSON_QUERY "
                                 "JSON_QUERY_ARRAY JSON_VALUE JSON_VALUE_ARRAY STRING_AGG");
    bool is_range = reader_is(reader, token - 1, ">") && reader_is(reader, token - 4, "RANGE");
    return inner->needs_constants || is_path_or_delimiter || is_range ||
           reader_is(reader, token - 1, "AS JSON NUMERIC BIGNUMERIC COLLATE LIMIT OFFSET .") ||
           reader_is(reader, token + 1, ". PRECEDING FOLLOWING") ||
           (reader_kind(reader, token) == S2X_TOKEN_STRING &&
            (reader_is(reader, token - 1, "INTERVAL") ||
             reader_kind(reader, token - 1) == S2X_TOKEN_STRING ||
             reader_kind(reader, token + 1) == S2X_TOKEN_STRING));
}

/* ---- The type of another operand ------------------------------------------------------------ */

typedef struct typed_names {
    const char *type;
    const char *names;
} typed_names;

static const char *look_up(const statement_reader *reader, uint32_t token,
                           const typed_names *rows) {
    while (rows->type && !reader_is(reader, token, rows->names)) {
        rows++;
    }
    return rows->type;
}

static const typed_names RESULTS[] = {
    {"DATE", "DATE CURRENT_DATE PARSE_DATE DATE_FROM_UNIX_DATE LAST_DAY _PARTITIONDATE"},
    {"DATETIME", "DATETIME CURRENT_DATETIME PARSE_DATETIME"},
    {"TIME", "TIME CURRENT_TIME PARSE_TIME"},
    {"TIMESTAMP", "TIMESTAMP CURRENT_TIMESTAMP PARSE_TIMESTAMP TIMESTAMP_SECONDS TIMESTAMP_MILLIS "
                  "TIMESTAMP_MICROS _PARTITIONTIME"},
    {"STRING", "STRING CONCAT FORMAT FORMAT_DATE FORMAT_DATETIME FORMAT_TIME FORMAT_TIMESTAMP LEFT "
               "RIGHT SUBSTR SUBSTRING REPLACE REGEXP_EXTRACT REGEXP_REPLACE TRIM LOWER UPPER "
               "JSON_VALUE JSON_EXTRACT_SCALAR _TABLE_SUFFIX _FILE_NAME"},
    {0},
};

#define KEEP_THEIR_TYPE                                                                            \
    "DATE_ADD DATE_SUB DATE_TRUNC DATETIME_ADD DATETIME_SUB DATETIME_TRUNC TIMESTAMP_ADD "         \
    "TIMESTAMP_SUB TIMESTAMP_TRUNC MIN MAX ANY_VALUE COALESCE IFNULL NULLIF GREATEST LEAST"

static bool is_name(const statement_reader *reader, uint32_t token) {
    return reader_kind(reader, token) == S2X_TOKEN_WORD ||
           reader_kind(reader, token) == S2X_TOKEN_QUOTED_NAME;
}

static bool is_function(const statement_reader *reader, uint32_t token) {
    return is_name(reader, token) &&
           !reader_is(reader, token, "AND OR NOT WHERE ON WHEN THEN ELSE SELECT HAVING QUALIFY BY");
}

/* The last token of the name, call or literal that starts at `first`. */
static uint32_t end_of_operand(const statement_reader *reader, uint32_t first) {
    uint32_t last = first;
    while (is_name(reader, last) && reader_is(reader, last + 1, ".")) {
        last += 2;
    }
    if (is_name(reader, last) &&
        (reader_is(reader, last + 1, "(") || reader_kind(reader, last + 1) == S2X_TOKEN_STRING)) {
        last++;
    }
    return reader_is(reader, last, "(") && reader->partners[last] ? reader->partners[last] : last;
}

static uint32_t start_of_operand(const statement_reader *reader, uint32_t last) {
    uint32_t first = reader_is(reader, last, ")") ? reader->partners[last] : last;
    if (first != last ? is_function(reader, first - 1) : literal_prefix(reader, first) != NULL) {
        first--;
    }
    while (is_name(reader, first) && reader_is(reader, first - 1, ".") && first > 1) {
        first -= 2;
    }
    return first;
}

static const char *type_of_operand(const statement_reader *reader, uint32_t first, uint32_t depth);

static const char *type_of_call(const statement_reader *reader, uint32_t first, uint32_t close,
                                uint32_t depth) {
    uint32_t open = reader->partners[close];
    bool is_built_in = open == first + 1 || (open == first + 3 && reader_is(reader, first, "SAFE"));
    if (open == first || (is_built_in && reader_is(reader, open - 1, KEEP_THEIR_TYPE))) {
        const char *type = type_of_operand(reader, open + 1, depth + 1);
        bool is_whole = reader_is(reader, end_of_operand(reader, open + 1) + 1, ", )");
        if (is_whole && type && reader_kind(reader, open + 1) != S2X_TOKEN_STRING) {
            return type;
        }
        return reader_is(reader, open - 1, "TIMESTAMP_ADD TIMESTAMP_SUB TIMESTAMP_TRUNC")
                   ? "TIMESTAMP"
                   : NULL;
    }
    if (!is_built_in) {
        return NULL;
    }
    if (reader_is(reader, open - 1, "CAST SAFE_CAST")) {
        return reader_is(reader, close - 2, "AS") ? type_named(reader_text(reader, close - 1))
                                                  : NULL;
    }
    if (reader_is(reader, open - 1, "EXTRACT")) {
        return type_named(reader_text(reader, open + 1));
    }
    return look_up(reader, open - 1, RESULTS);
}

static const char *type_of_operand(const statement_reader *reader, uint32_t first, uint32_t depth) {
    enum { DEEPEST = 32 };
    uint32_t last = end_of_operand(reader, first);
    if (reader_is(reader, first - 1, "||") || reader_is(reader, last + 1, "||")) {
        return "STRING";
    }
    if (depth > DEEPEST || reader_is(reader, first - 1, ARITHMETIC) ||
        reader_is(reader, last + 1, ARITHMETIC)) {
        return NULL;
    }
    if (reader_kind(reader, last) == S2X_TOKEN_STRING) {
        return first == last ? "STRING" : literal_prefix(reader, last);
    }
    if (reader_is(reader, last, ")")) {
        return type_of_call(reader, first, last, depth);
    }
    if (!is_name(reader, first)) {
        return NULL;
    }
    /* A column may be called `date`, but these are nothing else. */
    bool is_special =
        reader_is(reader, last,
                  "_PARTITIONDATE _PARTITIONTIME _TABLE_SUFFIX _FILE_NAME CURRENT_DATE "
                  "CURRENT_DATETIME CURRENT_TIME CURRENT_TIMESTAMP");
    if (is_special) {
        return look_up(reader, last, RESULTS);
    }
    s2x_context *context = reader->context;
    return type_of_field(context->host->describe_column(context, reader->statement,
                                                        reader->tokens.items[first].start));
}

/* The type of the operand before an operator such as `=`, BETWEEN or NOT IN. */
static const char *type_before(const statement_reader *reader, uint32_t sign) {
    uint32_t last = sign - (reader_is(reader, sign - 1, "NOT") ? 2 : 1);
    uint32_t first = start_of_operand(reader, last);
    return end_of_operand(reader, first) == last ? type_of_operand(reader, first, 0) : NULL;
}

/* ---- Arguments ------------------------------------------------------------------------------ */

static const typed_names FIRST_ARGUMENTS[] = {
    {"DATE", "DATE_ADD DATE_SUB DATE_TRUNC LAST_DAY UNIX_DATE GENERATE_DATE_ARRAY"},
    {"DATETIME", "DATETIME_ADD DATETIME_SUB DATETIME_TRUNC"},
    {"TIMESTAMP", "TIMESTAMP_ADD TIMESTAMP_SUB TIMESTAMP_TRUNC TIMESTAMP_DIFF UNIX_SECONDS "
                  "UNIX_MILLIS UNIX_MICROS GENERATE_TIMESTAMP_ARRAY"},
    {0},
};

static const typed_names SECOND_ARGUMENTS[] = {
    {"DATE", "FORMAT_DATE GENERATE_DATE_ARRAY"},
    {"DATETIME", "FORMAT_DATETIME"},
    {"TIMESTAMP", "FORMAT_TIMESTAMP TIMESTAMP_DIFF GENERATE_TIMESTAMP_ARRAY"},
    {0},
};

#define TAKE_STRINGS                                                                               \
    "CONCAT FORMAT PARSE_DATE PARSE_DATETIME PARSE_TIME PARSE_TIMESTAMP SUBSTR SUBSTRING LEFT "    \
    "RIGHT REPLACE SPLIT STARTS_WITH ENDS_WITH STRPOS TRIM LOWER UPPER LENGTH REGEXP_CONTAINS "    \
    "REGEXP_EXTRACT REGEXP_REPLACE FARM_FINGERPRINT MD5 SHA256 ERROR TO_JSON_STRING"

/* For DATE('...'), TIMESTAMP('...') and DATETIME('...'). A DATE in place of a day is the same. */
static const char *type_to_convert(const statement_reader *reader, uint32_t function, bool is_alone,
                                   literal_shape shape) {
    if (reader_is(reader, function, "DATE")) {
        return shape == SHAPE_DAY && is_alone ? "DATE" : "TIMESTAMP";
    }
    if (!is_alone && reader_is(reader, function, "DATETIME")) {
        return NULL; /* a date and a time, or a timestamp and a zone */
    }
    return shape == SHAPE_DAY ? "DATE" : "STRING";
}

/* The type of the call's first argument; or, if the literal is the first, that of the second. */
static const char *type_of_sibling(const statement_reader *reader, const bracket *call,
                                   uint32_t token) {
    uint32_t other = call->item ? call->open + 1 : token + 2;
    bool is_whole = reader_is(reader, end_of_operand(reader, other) + 1, ", )");
    return is_whole && reader_kind(reader, other) != S2X_TOKEN_STRING
               ? type_of_operand(reader, other, 0)
               : NULL;
}

static const char *type_of_argument(const statement_reader *reader, const bracket *call,
                                    uint32_t token, literal_shape shape) {
    uint32_t function = call->open - 1;
    if (reader_is(reader, function - 1, ".") && !reader_is(reader, function - 2, "SAFE")) {
        return NULL; /* the user's own */
    }
    if (reader_is(reader, function, "IN")) {
        return type_before(reader, function);
    }
    if (reader_is(reader, function, TAKE_STRINGS)) {
        return "STRING";
    }
    if (reader_is(reader, function, "DATE DATETIME TIMESTAMP") && !call->item) {
        return type_to_convert(reader, function, reader_is(reader, token + 1, ")"), shape);
    }
    if (reader_is(reader, function, "COALESCE IFNULL NULLIF GREATEST LEAST")) {
        return type_of_sibling(reader, call, token);
    }
    if (reader_is(reader, function, "DATE_DIFF DATETIME_DIFF") && call->item < 2) {
        const char *other = type_of_sibling(reader, call, token);
        return other ? other : reader_is(reader, function, "DATE_DIFF") ? "DATE" : "DATETIME";
    }
    const char *type =
        call->item > 1 ? NULL
                       : look_up(reader, function, call->item ? SECOND_ARGUMENTS : FIRST_ARGUMENTS);
    return type && !strcmp(type, "DATE") && shape != SHAPE_DAY ? NULL : type;
}

/* ---- Columns -------------------------------------------------------------------------------- */

/* The opening bracket of the columns that an INSERT or a CREATE TABLE lists, or zero. */
static uint32_t find_column_list(const statement_reader *reader) {
    const s2x_mention *target = reader->statement->target;
    uint32_t open = target ? s2x_find_token(reader->tokens, target->span.end) : 0;
    return reader_is(reader, open, "(") && is_name(reader, open + 1) &&
                   !reader_is(reader, open + 1, "SELECT WITH")
               ? open
               : 0;
}

static const s2x_table *describe_target(const statement_reader *reader) {
    static const s2x_table unknown = {0};
    s2x_context *context = reader->context;
    const s2x_mention *target = reader->statement->target;
    return target && target->object ? context->host->describe_mention(context, target) : &unknown;
}

static const char *type_of_named_column(const statement_reader *reader, uint32_t token) {
    s2x_text name = reader_text(reader, token);
    if (reader_kind(reader, token) == S2X_TOKEN_QUOTED_NAME && name.size > 2) {
        name = (s2x_text){name.data + 1, name.size - 2};
    }
    return type_of_field(s2x_find_field(describe_target(reader)->columns, name));
}

/* The type of the target's column that gets item number `item`. `names` opens a list, or is zero.
 */
static const char *type_of_target_column(const statement_reader *reader, uint32_t names,
                                         uint32_t item) {
    if (names) {
        uint32_t token = names + 1 + 2 * item;
        return token < reader->partners[names] ? type_of_named_column(reader, token) : NULL;
    }
    const s2x_table *table = describe_target(reader);
    bool is_known = (table->flags & S2X_TABLE_COMPLETE) && item < table->columns.count;
    return is_known ? type_of_field(table->columns.items[item]) : NULL;
}

/* A literal in a select list is a STRING, unless a column or another query gives it a type. */
static const char *type_of_selected(const statement_reader *reader, const bracket *inner) {
    uint32_t depth = reader->brackets.count - 1;
    bool is_table = reader_is(reader, inner->open - 1, "FROM JOIN") ||
                    (reader_is(reader, inner->open - 1, "AS") &&
                     (reader_is(reader, inner->open - 3, "WITH , RECURSIVE")));
    if (reader->unites[inner->open] || reader_is(reader, inner->clause, "AS")) {
        return NULL;
    }
    if (depth && is_table) {
        return "STRING";
    }
    /* two_runs.c joins the first and later runs with a UNION that never reaches BigQuery. */
    bool is_branch = depth == 1 && (reader->file->flags & S2X_FILE_BRANCHED);
    if (depth && !is_branch && reader->unites[reader->brackets.items[depth - 1].open]) {
        return NULL;
    }
    bool inserts = reader->statement->kind == S2X_STATEMENT_INSERT;
    if (!inserts &&
        !(reader->statement->kind == S2X_STATEMENT_CREATE_TABLE && find_column_list(reader))) {
        return "STRING";
    }
    return depth || inner->has_star
               ? NULL
               : type_of_target_column(reader, inserts ? find_column_list(reader) : 0, inner->item);
}

static const char *type_of_row_item(const statement_reader *reader, const bracket *row,
                                    uint32_t values) {
    uint32_t names = reader_is(reader, values - 1, ")") ? reader->partners[values - 1] : 0;
    return type_of_target_column(reader, names, row->item);
}

/* In UPDATE's `SET day = '...'`, the name is a column of the target, whatever else is in scope. */
static bool is_assigned(const statement_reader *reader, const bracket *inner, uint32_t token) {
    uint16_t kind = reader->statement->kind;
    return (kind == S2X_STATEMENT_UPDATE || kind == S2X_STATEMENT_MERGE) &&
           reader_is(reader, inner->clause - 1, "SET") && reader_is(reader, token - 1, "=") &&
           reader_is(reader, token - 3, "SET ,");
}

/* DECLARE name {"," name} [type] [DEFAULT ...] */
static void note_declaration(const statement_reader *reader, s2x_map *declared) {
    uint32_t last = 1;
    while (reader_is(reader, last + 1, ",")) {
        last += 2;
    }
    const char *type = type_named(reader_text(reader, last + 1));
    for (uint32_t token = 1; token <= last; token += 2) {
        void **slot = s2x_map_slot(reader->context, declared, reader_text(reader, token));
        /* Two blocks may give one name two types. */
        *slot = (void *)(type && (!*slot || *slot == type) ? type : "");
    }
}

s2x_map find_declared_types(s2x_context *context, const s2x_file *file) {
    s2x_map declared = {.folded = true};
    for (const s2x_statement *statement = file->statements; statement;
         statement = statement->next) {
        if (statement->kind == S2X_STATEMENT_DECLARE) {
            statement_reader reader = reader_start(context, file, statement);
            note_declaration(&reader, &declared);
        }
    }
    return declared;
}

/* ---- The literal ---------------------------------------------------------------------------- */

static const char *type_of_item(const statement_reader *reader, const bracket *inner,
                                uint32_t token, literal_shape shape) {
    if (inner->clause) {
        return reader_is(reader, inner->clause - 1, "SELECT") ? type_of_selected(reader, inner)
                                                              : NULL;
    }
    if (reader->brackets.count < 2 || !reader_is(reader, token + 1, ", )")) {
        return NULL;
    }
    const bracket *outer = inner - 1;
    if (reader_is(reader, outer->clause - 1, "VALUES") &&
        reader_is(reader, inner->open - 1, "VALUES ,")) {
        return type_of_row_item(reader, inner, outer->clause - 1);
    }
    return type_of_argument(reader, inner, token, shape);
}

/* For CAST('...' AS type), EXTRACT(part FROM '...') and DECLARE x type DEFAULT '...'. */
static const char *type_by_keyword(const statement_reader *reader, const bracket *inner,
                                   uint32_t token, literal_shape shape) {
    if (reader_is(reader, token - 2, "CAST SAFE_CAST") && reader_is(reader, token + 1, "AS")) {
        bool stays_a_date = shape == SHAPE_DAY && reader_is(reader, token + 3, ")") &&
                            reader_is(reader, token + 2, "DATE DATETIME TIMESTAMP");
        return stays_a_date ? "DATE" : "STRING";
    }
    if (reader_is(reader, inner->open - 1, "EXTRACT") && reader_is(reader, token - 1, "FROM") &&
        reader_is(reader, token + 1, ")") && shape == SHAPE_DAY) {
        return "DATE";
    }
    if (reader_is(reader, token - 1, "DEFAULT") && token + 1 == reader->tokens.count) {
        bool has_type = !reader_is(reader, token - 3, "DECLARE ,");
        return has_type ? type_named(reader_text(reader, token - 2)) : "STRING";
    }
    return NULL;
}

const char *literal_type(statement_reader *reader, const s2x_map *declared, uint32_t token,
                         literal_shape shape) {
    const bracket *inner = reader_advance(reader, token);
    if (literal_prefix(reader, token)) {
        return literal_prefix(reader, token);
    }
    if (shape == SHAPE_TEXT || reader_is(reader, token - 1, "|| LIKE") ||
        reader_is(reader, token + 1, "|| LIKE")) {
        return "STRING";
    }
    if (reader_is(reader, token - 1, ARITHMETIC) || reader_is(reader, token + 1, ARITHMETIC)) {
        return NULL;
    }
    if (reader->statement->kind == S2X_STATEMENT_SET && token == 3 && reader->tokens.count == 4) {
        return type_named(s2x_text_from(s2x_map_get(declared, reader_text(reader, 1))));
    }
    if (is_assigned(reader, inner, token)) {
        return type_of_named_column(reader, token - 2);
    }
    if (reader_is(reader, token - 1, COMPARISONS " BETWEEN")) {
        return type_before(reader, token - 1);
    }
    if (inner->upper_bound == token) {
        return type_before(reader, inner->between);
    }
    if (reader_is(reader, token + 1, COMPARISONS " BETWEEN")) {
        const char *type = type_of_operand(reader, token + 2, 0);
        bool is_literal = reader_kind(reader, token + 2) == S2X_TOKEN_STRING;
        return is_literal && reader_is(reader, token + 1, "BETWEEN") ? NULL : type;
    }
    const char *type = type_by_keyword(reader, inner, token, shape);
    if (type || !reader_is(reader, token - 1, "( , SELECT DISTINCT ALL") ||
        reader_is(reader, token + 1, "IN NOT IS")) {
        return type;
    }
    return type_of_item(reader, inner, token, shape);
}
