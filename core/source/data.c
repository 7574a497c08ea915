/* Reads an export or a list into values that know where they are written. */
#include "base/files.h"
#include "run/run.h"

#include <fcntl.h>

s2x_value *data_new_value(s2x_context *context, const s2x_document *in, size_t start, size_t end) {
    s2x_value *value = S2X_NEW(context, s2x_value, 1);
    *value = (s2x_value){.text = "",
                         .source = in->path,
                         .position = position_in_document(context, (spot){in, (uint32_t)start}),
                         .span = {(uint32_t)start, (uint32_t)end},
                         .document = in};
    return value;
}

const s2x_value *data_refuse(s2x_context *context, const s2x_document *in, size_t offset,
                             const char *message) {
    offset = offset < in->text.size ? offset : in->text.size;
    fail_at(context, data_new_value(context, in, offset, offset), "%s", message);
    return NULL;
}

/* Whether `location` is the input that is being read, or a file in it. */
static bool is_in_input(const s2x_context *context, const char *location) {
    const s2x_input *input = context->input;
    size_t size = input ? strlen(input->location) : 0;
    return size && !strncmp(location, input->location, size) &&
           (!location[size] || location[size] == '/' || location[size - 1] == '/');
}

/* As for SQL, a path in a report does not depend on where the input lies. */
static const char *name_document(s2x_context *context, const char *location) {
    const s2x_input *input = context->input;
    const char *name = !strcmp(location, "-") ? "stdin" : path_name(location);
    if (is_in_input(context, location) && input->is_folder) {
        name = location + strlen(input->location);
        name += strspn(name, "/");
    }
    return s2x_format(context, "%s%s", input ? input->prefix : "", name);
}

/* The option `encoding` is for an export only if that is the only input. Beside SQL files in
 * latin-1, JSON is still UTF-8. Returns NULL, or why the file cannot be read. */
static const char *read_and_decode(s2x_context *context, const char *location, s2x_text *text) {
    const s2x_result *result = result_of(context);
    const char *path = strcmp(location, "-") ? location : NULL;
    if (!result->encoding || result->inputs.count != 1 || !is_in_input(context, location)) {
        return file_read_text(context, path, LARGEST_FILE, text);
    }
    s2x_text bytes = {"", 0};
    read_request wanted = {AT_FDCWD, path, LARGEST_FILE, S2X_LIFETIME_SCRATCH, true};
    int error = file_read(context, wanted, &bytes);
    return error ? file_problem(context, error, LARGEST_FILE)
                 : s2x_decode_whole(context, result->encoding, bytes, text);
}

const s2x_value *data_read(s2x_context *context, const char *location, uint32_t format) {
    s2x_text text = {"", 0};
    const char *problem = read_and_decode(context, location, &text);
    if (problem) {
        fail(context, "cannot read %s: %s", location, problem);
        return NULL;
    }
    const s2x_document *in = position_add_document(context, name_document(context, location), text);
    char first = in->text.data[strspn(in->text.data, " \t\r\n")];
    if (!first) {
        return data_refuse(context, in, 0,
                           "the file is empty, as if the command that wrote it had failed");
    }
    if (format == S2X_DATA_CSV || (format == S2X_DATA_JSON_OR_CSV && !strchr("[{", first))) {
        return csv_read_rows(context, in);
    }
    json_fault fault = {0};
    const s2x_value *values = json_read_values(context, in, &fault);
    return fault.message ? data_refuse(context, in, fault.offset, fault.message) : values;
}

const s2x_value *data_parse_json(s2x_context *context, s2x_text text, const char **problem) {
    json_fault fault = {0};
    const s2x_value *values =
        json_read_values(context, position_add_document(context, "", text), &fault);
    *problem = fault.message;
    return values;
}
