/* The embedding API, as a C program uses it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <pthread.h>
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char sql[] = "CREATE OR REPLACE VIEW d.b AS SELECT x FROM d.z;\n"
                          "CREATE OR REPLACE TABLE d.a AS SELECT x FROM d.b; -- last\n"
                          "SELECT 1";

static int open_session(void **state) {
    *state = s2x_session_open(NULL, NULL);
    return s2x_session_error(*state) != NULL;
}

static int free_session(void **state) {
    s2x_session_free(*state);
    return 0;
}

static s2x_result *convert_sql(const s2x_session *session) {
    return s2x_convert_string(session, "x.sql", sql, sizeof sql - 1);
}

static void a_string_converts_in_memory(void **state) {
    assert_int_equal(s2x_session_set(*state, "tags", "one,two"), S2X_OK);
    s2x_result *result = convert_sql(*state);
    assert_int_equal(s2x_result_outcome(result), S2X_OUTCOME_DONE);
    const s2x_output *first = s2x_result_output(result, 0);
    assert_string_equal(first->path, "a.sqlx");
    assert_string_equal(first->action_type, "table");
    assert_string_equal(first->action_name, "a");
    assert_string_equal(first->source_path, "x.sql");
    assert_int_equal(first->source_line, 2);
    assert_non_null(strstr(first->content.data, "[\"one\", \"two\"]"));
    assert_null(s2x_result_output(result, 3));
    assert_string_equal(s2x_result_warning(result, 0)->code->name, "ORPHAN_SELECT");
    assert_int_equal(s2x_result_warning(result, 0)->position.line, 3);
    assert_int_equal(s2x_result_totals(result)->refs_rewritten, 1);
    assert_null(s2x_result_report(result, "pdf"));
    assert_non_null(strstr(s2x_result_report(result, "json"), "\"d.z\""));
    s2x_result_free(result);
}

static void an_error_shows_on_the_result(void **state) {
    s2x_result *result = s2x_convert_file(*state, ".");
    assert_string_equal(s2x_result_error(result), ". is a folder");
    s2x_result_free(result);
    assert_int_equal(s2x_session_set(*state, "layout", "round"), S2X_FAILED);
    result = convert_sql(*state);
    assert_int_equal(s2x_result_outcome(result), S2X_OUTCOME_ERROR);
    assert_non_null(strstr(s2x_result_error(result), "not 'round'"));
    assert_null(s2x_result_output(result, 0));
    assert_null(s2x_result_totals(result));
    s2x_result_free(result);
    result = convert_sql(NULL);
    assert_string_equal(s2x_result_error(result), "out of memory");
    s2x_result_free(result);
    assert_int_equal(s2x_result_outcome(NULL), S2X_OUTCOME_ERROR);
}

static void a_result_is_written_and_a_folder_is_read(void **state) {
    static const char *const names[] = {"a.sqlx", "b.sqlx", "x.sqlx", ".sql2sqlx-manifest", ""};
    char folder[] = P_tmpdir "/sql2sqlx-XXXXXX";
    assert_non_null(mkdtemp(folder));
    s2x_result *result = convert_sql(*state);
    assert_null(s2x_result_write(result, folder));
    assert_non_null(strstr(s2x_result_write(result, folder), "--overwrite"));
    assert_int_equal(s2x_result_outcome(result), S2X_OUTCOME_DONE);
    assert_non_null(strstr(s2x_result_output(result, 2)->content.data, "SELECT 1"));
    s2x_result_free(result);

    s2x_session_set(*state, "include", "[ab].sqlx");
    result = s2x_convert_directory(*state, folder, NULL);
    assert_int_equal(s2x_result_totals(result)->files_read, 2);
    s2x_result_free(result);
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        char path[sizeof folder + 32];
        (void)snprintf(path, sizeof path, "%s/%s", folder, names[index]);
        assert_int_equal(remove(path), 0);
    }
}

static void parsing_stops_at_drafts(void **state) {
    s2x_result *result = s2x_parse(*state, NULL, sql, sizeof sql - 1);
    const s2x_run *run = s2x_result_run(result);
    assert_int_equal(run->action_count, 3);
    assert_int_equal(run->object_count, 0);
    const s2x_statement *second = run->files[0]->statements->next;
    assert_string_equal(second->label, "CREATE TABLE");
    assert_int_equal(second->extent.start, strchr(sql, '\n') - sql);
    assert_int_equal(second->extent.end, strrchr(sql, '\n') - sql);
    assert_int_equal(second->next->extent.end, sizeof sql - 1);
    assert_null(s2x_result_output(result, 0));
    s2x_result_free(result);
}

static void tokens_come_with_or_without_comments(void **state) {
    static const char text[] = "SELECT /* ; */ 'a;b'; and more";
    for (uint32_t comments = 0; comments < 2; comments++) {
        s2x_result *result = s2x_tokenize(*state, text, strlen("SELECT /* ; */ 'a;b';"), comments);
        s2x_tokens tokens = s2x_result_tokens(result);
        assert_int_equal(tokens.count, 3 + comments);
        assert_int_equal(tokens.items[1 + comments].kind, S2X_TOKEN_STRING);
        assert_int_equal(tokens.items[1 + comments].start, 15);
        assert_int_equal(tokens.items[tokens.count].kind, S2X_TOKEN_END);
        s2x_result_free(result);
    }
}

