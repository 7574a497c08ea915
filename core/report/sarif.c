/* The report as SARIF 2.1.0, which code hosts show on the lines of a pull request. */
#include "base/files.h"
#include "report/report.h"

static const s2x_code failed_file = {
    "FILE_FAILED", S2X_SEVERITY_ERROR, "file that could not be read",
    "The file could not be read, decoded or split into tokens, so it was left out.",
    .remedy = "Mend the file at the position given, or name its encoding with `--encoding`."};

/* What paths start with. Code hosts look for them from the repository's root, where CI runs. */
static const char *find_base(s2x_context *context) {
    const s2x_result *result = result_of(context);
    const char *input = result->run.input_path;
    const char *folder =
        path_real(context, result->input_is_folder ? input : path_folder(context, input));
    const char *here = path_real(context, ".");
    if (result->request.is_in_memory || !folder || !here || !strcmp(folder, here)) {
        return ".";
    }
    return strcmp(here, "/") != 0 && path_is_within(folder, here) ? folder + strlen(here) + 1
                                                                  : folder;
}

static const char *uri_of(s2x_context *context, const char *base, const char *path) {
    s2x_buffer uri = {.context = context};
    s2x_append(&uri, base[0] == '/' ? "file://" : "");
    for (const char *byte = path_join(context, base, path); *byte; byte++) {
        if (s2x_is_word_part(*byte) || strchr("-./~", *byte)) {
            s2x_append_byte(&uri, *byte);
        } else {
            s2x_append_format(&uri, "%%%02X", (unsigned char)*byte);
        }
    }
    return s2x_buffer_text(&uri).data;
}

static json_t *describe_rule(const s2x_code *code) {
    return json_pack("{s:s, s:{s:s}, s:{s:s}, s:{s:s}, s:{s:s}}", "id", code->name,
                     "shortDescription", "text", code->title, "fullDescription", "text",
                     code->meaning, "help", "text", code->remedy, "defaultConfiguration", "level",
                     s2x_severity_name(code->severity));
}

/* A result needs a location to be shown, so one about the whole run points at the input. */
static json_t *describe_result(s2x_context *context, const char *base, const s2x_warning *warning) {
    const s2x_result *result = result_of(context);
    const char *input = result->input_is_folder ? "" : path_name(result->run.input_path);
    const char *uri = uri_of(context, base, *warning->path ? warning->path : input);
    json_t *region = warning->position.line
                         ? json_pack("{s:i, s:i}", "startLine", (int)warning->position.line,
                                     "startColumn", (int)warning->position.column)
                         : NULL;
    return json_pack("{s:s, s:s, s:{s:s}, s:[{s:{s:{s:s}, s:o*}}]}", "ruleId", warning->code->name,
                     "level", s2x_severity_name(warning->code->severity), "message", "text",
                     warning->message, "locations", "physicalLocation", "artifactLocation", "uri",
                     *uri ? uri : ".", "region", region);
}

static s2x_status fill_run(s2x_context *context, void *data) {
    const s2x_result *result = result_of(context);
    const char *base = find_base(context);
    json_t *rules = NULL;
    json_t *results = NULL;
    int failed = json_unpack(data, "{s:[{s:{s:{s:o}}, s:o}]}", "runs", "tool", "driver", "rules",
                             &rules, "results", &results);
    for (uint32_t index = 0; index < result->causes.count; index++) {
        failed |= json_array_append_new(rules, describe_rule(result->causes.items[index].code));
    }
    if (result->failures.count) {
        failed |= json_array_append_new(rules, describe_rule(&failed_file));
    }
    for (uint32_t index = 0; index < result->failures.count; index++) {
        const s2x_failure *failure = &result->failures.items[index];
        s2x_warning shown = {&failed_file, failure->message, failure->path, failure->position, 0};
        failed |= json_array_append_new(results, describe_result(context, base, &shown));
    }
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        const s2x_warning *warning = &result->warnings.items[index];
        failed |= json_array_append_new(results, describe_result(context, base, warning));
    }
    return failed ? fail(context, OUT_OF_MEMORY) : S2X_OK;
}

s2x_status report_as_sarif(s2x_buffer *out) {
    json_t *log =
        json_pack("{s:s, s:s, s:[{s:{s:{s:s, s:s, s:[]}}, s:s, s:[]}]}", "$schema",
                  "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                  "tool", "driver", "name", "sql2sqlx", "version", SQL2SQLX_VERSION, "rules",
                  "columnKind", "unicodeCodePoints", "results");
    actor_protect(out->context, fill_run, log);
    s2x_status status = report_append_json(out, log, JSON_INDENT(2));
    s2x_append(out, "\n");
    return status;
}
