#include "formats.h"

#include "exports/entry.h"
#include "paths.h"

/* An entry with both fields is of the format. The first row that fits wins. */
static const struct format_sign {
    const char *format;
    const char *field;
    const char *other_field;
} signs[] = {
    {FORMAT_TERRAFORM, "format_version", "format_version"},
    {FORMAT_TERRAFORM_STATE, "terraform_version", "serial"},
    {FORMAT_SCHEDULED_QUERIES, "transferConfigs", "transferConfigs"},
    {FORMAT_SCHEDULED_QUERIES, "dataSourceId", "dataSourceId"},
    {FORMAT_SCHEDULED_QUERIES, "displayName", "params"},
    {FORMAT_CATALOG, "tableReference", "tableReference"},
    {FORMAT_CATALOG, "routineReference", "routineReference"},
    {FORMAT_CATALOG, "table_name", "ddl"},
    {FORMAT_CATALOG, "table_name", "table_type"},
    {FORMAT_CATALOG, "routine_name", "ddl"},
    {FORMAT_CATALOG, "routine_name", "routine_type"},
    {FORMAT_CATALOG, "ddl", "ddl"},
};

const char *format_of_value(const s2x_value *value) {
    for (size_t index = 0; index < S2X_COUNT(signs); index++) {
        if (find_field(value, signs[index].field) && find_field(value, signs[index].other_field)) {
            return signs[index].format;
        }
    }
    return NULL;
}

static bool holds(s2x_text text, const char *part) {
    return text.size && memmem(text.data, text.size, part, strlen(part));
}

/* Whether `name` stands in the text between two of `marks`, as a key of JSON or a head of CSV. */
static bool holds_key(s2x_text text, const char *name, const char *marks) {
    const char *end = text.data + text.size;
    size_t size = strlen(name);
    for (const char *at = text.data; (at = memmem(at, (size_t)(end - at), name, size));
         at += size) {
        if ((at == text.data || strchr(marks, at[-1])) &&
            (at + size == end || strchr(marks, at[size]))) {
            return true;
        }
    }
    return false;
}

/* A template may start with a brace too, but not with a brace and a quote. */
static bool starts_like_json(s2x_text text) {
    const char *at = text.data + strspn(text.data, "[ \t\r\n");
    return *at == '{' && at[1 + strspn(at + 1, " \t\r\n")] == '"';
}

/* The file may be cut short, so it is searched and not parsed. */
const char *format_of_file(const char *path, s2x_text text) {
    if (path_has_extension(path, ".py")) {
        bool is_dag = (holds(text, "from airflow") || holds(text, "import airflow")) &&
                      (holds(text, "DAG") || holds(text, "@dag"));
        return is_dag ? FORMAT_AIRFLOW : NULL;
    }
    if (path_has_extension(path, ".tf")) {
        return FORMAT_TERRAFORM_STATE;
    }
    bool is_json = starts_like_json(text);
    s2x_text keys = is_json ? text : (s2x_text){text.data, strcspn(text.data, "\r\n")};
    if (!is_json && (!s2x_text_has(keys, ',') || s2x_text_has(keys, ' '))) {
        return NULL;
    }
    const char *marks = is_json ? "\"" : "\",";
    for (size_t index = 0; index < S2X_COUNT(signs); index++) {
        if (holds_key(keys, signs[index].field, marks) &&
            holds_key(keys, signs[index].other_field, marks)) {
            return signs[index].format;
        }
    }
    return NULL;
}

bool has_json_extension(const char *path) {
    return path_has_extension(path, ".json") || path_has_extension(path, ".jsonl") ||
           path_has_extension(path, ".ndjson");
}

bool has_export_extension(const char *path) {
    return has_json_extension(path) || path_has_extension(path, ".csv");
}

const char *format_description(const char *format) {
    static const char *const descriptions[][2] = {
        {FORMAT_SCHEDULED_QUERIES, "a list of scheduled queries"},
        {FORMAT_TERRAFORM, "the output of `terraform show -json`"},
        {FORMAT_CATALOG, "an export of INFORMATION_SCHEMA.TABLES or ROUTINES, or of `bq show`"},
        {FORMAT_AIRFLOW, "an Airflow DAG"},
    };
    for (size_t index = 0; index < S2X_COUNT(descriptions); index++) {
        if (!strcmp(descriptions[index][0], format)) {
            return descriptions[index][1];
        }
    }
    return "one of Terraform's own files";
}

const char *format_advice(s2x_context *context, const char *format) {
    if (!strcmp(format, FORMAT_TERRAFORM_STATE)) {
        return s2x_format(context,
                          "%s; run `terraform show -json > state.json`, and read that with "
                          "--from terraform",
                          format_description(format));
    }
    return s2x_format(context, "%s; read it with --from %s", format_description(format), format);
}
