/* The kit's data structures, on a host that has nothing but memory. */
#include <sql2sqlx/kit.h>

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEXT(string) s2x_text_from(string)

/* Every block has its own allocation, so a sanitizer sees each overrun. */
typedef struct block {
    struct block *next;
    max_align_t bytes[];
} block;

static void *allocate(s2x_context *context, uint32_t lifetime, size_t size) {
    (void)lifetime;
    block *added = calloc(1, sizeof(block) + size);
    if (!added) {
        abort();
    }
    added->next = context->state;
    context->state = added;
    return added->bytes;
}

/* It always moves, and spoils what the contract leaves undefined. */
static void *grow(s2x_context *context, uint32_t lifetime, void *old, size_t old_size,
                  size_t new_size) {
    void *moved = memset(allocate(context, lifetime, new_size), '?', new_size);
    if (old) {
        memcpy(moved, old, old_size);
        memset(old, '!', old_size);
    }
    return moved;
}

static int open_host(void **state) {
    static const s2x_host host = {.allocate = allocate, .grow = grow};
    s2x_context *context = *state = test_calloc(1, sizeof(s2x_context));
    context->host = &host;
    return 0;
}

static int close_host(void **state) {
    s2x_context *context = *state;
    for (block *held = context->state, *next = NULL; held; held = next) {
        next = held->next;
        free(held);
    }
    test_free(context);
    return 0;
}

static void buffer_keeps_its_text_as_it_grows(void **state) {
    s2x_buffer buffer = {.context = *state};
    assert_string_equal(s2x_buffer_text(&buffer).data, "");
    for (size_t size = 1; size <= 1000; size++) {
        s2x_append_byte(&buffer, 'x');
        assert_int_equal(strspn(s2x_buffer_text(&buffer).data, "x"), size);
        assert_int_equal(strlen(s2x_buffer_text(&buffer).data), size);
    }
}

static void buffer_spells_numbers_and_formats(void **state) {
    s2x_buffer buffer = {.context = *state};
    s2x_append_number(&buffer, 0);
    s2x_append_format(&buffer, " %s ", "to");
    s2x_append_number(&buffer, UINT64_MAX);
    assert_string_equal(s2x_buffer_text(&buffer).data, "0 to 18446744073709551615");
    assert_int_equal(strlen(s2x_format(*state, "%5000d", 1)), 5000);
    assert_string_equal(s2x_format(*state, "%.*s", S2X_TEXT_ARGUMENTS((s2x_text){0})), "");
}

static void array_keeps_its_items_as_it_grows(void **state) {
    S2X_ARRAY(uint32_t) numbers = {0};
    for (uint32_t number = 0; number < 1000; number++) {
        S2X_PUSH((s2x_context *)*state, numbers) = number * number;
    }
    assert_int_equal(numbers.count, 1000);
    for (uint32_t index = 0; index < numbers.count; index++) {
        assert_int_equal(numbers.items[index], index * index);
    }
}

static void map_finds_every_key_and_no_other(void **state) {
    enum { KEYS = 5000 };
    char values[KEYS];
    s2x_map map = {0};
    assert_null(s2x_map_get(&map, TEXT("table_0")));
    for (int number = 0; number < KEYS; number++) {
        void **slot = s2x_map_slot(*state, &map, TEXT(s2x_format(*state, "table_%d", number)));
        assert_null(*slot);
        *slot = &values[number];
    }
    assert_int_equal(map.count, KEYS);
    for (int number = 0; number < KEYS; number++) {
        assert_ptr_equal(s2x_map_get(&map, TEXT(s2x_format(*state, "table_%d", number))),
                         &values[number]);
        assert_null(s2x_map_get(&map, TEXT(s2x_format(*state, "TABLE_%d", number))));
    }
}

static void folded_map_ignores_only_the_case_of_letters(void **state) {
    s2x_map map = {.folded = true};
    *s2x_map_slot(*state, &map, TEXT("Order_Lines[0]")) = &map;
    assert_ptr_equal(s2x_map_get(&map, TEXT("ORDER_LINES[0]")), &map);
    assert_null(s2x_map_get(&map, TEXT("order_lines{0}")));
}

static void map_takes_the_empty_key(void **state) {
    s2x_map map = {0};
    *s2x_map_slot(*state, &map, (s2x_text){0}) = &map;
    assert_ptr_equal(s2x_map_get(&map, TEXT("")), &map);
}

static void texts_sort_by_unsigned_bytes(void **state) {
    (void)state;
    const char *const sorted[] = {"", "Z", "a", "a-b/x", "a/x", "é"};
    for (size_t index = 1; index < S2X_COUNT(sorted); index++) {
        assert_true(s2x_text_compare(TEXT(sorted[index - 1]), TEXT(sorted[index])) < 0);
        assert_true(s2x_text_compare(TEXT(sorted[index]), TEXT(sorted[index - 1])) > 0);
        assert_int_equal(s2x_text_compare(TEXT(sorted[index]), TEXT(sorted[index])), 0);
    }
}