static s2x_status note_block(const s2x_statement *statement, const s2x_block *block, void *data) {
    (void)fprintf(data, "%s %s %s %s %u\n", block->parent, block->table, block->alias,
                  block->operation, block->level);
    return statement->line == 1 ? S2X_OK : S2X_DECLINED;
}

static void scanning_calls_back_for_each_block(void **state) {
    static const char query[] = "SELECT * FROM foo f;\nSELECT * FROM stopped_before";
    char rows[256] = "";
    FILE *stream = fmemopen(rows, sizeof rows, "w");
    s2x_session *lineage = s2x_session_open((const char *[]){"lineage", NULL}, NULL);
    s2x_result *result = s2x_scan(lineage, query, sizeof query - 1, note_block, stream);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(rows,
                        "ROOT ROOT ROOT NONE 0\nROOT foo f SELECT 1\nROOT ROOT ROOT NONE 0\n");
    s2x_result_free(result);
    s2x_session_free(lineage);
    result = s2x_scan(*state, query, sizeof query - 1, NULL, NULL);
    assert_non_null(strstr(s2x_result_error(result), "lineage"));
    s2x_result_free(result);
}

static s2x_status stop_at_writing(uint32_t phase, uint32_t done, uint32_t total, void *data) {
    (void)done, (void)total;
    *(uint32_t *)data |= 1U << phase;
    return phase == S2X_PHASE_WRITING ? S2X_FAILED : S2X_OK;
}

static void a_watcher_can_stop_a_run(void **state) {
    uint32_t phases = 0;
    s2x_session_watch(*state, stop_at_writing, &phases);
    s2x_result *result = convert_sql(*state);
    assert_string_equal(s2x_result_error(result), "interrupted");
    assert_int_equal(phases, 7);
    s2x_result_free(result);
}

static s2x_status count_down(uint32_t phase, uint32_t done, uint32_t total, void *calls_left) {
    (void)phase, (void)done, (void)total;
    return --*(int *)calls_left == 0 ? S2X_FAILED : S2X_OK;
}

static void a_run_can_stop_at_any_moment(void **state) {
    (void)state;
    const s2x_layer layer = {.text = "extends: migrate\n"
                                     "options: {compare: true, default-project: p, vars: {env: a},"
                                     " tasks: [{path: x.sql, table: 'd_{{ env }}.t'}]}"};
    s2x_session *session = s2x_session_open_layers(&layer, 1, NULL);
    int moment = 0;
    for (int calls_left = 0; calls_left <= 0;) {
        calls_left = ++moment;
        s2x_session_watch(session, count_down, &calls_left);
        s2x_result *result = s2x_convert_string(session, "x.sql", "SELECT 1 x", 10);
        const char *error = s2x_result_error(result);
        assert_string_equal(error ? error : "", calls_left > 0 ? "" : "interrupted");
        s2x_result_free(result);
    }
    assert_true(moment > 10);
    s2x_session_free(session);
}

