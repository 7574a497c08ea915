/* The loops that the compiler vectorizes give what a byte-by-byte reading does, wherever in a
 * stride the byte that matters lies and wherever the text ends. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/utf8.h"
#include "sqlx/hazards.h"

#include <cmocka.h>

enum { LONGEST = 520 };

typedef void (*expectation)(s2x_text text, size_t offset);

/* Puts `piece` at each offset of plain texts of many lengths. */
static void try_everywhere(s2x_text piece, expectation expect) {
    char text[LONGEST + 1];
    for (size_t size = piece.size; size <= LONGEST; size += size < 140 ? 1 : 19) {
        for (size_t offset = 0; offset + piece.size <= size; offset++) {
            memset(text, 'a', size);
            memcpy(text + offset, piece.data, piece.size);
            text[size] = '\0';
            expect((s2x_text){text, size}, offset);
        }
    }
}

static void try_each(const char *const *pieces, expectation expect) {
    for (; *pieces; pieces++) {
        try_everywhere(s2x_text_from(*pieces), expect);
    }
}

static void expect_valid(s2x_text text, size_t offset) {
    (void)offset;
    assert_int_equal(utf8_valid_size(text), text.size);
}

static void expect_invalid_there(s2x_text text, size_t offset) {
    assert_int_equal(utf8_valid_size(text), offset);
}

static void validation_stops_at_the_first_bad_byte(void **state) {
    (void)state;
    try_each((const char *[]){"\x01", "\x7f", "é", "€", "\xf0\x9f\x98\x80", NULL}, expect_valid);
    try_each((const char *[]){"\x80", "\xc3", "\xc0\xaf", "\xed\xa0\x80", "\xff", NULL},
             expect_invalid_there);
    try_everywhere((s2x_text){"", 1}, expect_invalid_there);
}

static void expect_one_line_end(s2x_text text, size_t offset) {
    (void)offset;
    assert_int_equal(utf8_count_lines(text.data, text.size), 1);
}

static void each_line_end_counts_once(void **state) {
    (void)state;
    try_each((const char *[]){"\n", "\r", "\r\n", NULL}, expect_one_line_end);
    char ends[LONGEST + 1] = "";
    memset(ends, '\n', LONGEST);
    assert_int_equal(utf8_count_lines(ends, LONGEST), LONGEST);
}

static void expect_hazard(s2x_text text, size_t offset) {
    (void)offset;
    assert_true(may_hold_hazard(text.data));
}

static void expect_no_hazard(s2x_text text, size_t offset) {
    (void)offset;
    assert_false(may_hold_hazard(text.data));
}

static void no_byte_that_needs_escaping_is_missed(void **state) {
    (void)state;
    try_each((const char *[]){"\\", "{", "}", "#", "`", "\r", "\xe2\x80\xa8", "---", NULL},
             expect_hazard);
    try_each((const char *[]){"--", "'", "\n", "é", NULL}, expect_no_hazard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(validation_stops_at_the_first_bad_byte),
        cmocka_unit_test(each_line_end_counts_once),
        cmocka_unit_test(no_byte_that_needs_escaping_is_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
