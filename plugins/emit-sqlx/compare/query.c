/* The SQL of a comparison. It needs to know no column, because it reads the schemas when it runs
 * and turns each row into JSON. That also makes arrays, structs and JSON comparable, which GROUP BY
 * and EXCEPT refuse. Only the rows that have no exact equal are taken apart, column by column. */
#include "compare/comparison.h"

static void append_sql_string(s2x_buffer *out, s2x_text text, bool lower_case) {
    s2x_append_byte(out, '\'');
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.data[index];
        if (byte == '\'' || byte == '\\' || (unsigned char)byte < ' ') {
            s2x_append_format(out, "\\x%02x", (unsigned)byte);
        } else {
            s2x_append_byte(out, (char)(lower_case ? s2x_fold(byte) : byte));
        }
    }
    s2x_append_byte(out, '\'');
}

static void write_name_test(sqlx_page *page, column_names names) {
    s2x_buffer test = {.context = page->context};
    for (uint32_t index = 0; index < names.count; index++) {
        s2x_append(&test, index ? ", " : "LOWER(column_name) IN (");
        append_sql_string(&test, names.items[index], true);
    }
    s2x_append(&test, names.count ? ")" : "FALSE");
    write_sql(page, s2x_buffer_text(&test));
}

/* The tolerance of one column wins over that of all floats, and a later rule over an earlier. */
static void write_tolerance(sqlx_page *page, const table_comparison *plan) {
    s2x_buffer cases = {.context = page->context};
    s2x_text of_floats = {0};
    for (uint32_t left = plan->tolerances.count; left; left--) {
        column_tolerance each = plan->tolerances.items[left - 1];
        if (each.column.size) {
            s2x_append(&cases, " WHEN LOWER(column_name) = ");
            append_sql_string(&cases, each.column, true);
            s2x_append_format(&cases, " THEN %.*s", S2X_TEXT_ARGUMENTS(each.number));
        } else if (!of_floats.size) {
            of_floats = each.number;
        }
    }
    if (of_floats.size) {
        s2x_append_format(&cases, " WHEN MAX(data_type) = 'FLOAT64' THEN %.*s",
                          S2X_TEXT_ARGUMENTS(of_floats));
    }
    const char *value =
        cases.size ? s2x_format(page->context, "CASE%s END", s2x_buffer_text(&cases).data) : "NULL";
    write_sql(page, s2x_text_from(s2x_format(page->context, "CAST(%s AS FLOAT64)", value)));
}

static void write_schema_of(sqlx_page *page, const char *table, const char *side) {
    s2x_append_format(&page->out,
                      "    SELECT %s AS side, column_name, data_type, ordinal_position\n"
                      "    FROM `${%s.dataset}`.INFORMATION_SCHEMA.COLUMNS\n"
                      "    WHERE table_name = ${JSON.stringify(%s.name)} AND is_hidden = 'NO'\n",
                      side, table, table);
}

static void write_columns(sqlx_page *page, const table_comparison *plan) {
    s2x_buffer *out = &page->out;
    s2x_append(out, "  -- Side 1 is the trial, and side -1 is production.\n"
                    "  both_schemas AS (\n");
    write_schema_of(page, "trial", "1");
    s2x_append(out, "    UNION ALL\n");
    write_schema_of(page, "production", "-1");
    s2x_append(
        out,
        "  ),\n"
        "  table_columns AS (\n"
        "    SELECT\n"
        "      column_name,\n"
        "      MAX(IF(side = 1, CONCAT(data_type, ', column ', place), NULL)) AS in_trial,\n"
        "      MAX(IF(side = -1, CONCAT(data_type, ', column ', place), NULL)) AS in_production,\n"
        "      ");
    write_name_test(page, plan->unrepeatable);
    s2x_append(out, " AS is_unrepeatable,\n      ");
    write_name_test(page, plan->key);
    s2x_append(out, " AS is_key,\n      ");
    write_tolerance(page, plan);
    s2x_append(out, " AS tolerance\n"
                    "    FROM (\n"
                    "      SELECT *, CAST(ROW_NUMBER() OVER (PARTITION BY side ORDER BY "
                    "ordinal_position) AS STRING) AS place\n"
                    "      FROM both_schemas");
    if (plan->ignored.count) {
        s2x_append(out, "\n      WHERE NOT ");
        write_name_test(page, plan->ignored);
    }
    s2x_append(out, "\n    )\n"
                    "    GROUP BY column_name\n"
                    "  ),\n");
}