static void trimming_leaves_inner_space(void **state) {
    assert_string_equal(s2x_keep(*state, s2x_text_trim(TEXT("\t a b\r\n"))).data, "a b");
    assert_int_equal(s2x_text_trim(TEXT(" \n ")).size, 0);
}

static void nearest_word_is_close_or_absent(void **state) {
    const char *const words[] = {"table", "tags", "partition-by"};
    assert_string_equal(s2x_text_nearest(TEXT("tabel"), words, 3), "table");
    assert_string_equal(s2x_text_nearest(TEXT("partitionBy"), words, 3), "partition-by");
    assert_null(s2x_text_nearest(TEXT("warehouse"), words, 3));
    assert_null(s2x_text_nearest(TEXT(s2x_format(*state, "%500s", "table")), words, 3));
}

static void names_split_from_the_right(void **state) {
    s2x_name name = s2x_name_parse(TEXT("example.com:shop.sales.orders"));
    assert_true(s2x_text_equal(name.project, TEXT("example.com:shop")));
    assert_true(s2x_text_equal(name.dataset, TEXT("sales")));
    assert_string_equal(s2x_name_string(*state, &name), "example.com:shop.sales.orders");

    name = s2x_name_parse(TEXT("orders"));
    assert_int_equal(name.project.size + name.dataset.size, 0);
    assert_string_equal(s2x_name_string(*state, &name), "orders");
}

static void tokens_are_found_by_offset(void **state) {
    (void)state;
    s2x_token items[] = {{.start = 2, .end = 5}, {.start = 6, .end = 9}, {.start = 9, .end = 9}};
    s2x_tokens tokens = {items, 2};
    assert_int_equal(s2x_find_token(tokens, 0), 0);
    assert_int_equal(s2x_find_token(tokens, 2), 0);
    assert_int_equal(s2x_find_token(tokens, 3), 1);
    assert_int_equal(s2x_find_token(tokens, 7), 2);
}

static void mentions_of_an_action_skip_statements_without_any(void **state) {
    (void)state;
    s2x_statement statements[4] = {
        {.next = &statements[1]}, {.next = &statements[2]}, {.next = &statements[3]}, {0}};
    s2x_mention inside = {.statement = &statements[1]};
    s2x_mention beyond = {.statement = &statements[3]};
    statements[1].mentions = &inside;
    statements[3].mentions = &beyond;
    s2x_action action = {.first = &statements[0], .last = &statements[2]};
    assert_ptr_equal(s2x_next_mention(&action, NULL), &inside);
    assert_null(s2x_next_mention(&action, &inside));
}

static void a_set_takes_each_key_once(void **state) {
    const uint32_t numbers[] = {1, 1 | 0x20, 1};
    s2x_map set = {0};
    assert_true(s2x_map_add(*state, &set, S2X_KEY(numbers[0])));
    assert_true(s2x_map_add(*state, &set, S2X_KEY(numbers[1])));
    assert_false(s2x_map_add(*state, &set, S2X_KEY(numbers[2])));
}

static void a_word_is_listed_only_as_a_whole(void **state) {
    (void)state;
    assert_true(s2x_text_is_one_of(TEXT("join"), S2X_WORDS("FROM", "JOIN")));
    assert_false(s2x_text_is_one_of(TEXT("JOI"), S2X_WORDS("FROM", "JOIN")));
    assert_true(s2x_string_is_one_of("JOIN", S2X_WORDS("FROM", "JOIN")));
    assert_false(s2x_string_is_one_of("join", S2X_WORDS("FROM", "JOIN")));
}

static void a_suffix_may_be_empty_or_too_long(void **state) {
    (void)state;
    assert_true(s2x_text_ends_with(TEXT("a.sql"), TEXT(".sql")));
    assert_true(s2x_text_ends_with(TEXT(NULL), TEXT(NULL)));
    assert_false(s2x_text_ends_with(TEXT("sql"), TEXT(".sql")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffer_keeps_its_text_as_it_grows),
        cmocka_unit_test(buffer_spells_numbers_and_formats),
        cmocka_unit_test(array_keeps_its_items_as_it_grows),
        cmocka_unit_test(map_finds_every_key_and_no_other),
        cmocka_unit_test(folded_map_ignores_only_the_case_of_letters),
        cmocka_unit_test(map_takes_the_empty_key),
        cmocka_unit_test(a_set_takes_each_key_once),
        cmocka_unit_test(a_word_is_listed_only_as_a_whole),
        cmocka_unit_test(a_suffix_may_be_empty_or_too_long),
        cmocka_unit_test(texts_sort_by_unsigned_bytes),
        cmocka_unit_test(trimming_leaves_inner_space),
        cmocka_unit_test(nearest_word_is_close_or_absent),
        cmocka_unit_test(names_split_from_the_right),
        cmocka_unit_test(tokens_are_found_by_offset),
        cmocka_unit_test(mentions_of_an_action_skip_statements_without_any),
    };
    return cmocka_run_group_tests(tests, open_host, close_host);
}
