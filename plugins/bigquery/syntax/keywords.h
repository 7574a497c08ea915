/* The codes that this plugin keeps in its tokens, so that parsing compares numbers.
 *
 * A symbol of one character is its own code. A word after a dot has none: `m.from` is a field. */
#ifndef BIGQUERY_SYNTAX_KEYWORDS_H
#define BIGQUERY_SYNTAX_KEYWORDS_H

#include <sql2sqlx/kit.h>

/* clang-format off */
#define RESERVED_KEYWORDS(X)                                                                       \
    X(ALL) X(AND) X(ANY) X(ARRAY) X(AS) X(ASC) X(ASSERT_ROWS_MODIFIED) X(AT) X(BETWEEN) X(BY)      \
    X(CASE) X(CAST) X(COLLATE) X(CONTAINS) X(CREATE) X(CROSS) X(CUBE) X(CURRENT) X(DEFAULT)        \
    X(DEFINE) X(DESC) X(DISTINCT) X(ELSE) X(END) X(ENUM) X(ESCAPE) X(EXCEPT) X(EXCLUDE)            \
    X(EXISTS) X(EXTRACT) X(FALSE) X(FETCH) X(FOLLOWING) X(FOR) X(FROM) X(FULL) X(GROUP)            \
    X(GROUPING) X(GROUPS) X(HASH) X(HAVING) X(IF) X(IGNORE) X(IN) X(INNER) X(INTERSECT)            \
    X(INTERVAL) X(INTO) X(IS) X(JOIN) X(LATERAL) X(LEFT) X(LIKE) X(LIMIT) X(LOOKUP) X(MERGE)       \
    X(NATURAL) X(NEW) X(NO) X(NOT) X(NULL) X(NULLS) X(OF) X(ON) X(OR) X(ORDER) X(OUTER) X(OVER)    \
    X(PARTITION) X(PRECEDING) X(PROTO) X(QUALIFY) X(RANGE) X(RECURSIVE) X(RESPECT) X(RIGHT)        \
    X(ROLLUP) X(ROWS) X(SELECT) X(SET) X(SOME) X(STRUCT) X(TABLESAMPLE) X(THEN) X(TO) X(TREAT)     \
    X(TRUE) X(UNBOUNDED) X(UNION) X(UNNEST) X(USING) X(WHEN) X(WHERE) X(WINDOW) X(WITH)            \
    X(WITHIN)

/* These are names too, wherever the grammar does not expect them. */
#define UNRESERVED_KEYWORDS(X)                                                                     \
    X(ACCESS) X(ADD) X(AGGREGATE) X(ALTER) X(ASSERT) X(ASSIGNMENT) X(BEGIN) X(BI_CAPACITY)         \
    X(BREAK) X(CALL) X(CAPACITY) X(CHECK) X(CLONE) X(CLUSTER) X(COLUMN) X(COLUMNS) X(COMMIT)       \
    X(CONNECTION) X(CONSTRAINT) X(CONTINUE) X(COPY) X(CORRESPONDING) X(DATA) X(DATA_POLICY)        \
    X(DECLARE) X(DELETE) X(DO) X(DROP) X(ELSEIF) X(EXCEPTION) X(EXECUTE) X(EXPORT) X(EXTEND)       \
    X(EXTERNAL) X(FILES) X(FOREIGN) X(FORMAT) X(FUNCTION) X(GRANT) X(GRAPH) X(GRAPH_TABLE)         \
    X(IMMEDIATE) X(INCLUDE) X(INDEX) X(INSERT) X(ITERATE) X(KEY) X(LEAVE) X(LOAD) X(LOOP)          \
    X(MATCHED) X(MATCH_RECOGNIZE) X(MATERIALIZED) X(MEASURES) X(MODEL) X(NAME) X(OFFSET)           \
    X(OPTIONS) X(ORGANIZATION) X(OVERWRITE) X(PARTITIONS) X(PIVOT) X(POLICIES) X(POLICY)           \
    X(PRIMARY) X(PROCEDURE) X(PROJECT) X(PROPERTY) X(RAISE) X(REFERENCES) X(RENAME) X(REPEAT)      \
    X(REPLACE) X(REPLICA) X(RESERVATION) X(RETURN) X(RETURNS) X(REVOKE) X(ROLLBACK) X(ROW)         \
    X(SAFE_CAST) X(SCHEMA) X(SEARCH) X(SETS) X(SNAPSHOT) X(STRICT) X(TABLE) X(TABLES) X(TEMP)      \
    X(TEMPORARY) X(TRANSACTION) X(TRANSFORM) X(TRUNCATE) X(UNDROP) X(UNKNOWN) X(UNPIVOT) X(UNTIL)  \
    X(UPDATE) X(VALUE) X(VALUES) X(VECTOR) X(VIEW) X(WHILE)