/* $."address"."updated" for address.updated. No column has a quote or a backslash in its name. */
static void append_json_paths(s2x_buffer *out, column_names names) {
    for (uint32_t index = 0; index < names.count; index++) {
        s2x_text name = names.items[index];
        s2x_buffer path = {.context = out->context};
        s2x_append(&path, "$.\"");
        for (size_t at = 0; at < name.size; at++) {
            if (name.data[at] == '.') {
                s2x_append(&path, "\".\"");
            } else if (name.data[at] != '"' && name.data[at] != '\\') {
                s2x_append_byte(&path, name.data[at]);
            }
        }
        s2x_append_byte(&path, '"');
        s2x_append(out, ", ");
        append_sql_string(out, s2x_buffer_text(&path), false);
    }
}

/* In a row's JSON, a NULL and the JSON value `null` look the same. And BigQuery's manual does not
 * say how a geography is encoded. So columns that are known to have these types become text. */
static void append_replacements(s2x_buffer *out, s2x_field_list columns) {
    bool any = false;
    for (uint32_t index = 0; index < columns.count; index++) {
        const s2x_field *column = columns.items[index];
        bool is_json = strcmp(column->base_type, "JSON") == 0;
        if (!is_json && strcmp(column->base_type, "GEOGRAPHY") != 0) {
            continue;
        }
        const char *name = s2x_format(out->context, "`%.*s`", S2X_TEXT_ARGUMENTS(column->name));
        s2x_append_format(out, "%sIF(%s IS NULL, NULL, %s(%s)) AS %s", any ? ", " : " REPLACE (",
                          name, is_json ? "TO_JSON_STRING" : "ST_ASTEXT", name, name);
        any = true;
    }
    s2x_append(out, any ? ")" : "");
}

static void write_rows_of(sqlx_page *page, const table_comparison *plan, s2x_text filter,
                          const char *table, const char *side) {
    bool removes = plan->ignored.count || plan->unrepeatable.count;
    s2x_buffer sql = {.context = page->context};
    s2x_append_format(
        &sql, "      SELECT %s AS side, %sTO_JSON(whole_row, stringify_wide_numbers => TRUE)", side,
        removes ? "JSON_REMOVE(" : "");
    append_json_paths(&sql, plan->ignored);
    append_json_paths(&sql, plan->unrepeatable);
    s2x_append_format(&sql, "%s AS content\n      FROM (SELECT *", removes ? ")" : "");
    append_replacements(&sql, plan->facts->columns);
    write_sql(page, s2x_buffer_text(&sql));
    s2x_append_format(&page->out, " FROM `${%s.dataset}.${%s.name}`", table, table);
    if (filter.size) {
        s2x_append(&page->out, "\n        WHERE ");
        write_sql(page, filter);
    }
    s2x_append(&page->out, ") AS whole_row\n");
}

static void write_unmatched_rows(sqlx_page *page, const table_comparison *plan) {
    s2x_text filter = comparison_filter(page->context, plan);
    s2x_append(&page->out, "  -- The rows that one side has more often than the other.\n"
                           "  unmatched AS (\n"
                           "    SELECT TO_JSON_STRING(content) AS row_text, ANY_VALUE(content) AS "
                           "row_json, SUM(side) AS surplus\n"
                           "    FROM (\n");
    write_rows_of(page, plan, filter, "trial", "1");
    s2x_append(&page->out, "      UNION ALL\n");
    write_rows_of(page, plan, filter, "production", "-1");
    s2x_append(&page->out, "    )\n"
                           "    GROUP BY row_text\n"
                           "    HAVING surplus != 0\n"
                           "  ),\n");
}

/* The column with no name makes each row count, even where all real columns are left out. */
static const char cells[] =
    "  cells AS (\n"
    "    SELECT\n"
    "      IF(surplus > 0, 1, -1) AS side, row_text, copy_number, column_name, is_key, tolerance,\n"
    "      IFNULL(TO_JSON_STRING(row_json[column_name]), 'null') AS cell,\n"
    "      IF(tolerance IS NULL, NULL, SAFE_CAST(JSON_VALUE(row_json[column_name]) AS FLOAT64)) AS "
    "amount\n"
    "    FROM unmatched\n"
    "    CROSS JOIN UNNEST(GENERATE_ARRAY(1, CAST(ABS(surplus) AS INT64))) AS copy_number\n"
    "    CROSS JOIN (\n"
    "      SELECT column_name, is_key, tolerance FROM table_columns\n"
    "      WHERE in_trial IS NOT NULL AND in_production IS NOT NULL AND NOT is_unrepeatable\n"
    "      UNION ALL SELECT ' ', FALSE, NULL\n"
    "    )\n"
    "  ),\n";

