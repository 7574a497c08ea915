/* The DDL of a function or a procedure, in any language. */
#include "exports/resources.h"
#include "exports/sql_text.h"

enum { DEEPEST_TYPE = 30 };

static const option_source routine_options[] = {
    {"description", NULL, "description", OPTION_STRING},
    {"library", NULL, "importedLibraries", OPTION_STRINGS},
    {"endpoint", "remoteFunctionOptions", "endpoint", OPTION_STRING},
    {"user_defined_context", "remoteFunctionOptions", "userDefinedContext", OPTION_PAIRS},
    {"max_batching_rows", "remoteFunctionOptions", "maxBatchingRows", OPTION_NUMBER},
    {"entry_point", "pythonOptions", "entryPoint", OPTION_STRING},
    {"packages", "pythonOptions", "packages", OPTION_STRINGS},
    {"runtime_version", "externalRuntimeOptions", "runtimeVersion", OPTION_STRING},
    {"container_memory", "externalRuntimeOptions", "containerMemory", OPTION_STRING},
    {"container_cpu", "externalRuntimeOptions", "containerCpu", OPTION_NUMBER},
    {"container_request_concurrency", "externalRuntimeOptions", "containerRequestConcurrency",
     OPTION_NUMBER},
    {"max_batching_rows", "externalRuntimeOptions", "maxBatchingRows", OPTION_NUMBER},
    {"runtime_version", "sparkOptions", "runtimeVersion", OPTION_STRING},
    {"container_image", "sparkOptions", "containerImage", OPTION_STRING},
    {"properties", "sparkOptions", "properties", OPTION_PAIRS},
    {"main_file_uri", "sparkOptions", "mainFileUri", OPTION_STRING},
    {"main_class", "sparkOptions", "mainClass", OPTION_STRING},
    {"py_file_uris", "sparkOptions", "pyFileUris", OPTION_STRINGS},
    {"jar_uris", "sparkOptions", "jarUris", OPTION_STRINGS},
    {"file_uris", "sparkOptions", "fileUris", OPTION_STRINGS},
    {"archive_uris", "sparkOptions", "archiveUris", OPTION_STRINGS},
    {0},
};

typedef struct routine_writer {
    export_entry *entry;
    const s2x_value *resource;
    s2x_sql_task *task;
    s2x_buffer head; /* all that comes before the body */
    s2x_buffer options;
} routine_writer;

/* ---- The signature. */

static void append_type(routine_writer *writer, const s2x_value *type, uint32_t depth);

/* The fields of a STRUCT, which may have no names, or the columns of a TABLE. */
static void append_fields(routine_writer *writer, const s2x_value *first, uint32_t depth) {
    s2x_append(&writer->head, "<");
    for (const s2x_value *field = first; field; field = field->next) {
        s2x_append(&writer->head, field == first ? "" : ", ");
        if (*entry_text(writer->entry, field, "name")) {
            sql_append_field_name(writer->entry, &writer->head, field);
            s2x_append(&writer->head, " ");
        }
        append_type(writer, entry_map(writer->entry, field, "type"), depth + 1);
    }
    s2x_append(&writer->head, ">");
}

/* {"typeKind": "ARRAY", "arrayElementType": {"typeKind": "INT64"}} */
static void append_type(routine_writer *writer, const s2x_value *type, uint32_t depth) {
    export_entry *entry = writer->entry;
    if (depth > DEEPEST_TYPE) {
        entry_refuse(entry, type, "a type is nested more than %d deep", DEEPEST_TYPE);
    }
    if (!entry_require(entry, type, "typeKind") || entry->fault) {
        return;
    }
    s2x_append(&writer->head, entry_word(entry, type, "typeKind"));
    bool is_array = entry_is(entry, type, "typeKind", "ARRAY");
    if (is_array || entry_is(entry, type, "typeKind", "RANGE")) {
        s2x_append(&writer->head, "<");
        append_type(writer,
                    entry_map(entry, type, is_array ? "arrayElementType" : "rangeElementType"),
                    depth + 1);
        s2x_append(&writer->head, ">");
    } else if (entry_is(entry, type, "typeKind", "STRUCT")) {
        append_fields(writer, entry_items(entry, entry_map(entry, type, "structType"), "fields"),
                      depth);
    }
}

static void append_table_type(routine_writer *writer, const s2x_value *table) {
    s2x_append(&writer->head, "TABLE");
    append_fields(writer, entry_items(writer->entry, table, "columns"), 0);
}

static void append_argument(routine_writer *writer, const s2x_value *argument) {
    export_entry *entry = writer->entry;
    if (entry_is(entry, argument, "mode", "OUT") || entry_is(entry, argument, "mode", "INOUT")) {
        s2x_append_format(&writer->head, "%s ", entry_word(entry, argument, "mode"));
    }
    sql_append_field_name(entry, &writer->head, argument);
    s2x_append(&writer->head, " ");
    if (entry_is(entry, argument, "argumentKind", "ANY_TYPE")) {
        s2x_append(&writer->head, "ANY TYPE");
    } else if (entry_is(entry, argument, "argumentKind", "ANY_TABLE")) {
        s2x_append(&writer->head, "ANY TABLE");
    } else if (entry_is(entry, argument, "argumentKind", "FIXED_TABLE")) {
        append_table_type(writer, entry_map(entry, argument, "tableType"));
    } else {
        append_type(writer, entry_map(entry, argument, "dataType"), 0);
    }
    s2x_append(&writer->head,
               entry_is(entry, argument, "isAggregate", "false") ? " NOT AGGREGATE" : "");
}

