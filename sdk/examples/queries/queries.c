/* A source stage. It reads a JSON list of named queries, as a home-made scheduler might keep them:
 *
 *     [{"name": "orders", "table": "marts.orders", "sql": "SELECT * FROM raw.orders"},
 *      {"name": "tidy", "sql": "DELETE FROM raw.orders WHERE is_test", "after": "orders"}]
 *
 * Warnings point at the lines of the JSON, and one bad query fails alone. */
#include <sql2sqlx/kit.h>

/* The entry's text under `key`, or NULL. */
static const s2x_value *find_text(const s2x_value *entry, const char *key) {
    const s2x_value *value = s2x_value_find(entry, key);
    return value && *value->text ? value : NULL;
}

static void add_query(s2x_context *context, const s2x_value *entry, uint32_t number) {
    const s2x_value *name = find_text(entry, "name");
    const s2x_value *sql = find_text(entry, "sql");
    const s2x_value *table = find_text(entry, "table");
    const s2x_value *after = find_text(entry, "after");

    const char *path = name ? name->text : s2x_format(context, "query_%u", number);
    s2x_sql_task *task = context->host->add_task(context, path);
    if (!name || !sql) {
        s2x_fail_task(context, task, entry, "this query has no \"%s\"", name ? "sql" : "name");
        return;
    }
    s2x_set_task_text(context, task, sql);
    if (table) {
        task->result = S2X_RESULT_REPLACE;
        task->table = s2x_plain_phrase(table->text);
    }
    if (after) {
        s2x_predecessor *earlier = context->host->add_predecessor(context, task);
        const char *other = s2x_format(context, "%s%s", context->input->prefix, after->text);
        earlier->path = s2x_keep(context, s2x_text_from(other)).data;
        earlier->origin = after;
    }
}

static s2x_status read_queries(s2x_context *context) {
    const s2x_value *list =
        context->host->read_data(context, context->input->location, S2X_DATA_JSON);
    if (!list) {
        return S2X_FAILED; /* the host has said where the JSON is broken */
    }
    if (list->kind != S2X_VALUE_LIST || list->next) {
        return s2x_reject(context, list->next ? list->next : list, "expected one list of queries");
    }
    uint32_t number = 0;
    for (const s2x_value *entry = list->items; entry; entry = entry->next) {
        add_query(context, entry, ++number);
    }
    return S2X_OK;
}

static const s2x_stage read_stage = {
    .name = "queries.read",
    .summary = "Reads a JSON list of named queries",
    .kind = S2X_STAGE_SOURCE,
    .reads = "queries",
    .run = read_queries,
};

static const s2x_stage *const stages[] = {&read_stage, NULL};
S2X_PLUGIN("queries", "1.0.0", stages)