#define KEYWORD_ENUMERATOR(word) KEYWORD_##word,

enum {
    CODE_NONE = 0,
    CODE_END = 128,
    SYMBOL_PIPE,        /* |> */
    SYMBOL_NAMED,       /* => */
    SYMBOL_LAMBDA,      /* -> */
    SYMBOL_SHIFT_RIGHT, /* >>, which also closes two types */
    SYMBOL_OPERATOR,    /* <= >= <> != << || */
    CODE_BEFORE_RESERVED,
    RESERVED_KEYWORDS(KEYWORD_ENUMERATOR)
    CODE_BEFORE_UNRESERVED,
    UNRESERVED_KEYWORDS(KEYWORD_ENUMERATOR)
    CODE_COUNT
};
/* clang-format on */

static inline bool code_is_keyword(uint32_t code) {
    return code > CODE_BEFORE_RESERVED;
}

static inline bool code_is_reserved(uint32_t code) {
    return code > CODE_BEFORE_RESERVED && code < CODE_BEFORE_UNRESERVED;
}

enum { KEYWORD_SLOT_BITS = 11, KEYWORD_HEAD_SIZE = sizeof(uint64_t) };

/* Finds a keyword from its first eight bytes, in one probe for most words. */
typedef struct keyword_table {
    uint16_t slots[1 << KEYWORD_SLOT_BITS];
    uint64_t heads[CODE_COUNT];
} keyword_table;

/* `table` is zeroed. */
void keyword_table_fill(keyword_table *table);

/* By code; NULL for one that is no keyword. */
extern const char *const keyword_spellings[CODE_COUNT];

/* Whether a word must be quoted to be a name. For rare questions: it tries each keyword. */
bool word_is_reserved(s2x_text word);

/* The first eight bytes of a word, in capitals. `readable` bytes may be loaded. */
static inline uint64_t keyword_head(s2x_text word, size_t readable) {
    static const unsigned char masks[16] = {0xdf, 0xdf, 0xdf, 0xdf, 0xdf, 0xdf, 0xdf, 0xdf};
    uint64_t head = 0;
    uint64_t mask;
    if (readable >= sizeof head) {
        memcpy(&head, word.data, sizeof head);
    } else {
        memcpy(&head, word.data, readable);
    }
    memcpy(&mask, masks + (word.size < sizeof mask ? sizeof mask - word.size : 0), sizeof mask);
    return head & mask;
}

static inline uint32_t keyword_slot(uint64_t head) {
    return (uint32_t)((head * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - KEYWORD_SLOT_BITS));
}

/* Whether a word that has the head of a keyword has the rest of it too. */
bool keyword_has_tail(uint16_t code, s2x_text word);

static inline uint16_t keyword_find(const keyword_table *table, s2x_text word, size_t readable) {
    uint64_t head = keyword_head(word, readable);
    for (uint32_t slot = keyword_slot(head); table->slots[slot];
         slot = (slot + 1) % S2X_COUNT(table->slots)) {
        uint16_t code = table->slots[slot];
        if (table->heads[code] == head &&
            (word.size < KEYWORD_HEAD_SIZE || keyword_has_tail(code, word))) {
            return code;
        }
    }
    return CODE_NONE;
}

#endif