static void append_signature(routine_writer *writer) {
    export_entry *entry = writer->entry;
    const s2x_value *first = entry_items(entry, writer->resource, "arguments");
    s2x_append(&writer->head, "(");
    for (const s2x_value *argument = first; argument; argument = argument->next) {
        s2x_append(&writer->head, argument == first ? "" : ", ");
        append_argument(writer, argument);
    }
    s2x_append(&writer->head, ")");
    const s2x_value *type = entry_map(entry, writer->resource, "returnType");
    const s2x_value *table = entry_map(entry, writer->resource, "returnTableType");
    s2x_append(&writer->head, type || table ? "\nRETURNS " : "");
    if (table) {
        append_table_type(writer, table);
    } else if (type) {
        append_type(writer, type, 0);
    }
}

/* ---- Clauses. */

/* projects/p/locations/eu/connections/c is `p.eu.c` in SQL. */
static void append_connection(routine_writer *writer, const char *clause, const char *block,
                              const char *field) {
    const char *path =
        entry_name(writer->entry, entry_map(writer->entry, writer->resource, block), field);
    if (!*path) {
        return;
    }
    s2x_append_format(&writer->head, "\n%s `", clause);
    bool is_value = !strchr(path, '/');
    for (const char *byte = path; *byte; byte++) {
        if (is_value) {
            s2x_append_text(&writer->head, (s2x_text){*byte == '/' ? "." : byte, 1});
        }
        is_value ^= *byte == '/';
    }
    s2x_append(&writer->head, "`");
}

static void add_option(routine_writer *writer, const char *option) {
    s2x_append_format(&writer->options, "%s%s", writer->options.size ? ", " : "", option);
}

static void collect_options(routine_writer *writer) {
    export_entry *entry = writer->entry;
    if (entry_map(entry, writer->resource, "sparkOptions")) {
        add_option(writer, "engine=\"SPARK\"");
    }
    sql_add_options(entry, &writer->options, writer->resource, routine_options);
    if (entry_is(entry, writer->resource, "dataGovernanceType", "DATA_MASKING")) {
        add_option(writer, "data_governance_type=\"DATA_MASKING\"");
    }
    if (entry_is(entry, writer->resource, "routineType", "PROCEDURE") &&
        entry_is(entry, writer->resource, "strictMode", "false")) {
        add_option(writer, "strict_mode=false");
    }
}

/* ---- Bodies. */

/* Code in another language is a string: a raw one where that is possible, so that it stays legible.
 */
static void give_code(routine_writer *writer) {
    s2x_context *context = writer->entry->context;
    const s2x_value *body = entry_require(writer->entry, writer->resource, "definitionBody");
    const char *code = body ? body->text : " ";
    bool fits_raw = !strstr(code, "\"\"\"") && !strstr(code, "\\\"") && !strchr(code, '\r') &&
                    !strchr("\"\\", code[strlen(code) - 1]);
    const char *literal =
        fits_raw ? s2x_format(context, "r\"\"\"%s\"\"\"", code) : sql_string(context, code);
    s2x_append(&writer->head, "\nAS ");
    writer->task->text = s2x_keep(context, s2x_text_from(literal));
}

static void give_sql(routine_writer *writer, const char *opening, const char *closing) {
    s2x_append(&writer->head, opening);
    entry_give_text(writer->entry, writer->task,
                    entry_require(writer->entry, writer->resource, "definitionBody"));
    writer->task->closing = s2x_plain_phrase(closing);
}

/* `bq show` gives a procedure's body with its BEGIN and END, and Terraform's users often without.
 * One more pair around it is harmless, so it gets one unless it is plainly a single block. */
static void give_statements(routine_writer *writer) {
    s2x_context *context = writer->entry->context;
    s2x_text body = s2x_text_from(entry_text(writer->entry, writer->resource, "definitionBody"));
    s2x_tokens tokens = s2x_lex_text(context, body, false);
    uint32_t count = tokens.count;
    bool is_terminated = count && s2x_text_is(s2x_token_text(body, &tokens.items[count - 1]), ";");
    count -= is_terminated;
    uint32_t block_count = 0;
    bool starts_with_block = false;
    for (uint32_t index = 0; index < count; index++) {
        s2x_text next = s2x_token_text(body, &tokens.items[index + 1]);
        if (s2x_text_is(s2x_token_text(body, &tokens.items[index]), "BEGIN") &&
            !s2x_text_is(next, "TRANSACTION") && !s2x_text_is(next, ";")) {
            block_count++;
            starts_with_block |= !index;
        }
    }
    if (starts_with_block && block_count == 1 &&
        s2x_text_is(s2x_token_text(body, &tokens.items[count - 1]), "END")) {
        give_sql(writer, "\n", "");
    } else {
        give_sql(writer, "\nBEGIN\n", is_terminated ? "\nEND" : "\n;\nEND");
    }
}

