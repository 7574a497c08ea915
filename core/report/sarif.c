/* The report as SARIF 2.1.0, which code hosts show on the lines of a pull request. */
#include "base/files.h"
#include "base/utf8.h"
#include "report/regions.h"
#include "report/report.h"

#include <inttypes.h>

/* GitHub refuses a run with more. */
enum { MOST_RESULTS = 25000 };

/* A warning or a failed file. */
typedef struct sarif_result {
    s2x_warning warning;
    const finding *raised;      /* of a warning that has a place; else NULL */
    const s2x_failure *failure; /* or NULL */
    uint32_t order;
} sarif_result;

typedef S2X_ARRAY(sarif_result) sarif_result_list;

typedef struct sarif_writer {
    s2x_context *context;
    const char *base;
    region_cache regions;
    s2x_map fingerprints; /* how often each has been given */
} sarif_writer;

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

/* What a result points at, and the rest of its line. */
static s2x_text marked_text(const sarif_result *shown) {
    if (shown->raised) {
        spot start = shown->raised->written;
        return region_rest_of_line(start.document->text, start.offset);
    }
    return shown->failure ? shown->failure->after : s2x_text_from(shown->warning.message);
}

/* NULL for a result about a whole file or the whole run. */
static json_t *describe_region(sarif_writer *writer, const sarif_result *shown) {
    s2x_position start = shown->warning.position;
    if (!start.line) {
        return NULL;
    }
    s2x_text marked = marked_text(shown);
    s2x_position end = shown->raised ? region_end(&writer->regions, shown->raised)
                                     : utf8_advance(start, marked.data, marked.size);
    return json_pack("{s:i, s:i, s:i, s:i}", "startLine", (int)start.line, "startColumn",
                     (int)start.column, "endLine", (int)end.line, "endColumn", (int)end.column);
}

/* FNV-1a. It is spelled out here because users store its values, so it can never change. */
static uint64_t add_to_fingerprint(uint64_t hash, s2x_text text) {
    for (size_t index = 0; index < text.size; index++) {
        if (!s2x_is_space(text.data[index])) {
            hash = (hash ^ (unsigned char)text.data[index]) * UINT64_C(0x100000001b3);
        }
    }
    return hash * UINT64_C(0x100000001b3);
}

/* It goes by the code, the file and the text at the place. So it outlives new lines above, new
 * indentation and a reworded message. */
static const char *own_fingerprint(sarif_writer *writer, const sarif_result *shown) {
    s2x_context *context = writer->context;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    hash = add_to_fingerprint(hash, s2x_text_from(shown->warning.code->name));
    hash = add_to_fingerprint(hash, s2x_text_from(shown->warning.path));
    hash = add_to_fingerprint(hash, marked_text(shown));
    const char *digits = s2x_format(context, "%016" PRIx64, hash);
    void **held = s2x_map_slot(context, &writer->fingerprints, s2x_text_from(digits));
    uint32_t *count = *held = *held ? *held : S2X_SCRATCH(context, uint32_t, 1);
    return s2x_format(context, "%s:%u", digits, ++*count);
}

/* A result needs a location to be shown, so one about the whole run points at the input. */
static json_t *describe_result(sarif_writer *writer, const sarif_result *shown) {
    const s2x_result *result = result_of(writer->context);
    const s2x_warning *warning = &shown->warning;
    const char *input = result->input_is_folder ? "" : path_name(result->run.input_path);
    const char *uri = uri_of(writer->context, writer->base, *warning->path ? warning->path : input);
    const char *fingerprint = own_fingerprint(writer, shown);
    const char *line_hash =
        shown->raised ? region_line_hash(&writer->regions, shown->raised->written.document,
                                         warning->position.line)
                      : NULL;
    return json_pack("{s:s, s:s, s:{s:s}, s:[{s:{s:{s:s}, s:o*}}], s:{s:s, s:s*}}", "ruleId",
                     warning->code->name, "level", s2x_severity_name(warning->code->severity),
                     "message", "text", warning->message, "locations", "physicalLocation",
                     "artifactLocation", "uri", *uri ? uri : ".", "region",
                     describe_region(writer, shown), "partialFingerprints", "sql2sqlx/v1",
                     fingerprint, "primaryLocationLineHash", line_hash);
}

static int compare_results(const void *left, const void *right) {
    const sarif_result *one = left;
    const sarif_result *other = right;
    const s2x_code *codes[] = {one->warning.code, other->warning.code};
    int order = S2X_COMPARE(codes[1]->severity, codes[0]->severity);
    order = order ? order : S2X_COMPARE(other->warning.fails_gate, one->warning.fails_gate);
    order = order ? order : S2X_COMPARE(codes[1]->denies_readiness, codes[0]->denies_readiness);
    order = order ? order : S2X_COMPARE(codes[1]->harms_silently, codes[0]->harms_silently);
    return order ? order : S2X_COMPARE(one->order, other->order);
}

static sarif_result_list list_worst_first(s2x_context *context) {
    const s2x_result *result = result_of(context);
    sarif_result_list all = {0};
    uint32_t order = 0;
    for (uint32_t index = 0; index < result->failures.count; index++) {
        const s2x_failure *failure = &result->failures.items[index];
        s2x_warning warning = {&report_failed_file, failure->message, failure->path,
                               failure->position, .fails_gate = true};
        S2X_PUSH(context, all) = (sarif_result){warning, NULL, failure, order++};
    }
    /* The warnings that have a place are among the findings, and in their order. */
    const finding *const *raised = result->findings.items;
    for (uint32_t index = 0; index < result->warnings.count; index++) {
        const s2x_warning *warning = &result->warnings.items[index];
        while (warning->position.line && (*raised)->message != warning->message) {
            raised++;
        }
        S2X_PUSH(context, all) =
            (sarif_result){*warning, warning->position.line ? *raised : NULL, NULL, order++};
    }
    S2X_SORT(all, compare_results);
    return all;
}

static json_t *describe_cut(s2x_context *context, uint32_t count) {
    const char *message = s2x_format(
        context, "These are the worst %d of %u results. The JSON report has all of them.",
        MOST_RESULTS, count);
    return json_pack("[{s:b, s:[{s:s, s:{s:s}}]}]", "executionSuccessful", true,
                     "toolExecutionNotifications", "level", "warning", "message", "text", message);
}

static s2x_status fill_run(s2x_context *context, void *data) {
    const s2x_result *result = result_of(context);
    json_t *run = json_array_get(json_object_get(data, "runs"), 0);
    json_t *rules = NULL;
    json_t *results = NULL;
    int failed = json_unpack(run, "{s:{s:{s:o}}, s:o}", "tool", "driver", "rules", &rules,
                             "results", &results);
    for (uint32_t index = 0; index < result->causes.count; index++) {
        failed |= json_array_append_new(rules, describe_rule(result->causes.items[index].code));
    }
    if (result->failures.count) {
        failed |= json_array_append_new(rules, describe_rule(&report_failed_file));
    }
    sarif_writer writer = {context, find_base(context), .regions.context = context};
    sarif_result_list all = list_worst_first(context);
    for (uint32_t index = 0; index < all.count && index < MOST_RESULTS; index++) {
        failed |= json_array_append_new(results, describe_result(&writer, &all.items[index]));
    }
    if (all.count > MOST_RESULTS) {
        failed |= json_object_set_new(run, "invocations", describe_cut(context, all.count));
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