static void *convert_often(void *session) {
    for (int round = 0; round < 20; round++) {
        s2x_result_free(convert_sql(session));
    }
    return convert_sql(session);
}

static void threads_share_a_session(void **state) {
    enum { THREADS = 8 };
    pthread_t threads[THREADS];
    for (size_t index = 0; index < THREADS; index++) {
        assert_int_equal(pthread_create(&threads[index], NULL, convert_often, *state), 0);
    }
    s2x_result *expected = convert_sql(*state);
    for (size_t index = 0; index < THREADS; index++) {
        void *result = NULL;
        pthread_join(threads[index], &result);
        assert_string_equal(s2x_result_output(result, 0)->content.data,
                            s2x_result_output(expected, 0)->content.data);
        s2x_result_free(result);
    }
    s2x_result_free(expected);
}

static void several_sources_convert_with_a_layer_from_a_string(void **state) {
    (void)state;
    const s2x_layer layers[] = {
        {"migrate", NULL},
        {"mine", "{\"options\": {\"tasks\": [{\"path\": \"b.sql\", \"table\": \"d.b\"}]}}"}};
    static const char view[] = "CREATE OR REPLACE VIEW d.a AS SELECT x FROM d.b";
    const s2x_source sources[] = {{"b.sql", {"SELECT 1 AS x, and no more", 13}},
                                  {"marts/a.sql", {view, sizeof view - 1}}};
    s2x_session *session = s2x_session_open_layers(layers, 2, NULL);
    s2x_result *result = s2x_convert_sources(session, sources, 2);
    assert_int_equal(s2x_result_outcome(result), S2X_OUTCOME_DONE);
    assert_string_equal(s2x_result_output(result, 0)->action_type, "table");
    assert_string_equal(s2x_result_output(result, 1)->path, "marts/a.sqlx");
    assert_non_null(strstr(s2x_result_output(result, 1)->content.data, "${ref(\"d\", \"b\")}"));
    s2x_result_free(result);
    s2x_session_free(session);

    session = s2x_session_open_layers(&(s2x_layer){"mine", "options:\n  tagz: [a]"}, 1, NULL);
    assert_non_null(strstr(s2x_session_error(session), "mine:2:3: unknown option 'tagz'"));
    s2x_session_free(session);
}

static void a_template_includes_another_source(void **state) {
    (void)state;
    const s2x_layer layers[] = {{"convert", NULL}, {"mine", "options: {templates: [jinja]}"}};
    static const char view[] = "CREATE VIEW d.a AS {% include 'parts/b.sql' %}";
    const s2x_source sources[] = {{"a.sql", {view, sizeof view - 1}},
                                  {"parts/b.sql", {"SELECT {{ 6 * 7 }}, and no more", 18}}};
    s2x_session *session = s2x_session_open_layers(layers, 2, NULL);
    s2x_result *result = s2x_convert_sources(session, sources, 2);
    assert_non_null(strstr(s2x_result_output(result, 0)->content.data, "SELECT 42\n"));
    assert_null(s2x_result_output(result, 1));
    s2x_result_free(result);
    s2x_session_free(session);
}

#define WITH_SESSION(test) cmocka_unit_test_setup_teardown(test, open_session, free_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SESSION(a_string_converts_in_memory),
        cmocka_unit_test(several_sources_convert_with_a_layer_from_a_string),
        cmocka_unit_test(a_template_includes_another_source),
        WITH_SESSION(an_error_shows_on_the_result),
        WITH_SESSION(a_result_is_written_and_a_folder_is_read),
        WITH_SESSION(parsing_stops_at_drafts),
        WITH_SESSION(tokens_come_with_or_without_comments),
        WITH_SESSION(scanning_calls_back_for_each_block),
        WITH_SESSION(a_watcher_can_stop_a_run),
        cmocka_unit_test(a_run_can_stop_at_any_moment),
        WITH_SESSION(threads_share_a_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