static void finish_procedure(routine_writer *writer, const char *language) {
    export_entry *entry = writer->entry;
    if (*language && entry_is(entry, writer->resource, "securityMode", "INVOKER")) {
        s2x_append(&writer->head, "\nEXTERNAL SECURITY INVOKER");
    }
    append_connection(writer, "WITH CONNECTION", "sparkOptions", "connection");
    sql_append_options(&writer->head, "\n", &writer->options);
    if (!*language) {
        give_statements(writer);
        return;
    }
    s2x_append_format(&writer->head, "\nLANGUAGE %s", language);
    if (*entry_text(entry, writer->resource, "definitionBody")) {
        give_code(writer);
    }
}

static void finish_foreign_function(routine_writer *writer, const char *language) {
    export_entry *entry = writer->entry;
    if (entry_is(entry, writer->resource, "determinismLevel", "DETERMINISTIC")) {
        s2x_append(&writer->head, "\nDETERMINISTIC");
    } else if (entry_is(entry, writer->resource, "determinismLevel", "NOT_DETERMINISTIC")) {
        s2x_append(&writer->head, "\nNOT DETERMINISTIC");
    }
    s2x_append_format(&writer->head, "\nLANGUAGE %s", language);
    append_connection(writer, "WITH CONNECTION", "externalRuntimeOptions", "runtimeConnection");
    sql_append_options(&writer->head, "\n", &writer->options);
    give_code(writer);
}

static void finish_function(routine_writer *writer, const char *language) {
    s2x_context *context = writer->entry->context;
    if (entry_map(writer->entry, writer->resource, "remoteFunctionOptions")) {
        append_connection(writer, "REMOTE WITH CONNECTION", "remoteFunctionOptions", "connection");
        sql_append_options(&writer->head, "\n", &writer->options);
    } else if (*language) {
        finish_foreign_function(writer, language);
    } else if (entry_is(writer->entry, writer->resource, "routineType", "TABLE_VALUED_FUNCTION")) {
        sql_append_options(&writer->head, "\n", &writer->options);
        give_sql(writer, "\nAS\n", "");
    } else {
        /* The bracket has its own line, since the body may end in a comment. */
        s2x_buffer closing = {.context = context};
        s2x_append(&closing, "\n)");
        sql_append_options(&closing, "\n", &writer->options);
        give_sql(writer, "\nAS (\n", s2x_keep(context, s2x_buffer_text(&closing)).data);
    }
}

/* ---- The statement. */

static const char *find_keywords(export_entry *entry, const s2x_value *resource) {
    static const char *const types[][2] = {{"SCALAR_FUNCTION", "FUNCTION"},
                                           {"TABLE_VALUED_FUNCTION", "TABLE FUNCTION"},
                                           {"AGGREGATE_FUNCTION", "AGGREGATE FUNCTION"},
                                           {"PROCEDURE", "PROCEDURE"}};
    const s2x_value *type = entry_require(entry, resource, "routineType");
    for (size_t index = 0; index < S2X_COUNT(types); index++) {
        if (entry_is(entry, resource, "routineType", types[index][0])) {
            return types[index][1];
        }
    }
    entry_refuse(entry, type, "this type of routine is not known");
    return "";
}

/* As DDL spells it, and "" for SQL. */
static const char *find_language(export_entry *entry, const s2x_value *resource) {
    if (entry_is(entry, resource, "language", "SQL") ||
        entry_is(entry, resource, "language", "LANGUAGE_UNSPECIFIED")) {
        return "";
    }
    return entry_is(entry, resource, "language", "JAVASCRIPT")
               ? "js"
               : entry_word(entry, resource, "language");
}

void define_routine(const warehouse_object *routine) {
    export_entry *entry = routine->entry;
    s2x_context *context = entry->context;
    routine_writer writer = {
        entry, routine->resource, routine->task, {.context = context}, {.context = context}};
    const char *keywords = find_keywords(entry, routine->resource);
    const char *language = find_language(entry, routine->resource);
    if (!entry_map(entry, routine->resource, "sparkOptions") &&
        entry_is(entry, routine->resource, "securityMode", "DEFINER")) {
        entry_refuse(entry, find_field(routine->resource, "securityMode"),
                     "SQL cannot create a routine that runs with its definer's rights");
    }
    s2x_append_format(&writer.head, "CREATE OR REPLACE %s `%s`", keywords, object_name(routine));
    append_signature(&writer);
    collect_options(&writer);
    if (!strcmp(keywords, "PROCEDURE")) {
        finish_procedure(&writer, language);
    } else {
        finish_function(&writer, language);
    }
    routine->task->opening.text = s2x_keep(context, s2x_buffer_text(&writer.head));
    routine->task->default_project = s2x_plain_phrase(routine->project);
}