static void write_pairs(sqlx_page *page, const table_comparison *plan) {
    s2x_append_format(
        &page->out,
        "  -- Each row is paired with one of the other side that has the same %s.\n"
        "  pairs AS (\n"
        "    SELECT side, row_text, copy_number, pair_key,\n"
        "      ROW_NUMBER() OVER (PARTITION BY side, pair_key ORDER BY exact_cells, total, "
        "row_text, copy_number) AS pair_number\n"
        "    FROM (\n"
        "      SELECT side, row_text, copy_number, SUM(amount) AS total,\n"
        "        STRING_AGG(IF(%s, cell, ''), ',' ORDER BY column_name) AS pair_key,\n"
        "        STRING_AGG(IF(tolerance IS NULL, cell, ''), ',' ORDER BY column_name) AS "
        "exact_cells\n"
        "      FROM cells\n"
        "      GROUP BY side, row_text, copy_number\n"
        "    )\n"
        "  ),\n"
        "  wrong_cells AS (\n"
        "    SELECT *, COUNT(*) OVER pair AS sides\n"
        "    FROM cells JOIN pairs USING (side, row_text, copy_number)\n"
        "    WHERE TRUE\n"
        "    QUALIFY COUNT(*) OVER pair < 2 OR NOT (\n"
        "      MIN(cell) OVER pair = MAX(cell) OVER pair\n"
        "      OR IFNULL(COUNT(amount) OVER pair = 2 AND MAX(amount) OVER pair - MIN(amount) OVER "
        "pair <= tolerance, FALSE))\n"
        "    WINDOW pair AS (PARTITION BY pair_key, pair_number, column_name)\n"
        "  )\n",
        plan->key.count ? "key" : "exact values", plan->key.count ? "is_key" : "tolerance IS NULL");
}

/* With a key, a column differs in the rows that have a partner. Without one, no changed row has a
 * partner, and a column differs if the two sides hold other values in it. */
static void write_differences(sqlx_page *page, const table_comparison *plan) {
    s2x_append_format(
        &page->out,
        "SELECT 'schema' AS difference, column_name, 1 AS occurrences, in_trial, in_production\n"
        "FROM table_columns\n"
        "WHERE in_trial IS DISTINCT FROM in_production\n"
        "UNION ALL\n"
        "SELECT 'schema', NULL, 1, 'no columns found', NULL\n"
        "FROM (SELECT COUNT(*) AS found FROM both_schemas)\n"
        "WHERE found = 0\n"
        "UNION ALL\n"
        "SELECT 'values', column_name, GREATEST(SUM(GREATEST(surplus, 0)), SUM(GREATEST(-surplus, "
        "0))),\n"
        "  MIN(IF(surplus > 0, cell, NULL)), MIN(IF(surplus < 0, cell, NULL))\n"
        "FROM (\n"
        "  SELECT column_name, cell, SUM(side) AS surplus FROM wrong_cells\n"
        "  WHERE column_name != ' '%s\n"
        "  GROUP BY column_name, cell%s\n"
        ")\n"
        "WHERE surplus != 0\n"
        "GROUP BY column_name\n"
        "UNION ALL (\n"
        "  SELECT 'row', CAST(NULL AS STRING), COUNT(*) OVER (), MAX(IF(side = 1, row_text, "
        "NULL)), MAX(IF(side = -1, row_text, NULL))\n"
        "  FROM wrong_cells\n"
        "  GROUP BY pair_key, pair_number\n"
        "  ORDER BY pair_key, pair_number\n"
        "  LIMIT 20\n"
        ")\n",
        plan->key.count ? " AND sides = 2" : "", plan->key.count ? ", pair_key, pair_number" : "");
}

void write_comparison_query(sqlx_page *page, const table_comparison *plan) {
    s2x_append(&page->out, "WITH\n");
    write_columns(page, plan);
    write_unmatched_rows(page, plan);
    s2x_append(&page->out, cells);
    write_pairs(page, plan);
    write_differences(page, plan);
}
